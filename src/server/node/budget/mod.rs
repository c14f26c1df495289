//! One limiter for every rate and allowance. Each limit is a bucket that drains at a steady rate.
//!
//! Many people may share an address, so its bucket has reserves above its burst. Once the burst is
//! spent, each user may still take a small share from them. Whoever spent the burst soon runs out,
//! and the others carry on. Enrolled pupils, teachers and accounts can reach furthest, so they are
//! the last to be refused.

mod address;
pub mod limits;
mod memory;
mod payer;

use std::hash::{BuildHasher, RandomState};
use std::sync::Arc;
use std::time::Duration;

pub use address::Address;
use dashmap::DashMap;
use limits::AtOnce;
use memory::Memory;
pub use memory::{Gauge, Held, Plug};
pub use payer::{Payer, Split, User};
use tokio::time::Instant;
use uuid::Uuid;

use crate::catalogue::{Sentence, say};
use crate::server::metrics::Metrics;
use crate::server::protocol::Problem;

/// The wait to suggest when a limit is on a number, so that nobody knows when it will free up.
pub const WHEN_FULL: Duration = Duration::from_millis(9_999);
/// One user's share of an address's reserves, as a part of its burst, and the least that it is.
const SHARE: f64 = 0.01;
const LEAST_SHARE: f64 = 3.0;
/// How far past its payer's reach a charge that cannot be refused fills a bucket, in bursts.
const OVERDRAFT: f64 = 0.1;

pub struct Limit {
    name: &'static str,
    per: Per,
    burst: f64,
    seconds_each: f64,
    reason: fn() -> Sentence,
}

/// Who shares a bucket.
#[derive(Clone, Copy, PartialEq)]
enum Per {
    User,
    Address,
    /// With no reserves.
    WholeAddress,
    Everyone,
}

/// The time at which it will be empty, in seconds.
#[derive(Clone, Copy, Default)]
pub struct Bucket(f64);

impl Bucket {
    /// Adds `seconds` unless it would then hold more than `size`. If so, says how long to wait.
    pub fn add(&mut self, seconds: f64, size: f64, now: f64) -> Result<(), f64> {
        let filled = self.0.max(now) + seconds;
        // The margin is for rounding.
        if filled - now > size + 1e-6 {
            return Err(filled - now - size);
        }
        self.0 = filled;
        Ok(())
    }
}

/// How an amount is taken.
#[derive(Clone, Copy, PartialEq)]
enum Taking {
    Spend,
    /// Only asks whether it could be spent.
    Check,
    /// It has been used already, and cannot be refused.
    Charge,
}

pub struct Budget {
    /// With rate limits turned off, everything is let through.
    pub is_enforced: bool,
    began: Instant,
    /// By a digest of the limit, whose bucket it is, and about what. The digest has a secret key, and
    /// takes a sixth of their room.
    buckets: DashMap<u64, Bucket>,
    digests: RandomState,
    open: DashMap<(&'static str, Address), u32>,
    memory: Memory,
    metrics: Arc<Metrics>,
}

impl Budget {
    pub fn new(is_enforced: bool, metrics: Arc<Metrics>) -> Arc<Self> {
        let (buckets, digests, open, memory) = Default::default();
        Arc::new(Self {
            is_enforced,
            began: Instant::now(),
            buckets,
            digests,
            open,
            memory,
            metrics,
        })
    }

    pub fn now(&self) -> f64 {
        self.began.elapsed().as_secs_f64()
    }

    pub fn forget_empty_buckets(&self) {
        let now = self.now();
        self.buckets.retain(|_, bucket| bucket.0 > now);
        self.buckets.shrink_to_fit();
    }

    /// For a bucket that the caller keeps.
    pub fn spend_from(&self, bucket: &mut Bucket, limit: &Limit) -> Result<(), Problem> {
        if !self.is_enforced {
            return Ok(());
        }
        bucket
            .add(limit.seconds_each, limit.seconds(), self.now())
            .map_err(|wait| limit.refuse(wait))
    }

    fn take(
        &self,
        (limit, about): (&Limit, Uuid),
        (user, address): (User, Address),
        (how, amount): (Taking, f64),
        now: f64,
    ) -> Result<(), Problem> {
        let key = |whose: u128| self.digests.hash_one((limit.name, whose, about));
        let (seconds, size) = (amount * limit.seconds_each, limit.seconds());
        let (whose, reach) = match limit.per {
            Per::User if matches!(user, User::Connection(_)) => return Ok(()),
            Per::User => (user.id().as_u128(), 1.0),
            Per::Address => (address.bits(), user.reach()),
            Per::WholeAddress => (address.bits(), 1.0),
            Per::Everyone => (0, 1.0),
        };
        let fill = |key, seconds: f64, size: f64, most: f64| {
            let mut bucket = self.buckets.entry(key).or_default();
            let fits = { *bucket }.add(seconds, size, now);
            if how == Taking::Charge || (how == Taking::Spend && fits.is_ok()) {
                let level = (bucket.0 - now).max(0.0);
                bucket.0 = now + (level + seconds).min(most.max(level));
            }
            fits
        };
        let most = size * if reach > 1.0 { reach + OVERDRAFT } else { 2.0 };
        let mut fits = fill(key(whose), seconds, size, most);
        if fits.is_err() && reach > 1.0 {
            // A share takes as long to come back as the whole burst does.
            let own = amount / (limit.burst * SHARE).max(LEAST_SHARE) * size;
            fits = fill(key(user.id().as_u128()), own, size, 2.0 * size)
                .map_err(|wait| fits.map_or_else(|shared| wait.min(shared), |()| wait));
            if fits.is_ok() && how != Taking::Charge {
                fits = fill(key(whose), seconds, size * reach, most);
            }
        }
        fits.map_err(|wait| limit.refuse(wait))
    }

