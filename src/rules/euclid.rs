//! Euclid: take a multiple of the smaller pile from the larger. Whoever empties a pile wins.
//!
//! The piles keep their places. When they are equal, the first is taken from.
//!
//! ```
//! use lastmove::rules::{Board, Game, Move};
//!
//! let mut position = Game::euclid([25, 7])?.start();
//! let refusal = position.play(Move::Take { multiple: 4 }).unwrap_err();
//! assert_eq!(refusal.to_string(), "You can take 7 at most 3 times from 25.");
//!
//! position.play(Move::Take { multiple: 2 })?;
//! let Board::Piles(piles) = position.board() else { unreachable!() };
//! assert_eq!(piles.sizes(), [11, 7]);
//! assert_eq!(piles.most(), 1);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use super::Illegal;
use super::moves::Cause;

/// The largest pile in a match. JavaScript's numbers hold every size up to it exactly.
pub const MAX_PILE: u64 = 1_000_000_000_000_000;

/// The two piles.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Piles([u64; 2]);

impl Piles {
    pub(crate) fn new(sizes: [u64; 2]) -> Piles {
        Piles(sizes)
    }

    /// The sizes, in the places where the piles started.
    pub fn sizes(self) -> [u64; 2] {
        self.0
    }

    /// The pile that a move takes from.
    pub fn larger(self) -> u64 {
        self.0[0].max(self.0[1])
    }

    /// The pile that a move takes multiples of, or 0 once the game is over.
    pub fn smaller(self) -> u64 {
        self.0[0].min(self.0[1])
    }

    /// The largest legal multiple, or 0 once the game is over. Every multiple from 1 to it is legal.
    pub fn most(self) -> u64 {
        self.larger().checked_div(self.smaller()).unwrap_or(0)
    }

    pub(super) fn check(self, multiple: u64) -> Result<(), Illegal> {
        if multiple == 0 {
            return Illegal::because(Cause::NothingTaken);
        }
        if multiple > self.most() {
            let (larger, smaller) = (self.larger(), self.smaller());
            return Illegal::because(Cause::TooMany { larger, smaller });
        }
        Ok(())
    }

    /// The piles after taking a multiple no larger than [`Piles::most`].
    pub(crate) fn after(self, multiple: u64) -> Piles {
        match self.0 {
            [first, second] if first >= second => Piles([first - multiple * second, second]),
            [first, second] => Piles([first, second - multiple * first]),
        }
    }
}
