use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize};

use super::Kind;
use crate::catalogue::{Sentence, say};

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

    pub(crate) fn sentence(&self) -> Sentence {
        self.0.sentence()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}", self.sentence())]
pub(super) enum Cause {
    GameOver,
    TooLong,
    ExpectedPaint,
    ExpectedTake,
    NoSuchBead { start: u64, last: usize },
    Painted { bead: usize },
    NothingTaken,
    TooMany { larger: u64, smaller: u64 },
}

impl Cause {
    fn sentence(&self) -> Sentence {
        match *self {
            Self::GameOver => say!("illegal.game_over"),
            Self::TooLong => say!("illegal.too_long"),
            Self::ExpectedPaint => say!("illegal.expected_paint"),
            Self::ExpectedTake => say!("illegal.expected_take"),
            Self::NoSuchBead { start, last } => say!("illegal.no_such_bead", start, last),
            Self::Painted { bead } => say!("illegal.painted", bead),
            Self::NothingTaken => say!("illegal.nothing_taken"),
            Self::TooMany { larger, smaller } => {
                say!("illegal.too_many", smaller, larger, count = larger / smaller)
            }
        }
    }
}

/// How often something happens, in words.
pub(crate) fn times(count: u64) -> String {
    match count {
        1 => "once".to_owned(),
        2 => "twice".to_owned(),
        _ => format!("{count} times"),
    }
}
