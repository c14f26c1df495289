//! A match in memory: one task, which takes requests in turn, stores what they cause, and only
//! then tells the followers.

mod audience;
mod chat;
mod directory;
mod log;
mod requests;
mod upkeep;

use std::panic::AssertUnwindSafe;
use std::sync::Arc;
use std::time::Duration;

pub use directory::{Letter, Rooms, Signal};
use futures_util::FutureExt;
pub use requests::Ask;
use tokio::time::Instant;
use uuid::Uuid;

use super::bus::{Listener, News};
use super::view::Scene;
use super::{Farewell, Hall};
use crate::metrics::Counted;
use crate::protocol::Problem;
use crate::referee::Millis;
use crate::store::{self, Attendance, Crowd, Record};
use audience::Audience;
use directory::{Door, Mail};

/// The pause before trying again what the store failed to do.
const RETRY: Duration = Duration::from_millis(250);

struct Room {
    hall: Arc<Hall>,
    door: Arc<Door>,
    record: Record,
    audience: Audience,
    chat: chat::History,
    /// Who follows through other nodes.
    elsewhere: Crowd,
    /// In service time, by seat.
    absent_since: [Option<Millis>; 2],
    /// Set when a commit or a read has failed, so that the log may hold more than `record`.
    in_doubt: bool,
    /// When the last read of the log began. The record is as new as any request from before then.
    read_at: Instant,
    retry_at: Option<Instant>,
}

/// What a match's task holds from before the match is loaded.
struct Tenancy {
    hall: Arc<Hall>,
    id: Uuid,
    door: Arc<Door>,
    _listener: Option<Listener>,
    _counted: Counted,
}

impl Drop for Room {
    fn drop(&mut self) {
        // Followers remain only after a panic or at shutdown. Coming back reloads the match.
        self.audience.clients().for_each(|client| client.dismiss(Farewell::Reconnect));
        if self.door.summary().attendance != Attendance::default() && self.hall.is_shared() {
            self.hall.register.note(self.record.id, Attendance::default());
        }
    }
}

/// A match's whole life in memory. `known` saves loading a match that has just been created.
async fn host(hall: Arc<Hall>, id: Uuid, door: Arc<Door>, known: Option<Box<Record>>) {
    let _listener = hall.bus.as_ref().map(|bus| {
        let door = door.clone();
        bus.listen(Some(id), move |news| door.deliver(Letter::News(news)))
    });
    let _counted = Counted::new(&hall.metrics.matches);
    let tenancy = Tenancy { hall, id, door, _listener, _counted };
    let life = async {
        if let Some(mut room) = Box::pin(tenancy.move_in(known)).await {
            room.run().await;
        }
    };
    if AssertUnwindSafe(life).catch_unwind().await.is_err() {
        tracing::error!("a match's task panicked; its followers will reconnect");
        tenancy.hall.metrics.panics.inc();
    }
    tenancy.hall.rooms.evict(id, &tenancy.door);
}

impl Tenancy {
    /// Loads the match, or refuses every request until there are no more.
    async fn move_in(&self, known: Option<Box<Record>>) -> Option<Box<Room>> {
        let problem = match self.load(known).await {
            Ok(Some(room)) => return Some(room),
            Ok(None) => Problem::no_such_match(),
            Err(cause) => cause.into(),
        };
        while !self.hall.rooms.close_if_idle(self.id, &self.door) {
            if let Some(Mail::Letter(Letter::Request(reply, _))) = self.door.take() {
                reply.send(Err(problem.clone()));
            }
        }
        None
    }

    async fn load(&self, known: Option<Box<Record>>) -> store::Result<Option<Box<Room>>> {
        let (is_new, read_at) = (known.is_some(), Instant::now());
        let record = match known {
            Some(record) => Some(*record),
            None => self.hall.store.load(self.id).await?,
        };
        let Some(record) = record else { return Ok(None) };
        let mut room = Box::new(Room {
            hall: self.hall.clone(),
            door: self.door.clone(),
            record,
            audience: Audience::default(),
            chat: chat::History::default(),
            elsewhere: Crowd::default(),
            absent_since: [None; 2],
            in_doubt: false,
            read_at,
            retry_at: None,
        });
        if self.hall.is_shared() && !is_new {
            room.read_head().await?;
        }
        Ok(Some(room))
    }
}

impl Room {
    async fn run(&mut self) {
        while !self.hall.closing.is_cancelled() {
            if let Some(mail) = self.door.take() {
                self.handle(mail).await;
            }
            let wake_at = self.keep_up().await;
            if self.is_needed() {
                self.door.wait(wake_at).await;
            } else if self.hall.rooms.close_if_idle(self.record.id, &self.door) {
                return;
            }
            tokio::task::consume_budget().await;
        }
    }

    async fn handle(&mut self, mail: Mail) {
        match mail {
            Mail::Letter(Letter::Request(reply, ask)) => self.answer(reply, ask).await,
            Mail::Letter(Letter::Leave(client)) => self.unfollow(&client),
            Mail::Letter(Letter::CatchUp(client)) => {
                let (record, scene) = (&self.record, self.scene());
                self.audience.catch_up(record.id, &client, |you| log::snapshot(record, scene, you));
            }
            Mail::Letter(Letter::News(News::Chat(said))) => drop(self.relay(*said, None)),
            Mail::Signal(Signal::Reseat) => self.audience.reseat(&self.record.state),
            Mail::Signal(Signal::Resend) => self.send_snapshots(None),
            Mail::Signal(Signal::Look) => {}
            mail => {
                if Box::pin(self.consult_store(mail)).await.is_err() {
                    self.doubt();
                }
            }
        }
    }

    async fn consult_store(&mut self, mail: Mail) -> store::Result<()> {
        match mail {
            Mail::Letter(Letter::News(News::Seq(seq))) if seq > self.record.state.seq => {
                self.sync().await
            }
            Mail::Letter(Letter::News(News::Attendance)) => self.read_head().await,
            Mail::Letter(Letter::Head(head)) => self.meet(head).await,
            Mail::Signal(Signal::Renamed) => self.reload_people().await,
            Mail::Signal(Signal::Overdue) => self.answer_sweep().await,
            _ => Ok(()),
        }
    }

    fn doubt(&mut self) {
        self.in_doubt = true;
        self.retry_at = Some(Instant::now() + RETRY);
    }

    fn crowd(&self) -> Crowd {
        self.audience.crowd().and(self.elsewhere)
    }

    /// When the seat on turn left, if it has.
    fn absence(&self) -> Option<Millis> {
        let seat = self.record.state.turn()?.index();
        self.absent_since[seat].filter(|_| !self.crowd().seats[seat])
    }

    fn scene(&self) -> Scene {
        self.hall.scene(self.crowd(), self.absence())
    }

    /// Whether anyone follows the match, or the server itself still has something to do in it.
    fn is_needed(&self) -> bool {
        let state = &self.record.state;
        !self.audience.is_empty()
            || self.in_doubt
            || state.bot_on_turn().is_some()
            || (state.is_on_the_clock() && self.absence().is_some())
    }
}
