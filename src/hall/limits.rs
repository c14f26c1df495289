//! Rate limits and quotas. They are sized so that a class of 60 behind one address meets none.

use std::hash::Hash;
use std::net::{IpAddr, Ipv6Addr};
use std::num::NonZeroU32;
use std::sync::Arc;
use std::time::Duration;

use dashmap::DashMap;
use governor::clock::{Clock, DefaultClock};
use governor::{DefaultDirectRateLimiter, DefaultKeyedRateLimiter, Quota, RateLimiter};
use uuid::Uuid;

use crate::catalogue::{Sentence, say};
use crate::protocol::Problem;
use crate::store;

/// Where a client is, as far as limits go. One customer holds a whole IPv6 /64.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Address(IpAddr);

impl From<IpAddr> for Address {
    fn from(ip: IpAddr) -> Self {
        Self(match ip.to_canonical() {
            IpAddr::V6(ip) => Ipv6Addr::from_bits(ip.to_bits() >> 64 << 64).into(),
            ip => ip,
        })
    }
}

/// A burst, then one more each `period`.
#[derive(Clone, Copy)]
struct Rule {
    name: &'static str,
    reason: fn() -> Sentence,
    burst: u32,
    period: Duration,
}

const fn rule(name: &'static str, burst: u32, period_us: u64, reason: fn() -> Sentence) -> Rule {
    Rule { name, reason, burst, period: Duration::from_micros(period_us) }
}

const SECOND: u64 = 1_000_000;
const SOCKET_REQUESTS: Rule =
    rule("requests_per_socket", 1_000, SECOND / 200, || say!("limit.requests_per_socket"));
const REQUESTS: Rule =
    rule("requests_per_address", 5_000, SECOND / 2_000, || say!("limit.requests_per_address"));
const API_CALLS: Rule =
    rule("api_calls_per_address", 1_000, SECOND / 200, || say!("limit.api_calls_per_address"));
const GUESTS: Rule =
    rule("guests_per_address", 300, 2 * SECOND, || say!("limit.guests_per_address"));
const PLAYER_MATCHES: Rule =
    rule("matches_per_player", 100, SECOND, || say!("limit.matches_per_player"));
const ADDRESS_MATCHES: Rule =
    rule("matches_per_address", 1_000, SECOND / 20, || say!("limit.matches_per_address"));
const CHAT: Rule = rule("chat_per_player", 5, 2 * SECOND, || say!("limit.chat_per_player"));
const CHANGES: Rule =
    rule("changes_per_player", 20, 10 * SECOND, || say!("limit.changes_per_player"));
const PASSWORDS: Rule =
    rule("passwords_per_address", 300, SECOND, || say!("limit.passwords_per_address"));
const GUESSES: Rule = rule("attempts_per_account_and_address", 10, 60 * SECOND, || {
    say!("limit.attempts_per_account")
});
const ALL_GUESSES: Rule =
    rule("attempts_per_account", 100, 10 * SECOND, || say!("limit.attempts_per_account"));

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

/// A rule applied to each key apart.
pub struct Rate<K: Hash + Eq + Clone>(Option<(Rule, DefaultKeyedRateLimiter<K>)>);

impl<K: Hash + Eq + Clone> Rate<K> {
    fn new(enforced: bool, rule: Rule) -> Self {
        Self(enforced.then(|| (rule, RateLimiter::keyed(rule.quota()))))
    }

    pub fn check(&self, key: K) -> Result<(), Problem> {
        let Some((rule, limiter)) = &self.0 else { return Ok(()) };
        limiter.check_key(&key).map_err(|until| rule.refuse(until))
    }

    fn forget_idle(&self) {
        if let Some((_, limiter)) = &self.0 {
            limiter.retain_recent();
            limiter.shrink_to_fit();
        }
    }
}

/// One socket's own limit.
pub struct SocketRate(Option<DefaultDirectRateLimiter>);

impl SocketRate {
    pub fn check(&self) -> Result<(), Problem> {
        let Some(limiter) = &self.0 else { return Ok(()) };
        limiter.check().map_err(|until| SOCKET_REQUESTS.refuse(until))
    }
}

/// Limits how many of something each address holds at once.
pub struct Occupancy {
    name: &'static str,
    most: u32,
    held: Option<Arc<DashMap<Address, u32>>>,
}

