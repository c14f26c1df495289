//! Deleting guests who have stayed away too long.

use std::sync::Arc;
use std::time::Duration;

use super::ModerationStore;
use crate::server::database;
use crate::server::node::{ServiceClock, Tasks};
use crate::server::players::Online;
use crate::server::time::Millis;

pub struct Retention {
    pub store: ModerationStore,
    pub clock: Arc<ServiceClock>,
    pub online: Arc<Online>,
    pub period: Duration,
}

impl Retention {
    pub fn start(self, tasks: &Tasks) {
        tasks.every(Duration::from_hours(1), &Arc::new(self), Self::prune);
    }

    async fn prune(self: Arc<Self>) -> database::Result<()> {
        // Whoever is connected has been seen, however long ago they said `hello`.
        self.online.refresh_players(self.online.players()).await?;
        let period = Millis::try_from(self.period.as_millis()).unwrap_or(Millis::MAX);
        match self.store.prune(self.clock.now().wall.saturating_sub(period)).await {
            Ok(0) => {}
            Ok(guests) => tracing::info!(guests, "deleted guests past the retention period"),
            Err(cause) => tracing::warn!(%cause, "pruning failed, and will be tried in an hour"),
        }
        Ok(())
    }
}
