//! What a write leaves to be done once its transaction has ended: publishing and charging.

use std::sync::Arc;

use super::bill::Bill;
use super::changes::{Batch, Changes};
use super::driver::{Db, Job, Notes};
use super::error::Result;
use super::id::new_id;

/// It acts when dropped, since a write lands even if its caller has stopped waiting.
pub(super) struct Receipt {
    batch: Batch,
    stored: u64,
    is_confirmed: bool,
    changes: Arc<Changes>,
    bill: Option<Arc<dyn Bill>>,
}

impl Receipt {
    pub(super) fn new(changes: Arc<Changes>, bill: Option<Arc<dyn Bill>>) -> Self {
        Self { batch: Batch::default(), stored: 0, is_confirmed: false, changes, bill }
    }

    /// Has a job give this beside its answer. With `is_stored`, it also stores its changes.
    pub(super) fn add_to<T: Send + 'static>(
        self,
        job: impl Job<T>,
        is_stored: bool,
    ) -> impl Job<(T, Self)> {
        move |db: Db| async move {
            let db = db.with_notes();
            Ok((job(db.clone()).await?, self.fill_in(&db, is_stored).await?))
        }
    }

    async fn fill_in(mut self, db: &Db, is_stored: bool) -> Result<Self> {
        let Notes { mut changes, stored } = db.take_notes();
        if !changes.is_empty() {
            changes.sort_unstable();
            changes.dedup();
            let batch = Batch { id: new_id(), changes };
            if is_stored {
                Box::pin(batch.store(db)).await?;
            }
            self.batch = batch;
        }
        self.stored = stored;
        Ok(self)
    }

    pub(super) fn confirm(mut self) {
        self.is_confirmed = true;
    }
}

impl Drop for Receipt {
    fn drop(&mut self) {
        if let Some(bill) = self.bill.as_ref().filter(|_| self.stored > 0) {
            bill.stored(self.stored);
        }
        match self.is_confirmed {
            _ if self.batch.changes.is_empty() => {}
            true => self.changes.committed(&self.batch),
            // On PostgreSQL it may be yet to land, and then the next poll publishes it again.
            false => self.changes.tell(&self.batch.changes),
        }
    }
}
