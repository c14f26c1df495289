//! One way to keep sockets up to date, for everything but matches.
//!
//! A key's [`View`] is read once for each version, and serialised once for each way of cutting it.
//! A follower holds the edition that it was last sent, and gets the whole view or the changes since.
//! A slow one skips versions, so nothing queues for it.
//!
//! [`Audience`] does that for one key. [`Feed`] drives one for each key of a [`Source`]. A key has a
//! task only while it has work, so a busy key delays no other and an idle one costs nothing.
//! A tournament has a task already, which drives its own `Audience`.
//!
//! To add a feed:
//!
//! 1. Implement [`Source`] and [`View`]. [`View::cut`] decides who may see what.
//! 2. Declare a `Topic`, publish it in each transaction that changes the view, and make the feed
//!    with `Node::feed`.
//! 3. Answer the request to follow with [`Feed::ask`], and the one to stop with
//!    `Client::unsubscribe`. `classes/feed.rs` is an example.

mod audience;
mod difference;
#[cfg(test)]
mod simulation;

use std::panic::AssertUnwindSafe;
use std::sync::{Arc, Weak};
use std::task::{Poll, Waker};
use std::time::Duration;

pub use audience::{Audience, Edition, Following, Same, View};
use dashmap::DashMap;
use futures_util::FutureExt;
use tokio::sync::oneshot;
use tokio::time::{Instant, timeout_at};
use uuid::Uuid;

use super::{Client, Reply, Tasks, Wake, Workers};
use crate::server::database::on_behalf_of;
use crate::server::protocol::{Code, Problem};

/// Before a read that failed is tried again, and the longest rest after a slow one.
const RETRY: Duration = Duration::from_secs(1);

/// Where a kind of view comes from.
pub trait Source: Send + Sync + 'static {
    type View: View + Send + Sync + 'static;

    /// Whether it changes without saying so, and is read again at its view's pace.
    const IS_RESTLESS: bool = false;

    /// Returning `old` says that nothing has changed.
    fn read(
        &self,
        key: Uuid,
        old: Option<Arc<Self::View>>,
    ) -> impl Future<Output = Result<Arc<Self::View>, Problem>> + Send;

    /// Whether a reply must read again, since news of a change may still be on its way.
    fn may_be_behind(&self) -> bool;
}

/// What a change does to a view.
pub enum Amendment<V> {
    /// The view has it already, or a later one.
    None,
    /// It changes nothing that a follower is sent.
    Unseen(V),
    News(V),
    /// Only a read can tell.
    Unknown,
}

type Options<S> = <<S as Source>::View as View>::Options;
type Followers<S> = Audience<Options<S>, <<S as Source>::View as View>::Cut>;
type Amend<S, By> = fn(&<S as Source>::View, &Followers<S>, &By) -> Amendment<<S as Source>::View>;
type Edit<S> = Box<dyn FnOnce(&mut Key<S>) + Send + Sync>;
type Revision<S> = Box<dyn Fn(&Client, &mut Options<S>) + Send + Sync>;

pub struct Feed<S: Source> {
    pub source: S,
    keys: DashMap<Uuid, Slot<S>>,
    tasks: Tasks,
    workers: Workers,
    itself: Weak<Self>,
}

struct Slot<S: Source> {
    /// `None` during a read, when it is not known what the view will hold.
    view: Option<Arc<S::View>>,
    /// `None` while a task has it.
    parked: Option<Box<Key<S>>>,
    mail: Option<Box<Mail<S>>>,
    waker: Option<Waker>,
}

struct Mail<S: Source> {
    asks: Vec<Ask<S>>,
    edits: Vec<Edit<S>>,
    revisions: Vec<Revision<S>>,
    is_stale: bool,
    /// Whether a follower has gone, or can take news again.
    is_woken: bool,
}

struct Ask<S: Source> {
    reply: Reply,
    how: (Following, Option<Options<S>>),
    /// Dropping it lets the socket go on to its next request.
    _turn: oneshot::Sender<()>,
}

struct Key<S: Source> {
    audience: Followers<S>,
    view: Option<Arc<S::View>>,
    is_stale: bool,
    next_read: Instant,
    next_pass: Option<Instant>,
}

impl<S: Source> Default for Mail<S> {
    fn default() -> Self {
        Self {
            asks: Vec::new(),
            edits: Vec::new(),
            revisions: Vec::new(),
            is_stale: false,
            is_woken: false,
        }
    }
}

