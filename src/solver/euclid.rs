//! Euclid, solved by the golden ratio.
//!
//! The player to move wins exactly when the piles are equal, or the larger is more than
//! φ ≈ 1.618 times the smaller. A won position has one winning move, and a lost one has only one
//! legal move.

use std::iter::successors;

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

/// The one winning move, if there is one: the most, or one fewer.
pub(super) fn winning_multiple(piles: Piles) -> Option<u64> {
    let most = piles.most();
    mover_wins(piles.sizes()).then(|| most - u64::from(mover_wins(piles.after(most).sizes())))
}

/// Whether taking the most ends the game.
pub(super) fn can_empty(piles: Piles) -> bool {
    piles.smaller() > 0 && piles.larger().is_multiple_of(piles.smaller())
}

/// The unfinished positions reached by always taking the most: the steps of Euclid's algorithm.
pub(super) fn steps(piles: Piles) -> impl Iterator<Item = Piles> {
    successors(Some(piles), |step| Some(step.after(step.most()))).take_while(|step| step.most() > 0)
}

/// The turns from here on that offer a real choice. The winner meets each of them.
pub(super) fn decisions(piles: Piles) -> impl Iterator<Item = Piles> {
    steps(piles).filter(|&step| step.most() > 1 && !can_empty(step))
}

/// Whether "the most" is right at one decision and "one fewer" at another, so that no habit wins.
pub(super) fn needs_both_answers(piles: Piles) -> bool {
    let takes_most = |step: Piles| winning_multiple(step) == Some(step.most());
    decisions(piles).any(takes_most) && !decisions(piles).all(takes_most)
}
