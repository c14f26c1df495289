//! One socket, as the services see it: a bounded queue of messages that never makes a sender wait.

use std::collections::VecDeque;
use std::sync::Arc;
use std::task::Waker;

use parking_lot::Mutex;
use uuid::Uuid;

use super::Address;
use crate::metrics::Metrics;
use crate::protocol::{Message, Text};
use crate::referee::{Millis, Occupant};
use crate::store::{Bearer, Blocks, Identity, OwnClasses, Token};

/// With this much queued, news is skipped and no more requests are read.
const MAX_QUEUED_BYTES: usize = 64 * 1024;
const MAX_UNANSWERED: u32 = 32;
const MAX_TOURNAMENTS: usize = 16;

/// Who said `hello` on a socket.
#[derive(Clone)]
pub struct Caller {
    pub identity: Identity,
    pub blocks: Blocks,
    pub classes: OwnClasses,
    pub token: Token,
    pub engine: bool,
}

impl Caller {
    pub fn new(Bearer { identity, blocks, classes }: Bearer, token: Token, engine: bool) -> Self {
        Self { identity, blocks, classes, token, engine }
    }

    pub fn id(&self) -> Uuid {
        self.identity.id
    }

    pub fn occupant(&self) -> Occupant {
        Occupant::Player { id: self.id(), engine: self.engine }
    }
}

/// Why the server is ending a socket.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CloseReason {
    SignedOut,
    /// The client should connect again.
    Reconnect,
    Flooding,
}

pub struct Client {
    pub address: Address,
    state: Mutex<State>,
    pub(super) metrics: Arc<Metrics>,
}

#[derive(Default)]
struct State {
    queue: VecDeque<Text>,
    queued_bytes: usize,
    unanswered: u32,
    waker: Option<Waker>,
    caller: Option<Caller>,
    /// Oldest first.
    following: Vec<Uuid>,
    /// Matches whose news was skipped.
    missed: Vec<Uuid>,
    /// Made when first needed, since most sockets never play a duel.
    contests: Option<Box<Contests>>,
    lag: Millis,
    lag_wanted: bool,
    follows_redactions: bool,
    close_reason: Option<CloseReason>,
    gone: bool,
}

#[derive(Default)]
struct Contests {
    /// The tournaments that it follows, and the last legs that it was told of, oldest first.
    tournaments: Vec<Uuid>,
    legs: Vec<Uuid>,
}

/// Adds an id, and forgets the oldest past the limit. False if it was there.
fn remember(ids: &mut Vec<Uuid>, id: Uuid) -> bool {
    let is_new = !ids.contains(&id);
    ids.extend(is_new.then_some(id));
    ids.drain(..ids.len().saturating_sub(MAX_TOURNAMENTS));
    is_new
}

