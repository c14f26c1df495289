//! Tournaments, and reading duels.
//!
//! A tournament is stored as its present state, a row for it and one for each entrant, so loading
//! it costs its field and not its length. One that anyone follows through this node, or that is in
//! play, is in memory with a task of its own. No node owns it:
//!
//! 1. A leg writes a report in the transaction that begins or ends it.
//! 2. The task reads the reports and the rows that have changed. It gives those, who is present and
//!    the waiting requests to a copy of the pure `Tournament`, which counts, pairs and ends.
//! 3. One transaction stores the changed rows, the counted duels and the new legs, deletes the
//!    reports, and raises the `seq` if that is still what the task read. A task that loses reads again.
//!
//! So a result is counted once and nobody is paired twice, whichever nodes die. A step begins at
//! most 100 duels, so that no move waits long behind it. An arena closes in service time, which an
//! outage does not use up.

mod attendance;
mod highlights;
mod hooks;
mod hosting;
mod results;
pub mod rules;
mod store;
mod task;
mod view;

use std::sync::Arc;
use std::time::Duration;

use dashmap::{DashMap, Entry};
pub use hooks::Hooks;
use rules::Refusal;
pub use rules::{Command, Entrant, Label};
pub use store::{
    ERASE_CLASS_ENTRIES, FOLLOW_PLAYER, Heading, TOURNAMENTS_IN_PLAY, TournamentStore,
    edit_entrants, follow_player,
};
use task::{Ask, Mail, Signals};
use tokio::sync::mpsc::{self, UnboundedSender};
use uuid::Uuid;

use crate::catalogue::say;
use crate::server::database;
use crate::server::database::Topic;
use crate::server::matches::{Matches, check_key};
use crate::server::node::{Caller, Following, Name, Node, Reply};
use crate::server::players::{PLAYER, names, text};
use crate::server::protocol::{Begin, Code, Enter, Follow, Message, Problem, Remove};

/// Its rows, or its legs' reports.
pub const TOURNAMENT: Topic = Topic("tournament");

pub struct Tournaments {
    node: Arc<Node>,
    store: TournamentStore,
    matches: Arc<Matches>,
    /// Mail is left, and an idle task removed, under the map's lock. A mailbox is bounded by the
    /// number of requests that a socket may have unanswered.
    mailboxes: DashMap<Uuid, (UnboundedSender<Mail>, Arc<Signals>)>,
    searches: highlights::Searches,
}

impl Tournaments {
    pub fn start(store: TournamentStore, matches: Arc<Matches>) -> Arc<Self> {
        let node = matches.node.clone();
        let tournaments = Arc::new(Self {
            node: node.clone(),
            store,
            matches,
            mailboxes: DashMap::new(),
            searches: Default::default(),
        });
        node.tasks.every(Duration::from_secs(1), &tournaments, Self::sweep);
        let all = tournaments.clone();
        node.database.changes.listen(TOURNAMENT, move |id| match id {
            Some(id) => all.mailboxes.get(&id).iter().for_each(|own| own.1.touch()),
            None => all.mailboxes.iter().for_each(|own| own.1.touch()),
        });
        // A tournament shows its host's name.
        node.on_change(PLAYER, &tournaments, async |all, changed| {
            all.mailboxes
                .iter()
                .filter(|own| changed.includes(*own.1.host.lock()))
                .for_each(|own| own.1.touch());
            Ok(())
        });
        tournaments
    }

    pub async fn follow(
        self: &Arc<Self>,
        Follow { tournament, top, changes }: Follow,
        reply: Reply,
    ) {
        self.post(&tournament, reply, Ok(Ask::Follow(Following::asked(changes), top))).await;
    }

    pub async fn unfollow(self: &Arc<Self>, named: String, reply: Reply) {
        self.post(&named, reply, Ok(Ask::Unfollow)).await;
    }

