//! How the store fails.

use std::time::Duration;

use rusqlite::ffi::{SQLITE_FULL, SQLITE_IOERR_SHMSIZE};
use tokio_postgres::error::SqlState;
use uuid::Uuid;

use crate::server::protocol::Problem;

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// After an error from a write, the write may or may not have landed.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Sqlite(rusqlite::Error),
    #[error("{}", with_causes(.0))]
    Postgres(tokio_postgres::Error),
    #[error(transparent)]
    File(#[from] std::io::Error),
    #[error("the database did not answer in time")]
    TimedOut,
    #[error("the disk is full")]
    DiskFull,
    #[error("the database is down")]
    Down,
    #[error("the commit failed")]
    CommitFailed,
    #[error("stored data is damaged: {0}")]
    Damaged(String),
    /// The cause has been logged. Nothing else is wrong with the database.
    #[error("match {0} cannot be read")]
    UnreadableMatch(Uuid),
    #[error("it was written by a newer version of Lastmove; upgrade this one")]
    Newer,
    #[error("{0}")]
    Unusable(String),
}

impl From<rusqlite::Error> for Error {
    fn from(cause: rusqlite::Error) -> Self {
        match cause.sqlite_error().map(|own| own.extended_code.get()) {
            Some(SQLITE_FULL | SQLITE_IOERR_SHMSIZE) => Self::DiskFull,
            _ => Self::Sqlite(cause),
        }
    }
}

impl From<tokio_postgres::Error> for Error {
    fn from(cause: tokio_postgres::Error) -> Self {
        match cause.code() {
            Some(&SqlState::DISK_FULL) => Self::DiskFull,
            _ => Self::Postgres(cause),
        }
    }
}

/// tokio-postgres keeps what went wrong in the error's source.
pub fn with_causes(error: &(dyn std::error::Error + 'static)) -> String {
    let chain = std::iter::successors(Some(error), |error| error.source());
    chain.map(ToString::to_string).collect::<Vec<_>>().join(": ")
}

impl From<Error> for Problem {
    fn from(cause: Error) -> Self {
        match cause {
            Error::UnreadableMatch(_) => return Self::damaged_match(),
            Error::Damaged(_) => tracing::error!(%cause, "a request cannot be served"),
            // The store reports an outage once, and not for every request.
            _ => tracing::debug!(%cause, "a request cannot be served"),
        }
        Self::unavailable()
    }
}

/// How long a caller waits for the database, queueing included.
const TIMEOUT: Duration = Duration::from_secs(3);

pub async fn with_timeout<T>(work: impl Future<Output = Result<T>>) -> Result<T> {
    tokio::time::timeout(TIMEOUT, work).await.unwrap_or(Err(Error::TimedOut))
}
