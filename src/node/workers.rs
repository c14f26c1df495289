//! A few threads for heavy work, so that it never delays a match.

use std::sync::Arc;
use std::time::Duration;

use tokio::sync::Semaphore;

use crate::catalogue::say;
use crate::protocol::Problem;

/// Long enough for a whole class to sign in at once on a slow machine.
const MAX_WAIT: Duration = Duration::from_secs(15);

/// Clones share the threads.
#[derive(Clone)]
pub struct Workers {
    /// The limit that a refusal names.
    name: &'static str,
    threads: Arc<Semaphore>,
}

impl Workers {
    pub fn new(name: &'static str, threads: usize) -> Self {
        Self { name, threads: Arc::new(Semaphore::new(threads)) }
    }

    pub async fn run<T: Send + 'static>(
        &self,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> Result<T, Problem> {
        let thread = tokio::time::timeout(MAX_WAIT, self.threads.clone().acquire_owned()).await;
        let thread =
            thread.map_err(|_| Problem::limited(self.name, say!("limit.busy"), MAX_WAIT))?;
        let done = tokio::task::spawn_blocking(move || {
            let _held_even_if_the_caller_leaves = thread;
            work()
        });
        done.await.map_err(|_| Problem::unavailable())
    }
}
