//! The memory that connections tie up: messages that are unsent or half received, and what is kept
//! for them to follow. Past a bound, whoever ties up the most loses their largest connection.
//! Nothing is refused, so those who read what they ask for never notice.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::task::{Context, Poll};

use futures_util::task::AtomicWaker;
use parking_lot::Mutex;
use uuid::Uuid;

use super::limits::{HELD_PER_ADDRESS, UNSENT_IN_ALL};
use super::{Address, Budget, Payer, User};

/// Less than this is not counted, since the limit on connections bounds it.
const NEGLIGIBLE: usize = 4_096;

/// The means of ending a connection from outside.
pub struct Plug {
    pub(super) id: Uuid,
    is_pulled: AtomicBool,
    waker: AtomicWaker,
}

impl Default for Plug {
    fn default() -> Self {
        Self {
            id: Uuid::from_u128(rand::random()),
            is_pulled: false.into(),
            waker: AtomicWaker::new(),
        }
    }
}

impl Plug {
    pub fn poll_pulled(&self, context: &Context) -> Poll<()> {
        self.waker.register(context.waker());
        if self.is_pulled.load(Relaxed) { Poll::Ready(()) } else { Poll::Pending }
    }
}

#[derive(Default)]
pub(super) struct Memory(Mutex<Ledger>);

#[derive(Default)]
struct Ledger {
    addresses: HashMap<Address, Holdings>,
    unsent: Tally,
    last_number: u64,
}

#[derive(Default)]
struct Holdings {
    holds: HashMap<u64, Hold>,
    tally: Tally,
}

struct Hold {
    user: User,
    plug: Arc<Plug>,
    block: u128,
    bytes: usize,
    is_unsent: bool,
}

/// Counts each block once, however many hold it.
#[derive(Default)]
struct Tally {
    blocks: HashMap<u128, (usize, u32)>,
    bytes: usize,
}

impl Tally {
    fn add(&mut self, hold: &Hold) {
        let (bytes, holders) = self.blocks.entry(hold.block).or_insert((hold.bytes, 0));
        self.bytes += if *holders == 0 { *bytes } else { 0 };
        *holders += 1;
    }

    fn remove(&mut self, hold: &Hold) {
        let Some((bytes, holders)) = self.blocks.get_mut(&hold.block) else { return };
        *holders -= 1;
        if *holders == 0 {
            self.bytes -= *bytes;
            self.blocks.remove(&hold.block);
        }
    }
}

/// Counts until it is dropped.
pub struct Held {
    budget: Arc<Budget>,
    address: Address,
    number: u64,
}

impl Drop for Held {
    fn drop(&mut self) {
        self.budget.memory.0.lock().release(self.address, self.number);
    }
}

impl Payer {
    pub(super) fn hold(&self, block: u128, bytes: usize, is_unsent: bool) -> Option<Held> {
        let Self { budget, address, plug, .. } = self;
        if bytes <= NEGLIGIBLE || !(is_unsent || budget.is_enforced) || plug.is_pulled.load(Relaxed)
        {
            return None;
        }
        let hold = Hold { user: self.user(), plug: plug.clone(), block, bytes, is_unsent };
        let ledger = &mut *budget.memory.0.lock();
        let number = ledger.add(*address, hold);
        let is_over = |own: &Holdings| budget.is_enforced && own.tally.bytes > HELD_PER_ADDRESS;
        while ledger.addresses.get(address).is_some_and(is_over) {
            budget.metrics.evicted.inc();
            ledger.evict(*address, |_| true);
        }
        while ledger.unsent.bytes > UNSENT_IN_ALL {
            let unsent = |own: &Holdings| -> usize {
                own.holds.values().filter(|hold| hold.is_unsent).map(|hold| hold.bytes).sum()
            };
            let worst = *ledger.addresses.iter().max_by_key(|(_, own)| unsent(own))?.0;
            budget.metrics.evicted.inc();
            ledger.evict(worst, |hold| hold.is_unsent);
        }
        Some(Held { budget: budget.clone(), address: *address, number })
    }
}

impl Ledger {
    fn add(&mut self, address: Address, hold: Hold) -> u64 {
        let own = self.addresses.entry(address).or_default();
        own.tally.add(&hold);
        if hold.is_unsent {
            self.unsent.add(&hold);
        }
        self.last_number += 1;
        own.holds.insert(self.last_number, hold);
        self.last_number
    }

