//! Tournaments, and reading duels.
//!
//! A tournament that anyone follows through this node, or that is in play, is in memory with a task
//! of its own. Any node may store its next step.

mod followers;
mod hosting;
mod payers;
mod results;
mod task;
mod view;

use std::sync::Arc;
use std::time::Duration;

use dashmap::{DashMap, Entry};
pub use results::Results;
use task::{Ask, Mail};
use tokio::sync::mpsc::{self, UnboundedSender};
use uuid::Uuid;

use crate::catalogue::say;
use crate::matches::{Matches, check_key};
use crate::node::{
    Address, Bus, Caller, Codes, Inboxes, Limiter, Rate, Reply, ServiceClock, Storage, Tasks,
};
use crate::players::{names, text};
use crate::protocol::{Enter, Follow, Message, Problem, Remove};
use crate::referee::tournament::Command;
use crate::store::{self, Name, Store};

pub struct Tournaments {
    store: Arc<Store>,
    clock: Arc<ServiceClock>,
    bus: Bus,
    inboxes: Arc<Inboxes>,
    tasks: Tasks,
    codes: Arc<Codes>,
    storage: Arc<Storage>,
    hosted: Rate<Address>,
    rate_limits: bool,
    /// Mail is left, and an idle task removed, under the map's lock. A mailbox is bounded by the
    /// number of requests that a socket may have unanswered.
    mailboxes: DashMap<Uuid, UnboundedSender<Mail>>,
}

impl Tournaments {
    pub fn start(matches: &Matches, codes: Arc<Codes>, limiter: &Limiter) -> Arc<Self> {
        let tournaments = Arc::new(Self {
            store: matches.store.clone(),
            clock: matches.clock.clone(),
            bus: matches.bus.clone(),
            inboxes: matches.inboxes.clone(),
            tasks: matches.tasks.clone(),
            codes,
            storage: matches.storage.clone(),
            hosted: limiter.rate(hosting::PER_ADDRESS),
            rate_limits: limiter.enforced,
            mailboxes: DashMap::new(),
        });
        matches.tasks.every(Duration::from_secs(1), &tournaments, Self::sweep);
        tournaments
    }

    pub async fn follow(self: Arc<Self>, Follow { tournament, top }: Follow, reply: Reply) {
        self.post(&tournament, reply, Ok(Ask::Follow { top })).await;
    }

    pub async fn unfollow(self: Arc<Self>, named: String, reply: Reply) {
        self.post(&named, reply, Ok(Ask::Unfollow)).await;
    }

    pub async fn enter(self: Arc<Self>, who: Caller, request: Enter, reply: Reply) {
        let entry = async {
            check_key(request.key.as_deref())?;
            let (named, from) = (&request.tournament, reply.client.address);
            let id = self.codes.resolve(named, from, Some(who.id())).await?;
            let id = id.ok_or_else(Problem::no_such_tournament)?;
            let (name, members) = match self.store.class_entry(id, who.id()).await? {
                None => match request.name.as_deref().map(text::name).transpose()? {
                    Some(name) => {
                        names::check_for(&self.store, &name, &who).await?;
                        (Some(name.name), Vec::new())
                    }
                    None => (None, Vec::new()),
                },
                Some(Some((pupil, members))) => (Some(pupil.name), members),
                Some(None) => return Err(Problem::not_allowed(say!("error.pupils_only"))),
            };
            Ok((id, name.map(|own| Name::Chosen(own.into())), members))
        };
        match entry.await {
            Ok((id, name, members)) => self.ask(id, reply, Ask::Enter { who, name, members }),
            Err(problem) => reply.send(Err(problem)),
        }
    }

    pub async fn remove(self: Arc<Self>, Remove { tournament, player }: Remove, reply: Reply) {
        let command = player.parse().map(Command::Remove).map_err(|_| Problem::no_such_player());
        self.post(&tournament, reply, command.map(Ask::Obey)).await;
    }

    pub async fn command(self: Arc<Self>, named: String, command: Command, reply: Reply) {
        self.post(&named, reply, Ok(Ask::Obey(command))).await;
    }

    /// Leaves a request in the mailbox of the tournament with this id or code.
    async fn post(self: &Arc<Self>, named: &str, reply: Reply, ask: Result<Ask, Problem>) {
        let found = self.codes.resolve(named, reply.client.address, reply.client.player_id()).await;
        match (found.and_then(|id| id.ok_or_else(Problem::no_such_tournament)), ask) {
            (Ok(id), Ok(Ask::Unfollow)) if !self.mailboxes.contains_key(&id) => {
                reply.with(Ok(Message::Unfollowed { tournament: id }));
            }
            (Ok(id), Ok(ask)) => self.ask(id, reply, ask),
            (Err(problem), _) | (_, Err(problem)) => reply.send(Err(problem)),
        }
    }

    fn ask(self: &Arc<Self>, id: Uuid, mut reply: Reply, ask: Ask) {
        reply.expect_long_answer();
        self.wake(id, Some((reply, ask)));
    }

    fn wake(self: &Arc<Self>, id: Uuid, mail: Option<Mail>) {
        let mailbox = match self.mailboxes.entry(id) {
            Entry::Occupied(mailbox) => mailbox.into_ref(),
            Entry::Vacant(place) => {
                let (mailbox, mail) = mpsc::unbounded_channel();
                self.tasks.until_stopped(task::run(self.clone(), id, mail));
                place.insert(mailbox)
            }
        };
        // If the task has gone, dropping the reply answers it.
        mail.into_iter().for_each(|mail| drop(mailbox.send(mail)));
    }

    async fn sweep(self: Arc<Self>) -> store::Result<()> {
        for id in self.store.tournaments_to_run(self.clock.now().wall).await? {
            self.wake(id, None);
        }
        Ok(())
    }
}
