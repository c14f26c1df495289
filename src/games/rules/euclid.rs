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

use super::games::{Foul, Rules, Shape};
use super::{BadGame, Board, Game, Kind, Move, Seat};
use crate::catalogue::{Sentence, say};

/// The largest pile in a match. JavaScript's numbers hold every size up to it exactly.
pub const MAX_PILE: u64 = 1_000_000_000_000_000;

impl Game {
    /// Euclid with these two piles.
    ///
    /// # Errors
    ///
    /// Unless both piles are from 1 to [`MAX_PILE`].
    pub fn euclid(piles: [u64; 2]) -> Result<Game, BadGame> {
        Game::from_numbers(Kind::Euclid, piles)
    }
}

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

    /// The piles after taking a multiple no larger than [`Piles::most`].
    pub(crate) fn after(self, multiple: u64) -> Piles {
        match self.0 {
            [first, second] if first >= second => Piles([first - multiple * second, second]),
            [first, second] => Piles([first, second - multiple * first]),
        }
    }
}

impl Rules for Piles {
    fn check_start(piles: [u64; 2]) -> Result<(), BadGame> {
        let fits = piles.iter().all(|pile| (1..=MAX_PILE).contains(pile));
        if fits { Ok(()) } else { Err(BadGame::Pile) }
    }

    fn start(piles: [u64; 2]) -> Board {
        Board::Piles(Piles(piles))
    }

    fn is_over(&self) -> bool {
        self.smaller() == 0
    }

    fn longest(&self) -> u64 {
        let next = |piles: &Piles| (!piles.is_over()).then(|| piles.after(piles.most()));
        std::iter::successors(Some(*self), next).map(Piles::most).sum()
    }

    fn check(&self, play: Move) -> Result<(), Foul> {
        Err(Foul::Piles(match play {
            Move::Take { multiple: 0 } => PileFoul::NothingTaken,
            Move::Take { multiple } if multiple <= self.most() => return Ok(()),
            Move::Take { .. } => {
                PileFoul::TooMany { larger: self.larger(), smaller: self.smaller() }
            }
            _ => PileFoul::OtherGame,
        }))
    }

    fn play(&mut self, multiple: u64, _: Seat) {
        *self = self.after(multiple);
    }

    fn shape(&self) -> Shape<'_> {
        Shape::Piles { piles: self.0 }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum PileFoul {
    OtherGame,
    NothingTaken,
    TooMany { larger: u64, smaller: u64 },
}

impl PileFoul {
    pub(super) fn sentence(self) -> Sentence {
        match self {
            Self::OtherGame => say!("illegal.expected_take"),
            Self::NothingTaken => say!("illegal.nothing_taken"),
            Self::TooMany { larger, smaller } => {
                say!("illegal.too_many", smaller, larger, count = larger / smaller)
            }
        }
    }
}
