//! Sums of rows: their values, and what each move does to them.

use std::collections::HashMap;

use super::grundy::match_table;
use crate::rules::Move;
use crate::rules::paint_chain::{Ring, Row};

/// A ring as the solver sees it: the rows that can still be painted, and their values.
#[derive(Clone)]
pub(in crate::games::solver) struct Rows {
    pub beads: usize,
    pub paint: usize,
    /// The untouched ring has moves but no rows.
    pub untouched: bool,
    pub playable: Vec<Row>,
    values: &'static [u32],
}

/// A legal move, described by what it does to its row.
#[derive(Clone, Copy)]
pub(in crate::games::solver) struct Cut {
    pub start: usize,
    /// The length of the row that is cut, or `None` for the untouched ring.
    pub row: Option<usize>,
    /// The lengths left before and after the painted beads.
    pub parts: [usize; 2],
}

impl Cut {
    pub fn play(self) -> Move {
        Move::Paint { start: self.start as u64 }
    }

    /// The moves, in ascending order.
    pub fn in_order(cuts: impl Iterator<Item = Cut>) -> Vec<Move> {
        let mut moves: Vec<Move> = cuts.map(Cut::play).collect();
        moves.sort_unstable_by_key(|play| play.number());
        moves
    }
}

impl Rows {
    pub fn of(ring: &Ring) -> Rows {
        let paint = ring.paint();
        Rows {
            beads: ring.beads(),
            paint,
            untouched: ring.is_untouched(),
            playable: ring.rows().filter(|row| row.length() >= paint).collect(),
            values: match_table(paint),
        }
    }

    /// Rows of these lengths, with one painted move before each.
    pub fn with_lengths(paint: usize, lengths: &[usize]) -> Rows {
        let mut beads = 0;
        let lay = |&length: &usize| {
            beads += paint + length;
            Row::new(beads - length, length)
        };
        let playable = lengths.iter().map(lay).collect();
        Rows { beads, paint, untouched: false, playable, values: match_table(paint) }
    }

    pub fn value(&self, length: usize) -> u32 {
        self.values[length]
    }

    pub fn lengths(&self) -> impl Iterator<Item = usize> + Clone {
        self.playable.iter().map(|row| row.length())
    }

    pub fn xor(&self) -> u32 {
        self.lengths().fold(0, |xor, length| xor ^ self.value(length))
    }

    pub fn mover_wins(&self) -> bool {
        if self.untouched { self.value(self.beads - self.paint) == 0 } else { self.xor() != 0 }
    }

    /// Every legal move.
    pub fn cuts(&self) -> impl Iterator<Item = Cut> {
        let openings = (0..if self.untouched { self.beads } else { 0 }).map(|start| Cut {
            start,
            row: None,
            parts: [0, self.beads - self.paint],
        });
        openings.chain(self.playable.iter().flat_map(move |row| {
            let rest = row.length() - self.paint;
            (0..=rest).map(move |before| Cut {
                start: (row.start() + before) % self.beads,
                row: Some(row.length()),
                parts: [before, rest - before],
            })
        }))
    }

    /// Follows a legal move, which is far cheaper than reading the ring again.
    pub fn paint_from(&mut self, start: usize) -> Cut {
        let (beads, paint) = (self.beads, self.paint);
        let offset =
            |row: &Row| if start < row.start() { start + beads } else { start } - row.start();
        let found = self.playable.iter().position(|row| offset(row) < row.length());
        let row = found.map(|place| self.playable[place]);
        let before = row.as_ref().map_or(0, offset);
        let after = row.map_or(beads, Row::length) - before - paint;

        let parts = [(start + beads - before, before), (start + paint, after)];
        let parts = parts.map(|(first, length)| Row::new(first % beads, length));
        let place = found.map_or(0..0, |place| place..place + 1);
        self.playable.splice(place, parts.into_iter().filter(|part| part.length() >= paint));
        self.untouched = false;
        Cut { start, row: row.map(Row::length), parts: [before, after] }
    }

    pub fn after(&self, cut: Cut) -> Rows {
        let mut after = self.clone();
        after.paint_from(cut.start);
        after
    }

    pub fn legal_moves(&self) -> usize {
        if self.untouched {
            return self.beads;
        }
        self.lengths().map(|length| length - self.paint + 1).sum()
    }

    /// The winning move that is easiest to understand: one that ends the game, or else pairs.
    pub fn clearest_win(&self) -> Option<Cut> {
        let can_end = self.playable.len() == 1 && self.playable[0].length() < 3 * self.paint - 1;
        let ending = can_end.then(|| self.cuts().find(|&cut| self.ends_game(cut))).flatten();
        ending.or_else(|| self.pairing_cuts().next()).or_else(|| self.winning_cuts().next())
    }

