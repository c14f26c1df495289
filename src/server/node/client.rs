//! One socket, as the services see it: a bounded queue of messages that never makes a sender wait.

use std::sync::Arc;
use std::task::Waker;

use parking_lot::Mutex;
use uuid::Uuid;

use super::{Caller, Gauge, Held, Payer, Queue};
use crate::server::metrics::Metrics;
use crate::server::protocol::{Message, Text};
use crate::server::time::Millis;

/// With this much queued, news is skipped and no more requests are read.
const MAX_QUEUED_BYTES: usize = 64 * 1024;
const MAX_UNANSWERED: u32 = 32;
const LEGS_REMEMBERED: usize = 16;
/// Matches that a socket follows before they count as memory that it holds, and what each takes.
const FEW_MATCHES: usize = 4;
const MATCH_BYTES: usize = 5_000;

/// Why the server is ending a socket.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CloseReason {
    SignedOut,
    /// The client should connect again.
    Reconnect,
    Flooding,
}

/// A message on its way. Its text is shared by all who are sent it, and never copied.
pub struct Outgoing {
    pub text: Text,
    /// Fields for this socket alone. If there are any, they replace the text's closing brace.
    pub ending: String,
    pub held: Option<Held>,
}

impl From<Text> for Outgoing {
    fn from(text: Text) -> Self {
        Self { text, ending: String::new(), held: None }
    }
}

impl Outgoing {
    pub fn with(mut self, name: &str, json: &str) -> Self {
        self.ending =
            [self.ending.strip_suffix('}').unwrap_or_default(), ",\"", name, "\":", json, "}"]
                .concat();
        self
    }

    /// How much of the text comes before the ending.
    pub fn shared_length(&self) -> usize {
        self.text.len() - usize::from(!self.ending.is_empty())
    }
}

impl std::fmt::Display for Outgoing {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "{}{}", &self.text[..self.shared_length()], self.ending)
    }
}

/// Whoever keeps a key's followers. It is woken when one of them has left or can take news again.
pub trait Wake: Send + Sync {
    fn wake(&self, key: Uuid);
}

/// Something other than a match that a socket follows.
#[derive(Clone)]
pub struct Subscription {
    pub name: &'static str,
    pub key: Uuid,
    pub wake: Arc<dyn Wake>,
}

struct Ticket {
    number: u32,
    to: Subscription,
    has_missed: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Offer {
    Taken,
    /// The socket is too far behind.
    Full,
    /// It follows no longer.
    Gone,
}

pub struct Client {
    pub payer: Arc<Payer>,
    state: Mutex<State>,
    pub(super) metrics: Arc<Metrics>,
}

#[derive(Default)]
struct State {
    queue: Queue<Outgoing>,
    queued_bytes: usize,
    /// Counts the queued messages that are too short to be counted one by one.
    backlog: Gauge,
    unanswered: u32,
    waker: Option<Waker>,
    caller: Option<Caller>,
    /// Oldest first, as are the tickets and the legs that it has been told of.
    following: Vec<(Uuid, Option<Box<Held>>)>,
    /// Matches whose news was skipped.
    missed: Vec<Uuid>,
    tickets: Vec<Ticket>,
    /// Whether any of them has missed news.
    has_missed: bool,
    last_ticket: u32,

    legs: Vec<Uuid>,
    lag: Option<Millis>,
    lag_wanted: bool,
    close_reason: Option<CloseReason>,
    gone: bool,
}

impl Client {
    pub fn new(payer: Arc<Payer>, metrics: Arc<Metrics>) -> Arc<Self> {
        Arc::new(Self { payer, state: Mutex::default(), metrics })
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
            state.push(&self.payer, text.clone().into())
        } else {
            skipped(&mut state)
        }
        has_room
    }

    /// Queues a message that must not be skipped. Each follows from a request, so they are few.
    pub fn tell(&self, message: &Message) {
        self.state.lock().push(&self.payer, message.encode().into());
    }

    /// Says that a leg has begun, once, though both its duel and its tournament may ask.
    pub fn tell_paired(&self, id: Uuid) {
        let mut state = self.state.lock();
        if !state.legs.contains(&id) {
            let forgotten = (state.legs.len() + 1).saturating_sub(LEGS_REMEMBERED);
            state.legs.drain(..forgotten);
            state.legs.push(id);
            state.push(&self.payer, Message::Paired { id }.encode().into());
        }
    }

