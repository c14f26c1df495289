//! Who pays for a request.

use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use parking_lot::Mutex;
use uuid::Uuid;

use super::limits::{BYTES_PER_CALL, CALLS, OWN_STORAGE, SECONDS_PER_CALL, STORAGE};
use super::{Address, Budget, Held, Limit, Plug, Taking};
use crate::server::database::Bill;
use crate::server::protocol::Problem;

const WORTH_CHARGING: u64 = 4_096;

/// What is known of someone at an address.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum User {
    /// Nothing, so their connection stands for them.
    Connection(Uuid),
    Guest(Uuid),
    /// An account, or a guest who is in a class or teaches one.
    Known(Uuid),
}

impl User {
    pub(super) fn id(self) -> Uuid {
        let (Self::Connection(id) | Self::Guest(id) | Self::Known(id)) = self;
        id
    }

    /// How full their address's bucket may be for them to take from it, in bursts.
    pub(super) fn reach(self) -> f64 {
        match self {
            Self::Connection(_) => 1.25,
            Self::Guest(_) => 1.5,
            Self::Known(_) => 2.0,
        }
    }
}

pub struct Payer {
    pub address: Address,
    pub plug: Arc<Plug>,
    pub(super) budget: Arc<Budget>,
    user: Mutex<User>,
    /// Bytes that have been stored, and are too few to be worth charging yet.
    uncharged: AtomicU64,
}

impl Drop for Payer {
    fn drop(&mut self) {
        self.charge_storage();
    }
}

impl Payer {
    pub fn new(budget: Arc<Budget>, address: Address, plug: Arc<Plug>) -> Arc<Self> {
        // A proxy's connection carries the requests of many addresses.
        let user = User::Connection(Uuid::from_u128(plug.id.as_u128() ^ address.bits()));
        Arc::new(Self { address, user: user.into(), plug, budget, uncharged: 0.into() })
    }

    pub fn user(&self) -> User {
        *self.user.lock()
    }

    pub fn identify(&self, user: User) {
        *self.user.lock() = user;
    }

    pub fn bill(self: &Arc<Self>) -> Option<Arc<dyn Bill>> {
        Some(self.clone())
    }

    pub fn spend(&self, limit: &Limit, amount: f64) -> Result<(), Problem> {
        self.take(limit, Uuid::nil(), Taking::Spend, amount)
    }

    /// For a limit that has a bucket for each subject, such as an account.
    pub fn spend_on(&self, limit: &Limit, subject: Uuid) -> Result<(), Problem> {
        self.take(limit, subject, Taking::Spend, 1.0)
    }

    /// As [`Payer::spend_on`], but nothing is spent.
    pub fn check_on(&self, limit: &Limit, subject: Uuid) -> Result<(), Problem> {
        self.take(limit, subject, Taking::Check, 1.0)
    }

    pub fn refund(&self, limit: &Limit) {
        self.charge(limit, -1.0);
    }

    /// Storage is charged afterwards, so this asks only whether any is left.
    pub fn may_store(&self) -> Result<(), Problem> {
        [&OWN_STORAGE, &STORAGE]
            .iter()
            .try_for_each(|own| self.take(own, Uuid::nil(), Taking::Check, 0.0))
    }

    pub fn answered(&self, bytes: usize) {
        if bytes > 4_096 {
            self.charge(&CALLS, bytes as f64 / BYTES_PER_CALL);
        }
    }

    /// Counts a message until it is written. Whatever shares its bytes counts once.
    pub fn hold_unsent(&self, bytes: &[u8]) -> Option<Held> {
        self.hold(bytes.as_ptr().addr() as u128, bytes.len(), true)
    }

    /// Counts something that is kept in memory for this connection, once for each `id`.
    pub fn hold_kept(&self, id: u128, bytes: usize) -> Option<Held> {
        self.hold(id, bytes, false)
    }

    fn charge_storage(&self) {
        if let bytes @ 1.. = self.uncharged.swap(0, Relaxed) {
            [&OWN_STORAGE, &STORAGE].iter().for_each(|limit| self.charge(limit, bytes as f64));
        }
    }

    fn charge(&self, limit: &Limit, amount: f64) {
        let _ = self.take(limit, Uuid::nil(), Taking::Charge, amount);
    }

    fn take(&self, limit: &Limit, about: Uuid, how: Taking, amount: f64) -> Result<(), Problem> {
        let budget = &self.budget;
        if !budget.is_enforced {
            return Ok(());
        }
        budget.take((limit, about), (self.user(), self.address), (how, amount), budget.now())
    }
}

impl Bill for Payer {
    fn queues(&self) -> [u128; 2] {
        [self.user().id().as_u128(), self.address.bits()]
    }

    fn stored(&self, bytes: u64) {
        self.budget.metrics.storage_charged.inc_by(bytes);
        if self.uncharged.fetch_add(bytes, Relaxed) + bytes >= WORTH_CHARGING {
            self.charge_storage();
        }
    }

    fn worked(&self, time: Duration) {
        self.charge(&CALLS, time.as_secs_f64() / SECONDS_PER_CALL);
    }
}

/// Several who pay equal parts of what one transaction stores.
pub struct Split(Vec<Arc<Payer>>);

impl Split {
    pub fn among(payers: impl IntoIterator<Item = Arc<Payer>>) -> Option<Arc<dyn Bill>> {
        let payers = Vec::from_iter(payers);
        (!payers.is_empty()).then(|| Arc::new(Self(payers)) as _)
    }
}

impl Bill for Split {
    fn queues(&self) -> [u128; 2] {
        self.0[0].queues()
    }

    fn stored(&self, bytes: u64) {
        self.0.iter().for_each(|payer| payer.stored(bytes.div_ceil(self.0.len() as u64)));
    }

    fn worked(&self, _: Duration) {}
}
