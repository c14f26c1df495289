//! Deleting guests who have stayed away too long.

use std::sync::Arc;
use std::time::Duration;

use super::Online;
use crate::node::{ServiceClock, Tasks};
use crate::referee::Millis;
use crate::store::{self, Store};

pub struct Retention {
    pub store: Arc<Store>,
    pub clock: Arc<ServiceClock>,
    pub online: Arc<Online>,
    pub period: Duration,
}

impl Retention {
    pub fn start(self, tasks: &Tasks) {
        tasks.every(Duration::from_hours(1), &Arc::new(self), Self::prune);
    }

    async fn prune(self: Arc<Self>) -> store::Result<()> {
        self.online.see_everyone().await?;
        let period = Millis::try_from(self.period.as_millis()).unwrap_or(Millis::MAX);
        match self.store.prune(self.clock.now().wall.saturating_sub(period)).await {
            Ok(0) => {}
            Ok(guests) => tracing::info!(guests, "deleted guests past the retention period"),
            Err(cause) => tracing::warn!(%cause, "pruning failed, and will be tried in an hour"),
        }
        Ok(())
    }
}
