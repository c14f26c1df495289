//! How much one player, and one address, may add to the database.
//!
//! Each request pays in advance for the most that it can lead to. So a move is never counted or
//! refused, whoever makes it and from wherever.

use std::hash::Hash;
use std::sync::Arc;
use std::time::{Duration, Instant};

use dashmap::DashMap;
use uuid::Uuid;

use super::{Address, Limiter, Tasks};
use crate::catalogue::say;
use crate::metrics::Metrics;
use crate::protocol::Problem;
use crate::referee::Setup;

/// Bytes that may be spent at once. As many come back in a day.
const PER_PLAYER: u64 = 50_000_000;
const PER_ADDRESS: u64 = 200_000_000;
const DAY: Duration = Duration::from_hours(24);

/// What things take in SQLite, with their indexes and the slack in pages.
pub mod cost {
    use super::Setup;

    const MATCH: u64 = 1_200;
    const MOVE: u64 = 70;
    /// No dealt start lasts longer.
    pub(super) const DEALT_MOVES: u64 = 36;
    pub const DEALT_MATCH: u64 = MATCH + DEALT_MOVES * MOVE;
    pub const DUEL: u64 = 2 * DEALT_MATCH;
    /// A row that is too long to share a page gets one more to itself.
    pub const PAGE: u64 = 2_048;
    pub const ROW: u64 = 400;

    /// A match that goes on for as long as it can.
    pub fn of_match(setup: &Setup) -> u64 {
        let own = if setup.leg.is_some() { DUEL } else { MATCH + setup.game.longest() * MOVE };
        let marks = if setup.purpose.is_some() { ROW + PAGE } else { 0 };
        own + marks
    }

    /// Text that only just needs a page to itself takes five times its length.
    pub fn of_text(bytes: usize) -> u64 {
        5 * bytes as u64
    }
}

#[derive(Clone, Copy)]
pub struct Payer {
    pub player: Uuid,
    pub address: Address,
}

pub struct Storage {
    enforced: bool,
    players: Ledger<Uuid>,
    addresses: Ledger<Address>,
    metrics: Arc<Metrics>,
}

impl Storage {
    pub fn start(limiter: &Limiter, metrics: Arc<Metrics>, tasks: &Tasks) -> Arc<Self> {
        let (players, addresses) = (Ledger::new(PER_PLAYER), Ledger::new(PER_ADDRESS));
        let storage = Arc::new(Self { enforced: limiter.enforced, players, addresses, metrics });
        tasks.every(Duration::from_mins(10), &storage, |storage| async move {
            storage.players.forget_repaid(Instant::now());
            storage.addresses.forget_repaid(Instant::now());
            Ok(())
        });
        storage
    }

    /// A refusal costs nothing.
    pub fn spend(&self, payer: Payer, bytes: u64) -> Result<(), Problem> {
        let now = Instant::now();
        if let Some(wait) = self.players.wait_for(&payer.player, bytes, now) {
            let reason = say!("limit.storage_per_player");
            return Err(Problem::limited("storage_per_player", reason, wait));
        }
        if let Some(wait) = self.addresses.wait_for(&payer.address, bytes, now) {
            let reason = say!("limit.storage_per_address");
            return Err(Problem::limited("storage_per_address", reason, wait));
        }
        self.charge(payer, bytes);
        Ok(())
    }

    /// For what is stored already, and so cannot be refused.
    pub fn charge(&self, payer: Payer, bytes: u64) {
        self.metrics.storage_charged.inc_by(bytes);
        if self.enforced {
            self.players.add(payer.player, bytes, Instant::now());
            self.addresses.add(payer.address, bytes, Instant::now());
        }
    }

    /// A tournament may run up a second allowance, which no request can use, so that a neighbour
    /// who has spent the first does not stop it.
    pub fn may_be_paired(&self, payer: Payer) -> bool {
        let now = Instant::now();
        self.players.owed(&payer.player, now).max(self.addresses.owed(&payer.address, now))
            < 2 * DAY
    }
}

/// When all that each key has spent will have come back.
struct Ledger<K> {
    per_day: u64,
    repaid_at: DashMap<K, Instant>,
}

impl<K: Hash + Eq> Ledger<K> {
    fn new(per_day: u64) -> Self {
        Self { per_day, repaid_at: DashMap::new() }
    }

    fn time_for(&self, bytes: u64) -> Duration {
        DAY.mul_f64(bytes as f64 / self.per_day as f64)
    }

    fn owed(&self, key: &K, now: Instant) -> Duration {
        self.repaid_at.get(key).map_or(Duration::ZERO, |at| at.saturating_duration_since(now))
    }

    fn wait_for(&self, key: &K, bytes: u64, now: Instant) -> Option<Duration> {
        (self.owed(key, now) + self.time_for(bytes)).checked_sub(DAY).filter(|own| !own.is_zero())
    }

    fn add(&self, key: K, bytes: u64, now: Instant) {
        let mut repaid_at = self.repaid_at.entry(key).or_insert(now);
        *repaid_at = now.max(*repaid_at) + self.time_for(bytes);
    }

    fn forget_repaid(&self, now: Instant) {
        self.repaid_at.retain(|_, at| *at > now);
        self.repaid_at.shrink_to_fit();
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::Kind;
    use crate::solver::{self, Difficulty};

    #[test]
    fn an_allowance_comes_back_evenly_and_is_never_saved_up() {
        let (ledger, began, hour) = (Ledger::new(2_400), Instant::now(), DAY / 24);
        assert_eq!(ledger.wait_for(&(), 2_400, began), None);
        ledger.add((), 2_400, began);
        assert_eq!(ledger.wait_for(&(), 600, began), Some(6 * hour));
        assert_eq!(ledger.wait_for(&(), 600, began + 6 * hour), None);

        let later = began + 9 * DAY;
        ledger.add((), 2_400, later);
        ledger.forget_repaid(later);
        assert_eq!(ledger.wait_for(&(), 600, later), Some(6 * hour));
        ledger.forget_repaid(later + DAY);
        assert!(ledger.repaid_at.is_empty());
    }

    #[test]
    fn no_dealt_start_outlasts_its_cost() {
        let difficulties = (1..=5).map(|level| Difficulty::new(level).ok()).chain([None]);
        for (difficulty, &kind) in difficulties.flat_map(|d| Kind::ALL.iter().map(move |k| (d, k)))
        {
            let deal = |_| solver::deal_at(kind, difficulty, &mut rand::rng()).game.longest();
            let longest = (0..300).map(deal).max().unwrap();
            assert!(longest <= cost::DEALT_MOVES, "{kind:?} {difficulty:?}: {longest}");
        }
    }
}
