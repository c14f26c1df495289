//! What a transaction changed, published once it has committed.
//!
//! A job calls [`Db::publish`]. Listeners in this process hear before the job's caller does, and
//! other nodes hear on the bus. Where another process may be listening, the transaction also stores
//! its changes as one row, which polling finds whatever the bus loses.
//!
//! A change says only that something should be read again, so hearing one twice does no harm.

use std::collections::HashSet;
use std::sync::OnceLock;

use parking_lot::{Mutex, RwLock};
use serde::{Deserialize, Serialize};
use tokio::time::Instant;
use uuid::Uuid;

use super::driver::{Cause, Change, Db, Json, Topic, params};
use super::error::Result;

/// The changes of one transaction.
#[derive(Default, Serialize, Deserialize)]
pub struct Batch {
    pub id: Uuid,
    pub changes: Vec<Change>,
}

/// It is given `None` when anything may have changed.
type Listener = Box<dyn Fn(Option<Uuid>, Option<Cause>) + Send + Sync>;
type Outlet = Box<dyn Fn(&Batch) + Send + Sync>;

#[derive(Default)]
pub struct Changes {
    listeners: RwLock<Vec<(Topic, Listener)>>,
    outlet: OnceLock<Outlet>,
    /// The batches that the next poll need not publish.
    pub(super) heard: Mutex<HashSet<Uuid>>,
    pub(super) deferred: Mutex<HashSet<Change>>,
    /// PostgreSQL's snapshot at the last poll, and when that was.
    pub(super) polled: Mutex<Option<(String, Instant)>>,
}

impl Changes {
    /// The listener must return at once. It may be called on any thread.
    pub fn listen(&self, topic: Topic, listener: impl Fn(Option<Uuid>) + Send + Sync + 'static) {
        self.listeners.write().push((topic, Box::new(move |id, _| listener(id))));
    }

    /// Hears only the changes that name their cause.
    pub fn listen_to_caused(
        &self,
        topic: Topic,
        listener: impl Fn(Uuid, Cause) + Send + Sync + 'static,
    ) {
        let hear = move |id: Option<_>, cause| {
            id.zip(cause).into_iter().for_each(|(id, cause)| listener(id, cause))
        };
        self.listeners.write().push((topic, Box::new(hear)));
    }

    /// Listeners hold the services that hold the database, which would otherwise never close.
    pub fn stop_listening(&self) {
        drop(std::mem::take(&mut *self.listeners.write()));
    }

    /// Gives `send` each batch that this process commits.
    pub fn pass_on(&self, send: impl Fn(&Batch) + Send + Sync + 'static) {
        let _ = self.outlet.set(Box::new(send));
    }

    /// For a batch that has come from another node.
    pub fn hear(&self, batch: &Batch) {
        self.heard.lock().insert(batch.id);
        self.tell(&batch.changes);
    }

    /// Tells this process alone.
    pub fn publish_here(&self, topic: Topic, id: Uuid) {
        self.tell(&[(topic.0.into(), id, None)]);
    }

    pub fn publish_everything(&self) {
        self.listeners.read_recursive().iter().for_each(|(_, listener)| listener(None, None));
    }

    pub fn committed(&self, batch: &Batch) {
        self.tell(&batch.changes);
        if let Some(send) = self.outlet.get() {
            self.heard.lock().insert(batch.id);
            send(batch);
        }
    }

    pub fn tell(&self, changes: &[Change]) {
        for (Topic(topic), listener) in &*self.listeners.read_recursive() {
            changes
                .iter()
                .filter(|own| own.0 == *topic)
                .for_each(|own| listener(Some(own.1), own.2));
        }
    }
}

impl Batch {
    pub async fn store(&self, db: &Db) -> Result<()> {
        let sql = "INSERT INTO changes (id, body) VALUES (?1, ?2)";
        db.execute(sql, params![self.id, Json(&self.changes)]).await.map(drop)
    }
}
