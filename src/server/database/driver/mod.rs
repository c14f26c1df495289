//! The two drivers behind one interface, and group commit. Nothing here knows a table of ours.

mod commit;
pub mod files;
mod job;
pub mod postgres;
mod sql;
pub mod sqlite;
pub mod stamp;
mod thread;
pub mod traces;
mod value;

pub use commit::{Committer, Lane};
pub use files::{beside, is_served};
pub use job::{Answer, Answering, AnyJob, Job, untyped};
pub use postgres::{Connection, Postgres};
pub use sql::{Change, Db, Engine, Lock, Notes, Topic};
pub use sqlite::Sqlite;
pub(crate) use value::params;
pub use value::{Json, Row, Value};

use super::error::Result;

#[derive(Clone)]
pub enum Driver {
    Sqlite(Sqlite),
    Postgres(Postgres),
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

/// Who is opening the database.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// Creates and migrates it if need be, and keeps other servers off a SQLite file.
    Server,
    /// Works beside a running server, on a database that is up to date, and never changes its format.
    Operator,
}
