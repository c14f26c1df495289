//! How events are stored: these types, in the postcard format.
//!
//! Postcard records a variant by its position and a field by its order, so a released variant and
//! all that it contains never change. A new shape is a new variant at the end. The lists of
//! codes likewise only grow.

use serde::{Deserialize, Serialize};
use uuid::Uuid;

use super::{Error, Result};
use crate::referee::{Clocks, Event, Occupant, Outcome, Reason, Setup, TimeControl};
use crate::rules::{Game, Kind, Move, Seat};
use crate::solver::Level;

const LEVELS: [Level; 4] = [Level::Easy, Level::Medium, Level::Hard, Level::Perfect];
const REASONS: [Reason; 5] =
    [Reason::LastMove, Reason::Resigned, Reason::Timeout, Reason::Abandoned, Reason::Aborted];

#[derive(Serialize, Deserialize)]
enum Stored {
    Created(Box<Terms>, Option<Times>, i64),
    Seated([Holder; 2], Option<Times>, i64),
    Moved(u64, Option<Times>, Option<Ending>, i64),
    Ended(Ending, Option<Times>, i64),
    RematchOffered(u8),
    RematchDeclined,
    RematchAgreed(u8, [u8; 16]),
}

#[derive(Serialize, Deserialize)]
struct Terms {
    kind: u8,
    sizes: [u64; 2],
    opening: Vec<u64>,
    seats: [Option<Holder>; 2],
    time_control: Option<(i64, i64)>,
    private: bool,
    rated: bool,
    group: Option<String>,
    previous: Option<[u8; 16]>,
    score: [u32; 2],
}

#[derive(Serialize, Deserialize)]
enum Holder {
    Person([u8; 16]),
    Engine([u8; 16]),
    Bot(u8),
}

/// Remaining, turn began, allowance, grace.
type Times = ([i64; 2], i64, [i64; 2], [i64; 2]);
/// Winner, reason.
type Ending = (Option<u8>, u8);

pub fn encode(event: &Event) -> Vec<u8> {
    let times = |clocks: Option<Clocks>| {
        clocks.map(|clocks| (clocks.remaining, clocks.turn_began, clocks.allowance, clocks.grace))
    };
    let ending = |outcome: Outcome| {
        (outcome.winner.map(|seat| code(&Seat::BOTH, seat)), code(&REASONS, outcome.reason))
    };
    let stored = match *event {
        Event::Created { ref setup, clocks, at } => {
            Stored::Created(Box::new(Terms::of(setup)), times(clocks), at)
        }
        Event::Seated { seats, clocks, at } => {
            Stored::Seated(seats.map(Holder::of), times(clocks), at)
        }
        Event::Moved { made, clocks, outcome, at } => {
            Stored::Moved(made.number(), times(clocks), outcome.map(ending), at)
        }
        Event::Ended { outcome, clocks, at } => Stored::Ended(ending(outcome), times(clocks), at),
        Event::RematchOffered { by } => Stored::RematchOffered(code(&Seat::BOTH, by)),
        Event::RematchDeclined => Stored::RematchDeclined,
        Event::RematchAgreed { offered_by, next } => {
            Stored::RematchAgreed(code(&Seat::BOTH, offered_by), next.into_bytes())
        }
    };
    postcard::to_allocvec(&stored).expect("every length is known")
}

/// `kind` is the match's game, which is known for every event but the first.
pub fn decode(body: &[u8], kind: Option<Kind>) -> Result<Event> {
    let stored = postcard::from_bytes(body).map_err(damaged)?;
    let clocks = |times: Option<Times>| {
        times.map(|(remaining, turn_began, allowance, grace)| Clocks {
            remaining,
            turn_began,
            allowance,
            grace,
        })
    };
    let seat = |seat| lookup(&Seat::BOTH, seat);
    let outcome = |(winner, reason): Ending| -> Result<Outcome> {
        Ok(Outcome { winner: winner.map(seat).transpose()?, reason: lookup(&REASONS, reason)? })
    };
    Ok(match stored {
        Stored::Created(terms, times, at) => {
            Event::Created { setup: Box::new(terms.read()?), clocks: clocks(times), at }
        }
        Stored::Seated([first, second], times, at) => {
            Event::Seated { seats: [first.read()?, second.read()?], clocks: clocks(times), at }
        }
        Stored::Moved(number, times, ending, at) => Event::Moved {
            made: Move::from_number(kind.ok_or_else(|| damaged("a move comes first"))?, number),
            clocks: clocks(times),
            outcome: ending.map(outcome).transpose()?,
            at,
        },
        Stored::Ended(ending, times, at) => {
            Event::Ended { outcome: outcome(ending)?, clocks: clocks(times), at }
        }
        Stored::RematchOffered(by) => Event::RematchOffered { by: seat(by)? },
        Stored::RematchDeclined => Event::RematchDeclined,
        Stored::RematchAgreed(by, next) => {
            Event::RematchAgreed { offered_by: seat(by)?, next: Uuid::from_bytes(next) }
        }
    })
}

impl Terms {
    fn of(setup: &Setup) -> Self {
        Self {
            kind: setup.game.kind().code(),
            sizes: setup.game.numbers(),
            opening: setup.opening.iter().map(|made| made.number()).collect(),
            seats: setup.seats.map(|seat| seat.map(Holder::of)),
            time_control: setup.time_control.map(|time| (time.initial_ms, time.increment_ms)),
            private: setup.private,
            rated: setup.rated,
            group: setup.group.clone(),
            previous: setup.previous.map(Uuid::into_bytes),
            score: setup.score,
        }
    }

    fn read(self) -> Result<Setup> {
        let kind = Kind::from_code(self.kind).ok_or_else(|| damaged("unknown game"))?;
        let [first, second] = self.seats.map(|seat| seat.map(Holder::read).transpose());
        Ok(Setup {
            game: Game::from_numbers(kind, self.sizes).map_err(damaged)?,
            opening: self.opening.iter().map(|&number| Move::from_number(kind, number)).collect(),
            seats: [first?, second?],
            time_control: (self.time_control)
                .map(|(initial_ms, increment_ms)| TimeControl { initial_ms, increment_ms }),
            private: self.private,
            rated: self.rated,
            group: self.group,
            previous: self.previous.map(Uuid::from_bytes),
            score: self.score,
        })
    }
}

impl Holder {
    fn of(occupant: Occupant) -> Self {
        match occupant {
            Occupant::Player { id, engine: false } => Self::Person(id.into_bytes()),
            Occupant::Player { id, engine: true } => Self::Engine(id.into_bytes()),
            Occupant::Bot(level) => Self::Bot(code(&LEVELS, level)),
        }
    }

    fn read(self) -> Result<Occupant> {
        Ok(match self {
            Self::Person(id) => Occupant::Player { id: Uuid::from_bytes(id), engine: false },
            Self::Engine(id) => Occupant::Player { id: Uuid::from_bytes(id), engine: true },
            Self::Bot(level) => Occupant::Bot(lookup(&LEVELS, level)?),
        })
    }
}

fn code<T: PartialEq>(list: &[T], value: T) -> u8 {
    list.iter().position(|listed| *listed == value).expect("every value has a code") as u8
}

fn lookup<T: Copy>(list: &[T], code: u8) -> Result<T> {
    list.get(usize::from(code)).copied().ok_or_else(|| damaged(format!("unknown code {code}")))
}

fn damaged(cause: impl std::fmt::Display) -> Error {
    Error::Damaged(format!("an event cannot be read: {cause}"))
}
