//! From what is stored to what clients see.

use std::sync::Arc;

use uuid::Uuid;

use crate::catalogue::say;
use crate::protocol::{ClockView, Countdown, MatchView, Player, Presence, Progress};
use crate::protocol::{Rematch, Seated};
use crate::referee::{Match, Millis, Moment, Now, Occupant, Reason};
use crate::rules::Seat;
use crate::solver::Level;
use crate::store::{Name, Person, Record};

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

pub fn whole(record: &Record, conditions: Conditions, you: Option<Seat>) -> MatchView {
    let Record { id, state, people } = record;
    let setup = &state.setup;
    MatchView {
        id: *id,
        game: setup.game,
        seats: [0, 1].map(|seat| Some(seated(setup.seats[seat]?, people[seat].as_ref()))),
        challenged: challenged(record),
        you,
        moves: state.moves.clone(),
        opening: setup.opening.len() as u32,
        presence: presence(state, conditions.presence),
        time_control: setup.time_control,
        rated: setup.rated,
        private: setup.private,
        created_at: state.created_at,
        ended_at: state.ended_at(),
        previous: setup.previous,
        score: setup.score,
        rematch: rematch(state),
        progress: progress(record, conditions),
    }
}

pub fn progress(Record { state, people, .. }: &Record, conditions: Conditions) -> Progress {
    let changes = people.each_ref().map(|person| person.as_ref()?.rating_change);
    let is_rated = state.outcome.is_some() && changes.iter().any(Option::is_some);
    let now = conditions.now.service;
    let waiting_ms = state.waiting_until(now).map(|until| until - now);
    Progress {
        seq: state.seq,
        status: state.status(),
        ply: state.ply(),
        turn: state.turn(),
        position: state.position.clone(),
        clock: state.clocks.map(|clocks| ClockView {
            remaining_ms: clocks.read(state.running(), now),
            running: state.running().filter(|_| !conditions.outage && waiting_ms.is_none()),
            waiting_ms,
        }),
        result: state.outcome,
        cause: state.cause,
        countdown: countdown(state, conditions),
        rating_changes: is_rated.then(|| changes.map(Option::unwrap_or_default)),
    }
}

pub fn countdown(state: &Match, conditions: Conditions) -> Option<Countdown> {
    let deadline = state.deadline(conditions.absent_since).filter(|_| !conditions.outage)?;
    let reason = deadline.outcome.reason;
    let shown = !matches!(deadline.at, Moment::Wall(_)) && reason != Reason::Timeout;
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

fn challenged(Record { state, people, .. }: &Record) -> Option<Player> {
    let person = people[state.setup.seats.iter().position(Option::is_none)?].as_ref()?;
    Some(player(state.setup.challenged?, &person.name, person.account))
}

pub fn seated(occupant: Occupant, person: Option<&Person>) -> Seated {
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
        rating: person.and_then(|person| person.rating),
    }
}
