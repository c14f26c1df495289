//! What matches need although nobody asks: the time kept, and a look at those that are due.

use std::sync::Arc;
use std::time::Duration;

use super::{Mail, Matches, Signal};
use crate::referee::{Millis, Now};
use crate::store;

const PERIOD: Duration = Duration::from_millis(200);
/// How long a node that has a match in memory gets to act, before every node tries.
const GRACE: Millis = 1_250;

impl Matches {
    pub fn start(self) -> Arc<Self> {
        let matches = Arc::new(self);
        matches.tasks.every(PERIOD, &matches, Self::pulse);
        matches.tasks.every(PERIOD, &matches, Self::sweep);
        let directory = matches.directory.clone();
        matches.tasks.when_stopping(move || directory.signal_each(Signal::Stop, |_| true));
        matches
    }

    /// Keeps the time, and tells the followers of timed matches when it stops and starts.
    async fn pulse(self: Arc<Self>) -> store::Result<()> {
        let result = self.clock.refresh_if_older(Duration::ZERO).await;
        if self.clock.note_outage(result.is_err()) {
            self.directory.signal_each(Signal::Resend, |overview| overview.on_the_clock);
        }
        result
    }

    /// Wakes the matches that need the server to act, wherever they were last in memory.
    async fn sweep(self: Arc<Self>) -> store::Result<()> {
        if !self.store.is_writable() {
            return Ok(());
        }
        let Now { wall, service } = self.clock.now();
        for id in self.store.overdue(Now { wall: wall - GRACE, service: service - GRACE }).await? {
            self.wake(id, None, Mail::Signal(Signal::Overdue));
        }
        Ok(())
    }
}
