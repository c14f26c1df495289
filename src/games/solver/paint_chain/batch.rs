//! Rings far larger than a match allows, whose tables take long enough to need a progress bar.

use std::collections::BTreeMap;
use std::num::NonZeroUsize;

use super::Grundy;

const ROWS_BETWEEN_UPDATES: usize = 2_000;

/// Starts are taken paint by paint, so that each table is built once and only one is in memory.
pub(super) fn first_player_wins(
    starts: &[[u64; 2]],
    mut progress: impl FnMut(u64, u64),
) -> Vec<bool> {
    // For each paint, its longest row and the places of its starts.
    let mut by_paint = BTreeMap::<NonZeroUsize, (usize, Vec<usize>)>::new();
    for (place, &[beads, paint]) in starts.iter().enumerate() {
        let key = NonZeroUsize::new(paint as usize).expect("a move paints something");
        let (longest, places) = by_paint.entry(key).or_default();
        *longest = (*longest).max(beads.saturating_sub(paint) as usize);
        places.push(place);
    }
    let total = by_paint.iter().map(|(&paint, &(longest, _))| effort(paint, longest)).sum();

    let (mut wins, mut earlier) = (vec![false; starts.len()], 0);
    for (paint, (longest, places)) in by_paint {
        let mut grundy = grundy_up_to(paint, longest, |done, _| progress(earlier + done, total));
        earlier += effort(paint, longest);
        for place in places {
            wins[place] = grundy.first_player_wins(starts[place][0] as usize);
        }
    }
    wins
}

/// The values of the rows up to `longest`. It tells `progress` how much is done, and of what total.
pub(crate) fn grundy_up_to(
    paint: NonZeroUsize,
    longest: usize,
    mut progress: impl FnMut(u64, u64),
) -> Grundy {
    let mut grundy = Grundy::new(paint);
    for row in (0..longest).step_by(ROWS_BETWEEN_UPDATES).chain([longest]) {
        grundy.value(row);
        progress(effort(paint, row), effort(paint, longest));
    }
    grundy
}

/// Roughly in proportion to the time that a table takes: quadratic in its length, until a large
/// paint makes its values come in long runs.
fn effort(paint: NonZeroUsize, longest: usize) -> u64 {
    let (rows, moves) = (longest as u64, (longest / paint) as u64);
    let runs = rows.min(moves * moves / 50);
    rows + runs * runs
}
