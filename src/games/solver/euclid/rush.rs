//! Euclid's questions for a rush. The longer the forced run after taking the most, the nearer to φ
//! the piles that it leaves, and the harder it is to tell who then wins.

use std::collections::HashSet;

use crate::solver::dice::Dice;

/// Whether the most wins, in each round of questions. A habit makes its third mistake in the first.
const ROUND: [bool; 6] = [true, true, true, false, false, false];

pub(super) fn compose(count: usize, dice: &mut Dice) -> Vec<[u64; 2]> {
    let (mut asked, mut all) = (HashSet::new(), Vec::new());
    for round in 0..count.div_ceil(ROUND.len()) {
        let mut answers = ROUND;
        dice.shuffle(&mut answers);
        for most_wins in answers {
            // The most wins when an odd number of forced moves follow it.
            let run = round + usize::from((round % 2 == 1) != most_wins);
            let mut piles = question(run, round as u64, dice);
            while !asked.insert(piles) {
                piles = question(run, round as u64, dice);
            }
            dice.shuffle(&mut piles);
            all.push(piles);
        }
    }
    all.truncate(count);
    all
}

/// Runs Euclid's algorithm backwards from where the run ends. That varies enough in size to hide
/// the run's length.
fn question(run: usize, round: u64, dice: &mut Dice) -> [u64; 2] {
    let undo = |[larger, smaller]: [u64; 2], quotient: u64| [quotient * larger + smaller, larger];
    let smaller = 1 + dice.up_to(5 + round);
    let end = [2 * smaller + dice.up_to(smaller + 1), smaller];
    undo((0..run).fold(end, |piles, _| undo(piles, 1)), 1 + dice.up_to(3))
}
