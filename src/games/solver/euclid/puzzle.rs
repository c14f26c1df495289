//! Euclid's puzzles, built by running Euclid's algorithm backwards.

use crate::solver::dice::Dice;

/// Quotients that offer a choice and still draw as wide blocks.
const QUOTIENTS: [u64; 6] = [2, 2, 3, 3, 4, 5];

/// Small piles are multiplied up to this size at most, which varies them but not their play.
const COMFORTABLE_PILE: u64 = 200;

/// Piles where the first player is at the first of `decisions` decisions.
pub(super) fn compose(decisions: u8, dice: &mut Dice) -> [u64; 2] {
    // A bit for each decision, set where "the most" is right. From two decisions up they are never
    // all alike, so that neither habit works.
    let answers = if decisions == 1 { dice.roll(2) } else { 1 + dice.roll((1 << decisions) - 2) };

    let undo = |[larger, smaller]: [u64; 2], quotient: u64| [quotient * larger + smaller, larger];
    let mut piles = [*dice.pick(&QUOTIENTS), 1];
    for decision in 0..decisions {
        let most_is_right = answers >> decision & 1 == 1;
        let forced_moves = *dice.pick(if most_is_right { &[1, 1, 1, 3] } else { &[0, 0, 2, 2] });
        piles = (0..forced_moves).fold(piles, |piles, _| undo(piles, 1));
        piles = undo(piles, *dice.pick(&QUOTIENTS));
    }

    let factor = 1 + dice.roll((COMFORTABLE_PILE / piles[0]).max(1) as usize) as u64;
    dice.shuffle(&mut piles);
    piles.map(|pile| pile * factor)
}
