//! Sets of rows, from which puzzles and deals are drawn: listing them, counting their decisions, and
//! laying one out on a ring. Puzzles' and rushes' seeds depend on them.

use std::collections::HashMap;

use super::rows::{Cut, Rows};
use crate::rules::Move;
use crate::solver::dice::Dice;

/// Rings up to this size are drawn bead by bead on a phone.
pub const MOST_BEADS: usize = 59;

/// The lengths of the playable rows, in ascending order.
pub type Lengths = Vec<usize>;

/// Every set of `rows` rows, none below `shortest`, that fits in `beads` with a move before each.
pub fn sets_of_rows(rows: usize, shortest: usize, beads: usize, paint: usize) -> Vec<Lengths> {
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

/// Beads and paint, and the moves that leave these rows.
pub fn lay_out(paint: usize, lengths: &[usize], dice: &mut Dice) -> ([u64; 2], Vec<Move>) {
    // Each gap follows one opening move. Gaps too short to paint disguise the rows, and change
    // which seat is to move.
    let mut gaps = lengths.to_vec();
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

pub fn outcome(rows: &Rows, cut: Cut) -> Lengths {
    let mut lengths: Lengths =
        rows.after(cut).lengths().map(|length| rows.likeness(length)).collect();
    lengths.sort_unstable();
    lengths
}

pub struct DecisionCounter {
    paint: usize,
    stops_at_pairing: bool,
    known: HashMap<Lengths, u8>,
}

impl DecisionCounter {
    pub fn to_the_end(paint: usize) -> Self {
        Self { paint, stops_at_pairing: false, known: HashMap::new() }
    }

    /// Counts none once every row has a twin, since copying takes no thought.
    pub fn before_pairing(paint: usize) -> Self {
        Self { stops_at_pairing: true, ..Self::to_the_end(paint) }
    }

    /// How many decisions the winner faces, taking the shortest way against the best defence.
    pub fn decisions(&mut self, lengths: &Lengths) -> u8 {
        if let Some(&known) = self.known.get(lengths) {
            return known;
        }
        let rows = Rows::with_lengths(self.paint, lengths);
        if self.stops_at_pairing && rows.is_paired() {
            return 0;
        }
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
