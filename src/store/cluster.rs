//! What nodes that share a PostgreSQL database tell each other through it.

use uuid::Uuid;

use super::driver::{Db, Lane, Lock, Row, Value, params};
use super::{Result, Store};
use crate::protocol::Presence;
use crate::referee::Millis;

/// A node that has not renewed its lease for this long has no followers and no seeks.
pub(super) const LEASE: Millis = 3_000;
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
}

/// How far a match has got, and who follows it through other nodes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Head {
    pub id: Uuid,
    pub seq: u32,
    pub elsewhere: Presence,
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
            let sql = "
                SELECT asked.id, others.*,
                       (SELECT coalesce(max(seq), 0) FROM events WHERE match_id = asked.id) AS seq
                FROM unnest(CAST(?1 AS UUID[])) AS asked (id), LATERAL (
                    SELECT coalesce(max(seat_0), 0) AS seat_0, coalesce(max(seat_1), 0) AS seat_1,
                           CAST(coalesce(sum(spectators), 0) AS BIGINT) AS spectators
                    FROM presence JOIN nodes ON nodes.id = node
                    WHERE match_id = asked.id AND node <> ?2 AND renewed_at > now_ms() - ?3
                ) AS others";
            let rows = db.rows(sql, params![Value::Ids(ids), node, LEASE]).await?;
            let head = |row: &Row| {
                let seats = [row.get("seat_0")?, row.get("seat_1")?];
                let elsewhere = Presence { seats, spectators: row.get("spectators")? };
                Ok(Head { id: row.get("id")?, seq: row.get("seq")?, elsewhere })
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
            let sql = "UPDATE nodes SET renewed_at = now_ms() WHERE id = ?1";
            let lapsed = db.execute(sql, params![node]).await? == 0;
            if lapsed {
                let sql = "INSERT INTO nodes (id, renewed_at) VALUES (?1, now_ms())
                           ON CONFLICT DO NOTHING";
                db.execute(sql, params![node]).await?;
            }
            let write = |(id, report)| record(db.clone(), node, id, report);
            db.all(changes.into_iter().map(write).collect()).await?;
            Ok(lapsed)
        })
        .await
    }

    /// The best matches that other nodes have in a section, each with its rank.
    pub async fn listed_elsewhere(&self, section: Section, limit: u32) -> Result<Vec<(i32, Uuid)>> {
        let node = self.node;
        self.read(move |db: Db| async move {
            let sql = "SELECT rank, match_id FROM presence JOIN nodes ON id = node
                       WHERE section > 0 AND section = ?1 AND node <> ?2 AND renewed_at > now_ms() - ?3
                       ORDER BY rank DESC, match_id DESC LIMIT ?4";
            let rows = db.rows(sql, params![section as u32, node, LEASE, limit]).await?;
rows.iter().map(|row| Ok((row.get("rank")?, row.get("match_id")?))).collect()
        })
        .await
    }

    /// Deletes what nodes that are long gone left behind. On SQLite, that is every earlier run.
    pub async fn forget_dead_nodes(&self) -> Result<()> {
        let (node, shared) = (self.node, self.is_shared());
        self.write(Lane::Alone, move |db: Db| async move {
            db.lock(Lock::Seeks).await?;
            if shared {
                let sql =
                    "WITH dead AS (DELETE FROM nodes WHERE renewed_at < now_ms() - ?1 RETURNING id)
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
    let PresenceReport { presence: Presence { seats, spectators }, section, rank } = report;
    let sql = "INSERT INTO presence (match_id, node, seat_0, seat_1, spectators, section, rank)
               VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7)
               ON CONFLICT (match_id, node) DO UPDATE
               SET seat_0 = ?3, seat_1 = ?4, spectators = ?5, section = ?6, rank = ?7";
    db.execute(sql, params![id, node, seats[0], seats[1], spectators, section as u32, rank]).await
}
