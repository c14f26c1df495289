//! Seeks are rows, so that players on different nodes find each other.

use uuid::Uuid;

use super::cluster::LEASE;
use super::driver::{Db, Lane, Lock, Row, params};
use super::matches::{self, NewMatch};
use super::{Result, Store};
use crate::referee::TimeControl;
use crate::rules::Kind;
use crate::solver::Difficulty;

/// What a seeker wants. Two seekers fit when their terms are equal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SeekTerms {
    pub kind: Kind,
    pub difficulty: Option<Difficulty>,
    pub clock: Option<TimeControl>,
    pub rated: bool,
    pub engine: bool,
    pub duel: bool,
}

/// The players who seek on the same terms.
pub struct Seekers {
    pub terms: SeekTerms,
    pub players: u32,
}

/// One of this node's seeks.
#[derive(Debug, PartialEq, Eq)]
pub struct SeekRow {
    pub ticket: Uuid,
    pub paired: Option<Uuid>,
}

/// Seeks whose sockets are believed open, given this node as `?1` and the lease as `?2`.
const OPEN: &str = "FROM seeks WHERE match_id IS NULL
    AND (node = ?1 OR node IN (SELECT id FROM nodes WHERE abs(now_ms() - renewed_at) < ?2))";

/// That neither a seek's player nor this one has blocked the other.
fn unblocked(other: &str) -> String {
    format!(
        "NOT EXISTS (SELECT 1 FROM blocks WHERE blocks.player = seeks.player AND blocked = {other})
         AND NOT EXISTS (SELECT 1 FROM blocks WHERE blocks.player = {other} AND blocked = seeks.player)"
    )
}

impl Store {
    /// Replaces the player's seek. If another fits, takes the oldest such, stores the match that
    /// `pair` makes with its player, and returns the match's id and that player's. With `again`, does nothing
    /// unless this very ticket is still open.
    pub async fn seek(
        &self,
        ticket: Uuid,
        player: Uuid,
        terms: SeekTerms,
        again: bool,
        pair: impl FnOnce(Uuid) -> NewMatch + Send + 'static,
    ) -> Result<Option<(Uuid, Uuid)>> {
        let node = self.node;
        let SeekTerms { kind, difficulty, clock, rated, engine, duel } = terms;
        let difficulty = u32::from(difficulty.map_or(0, Difficulty::decisions));
        let (initial, increment) = clock.map_or((0, 0), |c| (c.initial_ms, c.increment_ms));
        self.write(Lane::Alone, move |db: Db| async move {
            db.lock(Lock::Seeks).await?;
            let sql = "DELETE FROM seeks WHERE player = ?1 AND match_id IS NULL
                       AND ticket = coalesce(?2, ticket)";
            if db.execute(sql, params![player, again.then_some(ticket)]).await? == 0 && again {
                return Ok(None);
            }
            let sql = format!(
                "SELECT ticket, player {OPEN} AND kind = ?3 AND initial_ms = ?4
                 AND increment_ms = ?5 AND rated = ?6 AND engine = ?7 AND difficulty = ?8
                 AND duel = ?9 AND {} ORDER BY ticket LIMIT 1",
                unblocked("?10")
            );
            let wanted = params![
                node, LEASE, kind, initial, increment, rated, engine, difficulty, duel, player
            ];
            if let Some(row) = db.first(&sql, wanted).await? {
                let (theirs, opponent) = (row.get::<Uuid>("ticket")?, row.get("player")?);
                let new = pair(opponent);
                let id = new.id;
                db.execute("UPDATE seeks SET match_id = ?2 WHERE ticket = ?1", params![theirs, id])
                    .await?;
                return matches::insert(&db, new, None).await.map(|_| Some((id, opponent)));
            }
            let sql = "INSERT INTO seeks (ticket, player, node, kind, initial_ms, increment_ms,
                                          rated, engine, difficulty, duel)
                       VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10)";
            let row = params![
                ticket, player, node, kind, initial, increment, rated, engine, difficulty, duel
            ];
            db.execute(sql, row).await.map(|_| None)
        })
        .await
    }

    pub async fn end_seeks(&self, tickets: Vec<Uuid>) -> Result<()> {
        self.write(Lane::Alone, move |db: Db| async move {
            db.lock(Lock::Seeks).await?;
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
            db.lock(Lock::Seeks).await?;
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
            rows.iter()
                .map(|row| Ok(SeekRow { ticket: row.get("ticket")?, paired: row.get("match_id")? }))
                .collect()
        })
        .await
    }

    /// The tickets of this node's open seeks that another would fit.
    pub async fn stragglers(&self) -> Result<Vec<Uuid>> {
        let node = self.node;
        let sql = format!(
            "SELECT ticket FROM seeks AS own WHERE node = ?1 AND match_id IS NULL AND EXISTS (
                 SELECT 1 {OPEN} AND player <> own.player AND {}
                 AND (kind, initial_ms, increment_ms, rated, engine, difficulty, duel) = (own.kind,
                      own.initial_ms, own.increment_ms, own.rated, own.engine, own.difficulty, own.duel)
             ) ORDER BY ticket LIMIT 50",
            unblocked("own.player")
        );
        self.read(move |db: Db| async move { db.column(&sql, params![node, LEASE]).await }).await
    }

    /// Leaves out those who seek a game that only a newer node knows.
    pub async fn seekers(&self) -> Result<Vec<Seekers>> {
        let node = self.node;
        self.read(move |db: Db| async move {
            let sql = format!(
                "SELECT kind, initial_ms, increment_ms, rated, engine, difficulty, duel,
                        count(*) AS players
                 {OPEN} GROUP BY 1, 2, 3, 4, 5, 6, 7 ORDER BY 8 DESC, 1, 2, 3, 4, 5, 6, 7 LIMIT 50"
            );
            Ok(db.rows(&sql, params![node, LEASE]).await?.iter().flat_map(Seekers::of).collect())
        })
        .await
    }
}

impl Seekers {
    fn of(row: &Row) -> Result<Self> {
        let (initial_ms, increment_ms) = (row.get("initial_ms")?, row.get("increment_ms")?);
        let terms = SeekTerms {
            kind: row.get("kind")?,
            difficulty: Difficulty::new(row.get::<u32>("difficulty")?.into()).ok(),
            clock: (initial_ms > 0).then_some(TimeControl { initial_ms, increment_ms }),
            rated: row.get("rated")?,
            engine: row.get("engine")?,
            duel: row.get("duel")?,
        };
        Ok(Self { terms, players: row.get("players")? })
    }
}
