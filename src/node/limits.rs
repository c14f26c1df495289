//! The means of limiting. Each service keeps its own limits, sized so that a class of 60 behind one
//! address meets none.

use std::hash::{Hash, Hasher};
use std::net::{IpAddr, Ipv6Addr};
use std::num::NonZeroU32;
use std::sync::Arc;
use std::time::{Duration, Instant};

use dashmap::DashMap;
use governor::clock::{Clock, DefaultClock};
use governor::{DefaultDirectRateLimiter, DefaultKeyedRateLimiter, Quota, RateLimiter};

use super::Tasks;
use crate::catalogue::{Sentence, say};
use crate::protocol::Problem;

/// The wait to suggest when a limit is on a number, so that nobody knows when it will free up.
pub const WHEN_FULL: Duration = Duration::from_millis(9_999);
const FORGET_IDLE_EVERY: Duration = Duration::from_secs(30);

/// Where a client is, as far as limits go. One customer holds a whole IPv6 /64.
#[derive(Clone, Copy, Debug)]
pub struct Address {
    ip: IpAddr,
    /// It is a proxy's, whose word on the client is not taken. Anyone can claim so, and must not
    /// get new limits by it, so this is no part of the key.
    pub is_proxy: bool,
}

impl Address {
    /// Tells whoever meets a limit that a proxy's visitors all share why they do.
    pub fn explain(self, problem: Problem) -> Problem {
        match self.is_proxy && problem.limit.is_some_and(|name| name.ends_with("_address")) {
            true => problem.and(say!("limit.shared_by_proxy")),
            false => problem,
        }
    }
}

impl From<IpAddr> for Address {
    fn from(ip: IpAddr) -> Self {
        let ip = match ip.to_canonical() {
            IpAddr::V6(ip) => Ipv6Addr::from_bits(ip.to_bits() >> 64 << 64).into(),
            ip => ip,
        };
        Self { ip, is_proxy: false }
    }
}

impl PartialEq for Address {
    fn eq(&self, other: &Self) -> bool {
        self.ip == other.ip
    }
}

impl Eq for Address {}

impl Hash for Address {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.ip.hash(state);
    }
}

/// A burst, then one more each `period`.
#[derive(Clone, Copy)]
pub struct Rule {
    pub name: &'static str,
    pub burst: u32,
    pub period: Duration,
    pub reason: fn() -> Sentence,
}

impl Rule {
    fn quota(self) -> Quota {
        let burst = NonZeroU32::new(self.burst).expect("a burst is positive");
        Quota::with_period(self.period).expect("a period is positive").allow_burst(burst)
    }

    fn refuse(self, until: governor::NotUntil<<DefaultClock as Clock>::Instant>) -> Problem {
        Problem::limited(
            self.name,
            (self.reason)(),
            until.wait_time_from(DefaultClock::default().now()),
        )
    }
}

/// Makes a service's limits. With rate limits turned off, they let everything through.
#[derive(Clone)]
pub struct Limiter {
    pub enforced: bool,
    tasks: Tasks,
}

impl Limiter {
    pub fn new(enforced: bool, tasks: Tasks) -> Self {
        Self { enforced, tasks }
    }

    pub fn rate<K: Hash + Eq + Clone + Send + Sync + 'static>(&self, rule: Rule) -> Rate<K> {
        Rate(self.enforced.then(|| {
            let keys = Arc::new(RateLimiter::keyed(rule.quota()));
            self.tasks.every(FORGET_IDLE_EVERY, &keys, |keys| async move {
                keys.retain_recent();
                keys.shrink_to_fit();
                Ok(())
            });
            (rule, keys)
        }))
    }

    pub fn attempts<K: Hash + Eq + Send + Sync + 'static>(&self, rule: Rule) -> Attempts<K> {
        Attempts(self.enforced.then(|| {
            let keys = Arc::new(DashMap::new());
            self.tasks.every(FORGET_IDLE_EVERY, &keys, |keys| async move {
                keys.retain(|_, forgiven_at: &mut Instant| *forgiven_at > Instant::now());
                Ok(())
            });
            (rule, keys)
        }))
    }

    pub fn own_rate(&self, rule: &'static Rule) -> OwnRate {
        OwnRate(self.enforced.then(|| (rule, RateLimiter::direct(rule.quota()))))
    }

    pub fn permits(&self, name: &'static str, most: u32) -> Permits {
        Permits { name, most, held: self.enforced.then(Arc::default) }
    }
}

