//! A tournament: who has entered, who meets whom, and how they stand.
//!
//! It is pure, like a match, but is kept as its present state and not as a log, so its size depends
//! on its field and not on its length. [`Tournament::obey`] and [`Tournament::advance`] change a
//! copy, and the store takes the differences as one step.

mod advance;
mod commands;
mod pairing;
mod ranking;
#[cfg(test)]
mod simulation;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::sync::Arc;

pub use advance::{Counted, LegReport, Pairing, Step, Surroundings};
pub use commands::{Command, Entry, Refusal};
pub use ranking::Ranked;
use uuid::Uuid;

use crate::rules::Kind;
use crate::server::protocol::{Format, Participation, Status, TimeControl};
use crate::server::time::Millis;
use crate::solver::Difficulty;

/// How long a tournament waits for its host to begin it.
const WAITING_LIFE: Millis = 7 * 24 * 3_600_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Terms {
    pub host: Uuid,
    pub format: Format,
    pub kind: Kind,
    pub difficulty: Option<Difficulty>,
    pub clock: TimeControl,
    /// An arena's.
    pub duration: Option<Millis>,
    /// A round robin's.
    pub meetings: Option<u8>,
    /// A league's, which chooses its starts.
    pub seed: Option<u32>,
    pub private: bool,
    pub rated: bool,
    pub engines: bool,
    pub created_at: Millis,
    pub starts_at: Option<Millis>,
}

/// How far a tournament has got.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Phase {
    pub began_at: Option<Millis>,
    pub ended_at: Option<Millis>,
    pub cancelled: bool,
    /// In service time, so that an outage takes none of it.
    pub closes_at: Option<Millis>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Entrant {
    pub entry: Entry,
    pub state: Participation,
    /// It hides them from the standings, and unlike a removal can be undone.
    pub banned: bool,
    /// In a league.
    pub exam: Option<u8>,
    pub tally: Tally,
    pub playing: Option<Playing>,
    /// The service time from which they may be paired.
    pub free_at: Millis,
    pub last_opponent: Option<usize>,
    /// In a round robin: how often they have been paired with each entrant.
    pub met: Vec<u8>,
    /// In a round robin: the points that they have taken from each entrant, by number.
    pub took: BTreeMap<usize, u32>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    pub points: u32,
    pub won: u32,
    pub drawn: u32,
    pub lost: u32,
    pub legs_played: u32,
    pub legs_won: u32,
    pub has_moved: bool,
    pub thrown: u32,
    pub thought: Millis,
}

/// A duel under way, and its latest leg.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Playing {
    pub duel: Uuid,
    pub leg: Uuid,
}

/// What an entrant is called, in the store's own terms.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Label {
    pub name: Arc<str>,
    pub guest_number: Option<u32>,
    /// Equal for names that look alike.
    pub skeleton: Arc<str>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Tournament {
    pub terms: Terms,
    pub phase: Phase,
    /// An entrant's number is their place here. Whoever withdraws before the start leaves a place
    /// with a nil player, which the next to enter takes.
    pub entrants: Vec<Entrant>,
}

impl Phase {
    pub fn status(&self) -> Status {
        match (self.began_at, self.ended_at) {
            (_, Some(_)) => Status::Finished,
            (Some(_), None) => Status::Playing,
            (None, None) => Status::Waiting,
        }
    }
}

impl Terms {
    /// When, on the wall, it begins or is cancelled if its host does nothing.
    pub fn due(&self) -> Millis {
        self.starts_at.unwrap_or(self.created_at + WAITING_LIFE)
    }
}

impl Entrant {
    pub fn has_standing(&self) -> bool {
        self.state != Participation::Removed && !self.banned
    }
}

impl Tournament {
    pub fn new(terms: Terms) -> Self {
        Self { terms, phase: Phase::default(), entrants: Vec::new() }
    }

    pub fn status(&self) -> Status {
        self.phase.status()
    }

    pub fn number_of(&self, player: Uuid) -> Option<usize> {
        self.entrants.iter().position(|own| own.entry.player == player && !player.is_nil())
    }

    /// The numbers of those who have a standing.
    pub fn field(&self) -> impl Iterator<Item = usize> + Clone {
        (0..self.entrants.len()).filter(|&own| self.entrants[own].has_standing())
    }

    pub fn duels_under_way(&self) -> usize {
        self.entrants.iter().filter(|own| own.playing.is_some()).count() / 2
    }
}
