//! SQL, migrations and group commit, on SQLite or PostgreSQL.
//!
//! Each query is written once, against [`sql::Db`]. [`Store::read`] and [`Store::write`] decide
//! where it runs.

mod accounts;
mod cluster;
mod commit;
pub mod encoding;
mod listing;
mod matches;
mod migrate;
mod people;
mod postgres;
mod prune;
mod ratings;
mod seeks;
mod service_time;
mod sql;
mod sqlite;
#[cfg(test)]
mod tests;
mod transfer;

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

pub use accounts::{Identity, Naming, Token};
pub use cluster::{Attendance, Crowd, Head, Shelf};
pub use listing::{Filter, Page};
pub use matches::{Appended, Creation, NewMatch, Quota, Record};
pub use people::{People, Person, Standing};
pub use seeks::{SeekRow, Wish};
pub use service_time::{MAX_STEP, Reading};
use tokio::sync::Semaphore;
pub use transfer::{Progress, Snapshot, back_up, copy};
use uuid::Uuid;

use crate::metrics::Metrics;
use crate::referee::BrokenLog;
use commit::{Committer, Lane};
use postgres::Postgres;
use service_time::Health;
use sql::Db;
use sqlite::Sqlite;

/// How long a caller waits for the database, queueing included.
const PATIENCE: Duration = Duration::from_secs(3);

/// Lists and profiles being read at once, which leaves connections free for play.
const BROWSERS: usize = 2;

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// After an error from a write, the write may or may not have landed.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Sqlite(#[from] rusqlite::Error),
    #[error("{}", with_causes(.0))]
    Postgres(#[from] tokio_postgres::Error),
    #[error(transparent)]
    File(#[from] std::io::Error),
    #[error("the database did not answer in time")]
    TimedOut,
    #[error("the database is down")]
    Down,
    #[error("the commit failed")]
    CommitFailed,
    #[error("stored data is damaged: {0}")]
    Damaged(String),
    #[error("it was written by a newer version of Lastmove; upgrade this one")]
    Newer,
    #[error("{0}")]
    Unusable(String),
}

impl From<BrokenLog> for Error {
    fn from(cause: BrokenLog) -> Self {
        Self::Damaged(cause.to_string())
    }
}

/// tokio-postgres keeps what went wrong in the error's source.
fn with_causes(error: &(dyn std::error::Error + 'static)) -> String {
    let chain = std::iter::successors(Some(error), |error| error.source());
    chain.map(ToString::to_string).collect::<Vec<_>>().join(": ")
}

#[derive(Debug, thiserror::Error)]
#[error("cannot use the database {place}: {cause}")]
pub struct OpenError {
    /// Without any password.
    place: String,
    cause: Error,
}

/// Who is opening the database.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// Creates it if need be, and keeps other servers off a SQLite file.
    Server,
    /// Works beside a running server, on a database that exists.
    Operator,
}

#[derive(Clone)]
enum Engine {
    Sqlite(Sqlite),
    Postgres(Postgres),
}

pub struct Store {
    engine: Engine,
    /// Connections that no request can use up.
    reserved: Engine,
    browsers: Semaphore,
    committer: Committer,
    health: Health,
    /// This process, among those that share the database.
    node: Uuid,
}

/// A query or several, given a connection.
trait Job<T>: FnOnce(Db) -> Self::Run + Send + 'static {
    type Run: Future<Output = Result<T>> + Send + 'static;
}

impl<T, F, Run> Job<T> for F
where
    F: FnOnce(Db) -> Run + Send + 'static,
    Run: Future<Output = Result<T>> + Send + 'static,
{
    type Run = Run;
}

impl Store {
    /// Opens a SQLite path or a PostgreSQL URL, and brings its schema up to date.
    pub async fn open(
        location: &str,
        role: Role,
        metrics: Arc<Metrics>,
    ) -> Result<Self, OpenError> {
        let opened = async {
            let (engine, reserved) = if is_url(location) {
                let reserved = Postgres::pool(location, postgres::RESERVED)?;
                (Engine::Postgres(Postgres::connect(location)?), Engine::Postgres(reserved))
            } else {
                let sqlite = Sqlite::open(Path::new(location), role)?;
                (Engine::Sqlite(sqlite.clone()), Engine::Sqlite(sqlite.reserve()?))
            };
            migrate::run(&engine).await.map_err(sqlite::in_plain_words)?;
            Ok(Self {
                committer: Committer::start(engine.clone(), reserved.clone(), metrics),
                engine,
                reserved,
                browsers: Semaphore::new(BROWSERS),
                health: Health::default(),
                node: new_id(),
            })
        };
        opened.await.map_err(|cause| OpenError { place: without_secrets(location), cause })
    }