impl<S: Source> Feed<S> {
    pub fn new(source: S, tasks: Tasks, workers: Workers) -> Arc<Self> {
        Arc::new_cyclic(|itself| Self {
            source,
            keys: DashMap::new(),
            tasks,
            workers,
            itself: itself.clone(),
        })
    }

    /// Answers with the whole view. It resolves once the reply is queued.
    pub async fn ask(&self, key: Uuid, reply: Reply, how: Following, options: Option<Options<S>>) {
        let (_turn, answered) = oneshot::channel();
        let new = || {
            let (audience, next_read) = (Audience::new(key, Instant::now()), Instant::now());
            let own = Key { audience, view: None, is_stale: true, next_read, next_pass: None };
            Slot { view: None, parked: Some(Box::new(own)), mail: None, waker: None }
        };
        let ask = Ask { reply, how: (how, options), _turn };
        let parked = self.keys.entry(key).or_insert_with(new).post(|mail| mail.asks.push(ask));
        self.start(key, parked);
        let _ = answered.await;
    }

    /// Has a key read again, or with `None` every key. It costs nothing if nobody follows it.
    pub fn touch(&self, key: Option<Uuid>) {
        match key {
            Some(key) => self.post(key, |mail| mail.is_stale = true),
            None => self.touch_where(|_| true),
        }
    }

    pub fn touch_where(&self, is_stale: impl Fn(&S::View) -> bool) {
        let stale = self.keys.iter().filter(|slot| slot.view.as_deref().is_none_or(&is_stale));
        Vec::from_iter(stale.map(|slot| *slot.key()))
            .into_iter()
            .for_each(|key| self.touch(Some(key)));
    }

    pub fn is_followed(&self, key: Uuid) -> bool {
        self.keys.contains_key(&key)
    }

    /// Whether something is sure to be true of a key's followers, as it is if it has none.
    pub fn holds_for_all(&self, key: Uuid, test: impl FnOnce(&Followers<S>) -> bool) -> bool {
        self.keys
            .get(&key)
            .is_none_or(|slot| slot.parked.as_ref().is_some_and(|own| test(&own.audience)))
    }

