//! From what is stored to what clients see.

use std::sync::Arc;

use crate::catalogue::say;
use crate::protocol::{ClockView, Countdown, MatchView, Player, Presence, Progress};
use crate::protocol::{Rematch, Seated, ShownRating};
use crate::referee::{Match, Millis, Moment, Now, Occupant, Reason};
use crate::rules::Seat;
use crate::solver::Level;
use crate::store::{Crowd, Identity, Person, Record, Standing};

/// What a view needs besides the record.
#[derive(Clone, Copy)]
pub struct Scene {
    pub now: Now,
    /// Whether service time is standing still.
    pub outage: bool,
    pub crowd: Crowd,
    /// When the seat on turn left, if it has.
    pub absent_since: Option<Millis>,
}

impl super::Hall {
    pub(super) fn scene(&self, crowd: Crowd, absent_since: Option<Millis>) -> Scene {
        Scene { now: self.clock.now(), outage: !self.is_ready(), crowd, absent_since }
    }
}

pub fn whole(record: &Record, scene: Scene, you: Option<Seat>) -> MatchView {
    let Record { id, state, people } = record;
    let setup = &state.setup;
    MatchView {
        id: *id,
        game: setup.game,
        seats: [0, 1].map(|seat| Some(seated(setup.seats[seat]?, people[seat].as_ref()))),
        you,
        moves: state.moves.clone(),
        opening: setup.opening.len() as u32,
        presence: presence(state, scene.crowd),
        time_control: setup.time_control,
        rated: setup.rated,
        private: setup.private,
        created_at: state.created_at,
        previous: setup.previous,
        score: setup.score,
        rematch: rematch(state),
        progress: progress(record, scene),
    }
}

pub fn progress(Record { state, people, .. }: &Record, scene: Scene) -> Progress {
    let changes = people.each_ref().map(|person| person.as_ref()?.rating_change);
    let is_rated = state.outcome.is_some() && changes.iter().any(Option::is_some);
    Progress {
        seq: state.seq,
        status: state.status(),
        ply: state.ply(),
        turn: state.turn(),
        position: state.position.clone(),
        clock: state.clocks.map(|clocks| ClockView {
            remaining_ms: clocks.read(state.running(), scene.now.service),
            running: state.running().filter(|_| !scene.outage),
        }),
        result: state.outcome,
        countdown: countdown(state, scene),
        rating_changes: is_rated.then(|| changes.map(Option::unwrap_or_default)),
    }
}

pub fn countdown(state: &Match, scene: Scene) -> Option<Countdown> {
    let deadline = state.deadline(scene.absent_since).filter(|_| !scene.outage)?;
    let reason = deadline.outcome.reason;
    let shown = matches!(deadline.at, Moment::Service(_)) && reason != Reason::Timeout;
    shown.then_some(Countdown {
        reason,
        seat: state.turn()?,
        in_ms: deadline.at.time_left(scene.now),
    })
}

pub fn presence(state: &Match, crowd: Crowd) -> Presence {
    let seats = Seat::BOTH.map(|seat| crowd.seats[seat.index()] || state.bot(seat).is_some());
    Presence { seats, spectators: crowd.spectators }
}

pub fn rematch(state: &Match) -> Rematch {
    Rematch { offered_by: state.rematch_offered_by, next: state.next }
}

pub fn player(identity: &Identity) -> Player {
    Player { id: identity.id, name: identity.name.clone(), account: identity.account }
}

pub fn rating(Standing { value, provisional }: Standing) -> ShownRating {
    ShownRating { value, provisional }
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

fn seated(occupant: Occupant, person: Option<&Person>) -> Seated {
    let (bot, engine) = match occupant {
        Occupant::Bot(level) => (Some(level), false),
        Occupant::Player { engine, .. } => (None, engine),
    };
    Seated {
        id: occupant.player(),
        name: person.map(|person| person.name.clone()).or(bot.map(bot_name)).unwrap_or_default(),
        bot,
        account: person.is_some_and(|person| person.account),
        engine,
        rating: person.and_then(|person| person.standing).map(rating),
    }
}
