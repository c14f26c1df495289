//! Paint Chain explained: pairing first, then the rows' values.

use std::collections::HashMap;

use serde::Serialize;

use super::rows::{Cut, Rows};
use crate::catalogue::{Sentence, say};
use crate::rules::{Move, Seat};
use crate::solver::analysis::{Advice, Comment};
use crate::solver::games::{Reasons, Teacher};

/// With more rows than this, a sentence counts them instead of listing them.
const MOST_ROWS_LISTED: usize = 6;

/// Why a position in Paint Chain is won or lost.
#[derive(Clone, Debug, Default, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS, schemars::JsonSchema))]
pub(crate) struct RingReasons {
    /// The rows long enough to paint, in the order of their first beads. Shorter ones are worth 0.
    /// The untouched ring has none.
    pub rows: Vec<ValuedRow>,
    /// The xor of the rows' values, or the untouched ring's own value. The seat to move wins
    /// exactly when it is not 0.
    pub xor: u32,
    /// On the untouched ring, the row left by painting from bead 0. Every first move leaves one as
    /// long, and wins if it is worth 0. Otherwise null.
    pub opening: Option<ValuedRow>,
    /// Whether there are rows and each has a twin, so that the seat to move loses to copying.
    pub paired: bool,
    /// The winning moves that leave no row without a twin, in ascending order.
    pub pairing_moves: Vec<Move>,
}

/// A run of unpainted beads and what it is worth.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS, schemars::JsonSchema))]
pub(crate) struct ValuedRow {
    /// Its first bead. The row goes upwards from it and may wrap past bead 0.
    pub start: usize,
    /// The number of beads.
    pub length: usize,
    /// Its Grundy value: the smallest value that no move in it can leave.
    pub value: u32,
    /// The index in `rows` of its twin, or null. Twins are equally long, or both have room for
    /// just one move.
    pub twin: Option<usize>,
}

impl Teacher for Rows {
    fn choices(&self) -> u64 {
        self.legal_moves() as u64
    }

    fn follow(&mut self, play: Move) -> Comment {
        let before = self.clone();
        let cut = self.paint_from(play.number() as usize);
        let best = match (before.mover_wins(), self.mover_wins()) {
            (false, _) => None,
            (true, false) => Some(cut),
            (true, true) => before.clearest_win(),
        };
        Comment { best: best.map(Cut::play), sentences: comment(&before, self, cut, best) }
    }

    fn reasons(&self, _: Seat) -> Reasons {
        let valued =
            |start, length| ValuedRow { start, length, value: self.value(length), twin: None };
        let mut rows: Vec<_> =
            self.playable.iter().map(|row| valued(row.start(), row.length())).collect();
        rows.sort_unstable_by_key(|row| row.start);
        let mut waiting = HashMap::new();
        for index in 0..rows.len() {
            let likeness = self.likeness(rows[index].length);
            if let Some(twin) = waiting.remove(&likeness) {
                (rows[index].twin, rows[twin].twin) = (Some(twin), Some(index));
            } else {
                waiting.insert(likeness, index);
            }
        }
        Reasons::PaintChain(RingReasons {
            paired: !rows.is_empty() && waiting.is_empty(),
            rows,
            xor: if self.untouched { self.mover_wins().into() } else { self.xor() },
            opening: self
                .untouched
                .then(|| valued(self.paint % self.beads, self.beads - self.paint)),
            pairing_moves: Cut::in_order(self.pairing_cuts()),
        })
    }

    fn explain(&self) -> Vec<Sentence> {
        if self.legal_moves() == 0 {
            return vec![say!("explain.ring.over")];
        }
        let fate = if self.mover_wins() {
            say!("explain.mover_wins")
        } else {
            say!("explain.mover_loses")
        };
        let why = match self.clearest_win() {
            _ if self.paint == 1 => vec![parity(self)],
            _ if self.untouched => opening(self),
            Some(cut) if self.ends_game(cut) || self.pairs(cut) => {
                plan(self, cut, Voice::Explaining)
            }
            Some(cut) => [
                vec![worth(self), say!("explain.ring.unbalanced", xor = self.xor())],
                plan(self, cut, Voice::Explaining),
                vec![say!("explain.ring.keep_the_balance")],
            ]
            .concat(),
            None if !self.is_paired() => vec![worth(self), say!("explain.ring.balanced")],
            None if has_unequal_twins(self) => {
                vec![say!("explain.ring.unequal_twins"), say!("explain.ring.copying")]
            }
            None => vec![say!("explain.ring.twins"), say!("explain.ring.copying")],
        };
        [vec![fate], why].concat()
    }

    fn advise(&self) -> Option<Advice> {
        let win = self.clearest_win();
        let cut = win.or_else(|| self.hardest_traps().first().copied())?;
        let idea = match win {
            _ if self.paint == 1 => vec![parity(self)],
            _ if self.untouched => opening(self),
            Some(_) if self.ends_game(cut) => vec![say!("hint.ring.look_to_end")],
            Some(_) if self.pairs(cut) => vec![say!("hint.ring.look_to_pair")],
            Some(_) => vec![worth(self), say!("hint.ring.look_to_balance")],
            None => vec![say!("hint.ring.set_a_trap")],
        };
        let action = match win {
            _ if self.paint == 1 || self.untouched => {
                vec![say!("hint.ring.paint_anywhere", start = cut.start)]
            }
            Some(_) => plan(self, cut, Voice::Hinting),
            None => vec![say!("hint.ring.best_try", start = cut.start)],
        };
        Some(Advice { idea, action, play: cut.play() })
    }
}

