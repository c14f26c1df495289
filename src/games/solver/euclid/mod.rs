//! Euclid, solved by the golden ratio.
//!
//! The player to move wins exactly when the piles are equal, or the larger is more than
//! φ ≈ 1.618 times the smaller. A won position has one winning move, and a lost one has only one
//! legal move.

mod analysis;
mod cases;
mod puzzle;
mod rush;
mod scenarios;
mod starts;
mod terminal;

use std::iter::successors;

use rand::{Rng, RngExt};

pub(super) use self::analysis::PileReasons;
use super::games::{Strategy, Teacher};
use super::{Level, Mistake};
use crate::rules::Move;
use crate::rules::euclid::Piles;

/// Whether the player to move wins, exactly, for piles of any size. With an empty pile the game is
/// over and that player has lost.
///
/// ```
/// use lastmove::solver::euclid::mover_wins;
///
/// assert!(mover_wins([34, 12]));
/// assert!(!mover_wins([15, 24]));
/// ```
pub fn mover_wins(piles: [u64; 2]) -> bool {
    let piles = Piles::new(piles);
    let (a, b) = (u128::from(piles.larger()), u128::from(piles.smaller()));
    // φ is the root of x(x − 1) = 1, so this compares a/b with it without rounding.
    b > 0 && (a == b || a * (a - b) > b * b)
}

impl Strategy for Piles {
    fn mover_wins(&self) -> bool {
        mover_wins(self.sizes())
    }

    fn winning_moves(&self) -> Vec<Move> {
        Vec::from_iter(winning_multiple(*self).map(|multiple| Move::Take { multiple }))
    }

    fn mistake(&self, play: Move) -> Option<Mistake> {
        winning_multiple(*self).filter(|&best| best != play.number())?;
        Some(match self.most() - play.number() {
            0 => Mistake::TookTheMost,
            1 => Mistake::TookOneFewer,
            _ => Mistake::TookTooFew,
        })
    }

    fn choose(&self, level: Level, rng: &mut impl Rng) -> Move {
        let (piles, most) = (*self, self.most());
        let multiple = if most == 1 || can_empty(piles) {
            most
        } else if decisions(piles).count() <= sight(level) {
            winning_multiple(piles).unwrap_or(most)
        } else {
            rng.random_range(most - 1..=most)
        };
        Move::Take { multiple }
    }

    fn first_player_wins(starts: &[[u64; 2]], _: impl FnMut(u64, u64)) -> Vec<bool> {
        starts.iter().copied().map(mover_wins).collect()
    }

    fn teacher(&self) -> impl Teacher {
        *self
    }
}

/// A bot plays perfectly once at most this many decisions are left, counting the one in hand.
fn sight(level: Level) -> usize {
    match level {
        Level::Easy => 0,
        Level::Medium => 1,
        Level::Hard => 2,
        Level::Perfect => usize::MAX,
    }
}

/// The one winning move, if there is one: the most, or one fewer.
fn winning_multiple(piles: Piles) -> Option<u64> {
    let most = piles.most();
    mover_wins(piles.sizes()).then(|| most - u64::from(mover_wins(piles.after(most).sizes())))
}

/// Whether taking the most ends the game.
fn can_empty(piles: Piles) -> bool {
    piles.smaller() > 0 && piles.larger().is_multiple_of(piles.smaller())
}

/// The unfinished positions reached by always taking the most: the steps of Euclid's algorithm.
fn steps(piles: Piles) -> impl Iterator<Item = Piles> {
    successors(Some(piles), |step| Some(step.after(step.most()))).take_while(|step| step.most() > 0)
}

/// The turns from here on that offer a real choice. The winner meets each of them.
fn decisions(piles: Piles) -> impl Iterator<Item = Piles> {
    steps(piles).filter(|&step| step.most() > 1 && !can_empty(step))
}
