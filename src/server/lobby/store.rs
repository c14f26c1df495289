//! Seeks are rows, so that players on different nodes find each other.
//!
//! Nodes take turns at pairing, under one lock. A node gathers its new seeks while it waits for the
//! lock. It then pairs them in memory, and stores only the matches and the seeks that are left.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use uuid::Uuid;

use crate::server::database::{Database, Db, Lane, Lock, Result, Row, Topic, Value, params};
use crate::server::matches::{AllMatchHooks, NewMatch, PairingTerms, TIMED_MATCHES, insert_match};
use crate::server::node::{LEASE, forget_dead_nodes};
use crate::server::protocol::TimeControl;
use crate::solver::Difficulty;

const SEEKS_LOCK: Lock = Lock(2);
/// Any seek has been stored, paired or ended.
pub const SEEKS: Topic = Topic("seeks");

#[derive(Clone)]
pub struct SeekStore {
    pub database: Arc<Database>,
    pub match_hooks: AllMatchHooks,
}

/// The players who seek on the same terms.
pub struct Seekers {
    pub terms: PairingTerms,
    pub players: u32,
}

/// One of this node's seeks.
#[derive(Debug, PartialEq, Eq)]
pub struct SeekRow {
    pub ticket: Uuid,
    pub paired: Option<Uuid>,
}

/// That a seek's socket is believed open, given the parameters for this node and for the lease.
fn is_open(node: &str, lease: &str) -> String {
    format!(
        "match_id IS NULL AND (node = {node}
         OR node IN (SELECT id FROM nodes WHERE abs(now_ms() - renewed_at) < {lease}))"
    )
}

const TERMS: &str = "kind, initial_ms, increment_ms, rated, engine, difficulty, duel";
/// Open seeks on the same terms that are read. There are several only where blocks part them.
const MOST_WAITING: u32 = 1_000;

/// A seek that replaces any other of its player's.
#[derive(Clone, Copy)]
pub struct NewSeek {
    pub ticket: Uuid,
    pub player: Uuid,
    pub terms: PairingTerms,
    /// Whether to do nothing unless this very ticket is still open.
    pub again: bool,
}

/// A match that two seeks have made.
pub struct Pairing {
    pub id: Uuid,
    pub tickets: [Uuid; 2],
}

/// The seeks that wait on each set of terms, oldest first: a ticket and its player.
type Pools = HashMap<PairingTerms, Vec<(Uuid, Uuid)>>;

impl PairingTerms {
    /// The values of [`TERMS`], and then some more.
    fn and(self, more: &[Value]) -> Vec<Value> {
        let Self { kind, difficulty, clock, rated, engine, duel } = self;
        let difficulty = u32::from(difficulty.map_or(0, Difficulty::decisions));
        let (initial, increment) = clock.map_or((0, 0), |c| (c.initial_ms, c.increment_ms));
        [params![kind, initial, increment, rated, engine, difficulty, duel], more].concat()
    }
}

/// Ends the player's open seek, and gives those whom blocks part them from, unless there is nothing
/// to do.
async fn prepare(db: &Db, seek: NewSeek) -> Result<Option<(NewSeek, Vec<Uuid>)>> {
    let end = "DELETE FROM seeks WHERE player = ?1 AND match_id IS NULL
               AND ticket = coalesce(?2, ticket)";
    let parted = "SELECT blocked FROM blocks WHERE player = ?1
                  UNION ALL SELECT player FROM blocks WHERE blocked = ?1";
    let ended = db.execute(end, params![seek.player, seek.again.then_some(seek.ticket)]).await?;
    let parted = db.column(parted, params![seek.player]).await?;
    Ok((ended > 0 || !seek.again).then_some((seek, parted)))
}

async fn pools(db: &Db, node: Uuid, wanted: impl Iterator<Item = PairingTerms>) -> Result<Pools> {
    let sql = &format!(
        "SELECT ticket, player FROM seeks WHERE ({TERMS}) = (?1, ?2, ?3, ?4, ?5, ?6, ?7)
         AND {} ORDER BY ticket LIMIT ?10",
        is_open("?8", "?9")
    );
    let read = async |terms: PairingTerms| {
        let rows = db.rows(sql, &terms.and(params![node, LEASE, MOST_WAITING])).await?;
        let waiting = rows.iter().map(|row| Ok((row.get("ticket")?, row.get("player")?)));
        Ok((terms, waiting.collect::<Result<_>>()?))
    };
    let distinct = HashSet::<_>::from_iter(wanted);
    Ok(db.all(distinct.into_iter().map(read).collect()).await?.into_iter().collect())
}

