//! SQL, migrations and group commit, on SQLite or PostgreSQL.
//!
//! Each query is written once, against [`driver::Db`], in the file of its subject. [`Store::read`]
//! and [`Store::write`] decide where it runs.

mod activity;
mod blocks;
mod chat;
mod classes;
mod cluster;
mod codes;
mod driver;
pub mod encoding;
mod ending;
mod error;
mod id;
mod inbox;
mod lists;
mod location;
mod matches;
mod migrate;
mod moderation;
mod name;
mod notices;
mod people;
mod players;
mod progress;
mod prune;
mod ratings;
mod reports;
mod residents;
mod seeks;
mod service_time;
mod skeletons;
mod summaries;
#[cfg(test)]
mod tests;
mod tournaments;
mod transfer;
mod unreadable;
mod upkeep;

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicI64, Ordering::Relaxed};
use std::time::Duration;

pub use activity::{CENSUS_LASTS, Census};
pub use blocks::{Blocks, MOST_BLOCKS};
pub use chat::{LINES_PER_ROOM, StoredLine};
pub use classes::{Assignment, Class, ClassChange, ClassRefusal, MOST_CLASSES, OwnClasses, Roll};
pub use cluster::{Head, LATE, Listing, PresenceReport, Section};
use driver::postgres::Postgres;
#[cfg(any(test, fuzzing))]
pub use driver::postgres::hosts_in;
pub use driver::postgres::trusting;
use driver::sqlite::{self, Sqlite};
use driver::{Answering, AnyJob, Committer, Driver, Job, Lane, untyped};
pub use error::{Error, OpenError, Result};
pub use id::{birth_of, new_id};
pub use inbox::{Concern, InboxCursor, Notice};
pub use lists::{Cursor, List, Page, Scope};
pub use location::{is_url, place_of};
pub use matches::{Appended, Created, NewMatch, Record, Tail};
pub use moderation::{Found, Measure, Search};
pub use name::Name;
pub use people::{People, Person};
pub use players::{Bearer, CheckedName, Identity, Token};
pub use seeks::{NewSeek, Pairing, SeekRow, SeekTerms};
use service_time::Health;
pub use service_time::{MAX_STEP, Reading};
pub use skeletons::Named;
pub use summaries::{CHALLENGE_COUNTS_FOR, Quota};
use tokio::sync::Semaphore;
pub use tournaments::{Heading, Hosted, Listed, TournamentRecord};
pub use transfer::{Folder, OnProgress, Rotation, Snapshot, back_up, copy, database_at, restore};
use unreadable::Unreadable;
pub use upkeep::Footprint;
use uuid::Uuid;

use crate::metrics::Metrics;

/// How long a caller waits for the database, queueing included.
const PATIENCE: Duration = Duration::from_secs(3);

/// Lists and profiles being read at once, which leaves connections free for play.
const LIST_READERS: usize = 2;

/// Who is opening the database.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// Creates and migrates it if need be, and keeps other servers off a SQLite file.
    Server,
    /// Works beside a running server, on a database that is up to date, and never changes its format.
    Operator,
}

pub struct Store {
    driver: Driver,
    /// Connections that no request can use up.
    reserved: Driver,
    list_readers: Semaphore,
    committer: Committer,
    health: Health,
    unreadable: Unreadable,
    /// How many erasures there had been when SQLite's log was last emptied; -1 before that.
    tidied: AtomicI64,
    /// Whether the database's encoding lacks some characters.
    is_narrow: bool,
    /// This process, among those that share the database.
    node: Uuid,
}

impl Store {
    /// Opens a SQLite path or a PostgreSQL URL.
    pub async fn open(
        location: &str,
        role: Role,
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
            migrate::run(&driver, role).await.map_err(sqlite::in_plain_words)?;
            if let (Driver::Sqlite(sqlite), Role::Server) = (&driver, role) {
                upkeep::take_charge(sqlite, Path::new(location)).await?;
                upkeep::vacuum_once(sqlite).await;
            }
            let is_narrow = matches!(&driver, Driver::Postgres(own) if own.is_narrow().await?);
            Ok(Self {
                is_narrow,
                committer: Committer::start(driver.clone(), reserved.clone(), metrics),
                driver,
                reserved,
                list_readers: Semaphore::new(LIST_READERS),
                health: Health::default(),
                unreadable: Unreadable::default(),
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

    /// Whether moves could be stored at the last [`Store::pulse`].
    pub fn is_writable(&self) -> bool {
        self.health.writable.load(Relaxed)
    }

    /// Whether that was for want of room.
    pub fn is_disk_full(&self) -> bool {
        !self.is_writable() && self.committer.is_disk_full()
    }

    /// Finishes the writes already queued, and leaves a SQLite database as a single file.
    pub async fn close(&self) {
        if let (Ok(()), Driver::Sqlite(sqlite)) = (self.settle().await, &self.driver)
            && let Err(cause) = sqlite.empty_log().await
        {
            tracing::warn!(%cause, "the write-ahead log stays beside the database");
        }
    }

    fn read<T: Send + 'static>(&self, job: impl Job<T>) -> impl Future<Output = Result<T>> + Send {
        untyped(job, |job| self.read_any(job))
    }

    fn read_any(&self, job: AnyJob) -> Answering<'_> {
        Box::pin(unless_down(
            self.health.readable.load(Relaxed),
            self.driver.read(|db| job.run(db)),
        ))
    }

    /// A read that anyone can ask for, and that may be long.
    fn browse<T: Send + 'static>(
        &self,
        job: impl Job<T>,
    ) -> impl Future<Output = Result<T>> + Send {
        untyped(job, |job| self.browse_any(job))
    }

    fn browse_any(&self, job: AnyJob) -> Answering<'_> {
        Box::pin(patiently(async {
            let _permit = self.list_readers.acquire().await;
            self.read_any(job).await
        }))
    }

    /// Resolves once the job's changes are durable.
    fn write<T: Send + 'static>(
        &self,
        lane: Lane,
        job: impl Job<T>,
    ) -> impl Future<Output = Result<T>> + Send {
        untyped(job, move |job| self.write_any(lane, job))
    }

    fn write_any(&self, lane: Lane, job: AnyJob) -> Answering<'_> {
        Box::pin(unless_down(self.is_writable(), self.committer.submit(lane, job)))
    }
}

/// Fails at once during a known outage, so that queued requests do not each wait their full time.
async fn unless_down<T>(up: bool, work: impl Future<Output = Result<T>>) -> Result<T> {
    if up { patiently(work).await } else { Err(Error::Down) }
}

pub async fn patiently<T>(work: impl Future<Output = Result<T>>) -> Result<T> {
    tokio::time::timeout(PATIENCE, work).await.unwrap_or(Err(Error::TimedOut))
}
