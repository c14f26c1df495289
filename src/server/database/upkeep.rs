//! Looking after the database as a whole: its size, and clearing deleted text out of its files.

use std::path::Path;
use std::sync::atomic::Ordering::Relaxed;

use super::driver::{Db, Driver, Lane, Sqlite, Value, traces};
use super::error::Result;
use super::handle::Database;
use crate::server::time::Millis;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Footprint {
    /// The database's size, without its write-ahead log.
    pub bytes: u64,
    pub backed_up_at: Option<Millis>,
}

impl Database {
    pub async fn footprint(&self) -> Result<Footprint> {
        let size = match self.driver {
            Driver::Sqlite(_) => {
                "(SELECT page_count * page_size FROM pragma_page_count, pragma_page_size)"
            }
            Driver::Postgres(_) => "pg_database_size(current_database())",
        };
        let sql = format!("SELECT {size} AS bytes, backed_up_at FROM service");
        let row = self.browse(move |db: Db| async move { db.one(&sql, &[]).await }).await?;
        let bytes = row.get::<i64>("bytes")? as u64;
        Ok(Footprint { bytes, backed_up_at: row.get("backed_up_at")? })
    }

    /// Deletes the rows that meet a condition on `?1`, a few in each transaction.
    pub async fn delete_in_slices(
        &self,
        table: &'static str,
        key: &'static str,
        condition: &str,
        value: Value,
    ) -> Result<()> {
        let delete = || {
            let (choice, values) = (format!("{condition} LIMIT 200"), [value.clone()]);
            move |db: Db| async move { db.delete_some(table, key, &choice, &values).await }
        };
        while self.write(Lane::Alone, delete()).await? > 0 {}
        Ok(())
    }

    /// Empties SQLite's write-ahead log if it may hold deleted text. Doing so more often would cost
    /// every move, since a log that has to grow is slower to sync.
    pub async fn tidy(&self) -> Result<()> {
        let Driver::Sqlite(sqlite) = &self.driver else { return Ok(()) };
        sqlite.share_again().await?;
        let count = |db: Db| async move { db.value("SELECT erasures FROM service", &[]).await };
        let erasures: i64 = self.read(count).await?;
        if !self.is_writable() {
            return Ok(());
        }
        if erasures != self.tidied.load(Relaxed) && sqlite.empty_log().await? {
            self.tidied.store(erasures, Relaxed);
        }
        sqlite.checkpoint_if_idle().await
    }
}

/// Makes a whole database this server's, and leaves the traces by which its loss would be known.
pub async fn take_charge(sqlite: &Sqlite, path: &Path) -> Result<()> {
    sqlite.claim()?;
    let identity = |db: Db| async move { db.value("SELECT id FROM service", &[]).await };
    traces::mark(path, sqlite.read(identity).await?);
    Ok(())
}

/// Rewrites a file in which an earlier version may have left deleted text. It can be served as it
/// is, so a failure only puts this off until the next start.
pub async fn vacuum_once(sqlite: &Sqlite) {
    let vacuum = async {
        let due = |db: Db| async move { db.value("SELECT needs_vacuum FROM service", &[]).await };
        if sqlite.read::<bool>(due).await? {
            sqlite.vacuum().await?;
            let sql = "UPDATE service SET needs_vacuum = 0";
            sqlite.transact(move |db: Db| async move { db.script(sql).await }).await?;
        }
        Result::<()>::Ok(())
    };
    if let Err(cause) = vacuum.await {
        tracing::warn!(%cause, "text deleted by an earlier version stays until the next start");
    }
}
