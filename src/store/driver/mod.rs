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
pub use job::{Answering, AnyJob, Job, untyped};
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
