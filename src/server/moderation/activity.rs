//! How much the site is used, for its moderators and for the log.

use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use uuid::Uuid;

use super::ModerationStore;
use crate::server::database;
use crate::server::database::Footprint;
use crate::server::node::Node;
use crate::server::players::Online;
use crate::server::protocol::SiteStatus;
use crate::server::time::Millis;

const DAY: Millis = 24 * 3_600_000;
const DAYS_SHOWN: Millis = 7;
/// For each node. The newest are listed, since trouble mostly comes from new guests.
const MOST_LISTED: usize = 500;
/// Its subject of presence.
const ONLINE: Uuid = Uuid::from_u128(3);

/// How many players are online, and the newest of them.
#[derive(Serialize, Deserialize)]
pub struct Census {
    pub players: u32,
    pub newest: Vec<Uuid>,
}

pub struct Activity {
    node: Arc<Node>,
    store: ModerationStore,
    online: Arc<Online>,
    moves_logged: AtomicU64,
}

impl Activity {
    pub fn start(node: &Arc<Node>, store: ModerationStore, online: Arc<Online>) -> Arc<Self> {
        let activity = Arc::new(Self {
            node: node.clone(),
            store,
            online,
            moves_logged: AtomicU64::default(),
        });
        node.tasks.every(Duration::from_mins(15), &activity, Self::log);
        activity
    }

    /// Of every node, the newest player first.
    pub(super) async fn census(&self) -> database::Result<Census> {
        let mut census = self.own();
        for elsewhere in self.node.presence.elsewhere::<Census>(ONLINE).await? {
            census.players += elsewhere.players;
            census.newest.extend(elsewhere.newest);
            census.newest.sort_unstable_by(|a, b| b.cmp(a));
            census.newest.dedup();
        }
        Ok(census)
    }

    pub(super) async fn status(&self) -> database::Result<SiteStatus> {
        let (today, mut matches_by_day) = (self.node.clock.now().wall / DAY, Vec::new());
        for day in (0..DAYS_SHOWN).map(|ago| today - ago) {
            matches_by_day
                .push(self.store.matches.count_matches(day * DAY..(day + 1) * DAY).await?);
        }
        let Footprint { bytes, backed_up_at } = self.node.database.footprint().await?;
        Ok(SiteStatus {
            online: self.census().await?.players,
            open_reports: self.store.open_reports().await?,
            matches_by_day,
            database_bytes: bytes,
            backed_up_at,
        })
    }

    /// Tells other nodes who is online here.
    pub fn report(&self) {
        self.node.presence.set(ONLINE, Some(self.own()).filter(|own| own.players > 0));
    }

    fn own(&self) -> Census {
        let mut newest = self.online.players();
        let players = newest.len() as u32;
        if newest.len() > MOST_LISTED {
            newest.select_nth_unstable_by(MOST_LISTED, |a, b| b.cmp(a));
            newest.truncate(MOST_LISTED);
        }
        newest.sort_unstable_by(|a, b| b.cmp(a));
        Census { players, newest }
    }

    async fn log(self: Arc<Self>) -> database::Result<()> {
        let open_reports = self.store.open_reports().await?;
        let (players, matches) = (self.own().players, self.node.metrics.matches.get());
        let moves = self.node.metrics.moves.get();
        let moves = moves - self.moves_logged.swap(moves, Relaxed);
        tracing::info!(players, matches, moves, open_reports, "activity");
        Ok(())
    }
}
