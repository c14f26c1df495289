//! Finding the changes that other processes have stored, whatever the bus has lost.

use std::time::Duration;

use tokio::time::Instant;
use uuid::Uuid;

use super::changes::Batch;
use super::driver::{Change, Db, Lane, Topic, Value, params};
use super::error::Result;
use super::handle::Database;
use super::id::{birth_of, first_at, new_id, system_time};

/// How long rows are kept. A node that has not looked for half of that reads everything again.
const KEPT: Duration = Duration::from_secs(120);

impl Database {
    /// Tells only the other nodes, with the next poll. It is for changes too frequent to be worth
    /// a row each.
    pub fn publish_later(&self, topic: Topic, id: Uuid) {
        if self.is_shared() {
            self.changes.deferred.lock().insert((topic.0.into(), id, None));
        }
    }

    /// Publishes what other processes have changed since the last call, unless it has been heard.
    pub async fn poll_changes(&self) -> Result<()> {
        let rows =
            if self.is_shared() { self.poll_shared().await? } else { self.take_rows().await? };
        for (id, body) in rows {
            if !self.changes.heard.lock().remove(&id) {
                self.changes.tell(&serde_json::from_str::<Vec<Change>>(&body).unwrap_or_default());
            }
        }
        let oldest = system_time() - KEPT.as_millis() as i64;
        self.changes.heard.lock().retain(|&id| birth_of(id) > oldest);
        self.store_deferred().await
    }

    /// A SQLite file has one server, which is the only reader of these rows.
    async fn take_rows(&self) -> Result<Vec<(Uuid, String)>> {
        let read = |db: Db| async move { pairs(&db, "SELECT * FROM changes", &[]).await };
        if self.read(read).await?.is_empty() {
            return Ok(Vec::new());
        }
        let take = |db: Db| async move { pairs(&db, "DELETE FROM changes RETURNING *", &[]).await };
        self.write(Lane::Single, take).await
    }

    async fn poll_shared(&self) -> Result<Vec<(Uuid, String)>> {
        let last = self.changes.polled.lock().clone();
        let has_missed = last.as_ref().is_some_and(|(_, at)| at.elapsed() > KEPT / 2);
        let since = last.filter(|_| !has_missed).map(|(snapshot, _)| snapshot);
        let read = self.read(move |db: Db| async move {
            let now: String = db.value("SELECT CAST(pg_current_snapshot() AS TEXT)", &[]).await?;
            let sql = "SELECT id, body FROM changes, CAST(CAST(?1 AS TEXT) AS PG_SNAPSHOT) AS last
                       WHERE xact >= pg_snapshot_xmin(last) AND NOT pg_visible_in_snapshot(xact, last)
                       AND pg_visible_in_snapshot(xact, CAST(CAST(?2 AS TEXT) AS PG_SNAPSHOT))";
            let rows = pairs(&db, sql, params![since, &*now]).await?;
            Ok((now, rows))
        });
        let (snapshot, rows) = read.await?;
        *self.changes.polled.lock() = Some((snapshot, Instant::now()));
        if has_missed {
            self.changes.publish_everything();
        }
        Ok(rows)
    }

    async fn store_deferred(&self) -> Result<()> {
        let changes = Vec::from_iter(std::mem::take(&mut *self.changes.deferred.lock()));
        if changes.is_empty() {
            return Ok(());
        }
        let (id, kept) = (new_id(), changes.clone());
        self.changes.heard.lock().insert(id);
        let store = move |db: Db| async move { Batch { id, changes }.store(&db).await };
        let stored = self.write(Lane::Single, store).await;
        stored.inspect_err(|_| self.changes.deferred.lock().extend(kept))
    }

    pub async fn forget_old_changes(&self) -> Result<()> {
        if !self.is_shared() {
            return Ok(());
        }
        let before = first_at(system_time() - KEPT.as_millis() as i64);
        let sql = "DELETE FROM changes WHERE id IN
                   (SELECT id FROM changes WHERE id < ?1 FOR UPDATE SKIP LOCKED)";
        let delete = move |db: Db| async move { db.execute(sql, params![before]).await };
        self.write(Lane::Single, delete).await.map(drop)
    }
}

async fn pairs(db: &Db, sql: &str, values: &[Value]) -> Result<Vec<(Uuid, String)>> {
    let rows = db.rows(sql, values).await?;
    rows.iter().map(|row| Ok((row.get("id")?, row.get("body")?))).collect()
}
