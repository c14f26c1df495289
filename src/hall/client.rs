//! One socket, as the rest of the hall sees it: a bounded queue of messages that never makes a
//! sender wait.

use std::collections::VecDeque;
use std::sync::Arc;
use std::task::Waker;

use parking_lot::Mutex;
use tokio::time::Instant;
use uuid::Uuid;

use crate::metrics::Metrics;
use crate::protocol::{Message, Player, Problem, Ref, Text};
use crate::referee::{Millis, Occupant};
use crate::store::{Identity, Token};

/// With this much queued, news is skipped and no more requests are read.
const MAX_QUEUED_BYTES: usize = 64 * 1024;
const MAX_UNANSWERED: u32 = 32;
/// Replies are queued whatever their size, so a request for a long one counts as this many.
const LONG_ANSWER: u32 = 16;

/// Who said `hello` on a socket.
#[derive(Clone)]
pub struct Visitor {
    pub identity: Identity,
    pub token: Token,
    pub engine: bool,
}

impl Visitor {
    pub fn id(&self) -> Uuid {
        self.identity.id
    }

    pub fn occupant(&self) -> Occupant {
        Occupant::Player { id: self.id(), engine: self.engine }
    }

    pub fn player(&self) -> Player {
        super::view::player(&self.identity)
    }
}

/// Why the server is ending a socket.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Farewell {
    SignedOut,
    /// The client should connect again.
    Reconnect,
    Flooding,
}

pub struct Client {
    state: Mutex<State>,
    metrics: Arc<Metrics>,
}

#[derive(Default)]
struct State {
    queue: VecDeque<Text>,
    queued_bytes: usize,
    unanswered: u32,
    waker: Option<Waker>,
    visitor: Option<Visitor>,
    /// Oldest first.
    following: Vec<Uuid>,
    /// Matches whose news was skipped.
    missed: Vec<Uuid>,
    lag: Millis,
    lag_wanted: bool,
    farewell: Option<Farewell>,
    gone: bool,
}

impl Client {
    pub fn new(metrics: Arc<Metrics>) -> Arc<Self> {
        Arc::new(Self { state: Mutex::default(), metrics })
    }

    /// Queues news, unless the socket is too far behind.
    pub fn offer(&self, text: &Text) -> bool {
        self.offer_or(text, |_| ())
    }

    /// Queues news of a match, or notes that the socket must catch up with it.
    pub fn offer_news(&self, id: Uuid, text: &Text) -> bool {
        self.offer_or(text, |state| {
            self.metrics.fell_behind.inc();
            if !state.missed.contains(&id) {
                state.missed.push(id);
            }
        })
    }

    fn offer_or(&self, text: &Text, skipped: impl FnOnce(&mut State)) -> bool {
        let mut state = self.state.lock();
        let has_room = state.queued_bytes < MAX_QUEUED_BYTES;
        if has_room {
            state.push(text.clone())
        } else {
            skipped(&mut state)
        }
        has_room
    }

    /// Queues a message that must not be skipped. Each follows from a request, so they are few.
    pub fn tell(&self, message: &Message) {
        self.state.lock().push(message.encode());
    }

    /// The next message to write. With none, `waker` is woken when anything changes.
    pub fn next_message(&self, waker: &Waker) -> Option<Text> {
        let mut state = self.state.lock();
        let next = state.queue.pop_front();
        match &next {
            Some(text) => state.queued_bytes -= text.len(),
            None => state.waker = Some(waker.clone()),
        }
        next
    }

    pub fn may_ask(&self) -> bool {
        let state = self.state.lock();
        state.farewell.is_none()
            && state.unanswered < MAX_UNANSWERED
            && state.queued_bytes < MAX_QUEUED_BYTES
    }

    /// Has the socket closed once its requests are answered.
    pub fn dismiss(&self, farewell: Farewell) {
        let mut state = self.state.lock();
        if state.farewell.is_none() {
            state.farewell = Some(farewell);
            state.wake();
        }
    }

    /// Why the socket should now be closed, if it should.
    pub fn farewell(&self) -> Option<Farewell> {
        let state = self.state.lock();
        state.farewell.filter(|_| state.unanswered == 0 && state.queue.is_empty())
    }

