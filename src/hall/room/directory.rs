//! Finding a match's task, starting it if need be, and leaving it mail.

use std::collections::VecDeque;
use std::future::poll_fn;
use std::sync::Arc;
use std::task::{Poll, Waker};

use dashmap::{DashMap, Entry};
use parking_lot::Mutex;
use tokio::time::Instant;
use uuid::Uuid;

use super::Ask;
use crate::hall::bus::News;
use crate::hall::client::Reply;
use crate::hall::{Client, Hall};
use crate::protocol::Problem;
use crate::store::{Attendance, Crowd, Head, Record};

/// Past this, a request is answered `unavailable` and news is dropped.
const MAX_LETTERS: usize = 8_192;

pub enum Letter {
    Request(Reply, Ask),
    Leave(Arc<Client>),
    CatchUp(Arc<Client>),
    News(News),
    Head(Head),
}

/// Mail that need only be read once, however often it is sent.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Signal {
    /// A follower has said who it is.
    Reseat,
    /// A seated player has changed.
    Renamed,
    /// The clocks have stopped or started.
    Resend,
    /// The match's row says that something is due.
    Overdue,
    /// The hall may be closing.
    Look,
}

pub enum Mail {
    Letter(Letter),
    Signal(Signal),
}

/// What the rest of the hall may know of a match without asking its task.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Summary {
    pub seq: u32,
    pub players: [Option<Uuid>; 2],
    pub finished: bool,
    pub on_the_clock: bool,
    pub attendance: Attendance,
    pub elsewhere: Crowd,
}

#[derive(Default)]
pub struct Door(Mutex<Behind>);

#[derive(Default)]
struct Behind {
    letters: VecDeque<Letter>,
    signals: Vec<Signal>,
    waker: Option<Waker>,
    summary: Summary,
}

impl Door {
    pub fn deliver(&self, letter: Letter) {
        let mut behind = self.0.lock();
        // There is at most one of these for each follower, and none may be lost.
        let must_arrive = matches!(letter, Letter::Leave(_) | Letter::CatchUp(_));
        if must_arrive || behind.letters.len() < MAX_LETTERS {
            behind.letters.push_back(letter);
            behind.wake();
        }
    }

    fn signal(&self, signal: Signal) {
        let mut behind = self.0.lock();
        if !behind.signals.contains(&signal) {
            behind.signals.push(signal);
            behind.wake();
        }
    }

    pub fn take(&self) -> Option<Mail> {
        let mut behind = self.0.lock();
        behind
            .signals
            .pop()
            .map(Mail::Signal)
            .or_else(|| behind.letters.pop_front().map(Mail::Letter))
    }

    /// Waits for mail, or until the time given.
    pub async fn wait(&self, until: Option<Instant>) {
        let mail = poll_fn(|context| {
            let mut behind = self.0.lock();
            if behind.is_empty() {
                behind.waker = Some(context.waker().clone());
                return Poll::Pending;
            }
            Poll::Ready(())
        });
        match until {
            Some(until) => drop(tokio::time::timeout_at(until, mail).await),
            None => mail.await,
        }
    }

    pub fn summary(&self) -> Summary {
        self.0.lock().summary
    }

    /// Returns the one that it replaces.
    pub fn set_summary(&self, summary: Summary) -> Summary {
        std::mem::replace(&mut self.0.lock().summary, summary)
    }
}

impl Behind {
    fn is_empty(&self) -> bool {
        self.letters.is_empty() && self.signals.is_empty()
    }

    fn wake(&mut self) {
        if let Some(waker) = self.waker.take() {
            waker.wake();
        }
    }
}

/// Mail is left, and an idle task removed, under the map's lock, so none is left for a task that
/// has gone.
#[derive(Default)]
pub struct Rooms(DashMap<Uuid, Arc<Door>>);

impl Rooms {
    /// Leaves a letter if the match is in memory.
    pub fn notify(&self, id: Uuid, letter: Letter) {
        if let Some(door) = self.0.get(&id) {
            door.deliver(letter);
        }
    }

    /// Refuses a request in its turn, after the socket's earlier ones about the same match.
    pub fn refuse(&self, reply: Reply, problem: Problem) {
        match reply.about.and_then(|id| self.0.get(&id)) {
            Some(door) => door.deliver(Letter::Request(reply, Ask::Refuse(Box::new(problem)))),
            None => reply.send(Err(problem)),
        }
    }

    pub fn signal(&self, id: Uuid, signal: Signal) {
        self.0.get(&id).into_iter().for_each(|door| door.signal(signal));
    }

    pub fn signal_each(&self, signal: Signal, wanted: impl Fn(&Summary) -> bool) {
        self.0.iter().filter(|door| wanted(&door.summary())).for_each(|door| door.signal(signal));
    }

    pub fn summary(&self, id: Uuid) -> Option<Summary> {
        self.0.get(&id).map(|door| door.summary())
    }

    pub fn collect<T>(&self, pick: impl Fn(Uuid, Summary) -> Option<T>) -> Vec<T> {
        self.0.iter().filter_map(|door| pick(*door.key(), door.summary())).collect()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// False if there is mail to read first.
    pub(super) fn close_if_idle(&self, id: Uuid, door: &Door) -> bool {
        self.0.remove_if(&id, |_, _| door.0.lock().is_empty()).is_some()
    }

    /// Removes a task that has ended, and refuses whatever mail it left unread.
    pub(super) fn evict(&self, id: Uuid, door: &Arc<Door>) {
        self.0.remove_if(&id, |_, listed| Arc::ptr_eq(listed, door));
        while door.take().is_some() {}
    }
}

impl Hall {
    /// Queues a request, bringing the match into memory if it is not there. `known` saves loading
    /// a match that has just been created.
    pub(in crate::hall) fn post(
        self: &Arc<Self>,
        id: Uuid,
        known: Option<Record>,
        mut reply: Reply,
        ask: Ask,
    ) {
        if matches!(ask, Ask::Created | Ask::Watch | Ask::Join | Ask::ChatHistory) {
            reply.expect_long_answer();
        }
        self.knock(id, known, |door| door.deliver(Letter::Request(reply, ask)));
    }

    pub(in crate::hall) fn wake(self: &Arc<Self>, id: Uuid, signal: Signal) {
        self.knock(id, None, |door| door.signal(signal));
    }

    fn knock(self: &Arc<Self>, id: Uuid, known: Option<Record>, leave: impl FnOnce(&Door)) {
        let door = match self.rooms.0.entry(id) {
            Entry::Occupied(door) => return leave(door.get()),
            Entry::Vacant(place) => {
                let door = Arc::<Door>::default();
                leave(&door);
                place.insert(door).clone()
            }
        };
        self.tasks.spawn(super::host(self.clone(), id, door, known.map(Box::new)));
    }
}