    /// The next message to write. With none, `waker` is woken when anything changes.
    pub fn next_message(&self, waker: &Waker) -> Option<Outgoing> {
        let mut state = self.state.lock();
        let next = state.queue.pop();
        match &next {
            Some(message) => state.queued_bytes -= message.text.len(),
            None if state.waker.is_some() => {}
            None => (state.waker, state.backlog) = (Some(waker.clone()), Gauge::default()),
        }
        next
    }

    /// Counts a request, or `weight` requests' worth of one, as unanswered.
    pub(super) fn owe(&self, weight: u32) {
        self.state.lock().unanswered += weight;
    }

    pub(super) fn answer(&self, weight: u32, message: Outgoing) {
        let mut state = self.state.lock();
        state.unanswered -= weight;
        state.push(&self.payer, message);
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

    /// The pupil that its player acts as.
    pub fn pupil_in(&self, class: Uuid) -> Option<Uuid> {
        self.state.lock().caller.as_ref()?.classes.pupil_in(class)
    }

    pub fn identify(&self, caller: Caller) {
        self.payer.identify(caller.user());
        self.state.lock().caller = Some(caller);
    }

    /// The round trip to the other end.
    pub fn lag(&self) -> Millis {
        self.state.lock().lag.unwrap_or(0)
    }

    pub fn set_lag(&self, lag: Millis) {
        self.state.lock().lag = Some(lag);
    }

    /// Has the lag measured now, if it never has been. From then on each heartbeat does it.
    pub fn request_lag(&self) {
        let mut state = self.state.lock();
        state.lag_wanted = state.lag.is_none();
    }

    pub fn take_lag_request(&self) -> bool {
        std::mem::take(&mut self.state.lock().lag_wanted)
    }

    pub fn following(&self) -> Vec<Uuid> {
        self.state.lock().following.iter().map(|own| own.0).collect()
    }

    pub fn follows(&self, id: Uuid) -> bool {
        self.state.lock().following.iter().any(|own| own.0 == id)
    }

    /// How many matches it follows, other than `id`.
    pub fn following_besides(&self, id: Option<Uuid>) -> usize {
        self.state.lock().following.iter().filter(|own| Some(own.0) != id).count()
    }

    /// False if the socket has closed, and so would never say that it has left.
    pub fn follow(&self, id: Uuid, moves: usize) -> bool {
        let mut state = self.state.lock();
        if !state.gone && state.following.iter().all(|own| own.0 != id) {
            let is_counted = state.following.len() >= FEW_MATCHES || moves > 200;
            let held =
                is_counted.then(|| self.payer.hold_kept(id.as_u128(), MATCH_BYTES + 32 * moves));
            state.following.reserve_exact(1);
            state.following.push((id, held.flatten().map(Box::new)));
        }
        !state.gone
    }

    pub fn unfollow(&self, id: Uuid) {
        self.state.lock().following.retain(|own| own.0 != id);
    }

    /// The matches to catch up with, once the queue is empty.
    pub fn take_missed(&self) -> Vec<Uuid> {
        let mut state = self.state.lock();
        if state.queue.is_empty() { std::mem::take(&mut state.missed) } else { Vec::new() }
    }

    pub fn is_gone(&self) -> bool {
        self.state.lock().gone
    }

    /// Marks the socket closed, and leaves all that it followed. Returns the matches among that.
    pub fn depart(&self) -> Vec<Uuid> {
        let mut state = self.state.lock();
        (state.gone, state.waker, state.queued_bytes) = (true, None, 0);
        (state.queue, state.backlog) = Default::default();
        let (following, tickets) =
            (std::mem::take(&mut state.following), std::mem::take(&mut state.tickets));
        drop(state);
        wake_each(tickets.into_iter().map(|own| own.to).collect());
        following.into_iter().map(|own| own.0).collect()
    }
}

/// Following anything but a match.
impl Client {
    /// Returns the number by which news is offered, unless the socket has closed. It replaces an
    /// earlier ticket for the key, and the oldest of its name if there would be more than `most`.
    pub fn subscribe(&self, to: Subscription, most: usize) -> Option<u32> {
        let mut state = self.state.lock();
        let State { tickets, last_ticket, gone: false, .. } = &mut *state else { return None };
        tickets.retain(|own| (own.to.name, own.to.key) != (to.name, to.key));
        let mut others =
            (0..tickets.len()).rev().filter(|&place| tickets[place].to.name == to.name);
        let ended = others.nth(most - 1).map(|place| tickets.remove(place).to);
        *last_ticket = last_ticket.wrapping_add(1);
        let number = *last_ticket;
        tickets.reserve_exact(1);
        tickets.push(Ticket { number, to, has_missed: false });
        drop(state);
        wake_each(ended.into_iter().collect());
        Some(number)
    }

