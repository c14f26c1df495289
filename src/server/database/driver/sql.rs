//! One way to run SQL on both databases. Parameters are written `?1`, `?2` and so on.

use std::borrow::Cow;
use std::sync::Arc;

use parking_lot::Mutex;
use uuid::Uuid;

use super::postgres::connection::Connection;
use super::sqlite_query;
use super::value::{FromValue, Row, Value};
use crate::server::database::error::{Error, Result};

/// What a row takes besides its values. A wider one has more indexes, which repeat its key.
const COLUMN_BYTES: u64 = 28;
/// In SQLite, a row that is too long to share a page gets one more to itself.
const LONGEST_SHARING: u64 = 400;
const PAGE_BYTES: u64 = 2_048;

/// A connection, lent to a job.
#[derive(Clone)]
pub struct Db {
    pub engine: Engine,
    /// Only a write has any.
    notes: Option<Arc<Mutex<Notes>>>,
}

#[derive(Clone)]
pub enum Engine {
    /// Its futures are always ready: the job runs on a thread that may block.
    Sqlite(Arc<Mutex<rusqlite::Connection>>),
    Postgres(Arc<Connection>),
}

/// A kind of thing that changes. Each feature declares its own.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Topic(pub &'static str);

/// A topic's name, the id of what changed, and perhaps why.
pub type Change = (Cow<'static, str>, Uuid, Option<Cause>);
/// A log, and the number of an event in it. Whoever has that event need read nothing.
pub type Cause = (Uuid, u32);

/// What a job has published, and about how many bytes it has added.
#[derive(Default)]
pub struct Notes {
    pub changes: Vec<Change>,
    pub stored: u64,
}

impl From<Engine> for Db {
    fn from(engine: Engine) -> Self {
        Self { engine, notes: None }
    }
}

/// Something that transactions take turns over. Each has a number of its own, from 1.
#[derive(Clone, Copy)]
pub struct Lock(pub u8);

impl Db {
    pub fn is_postgres(&self) -> bool {
        matches!(self.engine, Engine::Postgres(_))
    }

    /// Says that something has changed. Listeners hear of it once the transaction has committed.
    pub fn publish(&self, Topic(topic): Topic, id: Uuid) {
        self.note(|notes| notes.changes.push((topic.into(), id, None)));
    }

    pub fn publish_caused(&self, Topic(topic): Topic, id: Uuid, cause: Cause) {
        self.note(|notes| notes.changes.push((topic.into(), id, Some(cause))));
    }

    /// For a value that has grown in place. New rows are counted without it.
    pub fn grew(&self, from: usize, to: usize) {
        let size = |bytes| if bytes == 0 { 0 } else { row_size(1, bytes as u64) };
        self.note(|notes| notes.stored += size(to).saturating_sub(size(from)));
    }

    /// For rows that are soon deleted again.
    pub fn unbilled(&self) -> Self {
        self.engine.clone().into()
    }

    pub fn with_notes(self) -> Self {
        Self { notes: Some(Arc::default()), ..self }
    }

    pub fn take_notes(&self) -> Notes {
        self.notes.as_ref().map(|notes| std::mem::take(&mut *notes.lock())).unwrap_or_default()
    }

    fn note(&self, write: impl FnOnce(&mut Notes)) {
        if let Some(notes) = &self.notes {
            write(&mut notes.lock());
        }
    }

    /// Returns how many rows changed.
    pub async fn execute(&self, sql: &str, params: &[Value]) -> Result<u64> {
        let rows = match &self.engine {
            Engine::Sqlite(connection) => sqlite_query::execute(&connection.lock(), sql, params),
            Engine::Postgres(connection) => Box::pin(connection.execute(sql, params)).await,
        }?;
        if sql.trim_start().starts_with("INSERT") {
            self.note(|notes| {
                notes.stored +=
                    rows * row_size(params.len() as u64, params.iter().map(Value::size).sum())
            });
        }
        Ok(rows)
    }

    pub async fn rows(&self, sql: &str, params: &[Value]) -> Result<Vec<Row>> {
        match &self.engine {
            Engine::Sqlite(connection) => sqlite_query::query(&connection.lock(), sql, params),
            Engine::Postgres(connection) => Box::pin(connection.query(sql, params)).await,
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

    /// Deletes the rows that `choice` picks: a condition, and then a limit. They are deleted one by
    /// one, since SQLite reads a whole table for an `IN` of several columns.
    pub async fn delete_some(
        &self,
        table: &str,
        key: &str,
        choice: &str,
        params: &[Value],
    ) -> Result<u32> {
        let rows = self.rows(&format!("SELECT {key} FROM {table} WHERE {choice}"), params).await?;
        let equal = key.split(", ").zip(1..).map(|(column, n)| format!("{column} = ?{n}"));
        let sql = format!("DELETE FROM {table} WHERE {}", Vec::from_iter(equal).join(" AND "));
        self.all(rows.iter().map(|row| self.execute(&sql, &row.values)).collect()).await?;
        Ok(rows.len() as u32)
    }

    /// Runs several statements that take no parameters.
    pub async fn script(&self, sql: &str) -> Result<()> {
        match &self.engine {
            Engine::Sqlite(connection) => Ok(connection.lock().execute_batch(sql)?),
            Engine::Postgres(connection) => connection.script(sql).await,
        }
    }

    /// Runs independent pieces of work: pipelined on PostgreSQL, in turn on SQLite.
    pub async fn all<T>(&self, pieces: Vec<impl Future<Output = Result<T>>>) -> Result<Vec<T>> {
        if self.is_postgres() {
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
        if let Engine::Postgres(connection) = &self.engine {
            // The first key keeps clear of other applications' locks.
            connection
                .script(&format!("SELECT pg_advisory_xact_lock(7070, {})", subject.0))
                .await?;
        }
        Ok(())
    }
}

/// About what a row takes, with its indexes and the slack in pages. A test compares it with a file.
fn row_size(columns: u64, values: u64) -> u64 {
    columns * COLUMN_BYTES + values * 3 / 2 + if values > LONGEST_SHARING { PAGE_BYTES } else { 0 }
}
