//! SQLite and PostgreSQL behind one interface: group commit, migrations, backups, and publishing
//! what a commit changed. Each feature keeps its own queries.
//!
//! A query is written once, against [`Db`], and its rows are read by name. There are two drivers,
//! and not one library that wraps both, so that a whole SQLite batch runs in one visit to its
//! connection's thread and a PostgreSQL batch is pipelined.
//!
//! SQLite runs in WAL mode with full sync, with one writer and four readers. Commits and the pulse
//! have connections of their own, and only two long reads run at once, so browsing cannot hold up
//! play. Only [`Role::Server`] creates or migrates a database.

mod bill;
mod changes;
mod driver;
mod error;
mod health;
mod id;
mod location;
mod migrate;
mod receipt;
mod transfer;
mod upkeep;

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::AtomicI64;
use std::sync::atomic::Ordering::Relaxed;

pub use bill::{Bill, Turn, Turns, on_behalf_of};
use changes::Changes;
pub(crate) use driver::params;
#[cfg(any(test, fuzzing))]
pub use driver::postgres::hosts_in;
pub use driver::postgres::trusting;
use driver::{Answering, AnyJob, Committer, Postgres, Sqlite, sqlite};
pub use driver::{Db, Driver, Job, Json, Lane, Lock, Role, Row, Topic, Value, untyped};
pub use error::{Error, Result, with_timeout};
use futures_util::TryFutureExt;
use health::Health;
pub use id::{birth_of, first_at, new_id};
pub use location::{OpenError, is_url, place_of};
use migrate::Backfill;
pub use transfer::{Folder, OnProgress, Rotation, Snapshot, back_up, copy, database_at, restore};
pub use upkeep::Footprint;
use uuid::Uuid;
#[cfg(test)]
pub use {driver::Engine, id::system_time};

use crate::server::metrics::Metrics;

/// Lists and profiles being read at once, which leaves connections free for play.
const LIST_READERS: usize = 2;

pub struct Database {
    driver: Driver,
    /// Connections that no request can use up.
    reserved: Driver,
    list_readers: Turns,
    committer: Committer,
    health: Health,
    pub changes: Arc<Changes>,
    /// Whether another process may be listening for this one's changes.
    stores_changes: bool,
    /// How many erasures there had been when SQLite's log was last emptied; -1 before that.
    tidied: AtomicI64,
    /// Whether the database's encoding lacks some characters.
    pub is_narrow: bool,
    /// This process, among those that share the database.
    pub node: Uuid,
}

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

    /// Whether other nodes may be writing too.
    pub fn is_shared(&self) -> bool {
        matches!(self.driver, Driver::Postgres(_))
    }

    /// Tells this service's bus traffic from another's.
    pub async fn service_id(&self) -> Result<Uuid> {
        self.read(|db: Db| async move { db.value("SELECT id FROM service", &[]).await }).await
    }

    /// Resolves once this node's earlier writes have either landed or failed.
    pub async fn settle(&self) -> Result<()> {
        let last = if self.is_shared() { Lane::Shared(Uuid::max()) } else { Lane::Alone };
        self.write(last, |_| async { Ok(()) }).await
    }

    /// Finishes the writes already queued, and leaves a SQLite database as a single file.
    pub async fn close(&self) {
        if let (Ok(()), Driver::Sqlite(sqlite)) = (self.settle().await, &self.driver)
            && let Err(cause) = sqlite.empty_log().await
        {
            tracing::warn!(%cause, "the write-ahead log stays beside the database");
        }
    }

    pub fn read<T: Send + 'static>(
        &self,
        job: impl Job<T>,
    ) -> impl Future<Output = Result<T>> + Send {
        untyped(job, |job| self.read_any(job))
    }

    fn read_any(&self, job: AnyJob) -> Answering<'_> {
        Box::pin(unless_down(
            self.health.readable.load(Relaxed),
            self.driver.read(|db| job.run(db)),
        ))
    }

    /// A read that anyone can ask for, and that may be long. Addresses take turns at these.
    pub fn browse<T: Send + 'static>(
        &self,
        job: impl Job<T>,
    ) -> impl Future<Output = Result<T>> + Send {
        untyped(job, |job| self.browse_any(job))
    }

    fn browse_any(&self, job: AnyJob) -> Answering<'_> {
        Box::pin(with_timeout(async {
            let _turn = self.list_readers.take().await;
            self.read_any(job).await
        }))
    }

    /// Resolves once the job's changes are durable, and published.
    pub fn write<T: Send + 'static>(
        &self,
        lane: Lane,
        job: impl Job<T>,
    ) -> impl Future<Output = Result<T>> + Send {
        untyped(job, move |job| self.write_any(lane, job))
    }

    fn write_any(&self, lane: Lane, job: AnyJob) -> Answering<'_> {
        let job = receipt::ask_for(job, self.changes.clone(), self.stores_changes, bill::current());
        Box::pin(
            unless_down(self.is_writable(), self.committer.submit(lane, job))
                .map_ok(receipt::confirm),
        )
    }
}

/// Fails at once during a known outage, so that queued requests do not each wait their full time.
async fn unless_down<T>(up: bool, work: impl Future<Output = Result<T>>) -> Result<T> {
    if up { with_timeout(work).await } else { Err(Error::Down) }
}
