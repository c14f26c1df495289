//! How events are stored: these types, in the postcard format.
//!
//! Postcard records a variant by its position and a field by its order, so a released variant and
//! all that it contains never change, and the lists of codes only grow. Bytes past an event's last
//! field are ignored: a later version can put there what an older one may safely miss. Anything
//! else is a new variant at the end, which makes its match unreadable to older nodes.

use serde::{Deserialize, Serialize};
use uuid::Uuid;

use crate::rules::{Game, Kind, Move, Seat};
use crate::server::matches::referee::{
    Cell, Clocks, Duel, Event, Leg, Occupant, Origin, Place, Purpose, Score, Setup, Showing, Wait,
};
use crate::server::protocol::{Cause, Format, Outcome, Participation, Reason, TimeControl, WonBy};
use crate::solver::{Difficulty, Level};

/// Why a match cannot be read.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Damage(pub String);

type Result<T> = std::result::Result<T, Damage>;

pub trait Coded: Sized {
    fn code(self) -> u8;
    fn from_code(code: u8) -> Result<Self>;
}

/// A variant without a code does not compile.
macro_rules! codes {
    ($($type:ident { $($variant:ident = $code:literal),* })*) => {$(
        impl Coded for $type {
            fn code(self) -> u8 {
                match self {
                    $(Self::$variant => $code),*
                }
            }

            fn from_code(code: u8) -> Result<Self> {
                match code {
                    $($code => Ok(Self::$variant),)*
                    _ => Err(damaged(format!("unknown {} {code}", stringify!($type)))),
                }
            }
        }
    )*};
}

codes! {
    Seat { First = 0, Second = 1 }
    Level { Easy = 0, Medium = 1, Hard = 2, Perfect = 3 }
    Reason { LastMove = 0, Resigned = 1, Timeout = 2, Abandoned = 3, Aborted = 4 }
    Origin {
        Invitation = 0, AgainstBot = 1, Exhibition = 2, Seek = 3, Rematch = 4, Challenge = 5,
        SecondLeg = 6, Tournament = 7, Ladder = 8, Assignment = 9
    }
    WonBy { Wins = 0, Time = 1, Forfeit = 2, Draw = 3 }
    Format { Arena = 0, RoundRobin = 1 }
    Participation { Active = 0, Paused = 1, Away = 2, Left = 3, Removed = 4 }
    Cause { Cancelled = 0, Declined = 1, PlayerGone = 2 }
}

#[derive(Serialize, Deserialize)]
enum Stored {
    /// Only version 0.1.0 wrote this.
    CreatedWithoutOrigin(Box<Terms>, Option<Times>, i64),
    Seated([Holder; 2], Option<Times>, i64),
    Moved(u64, Option<Times>, Option<Ending>, i64),
    Ended(Ending, Option<Times>, i64),
    RematchOffered(u8),
    RematchDeclined,
    RematchAgreed(u8, [u8; 16]),
    Created(u8, Box<Terms>, Option<Times>, i64),
    Challenged([u8; 16], u8, Box<Terms>, Option<Times>, i64),
    EndedBy(u8, Ending, Option<Times>, i64),
    /// Since, until, and whether as a host.
    Waited([(i64, i64, bool); 2], Times),
    /// With the challenged player, if any.
    CreatedLeg(Box<LegTerms>, Option<[u8; 16]>, u8, Box<Terms>, Option<Times>, i64),
    SeatedAndHeld([Holder; 2], Option<Times>, i64),
    Began(Times, i64),
    Continued([u8; 16]),
    CreatedFor(Aim, u8, Box<Terms>, Option<Times>, i64),
}

#[derive(Serialize, Deserialize)]
enum Aim {
    Rung(u8),
    /// The class, the assignment and the pupil, and the task.
    Task([[u8; 16]; 3], u8),
}

#[derive(Serialize, Deserialize)]
struct LegTerms {
    /// 0 for none.
    difficulty: u8,
    tournament: Option<[u8; 16]>,
    favourite: u8,
    held: bool,
    other: OtherLeg,
}

