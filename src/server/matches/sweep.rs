//! What matches need although nobody asks: the time kept, and a look at those that are due.
//!
//! A match's summary holds a due time, which may be early but is never late. So a clock runs out, a
//! bot moves and an invitation expires even if no node has the match in memory.

use std::sync::Arc;
use std::time::Duration;

use super::mailbox::Overview;
use super::{Mail, Matches, PROGRESS, Signal, rank};
use crate::server::database;
use crate::server::players::{CLASS_GONE, FOLLOWER_CHANGED, PLAYER};
use crate::server::time::{Millis, Now};

const PERIOD: Duration = Duration::from_millis(200);
/// How long a node that has a match in memory gets to act, before every node tries.
const GRACE: Millis = 1_250;
const HEADS_AT_ONCE: usize = 2_000;

impl Matches {
    pub async fn start(self) -> database::Result<Arc<Self>> {
        let matches = Arc::new(self);
        // A cluster finds who was cut off from what its dead nodes left behind.
        if !matches.node.database.is_shared() {
            let now = matches.node.clock.now().service;
            for id in matches.store.timed().await? {
                matches.wake(id, None, Mail::Restarted(now));
            }
        }
        matches.node.tasks.every(PERIOD, &matches, Self::pulse);
        matches.node.tasks.every(PERIOD, &matches, Self::sweep);
        matches.node.tasks.every(Duration::from_secs(5), &matches, Self::find_stalled);
        let (all, followed) = (matches.clone(), matches.clone());
        matches.node.tasks.when_stopping(move || all.directory.signal_each(Signal::Look, |_| true));
        matches.node.database.changes.listen(FOLLOWER_CHANGED, move |id| {
            id.into_iter()
                .for_each(|id| followed.directory.deliver(id, Mail::Signal(Signal::Resend)));
        });
        let shown = matches.clone();
        matches.node.database.changes.listen_to_caused(PROGRESS, move |player, (id, seq)| {
            if shown.watcher.wants(player) {
                shown.wake(id, None, Mail::Show(player, seq));
            }
        });
        matches.node.on_change(PLAYER, &matches, async |all, changed| {
            all.directory.signal_each(Signal::Renamed, |own| {
                own.players.iter().flatten().any(|&id| changed.includes(id))
            });
            Ok(())
        });
        // Its legs' players are no longer pupils.
        matches.node.on_change(CLASS_GONE, &matches, async |all, gone| {
            all.directory
                .signal_each(Signal::Renamed, |own| own.class.is_some_and(|id| gone.includes(id)));
            Ok(())
        });
        Ok(matches)
    }

    /// Wakes the matches in memory that have fallen behind the database, whatever the bus has lost.
    pub async fn check_heads(&self) -> database::Result<()> {
        for ids in self.directory.collect(|id, _| Some(id)).chunks(HEADS_AT_ONCE) {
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

    /// Keeps the time, and tells the followers of timed matches when it stops and starts.
    async fn pulse(self: Arc<Self>) -> database::Result<()> {
        let result = self.node.clock.refresh_if_older(Duration::ZERO).await;
        if self.node.clock.note_outage(result.is_err()) {
            self.directory.signal_each(Signal::Resend, |overview| overview.on_the_clock);
            self.node.presence.renew_now();
        }
        result
    }

    /// Has the matches in which play has stopped lower their rank.
    async fn find_stalled(self: Arc<Self>) -> database::Result<()> {
        let wall = self.node.clock.now().wall;
        self.directory.signal_each(Signal::Look, |overview| {
            overview.lively_from.is_some_and(|then| !rank::is_recent(then, wall))
        });
        Ok(())
    }

    /// Wakes the matches that need the server to act, wherever they were last in memory.
    async fn sweep(self: Arc<Self>) -> database::Result<()> {
        if !self.node.database.is_writable() {
            return Ok(());
        }
        let now = self.node.clock.now();
        let by = Now { wall: now.wall - GRACE, service: now.service - GRACE, ..now };
        for id in self.store.overdue(by).await? {
            self.wake(id, None, Mail::Signal(Signal::Overdue));
        }
        Ok(())
    }
}
