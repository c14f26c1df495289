//! Who is on which node, for the other nodes of a cluster: at a match, in a tournament, online.
//!
//! A node keeps one entry for each subject. Its entries count only while it renews its lease, so a
//! node that is killed needs no goodbye. A lone node stores nothing.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use serde::Serialize;
use serde::de::DeserializeOwned;
use tokio::sync::Notify;
use uuid::Uuid;

use super::{Bus, Channel, Tasks};
use crate::server::database::{Database, Db, Json, Lane, Result, Row, Value, params};
use crate::server::time::Millis;

/// A node that has not renewed its lease for this long has no followers and no seeks.
/// Ages are compared by size, since the date may have been set back.
pub const LEASE: Millis = 3_000;
/// After this long, its players count as cut off since its last renewal.
pub const LATE: Millis = 1_500;
/// After this long, its rows are deleted.
const FORGOTTEN: Millis = 60_000;
const RENEWAL: Duration = Duration::from_millis(500);
/// Entries in one transaction.
const CHUNK: usize = 2_000;

/// A subquery, `others`: every node but `?1`, with how its lease stands. Short of lapsing, a
/// lease is late only if clocks ran: a slow database delays them all.
pub fn other_nodes() -> String {
    format!(
        "(SELECT id AS node, renewed_service, age < {LEASE} AS is_alive,
                 age >= {LEASE} OR least(age, (SELECT elapsed FROM service) - renewed_service) > {LATE}
                     AS is_late
          FROM nodes, abs(now_ms() - renewed_at) AS age WHERE id <> ?1) AS others"
    )
}

fn entries_elsewhere() -> String {
    format!("presence JOIN {} USING (node)", other_nodes())
}

#[derive(Clone, PartialEq)]
struct Entry {
    /// A list that it is in, unless 0, and how high.
    place: (u32, i32),
    body: String,
}

pub struct Roster {
    database: Arc<Database>,
    bus: Bus,
    own: Mutex<Own>,
    changed: Arc<Notify>,
}

#[derive(Default)]
struct Own {
    entries: HashMap<Uuid, Entry>,
    unreported: HashSet<Uuid>,
}

impl Roster {
    pub(super) fn start(database: Arc<Database>, bus: Bus, tasks: &Tasks) -> Arc<Self> {
        let roster =
            Arc::new(Self { database, bus, own: Mutex::default(), changed: Arc::default() });
        if roster.database.is_shared() {
            tasks.every_or_when(RENEWAL, &roster.changed, &roster, Self::report);
        }
        roster
    }

    /// Other nodes are told on the subject's channel once it is stored.
    pub fn set(&self, subject: Uuid, body: Option<impl Serialize>) {
        self.set_listed(subject, (0, 0), body);
    }

    pub fn set_listed(&self, subject: Uuid, place: (u32, i32), body: Option<impl Serialize>) {
        if !self.database.is_shared() {
            return;
        }
        let entry = body.map(|body| Entry { place, body: serde_json::json!(body).to_string() });
        let own = &mut *self.own.lock();
        if own.entries.get(&subject) != entry.as_ref() {
            own.entries.remove(&subject);
            own.entries.extend(entry.map(|entry| (subject, entry)));
            own.unreported.insert(subject);
            self.renew_now();
        }
    }

    /// For a node that is stopping.
    pub fn clear(&self) {
        let Own { entries, unreported } = &mut *self.own.lock();
        unreported.extend(entries.drain().map(|own| own.0));
    }

    pub fn renew_now(&self) {
        self.changed.notify_one();
    }

    /// What each other node says of a subject, unless its lease is late.
    pub async fn elsewhere<T: DeserializeOwned>(&self, subject: Uuid) -> Result<Vec<T>> {
        let found = self.select("subject = ?2 AND NOT is_late", params![subject].to_vec()).await?;
        Ok(found.into_iter().map(|(_, body)| body).collect())
    }

    /// The highest of the other nodes' entries in a list.
    pub async fn listed_elsewhere<T: DeserializeOwned>(
        &self,
        list: u32,
        most: u32,
    ) -> Result<Vec<(Uuid, T)>> {
        let condition =
            "list > 0 AND list = ?2 AND is_alive ORDER BY rank DESC, subject DESC LIMIT ?3";
        self.select(condition, params![list, most].to_vec()).await
    }

