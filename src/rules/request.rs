//! A start as a client asks for it. It is read loosely, so that a start of the right shape but
//! the wrong size can be told from a malformed one.

use serde::{Deserialize, Deserializer, de::Error};

use super::{Game, Kind};
use crate::catalogue::{Sentence, say};

/// A game: its `kind` alone, to have a start dealt, or with all its sizes.
#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS, schemars::JsonSchema), ts(optional_fields))]
#[serde(deny_unknown_fields)]
pub struct GameRequest {
    #[cfg_attr(test, ts(as = "Kind"), schemars(with = "Kind"))]
    kind: String,
    beads: Option<Size>,
    paint: Option<Size>,
    piles: Option<[Size; 2]>,
}

/// A whole number.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(test, derive(ts_rs::TS, schemars::JsonSchema))]
pub struct Size(pub u64);

impl<'de> Deserialize<'de> for Size {
    /// A negative or huge number becomes the largest, which is outside every limit.
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let number = serde_json::Number::deserialize(deserializer)?;
        let whole = || number.as_f64().filter(|n| n.fract() == 0.0);
        let clamped = |n: f64| if n < 0.0 { u64::MAX } else { n as u64 };
        let size = number.as_u64().or_else(|| whole().map(clamped));
        size.map(Size).ok_or_else(|| D::Error::custom(format!("{number} is not a whole number")))
    }
}

/// A checked [`GameRequest`].
#[derive(Clone, Copy, Debug)]
pub enum StartChoice {
    Dealt(Kind),
    Chosen(Game),
}

/// Why a [`GameRequest`] names no start.
#[derive(Debug)]
pub enum BadStart {
    /// The fields are not those of its game.
    Shape(Sentence),
    /// The game is unknown, or its sizes will not do.
    Value(Sentence),
}

impl GameRequest {
    pub fn check(&self) -> Result<StartChoice, BadStart> {
        let kind = self.kind.parse::<Kind>().map_err(|cause| BadStart::Value(cause.sentence()))?;
        let game = match (kind, self.beads, self.paint, self.piles) {
            (_, None, None, None) => return Ok(StartChoice::Dealt(kind)),
            (Kind::PaintChain, Some(beads), Some(paint), None) => {
                Game::paint_chain(beads.0, paint.0)
            }
            (Kind::Euclid, None, None, Some([a, b])) => Game::euclid([a.0, b.0]),
            (Kind::PaintChain, ..) => return Err(BadStart::Shape(say!("error.ring_shape"))),
            (Kind::Euclid, ..) => return Err(BadStart::Shape(say!("error.piles_shape"))),
        };
        game.map(StartChoice::Chosen).map_err(|cause| BadStart::Value(cause.sentence()))
    }

    /// The kind, where only a dealt start will do.
    pub fn dealt(&self) -> Result<Kind, BadStart> {
        match self.check()? {
            StartChoice::Dealt(kind) => Ok(kind),
            StartChoice::Chosen(_) => Err(BadStart::Value(say!("error.start_is_dealt"))),
        }
    }

    /// The start, where only a complete one will do.
    pub fn chosen(&self) -> Result<Game, BadStart> {
        match self.check()? {
            StartChoice::Chosen(game) => Ok(game),
            StartChoice::Dealt(_) => Err(BadStart::Value(say!("error.start_needs_sizes"))),
        }
    }
}
