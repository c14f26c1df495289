//! What a write leaves to be done once its transaction has ended: publishing and charging.

use std::sync::Arc;

use super::bill::Bill;
use super::changes::{Batch, Changes};
use super::driver::{Answer, AnyJob, Db, Notes};
use super::id::new_id;

/// It acts when dropped, since a write lands even if its caller has stopped waiting.
struct Receipt {
    batch: Batch,
    stored: u64,
    is_confirmed: bool,
    changes: Arc<Changes>,
    bill: Option<Arc<dyn Bill>>,
}

pub(super) fn ask_for(
    job: AnyJob,
    changes: Arc<Changes>,
    is_stored: bool,
    bill: Option<Arc<dyn Bill>>,
) -> AnyJob {
    AnyJob::new(move |db: Db| async move {
        let db = db.with_notes();
        let answer = job.run(db.clone()).await?;
        let Notes { changes: mut published, stored } = db.take_notes();
        published.sort_unstable();
        published.dedup();
        let id = if published.is_empty() { Default::default() } else { new_id() };
        let batch = Batch { id, changes: published };
        if is_stored && !batch.changes.is_empty() {
            batch.store(&db).await?;
        }
        Ok((answer, Receipt { batch, stored, is_confirmed: false, changes, bill }))
    })
}

pub(super) fn confirm(answer: Answer) -> Answer {
    let (answer, mut receipt): (Answer, Receipt) = answer.take();
    receipt.is_confirmed = true;
    answer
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
