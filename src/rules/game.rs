use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::euclid::{MAX_PILE, Piles};
use super::paint_chain::{MAX_BEADS, Ring};
use super::{Board, Position};
use crate::catalogue::{Sentence, say};

/// Lists the games once, so that none can lack its name, its code or its place in `ALL`.
macro_rules! kinds {
    ($($(#[$doc:meta])* $kind:ident: $name:literal, stored as $code:literal;)*) => {
        /// Which of the games is played.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
        #[cfg_attr(test, derive(ts_rs::TS, schemars::JsonSchema))]
        #[serde(rename_all = "snake_case")]
        #[non_exhaustive]
        pub enum Kind {
            $($(#[$doc])* $kind,)*
        }

        impl Kind {
            /// Every game.
            pub const ALL: &'static [Kind] = &[$(Kind::$kind),*];

            /// The name used in JSON, which [`FromStr`] reads back.
            pub const fn name(self) -> &'static str {
                match self {
                    $(Kind::$kind => $name,)*
                }
            }

            /// The number in stored events, which never changes.
            pub(crate) const fn code(self) -> u8 {
                match self {
                    $(Kind::$kind => $code,)*
                }
            }

            pub(crate) const fn from_code(code: u8) -> Option<Kind> {
                match code {
                    $($code => Some(Kind::$kind),)*
                    _ => None,
                }
            }
        }
    };
}

kinds! {
    /// Painting runs of beads on a ring.
    PaintChain: "paint_chain", stored as 0;
    /// Taking multiples of one pile from the other.
    Euclid: "euclid", stored as 1;
}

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

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS, schemars::JsonSchema), schemars(inline))]
#[serde(tag = "kind", rename_all = "snake_case", deny_unknown_fields)]
#[serde(expecting = "a game with its `kind` and its start")]
enum Start {
    PaintChain { beads: u64, paint: u64 },
    Euclid { piles: [u64; 2] },
}

impl TryFrom<Start> for Game {
    type Error = BadGame;

    fn try_from(start: Start) -> Result<Game, BadGame> {
        match start {
            Start::PaintChain { beads, .. } if !(1..=MAX_BEADS).contains(&beads) => {
                Err(BadGame::Beads)
            }
            Start::PaintChain { beads, paint } if !(1..=beads).contains(&paint) => {
                Err(BadGame::Paint { beads })
            }
            Start::Euclid { piles } if piles.iter().any(|pile| !(1..=MAX_PILE).contains(pile)) => {
                Err(BadGame::Pile)
            }
            _ => Ok(Game(start)),
        }
    }
}

impl Game {
    /// Paint Chain on a ring of `beads`, where a move paints `paint` of them.
    ///
    /// # Errors
    ///
    /// Unless 1 ≤ `paint` ≤ `beads` ≤ [`MAX_BEADS`].
    pub fn paint_chain(beads: u64, paint: u64) -> Result<Game, BadGame> {
        Start::PaintChain { beads, paint }.try_into()
    }

    /// Euclid with these two piles.
    ///
    /// # Errors
    ///
    /// Unless both piles are from 1 to [`MAX_PILE`].
    pub fn euclid(piles: [u64; 2]) -> Result<Game, BadGame> {
        Start::Euclid { piles }.try_into()
    }

    /// Which game this is.
    pub const fn kind(self) -> Kind {
        match self.0 {
            Start::PaintChain { .. } => Kind::PaintChain,
            Start::Euclid { .. } => Kind::Euclid,
        }
    }

    /// The position before the first move.
    pub fn start(self) -> Position {
        Position::new(match self.0 {
            Start::PaintChain { beads, paint } => Board::Ring(Ring::new(beads, paint)),
            Start::Euclid { piles } => Board::Piles(Piles::new(piles)),
        })
    }

    /// Beads and paint, or the two piles.
    pub(crate) fn numbers(self) -> [u64; 2] {
        match self.0 {
            Start::PaintChain { beads, paint } => [beads, paint],
            Start::Euclid { piles } => piles,
        }
    }

    /// The inverse of [`Game::numbers`].
    pub(crate) fn from_numbers(kind: Kind, numbers: [u64; 2]) -> Result<Game, BadGame> {
        match kind {
            Kind::PaintChain => Game::paint_chain(numbers[0], numbers[1]),
            Kind::Euclid => Game::euclid(numbers),
        }
    }
}

/// Why a start is outside the limits of a match. It displays as a sentence for players.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[error("{}", self.sentence())]
pub enum BadGame {
    /// The ring is empty or too large.
    Beads,
    /// A move would paint nothing, or more than the ring.
    #[non_exhaustive]
    Paint {
        /// The size of the ring.
        beads: u64,
    },
    /// A pile is empty or too large.
    Pile,
}

impl BadGame {
    pub(crate) fn sentence(&self) -> Sentence {
        match *self {
            Self::Beads => say!("error.bad_beads"),
            Self::Paint { beads } => say!("error.bad_paint", beads),
            Self::Pile => say!("error.bad_pile"),
        }
    }
}
