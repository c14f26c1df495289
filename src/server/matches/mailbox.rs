//! A match's mail. Leaving it never waits.
//!
//! Mail is left and idle tasks are removed under the same lock, so no request is left for a task
//! that has gone.

use std::future::poll_fn;
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Poll, Waker};

use parking_lot::Mutex;
use tokio::sync::oneshot;
use tokio::time::{Instant, Sleep};
use uuid::Uuid;

use super::news::News;
use super::store::Head;
use super::{MatchRequest, PresenceReport, Record};
use crate::server::node::{Client, Queue, Reply};
use crate::server::protocol::{ChatLine, Presence};
use crate::server::time::Millis;

/// Past this, a request is answered `unavailable` and news is dropped.
const MAX_QUEUED: usize = 8_192;

pub enum Mail {
    Request(Reply, MatchRequest),
    Leave(Arc<Client>),
    CatchUp(Arc<Client>),
    /// Asks for the chat that is open to this socket, as evidence.
    Transcript(Arc<Client>, oneshot::Sender<Vec<ChatLine>>),
    Record(oneshot::Sender<Record>),
    News(News),
    Head(Box<Head>),
    /// For this player's sake, the watcher must see the match as far as this `seq`.
    Show(Uuid, u32),
    /// This node has started, so every player was cut off at this service time.
    Restarted(Millis),
    Signal(Signal),
}

/// Mail that need only be read once, however often it is sent. It is read before any other.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Signal {
    /// A follower has said who it is.
    Reseat,
    /// A seated player has changed.
    Renamed,
    /// The clocks have stopped or started.
    Resend,
    /// The match's summary says that something is due.
    Overdue,
    /// Nothing but the passing of time: the node is stopping, or the match has stalled.
    Look,
}

/// What others may know of a match in memory without asking its task.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Overview {
    pub seq: u32,
    pub players: [Option<Uuid>; 2],
    pub class: Option<Uuid>,
    pub finished: bool,
    pub on_the_clock: bool,
    pub here: PresenceReport,
    pub elsewhere: Presence,
    pub lost: [Option<Millis>; 2],
    /// While recent play lifts its rank in the lobby: the time of that play, on the wall.
    pub lively_from: Option<Millis>,
}

#[derive(Default)]
pub struct Mailbox(Mutex<Contents>);

#[derive(Default)]
struct Contents {
    queue: Queue<Mail>,
    signals: Vec<Signal>,
    waker: Option<Waker>,
    overview: Overview,
    /// Whether a move on another node has been left to this task to find.
    is_relied_on: bool,
}

impl Mailbox {
    pub fn deliver(&self, mail: Mail) {
        let mut contents = self.0.lock();
        match mail {
            Mail::Signal(signal) if contents.signals.contains(&signal) => return,
            Mail::Signal(signal) => contents.signals.push(signal),
            // None of these may be lost. There are as many as followers, or as stored events.
            Mail::Leave(_) | Mail::CatchUp(_) | Mail::Show(..) => contents.queue.push(mail),
            _ if contents.queue.len() >= MAX_QUEUED => return,
            _ => contents.queue.push(mail),
        }
        if let Some(waker) = contents.waker.take() {
            waker.wake();
        }
    }

    pub fn take(&self) -> Option<Mail> {
        let mut contents = self.0.lock();
        contents.signals.pop().map(Mail::Signal).or_else(|| contents.queue.pop())
    }

    pub fn is_empty(&self) -> bool {
        self.0.lock().is_empty()
    }

    /// When the first of the moves that are waiting arrived.
    pub fn first_move(&self) -> Option<Millis> {
        self.0.lock().queue.iter().find_map(|mail| match mail {
            Mail::Request(_, MatchRequest::Move { arrived, .. }) => Some(*arrived),
            _ => None,
        })
    }

    /// Waits for mail, or until the time given at the latest. `timer` is the caller's to keep: most
    /// moves put the time off, and waking once too early costs less than setting it for each.
    pub async fn wait(&self, until: Option<Instant>, mut timer: Pin<&mut Sleep>) {
        if let Some(until) = until.filter(|&until| timer.is_elapsed() || until < timer.deadline()) {
            timer.as_mut().reset(until);
        }
        poll_fn(|context| {
            let mut contents = self.0.lock();
            if !contents.is_empty() {
                return Poll::Ready(());
            }
            contents.waker = Some(context.waker().clone());
            drop(contents);
            if until.is_some() { timer.as_mut().poll(context) } else { Poll::Pending }
        })
        .await
    }

    pub fn rely_on(&self) {
        self.0.lock().is_relied_on = true;
    }

    pub fn is_relied_on(&self) -> bool {
        self.0.lock().is_relied_on
    }

    pub fn overview(&self) -> Overview {
        self.0.lock().overview
    }

    /// Returns the one that it replaces.
    pub fn set_overview(&self, overview: Overview) -> Overview {
        std::mem::replace(&mut self.0.lock().overview, overview)
    }
}

impl Contents {
    fn is_empty(&self) -> bool {
        self.queue.is_empty() && self.signals.is_empty()
    }
}
