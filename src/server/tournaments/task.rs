//! A tournament in memory. Each step reads what is new, takes every waiting request, stores all that
//! follows as one step, and only then tells anyone.

use std::panic::AssertUnwindSafe;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use futures_util::FutureExt;
use parking_lot::Mutex;
use tokio::sync::Notify;
use tokio::sync::mpsc::UnboundedReceiver;
use tokio::time::{Instant, sleep_until};
use uuid::Uuid;

use super::attendance::Attendance;
use super::rules::{Entry, LegReport, Pairing, Phase, Refusal, Surroundings, Terms, Tournament};
use super::store::TournamentRecord;
use super::view::Table;
use super::{Command, Heading, Label, Tournaments};
use crate::server::database;
use crate::server::database::{new_id, on_behalf_of};
use crate::server::matches::{PairingTerms, Plan, make};
use crate::server::node::{Audience, Caller, Following, Name, Reply, View, Wake};
use crate::server::players::text;
use crate::server::protocol::{Message, Problem, Status};
use crate::server::time::{Millis, Now};

/// Between steps that nobody has asked for: at least, while this node has followers of a tournament
/// in play, and otherwise.
const SOONEST: Duration = Duration::from_millis(100);
const BUSY: Duration = Duration::from_millis(200);
const IDLE: Duration = Duration::from_secs(1);
const MOST_REQUESTS: usize = 200;
/// A step that is beaten this often gives way, and its requests are refused as `unavailable`.
const MOST_TRIES: usize = 20;

pub type Mail = (Reply, Ask);

pub enum Ask {
    /// With how many standings, unless as before.
    Follow(Following, Option<u32>),
    Unfollow,
    /// `members` are the ids under which the same pupil may have entered already.
    Enter {
        who: Caller,
        name: Option<Name>,
        members: Vec<Uuid>,
    },
    Obey(Command),
}

type Answers = Vec<Result<(), Refusal>>;

/// What wakes a task, besides mail.
#[derive(Default)]
pub struct Signals {
    pub host: Mutex<Uuid>,
    is_stale: AtomicBool,
    is_woken: AtomicBool,
    raised: Notify,
}

impl Signals {
    /// The store has news.
    pub fn touch(&self) {
        self.is_stale.store(true, Relaxed);
        self.raised.notify_one();
    }
}

impl Wake for Signals {
    fn wake(&self, _: Uuid) {
        self.is_woken.store(true, Relaxed);
        self.raised.notify_one();
    }
}

struct Task {
    all: Arc<Tournaments>,
    signals: Arc<Signals>,
    record: TournamentRecord,
    audience: Audience<Option<u32>, (usize, bool)>,
    attendance: Attendance,
    loaded_at: Millis,
    /// What followers are sent without waiting when it changes: the phase, [`Table::timing`], and
    /// this node's last lapse.
    told: Option<(Phase, [bool; 2], Millis)>,
    /// Whether the last step left more to do.
    is_behind: bool,
}

pub async fn run(
    all: Arc<Tournaments>,
    id: Uuid,
    mut mailbox: UnboundedReceiver<Mail>,
    signals: Arc<Signals>,
) {
    let life = async {
        let problem = match all.store.load_tournament(id).await {
            Ok(Some(record)) => {
                return Task::new(all.clone(), signals, record).serve(&mut mailbox).await;
            }
            Ok(None) => Problem::no_such_tournament(),
            Err(cause) => cause.into(),
        };
        all.mailboxes.remove(&id);
        while let Ok((reply, _)) = mailbox.try_recv() {
            reply.send(Err(problem.clone()));
        }
    };
    if AssertUnwindSafe(life).catch_unwind().await.is_err() {
        tracing::error!("the task of tournament {id} panicked; its followers will reconnect");
        all.mailboxes.remove(&id);
        all.node.presence.set(id, None::<()>);
    }
}

impl Task {
    fn new(all: Arc<Tournaments>, signals: Arc<Signals>, record: TournamentRecord) -> Self {
        let (audience, loaded_at) =
            (Audience::new(record.heading.id, Instant::now()), all.node.clock.now().service);
        Self {
            all,
            signals,
            record,
            audience,
            attendance: Attendance::default(),
            loaded_at,
            told: None,
            is_behind: false,
        }
    }

