//! A tournament in memory. Each turn reads what is new, takes every waiting request, stores all that
//! follows as one step, and only then tells anyone.

use std::panic::AssertUnwindSafe;
use std::sync::Arc;
use std::time::Duration;

use futures_util::FutureExt;
use serde::de::IgnoredAny;
use tokio::sync::Notify;
use tokio::sync::mpsc::UnboundedReceiver;
use tokio::time::{Instant, sleep};
use uuid::Uuid;

use super::Tournaments;
use super::followers::Followers;
use super::payers::Payers;
use super::view::Table;
use crate::matches::{Plan, make};
use crate::node::{Caller, Payer, Reply, Topic, cost};
use crate::players::text;
use crate::protocol::{Message, Problem};
use crate::referee::tournament::{
    Command, Entry, Label, Pairing, Refusal, Surroundings, Tournament,
};
use crate::referee::{Millis, Now, Status};
use crate::store::{self, Name, TournamentRecord, new_id};

/// Between turns, while this node has followers of a tournament in play or who lack news, and
/// otherwise.
const BUSY: Duration = Duration::from_millis(200);
const IDLE: Duration = Duration::from_secs(1);
/// Well within the time for which other nodes believe it.
const RENEWAL: Duration = Duration::from_millis(400);
const MOST_REQUESTS: usize = 200;
/// A step that is beaten this often gives way, and its requests are refused as `unavailable`.
const MOST_TRIES: usize = 20;

pub type Mail = (Reply, Ask);

