//! What nodes that share a PostgreSQL database tell each other through it.

use uuid::Uuid;

use super::driver::{Db, Lane, Lock, Row, Value, params};
use super::{Result, Store};
use crate::protocol::Presence;
use crate::referee::Millis;

/// A node that has not renewed its lease for this long has no followers and no seeks.
/// Ages are compared by size, since the date may have been set back.
pub(super) const LEASE: Millis = 3_000;
/// After this long, its players count as cut off since its last renewal.
pub const LATE: Millis = 1_500;
/// After this long, its rows are deleted.
const FORGOTTEN: Millis = 60_000;

/// Where the lobby shows a match.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Section {
    #[default]
    Hidden = 0,
    Open = 1,
    Live = 2,
}

/// One node's view of who is at a match. The default is nobody.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct PresenceReport {
    pub presence: Presence,
    pub section: Section,
    /// Orders a section, highest first.
    pub rank: i32,
    /// Given in a section, whose places are shared out among players.
    pub players: [Option<Uuid>; 2],
}

/// How far a match has got, and who follows it through other nodes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Head {
    pub id: Uuid,
    pub seq: u32,
    pub elsewhere: Presence,
    /// By seat: the service time at which a node that they followed through was last heard of.
    pub cut_off: [Option<Millis>; 2],
}

/// A match that a node offers for a section of the lobby.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Listing {
    pub rank: i32,
    pub id: Uuid,
    pub players: [Option<Uuid>; 2],
}

impl Store {
    /// Tells this service's bus traffic from another's.
    pub async fn service_id(&self) -> Result<Uuid> {
        self.read(|db: Db| async move { db.value("SELECT id FROM service", &[]).await }).await
    }

    /// How many nodes are connected to the database, this one included. Each holds an advisory
    /// lock on a number of its own, which goes with its sessions and costs no write.
    pub async fn count_nodes(&self) -> Result<u32> {
        let own = self.node.as_u128() as i32;
        self.read(move |db: Db| async move {
            db.script(&format!("SELECT pg_advisory_lock_shared(7071, {own})")).await?;
            let sql =
                "SELECT count(DISTINCT objid) FROM pg_locks JOIN pg_database ON oid = database
                       WHERE locktype = 'advisory' AND classid = 7071 AND objsubid = 2
                       AND datname = current_database()";
            db.value(sql, &[]).await
        })
        .await
    }

    pub async fn heads(&self, ids: Vec<Uuid>) -> Result<Vec<Head>> {
        let node = self.node;
        self.read(move |db: Db| async move {
            // Short of lapsing, a lease is late only if clocks ran: a slow database delays them all.
            let sql = "
                WITH leases AS MATERIALIZED (
                    SELECT id, renewed_service, abs(now_ms() - renewed_at) < ?3 AS is_alive,
                           abs(now_ms() - renewed_at) >= ?3
                               OR least(abs(now_ms() - renewed_at),
                                        (SELECT elapsed FROM service) - renewed_service) > ?4 AS is_late
                    FROM nodes WHERE id <> ?2
                )
                SELECT asked.id, others.*,
                       (SELECT coalesce(max(seq), 0) FROM events WHERE match_id = asked.id) AS seq
                FROM unnest(CAST(?1 AS UUID[])) AS asked (id), LATERAL (
                    SELECT coalesce(max(seat_0) FILTER (WHERE is_alive), 0) AS seat_0,
                           coalesce(max(seat_1) FILTER (WHERE is_alive), 0) AS seat_1,
                           CAST(coalesce(sum(spectators) FILTER (WHERE is_alive), 0) AS BIGINT)
                               AS spectators,
                           max(renewed_service) FILTER (WHERE is_late AND seat_0 = 1) AS cut_off_0,
                           max(renewed_service) FILTER (WHERE is_late AND seat_1 = 1) AS cut_off_1
                    FROM presence JOIN leases ON leases.id = node WHERE match_id = asked.id
                ) AS others";
            let rows = db.rows(sql, params![Value::Ids(ids), node, LEASE, LATE]).await?;
            let head = |row: &Row| {
                let seats = [row.get("seat_0")?, row.get("seat_1")?];
                let elsewhere = Presence { seats, spectators: row.get("spectators")? };
                let cut_off = [row.get("cut_off_0")?, row.get("cut_off_1")?];
                Ok(Head { id: row.get("id")?, seq: row.get("seq")?, elsewhere, cut_off })
            };
            rows.iter().map(head).collect()
        })
        .await
    }

