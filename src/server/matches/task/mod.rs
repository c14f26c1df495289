//! A match in memory: one task, which takes requests in turn, stores what they cause, and only
//! then tells the followers.

mod attendance;
mod chat;
mod followers;
mod log;
mod requests;
mod turns;
mod upkeep;

use std::panic::AssertUnwindSafe;
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use attendance::Whereabouts;
pub use chat::Line;
use followers::Followers;
use futures_util::FutureExt;
pub use requests::MatchRequest;
use tokio::time::{Instant, sleep};
use uuid::Uuid;

use super::mailbox::Mailbox;
use super::news::News;
use super::view::Conditions;
use super::{MOVED, Mail, Matches, PresenceReport, Record, Signal, UNSHOWN};
use crate::rules::Seat;
use crate::server::database;
use crate::server::metrics::Counted;
use crate::server::node::{Channel, CloseReason, Payer};
use crate::server::protocol::Problem;

/// The pause before trying again what the store failed to do.
const RETRY: Duration = Duration::from_millis(250);

struct MatchTask {
    matches: Arc<Matches>,
    mailbox: Arc<Mailbox>,
    record: Record,
    followers: Followers,
    chat: chat::History,
    whereabouts: Whereabouts,
    /// Whether the followers were last told that the clock is waiting for its player.
    shown_waiting: bool,
    /// Set by a change that the watcher has yet to see.
    is_unseen: bool,
    /// Whether the watcher has any use for a move that only passes the turn.
    are_turns_wanted: bool,

    /// The player who last asked for something, who pays for what is stored until another does.
    payer: Option<Arc<Payer>>,
    /// When this node last saw the match move on. Unlike the date, it cannot be set back.
    changed_at: Instant,
    /// Set when a commit or a read has failed, so that the log may hold more than `record`.
    in_doubt: bool,
    /// Set when the log holds an event that this node cannot read.
    unreadable: bool,
    /// When the last read of the log began. The record is as new as any request from before then.
    read_at: Instant,
    retry_at: Option<Instant>,
}

impl Drop for MatchTask {
    fn drop(&mut self) {
        // Followers remain only after a panic, at shutdown, or when the log has turned unreadable.
        // Coming back reloads the match, perhaps on a node that can read it.
        self.followers.clients().for_each(|client| client.dismiss(CloseReason::Reconnect));
        if self.mailbox.overview().here != PresenceReport::default() {
            PresenceReport::default().publish(self.record.id, &self.matches.node.presence);
        }
    }
}

/// A match's whole life in memory. `known` saves loading a match that has just been created.
pub async fn run(
    matches: Arc<Matches>,
    id: Uuid,
    mailbox: Arc<Mailbox>,
    known: Option<Box<Record>>,
) {
    let heard = mailbox.clone();
    let _subscription =
        matches.node.bus.listen(Channel::About(id), move |news| heard.deliver(Mail::News(news)));
    let _counted = Counted::new(&matches.node.metrics.matches);
    let life = async {
        let mut task = match Box::pin(MatchTask::load(&matches, id, &mailbox, known)).await {
            Ok(task) => task,
            Err(problem) => return refuse_all(&matches, id, &mailbox, &problem),
        };
        task.serve().await;
    };
    if AssertUnwindSafe(life).catch_unwind().await.is_err() {
        tracing::error!("the task of match {id} panicked; its followers will reconnect");
        matches.node.metrics.panics.inc();
    }
    matches.directory.evict(id, &mailbox);
    if mailbox.is_relied_on() && !mailbox.overview().finished {
        matches.node.database.changes.publish_here(MOVED, id);
    }
}

fn refuse_all(matches: &Matches, id: Uuid, mailbox: &Mailbox, problem: &Problem) {
    while !matches.directory.close_if_idle(id) {
        match mailbox.take() {
            Some(Mail::Request(reply, _)) => reply.send(Err(problem.clone())),
            Some(Mail::Show(player, _)) => {
                matches.node.database.changes.publish_here(UNSHOWN, player)
            }
            _ => {}
        }
    }
}

