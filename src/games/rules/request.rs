//! A start as a client asks for it. It is read loosely, so that a start of the right shape but
//! the wrong size can be told from a malformed one.

use serde::{Deserialize, Deserializer, de::Error};

use super::{Game, GameRequest, Kind};
use crate::catalogue::{Sentence, say};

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
        let Some(numbers) = self.numbers(kind).map_err(BadStart::Shape)? else {
            return Ok(StartChoice::Dealt(kind));
        };
        let game = Game::from_numbers(kind, numbers);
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
