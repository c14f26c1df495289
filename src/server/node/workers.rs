//! A few threads for heavy work, so that it never delays a match. They serve addresses in turn.

use std::sync::Arc;
use std::time::Duration;

use crate::catalogue::say;
use crate::server::database::{Turn, Turns};
use crate::server::protocol::Problem;

/// Long enough for a whole class to sign in at once on a slow machine.
const MAX_WAIT: Duration = Duration::from_secs(15);

/// Clones share the threads.
#[derive(Clone)]
pub struct Workers {
    /// The limit that a refusal names.
    name: &'static str,
    threads: Arc<Turns>,
}

impl Workers {
    pub fn new(name: &'static str, threads: usize) -> Self {
        Self { name, threads: Arc::new(Turns::new(threads)) }
    }

    pub async fn run<T: Send + 'static>(
        &self,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> Result<T, Problem> {
        let turn = tokio::time::timeout(MAX_WAIT, self.threads.take()).await;
        spawn(turn.map_err(|_| Problem::limited(self.name, say!("limit.busy"), MAX_WAIT))?, work)
            .await
    }

    /// However long the queue is.
    pub async fn run_when_free<T: Send + 'static>(
        &self,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> Result<T, Problem> {
        spawn(self.threads.take().await, work).await
    }
}

async fn spawn<T: Send + 'static>(
    turn: Turn,
    work: impl FnOnce() -> T + Send + 'static,
) -> Result<T, Problem> {
    let done = tokio::task::spawn_blocking(move || {
        let _held_even_if_the_caller_leaves = turn;
        work()
    });
    done.await.map_err(|_| Problem::unavailable())
}