pub enum Ask {
    Follow {
        top: Option<u32>,
    },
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

struct Task {
    all: Arc<Tournaments>,
    record: TournamentRecord,
    followers: Followers,
    payers: Payers,
    loaded_at: Millis,
    /// What other nodes were last told of who is here, and when.
    reported: (Vec<bool>, Instant),
    /// Whether the last step left more to do.
    is_behind: bool,
}

pub async fn run(all: Arc<Tournaments>, id: Uuid, mut mailbox: UnboundedReceiver<Mail>) {
    let life = async {
        let problem = match all.store.load_tournament(id).await {
            Ok(Some(record)) => return Task::new(all.clone(), record).serve(&mut mailbox).await,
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
    }
}

impl Task {
    fn new(all: Arc<Tournaments>, record: TournamentRecord) -> Self {
        let (followers, loaded_at) = (Followers::new(record.heading.id), all.clock.now().service);
        let reported = (Vec::new(), Instant::now());
        Self {
            all,
            record,
            followers,
            payers: Payers::default(),
            loaded_at,
            reported,
            is_behind: false,
        }
    }

    async fn serve(mut self, mailbox: &mut UnboundedReceiver<Mail>) {
        let (id, nudged) = (self.record.heading.id, Arc::new(Notify::new()));
        let heard = nudged.clone();
        let _subscription =
            self.all.bus.listen(Topic::Tournament(id), move |_: IgnoredAny| heard.notify_one());
        let mut pause = Duration::ZERO;
        loop {
            let mut mail = Vec::new();
            tokio::select! {
                biased;
                _ = mailbox.recv_many(&mut mail, MOST_REQUESTS) => {}
                () = nudged.notified() => {}
                () = sleep(pause) => {}
            }
            self.turn(mail).await;
            pause = match (self.record.state.status() == Status::Playing, self.followers.is_empty())
            {
                _ if self.is_behind => Duration::ZERO,
                (true, false) => BUSY,
                _ if self.followers.are_behind() => BUSY,
                (false, true)
                    if self.all.mailboxes.remove_if(&id, |_, _| mailbox.is_empty()).is_some() =>
                {
                    return;
                }
                _ => IDLE,
            };
        }
    }

    async fn turn(&mut self, mail: Vec<Mail>) {
        self.is_behind = false;
        let mail = Vec::from_iter(mail.into_iter().enumerate().filter_map(|mail| self.admit(mail)));
        let answers = self.step(&mail).await.map_err(Problem::from);
        let clock = &self.all.clock;
        let (id, outage) = (self.record.heading.id, !self.all.store.is_writable());
        let mut table = Table::new(&self.record, clock.now(), outage);
        for (index, (reply, ask)) in mail.into_iter().enumerate() {
            let client = reply.client.clone();
            let answer = answers.clone().and_then(|all| Ok(all[index]?));
            reply.send(match (ask, answer) {
                (Ask::Unfollow, _) => {
                    client.unfollow_tournament(id);
                    Ok(Message::Unfollowed { tournament: id }.encode())
                }
                // What is in memory can be shown even in an outage.
                (Ask::Follow { top }, _) => Ok(self.followers.add(&client, top, &mut table)),
                (_, Err(problem)) => Err(problem),
                (Ask::Enter { .. }, Ok(())) => Ok(self.followers.add(&client, None, &mut table)),
                (Ask::Obey(_), Ok(())) => Ok(self.followers.reply_to(&client, &mut table)),
            });
        }
        self.followers.tell(&mut table, clock.lapsed_at());
    }

    /// Answers a new entry that cannot be paid for. Whoever has entered can always come back.
    /// `ahead` counts the requests before it in this turn.
    fn admit(&self, (ahead, (reply, ask)): (usize, Mail)) -> Option<Mail> {
        let state = &self.record.state;
        if let Ask::Enter { who, .. } = &ask
            && state.number_of(who.id()).is_none()
        {
            // A round robin stores even the duels that are forfeited with nobody there to pay.
            let others = state.terms.format.most_entrants().min(state.field().count() + ahead);
            let duels = others as u64 * u64::from(state.terms.meetings.unwrap_or(0));
            let payer = Payer { player: who.id(), address: reply.client.address };
            if let Err(problem) = self.all.storage.spend(payer, cost::PAGE + duels * cost::ROW) {
                reply.send(Err(problem));
                return None;
            }
        }
        Some((reply, ask))
    }

    async fn step(&mut self, mail: &[Mail]) -> store::Result<Answers> {
        let (all, id) = (self.all.clone(), self.record.heading.id);
        for _ in 0..MOST_TRIES {
            let news = all.store.tournament_news(id, self.record.heading.seq).await?;
            let mut news =
                news.ok_or_else(|| store::Error::Damaged(format!("tournament {id} has gone")))?;
            if self.record.take_in(&mut news) {
                self.followers.note_change();
            }
            let now = all.clock.fresh().await?;
            let mut draft = self.record.state.clone();
            let answers =
                mail.iter().map(|(reply, ask)| obey(&mut draft, reply, ask, now)).collect();

            let mut here = self.payers.settle(&draft, &self.followers.present(), &all.storage);
            self.report(&here).await?;
            news.elsewhere
                .iter()
                .for_each(|&own| here.get_mut(own).into_iter().for_each(|own| *own = true));
            let reachable_since = self.loaded_at.max(all.clock.lapsed_at());
            let around = Surroundings { reports: &news.reports, here: &here, reachable_since, now };
            let step = draft.advance(&around, new_id);
            if draft == self.record.state && news.reports.is_empty() {
                return Ok(answers);
            }

            let (is_full, terms) = (step.is_full(), &draft.terms);
            let leg = |&Pairing { duel, players }| {
                let plan = Plan::Tournament { id, terms, players, duel };
                make(plan, all.clock.now()).expect("dealt moves are legal")
            };
            let legs = step.paired.iter().map(leg).collect();
            if all
                .store
                .step_tournament(&self.record, &draft, news.reports, step.counted, legs)
                .await?
            {
                self.record.step_to(draft);
                self.is_behind = is_full;
                self.followers.note_change();
                all.bus.publish(Topic::Tournament(id), &());
                let players = step.paired.iter().flat_map(|pairing| pairing.players);
                players.filter_map(|own| own.player()).for_each(|own| all.inboxes.touch(own));
                return Ok(answers);
            }
        }
        Err(store::Error::CommitFailed)
    }

    /// Tells other nodes which entrants follow through this one.
    async fn report(&mut self, here: &[bool]) -> store::Result<()> {
        let (told, at) = &self.reported;
        let matters = self.all.store.is_shared()
            && self.record.state.status() == Status::Playing
            && (here.contains(&true) || told.contains(&true));
        if matters && (told != here || at.elapsed() >= RENEWAL) {
            self.all.store.report_entrants(self.record.heading.id, here).await?;
            self.reported = (here.to_vec(), Instant::now());
        }
        Ok(())
    }
}

fn obey(state: &mut Tournament, reply: &Reply, ask: &Ask, now: Now) -> Result<(), Refusal> {
    let player = reply.client.player_id().unwrap_or_default();
    match *ask {
        Ask::Unfollow => Ok(()),
        Ask::Follow { .. } => state.obey(player, &Command::Return, now),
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
        let ((text, guest_number), skeleton) = (name.columns(), text::skeleton(&name.english()));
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
