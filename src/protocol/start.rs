//! A start as a client asks for it. It is read loosely, so that a start of the right shape but
//! the wrong size can be told from a malformed one.

use serde::{Deserialize, Deserializer, de::Error};

use super::{Code, Problem};
use crate::rules::{Game, Kind};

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
pub enum Start {
    Dealt(Kind),
    Chosen(Game),
}

impl GameRequest {
    pub fn check(&self) -> Result<Start, Problem> {
        let kind: Kind = self.kind.parse().map_err(|cause| Problem::new(Code::BadGame, cause))?;
        let game = match (kind, self.beads, self.paint, self.piles) {
            (_, None, None, None) => return Ok(Start::Dealt(kind)),
            (Kind::PaintChain, Some(beads), Some(paint), None) => {
                Game::paint_chain(beads.0, paint.0)
            }
            (Kind::Euclid, None, None, Some([a, b])) => Game::euclid([a.0, b.0]),
            (Kind::PaintChain, ..) => {
                let shape = "A paint_chain game has both `beads` and `paint`, and no `piles`.";
                return Err(Problem::bad_message(shape));
            }
            (Kind::Euclid, ..) => {
                let shape = "A euclid game has `piles`, and no `beads` or `paint`.";
                return Err(Problem::bad_message(shape));
            }
        };
        game.map(Start::Chosen).map_err(|cause| Problem::new(Code::BadGame, cause))
    }

    /// The kind, where only a dealt start will do.
    pub fn dealt(&self) -> Result<Kind, Problem> {
        match self.check()? {
            Start::Dealt(kind) => Ok(kind),
            Start::Chosen(_) => {
                Err(Problem::new(Code::BadGame, "This start is dealt: give only the `kind`."))
            }
        }
    }

    /// The start, where only a complete one will do.
    pub fn chosen(&self) -> Result<Game, Problem> {
        match self.check()? {
            Start::Chosen(game) => Ok(game),
            Start::Dealt(_) => {
                Err(Problem::new(Code::BadGame, "The game needs its sizes as well as its `kind`."))
            }
        }
    }
}
