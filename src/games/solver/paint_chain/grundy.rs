//! The Grundy values of Paint Chain's rows.

use std::num::NonZeroUsize;
use std::sync::OnceLock;

use crate::rules::paint_chain::MAX_BEADS;

/// A step from run to run costs about as much as trying this many rows' worth of moves.
const RUN_STEP_COST: usize = 16;

/// The Grundy values of straight rows for one size of move, worked out as far as they are asked
/// for. Reaching a row of n beads takes 4n bytes and at most about n²/4 steps, and shorter rows
/// are then free.
///
/// ```
/// use std::num::NonZeroUsize;
/// use lastmove::solver::paint_chain::Grundy;
///
/// let mut grundy = Grundy::new(NonZeroUsize::new(3).unwrap());
/// assert_eq!([grundy.value(7), grundy.value(9)], [2, 3]);
/// assert!(grundy.first_player_wins(35));
/// ```
#[derive(Clone, Debug)]
pub struct Grundy {
    paint: usize,
    values: Vec<u32>,
    /// The first row of each run of equal values. A large paint gives few and long runs.
    runs: Vec<usize>,
    /// For each value, the latest row in which a move was seen to leave it. The length is a power
    /// of two above every value so far, and so above the xor of any two.
    left_by: Vec<usize>,
}

impl Grundy {
    /// An empty table for moves that paint `paint` beads.
    pub fn new(paint: NonZeroUsize) -> Grundy {
        Grundy { paint: paint.get(), values: Vec::new(), runs: Vec::new(), left_by: vec![0] }
    }

    /// The value of a straight row of `length` beads: the smallest that no move in it can leave.
    pub fn value(&mut self, length: usize) -> u32 {
        while self.values.len() <= length {
            let row = self.values.len();
            let (value, rows_alike) = match row.checked_sub(self.paint) {
                None => (0, self.paint - row),
                Some(rest) => {
                    let rows_alike = self.mark_moves(row, rest);
                    (self.smallest_not_left(row), rows_alike)
                }
            };
            if self.values.last() != Some(&value) {
                self.runs.push(row);
            }
            self.values.resize((row + rows_alike).min(length + 1), value);
        }
        self.values[length]
    }

    /// Whether the first player wins on an untouched ring of `beads`.
    pub fn first_player_wins(&mut self, beads: usize) -> bool {
        beads.checked_sub(self.paint).is_some_and(|row| self.value(row) == 0)
    }

    /// Marks the values that moves in `row` leave, each move keeping `rest` beads in two parts.
    /// Returns how many rows from this one on are sure to have the same value.
    fn mark_moves(&mut self, row: usize, rest: usize) -> usize {
        if self.runs.len() * RUN_STEP_COST <= row {
            return self.mark_moves_by_runs(row, rest);
        }
        let (parts, left_by) = (&self.values[..=rest], self.left_by.as_mut_slice());
        for (left, right) in parts[..=rest / 2].iter().zip(parts.iter().rev()) {
            left_by[(left ^ right) as usize] = row;
        }
        1
    }

    /// Moves whose parts lie in the same two runs leave the same value, so one stands for all. The
    /// pairs of runs that can be left change only when `rest` comes within one of the sum of two
    /// runs' first rows.
    fn mark_moves_by_runs(&mut self, row: usize, rest: usize) -> usize {
        // A run that is not known yet starts at `row` at the earliest.
        let first = |run: usize| self.runs.get(run).copied().unwrap_or(row);
        let (mut left, mut beyond) = (0, self.runs.partition_point(|&first| first <= rest));
        let mut next_sum = first(beyond);
        while left < beyond {
            let right = beyond - 1;
            self.left_by[(self.values[first(left)] ^ self.values[first(right)]) as usize] = row;
            let sum = first(left + 1) + first(right);
            if sum <= rest + 1 {
                left += 1;
            }
            if sum > rest {
                next_sum = next_sum.min(sum);
                beyond -= 1;
            }
        }
        (next_sum - rest - 1).max(1)
    }

    fn smallest_not_left(&mut self, row: usize) -> u32 {
        let known = self.left_by.len();
        self.left_by.iter().position(|&seen| seen != row).unwrap_or_else(|| {
            self.left_by.resize(2 * known, 0);
            known
        }) as u32
    }
}

/// The values of every row that a match with this paint can hold, built on first use. All the
/// tables together take 2 MB.
pub(super) fn match_table(paint: usize) -> &'static [u32] {
    const LIMIT: usize = MAX_BEADS as usize;
    static TABLES: [OnceLock<Box<[u32]>>; LIMIT] = [const { OnceLock::new() }; LIMIT];

    TABLES[paint - 1].get_or_init(|| {
        let mut grundy = Grundy::new(NonZeroUsize::new(paint).expect("a move paints something"));
        grundy.value(LIMIT - paint);
        grundy.values.into()
    })
}
