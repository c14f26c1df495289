//! The list of games, and every type that has a case for each of them.
//!
//! To add a game, give it a line in `kinds!` and follow the compiler.

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize};

use super::euclid::{self, Piles};
use super::paint_chain::{self, Ring};
use super::{Seat, Size};
use crate::catalogue::{Sentence, say};

/// A game's rules, which its board implements. A start is two numbers, and a move is one.
pub(super) trait Rules {
    /// Whether a start is within the limits of a match.
    fn check_start(numbers: [u64; 2]) -> Result<(), BadGame>;
    /// The board of a start that has been checked.
    fn start(numbers: [u64; 2]) -> Board;
    fn is_over(&self) -> bool;
    /// The most moves that the game can still last.
    fn longest(&self) -> u64;
    /// Whether a move is legal, in a game that is not over.
    fn check(&self, play: Move) -> Result<(), Foul>;
    /// Plays a move that has been checked.
    fn play(&mut self, number: u64, seat: Seat);
    /// The board as JSON shows it.
    fn shape(&self) -> Shape<'_>;
}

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

            /// The name used in JSON, which [`FromStr`](std::str::FromStr) reads back.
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

/// Evaluates an expression with a name for the type of a game's board, as in
/// `for_kind!(kind, B => B::start(numbers))`.
macro_rules! for_kind {
    ($kind:expr, $name:ident => $body:expr) => {
        match $kind {
            $crate::rules::Kind::PaintChain => {
                type $name = $crate::rules::paint_chain::Ring;
                $body
            }
            $crate::rules::Kind::Euclid => {
                type $name = $crate::rules::euclid::Piles;
                $body
            }
        }
    };
}

/// Evaluates an expression with whatever a [`Board`] holds.
macro_rules! on_board {
    ($board:expr, $name:ident => $body:expr) => {
        match $board {
            $crate::rules::Board::Ring($name) => $body,
            $crate::rules::Board::Piles($name) => $body,
        }
    };
}

pub(crate) use {for_kind, on_board};

/// What lies between the players.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Board {
    /// The ring of Paint Chain.
    Ring(Ring),
    /// The piles of Euclid.
    Piles(Piles),
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS, schemars::JsonSchema), schemars(inline))]
#[serde(untagged)]
pub(super) enum Shape<'a> {
    Ring {
        /// A character for each bead: `.` if unpainted, otherwise the seat that painted it.
        ring: &'a str,
    },
    Piles {
        /// The two piles, in the places where they started.
        piles: [u64; 2],
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS, schemars::JsonSchema), schemars(inline))]
#[serde(tag = "kind", rename_all = "snake_case", deny_unknown_fields)]
#[serde(expecting = "a game with its `kind` and its start")]
pub(super) enum Start {
    PaintChain { beads: u64, paint: u64 },
    Euclid { piles: [u64; 2] },
}

impl Start {
    pub(super) fn new(kind: Kind, [a, b]: [u64; 2]) -> Start {
        match kind {
            Kind::PaintChain => Start::PaintChain { beads: a, paint: b },
            Kind::Euclid => Start::Euclid { piles: [a, b] },
        }
    }

    pub(super) const fn parts(self) -> (Kind, [u64; 2]) {
        match self {
            Start::PaintChain { beads, paint } => (Kind::PaintChain, [beads, paint]),
            Start::Euclid { piles } => (Kind::Euclid, piles),
        }
    }
}

/// A game: its `kind` alone, to have a start dealt, or with all its sizes.
#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS, schemars::JsonSchema), ts(optional_fields))]
#[serde(deny_unknown_fields)]
pub struct GameRequest {
    #[cfg_attr(test, ts(as = "Kind"), schemars(with = "Kind"))]
    pub(super) kind: String,
    beads: Option<Size>,
    paint: Option<Size>,
    piles: Option<[Size; 2]>,
}

impl GameRequest {
    /// The start, if any size is given. It fails if the sizes are not those of this game.
    pub(super) fn numbers(&self, kind: Kind) -> Result<Option<[u64; 2]>, Sentence> {
        match (kind, self.beads, self.paint, self.piles) {
            (_, None, None, None) => Ok(None),
            (Kind::PaintChain, Some(beads), Some(paint), None) => Ok(Some([beads.0, paint.0])),
            (Kind::PaintChain, ..) => Err(say!("error.ring_shape")),
            (Kind::Euclid, None, None, Some([a, b])) => Ok(Some([a.0, b.0])),
            (Kind::Euclid, ..) => Err(say!("error.piles_shape")),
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

/// A move in either game, not yet known to be legal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS, schemars::JsonSchema), schemars(deny_unknown_fields))]
#[serde(untagged)]
#[non_exhaustive]
pub enum Move {
    /// Paint Chain: paint upwards from a bead, wrapping past the last bead to bead 0.
    Paint {
        /// The first bead painted.
        start: u64,
    },
    /// Euclid: take a multiple of the smaller pile from the larger.
    Take {
        /// How many times the smaller pile is taken.
        multiple: u64,
    },
}

impl Move {
    /// The game that the move belongs to.
    pub(crate) fn kind(self) -> Kind {
        match self {
            Move::Paint { .. } => Kind::PaintChain,
            Move::Take { .. } => Kind::Euclid,
        }
    }

    /// The move as it is stored and typed.
    pub(crate) fn number(self) -> u64 {
        match self {
            Move::Paint { start } => start,
            Move::Take { multiple } => multiple,
        }
    }

    /// The inverse of [`Move::number`].
    pub(crate) fn from_number(kind: Kind, number: u64) -> Move {
        match kind {
            Kind::PaintChain => Move::Paint { start: number },
            Kind::Euclid => Move::Take { multiple: number },
        }
    }
}

// Written out because a derived untagged enum cannot say which field is wrong.
impl<'de> Deserialize<'de> for Move {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        #[derive(Deserialize)]
        #[serde(deny_unknown_fields, expecting = "a move with `start` or `multiple`")]
        struct Fields {
            start: Option<u64>,
            multiple: Option<u64>,
        }

        let fields = Fields::deserialize(deserializer)?;
        let mut given = Kind::ALL.iter().filter_map(|&kind| {
            let number = match kind {
                Kind::PaintChain => fields.start,
                Kind::Euclid => fields.multiple,
            };
            Some(Move::from_number(kind, number?))
        });
        match (given.next(), given.next()) {
            (Some(only), None) => Ok(only),
            _ => Err(Error::custom("a move needs either `start` or `multiple`")),
        }
    }
}

/// The rule that a move breaks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Foul {
    GameOver,
    TooLong,
    Ring(paint_chain::RingFoul),
    Piles(euclid::PileFoul),
}

impl Foul {
    pub(super) fn sentence(self) -> Sentence {
        match self {
            Foul::GameOver => say!("illegal.game_over"),
            Foul::TooLong => say!("illegal.too_long"),
            Foul::Ring(foul) => foul.sentence(),
            Foul::Piles(foul) => foul.sentence(),
        }
    }
}
