//! From what is stored to what clients see.

use std::sync::Arc;

use sha2::{Digest, Sha256};
use uuid::Uuid;

use super::referee::{Attendance, Place, Score};
use super::{Cell, Match, Moment, Occupant, Person, Purpose, Record};
use crate::catalogue::say;
use crate::rules::{Game, Seat};
use crate::server::node::Name;
use crate::server::protocol::{
    ClockView, Countdown, DuelOutcome, LegScore, LegView, MatchView, Player, Presence, Progress,
    Reason, Rematch, Seated, TaskOfMatch,
};
use crate::server::time::{Millis, Now};
use crate::solver::{self, Difficulty, Level};

/// What a view needs besides the record.
#[derive(Clone, Copy)]
pub struct Conditions {
    pub now: Now,
    /// Whether service time is standing still.
    pub outage: bool,
    pub presence: Presence,
    /// When the seat on turn left, if it has.
    pub absent_since: Option<Millis>,
}

/// How a reader stands to a match.
#[derive(Clone, Copy, PartialEq)]
pub struct Reader {
    pub seat: Option<Seat>,
    /// False outside the class whose try or leg it is.
    pub is_inside: bool,
}

pub fn whole(record: &Record, conditions: Conditions, reader: Reader) -> MatchView {
    let (Record { id, state, .. }, Reader { seat: you, is_inside }) = (record, reader);
    let setup = &state.setup;
    let (rung, attempt) = match setup.purpose.as_deref() {
        Some(&Purpose::Rung(rung)) => (Some(rung), None),
        Some(&Purpose::Task(Cell { assignment, task, pupil, .. })) => {
            (None, is_inside.then_some(TaskOfMatch { assignment, task, pupil }))
        }
        None => (None, None),
    };
    MatchView {
        id: *id,
        game: game(state),
        seats: [0, 1].map(|seat| seated(record, seat, is_inside)),
        challenged: challenged(record),
        you,
        moves: if state.is_secret { Vec::new() } else { state.moves.clone() },
        opening: if state.is_secret { 0 } else { setup.opening.len() as u32 },
        presence: presence(state, conditions.presence),
        time_control: setup.time_control,
        rated: setup.rated,
        private: setup.private,
        created_at: state.created_at,
        ended_at: state.ended_at(),
        previous: setup.previous,
        score: setup.score,
        rematch: rematch(state),
        rung,
        attempt,
        progress: progress(record, conditions),
    }
}

/// The start, or a stand-in for one that is secret.
pub fn game(state: &Match) -> Game {
    if state.is_secret { solver::stand_in(state.setup.game.kind()) } else { state.setup.game }
}

pub fn progress(Record { id, state, people, .. }: &Record, conditions: Conditions) -> Progress {
    let changes = people.each_ref().map(|person| person.as_ref()?.rating_change);
    let is_rated = state.outcome.is_some() && changes.iter().any(Option::is_some);
    let now = conditions.now.service;
    let waiting_ms = state.waiting_until(now).map(|until| until - now);
    Progress {
        seq: state.seq,
        status: state.status(),
        ply: if state.is_secret { 0 } else { state.ply() },
        turn: state.turn(),
        position: if state.is_secret { game(state).start() } else { state.position.clone() },
        clock: state.clocks.map(|clocks| ClockView {
            remaining_ms: clocks.read(state.running(), now),
            running: state.running().filter(|_| !conditions.outage && waiting_ms.is_none()),

            waiting_ms,
        }),
        away_ms: state
            .clocks
            .filter(|_| state.turn().is_some())
            .map(|clocks| Seat::BOTH.map(|seat| state.may_be_away(clocks, seat))),
        result: state.outcome,
        cause: state.cause,
        countdown: countdown(state, conditions),
        rating_changes: is_rated.then(|| changes.map(Option::unwrap_or_default)),
        duel: leg(*id, state, now).map(Box::new),
    }
}

