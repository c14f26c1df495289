//! Keeping nodes in step through the database, whatever the bus loses.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use parking_lot::Mutex;
use tokio::sync::Notify;
use uuid::Uuid;

use super::mailbox::Overview;
use super::news::News;
use super::{Directory, Mail};
use crate::node::{Bus, Tasks, Topic};
use crate::store::{self, PresenceReport, Store};

const SECOND: Duration = Duration::from_secs(1);
/// Well within the time after which a lease is late.
const RENEWAL: Duration = Duration::from_millis(500);
/// Matches in one query or transaction.
const CHUNK: usize = 2_000;

pub struct Cluster {
    store: Arc<Store>,
    bus: Bus,
    directory: Arc<Directory>,
    /// Changes of presence that other nodes have yet to be told.
    unreported: Mutex<HashMap<Uuid, PresenceReport>>,
    changed: Arc<Notify>,
    /// Whether something other than presence rests on this node's lease.
    lease_wanted: AtomicBool,
}

impl Cluster {
    pub fn start(
        store: Arc<Store>,
        bus: Bus,
        directory: Arc<Directory>,
        tasks: &Tasks,
    ) -> Arc<Self> {
        let (unreported, changed, lease_wanted) = Default::default();
        let cluster = Arc::new(Self { store, bus, directory, unreported, changed, lease_wanted });
        tasks.every(
            30 * SECOND,
            &cluster.store,
            |store| async move { store.forget_dead_nodes().await },
        );
        if cluster.store.is_shared() {
            tasks.every(SECOND, &cluster, Self::check_heads);
            tasks.every_or_when(RENEWAL, &cluster.changed, &cluster, Self::report_presence);
        }
        cluster
    }

    /// Keeps the lease fresh although no match is in memory, or stops doing so.
    pub fn keep_lease(&self, wanted: bool) {
        self.lease_wanted.store(wanted, Relaxed);
    }

    pub fn renew_lease_now(&self) {
        self.changed.notify_one();
    }

    pub(super) fn note(&self, id: Uuid, report: PresenceReport) {
        if self.store.is_shared() {
            self.unreported.lock().insert(id, report);
            self.changed.notify_one();
        }
    }

    /// Stores changes of presence, and renews the lease on which all of it rests.
    pub async fn report_presence(self: Arc<Self>) -> store::Result<()> {
        let mut changes = Vec::from_iter(std::mem::take(&mut *self.unreported.lock()));
        let is_idle =
            changes.is_empty() && self.directory.is_empty() && !self.lease_wanted.load(Relaxed);
        if is_idle || !self.store.is_shared() {
            return Ok(());
        }
        self.put_back(changes.split_off(changes.len().min(CHUNK)));
        match self.store.renew(changes.clone()).await {
            Ok(false) => {}
            // Other nodes took this one for dead and deleted its rows, or it is new.
            Ok(true) => {
                self.put_back(self.directory.collect(|id, overview| Some((id, overview.here))))
            }
            Err(cause) => {
                self.put_back(changes);
                return Err(cause);
            }
        }
        for (id, _) in changes {
            self.bus.publish(Topic::Match(id), &News::Presence);
        }
        if !self.unreported.lock().is_empty() {
            self.changed.notify_one();
        }
        Ok(())
    }

    /// Keeps whatever has been noted since.
    fn put_back(&self, changes: impl IntoIterator<Item = (Uuid, PresenceReport)>) {
        let mut unreported = self.unreported.lock();
        for (id, report) in changes {
            unreported.entry(id).or_insert(report);
        }
    }

    /// Wakes the matches in memory that have fallen behind the database.
    async fn check_heads(self: Arc<Self>) -> store::Result<()> {
        for ids in self.directory.collect(|id, _| Some(id)).chunks(CHUNK) {
            for head in self.store.heads(ids.to_vec()).await? {
                let is_behind = |own: Overview| {
                    own.seq < head.seq
                        || (own.elsewhere, own.lost) != (head.elsewhere, head.cut_off)
                };
                if self.directory.overview(head.id).is_some_and(is_behind) {
                    self.directory.deliver(head.id, Mail::Head(Box::new(head)));
                }
            }
        }
        Ok(())
    }
}
