//! Paint Chain's puzzles: a stock of sets of rows, each laid out on a ring in many ways.

use std::collections::HashMap;
use std::sync::LazyLock;

use super::rows::{Cut, Rows};
use crate::rules::Move;
use crate::solver::dice::Dice;

/// Each paint, with the most beads that the rows and one move between each two may take.
const SIZES: [(usize, usize); 4] = [(2, 31), (3, 47), (4, 59), (5, 59)];

/// Rings up to this size are drawn bead by bead on a phone.
const MOST_BEADS: usize = 59;

/// The lengths of the playable rows, in ascending order.
type Lengths = Vec<usize>;

struct RowSet {
    paint: usize,
    lengths: Lengths,
    decisions: u8,
}

static ROW_SETS: LazyLock<Vec<RowSet>> = LazyLock::new(|| {
    let mut sets = Vec::new();
    for (paint, beads) in SIZES {
        let mut counter = DecisionCounter { paint, known: HashMap::new() };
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

    // Each gap follows one opening move. Gaps too short to paint disguise the rows, and change
    // which seat is to move.
    let mut gaps = lengths.clone();
    let mut beads = Rows::with_lengths(paint, lengths).beads;
    for _ in 0..dice.roll(3) {
        let gap = dice.roll(paint);
        if beads + paint + gap <= MOST_BEADS {
            beads += paint + gap;
            gaps.push(gap);
        }
    }
    dice.shuffle(&mut gaps);

    let mut next = dice.roll(beads);
    let mut moves = Vec::new();
    for gap in gaps {
        moves.push(Move::Paint { start: (next % beads) as u64 });
        next += paint + gap;
    }
    dice.shuffle(&mut moves);
    ([beads as u64, paint as u64], moves)
}

/// Every set of `rows` rows, none below `shortest`, that fits in `beads` with a move before each.
fn sets_of_rows(rows: usize, shortest: usize, beads: usize, paint: usize) -> Vec<Lengths> {
    if rows == 0 {
        return vec![Vec::new()];
    }
    let firsts = shortest..=(beads / rows).saturating_sub(paint);
    firsts
        .flat_map(|first| {
            let rests = sets_of_rows(rows - 1, first, beads - paint - first, paint);
            rests.into_iter().map(move |rest| [vec![first], rest].concat())
        })
        .collect()
}

/// One winning outcome, which few moves reach and which pairing does not find.
fn makes_a_puzzle(rows: &Rows) -> bool {
    let wins: Vec<Lengths> = rows.winning_cuts().map(|cut| outcome(rows, cut)).collect();
    !wins.is_empty()
        && wins.iter().all(|win| *win == wins[0])
        && 4 * wins.len() <= rows.legal_moves()
        && rows.pairing_cuts().next().is_none()
}

fn outcome(rows: &Rows, cut: Cut) -> Lengths {
    let mut lengths: Lengths =
        rows.after(cut).lengths().map(|length| rows.likeness(length)).collect();
    lengths.sort_unstable();
    lengths
}

struct DecisionCounter {
    paint: usize,
    known: HashMap<Lengths, u8>,
}

impl DecisionCounter {
    /// How many decisions the winner faces, taking the shortest way against the best defence.
    fn decisions(&mut self, lengths: &Lengths) -> u8 {
        if let Some(&known) = self.known.get(lengths) {
            return known;
        }
        let rows = Rows::with_lengths(self.paint, lengths);
        // A move and its mirror image in the same row have the same outcome.
        let distinct = |cut: &Cut| cut.parts[0] <= cut.parts[1];
        let onwards = |cut| self.decisions(&outcome(&rows, cut));
        let decisions = if rows.mover_wins() {
            let can_err = rows.winning_cuts().count() < rows.legal_moves();
            u8::from(can_err) + rows.winning_cuts().filter(distinct).map(onwards).min().unwrap_or(0)
        } else {
            rows.cuts().filter(distinct).map(onwards).max().unwrap_or(0)
        };
        self.known.insert(lengths.clone(), decisions);
        decisions
    }
}
