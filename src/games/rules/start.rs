//! Which game is played, and from what start.

use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::games::{Rules, Start};
use super::{BadGame, Kind, MAX_MOVES, Position, for_kind, on_board};
use crate::catalogue::{Sentence, say};

impl FromStr for Kind {
    type Err = UnknownKind;

    fn from_str(name: &str) -> Result<Kind, UnknownKind> {
        Kind::ALL.iter().copied().find(|kind| kind.name() == name).ok_or(UnknownKind)
    }
}

/// A name that belongs to no [`Kind`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}", self.sentence())]
#[non_exhaustive]
pub struct UnknownKind;

impl UnknownKind {
    pub(crate) fn sentence(&self) -> Sentence {
        say!("error.unknown_game")
    }
}

/// A game and its start, within the limits of a match.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS, schemars::JsonSchema))]
#[serde(try_from = "Start")]
pub struct Game(#[cfg_attr(test, ts(inline))] Start);

impl TryFrom<Start> for Game {
    type Error = BadGame;

    fn try_from(start: Start) -> Result<Game, BadGame> {
        let (kind, numbers) = start.parts();
        for_kind!(kind, B => B::check_start(numbers)).map(|()| Game(start))
    }
}

impl Game {
    /// Which game this is.
    pub const fn kind(self) -> Kind {
        self.0.parts().0
    }

    /// The position before the first move.
    pub fn start(self) -> Position {
        Position::new(for_kind!(self.kind(), B => B::start(self.numbers())))
    }

    /// The most moves that a match can last.
    pub(crate) fn longest(self) -> u64 {
        on_board!(self.start().board(), board => board.longest()).min(MAX_MOVES as u64)
    }

    /// The start as it is stored and typed.
    pub(crate) fn numbers(self) -> [u64; 2] {
        self.0.parts().1
    }

    /// The inverse of [`Game::numbers`].
    pub(crate) fn from_numbers(kind: Kind, numbers: [u64; 2]) -> Result<Game, BadGame> {
        Start::new(kind, numbers).try_into()
    }
}