fn leg(id: Uuid, state: &Match, now: Millis) -> Option<LegView> {
    let leg = state.setup.leg.as_deref()?;
    let shown = |id, own: Score| LegScore { id, winner: own.winner, time_ms: own.winning_time() };
    let first = match leg.place {
        Place::First { .. } => None,
        Place::Second { first, score, .. } => Some(shown(first, score)),
    };
    let from_now = |at: Millis| (at - now).max(0);
    Some(LegView {
        id: state.duel_id(id)?,
        leg: 1 + u8::from(first.is_some()),
        difficulty: leg.difficulty.map(Difficulty::decisions),
        tournament: leg.tournament,
        secret: state.is_secret,
        waiting_ms: state.held_until().map(from_now),
        favourite: (!state.is_secret).then_some(leg.favourite),
        thought_ms: state.thought(now),
        legs: first.into_iter().chain(state.score().map(|score| shown(id, score))).collect(),
        next_in_ms: state.next_leg_at(Attendance::default()).map(from_now),
        next: state.next_leg,
        result: duel_outcome(state),
    })
}

pub fn duel_outcome(state: &Match) -> Option<DuelOutcome> {
    state.duel().map(|duel| DuelOutcome { winner: duel.winner, by: duel.by })
}

pub fn countdown(state: &Match, conditions: Conditions) -> Option<Countdown> {
    let deadline = state.deadline(conditions.absent_since).filter(|_| !conditions.outage)?;
    let reason = deadline.outcome.reason;
    let is_flag = reason == Reason::Timeout
        || (state.running().is_some() && conditions.absent_since.is_none());
    let shown = !matches!(deadline.at, Moment::Wall(_)) && !is_flag;
    shown.then_some(Countdown {
        reason,
        seat: state.turn()?,
        in_ms: deadline.at.time_left(conditions.now),
    })
}

pub fn presence(state: &Match, followers: Presence) -> Presence {
    let seats = Seat::BOTH.map(|seat| followers.seats[seat.index()] || state.bot(seat).is_some());
    Presence { seats, spectators: followers.spectators }
}

pub fn rematch(state: &Match) -> Rematch {
    Rematch { offered_by: state.rematch_offered_by, next: state.next }
}

pub fn player(id: Uuid, name: &Name, account: bool) -> Player {
    Player { id, name: name.english(), stock_name: name.stock(), account }
}

pub fn bot_name(level: Level) -> Arc<str> {
    let name = match level {
        Level::Easy => say!("name.bot.easy"),
        Level::Medium => say!("name.bot.medium"),
        Level::Hard => say!("name.bot.hard"),
        Level::Perfect => say!("name.bot.perfect"),
    };
    name.to_string().into()
}

pub fn challenged(Record { state, people, .. }: &Record) -> Option<Player> {
    let person = people[state.setup.seats.iter().position(Option::is_none)?].as_ref()?;
    Some(player(state.setup.challenged?, &person.name, person.account))
}

/// What stands for a pupil's player outside their class. The real id leads to a profile, which may
/// have their name. Outsiders are not told the class's id, and so cannot work this out.
pub fn masked(class: Uuid, player: Uuid) -> Uuid {
    let digest = Sha256::new().chain_update(class).chain_update(player).finalize();
    uuid::Builder::from_random_bytes(std::array::from_fn(|at| digest[at])).into_uuid()
}

/// Who holds a seat, for a reader who may be outside the class whose match it is.
pub fn seated(record: &Record, seat: usize, is_inside: bool) -> Option<Seated> {
    let person = record.people[seat].as_ref();
    let plain = as_known(record.state.setup.seats[seat]?, person);
    let (Some(class), Some(person)) = (record.class().filter(|_| !is_inside), person) else {
        return Some(plain);
    };
    let name = match (&person.name, person.pupil.as_deref()) {
        // A player who never gave a name has nothing to give away.
        (Name::Guest(_) | Name::Deleted, None) => return Some(plain),
        (Name::Removed, _) => Name::Removed,
        (_, pupil) => Name::Pupil(pupil.and_then(|&(_, number)| number)),
    };
    let id = plain.id.map(|player| masked(class, player));
    let (name, stock_name) = (name.english(), name.stock());
    Some(Seated { id, name, stock_name, account: false, rating: None, ..plain })
}

fn as_known(occupant: Occupant, person: Option<&Person>) -> Seated {
    let (bot, engine) = match occupant {
        Occupant::Bot(level) => (Some(level), false),
        Occupant::Player { engine, .. } => (None, engine),
    };
    Seated {
        id: occupant.player(),
        stock_name: person.and_then(|person| person.name.stock()),
        name: person.map(|person| person.name.english()).or(bot.map(bot_name)).unwrap_or_default(),
        bot,
        account: person.is_some_and(|person| person.account),
        engine,
        gone: person.is_some_and(|person| person.is_gone),
        rating: person.and_then(|person| person.rating),
    }
}
