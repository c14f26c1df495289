//! Seeks are rows, so that players on different nodes find each other.

use uuid::Uuid;

use super::cluster::LEASE;
use super::matches::{self, NewMatch};
use super::sql::{Db, Turn, params};
use super::{Lane, Result, Store};
use crate::referee::TimeControl;
use crate::rules::Kind;

/// What a seeker wants. Two seekers fit when their wishes are equal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Wish {
    pub kind: Kind,
    pub clock: Option<TimeControl>,
    pub rated: bool,
    pub engine: bool,
}

/// People with the same wish.
pub struct Pool {
    pub wish: Wish,
    pub players: u32,
}

/// One of this node's seeks.
#[derive(Debug, PartialEq, Eq)]
pub struct SeekRow {
    pub ticket: Uuid,
    pub paired: Option<Uuid>,
}

/// Seeks whose sockets are believed open, given this node as `?1` and the lease as `?2`.
const STANDING: &str = "FROM seeks WHERE match_id IS NULL
    AND (node = ?1 OR node IN (SELECT id FROM nodes WHERE renewed_at > now_ms() - ?2))";

impl Store {
    /// Replaces the player's seek. If another fits, takes the oldest such, stores the match that
    /// `pair` makes with its player, and returns that match's id. With `again`, does nothing
    /// unless this very ticket is still standing.
    pub async fn seek(
        &self,
        ticket: Uuid,
        player: Uuid,
        wish: Wish,
        again: bool,
        pair: impl FnOnce(Uuid) -> NewMatch + Send + 'static,
    ) -> Result<Option<Uuid>> {
        let node = self.node;
        let Wish { kind, clock, rated, engine } = wish;
        let (initial, increment) = clock.map_or((0, 0), |c| (c.initial_ms, c.increment_ms));
        self.write(Lane::Alone, move |db: Db| async move {
            db.take(Turn::Seeks).await?;
            let sql = "DELETE FROM seeks WHERE player = ?1 AND match_id IS NULL
                       AND ticket = coalesce(?2, ticket)";
            if db.execute(sql, params![player, again.then_some(ticket)]).await? == 0 && again {
                return Ok(None);
            }
            let sql = format!(
                "SELECT ticket, player {STANDING} AND kind = ?3 AND initial_ms = ?4
                 AND increment_ms = ?5 AND rated = ?6 AND engine = ?7 ORDER BY ticket LIMIT 1"
            );
            let wanted = params![node, LEASE, kind, initial, increment, rated, engine];
            if let Some((theirs, opponent)) = db.first::<(Uuid, Uuid)>(&sql, wanted).await? {
                let new = pair(opponent);
                let id = new.id;
                db.execute("UPDATE seeks SET match_id = ?2 WHERE ticket = ?1", params![theirs, id])
                    .await?;
                return matches::insert(&db, new, None).await.map(|_| Some(id));
            }
            let sql = "INSERT INTO seeks (ticket, player, node, kind, initial_ms, increment_ms,
                                          rated, engine) VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8)";
            let row = params![ticket, player, node, kind, initial, increment, rated, engine];
            db.execute(sql, row).await.map(|_| None)
        })
        .await
    }

    pub async fn end_seeks(&self, tickets: Vec<Uuid>) -> Result<()> {
        self.write(Lane::Alone, move |db: Db| async move {
            db.take(Turn::Seeks).await?;
            for ticket in tickets {
                db.execute("DELETE FROM seeks WHERE ticket = ?1", params![ticket]).await?;
            }
            Ok(())
        })
        .await
    }

    /// Ends a player's seek, whichever socket made it.
    pub async fn unseek(&self, player: Uuid) -> Result<()> {
        self.write(Lane::Alone, move |db: Db| async move {
            db.take(Turn::Seeks).await?;
            let sql = "DELETE FROM seeks WHERE player = ?1 AND match_id IS NULL";
            db.execute(sql, params![player]).await.map(drop)
        })
        .await
    }

    pub async fn own_seeks(&self) -> Result<Vec<SeekRow>> {
        let node = self.node;
        self.read(move |db: Db| async move {
            let rows = db
                .rows("SELECT ticket, match_id FROM seeks WHERE node = ?1", params![node])
                .await?;
            Ok(rows.into_iter().map(|(ticket, paired)| SeekRow { ticket, paired }).collect())
        })
        .await
    }

    pub async fn pools(&self) -> Result<Vec<Pool>> {
        let node = self.node;
        self.read(move |db: Db| async move {
            let sql = format!(
                "SELECT kind, initial_ms, increment_ms, rated, engine, count(*) {STANDING}
                 GROUP BY 1, 2, 3, 4, 5 ORDER BY 6 DESC, 1, 2, 3, 4, 5 LIMIT 50"
            );
            let rows = db.rows(&sql, params![node, LEASE]).await?;
            let pools =
                rows.into_iter().map(|(kind, initial_ms, increment_ms, rated, engine, players)| {
                    let clock =
                        (initial_ms > 0).then_some(TimeControl { initial_ms, increment_ms });
                    Pool { wish: Wish { kind, clock, rated, engine }, players }
                });
            Ok(pools.collect())
        })
        .await
    }
}
