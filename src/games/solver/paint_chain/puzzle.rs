//! Paint Chain's puzzles: a stock of sets of rows, each laid out on a ring in many ways.

use std::sync::LazyLock;

use super::rows::Rows;
use super::sets::{DecisionCounter, Lengths, lay_out, outcome, sets_of_rows};
use crate::rules::Move;
use crate::solver::dice::Dice;

/// Each paint, with the most beads that the rows and one move between each two may take.
const SIZES: [(usize, usize); 4] = [(2, 31), (3, 47), (4, 59), (5, 59)];

struct RowSet {
    paint: usize,
    lengths: Lengths,
    decisions: u8,
}

static ROW_SETS: LazyLock<Vec<RowSet>> = LazyLock::new(|| {
    let mut sets = Vec::new();
    for (paint, beads) in SIZES {
        let mut counter = DecisionCounter::to_the_end(paint);
        for lengths in (2..=4).flat_map(|rows| sets_of_rows(rows, paint, beads, paint)) {
            if makes_a_puzzle(&Rows::with_lengths(paint, &lengths)) {
                sets.push(RowSet { paint, decisions: counter.decisions(&lengths), lengths });
            }
        }
    }
    sets
});

/// Beads and paint, and the moves that leave a set of rows with this many decisions.
pub(super) fn compose(decisions: u8, dice: &mut Dice) -> ([u64; 2], Vec<Move>) {
    let sets: Vec<&RowSet> = ROW_SETS.iter().filter(|set| set.decisions == decisions).collect();
    let &RowSet { paint, ref lengths, .. } = *dice.pick(&sets);

    lay_out(paint, lengths, dice)
}

/// One winning outcome, which few moves reach and which pairing does not find.
fn makes_a_puzzle(rows: &Rows) -> bool {
    let wins: Vec<Lengths> = rows.winning_cuts().map(|cut| outcome(rows, cut)).collect();
    !wins.is_empty()
        && wins.iter().all(|win| *win == wins[0])
        && 4 * wins.len() <= rows.legal_moves()
        && rows.pairing_cuts().next().is_none()
}