    pub async fn enter(self: &Arc<Self>, who: Caller, request: Enter, reply: Reply) {
        let entry = async {
            check_key(request.key.as_deref())?;
            let id = self.node.resolve(&request.tournament, &reply.client.payer).await?;
            let id = id.ok_or_else(Problem::no_such_tournament)?;
            let (name, members) = match self.store.class_entry(id, who.id()).await? {
                None => match request.name.as_deref().map(text::name).transpose()? {
                    Some(name) => {
                        names::check_for(&self.matches.players, &name, &who).await?;
                        (Some(name.name), Vec::new())
                    }
                    None => (None, Vec::new()),
                },
                // An entry that no player holds waits under the pupil's own id.
                Some(Some((pupil, members))) => {
                    (Some(pupil.name), [members, vec![pupil.id]].concat())
                }
                Some(None) => return Err(Problem::not_allowed(say!("error.pupils_only"))),
            };
            Ok((id, name.map(|own| Name::Chosen(own.into())), members))
        };
        match entry.await {
            Ok((id, name, members)) => self.ask(id, reply, Ask::Enter { who, name, members }),
            Err(problem) => reply.send(Err(problem)),
        }
    }

    pub async fn remove(self: &Arc<Self>, Remove { tournament, player }: Remove, reply: Reply) {
        let command = player.parse().map(Command::Remove).map_err(|_| Problem::no_such_player());
        self.post(&tournament, reply, command.map(Ask::Obey)).await;
    }

    pub async fn begin(self: &Arc<Self>, Begin { tournament, exams }: Begin, reply: Reply) {
        let exams = exams.unwrap_or_default();
        let command = match exams.values().all(|&score| score <= 100) {
            true => Ok(Ask::Obey(Command::Begin(exams))),
            false => Err(Problem::bad_message(say!("error.exam_score"))),
        };
        self.post(&tournament, reply, command).await;
    }

    pub async fn command(self: &Arc<Self>, named: String, command: Command, reply: Reply) {
        self.post(&named, reply, Ok(Ask::Obey(command))).await;
    }

    /// Leaves a request in the mailbox of the tournament with this id or code.
    async fn post(self: &Arc<Self>, named: &str, reply: Reply, ask: Result<Ask, Problem>) {
        let found = self.node.resolve(named, &reply.client.payer).await;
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
                let signals = Arc::<Signals>::default();
                self.node.tasks.until_stopped(task::run(self.clone(), id, mail, signals.clone()));
                place.insert((mailbox, signals))
            }
        };
        // If the task has gone, dropping the reply answers it.
        mail.into_iter().for_each(|mail| drop(mailbox.0.send(mail)));
    }

    async fn sweep(self: Arc<Self>) -> database::Result<()> {
        for id in self.store.tournaments_to_run(self.node.clock.now().wall).await? {
            self.wake(id, None);
        }
        Ok(())
    }
}

impl From<Refusal> for Problem {
    fn from(refusal: Refusal) -> Self {
        use Refusal::*;
        let (code, sentence) = match refusal {
            Over => (Code::TournamentOver, say!("error.tournament_over")),
            Full { most } => (Code::TournamentFull, say!("error.tournament_full", most)),
            EntryClosed => (Code::AlreadyStarted, say!("error.entry_closed")),
            NotStarted => (Code::NotStarted, say!("error.tournament_not_started")),
            TooFew => (Code::TooFewEntrants, say!("error.too_few_entrants")),
            NameTaken => (Code::NameTaken, say!("error.entrant_name_taken")),
            AccountRequired => (Code::AccountRequired, say!("error.tournament_needs_account")),
            NoEngines => (Code::NotAllowed, say!("error.no_engines")),
            OnlyEngines => (Code::NotAllowed, say!("error.only_engines")),
            Removed => (Code::NotAllowed, say!("error.entrant_removed")),
            DuelElsewhere => (Code::AlreadyStarted, say!("error.duel_elsewhere")),
            NotHost => (Code::NotAllowed, say!("error.not_tournament_host")),
            NotEntered => (Code::NoSuchPlayer, say!("error.not_entered")),
        };
        Self::new(code, sentence)
    }
}