#[derive(Serialize, Deserialize)]
enum OtherLeg {
    /// Its start, opening and favourite.
    Second([u64; 2], Vec<u64>, u8),
    /// Its id, winner, thought and wins thrown away.
    First([u8; 16], Option<u8>, [i64; 2], [u32; 2]),
    /// The same, in a duel that may be drawn.
    FirstOfEngines([u8; 16], Option<u8>, [i64; 2], [u32; 2]),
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
    /// Releases up to 0.2.0 stored a label here.
    unused: Option<String>,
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
    let time =
        |clocks: Clocks| (clocks.remaining, clocks.turn_began, clocks.allowance, clocks.grace);
    let times = |clocks: Option<Clocks>| clocks.map(time);
    let ending = |outcome: Outcome| (outcome.winner.map(Seat::code), outcome.reason.code());
    let stored = match *event {
        Event::Created { ref setup, clocks, at } => {
            let (origin, terms) = (setup.origin.code(), Box::new(Terms::of(setup)));
            let (leg, times) = (setup.leg.as_deref().map(LegTerms::of), times(clocks));
            match (leg, setup.challenged.map(Uuid::into_bytes)) {
                (None, None) => match setup.purpose.as_deref() {
                    None => Stored::Created(origin, terms, times, at),
                    Some(&purpose) => {
                        Stored::CreatedFor(Aim::of(purpose), origin, terms, times, at)
                    }
                },
                (None, Some(player)) => Stored::Challenged(player, origin, terms, times, at),
                (Some(leg), player) => Stored::CreatedLeg(leg, player, origin, terms, times, at),
            }
        }
        Event::Seated { seats, clocks, at, held } => {
            let variant = if held { Stored::SeatedAndHeld } else { Stored::Seated };
            variant(seats.map(Holder::of), times(clocks), at)
        }
        Event::Began { clocks, at } => Stored::Began(time(clocks), at),
        Event::Continued { next } => Stored::Continued(next.into_bytes()),
        Event::Moved { made, clocks, outcome, at } => {
            Stored::Moved(made.number(), times(clocks), outcome.map(ending), at)
        }
        Event::Ended { outcome, cause, clocks, at } => match cause {
            None => Stored::Ended(ending(outcome), times(clocks), at),
            Some(cause) => Stored::EndedBy(cause.code(), ending(outcome), times(clocks), at),
        },
        Event::Waited { waits, clocks } => {
            Stored::Waited(waits.map(|wait| (wait.since, wait.until, wait.as_host)), time(clocks))
        }
        Event::RematchOffered { by } => Stored::RematchOffered(by.code()),
        Event::RematchDeclined => Stored::RematchDeclined,
        Event::RematchAgreed { offered_by, next } => {
            Stored::RematchAgreed(offered_by.code(), next.into_bytes())
        }
    };
    postcard::to_extend(&stored, Vec::with_capacity(64)).expect("every length is known")
}

/// `kind` is the match's game, which is known for every event but the first.
pub fn decode(body: &[u8], kind: Option<Kind>) -> Result<Event> {
    let stored = postcard::from_bytes(body).map_err(damaged)?;
    let clock = |(remaining, turn_began, allowance, grace)| Clocks {
        remaining,
        turn_began,
        allowance,
        grace,
    };
    let clocks = |times: Option<Times>| times.map(clock);
    let seat = Seat::from_code;
    let outcome = |(winner, reason): Ending| -> Result<Outcome> {
        Ok(Outcome { winner: winner.map(seat).transpose()?, reason: Reason::from_code(reason)? })
    };
    let held = matches!(stored, Stored::SeatedAndHeld(..));
    Ok(match stored {
        Stored::CreatedWithoutOrigin(terms, times, at) => {
            let origin = terms.evident_origin();
            Event::Created { setup: Box::new(terms.read(origin)?), clocks: clocks(times), at }
        }
        Stored::Created(origin, terms, times, at) => {
            let origin = Origin::from_code(origin)?;
            Event::Created { setup: Box::new(terms.read(origin)?), clocks: clocks(times), at }
        }
        Stored::CreatedFor(aim, origin, terms, times, at) => {
            let purpose = Some(Box::new(aim.read()));
            let setup = Setup { purpose, ..terms.read(Origin::from_code(origin)?)? };
            Event::Created { setup: Box::new(setup), clocks: clocks(times), at }
        }
        Stored::Challenged(player, origin, terms, times, at) => {
            let challenged = Some(Uuid::from_bytes(player));
            let setup = Setup { challenged, ..terms.read(Origin::from_code(origin)?)? };
            Event::Created { setup: Box::new(setup), clocks: clocks(times), at }
        }
        Stored::CreatedLeg(leg, player, origin, terms, times, at) => {
            let plain = terms.read(Origin::from_code(origin)?)?;
            let leg = Some(Box::new(leg.read(plain.game.kind())?));
            let setup = Setup { leg, challenged: player.map(Uuid::from_bytes), ..plain };
            Event::Created { setup: Box::new(setup), clocks: clocks(times), at }
        }
        Stored::Seated([first, second], times, at)
        | Stored::SeatedAndHeld([first, second], times, at) => {
            let seats = [first.read()?, second.read()?];
            Event::Seated { seats, clocks: clocks(times), at, held }
        }
        Stored::Began(times, at) => Event::Began { clocks: clock(times), at },
        Stored::Continued(next) => Event::Continued { next: Uuid::from_bytes(next) },
        Stored::Moved(number, times, ending, at) => Event::Moved {
            made: Move::from_number(kind.ok_or_else(|| damaged("a move comes first"))?, number),
            clocks: clocks(times),
            outcome: ending.map(outcome).transpose()?,
            at,
        },
        Stored::Ended(ending, times, at) => {
            Event::Ended { outcome: outcome(ending)?, cause: None, clocks: clocks(times), at }
        }
        Stored::EndedBy(cause, ending, times, at) => {
            let cause = Some(Cause::from_code(cause)?);
            Event::Ended { outcome: outcome(ending)?, cause, clocks: clocks(times), at }
        }
        Stored::Waited(waits, times) => Event::Waited {
            waits: waits.map(|(since, until, as_host)| Wait { since, until, as_host }),
            clocks: clock(times),
        },
        Stored::RematchOffered(by) => Event::RematchOffered { by: seat(by)? },
        Stored::RematchDeclined => Event::RematchDeclined,
        Stored::RematchAgreed(by, next) => {
            Event::RematchAgreed { offered_by: seat(by)?, next: Uuid::from_bytes(next) }
        }
    })
}

