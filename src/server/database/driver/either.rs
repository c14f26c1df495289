//! Whichever driver is in use.

use super::job::Job;
use super::postgres::Postgres;
use super::sqlite::Sqlite;
use crate::server::database::error::Result;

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