    fn release(&mut self, address: Address, number: u64) {
        let Some(own) = self.addresses.get_mut(&address) else { return };
        let Some(hold) = own.holds.remove(&number) else { return };
        own.tally.remove(&hold);
        if hold.is_unsent {
            self.unsent.remove(&hold);
        }
        if own.holds.is_empty() {
            self.addresses.remove(&address);
        }
    }

    fn evict(&mut self, address: Address, counts: impl Fn(&Hold) -> bool) {
        let Holdings { holds, tally } = &self.addresses[&address];
        // Those who have not said who they are count as one user, and those who are known count less.
        let user = |hold: &Hold| Some(hold.user).filter(|own| !matches!(own, User::Connection(_)));
        let weight = |hold: &Hold| {
            let part = hold.bytes / tally.blocks[&hold.block].1 as usize;
            if matches!(hold.user, User::Known(_)) { part / 4 } else { part }
        };
        let counted = || holds.values().filter(|hold| counts(hold));
        let worst = heaviest(counted().map(|hold| (user(hold), weight(hold))));
        let theirs = counted().filter(|hold| Some(user(hold)) == worst);
        let plug = heaviest(theirs.map(|hold| (hold.plug.id, weight(hold))));
        let lost = holds.iter().filter(|(_, hold)| Some(hold.plug.id) == plug);
        for (number, plug) in
            Vec::from_iter(lost.map(|(&number, hold)| (number, hold.plug.clone())))
        {
            plug.is_pulled.store(true, Relaxed);
            plug.waker.wake();
            self.release(address, number);
        }
    }
}

fn heaviest<K: std::hash::Hash + Eq>(parts: impl Iterator<Item = (K, usize)>) -> Option<K> {
    let mut sums = HashMap::<K, usize>::new();
    parts.for_each(|(key, bytes)| *sums.entry(key).or_default() += bytes);
    sums.into_iter().max_by_key(|&(_, bytes)| bytes).map(|(key, _)| key)
}

/// Counts the most that a buffer has come to.
#[derive(Default)]
pub struct Gauge(Option<Box<(usize, Held)>>);

impl Gauge {
    pub fn raise(&mut self, payer: &Payer, bytes: usize, is_unsent: bool) {
        if bytes > self.0.as_ref().map_or(NEGLIGIBLE, |own| own.0) {
            let bytes = bytes.next_power_of_two();
            self.0 = None;
            self.0 = payer.hold(rand::random(), bytes, is_unsent).map(|held| (bytes, held).into());
        }
    }
}

#[cfg(test)]
mod tests {
    use std::net::IpAddr;

    use super::*;

    fn connect(budget: &Arc<Budget>, host: u8, user: User) -> Arc<Payer> {
        let payer =
            Payer::new(budget.clone(), IpAddr::from([127, 0, 0, host]).into(), Arc::default());
        payer.identify(user);
        payer
    }

    fn left(payers: &[(Arc<Payer>, Option<Held>)]) -> usize {
        payers.iter().filter(|(own, _)| !own.plug.is_pulled.load(Relaxed)).count()
    }

    #[test]
    fn whoever_holds_the_most_is_cut_off_and_shared_bytes_count_once() {
        let (budget, [hog, teacher]) =
            (Budget::new(true, Arc::default()), [1, 2].map(Uuid::from_u128));
        let hold = |host, user, block, mebibytes: usize| {
            let payer = connect(&budget, host, user);
            let held = payer.hold(block, mebibytes << 20, true);
            (payer, held)
        };
        let readers = Vec::from_iter((0..150).map(|_| hold(1, User::Guest(teacher), 0, 3)));
        let deaf = Vec::from_iter((1..200).map(|block| hold(1, User::Guest(hog), block, 1)));
        assert_eq!((left(&readers), left(&deaf)), (150, 45));
        let spread = Vec::from_iter(
            (2..200).map(|host| hold(host, User::Guest(hog), 1_000 + u128::from(host), 1)),
        );
        assert!(left(&spread) <= 128 && left(&deaf) <= 1, "the largest holder goes first");
        assert_eq!(budget.memory.0.lock().unsent.bytes, UNSENT_IN_ALL);
        drop((readers, deaf, spread));
        let ledger = budget.memory.0.lock();
        assert!(ledger.addresses.is_empty() && ledger.unsent.bytes == 0);
    }
}
