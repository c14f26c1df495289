//! PostgreSQL: a pool of sessions, on which concurrent statements are pipelined.
//!
//! A node may freeze while it holds locks. So PostgreSQL is told to end a transaction that idles
//! for 1.2 s, and other nodes wait 1.8 s for a lock.

mod config;
pub mod connection;
mod hosts;
mod session;
mod settings;
mod tls;
mod verifier;

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

pub use connection::{Connection, values};
use deadpool::managed::{Object, Pool, PoolError};
use hosts::Hosts;
pub use settings::is_name;
pub use tls::trusting;

use super::job::Job;
use super::sql::{Db, Engine};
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
    let hosts = config::hosts(&settings::Settings::read(location)?)?;
    Ok(Vec::from_iter(hosts.iter().map(ToString::to_string)).join(","))
}
