//! The followers of one key. It owns no task and reads no clock: its driver gives it the view and
//! the time.

use std::sync::Arc;
use std::time::Duration;

use tokio::time::Instant;
use uuid::Uuid;

use super::difference;
use crate::server::node::budget::Held;
use crate::server::node::client::{Client, CloseReason, Offer, Outgoing, Subscription, Wake};
use crate::server::node::reply::Reply;
use crate::server::protocol::{Message, Problem, Text};

/// Bytes a second for all of a key's followers by changes, and for all the others. Each rests for
/// as long as its share takes to pay for what it was sent, so nobody can raise the total.
const CHANGES_RATE: f64 = 2.5e6;
const WHOLE_RATE: f64 = 25e6;
/// Beyond this many followers the total grows with them, or they would hear too seldom.
const MOST_SHARES: usize = 2_000;
/// Messages in one pass, and the pause before the next, so that no burst holds up a move.
const MOST_AT_ONCE: usize = 500;
const BREATH: Duration = Duration::from_millis(5);
/// A pass looks at every follower. For each of them, the next waits this long if there is news, and
/// this long if a socket has only left or caught up.
const GAP_FOR_NEWS: Duration = Duration::from_micros(2);
const GAP_FOR_WAKING: Duration = Duration::from_micros(50);

/// Something that sockets follow, at one moment.
pub trait View {
    /// What a follower asked for.
    type Options: Default + Send + Sync + 'static;
    /// All that its message depends on, besides the view. Followers with equal cuts share one text.
    type Cut: PartialEq + Send + Sync + 'static;

    /// The type of its message.
    const NAME: &'static str;
    /// The least time between two messages to one follower, and on average to any two.
    const PACE: Duration;
    const PACE_OF_ALL: Duration = Duration::ZERO;
    /// How many of these a socket follows. Past that, it stops following its oldest.
    const PER_SOCKET: usize = 1;

    /// `is_news` is false for a reply. After an error, the socket does not follow.
    fn cut(
        &self,
        client: &Client,
        options: &Self::Options,
        is_news: bool,
    ) -> Result<Self::Cut, Problem>;

    fn whole(&self, cut: &Self::Cut) -> Message;

    /// The JSON of the message's `you`, which is all that differs for each follower.
    fn you(&self, _: &Client) -> Option<String> {
        None
    }

    /// `None` if there is nothing to tell.
    fn changes(key: Uuid, old: &Edition<Self::Cut>, new: &Edition<Self::Cut>) -> Option<Text> {
        difference::between(Self::NAME, key, &old.text, &new.text)
    }

    /// What a socket is told when it can follow no longer.
    fn lost() -> Option<Message> {
        None
    }

    /// Whether serialising it would hold up a thread that runs matches.
    fn is_large(&self) -> bool {
        false
    }
}

/// One cut of one version, serialised.
pub struct Edition<Cut> {
    pub cut: Cut,
    pub text: Text,
}

/// A cut that keeps its view's data, for a view that works out its own changes.
pub struct Same<T>(pub Arc<T>);

impl<T> Clone for Same<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<T> PartialEq for Same<T> {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

/// How a socket follows once it has its reply.
#[derive(Clone, Copy, PartialEq)]
pub enum Following {
    /// As before, which may be not at all.
    AsBefore,
    /// As before. A follower's reply holds what its news would, so it waits for no read.
    AsNews,
    /// As before if it was following, and otherwise whole.
    Anyhow,
    Whole,
    ByChanges,
}

impl Following {
    pub fn asked(changes: Option<bool>) -> Self {
        if changes == Some(true) { Self::ByChanges } else { Self::Whole }
    }
}

struct Follower<Options, Cut> {
    client: Arc<Client>,
    /// The socket takes news only while it holds this.
    ticket: u32,
    options: Options,
    by_changes: bool,
    /// What it was last sent.
    version: u64,
    has: Arc<Edition<Cut>>,
    you: Option<Box<str>>,
    rests_until: Instant,
    _held: Option<Box<Held>>,
}

pub struct Audience<Options, Cut> {
    key: Uuid,
    version: u64,
    editions: Vec<Arc<Edition<Cut>>>,
    followers: Vec<Follower<Options, Cut>>,
    last_pass: Instant,
    next_pass: Option<Instant>,
}

/// An old edition, a new one, and the changes between them.
type Step<Cut> = ([Arc<Edition<Cut>>; 2], Option<Text>);

impl<Options: Default, Cut: PartialEq> Audience<Options, Cut> {
    pub fn new(key: Uuid, now: Instant) -> Self {
        Self {
            key,
            version: 0,
            editions: Vec::new(),
            followers: Vec::new(),
            last_pass: now,
            next_pass: None,
        }
    }

