//! What every feature is built from. Nothing here knows of any feature.

mod budget;
mod bus;
mod caller;
mod chores;
mod client;
mod clock;
mod codes;
mod feed;
mod name;
mod presence;
mod queue;
mod readiness;
mod reply;
mod service_time;
mod tasks;
mod workers;

use std::collections::HashSet;
use std::sync::Arc;
use std::time::Duration;

pub use budget::Budget;
#[cfg(test)]
pub use budget::User;
pub use budget::{
    Address, Bucket, Gauge, Held, Limit, Payer, Permit, Plug, Seldom, Split, WHEN_FULL, limits,
};
pub use bus::{Bus, BusError, BusSettings, Channel};
pub use caller::{Bearer, Blocks, Caller, Identity, OwnClasses, Place, Token};
use chores::Chores;
pub use chores::{Chore, SLICE};
pub use client::{Client, CloseReason, Outgoing, Wake};
pub use clock::ServiceClock;
pub use codes::{Shape, end_code, issue_code};
pub use feed::{Amendment, Audience, Edition, Feed, Following, Same, Source, View};
pub use name::Name;
use parking_lot::Mutex;
pub use presence::{LEASE, Roster, forget_dead_nodes, other_nodes};
pub use queue::Queue;
pub use readiness::Readiness;
pub use reply::Reply;
use service_time::ServiceTime;
pub use service_time::Timed;
pub use tasks::Tasks;
use tokio::sync::Notify;
use tokio::time::sleep;
use uuid::Uuid;
pub use workers::Workers;

use crate::server::database;
use crate::server::database::{Database, Topic};
use crate::server::metrics::Metrics;

/// After a job has run for some changes, so that the next ones share a run, and after it has failed.
const PAUSE: Duration = Duration::from_millis(20);
const RETRY: Duration = Duration::from_secs(1);

/// One server process. Nodes that share a PostgreSQL database are a cluster.
pub struct Node {
    pub database: Arc<Database>,
    pub clock: Arc<ServiceClock>,
    pub bus: Bus,
    pub budget: Arc<Budget>,
    pub presence: Arc<Roster>,
    pub chores: Arc<Chores>,
    pub workers: Workers,
    pub tasks: Tasks,
    pub metrics: Arc<Metrics>,
}

/// The ids that have changed in a topic.
#[derive(Clone, Default)]
pub struct Changed {
    pub ids: HashSet<Uuid>,
    /// Any other may have too.
    pub is_everything: bool,
}

impl Changed {
    pub fn includes(&self, id: Uuid) -> bool {
        self.is_everything || self.ids.contains(&id)
    }
}

impl Node {
    pub async fn start(
        database: Arc<Database>,
        bus: Bus,
        (timed, chores): (Timed, &'static [Chore]),
        rate_limits: bool,
        metrics: Arc<Metrics>,
    ) -> database::Result<Arc<Self>> {
        let (tasks, cores) =
            (Tasks::default(), std::thread::available_parallelism().map_or(1, usize::from));
        let clock = Arc::new(ServiceClock::start(ServiceTime::new(database.clone(), timed)).await?);
        if database.is_shared() {
            // Before anything is read, so that no later change is missed.
            database.poll_changes().await?;
        }
        let (sender, hearer) = (bus.clone(), database.clone());
        if bus.exists() {
            database.changes.pass_on(move |batch| sender.publish(Channel::Changes, batch));
        }
        bus.keep_listening(Channel::Changes, &tasks, move |batch| hearer.changes.hear(&batch));
        let closing = database.clone();
        tasks.when_stopping(move || closing.changes.stop_listening());
        Ok(Arc::new(Self {
            presence: Roster::start(database.clone(), bus.clone(), &tasks),
            chores: Chores::start(database.clone(), chores, &tasks),
            budget: Budget::new(rate_limits, metrics.clone()),
            workers: Workers::new("solver_queue", cores.div_ceil(2)),
            database,
            clock,
            bus,
            tasks,
            metrics,
        }))
    }

    /// A feed whose keys are read again whenever `topic` says that they have changed.
    pub fn feed<S: Source>(&self, source: S, topic: Option<Topic>) -> Arc<Feed<S>> {
        let feed = Feed::new(source, self.tasks.clone(), self.workers.clone());
        if let Some(topic) = topic {
            let listener = feed.clone();
            self.database.changes.listen(topic, move |key| listener.touch(key));
        }
        feed
    }

    /// Runs a job for the changes to a topic, and again for the same ones if it fails.
    pub fn on_change<
        S: Send + Sync + 'static,
        Run: Future<Output = database::Result<()>> + Send,
    >(
        &self,
        topic: Topic,
        service: &Arc<S>,
        job: impl Fn(Arc<S>, Changed) -> Run + Send + 'static,
    ) {
        let pending = Arc::new((Mutex::new(Changed::default()), Notify::new()));
        let (heard, service) = (pending.clone(), service.clone());
        self.database.changes.listen(topic, move |id| {
            let mut changed = heard.0.lock();
            changed.ids.extend(id);
            changed.is_everything |= id.is_none();
            heard.1.notify_one();
        });
        self.tasks.until_stopped(async move {
            loop {
                pending.1.notified().await;
                let changed = std::mem::take(&mut *pending.0.lock());
                let Err(cause) = job(service.clone(), changed.clone()).await else {
                    sleep(PAUSE).await;
                    continue;
                };
                tracing::debug!(topic = topic.0, %cause, "changes will be followed later");
                sleep(RETRY).await;
                let mut later = pending.0.lock();
                later.ids.extend(changed.ids);
                later.is_everything |= changed.is_everything;
                pending.1.notify_one();
            }
        });
    }
}