    /// Applies a stored change to the view in memory, which saves a read. An idle key is served on
    /// the spot, so its news can share a write with the caller's.
    pub fn amend<By: Clone + Send + Sync + 'static>(&self, key: Uuid, by: &By, how: Amend<S, By>) {
        let Some(mut slot) = self.keys.get_mut(&key) else { return };
        let Slot { view, parked, .. } = &mut *slot;
        let parked = if let Some(own) = parked {
            if !own.amend(by, how) {
                return;
            }
            view.clone_from(&own.view);
            if let Some(view) = view.as_deref().filter(|_| !own.is_stale) {
                own.next_pass = own.audience.deliver(view, Instant::now());
                if own.next_pass.is_none() && !own.audience.is_empty() {
                    return;
                }
            }
            slot.post(|_| ())
        } else {
            let by = by.clone();
            slot.post(|mail| mail.edits.push(Box::new(move |own| _ = own.amend(&by, how))))
        };
        drop(slot);
        self.start(key, parked);
    }

    /// For what is shown to some followers alone, and so is kept in their options.
    pub fn revise(
        &self,
        key: Uuid,
        revise: impl Fn(&Client, &mut Options<S>) + Send + Sync + 'static,
    ) {
        self.post(key, |mail| mail.revisions.push(Box::new(revise)));
    }

    fn post(&self, key: Uuid, write: impl FnOnce(&mut Mail<S>)) {
        let parked = self.keys.get_mut(&key).and_then(|mut slot| slot.post(write));
        self.start(key, parked);
    }

    fn start(&self, key: Uuid, parked: Option<Box<Key<S>>>) {
        let Some((own, feed)) = parked.zip(self.itself.upgrade()) else { return };
        self.tasks.until_stopped(async move {
            if AssertUnwindSafe(feed.run(key, own)).catch_unwind().await.ok().flatten().is_none() {
                tracing::error!(
                    "a feed of {} panicked; its followers will reconnect",
                    S::View::NAME
                );
                feed.keys.remove(&key);
            }
        });
    }

    async fn run(self: &Arc<Self>, key: Uuid, mut own: Box<Key<S>>) -> Option<()> {
        loop {
            let (now, mut slot) = (Instant::now(), self.keys.get_mut(&key)?);
            let mut mail = slot.mail.take().unwrap_or_default();
            let is_asked = !mail.asks.is_empty();
            let is_exacting = |Ask { reply, how, .. }: &Ask<S>| {
                how.0 != Following::AsNews || reply.client.ticket(S::View::NAME, key).is_none()
            };
            own.is_stale |= mail.is_stale
                || (mail.asks.iter().any(is_exacting) && self.source.may_be_behind())
                || (S::IS_RESTLESS && now >= own.next_read);
            mail.edits.drain(..).for_each(|edit| edit(&mut own));
            let must_read = own.is_stale && (is_asked || now >= own.next_read);
            slot.view.take_if(|_| must_read);
            drop(slot);

            if must_read {
                Box::pin(self.read(key, &mut own, &mut mail)).await;
            }
            if let Some(view) = own.view.clone() {
                let (wake, is_large) = (self.clone(), view.is_large());
                let serve = move || {
                    own.serve(&view, *mail, wake);
                    own
                };
                own = if is_large {
                    Box::pin(self.workers.run_when_free(serve)).await.ok()?
                } else {
                    serve()
                };
            }

            let next_read = (own.is_stale || S::IS_RESTLESS).then_some(own.next_read);
            let until = {
                let dashmap::Entry::Occupied(mut slot) = self.keys.entry(key) else { return None };
                slot.get_mut().view.clone_from(&own.view);
                match next_read.into_iter().chain(own.next_pass).min() {
                    _ if slot.get().mail.is_some() => Instant::now(),
                    _ if own.audience.is_empty() => {
                        slot.remove();
                        return Some(());
                    }
                    Some(until) => until,
                    None => {
                        (slot.get_mut().parked, slot.get_mut().waker) = (Some(own), None);
                        return Some(());
                    }
                }
            };
            let has_mail = std::future::poll_fn(|context| match self.keys.get_mut(&key) {
                Some(mut slot) if slot.mail.is_none() => {
                    slot.waker = Some(context.waker().clone());
                    Poll::Pending
                }
                _ => Poll::Ready(()),
            });
            let _ = timeout_at(until, has_mail).await;
            tokio::task::consume_budget().await;
        }
    }

    async fn read(&self, key: Uuid, own: &mut Key<S>, mail: &mut Mail<S>) {
        let asker = mail.asks.first().map(|ask| &ask.reply.client);
        let bill = asker.or(own.audience.clients().next()).and_then(|client| client.payer.bill());
        let began = Instant::now();
        let read = on_behalf_of(bill, self.source.read(key, own.view.clone())).await;
        // A view that is slow to read is read less often, so that it takes a fifth of a reader at most.
        own.next_read = Instant::now() + (4 * began.elapsed()).min(RETRY).max(S::View::PACE);
        match read {
            Ok(view) => {
                if !own.view.as_ref().is_some_and(|old| Arc::ptr_eq(old, &view)) {
                    own.audience.advance();
                }
                (own.view, own.is_stale) = (Some(view), false);
            }
            Err(problem) => {
                own.next_read = Instant::now() + RETRY;
                if problem.code != Code::Unavailable {
                    own.audience.close::<S::View>();
                }
                mail.asks.drain(..).for_each(|ask| ask.reply.send(Err(problem.clone())));
            }
        }
    }
}

impl<S: Source> Slot<S> {
    /// Returns the key if it needs a task.
    fn post(&mut self, write: impl FnOnce(&mut Mail<S>)) -> Option<Box<Key<S>>> {
        write(self.mail.get_or_insert_default());
        self.waker.take().into_iter().for_each(Waker::wake);
        self.parked.take()
    }
}

impl<S: Source> Key<S> {
    /// False if nothing has changed. A stale view is left alone, since a read will have the change.
    fn amend<By>(&mut self, by: &By, how: Amend<S, By>) -> bool {
        let view = self.view.as_deref().filter(|_| !self.is_stale);
        match view.map_or(Amendment::None, |view| how(view, &self.audience, by)) {
            Amendment::None => return false,
            Amendment::Unseen(view) => self.view = Some(view.into()),
            Amendment::News(view) => {
                self.view = Some(view.into());
                self.audience.advance();
            }
            Amendment::Unknown => self.is_stale = true,
        }
        true
    }

    fn serve(&mut self, view: &S::View, mail: Mail<S>, wake: Arc<dyn Wake>) {
        let now = Instant::now();
        for Ask { reply, how, _turn } in mail.asks {
            self.audience.reply(view, reply, how, wake.clone());
        }
        mail.revisions.into_iter().for_each(|revise| self.audience.revise(revise));
        if mail.is_woken {
            self.audience.wake();
        }
        self.next_pass = self.audience.deliver(view, now);
    }
}

impl<S: Source> Wake for Feed<S> {
    fn wake(&self, key: Uuid) {
        self.post(key, |mail| mail.is_woken = true);
    }
}