    pub fn is_empty(&self) -> bool {
        self.followers.is_empty()
    }

    pub fn key(&self) -> Uuid {
        self.key
    }

    pub fn all(&self, test: impl Fn(&Client, &Options) -> bool) -> bool {
        self.followers.iter().all(|own| test(&own.client, &own.options))
    }

    pub fn clients(&self) -> impl Iterator<Item = &Arc<Client>> {
        let current = self.followers.iter().filter(|own| own.client.holds(own.ticket));
        current.map(|own| &own.client)
    }

    /// The view has changed.
    pub fn advance(&mut self) {
        self.version += 1;
        self.editions.clear();
        self.pass_after(GAP_FOR_NEWS);
    }

    /// Changes what some followers asked for, which gives them other cuts.
    pub fn revise(&mut self, revise: impl Fn(&Client, &mut Options)) {
        self.followers.iter_mut().for_each(|own| revise(&own.client, &mut own.options));
        self.pass_after(GAP_FOR_NEWS);
    }

    /// A follower has left, or can take news again.
    pub fn wake(&mut self) {
        self.pass_after(GAP_FOR_WAKING);
    }

    fn pass_after(&mut self, gap: Duration) {
        let due = self.last_pass + gap * self.followers.len().saturating_sub(1) as u32;
        self.next_pass = Some(self.next_pass.map_or(due, |other| other.min(due)));
    }

    /// The view has changed, and nobody should rest before hearing of it.
    pub fn advance_urgently(&mut self, now: Instant) {
        self.advance();
        self.followers.iter_mut().for_each(|own| own.rests_until = now);
    }

    /// The view shows the time, which is no news, but must be right in what is sent next.
    pub fn forget_editions(&mut self) {
        self.editions.clear();
    }

    /// Answers with the whole view. Without `options`, a follower keeps those that it has.
    pub fn reply<V: View<Options = Options, Cut = Cut>>(
        &mut self,
        view: &V,
        reply: Reply,
        (how, options): (Following, Option<Options>),
        wake: Arc<dyn Wake>,
    ) {
        let client = reply.client.clone();
        let ticket = client.ticket(V::NAME, self.key);
        let is_own =
            |own: &Follower<_, _>| Some(own.ticket) == ticket && Arc::ptr_eq(&own.client, &client);
        let place = ticket.and_then(|_| self.followers.iter().position(is_own));
        let before = place.map(|place| self.followers.swap_remove(place));
        let by_changes = match (how, &before) {
            (Following::Whole | Following::ByChanges, _) => Some(how == Following::ByChanges),
            (_, Some(before)) => Some(before.by_changes),
            (_, None) => (how == Following::Anyhow).then_some(false),
        };
        let options = options.or(before.map(|own| own.options)).unwrap_or_default();
        let has = match view.cut(&client, &options, how == Following::AsNews) {
            Ok(cut) => edition(&mut self.editions, view, cut),
            Err(problem) => {
                client.unsubscribe(V::NAME, Some(self.key));
                return reply.send(Err(problem));
            }
        };
        let you = view.you(&client).map(String::into_boxed_str);
        // First, so that no news of the key that this one replaces comes after the reply.
        let subscription = Subscription { name: V::NAME, key: self.key, wake };
        let follows = by_changes.filter(|_| view.cut(&client, &options, true).is_ok());
        if follows.is_none() {
            client.unsubscribe(V::NAME, Some(self.key));
        }
        let ticket = follows.and_then(|_| client.subscribe(subscription, V::PER_SOCKET));
        reply.send_outgoing(Ok(with_you(has.text.clone(), you.as_deref())));
        if let (Some(ticket), Some(by_changes)) = (ticket, by_changes) {
            let (version, rests_until, _held) = (self.version, self.last_pass, hold(&client, &has));
            // Most keys have one follower.
            self.followers.reserve_exact(usize::from(self.followers.is_empty()));
            self.followers.push(Follower {
                client,
                ticket,
                options,
                by_changes,
                version,
                has,
                you,
                rests_until,
                _held,
            });
        }
    }

