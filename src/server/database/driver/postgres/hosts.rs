//! Finds a host that will do, and keeps all of a node's sessions on it until it fails.

use std::net::IpAddr;
use std::sync::Arc;

use deadpool::managed::{Manager, Metrics, RecycleError, RecycleResult};
use deadpool_postgres::ClientWrapper;
use parking_lot::Mutex;
use rand::seq::SliceRandom;
use tokio::sync::Semaphore;
use tokio_postgres::error::SqlState;
use tokio_util::task::AbortOnDropHandle;

use super::config::{Host, Plan};
use super::{config, session};
use crate::server::database::error::{Error, Result};

const NO_PASSWORD: &str = "the server wants a password; give it in the URL or in PGPASSWORD, since \
                           Lastmove reads no passfile, such as ~/.pgpass";

#[derive(Clone)]
pub struct Hosts {
    plan: Arc<Plan>,
    /// Where a session that could write was last opened: an index into the plan, and an address.
    current: Arc<Mutex<(usize, Option<IpAddr>)>>,
    /// Held by the one search that may outlast its caller.
    scout: Arc<Semaphore>,
}

pub struct Session {
    pub client: ClientWrapper,
    host: usize,
}

impl Manager for Hosts {
    type Type = Session;
    type Error = Error;

    /// A caller gives up before a silent host's time is over, so one search goes on without it, and
    /// shows later callers where to begin.
    async fn create(&self) -> Result<Session> {
        let (hosts, permit) = (self.clone(), self.scout.clone().try_acquire_owned());
        let is_scout = permit.is_ok();
        // Always a task of its own, since a handshake needs much of a stack.
        let search = tokio::spawn(async move { (hosts.search().await, permit).0 });
        let found = if is_scout { search.await } else { AbortOnDropHandle::new(search).await };
        found.unwrap_or(Err(Error::Down))
    }

    /// A host that was left behind may wake, and still take itself for the primary.
    async fn recycle(&self, session: &mut Session, _: &Metrics) -> RecycleResult<Error> {
        let is_good = !session.client.is_closed() && session.host == self.current.lock().0;
        if is_good { Ok(()) } else { Err(RecycleError::Backend(Error::Down)) }
    }
}

impl Hosts {
    pub fn new(location: &str) -> Result<Self> {
        let plan = config::plan(location).map_err(Error::Unusable)?;
        Ok(Self { plan: plan.into(), current: Arc::default(), scout: Semaphore::new(1).into() })
    }

    async fn search(&self) -> Result<Session> {
        let (hosts, (first, _)) = (&self.plan.hosts, *self.current.lock());
        let mut failures = Vec::new();
        for index in (first..hosts.len()).chain(0..first) {
            match self.try_host(index).await {
                Ok(client) => return Ok(Session { client, host: index }),
                Err(cause) if hosts.len() == 1 => return Err(cause),
                Err(cause) => failures.push(format!("{}: {cause}", hosts[index])),
            }
        }
        Err(Error::Unusable(failures.join("; ")))
    }

    async fn try_host(&self, index: usize) -> Result<ClientWrapper> {
        let (host, mut failure) = (&self.plan.hosts[index], Error::Down);
        for address in self.in_time(self.addresses(host)).await? {
            match self.in_time(Box::pin(self.open(host, address))).await {
                Ok((client, true)) => {
                    if std::mem::replace(&mut *self.current.lock(), (index, address)).0 != index {
                        tracing::warn!("now using the database at {host}");
                    }
                    return Ok(client);
                }
                Ok((client, false)) if !self.plan.must_write => return Ok(client),
                Ok(_) => failure = Error::Unusable(session::STANDBY.into()),
                Err(cause) => failure = cause,
            }
        }
        Err(failure)
    }

    async fn addresses(&self, host: &Host) -> Result<Vec<Option<IpAddr>>> {
        if host.address.is_some() || host.is_socket() {
            return Ok(vec![host.address]);
        }
        let found = tokio::net::lookup_host((&*host.name, host.port)).await?;
        let mut found = Vec::from_iter(found.map(|address| Some(address.ip())));
        if self.plan.shuffles {
            found.shuffle(&mut rand::rng());
        }
        let (_, current) = *self.current.lock();
        found.sort_by_key(|&address| address != current);
        Ok(found)
    }

    /// A session, and whether it can write.
    async fn open(&self, host: &Host, address: Option<IpAddr>) -> Result<(ClientWrapper, bool)> {
        let (mut config, tls) = (host.config.clone(), &self.plan.tls);
        if let Some(address) = address {
            config.hostaddr(address);
        }
        let mut opened = config.connect(tls.clone()).await;
        if let (Err(cause), Some(mode)) = (&opened, host.second_way)
            && cause.code() == Some(&SqlState::INVALID_AUTHORIZATION_SPECIFICATION)
        {
            opened = match config.ssl_mode(mode).connect(tls.clone()).await {
                Err(cause) if cause.code() != Some(&SqlState::INVALID_PASSWORD) => opened,
                second => second,
            };
        }
        let (client, link) = opened.map_err(|cause| match Error::from(cause) {
            cause if cause.to_string().ends_with("password missing") => {
                Error::Unusable(NO_PASSWORD.into())
            }
            cause => cause,
        })?;
        let link = tokio::spawn(async move {
            if let Err(cause) = link.await.map_err(Error::from) {
                tracing::warn!(%cause, "lost a connection to the database");
            }
        });
        let client = ClientWrapper::new(client, link);
        let can_write = session::prepare(&client).await?;
        Ok((client, can_write))
    }

    async fn in_time<T>(&self, work: impl Future<Output = Result<T>>) -> Result<T> {
        tokio::time::timeout(self.plan.timeout, work).await.unwrap_or(Err(Error::TimedOut))
    }
}
