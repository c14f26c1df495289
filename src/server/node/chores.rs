//! Work that is too long for one transaction, such as erasing a class. The transaction that causes
//! it leaves a row, and any node does it in slices, so that no move waits long and a restart loses
//! none of it.

use std::sync::Arc;
use std::time::Duration;

use futures_util::future::BoxFuture;
use tokio::sync::Notify;
use tokio::time::{Instant, sleep, timeout};
use uuid::Uuid;

use super::Tasks;
use crate::server::database::{Database, Db, Lane, Result, Topic, params};

const ADDED: Topic = Topic("chores");
/// How long a request works on the chores that it has caused, so that most are done when it is answered.
const HURRY: Duration = Duration::from_millis(300);

/// Rows in one slice.
pub const SLICE: u32 = 100;

pub struct Chore {
    pub kind: &'static str,
    /// Does a few milliseconds' work on a subject. `part` is the chore's own to use, such as for a
    /// cursor. Returns the next slice's, if there is more to do.
    pub slice: fn(Db, Uuid, Uuid) -> BoxFuture<'static, Result<Option<Uuid>>>,
}

impl Chore {
    pub async fn add(&self, db: &Db, subject: Uuid, part: Uuid) -> Result<()> {
        db.publish(ADDED, subject);
        self.store(db, subject, part).await
    }

    /// Does the first slice in the caller's transaction, which for most subjects is all of it.
    pub async fn begin(&self, db: &Db, subject: Uuid) -> Result<()> {
        match (self.slice)(db.clone(), subject, Uuid::nil()).await? {
            Some(next) => self.add(db, subject, next).await,
            None => Ok(()),
        }
    }

    async fn store(&self, db: &Db, subject: Uuid, part: Uuid) -> Result<()> {
        let sql =
            "INSERT INTO chores (subject, kind, part) VALUES (?1, ?2, ?3) ON CONFLICT DO NOTHING";
        db.unbilled().execute(sql, params![subject, self.kind, part]).await.map(drop)
    }
}

pub struct Chores {
    database: Arc<Database>,
    kinds: &'static [Chore],
}

impl Chores {
    pub(super) fn start(
        database: Arc<Database>,
        kinds: &'static [Chore],
        tasks: &Tasks,
    ) -> Arc<Self> {
        let (chores, added) = (Arc::new(Self { database, kinds }), Arc::new(Notify::new()));
        let heard = added.clone();
        chores.database.changes.listen(ADDED, move |_| heard.notify_one());
        tasks.every_or_when(Duration::from_mins(1), &added, &chores, async |all| {
            all.finish(None).await
        });
        chores
    }

    pub async fn hurry(&self, subject: Uuid) {
        let _ = timeout(HURRY, self.finish(Some(subject))).await;
    }

    /// Takes a slice of each in turn, so that a long one delays no other.
    async fn finish(&self, subject: Option<Uuid>) -> Result<()> {
        let (from, to) = (subject.unwrap_or(Uuid::nil()), subject.unwrap_or(Uuid::max()));
        let sql =
            "SELECT * FROM chores WHERE subject BETWEEN ?1 AND ?2 ORDER BY subject DESC LIMIT 50";
        loop {
            let read = move |db: Db| async move { db.rows(sql, params![from, to]).await };
            let mut is_done = true;
            for row in self.database.read(read).await? {
                let (kind, subject, part): (String, _, _) =
                    (row.get("kind")?, row.get("subject")?, row.get("part")?);
                // A newer node may have left one that this one does not know.
                let Some(chore) = self.kinds.iter().find(|own| own.kind == kind) else { continue };
                let began = Instant::now();
                self.database
                    .write(Lane::Alone, move |db| take_slice(db, chore, subject, part))
                    .await?;
                is_done = false;
                if from != to {
                    sleep(began.elapsed()).await;
                }
            }
            if is_done {
                return Ok(());
            }
        }
    }
}

async fn take_slice(db: Db, chore: &Chore, subject: Uuid, part: Uuid) -> Result<()> {
    let sql = "DELETE FROM chores WHERE subject = ?1 AND kind = ?2 AND part = ?3";
    if db.execute(sql, params![subject, chore.kind, part]).await? == 1
        && let Some(next) = (chore.slice)(db.clone(), subject, part).await?
    {
        chore.store(&db, subject, next).await?;
    }
    Ok(())
}