impl MatchTask {
    async fn load(
        matches: &Arc<Matches>,
        id: Uuid,
        mailbox: &Arc<Mailbox>,
        known: Option<Box<Record>>,
    ) -> Result<Box<Self>, Problem> {
        let (is_new, read_at) = (known.is_some(), Instant::now());
        let record = match known {
            Some(record) => *record,
            None => matches.store.load(id).await?.ok_or_else(Problem::no_such_match)?,
        };
        // An outage that is still going on concerns this match too.
        let lapse_seen =
            if matches.node.database.is_writable() { matches.node.clock.lapsed_at() } else { 0 };
        let mut task = Box::new(Self {
            matches: matches.clone(),
            mailbox: mailbox.clone(),
            record,
            followers: Followers::default(),
            chat: chat::History::default(),
            whereabouts: Whereabouts { lapse_seen, ..Whereabouts::default() },
            shown_waiting: false,
            // Another node's move may be heard of only after this has been loaded with it.
            is_unseen: !is_new && matches.node.database.is_shared(),
            are_turns_wanted: true,
            payer: None,
            changed_at: read_at,
            in_doubt: false,
            unreadable: false,
            read_at,
            retry_at: None,
        });
        if !is_new {
            task.read_head().await?;
        }
        Ok(task)
    }

    async fn serve(&mut self) {
        let mut timer = pin!(sleep(Duration::ZERO));
        while !self.matches.node.tasks.is_stopping() {
            // Boxed, so that a match that only waits keeps no room for it.
            if let Some(handling) = self.mailbox.take().map(|mail| Box::pin(self.handle(mail))) {
                handling.await;
            }
            let wake_at = self.keep_up().await;
            self.show_watcher();
            if self.unreadable {
                return;
            } else if self.is_needed() {
                self.mailbox.wait(wake_at, timer.as_mut()).await;
            } else if self.matches.directory.close_if_idle(self.record.id) {
                return;
            }
            tokio::task::consume_budget().await;
        }
    }

    async fn handle(&mut self, mail: Mail) {
        match mail {
            Mail::Request(reply, request) => self.answer(reply, request).await,
            Mail::Leave(client) => {
                self.note_departure(&client);
                self.unfollow(&client);
            }
            Mail::Restarted(at) => Seat::BOTH.into_iter().for_each(|seat| self.cut_off(seat, at)),
            Mail::CatchUp(client) => {
                let (record, conditions) = (&self.record, self.conditions());
                let whole = || log::whole(record, conditions, followers::reader(&client, record));
                self.followers.catch_up(record.id, &client, whole);
            }
            Mail::Record(asker) => drop(asker.send(self.record.clone())),
            Mail::News(News::Chat(said)) => drop(self.relay(*said, None)),
            Mail::Signal(Signal::Reseat) => self.followers.reseat(&self.record.state),
            Mail::Signal(Signal::Resend) => {
                self.followers.reseat(&self.record.state);
                self.send_whole(None);
            }
            Mail::Signal(Signal::Look) => {}
            Mail::Show(_, seq) if seq <= self.record.state.seq => self.is_unseen = true,
            mail => {
                if Box::pin(self.consult_store(mail)).await.is_err() {
                    self.doubt();
                }
            }
        }
    }

    async fn consult_store(&mut self, mail: Mail) -> database::Result<()> {
        match mail {
            Mail::News(News::Seq(seq)) if seq > self.record.state.seq => self.sync().await,
            Mail::Show(..) => self.sync().await,
            Mail::News(News::Presence) => self.read_head().await,
            Mail::Transcript(client, asker) => {
                self.transcript(&client).await.map(|lines| drop(asker.send(lines)))
            }
            Mail::Head(head) => self.meet(*head).await,
            Mail::Signal(Signal::Renamed) => self.reload_people().await,
            Mail::Signal(Signal::Overdue) => self.answer_sweep().await,
            _ => Ok(()),
        }
    }

    /// Tells the other nodes that have this match in memory.
    fn publish(&self, news: &News) {
        self.matches.node.bus.publish(Channel::About(self.record.id), news);
    }

    fn doubt(&mut self) {
        self.in_doubt = true;
        self.retry_at = Some(Instant::now() + RETRY);
    }

    fn conditions(&self) -> Conditions {
        let (now, outage) =
            (self.matches.node.clock.now(), !self.matches.node.database.is_writable());
        Conditions { now, outage, presence: self.presence(), absent_since: self.absence() }
    }

    /// Whether anyone follows the match, or the server itself still has something to do in it.
    fn is_needed(&self) -> bool {
        let state = &self.record.state;
        // A wait for a host is long, and stored, so its end can be left to the sweep.
        let awaits_host = || {
            state.running().is_none()
                && state.waiting_until(self.matches.node.clock.now().service).is_some()
        };
        !self.followers.is_empty()
            || self.in_doubt
            || self.whereabouts.cut_off != [None; 2]
            || state.bot_on_turn().is_some()
            || self.is_between_legs()
            || (state.is_on_the_clock() && self.absence().is_some() && !awaits_host())
    }
}