    async fn serve(mut self, mailbox: &mut UnboundedReceiver<Mail>) {
        let (id, mut stepped_at, mut next_pass) = (self.record.heading.id, None, None);
        loop {
            let is_playing = self.record.state.status() == Status::Playing;
            let pause = match self.signals.is_stale.load(Relaxed) {
                _ if self.is_behind => Duration::ZERO,
                true => SOONEST,
                false if is_playing && !self.audience.is_empty() => BUSY,
                false => IDLE,
            };
            let next_step = stepped_at.map_or_else(Instant::now, |at| at + pause);
            let mut mail = Vec::new();
            tokio::select! {
                biased;
                _ = mailbox.recv_many(&mut mail, MOST_REQUESTS) => {}
                () = self.signals.raised.notified() => {}
                () = sleep_until(next_step.min(next_pass.unwrap_or(next_step))) => {}
            }
            let must_step = !mail.is_empty() || next_step <= Instant::now();
            next_pass = self.turn(mail, must_step).await;
            if must_step {
                stepped_at = Some(Instant::now());
                let is_idle =
                    self.record.state.status() != Status::Playing && self.audience.is_empty();
                if is_idle && self.all.mailboxes.remove_if(&id, |_, _| mailbox.is_empty()).is_some()
                {
                    return self.all.node.presence.set(id, None::<()>);
                }
            }
        }
    }

    /// Returns when the followers next need news.
    async fn turn(&mut self, mail: Vec<Mail>, must_step: bool) -> Option<Instant> {
        let mail = Vec::from_iter(mail.into_iter().filter_map(|mail| self.admit(mail)));
        let answers = if must_step { self.step(&mail).await } else { Ok(Vec::new()) };
        let answers = answers
            .inspect_err(|_| self.signals.is_stale.store(true, Relaxed))
            .map_err(Problem::from);
        let Self { all, signals, record, audience, .. } = self;
        let (id, node, now) = (record.heading.id, &all.node, Instant::now());
        let table = Table::new(record, node.clock.now(), !node.database.is_writable());
        audience.forget_editions();
        let urgent = (table.phase(), table.timing(), node.clock.lapsed_at());
        if self.told.replace(urgent).is_some_and(|before| before != urgent) {
            audience.advance_urgently(now);
        }
        for (index, (reply, ask)) in mail.into_iter().enumerate() {
            let how = match (
                ask,
                answers.as_ref().map_err(Problem::clone).and_then(|all| Ok(all[index]?)),
            ) {
                (Ask::Unfollow, _) => {
                    reply.client.unsubscribe(Table::NAME, Some(id));
                    reply.with(Ok(Message::Unfollowed { tournament: id }));
                    continue;
                }
                // What is in memory can be shown even in an outage.
                (Ask::Follow(how, top), _) => (how, top.map(Some)),
                (_, Err(problem)) => {
                    reply.send(Err(problem));
                    continue;
                }
                (Ask::Enter { .. }, Ok(())) => (Following::Anyhow, None),
                (Ask::Obey(_), Ok(())) => (Following::AsBefore, None),
            };
            audience.reply(&table, reply, how, signals.clone());
        }
        if signals.is_woken.swap(false, Relaxed) {
            audience.wake();
        }
        let next_pass = audience.deliver(&table, now);
        if must_step {
            self.attendance.lead(&table, audience.clients());
        }
        next_pass
    }

    /// Answers a new entry that cannot be paid for. Whoever has entered can always come back.
    fn admit(&self, (reply, ask): Mail) -> Option<Mail> {
        if let Ask::Enter { who, .. } = &ask
            && self.record.state.number_of(who.id()).is_none()
            && let Err(problem) = reply.client.payer.may_store()
        {
            reply.send(Err(problem));
            return None;
        }
        Some((reply, ask))
    }