    /// Whether other nodes may be writing too.
    pub fn is_shared(&self) -> bool {
        matches!(self.engine, Engine::Postgres(_))
    }

    /// Whether moves could be stored at the last [`Store::pulse`].
    pub fn is_writable(&self) -> bool {
        self.health.writable.load(Relaxed)
    }

    /// Finishes the writes already queued, and leaves a SQLite database as a single file.
    pub async fn close(&self) {
        if let (Ok(()), Engine::Sqlite(sqlite)) = (self.settle().await, &self.engine) {
            sqlite.checkpoint();
        }
    }

    // Boxed, so that the tasks which wait on the store stay small.
    fn read<T: Send + 'static>(&self, job: impl Job<T>) -> impl Future<Output = Result<T>> + Send {
        Box::pin(unless_down(self.health.readable.load(Relaxed), self.engine.read(job)))
    }

    /// A read that anyone can ask for, and that may be long.
    async fn browse<T: Send + 'static>(&self, job: impl Job<T>) -> Result<T> {
        patiently(async {
            let _permit = self.browsers.acquire().await;
            self.read(job).await
        })
        .await
    }

    /// Resolves once the job's changes are durable.
    fn write<T: Send + 'static>(
        &self,
        lane: Lane,
        job: impl Job<T>,
    ) -> impl Future<Output = Result<T>> + Send {
        Box::pin(unless_down(self.is_writable(), self.committer.submit(lane, job)))
    }
}

impl Engine {
    async fn read<T: Send + 'static>(&self, job: impl Job<T>) -> Result<T> {
        match self {
            Self::Sqlite(sqlite) => sqlite.read(job).await,
            Self::Postgres(postgres) => Box::pin(postgres.run(job)).await,
        }
    }

    async fn transact<T: Send + 'static>(&self, job: impl Job<T>) -> Result<T> {
        match self {
            Self::Sqlite(sqlite) => sqlite.transact(job).await,
            Self::Postgres(postgres) => postgres.transact(job).await,
        }
    }
}

/// Fails at once during a known outage, so that queued requests do not each wait their full time.
async fn unless_down<T>(up: bool, work: impl Future<Output = Result<T>>) -> Result<T> {
    if up { patiently(work).await } else { Err(Error::Down) }
}

pub async fn patiently<T>(work: impl Future<Output = Result<T>>) -> Result<T> {
    tokio::time::timeout(PATIENCE, work).await.unwrap_or(Err(Error::TimedOut))
}

/// A version 7 UUID with all 74 of its other bits random, since an id is a private match's only
/// secret. Ids that sort by age keep inserts on few pages.
pub fn new_id() -> Uuid {
    uuid::Builder::from_unix_timestamp_millis(system_time() as u64, &rand::random()).into_uuid()
}

/// When [`new_id`] made this id.
pub fn birth_of(id: Uuid) -> i64 {
    (id.as_u128() >> 80) as i64
}

fn system_time() -> i64 {
    std::time::UNIX_EPOCH.elapsed().map_or(0, |since| since.as_millis() as i64)
}

/// A mistyped scheme, or a connection string, must not become the name of a SQLite file.
pub fn is_url(location: &str) -> bool {
    location.contains("://")
        || location.starts_with("postgres:")
        || password_setting(location).is_some()
}

/// Where `password=` begins. A connection string may have spaces before the sign.
fn password_setting(location: &str) -> Option<usize> {
    let is_set =
        |&(at, name): &(usize, &str)| location[at + name.len()..].trim_start().starts_with('=');
    location.match_indices("password").find(is_set).map(|(at, _)| at)
}

/// A service's URL, fit for a message. Works on the text, since the URL may be malformed.
pub fn without_secrets(location: &str) -> String {
    if !is_url(location) && !location.contains('@') {
        return location.to_owned();
    }
    // A secret may itself hold `://`, `@` or `password=`, so only what lies after the last `@` and
    // before the first `password=` is known to be no part of one.
    let name = location.bytes().take_while(u8::is_ascii_alphabetic).count();
    let scheme = if location[name..].starts_with("://") { &location[..name + 3] } else { "" };
    let after_user = location.rfind('@').map(|at| at + 1);
    let password = password_setting(location);
    let between = after_user.unwrap_or(scheme.len())..password.unwrap_or(location.len());
    let between = location.get(between).filter(|text| password.is_none() || text.contains('?'));
    match (between.and_then(|text| text.split('?').next()), after_user) {
        (None, _) => format!("{scheme}***"),
        (Some(host), Some(_)) => format!("{scheme}***@{host}"),
        (Some(host), None) => format!("{scheme}{host}"),
    }
}