    /// From one key, or from all of this name.
    pub fn unsubscribe(&self, name: &str, key: Option<Uuid>) {
        let is_ended =
            |own: &mut Ticket| own.to.name == name && key.is_none_or(|key| key == own.to.key);
        let ended = self.state.lock().tickets.extract_if(.., is_ended).map(|own| own.to).collect();
        wake_each(ended);
    }

    pub fn ticket(&self, name: &str, key: Uuid) -> Option<u32> {
        let state = self.state.lock();
        state
            .tickets
            .iter()
            .find(|own| (own.to.name, own.to.key) == (name, key))
            .map(|own| own.number)
    }

    pub fn holds(&self, ticket: u32) -> bool {
        self.state.lock().tickets.iter().any(|own| own.number == ticket)
    }

    /// False if it had been given up already.
    pub fn give_up(&self, ticket: u32) -> bool {
        self.state.lock().tickets.extract_if(.., |own| own.number == ticket).count() > 0
    }

    /// What an offer would meet now.
    pub fn room_for(&self, ticket: u32) -> Offer {
        self.state.lock().room_for(ticket)
    }

    pub fn offer_for(&self, ticket: u32, message: Outgoing) -> Offer {
        let mut state = self.state.lock();
        let offer = state.room_for(ticket);
        if offer == Offer::Taken {
            state.push(&self.payer, message);
        }
        offer
    }

    /// Asks for the news that was skipped, once the queue is empty.
    pub fn catch_up(&self) {
        let mut state = self.state.lock();
        if !(state.queue.is_empty() && std::mem::take(&mut state.has_missed)) {
            return;
        }
        let missed = state
            .tickets
            .iter_mut()
            .filter_map(|own| std::mem::take(&mut own.has_missed).then(|| own.to.clone()));
        let missed = missed.collect();
        drop(state);
        wake_each(missed);
    }

    /// Has its views of this name, or all of them, cut again, since something that they depend on has changed.
    pub fn look_again(&self, name: Option<&str>) {
        let state = self.state.lock();
        let named = state.tickets.iter().filter(|own| name.is_none_or(|name| name == own.to.name));
        let named = named.map(|own| own.to.clone()).collect();
        drop(state);
        wake_each(named);
    }
}

fn wake_each(subscriptions: Vec<Subscription>) {
    subscriptions.iter().for_each(|own| own.wake.wake(own.key));
}

impl State {
    fn room_for(&mut self, ticket: u32) -> Offer {
        let Some(own) = self.tickets.iter_mut().find(|own| own.number == ticket) else {
            return Offer::Gone;
        };
        let is_full = self.queued_bytes >= MAX_QUEUED_BYTES;
        own.has_missed |= is_full;
        self.has_missed |= is_full;
        if is_full { Offer::Full } else { Offer::Taken }
    }

    fn push(&mut self, payer: &Payer, mut message: Outgoing) {
        if !self.gone {
            self.queued_bytes += message.text.len();
            message.held = payer.hold_unsent(message.text.as_bytes());
            if message.held.is_none() {
                self.backlog.raise(payer, self.queued_bytes.min(2 * MAX_QUEUED_BYTES), true);
            }
            self.queue.push(message);
            self.wake();
        }
    }

    fn wake(&mut self) {
        if let Some(waker) = self.waker.take() {
            waker.wake();
        }
    }
}
