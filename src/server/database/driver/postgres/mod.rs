//! PostgreSQL: a pool of sessions, on which concurrent statements are pipelined.

mod config;
mod hosts;
mod session;
mod settings;

mod tls;
mod verifier;

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use bytes::BytesMut;
use deadpool::managed::{Object, Pool, PoolError};
use deadpool_postgres::ClientWrapper;
use futures_util::TryStreamExt;
use hosts::Hosts;
pub use settings::is_name;
pub use tls::trusting;
use tokio_postgres::Statement;
use tokio_postgres::types::{FromSql, IsNull, ToSql, Type, to_sql_checked};

use super::job::Job;
use super::sql::{Db, Engine};
use super::value::{Row, Value};
use crate::server::database::error::{Error, Result, with_timeout};

const CONNECTIONS: usize = 10;
/// One for group commit and one for the pulse.
const RESERVED: usize = 2;

#[derive(Clone)]
pub struct Postgres(Pool<Hosts>);

impl Postgres {
    /// Checks the settings. Connections are made as they are needed.
    pub fn connect(location: &str) -> Result<Self> {
        Self::pool(Hosts::new(location)?, CONNECTIONS)
    }

    /// A few more connections, to the same host.
    pub fn reserve(&self) -> Result<Self> {
        Self::pool(self.0.manager().clone(), RESERVED)
    }

    fn pool(hosts: Hosts, size: usize) -> Result<Self> {
        let pool = Pool::builder(hosts).max_size(size).build();
        pool.map(Self).map_err(|cause| Error::Unusable(cause.to_string()))
    }

    /// Reaches the database, and refuses one that would fail later and less plainly.
    pub async fn check(&self) -> Result<()> {
        let (one, other) = (self.session().await?, self.session().await?);
        let checks = async {
            session::refuse_shared(&one.client, &other.client).await?;
            session::refuse_standby(&one.client).await?;
            session::check_encoding(&one.client).await
        };
        with_timeout(checks).await
    }

    /// Whether its encoding lacks some characters.
    pub async fn is_narrow(&self) -> Result<bool> {
        Ok(with_timeout(session::narrow_encoding(&self.session().await?.client)).await?.is_some())
    }

    async fn session(&self) -> Result<Object<Hosts>> {
        self.0.get().await.map_err(|cause| match cause {
            PoolError::Backend(cause) => cause,
            cause => Error::Unusable(cause.to_string()),
        })
    }

    /// Runs the job with each statement as a transaction of its own.
    pub async fn run<T>(&self, job: impl Job<T>) -> Result<T> {
        let pooled = self.session().await?;
        let connection = Arc::new(Connection { pooled: Some(pooled), finished: false.into() });
        let value = job(Engine::Postgres(connection.clone()).into()).await?;
        connection.finished.store(true, Relaxed);
        Ok(value)
    }

    pub async fn transact<T: Send + 'static>(&self, job: impl Job<T>) -> Result<T> {
        self.run(|db: Db| async move {
            // Pipelined: BEGIN is sent first, and the job does not wait for its answer.
            let ((), value) =
                futures_util::future::try_join(db.script("BEGIN"), job(db.clone())).await?;
            db.script("COMMIT").await?;
            Ok(value)
        })
        .await
    }
}

pub fn hosts_in(location: &str) -> Result<String, String> {
    let hosts = config::hosts(&settings::Settings::read(location)?.config)?;
    Ok(Vec::from_iter(hosts.iter().map(ToString::to_string)).join(","))
}

pub struct Connection {
    pooled: Option<Object<Hosts>>,
    finished: AtomicBool,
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