/// A rule applied to each key apart. Clones share their counts.
#[derive(Clone)]
pub struct Rate<K: Hash + Eq + Clone>(Option<(Rule, Arc<DefaultKeyedRateLimiter<K>>)>);

impl<K: Hash + Eq + Clone> Rate<K> {
    pub fn check(&self, key: K) -> Result<(), Problem> {
        let Some((rule, limiter)) = &self.0 else { return Ok(()) };
        limiter.check_key(&key).map_err(|until| rule.refuse(until))
    }
}

/// A rule applied to each key's failures. It holds when all of a key's will have been forgiven.
pub struct Attempts<K>(Option<(Rule, Arc<DashMap<K, Instant>>)>);

/// Counts as a failure from its beginning, so that many at once gain nothing, and until it is dropped.
pub struct Attempt<'a, K: Hash + Eq>(Option<(K, Duration, &'a DashMap<K, Instant>)>);

impl<K: Hash + Eq + Copy> Attempts<K> {
    pub fn begin(&self, key: K) -> Result<Attempt<'_, K>, Problem> {
        let Some((rule, keys)) = &self.0 else { return Ok(Attempt(None)) };
        let now = Instant::now();
        let mut forgiven_at = keys.entry(key).or_insert(now);
        let owed = forgiven_at.saturating_duration_since(now) + rule.period;
        if owed > rule.period * rule.burst {
            return Err(Problem::limited(
                rule.name,
                (rule.reason)(),
                owed - rule.period * rule.burst,
            ));
        }
        *forgiven_at = now + owed;
        Ok(Attempt(Some((key, rule.period, keys))))
    }
}

impl<K: Hash + Eq> Attempt<'_, K> {
    pub fn failed(mut self) {
        self.0 = None;
    }
}

impl<K: Hash + Eq> Drop for Attempt<'_, K> {
    fn drop(&mut self) {
        if let Some((key, period, keys)) = &self.0 {
            keys.alter(key, |_, at| at.checked_sub(*period).unwrap_or(at));
        }
    }
}

/// A rule applied to whoever holds this.
pub struct OwnRate(Option<(&'static Rule, DefaultDirectRateLimiter)>);

impl OwnRate {
    pub fn check(&self) -> Result<(), Problem> {
        let Some((rule, limiter)) = &self.0 else { return Ok(()) };
        limiter.check().map_err(|until| rule.refuse(until))
    }
}

/// Limits how many connections of some sort each address holds at once.
pub struct Permits {
    name: &'static str,
    most: u32,
    held: Option<Arc<DashMap<Address, u32>>>,
}

/// Counts against its address until dropped.
#[derive(Default)]
pub struct Permit(Option<(Address, Arc<DashMap<Address, u32>>)>);

impl Permits {
    pub fn take(&self, address: Address) -> Result<Permit, Problem> {
        let Some(held) = &self.held else { return Ok(Permit(None)) };
        let mut count = held.entry(address).or_default();
        if *count >= self.most {
            let reason = say!("limit.connections_per_address", most = self.most);
            return Err(Problem::limited(self.name, reason, WHEN_FULL));
        }
        *count += 1;
        Ok(Permit(Some((address, held.clone()))))
    }
}

impl Drop for Permit {
    fn drop(&mut self) {
        if let Some((address, held)) = &self.0 {
            held.remove_if_mut(address, |_, count| {
                *count -= 1;
                *count == 0
            });
        }
    }
}