    /// Renews this node's lease and records changes of presence. True if the node had no lease,
    /// in which case none of its earlier presence is on record.
    pub async fn renew(&self, changes: Vec<(Uuid, PresenceReport)>) -> Result<bool> {
        let node = self.node;
        self.write(Lane::Alone, move |db: Db| async move {
            let sql = "UPDATE nodes SET renewed_at = now_ms(), renewed_service = elapsed
                       FROM service WHERE nodes.id = ?1";
            let lapsed = db.execute(sql, params![node]).await? == 0;
            if lapsed {
                let sql = "INSERT INTO nodes (id, renewed_at, renewed_service)
                           SELECT ?1, now_ms(), elapsed FROM service ON CONFLICT DO NOTHING";
                db.execute(sql, params![node]).await?;
            }
            let write = |(id, report)| record(db.clone(), node, id, report);
            db.all(changes.into_iter().map(write).collect()).await?;
            Ok(lapsed)
        })
        .await
    }

    /// The best matches that other nodes have in a section.
    pub async fn listed_elsewhere(&self, section: Section, limit: u32) -> Result<Vec<Listing>> {
        let node = self.node;
        self.read(move |db: Db| async move {
            let sql = "SELECT rank, match_id, player_0, player_1 FROM presence JOIN nodes ON id = node
                       WHERE section > 0 AND section = ?1 AND node <> ?2
                       AND abs(now_ms() - renewed_at) < ?3 ORDER BY rank DESC, match_id DESC LIMIT ?4";
            let rows = db.rows(sql, params![section as u32, node, LEASE, limit]).await?;
            let listing = |row: &Row| {
                let players = [row.get("player_0")?, row.get("player_1")?];
                Ok(Listing { rank: row.get("rank")?, id: row.get("match_id")?, players })
            };
            rows.iter().map(listing).collect()
        })
        .await
    }

    /// Deletes what nodes that are long gone left behind. On SQLite, that is every earlier run.
    pub async fn forget_dead_nodes(&self) -> Result<()> {
        let (node, shared) = (self.node, self.is_shared());
        self.write(Lane::Alone, move |db: Db| async move {
            db.lock(Lock::Seeks).await?;
            if shared {
                // Its rows say who was cut off, so they stay until each clock has had time to ask.
                let sql = "WITH dead AS (
                               DELETE FROM nodes WHERE abs(now_ms() - renewed_at) > ?1 AND NOT EXISTS (
                                   SELECT 1 FROM service, matches WHERE due_service IS NOT NULL
                                   AND renewed_service > elapsed - ?1
                               ) RETURNING id)
                           DELETE FROM presence WHERE node IN (SELECT id FROM dead)";
                db.execute(sql, params![FORGOTTEN]).await?;
            }
            let sql = "DELETE FROM seeks WHERE node <> ?1 AND node NOT IN (SELECT id FROM nodes)";
            db.execute(sql, params![node]).await.map(drop)
        })
        .await
    }
}

async fn record(db: Db, node: Uuid, id: Uuid, report: PresenceReport) -> Result<u64> {
    if report == PresenceReport::default() {
        let sql = "DELETE FROM presence WHERE match_id = ?1 AND node = ?2";
        return db.execute(sql, params![id, node]).await;
    }
    let PresenceReport { presence: Presence { seats, spectators }, section, rank, players } =
        report;
    let sql = "INSERT INTO presence (match_id, node, seat_0, seat_1, spectators, section, rank,
                                     player_0, player_1)
               VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9)
               ON CONFLICT (match_id, node) DO UPDATE
               SET seat_0 = ?3, seat_1 = ?4, spectators = ?5, section = ?6, rank = ?7,
                   player_0 = ?8, player_1 = ?9";
    let (section, [first, second]) = (section as u32, players);
    db.execute(sql, params![id, node, seats[0], seats[1], spectators, section, rank, first, second])
        .await
}
