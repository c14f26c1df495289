//! One way to run SQL on both engines. Parameters are written `?1`, `?2` and so on.

use std::sync::Arc;

use parking_lot::Mutex;
use uuid::Uuid;

use super::{Error, Result, postgres, sqlite};

/// A connection, lent to a job.
#[derive(Clone)]
pub enum Db {
    /// Its futures are always ready: the job runs on a thread that may block.
    Sqlite(Arc<Mutex<rusqlite::Connection>>),
    Postgres(Arc<postgres::Session>),
}

/// The things that transactions take turns over.
#[derive(Clone, Copy)]
pub enum Turn {
    Migrations = 1,
    Seeks,
    Names,
    Exhibitions,
}

impl Db {
    /// Returns how many rows changed.
    pub async fn execute(&self, sql: &str, params: &[Value]) -> Result<u64> {
        match self {
            Self::Sqlite(connection) => sqlite::execute(&connection.lock(), sql, params),
            Self::Postgres(session) => Box::pin(session.execute(sql, params)).await,
        }
    }

    pub async fn rows<T: FromRow>(&self, sql: &str, params: &[Value]) -> Result<Vec<T>> {
        let rows = match self {
            Self::Sqlite(connection) => sqlite::query(&connection.lock(), sql, params),
            Self::Postgres(session) => Box::pin(session.query(sql, params)).await,
        };
        rows?.into_iter().map(T::from_row).collect()
    }

    pub async fn first<T: FromRow>(&self, sql: &str, params: &[Value]) -> Result<Option<T>> {
        Ok(self.rows(sql, params).await?.into_iter().next())
    }

    /// For a query that always has a row.
    pub async fn one<T: FromRow>(&self, sql: &str, params: &[Value]) -> Result<T> {
        self.first(sql, params).await?.ok_or_else(|| Error::Damaged("a row is missing".into()))
    }

    /// Runs several statements that take no parameters.
    pub async fn script(&self, sql: &str) -> Result<()> {
        match self {
            Self::Sqlite(connection) => Ok(connection.lock().execute_batch(sql)?),
            Self::Postgres(session) => session.script(sql).await,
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
    pub async fn take(&self, turn: Turn) -> Result<()> {
        if let Self::Postgres(session) = self {
            // The first key keeps clear of other applications' locks.
            session.script(&format!("SELECT pg_advisory_xact_lock(7070, {})", turn as u8)).await?;
        }
        Ok(())
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    Null,
    Int(i64),
    Real(f64),
    Text(String),
    Bytes(Vec<u8>),
    Id(Uuid),
    /// PostgreSQL only.
    Ids(Vec<Uuid>),
}

/// The parameters of a statement.
macro_rules! params {
    ($($value:expr),* $(,)?) => { &[$($crate::store::sql::Value::from($value)),*] };
}
pub(super) use params;

pub trait FromValue: Sized {
    fn from_value(value: Value) -> Option<Self>;
}

macro_rules! conversions {
    ($($type:ty: |$from:ident| $write:expr, $($pattern:pat => $read:expr),+;)*) => {$(
        impl From<$type> for Value {
            fn from($from: $type) -> Self {
                $write
            }
        }

        impl FromValue for $type {
            fn from_value(value: Value) -> Option<Self> {
                match value {
                    $($pattern => $read,)+
                    _ => None,
                }
            }
        }
    )*};
}

conversions! {
    i64: |n| Value::Int(n), Value::Int(n) => Some(n);
    i32: |n| Value::Int(n.into()), Value::Int(n) => n.try_into().ok();
    u32: |n| Value::Int(n.into()), Value::Int(n) => n.try_into().ok();
    bool: |flag| Value::Int(flag.into()), Value::Int(n) => Some(n != 0);
    f64: |x| Value::Real(x), Value::Real(x) => Some(x);
    String: |text| Value::Text(text), Value::Text(text) => Some(text);
    Vec<u8>: |bytes| Value::Bytes(bytes), Value::Bytes(bytes) => Some(bytes);
    Uuid: |id| Value::Id(id), Value::Id(id) => Some(id), Value::Bytes(b) => Uuid::from_slice(&b).ok();
    crate::rules::Kind: |kind| kind.name().into(), Value::Text(name) => name.parse().ok();
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Self::Text(text.into())
    }
}

impl<T: Into<Value>> From<Option<T>> for Value {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Null, Into::into)
    }
}

impl<T: FromValue> FromValue for Option<T> {
    fn from_value(value: Value) -> Option<Self> {
        match value {
            Value::Null => Some(None),
            value => T::from_value(value).map(Some),
        }
    }
}

/// A tuple of a row's columns.
pub trait FromRow: Sized {
    fn from_row(row: Vec<Value>) -> Result<Self>;
}

macro_rules! tuples {
    () => {};
    ($head:ident $($tail:ident)*) => {
        impl<$head: FromValue, $($tail: FromValue),*> FromRow for ($head, $($tail,)*) {
            fn from_row(row: Vec<Value>) -> Result<Self> {
                let columns = &mut row.into_iter();
                Ok((column::<$head>(columns)?, $(column::<$tail>(columns)?,)*))
            }
        }
        tuples!($($tail)*);
    };
}

tuples!(A B C D E F G);

fn column<T: FromValue>(columns: &mut impl Iterator<Item = Value>) -> Result<T> {
    let wrong = || Error::Damaged(format!("a column is not a {}", std::any::type_name::<T>()));
    columns.next().and_then(T::from_value).ok_or_else(wrong)
}