    /// Counts one more connection or socket against an address, until the permit is dropped.
    pub fn open(self: &Arc<Self>, what: AtOnce, address: Address) -> Result<Permit, Problem> {
        let AtOnce { name, most } = what;
        let mut count = self.open.entry((name, address)).or_default();
        if self.is_enforced && *count >= most {
            return Err(Problem::limited(
                name,
                say!("limit.connections_per_address", most),
                WHEN_FULL,
            ));
        }
        *count += 1;
        Ok(Permit(self.clone(), (name, address)))
    }
}

impl Limit {
    /// How long a whole burst takes to drain.
    fn seconds(&self) -> f64 {
        self.burst * self.seconds_each
    }

    fn refuse(&self, wait: f64) -> Problem {
        Problem::limited(self.name, (self.reason)(), Duration::from_secs_f64(wait))
    }
}

pub struct Permit(Arc<Budget>, (&'static str, Address));

impl Drop for Permit {
    fn drop(&mut self) {
        self.0.open.remove_if_mut(&self.1, |_, count| {
            *count -= 1;
            *count == 0
        });
    }
}

/// For a line in the log that anyone can cause.
pub struct Seldom(parking_lot::Mutex<Bucket>, Instant);

impl Default for Seldom {
    fn default() -> Self {
        Self(Default::default(), Instant::now())
    }
}

impl Seldom {
    pub fn is_due(&self, burst: u32, period: Duration) -> bool {
        let (seconds, now) = (period.as_secs_f64(), self.1.elapsed().as_secs_f64());
        self.0.lock().add(seconds, seconds * f64::from(burst), now).is_ok()
    }
}

#[cfg(test)]
mod tests {
    use std::net::IpAddr;

    use super::limits::*;
    use super::*;

    struct School(Arc<Budget>);

    impl School {
        fn new() -> Self {
            Self(Budget::new(true, Arc::default()))
        }

        fn take(&self, limit: &Limit, user: User, taking: (Taking, f64), now: f64) -> bool {
            let address = IpAddr::from([127, 0, 0, 1]).into();
            self.0.take((limit, Uuid::nil()), (user, address), taking, now).is_ok()
        }

        /// How many this user gets.
        fn spend_all(&self, limit: &Limit, user: User, now: f64) -> usize {
            (0..1_000).filter(|_| self.take(limit, user, (Taking::Spend, 1.0), now)).count()
        }
    }

    fn id(number: u128) -> Uuid {
        Uuid::from_u128(1 << 100 | number)
    }

    #[test]
    fn a_limit_falls_on_its_spender_and_last_on_those_who_are_known() {
        let school = School::new();
        assert_eq!(school.spend_all(&WRONG_CODES, User::Guest(id(0)), 0.0), 63);
        let crowd = |user: fn(Uuid) -> User, from: u128| -> usize {
            (from..from + 500).map(|n| school.spend_all(&WRONG_CODES, user(id(n)), 0.0)).sum()
        };
        let taken =
            [crowd(User::Connection, 1), crowd(User::Guest, 1_000), crowd(User::Known, 2_000)];
        assert_eq!(taken, [12, 15, 30], "120 in all");
        assert_eq!(school.spend_all(&WRONG_CODES, User::Guest(id(0)), 100.0), 0);
        assert_eq!(school.spend_all(&WRONG_CODES, User::Known(id(9_000)), 100.0), 3);
    }

    #[test]
    fn an_allowance_comes_back_evenly_and_is_never_saved_up() {
        let (school, user) = (School::new(), User::Guest(id(0)));
        assert_eq!(school.spend_all(&CHAT, user, 0.0), 5);
        assert_eq!(school.spend_all(&CHAT, user, 4.0), 2);
        assert_eq!(school.spend_all(&CHAT, user, 9_000.0), 5);
    }

    #[test]
    fn what_guests_store_past_their_allowance_leaves_pupils_their_share() {
        let (school, may_store) = (School::new(), (Taking::Check, 0.0));
        for guest in (0..100).map(|n| User::Guest(id(n))) {
            school.take(&STORAGE, guest, (Taking::Charge, 50e6), 0.0);
        }
        assert!(!school.take(&STORAGE, User::Guest(id(100)), may_store, 1.0));
        for pupil in (1_000..2_000).map(|n| User::Known(id(n))) {
            assert!(school.take(&STORAGE, pupil, may_store, 1.0));
            school.take(&STORAGE, pupil, (Taking::Charge, 100e3), 1.0);
        }
    }
}
