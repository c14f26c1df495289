//! The two drivers behind one interface, and group commit. Nothing here knows a table of ours.

mod commit;
pub mod files;
pub mod postgres;
mod sql;
pub mod sqlite;
mod value;

pub use commit::{Committer, Lane};
use postgres::Postgres;
pub use sql::{Db, Lock};
use sqlite::Sqlite;
pub(super) use value::params;
pub use value::{Json, Row, Value};

use super::Result;

#[derive(Clone)]
pub enum Driver {
    Sqlite(Sqlite),
    Postgres(Postgres),
}

/// A query or several, given a connection.
pub trait Job<T>: FnOnce(Db) -> Self::Run + Send + 'static {
    type Run: Future<Output = Result<T>> + Send + 'static;
}

impl<T, F, Run> Job<T> for F
where
    F: FnOnce(Db) -> Run + Send + 'static,
    Run: Future<Output = Result<T>> + Send + 'static,
{
    type Run = Run;
}

impl Driver {
    pub async fn read<T: Send + 'static>(&self, job: impl Job<T>) -> Result<T> {
        match self {
            Self::Sqlite(sqlite) => sqlite.read(job).await,
            Self::Postgres(postgres) => Box::pin(postgres.run(job)).await,
        }
    }

    pub async fn transact<T: Send + 'static>(&self, job: impl Job<T>) -> Result<T> {
        match self {
            Self::Sqlite(sqlite) => sqlite.transact(job).await,
            Self::Postgres(postgres) => postgres.transact(job).await,
        }
    }
}
