//! What matches need although nobody asks: the time kept, and a look at those that are due.

use std::sync::Arc;
use std::time::Duration;

use super::{Mail, Matches, Signal, rank};
use crate::referee::{Millis, Now};
use crate::store;

const PERIOD: Duration = Duration::from_millis(200);
/// How long a node that has a match in memory gets to act, before every node tries.
const GRACE: Millis = 1_250;

impl Matches {
    pub async fn start(self) -> store::Result<Arc<Self>> {
        let matches = Arc::new(self);
        // A cluster finds who was cut off from what its dead nodes left behind.
        if !matches.store.is_shared() {
            let now = matches.clock.now().service;
            for id in matches.store.timed().await? {
                matches.wake(id, None, Mail::Restarted(now));
            }
        }
        matches.tasks.every(PERIOD, &matches, Self::pulse);
        matches.tasks.every(PERIOD, &matches, Self::sweep);
        matches.tasks.every(Duration::from_secs(5), &matches, Self::find_stalled);
        let directory = matches.directory.clone();
        matches.tasks.when_stopping(move || directory.signal_each(Signal::Look, |_| true));
        Ok(matches)
    }

    /// Keeps the time, and tells the followers of timed matches when it stops and starts.
    async fn pulse(self: Arc<Self>) -> store::Result<()> {
        let result = self.clock.refresh_if_older(Duration::ZERO).await;
        if self.clock.note_outage(result.is_err()) {
            self.directory.signal_each(Signal::Resend, |overview| overview.on_the_clock);
            self.cluster.renew_lease_now();
        }
        result
    }

    /// Has the matches in which play has stopped lower their rank.
    async fn find_stalled(self: Arc<Self>) -> store::Result<()> {
        let wall = self.clock.now().wall;
        self.directory.signal_each(Signal::Look, |overview| {
            overview.lively_from.is_some_and(|then| !rank::is_recent(then, wall))
        });
        Ok(())
    }

    /// Wakes the matches that need the server to act, wherever they were last in memory.
    async fn sweep(self: Arc<Self>) -> store::Result<()> {
        if !self.store.is_writable() {
            return Ok(());
        }
        let now = self.clock.now();
        let by = Now { wall: now.wall - GRACE, service: now.service - GRACE, ..now };
        for id in self.store.overdue(by).await? {
            self.wake(id, None, Mail::Signal(Signal::Overdue));
        }
        Ok(())
    }
}