/// Counts against its address until dropped.
#[derive(Default)]
pub struct Place(Option<(Address, Arc<DashMap<Address, u32>>)>);

impl Occupancy {
    fn new(enforced: bool, name: &'static str, most: u32) -> Self {
        Self { name, most, held: enforced.then(Arc::default) }
    }

    pub fn enter(&self, address: Address) -> Result<Place, Problem> {
        let Some(held) = &self.held else { return Ok(Place(None)) };
        let mut count = held.entry(address).or_default();
        if *count >= self.most {
            let reason = say!("limit.connections_per_address", most = self.most);
            return Err(Problem::limited(self.name, reason, Limits::WHEN_FULL));
        }
        *count += 1;
        Ok(Place(Some((address, held.clone()))))
    }
}

impl Drop for Place {
    fn drop(&mut self) {
        if let Some((address, held)) = &self.0 {
            held.remove_if_mut(address, |_, count| {
                *count -= 1;
                *count == 0
            });
        }
    }
}

pub struct Limits {
    enforced: bool,
    pub connections: Occupancy,
    pub sockets: Occupancy,
    pub api_calls: Rate<Address>,
    pub(super) requests: Rate<Address>,
    pub(super) guests: Rate<Address>,
    pub(super) chat: Rate<Uuid>,
    pub(super) changes: Rate<Uuid>,
    pub(super) passwords: Rate<Address>,
    player_matches: Rate<Uuid>,
    pub(super) address_matches: Rate<Address>,
    guesses: Rate<(Uuid, Address)>,
    all_guesses: Rate<Uuid>,
}

impl Limits {
    /// The wait to suggest when a limit is on a number, so that nobody knows when it will free up.
    pub const WHEN_FULL: Duration = Duration::from_millis(9_999);
    pub(super) const EXHIBITIONS: u32 = 6;

    pub fn new(enforced: bool) -> Self {
        Self {
            enforced,
            connections: Occupancy::new(enforced, "connections_per_address", 1_500),
            sockets: Occupancy::new(enforced, "sockets_per_address", 500),
            api_calls: Rate::new(enforced, API_CALLS),
            requests: Rate::new(enforced, REQUESTS),
            guests: Rate::new(enforced, GUESTS),
            chat: Rate::new(enforced, CHAT),
            changes: Rate::new(enforced, CHANGES),
            passwords: Rate::new(enforced, PASSWORDS),
            player_matches: Rate::new(enforced, PLAYER_MATCHES),
            address_matches: Rate::new(enforced, ADDRESS_MATCHES),
            guesses: Rate::new(enforced, GUESSES),
            all_guesses: Rate::new(enforced, ALL_GUESSES),
        }
    }

    pub(super) fn for_socket(&self) -> SocketRate {
        SocketRate(self.enforced.then(|| RateLimiter::direct(SOCKET_REQUESTS.quota())))
    }

    /// What a player's new match counts against, by whether it will wait for an opponent.
    pub(super) fn quota(&self, player: Uuid, waits: bool) -> Option<store::Quota> {
        self.enforced.then_some(match waits {
            true => store::Quota::Waiting { player, most: 50 },
            false => store::Quota::Unfinished { player, most: 1_000 },
        })
    }

    pub(super) fn followed_matches(&self) -> usize {
        if self.enforced { 128 } else { 4_096 }
    }

    pub(super) fn new_match(&self, player: Uuid, address: Address) -> Result<(), Problem> {
        self.player_matches.check(player)?;
        self.address_matches.check(address)
    }

    /// One address cannot use up the attempts that the account's owner has elsewhere.
    pub(super) fn guess(&self, account: Uuid, address: Address) -> Result<(), Problem> {
        self.guesses.check((account, address))?;
        self.all_guesses.check(account)
    }

    pub(super) fn forget_idle(&self) {
        let by_address =
            [&self.api_calls, &self.requests, &self.guests, &self.passwords, &self.address_matches];
        by_address.into_iter().for_each(Rate::forget_idle);
        let by_player = [&self.chat, &self.changes, &self.player_matches, &self.all_guesses];
        by_player.into_iter().for_each(Rate::forget_idle);
        self.guesses.forget_idle();
    }
}