/// Winner, way of winning, and for each seat legs won, thought, wins thrown away and absence.
type StoredDuel = (Option<u8>, u8, [(u32, i64, u32, bool); 2]);
/// After it, for each seat: legs played, and whether they moved. Version 0.2.0 left this out.
type Play = [(u32, bool); 2];

pub fn encode_duel(duel: Duel) -> Vec<u8> {
    let sides = duel.sides.map(|side| (side.legs_won, side.thought, side.thrown, side.missing));
    let stored: StoredDuel = (duel.winner.map(Seat::code), duel.by.code(), sides);
    let play: Play = duel.sides.map(|side| (side.legs_played, side.has_moved));
    postcard::to_allocvec(&(stored, play)).expect("every length is known")
}

pub fn decode_duel(body: &[u8]) -> Result<Duel> {
    let ((winner, by, sides), rest): (StoredDuel, _) =
        postcard::take_from_bytes(body).map_err(damaged)?;
    let (winner, by) = (winner.map(Seat::from_code).transpose()?, WonBy::from_code(by)?);
    let play: Play = match rest {
        [] => [if by == WonBy::Forfeit { (0, false) } else { (2, true) }; 2],
        _ => postcard::from_bytes(rest).map_err(damaged)?,
    };
    let side = |seat: usize| {
        let ((legs_won, thought, thrown, missing), (legs_played, has_moved)) =
            (sides[seat], play[seat]);
        Showing { legs_played, legs_won, has_moved, thought, thrown, missing }
    };
    Ok(Duel { winner, by, sides: [0, 1].map(side) })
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
            unused: None,
            previous: setup.previous.map(Uuid::into_bytes),
            score: setup.score,
        }
    }

    /// Version 0.1.0 had only these origins, and each left its mark on the terms.
    fn evident_origin(&self) -> Origin {
        use Holder::Bot;
        match self.seats {
            _ if self.previous.is_some() => Origin::Rematch,
            [Some(Bot(_)), Some(Bot(_))] => Origin::Exhibition,
            [Some(Bot(_)), _] | [_, Some(Bot(_))] => Origin::AgainstBot,
            [Some(_), Some(_)] => Origin::Seek,
            _ => Origin::Invitation,
        }
    }

    fn read(self, origin: Origin) -> Result<Setup> {
        let kind = Kind::from_code(self.kind).ok_or_else(|| damaged("unknown game"))?;
        let [first, second] = self.seats.map(|seat| seat.map(Holder::read).transpose());
        Ok(Setup {
            origin,
            game: Game::from_numbers(kind, self.sizes).map_err(damaged)?,
            opening: self.opening.iter().map(|&number| Move::from_number(kind, number)).collect(),
            seats: [first?, second?],
            challenged: None,
            time_control: (self.time_control)
                .map(|(initial_ms, increment_ms)| TimeControl { initial_ms, increment_ms }),
            private: self.private,
            rated: self.rated,

            previous: self.previous.map(Uuid::from_bytes),
            score: self.score,
            leg: None,
            purpose: None,
        })
    }
}

