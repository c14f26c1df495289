//! One way to run SQL on both databases. Parameters are written `?1`, `?2` and so on.

use std::sync::Arc;

use parking_lot::Mutex;

use super::value::FromValue;
use super::{Row, Value, postgres, sqlite};
use crate::store::{Error, Result};

/// A connection, lent to a job.
#[derive(Clone)]
pub enum Db {
    /// Its futures are always ready: the job runs on a thread that may block.
    Sqlite(Arc<Mutex<rusqlite::Connection>>),
    Postgres(Arc<postgres::Connection>),
}

/// The things that transactions take turns over.
#[derive(Clone, Copy)]
pub enum Lock {
    Migrations = 1,
    Seeks,
    Names,
    Exhibitions,
    Challenges,
    Hosting,
    Classes,
}

impl Db {
    /// Returns how many rows changed.
    pub async fn execute(&self, sql: &str, params: &[Value]) -> Result<u64> {
        match self {
            Self::Sqlite(connection) => sqlite::execute(&connection.lock(), sql, params),
            Self::Postgres(connection) => Box::pin(connection.execute(sql, params)).await,
        }
    }

    pub async fn rows(&self, sql: &str, params: &[Value]) -> Result<Vec<Row>> {
        match self {
            Self::Sqlite(connection) => sqlite::query(&connection.lock(), sql, params),
            Self::Postgres(connection) => Box::pin(connection.query(sql, params)).await,
        }
    }

    pub async fn first(&self, sql: &str, params: &[Value]) -> Result<Option<Row>> {
        Ok(self.rows(sql, params).await?.into_iter().next())
    }

    /// For a query that always has a row.
    pub async fn one(&self, sql: &str, params: &[Value]) -> Result<Row> {
        self.first(sql, params).await?.ok_or_else(|| Error::Damaged("a row is missing".into()))
    }

    /// For a query of one column.
    pub async fn column<T: FromValue>(&self, sql: &str, params: &[Value]) -> Result<Vec<T>> {
        self.rows(sql, params).await?.iter().map(|row| row.get(&row.names[0])).collect()
    }

    /// For a query that always has one row, of one column.
    pub async fn value<T: FromValue>(&self, sql: &str, params: &[Value]) -> Result<T> {
        self.one(sql, params).await.and_then(|row| row.get(&row.names[0]))
    }

    /// Runs several statements that take no parameters.
    pub async fn script(&self, sql: &str) -> Result<()> {
        match self {
            Self::Sqlite(connection) => Ok(connection.lock().execute_batch(sql)?),
            Self::Postgres(connection) => connection.script(sql).await,
        }
    }

    /// Runs independent pieces of work: pipelined on PostgreSQL, in turn on SQLite.
    pub async fn all<T>(&self, pieces: Vec<impl Future<Output = Result<T>>>) -> Result<Vec<T>> {
        if let Self::Postgres(_) = self {
            return futures_util::future::try_join_all(pieces).await;
        }
        let mut results = Vec::with_capacity(pieces.len());
        for piece in pieces {
            results.push(piece.await?);
        }
        Ok(results)
    }

    /// Waits for other transactions on the same subject to end. SQLite has only one writer.
    pub async fn lock(&self, subject: Lock) -> Result<()> {
        if let Self::Postgres(connection) = self {
            // The first key keeps clear of other applications' locks.
            connection
                .script(&format!("SELECT pg_advisory_xact_lock(7070, {})", subject as u8))
                .await?;
        }
        Ok(())
    }
}
