use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize};

use super::Kind;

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
    /// The start or the multiple.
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

        match Fields::deserialize(deserializer)? {
            Fields { start: Some(start), multiple: None } => Ok(Move::Paint { start }),
            Fields { start: None, multiple: Some(multiple) } => Ok(Move::Take { multiple }),
            _ => Err(Error::custom("a move needs either `start` or `multiple`")),
        }
    }
}

/// Why a move cannot be played. It displays as a sentence for players.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error(transparent)]
pub struct Illegal(Cause);

impl Illegal {
    /// For a move past the most that a match can have.
    pub(crate) const TOO_LONG: Illegal = Illegal(Cause::TooLong);

    pub(super) fn because<T>(cause: Cause) -> Result<T, Illegal> {
        Err(Illegal(cause))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub(super) enum Cause {
    #[error("The game is over.")]
    GameOver,
    #[error("A match has at most 2,000 moves.")]
    TooLong,
    #[error("This is Paint Chain: a move names the bead to `start` from.")]
    ExpectedPaint,
    #[error("This is Euclid: a move names the `multiple` to take.")]
    ExpectedTake,
    #[error("There is no bead {start}: the beads are numbered from 0 to {last}.")]
    NoSuchBead { start: u64, last: usize },
    #[error("Bead {bead} is already painted.")]
    Painted { bead: usize },
    #[error("You must take the smaller pile at least once.")]
    NothingTaken,
    #[error("You can take {smaller} at most {} from {larger}.", times(larger / smaller))]
    TooMany { larger: u64, smaller: u64 },
}

/// How often something happens, in words.
pub(crate) fn times(count: u64) -> String {
    match count {
        1 => "once".to_owned(),
        2 => "twice".to_owned(),
        _ => format!("{count} times"),
    }
}
