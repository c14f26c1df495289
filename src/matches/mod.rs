//! Matches: making them, playing them and listing them.
//!
//! A match that anyone follows, or in which the server must soon act, is in memory with a task of
//! its own. Requests reach the task through its mailbox.

mod challenge;
mod cluster;
mod creation;
mod directory;
pub mod items;
mod lists;
mod mailbox;
mod making;
mod news;
mod rank;
mod sweep;
mod task;
pub mod view;

use std::sync::Arc;

pub use cluster::Cluster;
pub use creation::{
    CreateLimits, Creation, Made, check_key, check_may_play_rated, difficulty, duel, time_control,
};
pub use directory::Directory;
pub use lists::Lists;
pub use mailbox::{Mail, Signal};
pub use making::{Plan, make};
pub use task::{Line, MatchRequest};
use uuid::Uuid;

use crate::catalogue::say;
use crate::metrics::Metrics;
use crate::node::{Bus, Client, Inboxes, Reply, ServiceClock, Storage, Tasks, WHEN_FULL};
use crate::protocol::{ChatLine, Problem};
use crate::store::{Record, Store};

/// The matches in memory, and what their tasks need.
pub struct Matches {
    pub store: Arc<Store>,
    pub clock: Arc<ServiceClock>,
    pub bus: Bus,
    pub directory: Arc<Directory>,
    pub cluster: Arc<Cluster>,
    pub inboxes: Arc<Inboxes>,
    pub storage: Arc<Storage>,
    pub metrics: Arc<Metrics>,
    pub tasks: Tasks,
    pub relays_chat: bool,
    pub rate_limits: bool,
}

impl Matches {
    /// Queues a request, bringing the match into memory if it is not there. `known` saves loading
    /// a match that has just been created.
    pub fn post(
        self: &Arc<Self>,
        id: Uuid,
        known: Option<Record>,
        mut reply: Reply,
        request: MatchRequest,
    ) {
        if request.has_long_answer() {
            reply.expect_long_answer();
        }
        self.wake(id, known, Mail::Request(reply, request));
    }

    /// The chat that is open to a socket. `None` if the match cannot be read.
    pub async fn transcript(
        self: &Arc<Self>,
        id: Uuid,
        client: Arc<Client>,
    ) -> Option<Vec<ChatLine>> {
        let (asker, answer) = tokio::sync::oneshot::channel();
        self.wake(id, None, Mail::Transcript(client, asker));
        answer.await.ok()
    }

    fn wake(self: &Arc<Self>, id: Uuid, known: Option<Record>, mail: Mail) {
        if let Some(mailbox) = self.directory.deliver_or_open(id, mail) {
            self.tasks.spawn(task::run(self.clone(), id, mailbox, known.map(Box::new)));
        }
    }

    /// Checks that a socket may follow one more match. At the limit it stops following its oldest
    /// finished one, so that a program can play on and on without sending `unwatch`.
    fn make_space(&self, client: &Arc<Client>, id: Option<Uuid>) -> Result<(), Problem> {
        let most = if self.rate_limits { 128 } else { 4_096 };
        if client.following_besides(id) < most {
            return Ok(());
        }
        let is_over = |id: &Uuid| self.directory.overview(*id).is_none_or(|other| other.finished);
        let Some(oldest) = client.following().into_iter().find(is_over) else {
            let reason = say!("limit.matches_per_socket", most);
            return Err(Problem::limited("matches_per_socket", reason, WHEN_FULL));
        };
        client.unfollow(oldest);
        self.directory.deliver(oldest, Mail::Leave(client.clone()));
        Ok(())
    }
}
