//! What nodes that share a PostgreSQL database tell each other through it.

use uuid::Uuid;

use super::sql::{Db, Turn, Value, params};
use super::{Lane, Result, Store};
use crate::referee::Millis;

/// A node that has not renewed its lease for this long has no followers and no seeks.
pub(super) const LEASE: Millis = 3_000;
/// After this long, its rows are deleted.
const FORGOTTEN: Millis = 60_000;

/// Who follows a match.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Crowd {
    pub seats: [bool; 2],
    pub spectators: u32,
}

impl Crowd {
    pub fn and(self, other: Self) -> Self {
        let seats = [0, 1].map(|seat| self.seats[seat] || other.seats[seat]);
        Self { seats, spectators: self.spectators + other.spectators }
    }
}

/// Where the lobby shows a match.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Shelf {
    #[default]
    Hidden = 0,
    Open = 1,
    Live = 2,
}

/// One node's view of who is at a match. The default is nobody.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Attendance {
    pub crowd: Crowd,
    pub shelf: Shelf,
    /// Orders a shelf, highest first.
    pub merit: i32,
}

/// How far a match has got, and who follows it through other nodes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Head {
    pub id: Uuid,
    pub seq: u32,
    pub elsewhere: Crowd,
}

impl Store {
    /// Tells this service's bus traffic from another's.
    pub async fn service_id(&self) -> Result<Uuid> {
        let row = self.read(|db: Db| async move { db.one("SELECT id FROM service", &[]).await });
        row.await.map(|(id,)| id)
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
            db.one(sql, &[]).await.map(|(nodes,)| nodes)
        })
        .await
    }

    pub async fn heads(&self, ids: Vec<Uuid>) -> Result<Vec<Head>> {
        let node = self.node;
        self.read(move |db: Db| async move {
            let sql = "
                SELECT asked.id, (SELECT coalesce(max(seq), 0) FROM events WHERE match_id = asked.id),
                       others.*
                FROM unnest(CAST(?1 AS UUID[])) AS asked (id), LATERAL (
                    SELECT coalesce(max(seat_0), 0), coalesce(max(seat_1), 0),
                           CAST(coalesce(sum(spectators), 0) AS BIGINT)
                    FROM attendance JOIN nodes ON nodes.id = node
                    WHERE match_id = asked.id AND node <> ?2 AND renewed_at > now_ms() - ?3
                ) AS others";
            let rows = db.rows(sql, params![Value::Ids(ids), node, LEASE]).await?;
            let heads = rows.into_iter().map(|(id, seq, first, second, spectators)| Head {
                id,
                seq,
                elsewhere: Crowd { seats: [first, second], spectators },
            });
            Ok(heads.collect())
        })
        .await
    }

    /// Renews this node's lease and records changes of attendance. True if the node had no lease,
    /// in which case none of its earlier attendance is on record.
    pub async fn renew(&self, changes: Vec<(Uuid, Attendance)>) -> Result<bool> {
        let node = self.node;
        self.write(Lane::Alone, move |db: Db| async move {
            let sql = "UPDATE nodes SET renewed_at = now_ms() WHERE id = ?1";
            let lapsed = db.execute(sql, params![node]).await? == 0;
            if lapsed {
                let sql = "INSERT INTO nodes VALUES (?1, now_ms()) ON CONFLICT DO NOTHING";
                db.execute(sql, params![node]).await?;
            }
            let record = |(id, attendance)| attend(db.clone(), node, id, attendance);
            db.all(changes.into_iter().map(record).collect()).await?;
            Ok(lapsed)
        })
        .await
    }

    /// The best matches that other nodes have on a shelf, each with its merit.
    pub async fn shelved_elsewhere(&self, shelf: Shelf, limit: u32) -> Result<Vec<(i32, Uuid)>> {
        let node = self.node;
        self.read(move |db: Db| async move {
            let sql = "SELECT merit, match_id FROM attendance JOIN nodes ON id = node
                       WHERE shelf > 0 AND shelf = ?1 AND node <> ?2 AND renewed_at > now_ms() - ?3
                       ORDER BY merit DESC, match_id DESC LIMIT ?4";
            db.rows(sql, params![shelf as u32, node, LEASE, limit]).await
        })
        .await
    }

    /// Deletes what nodes that are long gone left behind. On SQLite, that is every earlier run.
    pub async fn forget_dead_nodes(&self) -> Result<()> {
        let (node, shared) = (self.node, self.is_shared());
        self.write(Lane::Alone, move |db: Db| async move {
            db.take(Turn::Seeks).await?;
            if shared {
                let sql =
                    "WITH dead AS (DELETE FROM nodes WHERE renewed_at < now_ms() - ?1 RETURNING id)
                           DELETE FROM attendance WHERE node IN (SELECT id FROM dead)";
                db.execute(sql, params![FORGOTTEN]).await?;
            }
            let sql = "DELETE FROM seeks WHERE node <> ?1 AND node NOT IN (SELECT id FROM nodes)";
            db.execute(sql, params![node]).await.map(drop)
        })
        .await
    }
}

async fn attend(db: Db, node: Uuid, id: Uuid, attendance: Attendance) -> Result<u64> {
    if attendance == Attendance::default() {
        let sql = "DELETE FROM attendance WHERE match_id = ?1 AND node = ?2";
        return db.execute(sql, params![id, node]).await;
    }
    let Attendance { crowd: Crowd { seats, spectators }, shelf, merit } = attendance;
    let sql = "INSERT INTO attendance VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7)
               ON CONFLICT (match_id, node) DO UPDATE
               SET seat_0 = ?3, seat_1 = ?4, spectators = ?5, shelf = ?6, merit = ?7";
    db.execute(sql, params![id, node, seats[0], seats[1], spectators, shelf as u32, merit]).await
}