    /// Sends news to those who lack it and can take it. Returns when to call again. A socket that
    /// is too slow wakes the driver itself, once it has caught up.
    pub fn deliver<V: View<Options = Options, Cut = Cut>>(
        &mut self,
        view: &V,
        now: Instant,
    ) -> Option<Instant> {
        if self.next_pass.is_none_or(|due| due > now) {
            return self.next_pass;
        }
        let Self { key, version, editions, followers, .. } = self;
        let shares = followers.len().min(MOST_SHARES) as f64;
        let (mut steps, mut sent, mut again) = (Vec::<Step<Cut>>::new(), 0, None::<Instant>);
        followers.retain_mut(|own| {
            let room = own.client.room_for(own.ticket);
            let cut = match (room, view.cut(&own.client, &own.options, true)) {
                (Offer::Gone, _) => return false,
                (_, Err(_)) => return lose::<V>(&own.client, own.ticket),
                (Offer::Full, _) => return true,
                (_, Ok(cut)) if own.version == *version && cut == own.has.cut => return true,
                (_, Ok(cut)) => cut,
            };
            let due = if sent < MOST_AT_ONCE {
                own.rests_until
            } else {
                own.rests_until.max(now + BREATH)
            };
            if due > now {
                again = Some(again.map_or(due, |earlier| earlier.min(due)));
                return true;
            }
            let (new, you) =
                (edition(editions, view, cut), view.you(&own.client).map(String::into_boxed_str));
            let ends = [own.has.clone(), new.clone()];
            let is_step =
                |step: &Step<Cut>| step.0.iter().zip(&ends).all(|(a, b)| Arc::ptr_eq(a, b));
            let place = steps.iter().position(is_step).unwrap_or_else(|| {
                steps.push((ends.clone(), V::changes(*key, &ends[0], &ends[1])));
                steps.len() - 1
            });
            let new_you = (you != own.you).then(|| you.as_deref().unwrap_or("null"));
            let (news, rate) = match (steps[place].1.clone(), new_you, own.by_changes) {
                (None, None, _) => (None, WHOLE_RATE),
                (.., false) => (Some(with_you(new.text.clone(), you.as_deref())), WHOLE_RATE),
                (changes, ..) => {
                    let changes = changes.unwrap_or_else(|| difference::none(V::NAME, *key));
                    (Some(with_you(changes, new_you)), CHANGES_RATE)
                }
            };
            if let Some(news) = news {
                let each =
                    Duration::from_secs_f64(news.text.len() as f64 / rate).max(V::PACE_OF_ALL);
                match own.client.offer_for(own.ticket, news) {
                    Offer::Taken => own.rests_until = now + each.mul_f64(shares).max(V::PACE),
                    refusal => return refusal == Offer::Full,
                }
                sent += 1;
            }
            own._held = None;
            (own.version, own._held, own.has, own.you) =
                (*version, hold(&own.client, &new), new, you);
            true
        });
        editions.retain(|own| Arc::strong_count(own) > 1);
        let earliest = now + GAP_FOR_NEWS * followers.len() as u32;
        (self.last_pass, self.next_pass) = (now, again.map(|due| due.max(earliest)));
        self.next_pass
    }

    /// The view has gone.
    pub fn close<V: View>(&mut self) {
        self.followers.retain(|own| lose::<V>(&own.client, own.ticket));
    }
}

impl<Options, Cut> Drop for Audience<Options, Cut> {
    /// Followers remain only after a panic, or at shutdown.
    fn drop(&mut self) {
        let current = self.followers.iter().filter(|own| own.client.holds(own.ticket));
        current.for_each(|own| own.client.dismiss(CloseReason::Reconnect));
    }
}

fn edition<V: View>(
    editions: &mut Vec<Arc<Edition<V::Cut>>>,
    view: &V,
    cut: V::Cut,
) -> Arc<Edition<V::Cut>> {
    editions.iter().find(|own| own.cut == cut).cloned().unwrap_or_else(|| {
        // A copy has no spare room, and this one may be kept for long.
        let new = Arc::new(Edition { text: view.whole(&cut).encode().as_str().into(), cut });
        editions.retain(|own| Arc::strong_count(own) > 1);
        editions.reserve_exact(usize::from(editions.is_empty()));
        editions.push(new.clone());
        new
    })
}

/// Twice its text, for the view that it was cut from.
fn hold<Cut>(client: &Client, edition: &Arc<Edition<Cut>>) -> Option<Box<Held>> {
    client
        .payer
        .hold_kept(Arc::as_ptr(edition).addr() as u128, 2 * edition.text.len())
        .map(Box::new)
}

fn with_you(text: Text, you: Option<&str>) -> Outgoing {
    you.into_iter().fold(Outgoing::from(text), |message, you| message.with("you", you))
}

/// Always false.
fn lose<V: View>(client: &Client, ticket: u32) -> bool {
    if client.give_up(ticket) {
        V::lost().inspect(|message| client.tell(message));
    }
    false
}