    /// Leaves out what only a newer node can read.
    async fn select<T: DeserializeOwned>(
        &self,
        condition: &str,
        mut values: Vec<Value>,
    ) -> Result<Vec<(Uuid, T)>> {
        if !self.database.is_shared() {
            return Ok(Vec::new());
        }
        values.insert(0, self.database.node.into());
        let sql = format!("SELECT subject, body FROM {} WHERE {condition}", entries_elsewhere());
        let rows = self.database.read(move |db: Db| async move { db.rows(&sql, &values).await });
        let entry =
            |row: &Row| Result::<_>::Ok((row.get("subject")?, row.get::<Json<T>>("body")?.0));
        Ok(rows.await?.iter().flat_map(entry).collect())
    }

    /// Stores what has changed, and renews the lease on which all of it rests.
    pub async fn report(self: Arc<Self>) -> Result<()> {
        let changes = {
            let Own { entries, unreported } = &mut *self.own.lock();
            if entries.is_empty() && unreported.is_empty() {
                return Ok(());
            }
            let taken = unreported.extract_if(|_| true).take(CHUNK);
            Vec::from_iter(taken.map(|subject| (subject, entries.get(&subject).cloned())))
        };
        let subjects = Vec::from_iter(changes.iter().map(|own| own.0));
        let node = self.database.node;
        let had_lease = self.database.write(Lane::Alone, move |db| renew(db, node, changes)).await;
        let Own { entries, unreported } = &mut *self.own.lock();
        if !had_lease.inspect_err(|_| unreported.extend(&subjects))? {
            // Other nodes took this one for dead and deleted its rows, or it is new.
            unreported.extend(entries.keys());
        }
        subjects.iter().for_each(|&subject| self.bus.publish(Channel::About(subject), &"Presence"));
        if !unreported.is_empty() {
            self.renew_now();
        }
        Ok(())
    }
}

/// Deletes what nodes that are long gone left behind. Their rows say who was cut off, so they stay
/// until each clock has had time to ask, if `are_clocks_running`, a condition, holds.
pub async fn forget_dead_nodes(db: &Db, are_clocks_running: &str) -> Result<()> {
    let sql = format!(
        "WITH dead AS (
             DELETE FROM nodes WHERE abs(now_ms() - renewed_at) > ?1
             AND NOT (renewed_service > (SELECT elapsed FROM service) - ?1 AND {are_clocks_running})
             RETURNING id)
         DELETE FROM presence WHERE node IN (SELECT id FROM dead)"
    );
    db.execute(&sql, params![FORGOTTEN]).await.map(drop)
}

/// False if the node had no lease, in which case none of its earlier entries is stored.
async fn renew(db: Db, node: Uuid, changes: Vec<(Uuid, Option<Entry>)>) -> Result<bool> {
    let sql = "UPDATE nodes SET renewed_at = now_ms(), renewed_service = elapsed
               FROM service WHERE nodes.id = ?1";
    let had_lease = db.execute(sql, params![node]).await? == 1;
    if !had_lease {
        let sql = "INSERT INTO nodes (id, renewed_at, renewed_service)
                   SELECT ?1, now_ms(), elapsed FROM service ON CONFLICT DO NOTHING";
        db.execute(sql, params![node]).await?;
    }
    let write = async |(subject, entry): (Uuid, Option<Entry>)| {
        let Some(Entry { place: (list, rank), body }) = entry else {
            let sql = "DELETE FROM presence WHERE subject = ?1 AND node = ?2";
            return db.execute(sql, params![subject, node]).await;
        };
        let sql =
            "INSERT INTO presence (subject, node, list, rank, body) VALUES (?1, ?2, ?3, ?4, ?5)
                   ON CONFLICT (subject, node) DO UPDATE SET list = ?3, rank = ?4, body = ?5";
        db.execute(sql, params![subject, node, list, rank, body]).await
    };
    db.all(changes.into_iter().map(write).collect()).await.map(|_| had_lease)
}
