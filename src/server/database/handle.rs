//! An open database: reading, and writing durably.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicI64};

use futures_util::TryFutureExt;
use uuid::Uuid;

use super::bill::{self, Turns};
use super::changes::Changes;
use super::driver::{Answering, AnyJob, Committer, Db, Driver, Job, Lane, untyped};
use super::error::{Error, Result, with_timeout};
use super::receipt::Receipt;

/// Lists and profiles being read at once, which leaves connections free for play.
pub(super) const LIST_READERS: usize = 2;

pub struct Database {
    pub(super) driver: Driver,
    /// Connections that no request can use up.
    pub(super) reserved: Driver,
    pub(super) list_readers: Turns,
    pub(super) committer: Committer,
    pub(super) health: Health,
    pub changes: Arc<Changes>,
    /// Whether another process may be listening for this one's changes.
    pub(super) stores_changes: bool,
    /// How many erasures there had been when SQLite's log was last emptied; -1 before that.
    pub(super) tidied: AtomicI64,
    /// Whether the database's encoding lacks some characters.
    pub is_narrow: bool,
    /// This process, among those that share the database.
    pub node: Uuid,
}

/// What the last pulse found.
pub struct Health {
    pub readable: AtomicBool,
    pub writable: AtomicBool,
}

impl Default for Health {
    fn default() -> Self {
        Self { readable: true.into(), writable: true.into() }
    }
}

impl Database {
    /// Whether writes succeeded at the last [`Database::pulse`].
    pub fn is_writable(&self) -> bool {
        self.health.writable.load(Relaxed)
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
        let job =
            Receipt::new(self.changes.clone(), bill::current()).add_to(job, self.stores_changes);
        untyped(job, move |job| self.write_any(lane, job)).map_ok(|(answer, receipt)| {
            receipt.confirm();
            answer
        })
    }

    fn write_any(&self, lane: Lane, job: AnyJob) -> Answering<'_> {
        Box::pin(unless_down(self.is_writable(), self.committer.submit(lane, job)))
    }
}

/// Fails at once during a known outage, so that queued requests do not each wait their full time.
async fn unless_down<T>(up: bool, work: impl Future<Output = Result<T>>) -> Result<T> {
    if up { with_timeout(work).await } else { Err(Error::Down) }
}
