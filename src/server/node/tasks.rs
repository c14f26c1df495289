//! A node's background tasks, which stop together.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::SeqCst;
use std::time::Duration;

use tokio::runtime::Handle;
use tokio::sync::Notify;
use tokio::time::{sleep, timeout};
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

use crate::server::database;

/// A job that is asked for early still waits this long, so that requests share it.
const SHORTEST_PAUSE: Duration = Duration::from_millis(20);
/// Failures in a row that pass without a warning, unless the job runs rarely.
const TOLERATED: u32 = 2;
const RARE: Duration = Duration::from_secs(60);

#[derive(Clone)]
pub struct Tasks {
    tracker: TaskTracker,
    stopping: CancellationToken,
    /// The same, for those who ask too often to take the token's lock.
    is_stopping: Arc<AtomicBool>,

    /// A change can be published, and so start a task, from a thread of the database's.
    runtime: Handle,
}

impl Default for Tasks {
    fn default() -> Self {
        Self {
            tracker: TaskTracker::new(),
            stopping: CancellationToken::new(),
            is_stopping: Arc::default(),
            runtime: Handle::current(),
        }
    }
}

impl Tasks {
    /// The task must end by itself once [`Tasks::is_stopping`].
    pub fn spawn(&self, task: impl Future<Output = ()> + Send + 'static) {
        self.tracker.spawn_on(task, &self.runtime);
    }

    /// The task is dropped when the node stops.
    pub fn until_stopped(&self, task: impl Future<Output: Send> + Send + 'static) {
        // A token of its own, since each waking takes the token's lock.
        self.tracker
            .spawn_on(self.stopping.child_token().run_until_cancelled_owned(task), &self.runtime);
    }

    pub fn when_stopping(&self, act: impl FnOnce() + Send + 'static) {
        let stopping = self.stopping.clone();
        self.spawn(async move {
            stopping.cancelled().await;
            act();
        });
    }

    /// Runs a service's job now, and again after each `period`.
    pub fn every<S: Send + Sync + 'static, Run: Future<Output = database::Result<()>> + Send>(
        &self,
        period: Duration,
        service: &Arc<S>,
        job: impl Fn(Arc<S>) -> Run + Send + 'static,
    ) {
        self.repeat(period, None, service.clone(), job);
    }

    /// As [`Tasks::every`], but sooner whenever `asked` is notified.
    pub fn every_or_when<
        S: Send + Sync + 'static,
        Run: Future<Output = database::Result<()>> + Send,
    >(
        &self,
        period: Duration,
        asked: &Arc<Notify>,
        service: &Arc<S>,
        job: impl Fn(Arc<S>) -> Run + Send + 'static,
    ) {
        self.repeat(period, Some(asked.clone()), service.clone(), job);
    }

    fn repeat<S: Send + Sync + 'static, Run: Future<Output = database::Result<()>> + Send>(
        &self,
        period: Duration,
        asked: Option<Arc<Notify>>,
        service: Arc<S>,
        job: impl Fn(Arc<S>) -> Run + Send + 'static,
    ) {
        self.until_stopped(async move {
            let name = std::any::type_name_of_val(&job);
            let (tolerated, mut failures) = (if period < RARE { TOLERATED } else { 0 }, 0_u32);
            loop {
                match job(service.clone()).await {
                    Ok(()) if std::mem::take(&mut failures) > tolerated => {
                        tracing::info!(job = name, "a job works again");
                    }
                    // The store reports an outage once, and not for every job.
                    Ok(()) | Err(database::Error::Down) => {}
                    Err(cause) => {
                        if failures == tolerated {
                            tracing::warn!(job = name, %cause, "a job is failing");
                        }
                        failures = failures.saturating_add(1);
                        tracing::debug!(job = name, %cause, "a job failed, and will be tried again");
                    }
                }
                match &asked {
                    Some(asked) => {
                        sleep(SHORTEST_PAUSE).await;
                        let _ = timeout(period - SHORTEST_PAUSE, asked.notified()).await;
                    }
                    None => sleep(period).await,
                }
            }
        });
    }

    pub fn is_stopping(&self) -> bool {
        self.is_stopping.load(SeqCst)
    }

    pub fn stop(&self) {
        self.is_stopping.store(true, SeqCst);
        self.stopping.cancel();
    }

    pub async fn stop_and_wait(&self) {
        self.stop();
        self.tracker.close();
        self.tracker.wait().await;
    }
}
