//! The piles on which a judge's solutions go wrong.

use std::iter::successors;

use crate::rules::euclid::Piles;
use crate::solver::Analysis;
use crate::solver::cases::Case;
use crate::solver::dice::Dice;
use crate::solver::games::Setter;

/// Enough that subtracting one pile at a time is too slow on any machine.
const LOPSIDED: usize = 100;

impl Setter for Piles {
    const SMALL: u64 = 60;
    const MEDIUM: u64 = 10_000;
    const RANDOM: usize = 2_000;

    fn traps(top: u64, dice: &mut Dice) -> Vec<Case> {
        // Number types end at powers of two: 2^24 for `float`, and 2^30 for twice an `int`.
        let edges = [7, 8, 15, 16, 23, 24, 29, 30, 31, 32, 49].map(|power| 1 << power);
        let edges = edges.into_iter().chain([top / 3, top / 2, top]);
        let mut traps = Vec::new();
        for pile in edges.flat_map(|edge| edge.saturating_sub(1)..=edge + 1) {
            let others = [1, 2, pile, pile + 1, pile + pile / 2, 2 * pile, 2 * pile + 1, top];
            traps.extend(others.into_iter().chain((2 * pile).checked_sub(1)).map(|o| [o, pile]));
        }
        // The longest forced runs, whose ratios only exact arithmetic tells from the golden ratio.
        for end in [[2, 1], [3, 1]] {
            let run = successors(Some(end), |&[larger, smaller]| Some([larger + smaller, larger]));
            traps.extend(run.take_while(|&[larger, _]| larger <= top));
        }
        traps.extend((0..LOPSIDED).map(|_| [top + 1 - dice.up_to(top.div_ceil(9)), dice.up_to(3)]));
        traps.into_iter().flat_map(|[a, b]| [[a, b], [b, a]]).collect()
    }

    fn any(top: u64, dice: &mut Dice) -> Case {
        let larger = if dice.roll(2) == 0 { dice.up_to(top) } else { dice.of_any_scale(top) };
        // Half of them begin with a forced move, where either player may win.
        let gap = if dice.roll(2) == 0 { larger } else { larger.div_ceil(2) };
        let mut piles = [larger, larger + 1 - dice.up_to(gap)];
        dice.shuffle(&mut piles);
        piles
    }

    fn weight(_: Case) -> f64 {
        1.0 / 2_048.0
    }

    fn without_a_move(_: Case) -> Option<Analysis> {
        None
    }
}
