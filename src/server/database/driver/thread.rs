//! A SQLite connection with a thread of its own. Passed around a pool of threads, it would leave
//! half a megabyte in the allocator of each.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, mpsc};
use std::thread::{Builder, JoinHandle};

use parking_lot::Mutex;
use rusqlite::Connection;
use tokio::sync::oneshot;

use crate::server::database::error::{Error, Result};

pub type Shared = Arc<Mutex<Connection>>;
type Work = Box<dyn FnOnce() + Send>;

pub struct Thread {
    pub connection: Shared,
    // Fields are dropped in order: the thread ends when its queue closes.
    queue: mpsc::Sender<Work>,
    _joined: Joined,
}

/// So that the connection is closed, and the log tidied away, before the process ends.
struct Joined(Option<JoinHandle<()>>);

impl Drop for Joined {
    fn drop(&mut self) {
        let _ = self.0.take().map(JoinHandle::join);
    }
}

impl Thread {
    pub fn start(connection: Connection) -> Result<Self> {
        let (queue, waiting) = mpsc::channel::<Work>();
        let serve =
            || waiting.into_iter().for_each(|work| drop(catch_unwind(AssertUnwindSafe(work))));
        let thread = Builder::new().name("sqlite".into()).spawn(serve);
        let thread = thread.map_err(|cause| Error::Unusable(cause.to_string()))?;
        Ok(Self { connection: Arc::new(connection.into()), queue, _joined: Joined(Some(thread)) })
    }

    /// Does work after all that was asked for before, even if the caller stops waiting. So callers
    /// must bound how much they ask for.
    pub async fn run<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Shared) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let ((done, answer), connection) = (oneshot::channel(), self.connection.clone());
        let _ = self.queue.send(Box::new(move || drop(done.send(work(&connection)))));
        answer.await.map_err(|_| Error::Unusable("a query panicked".into()))?
    }
}