impl LegTerms {
    fn of(leg: &Leg) -> Box<Self> {
        let other = match leg.place {
            Place::First { game, ref opening, favourite } => {
                let opening = opening.iter().map(|made| made.number()).collect();
                OtherLeg::Second(game.numbers(), opening, favourite.code())
            }
            Place::Second { first, score: Score { winner, thought, thrown }, may_draw } => {
                let variant = if may_draw { OtherLeg::FirstOfEngines } else { OtherLeg::First };
                variant(first.into_bytes(), winner.map(Seat::code), thought, thrown)
            }
        };
        Box::new(Self {
            difficulty: leg.difficulty.map_or(0, Difficulty::decisions),
            tournament: leg.tournament.map(Uuid::into_bytes),
            favourite: leg.favourite.code(),
            held: leg.held,
            other,
        })
    }

    fn read(self, kind: Kind) -> Result<Leg> {
        let place = match self.other {
            OtherLeg::Second(sizes, opening, favourite) => Place::First {
                game: Game::from_numbers(kind, sizes).map_err(damaged)?,
                opening: opening.iter().map(|&number| Move::from_number(kind, number)).collect(),
                favourite: Seat::from_code(favourite)?,
            },
            OtherLeg::First(id, winner, thought, thrown)
            | OtherLeg::FirstOfEngines(id, winner, thought, thrown) => {
                let winner = winner.map(Seat::from_code).transpose()?;
                Place::Second {
                    first: Uuid::from_bytes(id),
                    score: Score { winner, thought, thrown },
                    may_draw: matches!(self.other, OtherLeg::FirstOfEngines(..)),
                }
            }
        };
        Ok(Leg {
            difficulty: Difficulty::new(self.difficulty.into()).ok(),
            tournament: self.tournament.map(Uuid::from_bytes),
            favourite: Seat::from_code(self.favourite)?,
            held: self.held,
            place,
        })
    }
}

impl Aim {
    fn of(purpose: Purpose) -> Self {
        match purpose {
            Purpose::Rung(rung) => Self::Rung(rung),
            Purpose::Task(Cell { class, assignment, pupil, task }) => {
                Self::Task([class, assignment, pupil].map(Uuid::into_bytes), task)
            }
        }
    }

    fn read(self) -> Purpose {
        match self {
            Self::Rung(rung) => Purpose::Rung(rung),
            Self::Task(ids, task) => {
                let [class, assignment, pupil] = ids.map(Uuid::from_bytes);
                Purpose::Task(Cell { class, assignment, pupil, task })
            }
        }
    }
}

impl Holder {
    fn of(occupant: Occupant) -> Self {
        match occupant {
            Occupant::Player { id, engine: false } => Self::Person(id.into_bytes()),
            Occupant::Player { id, engine: true } => Self::Engine(id.into_bytes()),
            Occupant::Bot(level) => Self::Bot(level.code()),
        }
    }

    fn read(self) -> Result<Occupant> {
        Ok(match self {
            Self::Person(id) => Occupant::Player { id: Uuid::from_bytes(id), engine: false },
            Self::Engine(id) => Occupant::Player { id: Uuid::from_bytes(id), engine: true },
            Self::Bot(level) => Occupant::Bot(Level::from_code(level)?),
        })
    }
}

fn damaged(cause: impl std::fmt::Display) -> Damage {
    Damage(cause.to_string())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::server::matches::referee::simulation;

    #[test]
    fn every_event_survives_its_encoding_and_damage_is_an_error() {
        for seed in 0..300 {
            let (state, events) = simulation::run(seed);
            let kind = Some(state.setup.game.kind());
            for event in events {
                let body = encode(&event);
                assert_eq!(decode(&body, kind).unwrap(), event, "seed {seed}");
                assert!(decode(&body[..body.len() - 1], kind).is_err(), "seed {seed}");
                let with_later_fields = [&body[..], b"more"].concat();
                assert_eq!(decode(&with_later_fields, kind).unwrap(), event, "seed {seed}");
            }
        }
    }

    #[test]
    fn a_match_from_the_first_release_is_given_its_origin() {
        let (game, bot) = (Game::euclid([9, 2]).unwrap(), Some(Occupant::Bot(Level::Easy)));
        let player = Some(Occupant::Player { id: Uuid::nil(), engine: false });
        for (origin, seats, previous) in [
            (Origin::Invitation, [None, player], None),
            (Origin::AgainstBot, [player, bot], None),
            (Origin::Exhibition, [bot, bot], None),
            (Origin::Seek, [player, player], None),
            (Origin::Rematch, [bot, player], Some(Uuid::nil())),
        ] {
            let setup = Box::new(Setup { previous, ..Setup::new(origin, game, seats) });
            let stored = Stored::CreatedWithoutOrigin(Box::new(Terms::of(&setup)), None, 0);
            let read = decode(&postcard::to_allocvec(&stored).unwrap(), None).unwrap();
            assert_eq!(read, Event::Created { setup, clocks: None, at: 0 });
        }
    }
}
