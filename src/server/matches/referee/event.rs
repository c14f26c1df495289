//! What can happen in a match. Events record outcomes, so folding them never reruns policy.

use uuid::Uuid;

use super::{Clocks, Leg, Origin, Purpose, Wait};
use crate::rules::{Game, Move, Seat};
use crate::server::protocol::{Cause, Outcome, Reason, TimeControl};
use crate::server::time::Millis;
use crate::solver::Level;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Event {
    /// Always the first. With both seats filled, play begins at once.
    Created {
        setup: Box<Setup>,
        clocks: Option<Clocks>,
        at: Millis,
    },
    /// The second player sat down. Both seats are named, since a rated match draws them now.
    Seated {
        seats: [Occupant; 2],
        clocks: Option<Clocks>,
        at: Millis,
        /// Whether it is a leg whose host is away, and so stays secret.
        held: bool,
    },
    /// Both players have come to a leg that was held for them.
    Began {
        clocks: Clocks,
        at: Millis,
    },
    Moved {
        made: Move,
        clocks: Option<Clocks>,
        outcome: Option<Outcome>,
        at: Millis,
    },
    /// The match ended without a move.
    Ended {
        outcome: Outcome,
        cause: Option<Cause>,
        clocks: Option<Clocks>,
        at: Millis,
    },
    /// A wait for a player began or ended.
    Waited {
        waits: [Wait; 2],
        clocks: Clocks,
    },
    /// A duel's second leg has begun.
    Continued {
        next: Uuid,
    },
    RematchOffered {
        by: Seat,
    },
    RematchDeclined,
    RematchAgreed {
        offered_by: Seat,
        next: Uuid,
    },
}

/// The terms of a match.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Setup {
    pub origin: Origin,
    pub game: Game,
    pub opening: Vec<Move>,
    pub seats: [Option<Occupant>; 2],
    /// The only player who may take the free seat.
    pub challenged: Option<Uuid>,
    pub time_control: Option<TimeControl>,
    pub private: bool,
    pub rated: bool,
    /// The match that this is a rematch of.
    pub previous: Option<Uuid>,
    /// Wins by each seat's player earlier in this run of rematches.
    pub score: [u32; 2],
    pub leg: Option<Box<Leg>>,
    pub purpose: Option<Box<Purpose>>,
}

impl Setup {
    /// An untimed, public, unrated match from the start.
    pub fn new(origin: Origin, game: Game, seats: [Option<Occupant>; 2]) -> Self {
        Self {
            origin,
            game,
            opening: Vec::new(),
            seats,
            challenged: None,
            time_control: None,
            private: false,
            rated: false,
            previous: None,
            score: [0; 2],
            leg: None,
            purpose: None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Occupant {
    Player { id: Uuid, engine: bool },
    Bot(Level),
}

impl Occupant {
    pub fn player(self) -> Option<Uuid> {
        match self {
            Self::Player { id, .. } => Some(id),
            Self::Bot(_) => None,
        }
    }
}

impl Outcome {
    pub(super) const ABORTED: Self = Self { winner: None, reason: Reason::Aborted };

    pub(super) fn lost(loser: Seat, reason: Reason) -> Self {
        Self { winner: Some(loser.other()), reason }
    }
}
