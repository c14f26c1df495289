//! Paint Chain's deals by difficulty: positions in mid-game, since few whole rings are worth playing.

use std::sync::LazyLock;

use rand::seq::IndexedRandom;
use rand::{Rng, RngExt};

use super::sets::{DecisionCounter, Lengths, MOST_BEADS, lay_out, sets_of_rows};
use crate::rules::Move;
use crate::solver::Difficulty;
use crate::solver::dice::Dice;

/// The most moves that a deal has room for.
const MOST_ROOM: usize = 16;
/// The lesson's table of values is for this paint, and rows up to this length.
const LESSON: (usize, usize) = (3, 20);

/// Paints with their rows, by the number of decisions.
static STOCK: LazyLock<[Vec<(usize, Lengths)>; 6]> = LazyLock::new(|| {
    let mut stock: [Vec<_>; 6] = Default::default();
    for paint in 2..=4 {
        let mut counters =
            [DecisionCounter::to_the_end(paint), DecisionCounter::before_pairing(paint)];
        // The lesson's short rows make too few sets without a fourth.
        let most_rows = if paint == LESSON.0 { 4 } else { 3 };
        let sets = (2..=most_rows).flat_map(|rows| sets_of_rows(rows, paint, MOST_BEADS, paint));
        let room = |lengths: &Lengths| lengths.iter().map(|length| length / paint).sum::<usize>();
        for lengths in sets.filter(|lengths| room(lengths) <= MOST_ROOM) {
            let [decisions, real] = counters.each_mut().map(|counter| counter.decisions(&lengths));
            let fits = match decisions {
                1 | 2 => paint == LESSON.0 && lengths.iter().all(|&length| length <= LESSON.1),
                3..=5 => lengths.len() <= 3,
                _ => false,
            };
            // Copying must not be a short cut, or the deal would be easier than it says.
            if fits && real == decisions {
                stock[usize::from(decisions)].push((paint, lengths));
            }
        }
    }
    stock
});

pub(super) fn deal(difficulty: Difficulty, rng: &mut impl Rng) -> ([u64; 2], Vec<Move>) {
    let sets = &STOCK[usize::from(difficulty.decisions())];
    let (paint, lengths) = sets.choose(rng).expect("each difficulty has hundreds");
    lay_out(*paint, lengths, &mut Dice::new(rng.random()))
}