    async fn step(&mut self, mail: &[Mail]) -> database::Result<Answers> {
        let (all, id) = (self.all.clone(), self.record.heading.id);
        let (node, was_behind) = (&all.node, std::mem::take(&mut self.is_behind));
        for tries in 0..MOST_TRIES {
            let is_stale = self.signals.is_stale.swap(false, Relaxed);
            let reports = match is_stale
                || was_behind
                || tries > 0
                || !mail.is_empty()
                || self.told.is_none()
            {
                true => self.read_news().await?,
                false => Vec::new(),
            };
            let now = node.clock.fresh().await?;
            let mut draft = self.record.state.clone();
            let answers =
                mail.iter().map(|(reply, ask)| obey(&mut draft, reply, ask, now)).collect();
            let followers = Vec::from_iter(self.audience.clients().cloned());
            let here = self.attendance.take(node, id, &draft, &followers).await?;
            let reachable_since = self.loaded_at.max(node.clock.lapsed_at());
            let around = Surroundings { reports: &reports, here: &here, reachable_since, now };
            let step = draft.advance(&around, new_id);
            if draft == self.record.state && reports.is_empty() {
                return Ok(answers);
            }
            let Terms { kind, difficulty, clock, private, rated, engines: engine, seed, .. } =
                draft.terms;
            let terms =
                PairingTerms { kind, difficulty, clock: Some(clock), rated, engine, duel: true };
            let leg = |&Pairing { duel, players, meeting }| {
                let seeded = seed.map(|seed| (seed, meeting));
                let plan = Plan::Tournament { id, terms, private, players, duel, seeded };
                make(plan, node.clock.now()).expect("dealt moves are legal")
            };
            let (legs, is_full) = (step.paired.iter().map(leg).collect(), step.is_full());
            let bill =
                self.attendance.bill(mail.iter().map(|own| own.0.client.payer.clone()), &step);
            let stored =
                all.store.step_tournament(&self.record, &draft, reports, step.counted, legs);
            if on_behalf_of(bill, stored).await? {
                self.record.step_to(draft);
                self.is_behind = is_full;
                self.audience.advance();
                return Ok(answers);
            }
        }
        Err(database::Error::CommitFailed)
    }

    async fn read_news(&mut self) -> database::Result<Vec<LegReport>> {
        let Heading { id, seq, .. } = self.record.heading;
        let news = self.all.store.tournament_news(id, seq).await?;
        let mut news =
            news.ok_or_else(|| database::Error::Damaged(format!("tournament {id} has gone")))?;
        if self.record.take_in(&mut news) {
            self.audience.advance();
        }
        *self.signals.host.lock() = self.record.heading.terms.host;
        Ok(news.reports)
    }
}

fn obey(state: &mut Tournament, reply: &Reply, ask: &Ask, now: Now) -> Result<(), Refusal> {
    let player = reply.client.player_id().unwrap_or_default();
    match *ask {
        Ask::Unfollow => Ok(()),
        Ask::Follow(..) => state.obey(player, &Command::Return, now),
        Ask::Obey(ref command) => state.obey(player, command, now),
        Ask::Enter { ref who, ref name, ref members } => {
            enter(state, who, name.as_ref(), members, now)
        }
    }
}

fn enter(
    state: &mut Tournament,
    who: &Caller,
    given: Option<&Name>,
    members: &[Uuid],
    now: Now,
) -> Result<(), Refusal> {
    let (player, own, engine) = (who.id(), &who.identity.name, who.engine);
    let entry = |name: &Name| {
        let compared = if members.is_empty() { text::skeleton } else { text::spelling };
        let ((text, guest_number), skeleton) = (name.columns(), compared(&name.english()));
        let label = Label { name: text.into(), guest_number, skeleton: skeleton.into() };
        // An account's mark vouches for its name, and for no other.
        Entry { player, label, account: who.identity.account && name == own, engine }
    };
    let first = match (given.filter(|_| !state.terms.rated), state.number_of(player)) {
        (None, Some(number)) => Entry { engine, ..state.entrants[number].entry.clone() },
        (given, _) => entry(given.unwrap_or(own)),
    };
    let entered = members.iter().find(|&&member| state.number_of(member).is_some());
    if let (Some(&other), None) = (entered, state.number_of(player)) {
        return state.obey(player, &Command::TakeOver(first, other), now);
    }
    let is_made_up = first.label.guest_number.is_some();
    let mut answer = state.obey(player, &Command::Enter(first), now);
    // Nobody is turned away for a name that the server gave them.
    while answer == Err(Refusal::NameTaken) && is_made_up {
        answer = state.obey(player, &Command::Enter(entry(&Name::new_guest())), now);
    }
    answer
}
