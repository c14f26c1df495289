//! Opening a database, and bringing it up to date.

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::AtomicI64;

use super::bill::Turns;
use super::driver::{Committer, Driver, Postgres, Role, Sqlite, sqlite};
use super::handle::{Database, Health, LIST_READERS};
use super::id::new_id;
use super::location::{OpenError, is_url};
use super::migrate::{self, Backfill};
use super::upkeep;
use crate::server::metrics::Metrics;

impl Database {
    /// Opens a SQLite path or a PostgreSQL URL.
    pub async fn open(
        location: &str,
        role: Role,
        backfill: Backfill,
        metrics: Arc<Metrics>,
    ) -> Result<Self, OpenError> {
        let opened = async {
            let (driver, reserved) = if is_url(location) {
                let postgres = Postgres::connect(location)?;
                (Driver::Postgres(postgres.clone()), Driver::Postgres(postgres.reserve()?))
            } else {
                let sqlite = Sqlite::open(Path::new(location), role)?;
                (Driver::Sqlite(sqlite.clone()), Driver::Sqlite(sqlite.reserve()?))
            };
            migrate::run(&driver, role, backfill).await.map_err(sqlite::in_plain_words)?;
            if let (Driver::Sqlite(sqlite), Role::Server) = (&driver, role) {
                upkeep::take_charge(sqlite, Path::new(location)).await?;
                upkeep::vacuum_once(sqlite).await;
            }
            let is_narrow = matches!(&driver, Driver::Postgres(own) if own.is_narrow().await?);
            Ok(Self {
                is_narrow,
                stores_changes: role == Role::Operator || is_url(location),
                committer: Committer::start(driver.clone(), reserved.clone(), metrics),
                driver,
                reserved,
                list_readers: Turns::new(LIST_READERS),
                health: Health::default(),
                changes: Arc::default(),
                tidied: AtomicI64::new(-1),
                node: new_id(),
            })
        };
        opened.await.map_err(|cause| OpenError::new(location, cause))
    }
}