impl Client {
    pub fn new(address: Address, metrics: Arc<Metrics>) -> Arc<Self> {
        Arc::new(Self { address, state: Mutex::default(), metrics })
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

    /// Says that a leg has begun, once, though both its duel and its tournament may ask.
    pub fn tell_paired(&self, id: Uuid) {
        let mut state = self.state.lock();
        if remember(&mut state.contests.get_or_insert_default().legs, id) {
            state.push(Message::Paired { id }.encode());
        }
    }

    /// At the limit, it stops following its oldest.
    pub fn follow_tournament(&self, id: Uuid) {
        remember(&mut self.state.lock().contests.get_or_insert_default().tournaments, id);
    }

    pub fn unfollow_tournament(&self, id: Uuid) {
        if let Some(contests) = &mut self.state.lock().contests {
            contests.tournaments.retain(|&other| other != id);
        }
    }

    pub fn follows_tournament(&self, id: Uuid) -> bool {
        let state = self.state.lock();
        !state.gone && state.contests.as_ref().is_some_and(|own| own.tournaments.contains(&id))
    }

    /// The next message to write. With none, `waker` is woken when anything changes.
    pub fn next_message(&self, waker: &Waker) -> Option<Text> {
        let mut state = self.state.lock();
        let next = state.queue.pop_front();
        match &next {
            Some(text) => state.queued_bytes -= text.len(),
            // An idle socket keeps no buffer.
            None => (state.waker, state.queue) = (Some(waker.clone()), VecDeque::new()),
        }
        next
    }

    /// Counts a request, or `weight` requests' worth of one, as unanswered.
    pub(super) fn owe(&self, weight: u32) {
        self.state.lock().unanswered += weight;
    }

    pub(super) fn answer(&self, weight: u32, text: Text) {
        let mut state = self.state.lock();
        state.unanswered -= weight;
        state.push(text);
    }

    pub fn may_ask(&self) -> bool {
        let state = self.state.lock();
        state.close_reason.is_none()
            && state.unanswered < MAX_UNANSWERED
            && state.queued_bytes < MAX_QUEUED_BYTES
    }

    /// Has the socket closed once its requests are answered.
    pub fn dismiss(&self, close_reason: CloseReason) {
        let mut state = self.state.lock();
        if state.close_reason.is_none() {
            state.close_reason = Some(close_reason);
            state.wake();
        }
    }

    /// Why the socket should now be closed, if it should.
    pub fn close_reason(&self) -> Option<CloseReason> {
        let state = self.state.lock();
        state.close_reason.filter(|_| state.unanswered == 0 && state.queue.is_empty())
    }

    /// Whether the server, and not its user, is why this socket has to connect again.
    pub fn must_reconnect(&self) -> bool {
        self.state.lock().close_reason == Some(CloseReason::Reconnect)
    }

    pub fn caller(&self) -> Option<Caller> {
        self.state.lock().caller.clone()
    }

    pub fn player_id(&self) -> Option<Uuid> {
        self.state.lock().caller.as_ref().map(Caller::id)
    }

    /// Whether its player has blocked this one, or is blocked by them.
    pub fn is_parted_from(&self, other: Uuid) -> bool {
        self.state.lock().caller.as_ref().is_some_and(|own| own.blocks.parts_from(other))
    }

    /// Whether it may see all of something, which may belong to a class.
    pub fn may_see(&self, class: Option<Uuid>) -> bool {
        class.is_none()
            || self.state.lock().caller.as_ref().is_some_and(|own| own.classes.may_see(class))
    }

    pub fn follow_redactions(&self) {
        self.state.lock().follows_redactions = true;
    }

    pub fn follows_redactions(&self) -> bool {
        self.state.lock().follows_redactions
    }

    pub fn identify(&self, caller: Caller) {
        self.state.lock().caller = Some(caller);
    }

    /// The round trip to the other end.
    pub fn lag(&self) -> Millis {
        self.state.lock().lag
    }

    pub fn set_lag(&self, lag: Millis) {
        self.state.lock().lag = lag;
    }

    /// Has the lag measured now, and not at the next heartbeat.
    pub fn request_lag(&self) {
        self.state.lock().lag_wanted = true;
    }

    pub fn take_lag_request(&self) -> bool {
        std::mem::take(&mut self.state.lock().lag_wanted)
    }

    pub fn following(&self) -> Vec<Uuid> {
        self.state.lock().following.clone()
    }

    /// How many matches it follows, other than `id`.
    pub fn following_besides(&self, id: Option<Uuid>) -> usize {
        self.state.lock().following.iter().filter(|&&other| Some(other) != id).count()
    }

    /// False if the socket has closed, and so would never say that it has left.
    pub fn follow(&self, id: Uuid) -> bool {
        let mut state = self.state.lock();
        if !state.gone && !state.following.contains(&id) {
            state.following.reserve_exact(1);
            state.following.push(id);
        }
        !state.gone
    }

    pub fn unfollow(&self, id: Uuid) {
        self.state.lock().following.retain(|&other| other != id);
    }

    /// The matches to catch up with, once the queue is empty.
    pub fn take_missed(&self) -> Vec<Uuid> {
        let mut state = self.state.lock();
        if state.queue.is_empty() { std::mem::take(&mut state.missed) } else { Vec::new() }
    }

    pub fn is_gone(&self) -> bool {
        self.state.lock().gone
    }

    /// Marks the socket closed, and returns the matches that it followed.
    pub fn depart(&self) -> Vec<Uuid> {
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
