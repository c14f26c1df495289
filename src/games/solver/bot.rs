//! The bots. Each plays perfectly within its sight, so it errs early and finishes well.

use std::str::FromStr;

use rand::Rng;
use serde::{Deserialize, Serialize};

use super::games::Strategy;
use crate::rules::{Move, Position, on_board};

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
    Some(on_board!(position.board(), board => board.choose(level, rng)))
}