    /// Whether a move leaves nothing to paint.
    pub fn ends_game(&self, cut: Cut) -> bool {
        self.playable.len() <= 1 && cut.parts.iter().all(|&part| part < self.paint)
    }

    /// Whether every playable row has a twin.
    pub fn is_paired(&self) -> bool {
        !self.untouched && self.without_twin(self.lengths()).is_empty()
    }

    /// What a move does to the xor.
    pub fn change(&self, cut: Cut) -> u32 {
        self.value(cut.row.unwrap_or(0)) ^ self.value(cut.parts[0]) ^ self.value(cut.parts[1])
    }

    pub fn winning_cuts(&self) -> impl Iterator<Item = Cut> {
        let xor = self.xor();
        self.cuts().filter(move |&cut| self.change(cut) == xor)
    }

    /// The moves that leave every playable row with a twin, after which copying wins.
    pub fn pairing_cuts(&self) -> impl Iterator<Item = Cut> {
        let single = self.without_twin(self.lengths());
        // A move touches three lengths, so it cannot pair off more than three rows.
        let candidates = (single.len() <= 3).then(|| self.winning_cuts()).into_iter().flatten();
        candidates.filter(move |cut| {
            self.without_twin(single.iter().copied().chain(cut.row).chain(cut.parts)).is_empty()
        })
    }

    /// Whether a move leaves every playable row with a twin.
    pub fn pairs(&self, cut: Cut) -> bool {
        // Counting the cut row twice takes it away.
        self.without_twin(self.lengths().chain(cut.row).chain(cut.parts)).is_empty()
    }

    /// Whether it leaves every playable row with another of the very same length.
    pub fn pairs_exactly(&self, cut: Cut) -> bool {
        let mut lengths = Vec::from_iter(self.lengths().chain(cut.row).chain(cut.parts));
        lengths.retain(|&length| length >= self.paint);
        lengths.sort_unstable();
        lengths.chunks(2).all(|pair| pair.first() == pair.get(1))
    }

    /// What makes rows twins: their length, except that all rows with room for just one move are
    /// alike.
    pub fn likeness(&self, length: usize) -> usize {
        if length < 2 * self.paint { self.paint } else { length }
    }

    /// The likenesses of the playable rows that are left over once twins are paired off.
    fn without_twin(&self, lengths: impl Iterator<Item = usize>) -> Vec<usize> {
        let mut single = Vec::new();
        for likeness in lengths.filter(|&length| length >= self.paint).map(|l| self.likeness(l)) {
            match single.iter().position(|&other| other == likeness) {
                Some(twin) => drop(single.swap_remove(twin)),
                None => single.push(likeness),
            }
        }
        single
    }

    /// The moves after which the smallest share of the opponent's replies wins.
    pub fn hardest_traps(&self) -> Vec<Cut> {
        let xor = self.xor();
        if self.untouched {
            return self.cuts().collect();
        }
        // Replies in the other rows are tallied once, so that each move costs only its own row.
        let mut tally = HashMap::<u32, usize>::new();
        self.cuts().for_each(|cut| *tally.entry(self.change(cut)).or_default() += 1);
        let all: usize = tally.values().sum();

        let mut traps = Vec::new();
        let mut smallest = (1, 1);
        for cut in self.cuts() {
            let left = xor ^ self.change(cut);
            let [row, before, after] =
                [cut.row.unwrap_or(0), cut.parts[0], cut.parts[1]].map(|l| self.replies(l, left));
            let winning = tally.get(&left).unwrap_or(&0) + before.0 + after.0 - row.0;
            let legal = all + before.1 + after.1 - row.1;
            let order = (winning * smallest.1).cmp(&(smallest.0 * legal));
            if order.is_lt() {
                smallest = (winning, legal);
                traps.clear();
            }
            if order.is_le() {
                traps.push(cut);
            }
        }
        traps
    }

    /// How many moves in a row of this length change the xor by `change`, and how many there are.
    fn replies(&self, length: usize, change: u32) -> (usize, usize) {
        let Some(rest) = length.checked_sub(self.paint) else { return (0, 0) };
        let (parts, wanted) = (&self.values[..=rest], self.value(length) ^ change);
        let pairs = parts.iter().zip(parts.iter().rev());
        (pairs.map(|(a, b)| u32::from(a ^ b == wanted)).sum::<u32>() as usize, rest + 1)
    }
}
