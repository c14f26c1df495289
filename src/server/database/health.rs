//! Finding an outage and its end, so that requests fail at once while it lasts.

use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use super::driver::{Driver, Job, Lane, untyped};
use super::error::{Error, Result};
use super::handle::Database;

/// Shorter than a request's, so that an outage is known before the next in the queue starts.
const PROBE_TIMEOUT: Duration = Duration::from_secs(2);

impl Database {
    /// Runs `read`, and then `write` if that `is_due`, on connections that no request can use up.
    /// After any failure, `trial` must succeed first, in a commit like any other.
    pub async fn pulse<T: Send + 'static>(
        &self,
        read: impl Job<T>,
        is_due: impl Fn(&T) -> bool,
        trial: impl Job<u64>,
        write: impl Job<T>,
    ) -> Result<T> {
        let mut result = self.probe(read).await;
        self.health.readable.store(result.is_ok(), Relaxed);
        if let Driver::Sqlite(sqlite) = &self.driver {
            result = sqlite.check_file().and(result);
        }
        let in_doubt = self.committer.take_failure() || !self.is_writable();
        if result.as_ref().is_ok_and(|found| in_doubt || is_due(found)) {
            let submit = |lane, job| Box::pin(self.committer.submit(lane, job));
            result = briefly(async {
                if in_doubt {
                    untyped(trial, |job| submit(Lane::Shared(self.node), job)).await?;
                }
                match &self.reserved {
                    Driver::Postgres(postgres) => postgres.run(write).await,
                    Driver::Sqlite(_) => untyped(write, |job| submit(Lane::Single, job)).await,
                }
            })
            .await;
        }
        match (self.health.writable.swap(result.is_ok(), Relaxed), &result) {
            (true, Err(cause)) => {
                tracing::error!(%cause, "cannot store moves; the clocks stand still")
            }
            (false, Ok(_)) => tracing::info!("storing moves again"),
            _ => {}
        }
        result
    }

    /// Reads even during an outage.
    pub async fn probe<T: Send + 'static>(&self, read: impl Job<T>) -> Result<T> {
        briefly(self.reserved.read(read)).await
    }

    /// Whether writes failed for want of room.
    pub fn is_disk_full(&self) -> bool {
        !self.is_writable() && self.committer.is_disk_full()
    }
}

async fn briefly<T>(work: impl Future<Output = Result<T>>) -> Result<T> {
    tokio::time::timeout(PROBE_TIMEOUT, work).await.unwrap_or(Err(Error::TimedOut))
}