impl SeekStore {
    /// Gives each seek in turn the oldest that fits it, and stores the match that `pair` makes of
    /// the two, or else the seek. All nodes take turns at this, so each brings all that it has.
    pub async fn seek(
        &self,
        seeks: Vec<NewSeek>,
        pair: impl Fn([Uuid; 2], PairingTerms) -> NewMatch + Send + 'static,
    ) -> Result<Vec<Pairing>> {
        let (node, hooks) = (self.database.node, self.match_hooks);
        self.database
            .write(Lane::Alone, move |db: Db| async move {
                db.lock(SEEKS_LOCK).await?;
                db.publish(SEEKS, Uuid::nil());
                let seeks =
                    db.all(seeks.into_iter().map(|seek| prepare(&db, seek)).collect()).await?;
                let seeks = Vec::from_iter(seeks.into_iter().flatten());
                let mut pools = pools(&db, node, seeks.iter().map(|(seek, _)| seek.terms)).await?;
                let (mut unpaired, mut pairings, mut made) =
                    (HashMap::new(), Vec::new(), Vec::new());
                for (seek @ NewSeek { ticket, player, terms, .. }, parted) in seeks {
                    if let Some(NewSeek { terms, .. }) = unpaired.remove(&player) {
                        pools.entry(terms).or_default().retain(|&(_, other)| other != player);
                    }
                    let pool = pools.entry(terms).or_default();
                    let Some(place) = pool.iter().position(|(_, other)| !parted.contains(other))
                    else {
                        pool.push((ticket, player));
                        unpaired.insert(player, seek);
                        continue;
                    };
                    let (theirs, opponent) = pool.remove(place);
                    let (tickets, players) = ([ticket, theirs], [player, opponent]);
                    let new = pair(players, terms);
                    pairings.push(Pairing { id: new.id, tickets });
                    made.push((new, unpaired.remove(&opponent).is_none().then_some(theirs)));
                }
                let store_match = async |(new, stored): (NewMatch, Option<Uuid>)| {
                    if let Some(ticket) = stored {
                        let sql = "UPDATE seeks SET match_id = ?2 WHERE ticket = ?1";
                        db.execute(sql, params![ticket, new.id]).await?;
                    }
                    insert_match(&db, hooks, new, None).await
                };
                let sql = &format!(
                    "INSERT INTO seeks ({TERMS}, ticket, player, node)
                 VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10)"
                );
                let store_seek = async |NewSeek { ticket, player, terms, .. }| {
                    db.unbilled().execute(sql, &terms.and(params![ticket, player, node])).await
                };
                db.all(made.into_iter().map(store_match).collect()).await?;
                db.all(unpaired.into_values().map(store_seek).collect()).await?;
                Ok(pairings)
            })
            .await
    }

    pub async fn end_seeks(&self, tickets: Vec<Uuid>) -> Result<()> {
        self.database
            .write(Lane::Alone, move |db: Db| async move {
                db.lock(SEEKS_LOCK).await?;
                let sql = "DELETE FROM seeks WHERE ticket = ?1";
                let end = async |ticket: Uuid| db.execute(sql, params![ticket]).await;
                db.all(tickets.into_iter().map(end).collect()).await.map(drop)
            })
            .await
    }

    /// Ends a player's seek, whichever socket made it.
    pub async fn unseek(&self, player: Uuid) -> Result<()> {
        self.database
            .write(Lane::Alone, move |db: Db| async move {
                db.lock(SEEKS_LOCK).await?;
                db.publish(SEEKS, Uuid::nil());
                let sql = "DELETE FROM seeks WHERE player = ?1 AND match_id IS NULL";
                db.execute(sql, params![player]).await.map(drop)
            })
            .await
    }

    /// Deletes what nodes that are long gone left behind. On SQLite, that is every earlier run.
    pub async fn forget_dead_nodes(&self) -> Result<()> {
        let node = self.database.node;
        self.database
            .write(Lane::Alone, move |db: Db| async move {
                db.lock(SEEKS_LOCK).await?;
                if db.is_postgres() {
                    forget_dead_nodes(&db, TIMED_MATCHES).await?;
                }
                let sql =
                    "DELETE FROM seeks WHERE node <> ?1 AND node NOT IN (SELECT id FROM nodes)";
                db.execute(sql, params![node]).await.map(drop)
            })
            .await
    }

    pub async fn own_seeks(&self) -> Result<Vec<SeekRow>> {
        let node = self.database.node;
        self.database
            .read(move |db: Db| async move {
                let rows = db
                    .rows("SELECT ticket, match_id FROM seeks WHERE node = ?1", params![node])
                    .await?;
                rows.iter()
                    .map(|row| {
                        Ok(SeekRow { ticket: row.get("ticket")?, paired: row.get("match_id")? })
                    })
                    .collect()
            })
            .await
    }

    /// The tickets of this node's open seeks that another would fit.
    pub async fn stragglers(&self) -> Result<Vec<Uuid>> {
        let node = self.database.node;
        let sql = format!(
            "SELECT ticket FROM seeks AS own WHERE node = ?1 AND match_id IS NULL AND EXISTS (
                 SELECT 1 FROM seeks WHERE {} AND player <> own.player
                 AND ({TERMS}) = (own.kind, own.initial_ms, own.increment_ms, own.rated,
                                  own.engine, own.difficulty, own.duel)
                 AND NOT EXISTS (SELECT 1 FROM blocks
                                 WHERE blocks.player = seeks.player AND blocked = own.player)
                 AND NOT EXISTS (SELECT 1 FROM blocks
                                 WHERE blocks.player = own.player AND blocked = seeks.player)
             ) ORDER BY ticket LIMIT 50",
            is_open("?1", "?2")
        );
        self.database
            .read(move |db: Db| async move { db.column(&sql, params![node, LEASE]).await })
            .await
    }

    /// Leaves out those who seek a game that only a newer node knows.
    pub async fn seekers(&self) -> Result<Vec<Seekers>> {
        let node = self.database.node;
        self.database
            .read(move |db: Db| async move {
                let sql = format!(
                    "SELECT {TERMS}, count(*) AS players FROM seeks WHERE {}
                 GROUP BY {TERMS} ORDER BY players DESC, {TERMS} LIMIT 50",
                    is_open("?1", "?2")
                );
                Ok(db
                    .rows(&sql, params![node, LEASE])
                    .await?
                    .iter()
                    .flat_map(Seekers::of)
                    .collect())
            })
            .await
    }
}

impl Seekers {
    fn of(row: &Row) -> Result<Self> {
        let (initial_ms, increment_ms) = (row.get("initial_ms")?, row.get("increment_ms")?);
        let terms = PairingTerms {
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
