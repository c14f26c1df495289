//! What the hall does by itself, again and again.

use std::sync::Arc;
use std::time::Duration;

use tokio::sync::Notify;
use tokio::time::sleep;

use super::bus::Notice;
use super::room::Signal;
use super::{Hall, lobby};
use crate::referee::{Millis, Now};
use crate::store;

const PULSE: Duration = Duration::from_millis(200);
const SECOND: Duration = Duration::from_secs(1);
/// A round that is asked for early still waits this long, so that requests share it.
const BREATHER: Duration = Duration::from_millis(20);
/// How long a node that has a match in memory gets to act, before every node tries.
const SWEEP_GRACE: Millis = 1_250;

pub fn start(hall: &Arc<Hall>) {
    every(hall, PULSE, |_| None, |hall| async move { hall.pulse().await });
    every(hall, PULSE, |_| None, |hall| async move { hall.sweep().await });
    every(hall, lobby::PERIOD, |_| None, |hall| async move { hall.push_lobby().await });
    every(
        hall,
        SECOND,
        |hall| Some(&hall.seeks.changed),
        |hall| async move { hall.settle_seeks().await },
    );
    every(
        hall,
        SECOND,
        |hall| Some(&hall.players.changed),
        |hall| async move { hall.follow_player_changes().await },
    );
    every(
        hall,
        30 * SECOND,
        |_| None,
        |hall| async move {
            hall.limits.forget_idle();
            hall.store.forget_dead_nodes().await
        },
    );
    if hall.is_shared() {
        every(hall, SECOND, |_| None, |hall| async move { hall.check_heads().await });
        every(hall, 5 * SECOND, |_| None, |hall| async move { hall.count_nodes().await });
        every(
            hall,
            SECOND,
            |hall| Some(&hall.register.changed),
            |hall| async move { hall.report_attendance().await },
        );
    }
    if let Some(retention) = hall.settings.retention {
        every(
            hall,
            3_600 * SECOND,
            |_| None,
            move |hall| async move { hall.prune(retention).await },
        );
    }
    if let Some(bus) = &hall.bus {
        let (listening, closing) = (hall.clone(), hall.closing.clone());
        let listener = bus.listen(None, move |notice| match notice {
            Notice::Seeks => listening.seeks.changed.notify_one(),
            Notice::Players => listening.players.changed.notify_one(),
        });
        hall.tasks.spawn(async move { closing.run_until_cancelled(listener).await });
    }
}

/// Runs `round` now, and then after each `period`, or sooner when `asked` is notified.
fn every<Round: Future<Output = store::Result<()>> + Send>(
    hall: &Arc<Hall>,
    period: Duration,
    asked: fn(&Hall) -> Option<&Notify>,
    round: impl Fn(Arc<Hall>) -> Round + Send + 'static,
) {
    let own = hall.clone();
    let rounds = async move {
        loop {
            if let Err(cause) = round(own.clone()).await {
                tracing::debug!(%cause, "a round failed, and will be tried again");
            }
            match asked(&own) {
                Some(asked) => {
                    sleep(BREATHER).await;
                    let _ = tokio::time::timeout(period - BREATHER, asked.notified()).await;
                }
                None => sleep(period).await,
            }
        }
    };
    hall.tasks.spawn(hall.closing.clone().run_until_cancelled_owned(rounds));
}

impl Hall {
    /// Keeps the time, and tells the followers of timed matches when it stops and starts.
    async fn pulse(&self) -> store::Result<()> {
        let result = self.clock.refresh_if_older(Duration::ZERO, &self.store).await;
        if self.clock.note_outage(result.is_err()) {
            self.rooms.signal_each(Signal::Resend, |room| room.on_the_clock);
        }
        result
    }

    /// Wakes the matches that need the server to act, wherever they were last in memory.
    async fn sweep(self: &Arc<Self>) -> store::Result<()> {
        if !self.is_ready() {
            return Ok(());
        }
        let Now { wall, service } = self.clock.now();
        let by = Now { wall: wall - SWEEP_GRACE, service: service - SWEEP_GRACE };
        self.store.overdue(by).await?.into_iter().for_each(|id| self.wake(id, Signal::Overdue));
        Ok(())
    }

    async fn prune(&self, retention: Duration) -> store::Result<()> {
        self.see_connected_players().await?;
        let retention = Millis::try_from(retention.as_millis()).unwrap_or(Millis::MAX);
        match self.store.prune(self.clock.now().wall.saturating_sub(retention)).await {
            Ok(0) => {}
            Ok(guests) => tracing::info!(guests, "deleted guests past the retention period"),
            Err(cause) => tracing::warn!(%cause, "pruning failed, and will be tried in an hour"),
        }
        Ok(())
    }
}
