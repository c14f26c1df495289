//! The rounds that keep nodes in step through the database, whatever the bus loses.

use std::collections::HashMap;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use parking_lot::Mutex;
use tokio::sync::Notify;
use uuid::Uuid;

use super::Hall;
use super::bus::News;
use super::room::Letter;
use crate::store::{self, Attendance};

/// Matches in one query or transaction.
const CHUNK: usize = 2_000;

/// Changes of attendance that other nodes have yet to be told.
#[derive(Default)]
pub struct Register {
    unreported: Mutex<HashMap<Uuid, Attendance>>,
    pub changed: Notify,
    /// Whether there were other nodes at the last count.
    has_company: AtomicBool,
}

impl Register {
    pub fn note(&self, id: Uuid, attendance: Attendance) {
        self.unreported.lock().insert(id, attendance);
        self.changed.notify_one();
    }

    /// Keeps whatever has been noted since.
    fn put_back(&self, changes: impl IntoIterator<Item = (Uuid, Attendance)>) {
        let mut unreported = self.unreported.lock();
        for (id, attendance) in changes {
            unreported.entry(id).or_insert(attendance);
        }
    }
}

impl Hall {
    /// Stores changes of attendance, and renews the lease on which all of it rests.
    pub(super) async fn report_attendance(&self) -> store::Result<()> {
        let mut changes = Vec::from_iter(std::mem::take(&mut *self.register.unreported.lock()));
        let is_idle = changes.is_empty() && self.rooms.is_empty() && !self.seeks.is_active();
        if is_idle || !self.is_shared() {
            return Ok(());
        }
        self.register.put_back(changes.split_off(changes.len().min(CHUNK)));
        let renewed = self.store.renew(changes.clone()).await;
        match renewed {
            Ok(false) => {}
            // Other nodes took this one for dead and deleted its rows, or it is new.
            Ok(true) => {
                self.register.put_back(self.rooms.collect(|id, room| Some((id, room.attendance))))
            }
            Err(cause) => {
                self.register.put_back(changes);
                return Err(cause);
            }
        }
        for (id, _) in changes {
            self.tell_other_hosts(id, News::Attendance);
        }
        if !self.register.unreported.lock().is_empty() {
            self.register.changed.notify_one();
        }
        Ok(())
    }

    /// Lets other nodes count this one, and warns if it has company but no bus.
    pub(super) async fn count_nodes(&self) -> store::Result<()> {
        let nodes = self.store.count_nodes().await?;
        let had_company = self.register.has_company.swap(nodes > 1, Relaxed);
        if nodes > 1 && !had_company && self.bus.is_none() {
            tracing::warn!(
                "{nodes} nodes share this database, and this one has no NATS: news from the others \
                 is up to a second late, and their chat is not heard; start each with --nats"
            );
        }
        Ok(())
    }

    /// Wakes the matches in memory that have fallen behind the database.
    pub(super) async fn check_heads(&self) -> store::Result<()> {
        for ids in self.rooms.collect(|id, _| Some(id)).chunks(CHUNK) {
            for head in self.store.heads(ids.to_vec()).await? {
                let room = self.rooms.summary(head.id);
                if room.is_some_and(|room| room.seq < head.seq || room.elsewhere != head.elsewhere)
                {
                    self.rooms.notify(head.id, Letter::Head(head));
                }
            }
        }
        Ok(())
    }
}
