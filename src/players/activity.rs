//! How much the site is used, for its moderators and for the log.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use parking_lot::Mutex;
use tokio::time::Instant;

use super::Online;
use crate::matches::Matches;
use crate::metrics::Metrics;
use crate::node::ServiceClock;
use crate::protocol::SiteStatus;
use crate::referee::Millis;
use crate::store::{self, CENSUS_LASTS, Census, Footprint, Store};

const DAY: Millis = 24 * 3_600_000;
const DAYS_SHOWN: Millis = 7;
/// For each node. The newest are listed, since trouble mostly comes from new guests.
const MOST_LISTED: usize = 500;
const RENEWAL: Duration = Duration::from_millis(CENSUS_LASTS as u64 * 2 / 3);

pub struct Activity {
    store: Arc<Store>,
    clock: Arc<ServiceClock>,
    metrics: Arc<Metrics>,
    online: Arc<Online>,
    /// What other nodes were last told, and when.
    reported: Mutex<(Census, Instant)>,
    moves_logged: AtomicU64,
}

impl Activity {
    pub fn start(matches: &Matches, online: Arc<Online>) -> Arc<Self> {
        let Matches { store, clock, metrics, tasks, .. } = matches;
        let activity = Arc::new(Self {
            store: store.clone(),
            clock: clock.clone(),
            metrics: metrics.clone(),
            online,
            reported: Mutex::new((Census::default(), Instant::now())),
            moves_logged: AtomicU64::default(),
        });
        tasks.every(Duration::from_mins(15), &activity, Self::log);
        if store.is_shared() {
            tasks.every(Duration::from_secs(3), &activity, Self::report);
        }
        activity
    }

    /// Of every node, the newest player first.
    pub(super) async fn census(&self) -> store::Result<Census> {
        let mut census = self.own();
        if self.store.is_shared() {
            let elsewhere = self.store.census_elsewhere().await?;
            census.players += elsewhere.players;
            census.newest.extend(elsewhere.newest);
            census.newest.sort_unstable_by(|a, b| b.cmp(a));
            census.newest.dedup();
        }
        Ok(census)
    }

    pub(super) async fn status(&self) -> store::Result<SiteStatus> {
        let (today, mut matches_by_day) = (self.clock.now().wall / DAY, Vec::new());
        for day in (0..DAYS_SHOWN).map(|ago| today - ago) {
            matches_by_day.push(self.store.count_matches(day * DAY..(day + 1) * DAY).await?);
        }
        let Footprint { bytes, backed_up_at } = self.store.footprint().await?;
        Ok(SiteStatus {
            online: self.census().await?.players,
            open_reports: self.store.open_complaints().await?,
            matches_by_day,
            database_bytes: bytes,
            backed_up_at,
        })
    }

    /// Tells other nodes who is online here, if that has changed or would soon be forgotten.
    pub async fn report(self: Arc<Self>) -> store::Result<()> {
        let (own, (told, at)) = (self.own(), self.reported.lock().clone());
        if self.store.is_shared() && (own != told || (own.players > 0 && at.elapsed() > RENEWAL)) {
            self.store.report_census(own.clone()).await?;
            *self.reported.lock() = (own, Instant::now());
        }
        Ok(())
    }

    fn own(&self) -> Census {
        let mut newest = self.online.players();
        let players = newest.len() as u32;
        newest.sort_unstable_by(|a, b| b.cmp(a));
        newest.truncate(MOST_LISTED);
        newest.shrink_to_fit();
        Census { players, newest }
    }

    async fn log(self: Arc<Self>) -> store::Result<()> {
        let open_reports = self.store.open_complaints().await?;
        let (players, matches) = (self.own().players, self.metrics.matches.get());
        let moves = self.metrics.moves.get();
        let moves = moves - self.moves_logged.swap(moves, Relaxed);
        tracing::info!(players, matches, moves, open_reports, "activity");
        Ok(())
    }
}