fn comment(before: &Rows, after: &Rows, cut: Cut, best: Option<Cut>) -> Vec<Sentence> {
    vec![match best {
        _ if after.playable.is_empty() => say!("comment.ring.ended"),
        _ if before.paint == 1 => say!("comment.ring.single_beads"),
        _ if before.untouched => {
            say!("comment.ring.opening", row = cut.parts[1], value = after.xor())
        }
        None if before.is_paired() => say!("comment.ring.was_paired"),
        None => say!("comment.ring.was_balanced"),
        Some(best) if best.start != cut.start => {
            let fault = say!("comment.ring.unbalanced", xor = after.xor());
            return [vec![fault], plan(before, best, Voice::Reviewing)].concat();
        }
        Some(_) if after.is_paired() => say!("comment.ring.paired"),
        Some(_) => say!("comment.ring.balanced"),
    }]
}

/// Why a winning move is being named.
enum Voice {
    Explaining,
    Hinting,
    Reviewing,
}

/// What a winning move does to its row. The parts' values matter only where it does not pair.
enum Effect {
    Ends,
    Fills,
    CutsToPair,
    SplitsToPair,
    Cuts,
    Splits,
}

/// A winning move and what it achieves.
fn plan(rows: &Rows, cut: Cut, voice: Voice) -> Vec<Sentence> {
    use {Effect::*, Voice::*};

    let (start, row, pairs) = (cut.start, cut.row.unwrap_or(rows.beads), rows.pairs(cut));
    let (parts, values) = with_values(rows, cut.parts.into_iter().filter(|&part| part > 0));
    let effect = match (parts.len(), pairs) {
        _ if rows.ends_game(cut) => Ends,
        (0, _) => Fills,
        (1, true) => CutsToPair,
        (1, false) => Cuts,
        (_, true) => SplitsToPair,
        (_, false) => Splits,
    };
    let result = match effect {
        Ends => None,
        _ if !pairs => Some(say!("explain.ring.then_balanced")),
        _ if has_unequal_twins(&rows.after(cut)) => Some(say!("explain.ring.then_unequal_twins")),
        _ => Some(say!("explain.ring.then_twins")),
    };
    let action = match (voice, effect) {
        (Explaining, Ends) => say!("explain.ring.way_ends", start),
        (Explaining, Fills) => say!("explain.ring.way_fills", start, row),
        (Explaining, CutsToPair) => say!("explain.ring.way_cuts", start, row, parts),
        (Explaining, SplitsToPair) => say!("explain.ring.way_splits", start, row, parts),
        (Explaining, Cuts) => say!("explain.ring.way_cuts_worth", start, row, parts, values),
        (Explaining, Splits) => say!("explain.ring.way_splits_worth", start, row, parts, values),
        (Hinting, Ends) => say!("hint.ring.move_ends", start),
        (Hinting, Fills) => say!("hint.ring.move_fills", start, row),
        (Hinting, CutsToPair) => say!("hint.ring.move_cuts", start, row, parts),
        (Hinting, SplitsToPair) => say!("hint.ring.move_splits", start, row, parts),
        (Hinting, Cuts) => say!("hint.ring.move_cuts_worth", start, row, parts, values),
        (Hinting, Splits) => say!("hint.ring.move_splits_worth", start, row, parts, values),
        (Reviewing, Ends) => say!("comment.ring.win_ends", start),
        (Reviewing, Fills) => say!("comment.ring.win_fills", start, row),
        (Reviewing, CutsToPair) => say!("comment.ring.win_cuts", start, row, parts),
        (Reviewing, SplitsToPair) => say!("comment.ring.win_splits", start, row, parts),
        (Reviewing, Cuts) => say!("comment.ring.win_cuts_worth", start, row, parts, values),
        (Reviewing, Splits) => say!("comment.ring.win_splits_worth", start, row, parts, values),
    };
    [action].into_iter().chain(result).collect()
}

/// Whether a paired position has twins that don't look alike.
fn has_unequal_twins(rows: &Rows) -> bool {
    let mut short = rows.lengths().filter(|&length| rows.likeness(length) == rows.paint);
    short.next().is_some_and(|first| short.any(|length| length != first))
}

/// Some lengths and their values, as a sentence lists them.
fn with_values(rows: &Rows, lengths: impl Iterator<Item = usize>) -> (Vec<u64>, Vec<u64>) {
    lengths.map(|length| (length as u64, u64::from(rows.value(length)))).unzip()
}

fn worth(rows: &Rows) -> Sentence {
    let mut lengths: Vec<usize> = rows.lengths().collect();
    lengths.sort_unstable();
    let count = lengths.len();
    if count > MOST_ROWS_LISTED {
        return say!("explain.ring.many_rows", count);
    }
    let (lengths, values) = with_values(rows, lengths.into_iter());
    say!("explain.ring.worth", count, lengths, values)
}

fn parity(rows: &Rows) -> Sentence {
    match rows.legal_moves() {
        count if count % 2 == 1 => say!("explain.ring.odd_beads", count),
        count => say!("explain.ring.even_beads", count),
    }
}

fn opening(rows: &Rows) -> Vec<Sentence> {
    let row = rows.beads - rows.paint;
    let then = match rows.value(row) {
        _ if row < rows.paint => return vec![say!("explain.ring.opening_ends")],
        _ if row < 2 * rows.paint => say!("explain.ring.opening_leaves_one"),
        0 => say!("explain.ring.opening_wins"),
        _ if rows.beads.is_multiple_of(2) => say!("explain.ring.opening_is_halved"),
        value => say!("explain.ring.opening_loses", value),
    };
    vec![say!("explain.ring.opening", row), then]
}
