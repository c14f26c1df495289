//! Pages of matches, newest first. Each list walks an index from its cursor.

use uuid::Uuid;

use super::matches::{self, Record, status_code};
use super::sql::{Db, params};
use super::{Result, Store};
use crate::referee::Status;

/// Matches loaded together.
const CHUNK: usize = 5;
/// A page of very long matches ends early.
const MOVES_PER_PAGE: u32 = 5_000;

pub enum Filter {
    Public(Option<Status>),
    /// A player's public matches.
    Player(Uuid, Option<Status>),
    /// All of a player's matches that are over, or all that are not.
    Own {
        player: Uuid,
        finished: bool,
    },
    /// All that carry a label.
    Group(String, Option<Status>),
}

pub struct Page {
    pub records: Vec<Record>,
    /// Where the following page starts.
    pub next: Option<Uuid>,
}

impl Store {
    pub async fn list(&self, filter: Filter, cursor: Option<Uuid>, size: u32) -> Result<Page> {
        self.browse(move |db: Db| async move {
            let ids = ids(&db, filter, cursor.unwrap_or(Uuid::max()), size + 1).await?;
            let (mut records, mut taken, mut moves) = (Vec::new(), 0, 0);
            for chunk in ids[..ids.len().min(size as usize)].chunks(CHUNK) {
                let loaded = load_all(&db, chunk.to_vec()).await?;
                moves += loaded.iter().map(|record| record.state.ply()).sum::<u32>();
                taken += chunk.len();
                records.extend(loaded);
                if moves > MOVES_PER_PAGE {
                    break;
                }
            }
            Ok(Page { records, next: (taken < ids.len()).then(|| ids[taken - 1]) })
        })
        .await
    }

    /// In the order given, without any that do not exist.
    pub async fn load_all(&self, ids: Vec<Uuid>) -> Result<Vec<Record>> {
        self.read(move |db: Db| async move { load_all(&db, ids).await }).await
    }
}

async fn load_all(db: &Db, ids: Vec<Uuid>) -> Result<Vec<Record>> {
    let loads = ids.into_iter().map(|id| {
        let db = db.clone();
        async move { matches::load(&db, id).await }
    });
    Ok(db.all(loads.collect()).await?.into_iter().flatten().collect())
}

async fn ids(db: &Db, filter: Filter, before: Uuid, limit: u32) -> Result<Vec<Uuid>> {
    let range =
        |status: Option<Status>| status.map(status_code).map_or((0, 2), |code| (code, code));
    let mut rows: Vec<(Uuid,)> = match filter {
        Filter::Public(status) => {
            let sql = "SELECT id FROM matches WHERE listed = 1 AND status = ?1 AND id < ?2
                       ORDER BY id DESC LIMIT ?3";
            let ((lowest, highest), mut rows) = (range(status), Vec::new());
            for status in lowest..=highest {
                rows.extend(db.rows::<(Uuid,)>(sql, params![status, before, limit]).await?);
            }
            rows
        }
        Filter::Player(player, status) => {
            let sql = "SELECT id FROM seats CROSS JOIN matches
                       WHERE player = ?1 AND finished = ?2 AND match_id < ?3
                       AND id = match_id AND listed = 1 AND status BETWEEN ?4 AND ?5
                       ORDER BY match_id DESC LIMIT ?6";
            let ((lowest, highest), mut rows) = (range(status), Vec::new());
            for finished in u32::from(lowest == 2)..=u32::from(highest == 2) {
                let wanted = params![player, finished, before, lowest, highest, limit];
                rows.extend(db.rows::<(Uuid,)>(sql, wanted).await?);
            }
            rows
        }
        Filter::Own { player, finished } => {
            let sql = "SELECT match_id FROM seats WHERE player = ?1 AND finished = ?2
                       AND match_id < ?3 ORDER BY match_id DESC LIMIT ?4";
            db.rows(sql, params![player, finished, before, limit]).await?
        }
        Filter::Group(label, status) => {
            let sql = "SELECT id FROM matches WHERE group_label = ?1 AND id < ?2
                       AND status BETWEEN ?3 AND ?4 ORDER BY id DESC LIMIT ?5";
            let (lowest, highest) = range(status);
            db.rows(sql, params![label.into_bytes(), before, lowest, highest, limit]).await?
        }
    };
    rows.sort_unstable_by(|a, b| b.cmp(a));
    rows.dedup();
    Ok(rows.into_iter().map(|(id,)| id).take(limit as usize).collect())
}
