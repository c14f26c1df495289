//! Matches: making them, playing them and listing them.
//!
//! A match that anyone follows, or in which the server must soon act, is in memory with a task of
//! its own. Requests reach the task through its mailbox. A broadcast is serialised once and put on
//! each follower's queue, which never makes the task wait. A follower whose queue is full is
//! skipped, and gets the whole match when it drains.
//!
//! When a commit fails or takes too long, it may still have landed. The task waits for this node's
//! earlier writes to settle, reads the log's tail and announces what it finds. On PostgreSQL it also
//! reads the tail before a refusal or a requested snapshot, since another node may be ahead.
//!
//! A duel has no log of its own. Its first leg holds the second's start, unseen, and ends with a
//! `Continued` event that is stored together with the second leg, which holds the first's score. So
//! only one second leg can land, and the result follows from the leg that ends the duel.

mod challenge;
mod chat;
mod creation;
mod directory;
mod hooks;
mod lists;
mod mailbox;
mod making;
mod news;
mod rank;
pub mod referee;
mod refusals;
mod store;
mod sweep;
mod task;
pub mod view;

use std::sync::Arc;
use std::time::Duration;

pub use creation::{Made, check_key, check_may_play_rated, difficulty, duel, time_control};
pub use directory::Directory;
pub use hooks::{AllMatchHooks, Hooks, MatchHooks, Watcher};
pub use mailbox::{Mail, Signal};
pub use making::{PairingTerms, Plan, make};
pub use referee::{
    Cell, Duel, Event, Match, Moment, Occupant, Origin, Purpose, Refusal, Setup, Showing,
};
#[cfg(test)]
pub use store::Appended;
#[cfg(any(test, fuzzing))]
pub use store::encoding;
pub use store::{
    Coded, Created, Cursor, ERASE_CHAT, List, Listing, Loaded, MOVED, MatchStore, NewMatch,
    PROGRESS, Person, PresenceReport, Record, Scope, Section, TIMED_MATCHES, TRIAL_EVENT, UNSHOWN,
    backfill_summaries, decode_duel, encode_duel, hasten_matches, insert_match, load_match,
    load_page,
};
pub use task::{Line, MatchRequest};
use uuid::Uuid;
pub use view::{masked, player};

use crate::catalogue::say;
use crate::server::database;
use crate::server::node::{Client, Node, Reply, WHEN_FULL};
use crate::server::players::PlayerStore;
use crate::server::protocol::{ChatLine, Problem};

/// A task that takes longer is waiting for the database.
const ANSWER_WITHIN: Duration = Duration::from_millis(100);

/// The matches in memory, and what their tasks need.
pub struct Matches {
    pub node: Arc<Node>,
    pub store: MatchStore,
    pub players: PlayerStore,
    pub directory: Arc<Directory>,
    pub watcher: Arc<dyn Watcher>,
    pub allows_chat: bool,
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

    /// In the order given, without any that cannot be read. Those in memory need no read.
    pub async fn records(&self, ids: Vec<Uuid>) -> database::Result<Vec<Record>> {
        let ask = |&id: &Uuid| {
            let (asker, answer) = tokio::sync::oneshot::channel();
            self.directory.deliver(id, Mail::Record(asker));
            tokio::time::timeout(ANSWER_WITHIN, answer)
        };
        let answers = futures_util::future::join_all(ids.iter().map(ask)).await;
        let mut records = Vec::from_iter(answers.into_iter().flatten().flatten());
        let missing = Vec::from_iter(
            ids.iter().copied().filter(|&id| records.iter().all(|own| own.id != id)),
        );
        if !missing.is_empty() {
            records.extend(self.store.load_all(missing).await?);
        }
        records.sort_by_key(|record| ids.iter().position(|&id| id == record.id));
        Ok(records)
    }

    fn wake(self: &Arc<Self>, id: Uuid, known: Option<Record>, mail: Mail) {
        if let Some(mailbox) = self.directory.deliver_or_open(id, mail) {
            self.node.tasks.spawn(task::run(self.clone(), id, mailbox, known.map(Box::new)));
        }
    }

    /// Checks that a socket may follow one more match. At the limit it stops following its oldest
    /// finished one, so that a program can play on and on without sending `unwatch`.
    fn make_space(&self, client: &Arc<Client>, id: Option<Uuid>) -> Result<(), Problem> {
        let most = if self.node.budget.is_enforced { 128 } else { 4_096 };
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