    pub fn visitor(&self) -> Option<Visitor> {
        self.state.lock().visitor.clone()
    }

    pub fn player_id(&self) -> Option<Uuid> {
        self.state.lock().visitor.as_ref().map(Visitor::id)
    }

    pub(super) fn identify(&self, visitor: Visitor) {
        self.state.lock().visitor = Some(visitor);
    }

    /// The round trip to the other end.
    pub fn lag(&self) -> Millis {
        self.state.lock().lag
    }

    pub fn set_lag(&self, lag: Millis) {
        self.state.lock().lag = lag;
    }

    /// Has the lag measured now, and not at the next heartbeat.
    pub(super) fn request_lag(&self) {
        self.state.lock().lag_wanted = true;
    }

    pub fn take_lag_request(&self) -> bool {
        std::mem::take(&mut self.state.lock().lag_wanted)
    }

    pub(super) fn following(&self) -> Vec<Uuid> {
        self.state.lock().following.clone()
    }

    /// How many matches it follows, other than `id`.
    pub(super) fn following_besides(&self, id: Option<Uuid>) -> usize {
        self.state.lock().following.iter().filter(|&&other| Some(other) != id).count()
    }

    /// False if the socket has closed, and so would never say that it has left.
    pub(super) fn follow(&self, id: Uuid) -> bool {
        let mut state = self.state.lock();
        if !state.gone && !state.following.contains(&id) {
            state.following.push(id);
        }
        !state.gone
    }

    pub(super) fn unfollow(&self, id: Uuid) {
        self.state.lock().following.retain(|&other| other != id);
    }

    /// The matches to catch up with, once the queue is empty.
    pub(super) fn take_missed(&self) -> Vec<Uuid> {
        let mut state = self.state.lock();
        if state.queue.is_empty() { std::mem::take(&mut state.missed) } else { Vec::new() }
    }

    pub(super) fn is_gone(&self) -> bool {
        self.state.lock().gone
    }

    /// Marks the socket closed, and returns the matches that it followed.
    pub(super) fn depart(&self) -> Vec<Uuid> {
        let mut state = self.state.lock();
        (state.gone, state.waker, state.queued_bytes) = (true, None, 0);
        state.queue = VecDeque::new();
        std::mem::take(&mut state.following)
    }
}

impl State {
    fn push(&mut self, text: Text) {
        if !self.gone {
            self.queued_bytes += text.len();
            self.queue.push_back(text);
            self.wake();
        }
    }

    fn wake(&mut self) {
        if let Some(waker) = self.waker.take() {
            waker.wake();
        }
    }
}

/// The duty to answer one request. Dropped unanswered, as by a panic, it says `unavailable`.
pub struct Reply {
    pub client: Arc<Client>,
    /// The match that the request named.
    pub about: Option<Uuid>,
    pub received: Instant,
    reference: Option<Ref>,
    weight: u32,
    answered: bool,
}

impl Reply {
    pub fn new(client: Arc<Client>, reference: Option<Ref>) -> Self {
        client.state.lock().unanswered += 1;
        Self {
            client,
            about: None,
            received: Instant::now(),
            reference,
            weight: 1,
            answered: false,
        }
    }

    pub fn expect_long_answer(&mut self) {
        self.client.state.lock().unanswered += LONG_ANSWER - self.weight;
        self.weight = LONG_ANSWER;
    }

    pub fn send(mut self, answer: Result<Text, Problem>) {
        self.answer(answer);
    }

    pub fn with(self, answer: Result<Message, Problem>) {
        self.send(answer.map(|message| message.encode()));
    }

    fn answer(&mut self, answer: Result<Text, Problem>) {
        self.answered = true;
        let text = answer.unwrap_or_else(|problem| {
            self.client.metrics.refused(problem.code);
            Message::Error(Problem { match_id: self.about, ..problem }).encode()
        });
        let text = match &self.reference {
            Some(reference) => reference.mark(&text),
            None => text,
        };
        let mut state = self.client.state.lock();
        state.unanswered -= self.weight;
        state.push(text);
    }
}

impl Drop for Reply {
    fn drop(&mut self) {
        if !self.answered {
            self.answer(Err(Problem::unavailable()));
        }
    }
}
