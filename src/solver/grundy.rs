//! The Grundy values of Paint Chain's rows.

use std::num::NonZeroUsize;
use std::sync::OnceLock;

use crate::rules::paint_chain::MAX_BEADS;

/// The Grundy values of straight rows for one size of move, worked out as far as they are asked
/// for. Reaching a row of n beads takes at most about n²/4 steps, and shorter rows are then free.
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
    /// For each value, the latest row in which a move was seen to leave it. The length is a power
    /// of two above every value so far, and so above the xor of any two.
    left_by: Vec<usize>,
}

impl Grundy {
    /// An empty table for moves that paint `paint` beads.
    pub fn new(paint: NonZeroUsize) -> Grundy {
        Grundy { paint: paint.get(), values: Vec::new(), left_by: vec![0] }
    }

    /// The value of a straight row of `length` beads: the smallest that no move in it can leave.
    pub fn value(&mut self, length: usize) -> u32 {
        while self.values.len() <= length {
            let value = self.next_value();
            self.values.push(value);
        }
        self.values[length]
    }

    /// Whether the first player wins on an untouched ring of `beads`.
    pub fn first_player_wins(&mut self, beads: usize) -> bool {
        beads.checked_sub(self.paint).is_some_and(|row| self.value(row) == 0)
    }

    fn next_value(&mut self) -> u32 {
        let row = self.values.len();
        let Some(rest) = row.checked_sub(self.paint) else { return 0 };
        let parts = &self.values[..=rest];
        for (left, right) in parts[..=rest / 2].iter().zip(parts.iter().rev()) {
            self.left_by[(left ^ right) as usize] = row;
        }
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
        (0..=LIMIT - paint).map(|length| grundy.value(length)).collect()
    })
}
