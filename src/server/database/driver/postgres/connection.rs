//! One statement on PostgreSQL, and its values.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use bytes::BytesMut;
use deadpool::managed::Object;
use deadpool_postgres::ClientWrapper;
use futures_util::TryStreamExt;
use tokio_postgres::Statement;
use tokio_postgres::types::{FromSql, IsNull, ToSql, Type, to_sql_checked};

use super::hosts::Hosts;
use crate::server::database::driver::value::{Row, Value};
use crate::server::database::error::Result;

pub struct Connection {
    pub(super) pooled: Option<Object<Hosts>>,
    pub(super) finished: AtomicBool,
}

impl Drop for Connection {
    /// A job that failed or was abandoned may have left a transaction open, or a dead link, so its
    /// connection is closed and not reused.
    fn drop(&mut self) {
        if let Some(pooled) = self.pooled.take().filter(|_| !*self.finished.get_mut()) {
            drop(Object::take(pooled));
        }
    }
}

impl Connection {
    pub fn client(&self) -> &ClientWrapper {
        &self.pooled.as_ref().expect("the connection is taken only on drop").client
    }

    async fn prepare(&self, sql: &str) -> Result<Statement> {
        Ok(self.client().prepare_cached(&sql.replace('?', "$")).await?)
    }

    pub async fn execute(&self, sql: &str, params: &[Value]) -> Result<u64> {
        Ok(self.client().execute_raw(&self.prepare(sql).await?, params).await?)
    }

    pub async fn query(&self, sql: &str, params: &[Value]) -> Result<Vec<Row>> {
        let statement = self.prepare(sql).await?;
        let names: Arc<[_]> =
            statement.columns().iter().map(|column| column.name().into()).collect();
        let named = |row| values(&row).map(|values| Row { names: names.clone(), values });
        let rows = self.client().query_raw(&statement, params).await?;
        Ok(rows.and_then(|row| std::future::ready(named(row))).try_collect().await?)
    }

    pub async fn script(&self, sql: &str) -> Result<()> {
        Ok(self.client().batch_execute(sql).await?)
    }
}

pub fn values(row: &tokio_postgres::Row) -> Result<Vec<Value>, tokio_postgres::Error> {
    (0..row.len()).map(|column| row.try_get(column)).collect()
}

type Converted<T> = Result<T, Box<dyn std::error::Error + Send + Sync>>;

impl ToSql for Value {
    fn to_sql(&self, target: &Type, out: &mut BytesMut) -> Converted<IsNull> {
        match self {
            Self::Null => Ok(IsNull::Yes),
            Self::Int(n) => n.to_sql_checked(target, out),
            Self::Real(x) => x.to_sql_checked(target, out),
            Self::Text(text) => text.to_sql_checked(target, out),
            // SQLite gives ids back as bytes.
            Self::Bytes(bytes) => bytes.to_sql(target, out),
            Self::Id(id) => id.to_sql_checked(target, out),
            Self::Ids(ids) => ids.to_sql_checked(target, out),
        }
    }

    fn accepts(_: &Type) -> bool {
        true
    }

    to_sql_checked!();
}

impl FromSql<'_> for Value {
    fn from_sql(source: &Type, raw: &[u8]) -> Converted<Self> {
        match *source {
            Type::BOOL => bool::from_sql(source, raw).map(Self::from),
            Type::INT4 => i32::from_sql(source, raw).map(Self::from),
            Type::INT8 => i64::from_sql(source, raw).map(Self::Int),
            Type::FLOAT8 => f64::from_sql(source, raw).map(Self::Real),
            Type::TEXT => String::from_sql(source, raw).map(Self::Text),
            Type::BYTEA | Type::UUID => Ok(Self::Bytes(raw.into())),
            _ => Err(format!("no conversion from {source}").into()),
        }
    }

    fn from_sql_null(_: &Type) -> Converted<Self> {
        Ok(Self::Null)
    }

    fn accepts(_: &Type) -> bool {
        true
    }
}
