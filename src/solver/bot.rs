//! The bots. Each plays perfectly within its sight, so it errs early and finishes well.

use std::str::FromStr;

use rand::seq::{IndexedRandom, IteratorRandom};
use rand::{Rng, RngExt};
use serde::{Deserialize, Serialize};

use super::euclid;
use super::paint_chain::{Cut, Rows};
use crate::rules::euclid::Piles;
use crate::rules::paint_chain::Ring;
use crate::rules::{Board, Move, Position};

/// How well a bot plays.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS, schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Level {
    /// Sees only the very end.
    Easy,
    /// Sees a little further, and pairs rows in Paint Chain.
    Medium,
    /// Errs only early in a game.
    Hard,
    /// Wins whenever it can, and otherwise sets the hardest trap.
    Perfect,
}

impl Level {
    /// Every level, weakest first.
    pub const ALL: &'static [Level] = &[Level::Easy, Level::Medium, Level::Hard, Level::Perfect];

    /// The name used in JSON, which [`FromStr`] reads back.
    pub const fn name(self) -> &'static str {
        match self {
            Level::Easy => "easy",
            Level::Medium => "medium",
            Level::Hard => "hard",
            Level::Perfect => "perfect",
        }
    }

    fn sight(self) -> Sight {
        let (room, decisions) = match self {
            Level::Easy => (3, 0),
            Level::Medium => (5, 1),
            Level::Hard => (8, 2),
            Level::Perfect => (usize::MAX, usize::MAX),
        };
        Sight { room, decisions }
    }
}

/// How near the end a position must be for a level to play it perfectly.
struct Sight {
    /// In Paint Chain, the most moves that the game can still last.
    room: usize,
    /// In Euclid, the decisions left, counting this one.
    decisions: usize,
}

impl FromStr for Level {
    type Err = UnknownLevel;

    fn from_str(name: &str) -> Result<Level, UnknownLevel> {
        Level::ALL.iter().copied().find(|level| level.name() == name).ok_or(UnknownLevel)
    }
}

/// A name that belongs to no [`Level`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("The level must be easy, medium, hard or perfect.")]
#[non_exhaustive]
pub struct UnknownLevel;

/// The bot's move, or `None` once the game is over.
pub(crate) fn choose(level: Level, position: &Position, rng: &mut impl Rng) -> Option<Move> {
    position.turn()?;
    match position.board() {
        Board::Ring(ring) => choose_cut(level, ring, rng).map(Cut::play),
        Board::Piles(piles) => Some(Move::Take { multiple: choose_multiple(level, *piles, rng) }),
    }
}

fn choose_cut(level: Level, ring: &Ring, rng: &mut impl Rng) -> Option<Cut> {
    let rows = Rows::of(ring);
    let preferred: Vec<Cut> = match (ring.room() <= level.sight().room, level) {
        (true, _) if rows.mover_wins() => rows.winning_cuts().collect(),
        (_, Level::Perfect) => rows.hardest_traps(),
        (false, Level::Medium | Level::Hard) => rows.pairing_cuts().collect(),
        _ => Vec::new(),
    };
    preferred.choose(rng).copied().or_else(|| rows.cuts().choose(rng))
}

fn choose_multiple(level: Level, piles: Piles, rng: &mut impl Rng) -> u64 {
    let most = piles.most();
    if most == 1 || euclid::can_empty(piles) {
        most
    } else if euclid::decisions(piles).count() <= level.sight().decisions {
        euclid::winning_multiple(piles).unwrap_or(most)
    } else {
        rng.random_range(most - 1..=most)
    }
}
