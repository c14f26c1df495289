//! Whether this node should have sockets at all. One that has lost the database while others still
//! have it sends its players to them. When every node has lost it, the sockets may as well stay.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use tokio::time::Instant;
use tokio_util::sync::CancellationToken;

use super::{Bus, ServiceClock, Tasks, Topic};
use crate::store::{self, Store};

const PERIOD: Duration = Duration::from_millis(200);
/// A shorter outage is sat out. By now other nodes find this one's lease late, and so will not
/// charge its players for the move.
const TOLERATED: Duration = Duration::from_secs(2);
/// Without an answer in this time, the node takes it that it alone is cut off.
const ANSWER_WITHIN: Duration = Duration::from_millis(1_500);
/// After a shared outage, the first node back must not take the others for cut off.
const CONVALESCENCE: Duration = Duration::from_secs(5);

#[derive(Clone, Copy, Serialize, Deserialize)]
enum Report {
    Failing,
    Well,
}

pub struct Fitness {
    store: Arc<Store>,
    clock: Arc<ServiceClock>,
    bus: Bus,
    /// Cancelled when the node begins to stop.
    pub draining: CancellationToken,
    /// Whether there were other nodes at the last count.
    has_company: AtomicBool,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    welcome: CancellationToken,
    failing_since: Option<Instant>,
    failed_at: Option<Instant>,
    /// The first unanswered report that another node is failing.
    heard_failing: Option<Instant>,
    heard_well: bool,
}

impl Fitness {
    pub fn start(
        store: Arc<Store>,
        clock: Arc<ServiceClock>,
        bus: Bus,
        tasks: &Tasks,
    ) -> Arc<Self> {
        let draining = CancellationToken::new();
        let state = Mutex::new(State { welcome: draining.child_token(), ..State::default() });
        let fitness =
            Arc::new(Self { store, clock, bus, draining, has_company: false.into(), state });
        if fitness.store.is_shared() {
            let listener = fitness.clone();
            fitness.bus.keep_listening(Topic::Fitness, tasks, move |report| listener.hear(report));
            tasks.every(PERIOD, &fitness, Self::check);
            tasks.every(Duration::from_secs(1), &fitness, Self::count_nodes);
        }
        fitness
    }

    /// Cancelled when the sockets of the present must go elsewhere.
    pub fn welcome(&self) -> CancellationToken {
        self.state.lock().welcome.clone()
    }

    fn hear(&self, report: Report) {
        let mut state = self.state.lock();
        match report {
            Report::Failing => drop(state.heard_failing.get_or_insert_with(Instant::now)),
            Report::Well => state.heard_well = state.failing_since.is_some(),
        }
    }

    async fn check(self: Arc<Self>) -> store::Result<()> {
        let state = &mut *self.state.lock();
        if self.store.is_writable() {
            self.when_well(state);
        } else {
            self.when_failing(state);
        }
        Ok(())
    }

    fn when_well(&self, state: &mut State) {
        if state.failing_since.take().is_some() {
            state.heard_well = false;
            if state.welcome.is_cancelled() {
                state.welcome = self.draining.child_token();
            }
        }
        // Only an answer from the database since the report shows that this node has been spared.
        let is_spared = |heard: &mut Instant| self.clock.age() + PERIOD < heard.elapsed();
        if state.heard_failing.take_if(is_spared).is_some()
            && state.failed_at.is_none_or(|at| at.elapsed() > CONVALESCENCE)
        {
            self.bus.publish(Topic::Fitness, &Report::Well);
        }
    }

    fn when_failing(&self, state: &mut State) {
        self.bus.publish(Topic::Fitness, &Report::Failing);
        state.failed_at = Some(Instant::now());
        let failing_for = state.failing_since.get_or_insert_with(Instant::now).elapsed();
        let is_unanswered = state.heard_failing.is_none() && failing_for > ANSWER_WITHIN;
        let is_alone = state.heard_well || (is_unanswered && self.has_company.load(Relaxed));
        if is_alone && self.clock.age() > TOLERATED && !state.welcome.is_cancelled() {
            tracing::error!(
                "this node is cut off from the database; its players go to other nodes"
            );
            state.welcome.cancel();
        }
    }

    /// Lets other nodes count this one, and warns if it has company but no bus.
    async fn count_nodes(self: Arc<Self>) -> store::Result<()> {
        let nodes = self.store.count_nodes().await?;
        let had_company = self.has_company.swap(nodes > 1, Relaxed);
        if nodes > 1 && !had_company && !self.bus.exists() {
            tracing::warn!(
                "{nodes} nodes share this database, and this one has no NATS: news from the others \
                 is up to a second late, and their spectators' chat is not heard; start each with --nats"
            );
        }
        Ok(())
    }
}
