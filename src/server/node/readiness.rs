//! Whether this node should have sockets at all. One that has lost the database while others still
//! have it sends its players to them. When every node has lost it, the sockets may as well stay.
//!
//! It asks on the bus whether another node has the database, and takes silence for a yes.

use std::sync::Arc;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use tokio::time::Instant;
use tokio_util::sync::CancellationToken;

use super::{Bus, Channel, Node, ServiceClock};
use crate::server::database;
use crate::server::database::{Database, Db};

const PERIOD: Duration = Duration::from_millis(200);
/// A shorter outage is sat out. By now other nodes find this one's lease late, and so will not
/// charge its players for the move.
const TOLERATED: Duration = Duration::from_secs(2);
/// Without an answer in this time, the node takes it that it alone is cut off.
const ANSWER_WITHIN: Duration = Duration::from_millis(1_500);
/// After a shared outage, the first node back must not take the others for cut off.
const CONVALESCENCE: Duration = Duration::from_secs(5);

#[derive(Clone, Copy, Serialize, Deserialize)]
enum Condition {
    Failing,
    Well,
}

pub struct Readiness {
    database: Arc<Database>,
    clock: Arc<ServiceClock>,
    bus: Bus,
    /// Cancelled when the node begins to stop.
    pub draining: CancellationToken,
    /// At the last count, this one included.
    nodes: AtomicU32,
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

impl Readiness {
    pub fn start(Node { database, clock, bus, tasks, .. }: &Node) -> Arc<Self> {
        let (database, clock, bus) = (database.clone(), clock.clone(), bus.clone());
        let draining = CancellationToken::new();
        let state = Mutex::new(State { welcome: draining.child_token(), ..State::default() });
        let readiness = Arc::new(Self { database, clock, bus, draining, nodes: 1.into(), state });
        if readiness.database.is_shared() {
            let listener = readiness.clone();
            readiness
                .bus
                .keep_listening(Channel::Readiness, tasks, move |report| listener.hear(report));
            tasks.every(PERIOD, &readiness, Self::check);
        }
        readiness
    }

    /// Cancelled when the sockets of the present must go elsewhere.
    pub fn welcome(&self) -> CancellationToken {
        self.state.lock().welcome.clone()
    }

    fn hear(&self, report: Condition) {
        let mut state = self.state.lock();
        match report {
            Condition::Failing => drop(state.heard_failing.get_or_insert_with(Instant::now)),
            Condition::Well => state.heard_well = state.failing_since.is_some(),
        }
    }

    async fn check(self: Arc<Self>) -> database::Result<()> {
        let state = &mut *self.state.lock();
        if self.database.is_writable() {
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
            self.bus.publish(Channel::Readiness, &Condition::Well);
        }
    }

    fn when_failing(&self, state: &mut State) {
        self.bus.publish(Channel::Readiness, &Condition::Failing);
        state.failed_at = Some(Instant::now());
        let failing_for = state.failing_since.get_or_insert_with(Instant::now).elapsed();
        let is_unanswered = state.heard_failing.is_none() && failing_for > ANSWER_WITHIN;
        let is_alone = state.heard_well || (is_unanswered && self.nodes.load(Relaxed) > 1);
        if is_alone && self.clock.age() > TOLERATED && !state.welcome.is_cancelled() {
            tracing::error!(
                "this node is cut off from the database; its players go to other nodes"
            );
            state.welcome.cancel();
        }
    }

    /// Lets other nodes count this one, and warns if it has company but no bus. Each holds an
    /// advisory lock on a number of its own, which goes with its sessions and costs no write.
    pub async fn count_nodes(&self) -> database::Result<()> {
        let own = self.database.node.as_u128() as i32;
        let count = self.database.read(move |db: Db| async move {
            db.script(&format!("SELECT pg_advisory_lock_shared(7071, {own})")).await?;
            let sql =
                "SELECT count(DISTINCT objid) FROM pg_locks JOIN pg_database ON oid = database
                       WHERE locktype = 'advisory' AND classid = 7071 AND objsubid = 2
                       AND datname = current_database()";
            db.value(sql, &[]).await
        });
        let nodes = count.await?;
        let before = self.nodes.swap(nodes, Relaxed);
        if nodes < before {
            // One that has gone may have taken with it changes that it had put off publishing.
            self.database.changes.publish_everything();
        }
        if nodes > 1 && before <= 1 && !self.bus.exists() {
            tracing::warn!(
                "{nodes} nodes share this database, and this one has no NATS: news from the others \
                 is up to a second late, and their spectators' chat is not heard; start each with --nats"
            );
        }
        Ok(())
    }
}
