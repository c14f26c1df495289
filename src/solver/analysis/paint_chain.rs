//! Paint Chain explained: pairing first, then the rows' values.

use std::collections::HashMap;

use serde::Serialize;

use super::{Advice, Comment, Reasons, Teacher, count, odd_or_even};
use crate::rules::{Move, Seat};
use crate::solver::paint_chain::{Cut, Rows};

/// With more rows than this, a sentence counts them instead of listing them.
const MOST_ROWS_LISTED: usize = 6;

/// Why a position in Paint Chain is won or lost.
#[derive(Clone, Debug, Serialize)]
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
        Comment { best: best.map(Cut::play), reason: comment(&before, self, cut, best) }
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

    fn explain(&self) -> String {
        if self.legal_moves() == 0 {
            return "There is no room left to paint, so the player who moved last has won.".into();
        }
        let fate = if self.mover_wins() { "wins" } else { "loses" };
        let why = match self.clearest_win() {
            _ if self.paint == 1 => parity(self),
            _ if self.untouched => opening(self),
            Some(cut) if self.ends_game(cut) || self.pairs(cut) => {
                format!("The way is to {}.", plan(self, cut))
            }
            Some(cut) => format!(
                "{} In binary, some column has an odd number of 1s (xor {}). The way is to {}. Any \
                 reply breaks that balance, and it can always be restored. The end is balanced \
                 too, so whoever keeps the balance moves last.",
                worth(self),
                self.xor(),
                plan(self, cut),
            ),
            None if self.is_paired() => format!(
                "Every playable row has a twin{}. Whatever is painted in one row, the opponent \
                 answers in its twin, and so always has the last move.",
                unequal_twins(self),
            ),
            None => format!(
                "{} In binary, every column has an even number of 1s (xor 0). Any move breaks that \
                 balance, and the opponent can always restore it. The end is balanced too, so the \
                 opponent moves last.",
                worth(self),
            ),
        };
        format!("The player to move {fate}. {why}")
    }

    fn advise(&self) -> Option<Advice> {
        let win = self.clearest_win();
        let cut = win.or_else(|| self.hardest_traps().first().copied())?;
        let idea = match win {
            _ if self.paint == 1 => parity(self),
            _ if self.untouched => opening(self),
            Some(_) if self.ends_game(cut) => {
                "Look for a move that leaves no room to paint.".into()
            }
            Some(_) if self.pairs(cut) => "Leave the rows in matching pairs, and then copy your \
                opponent. Rows with room for just one move all match."
                .into(),
            Some(_) => format!(
                "{} Write the values in binary, one under another, and find a move that leaves an \
                 even number of 1s in every column.",
                worth(self),
            ),
            None => "No move wins, so set a trap: leave as few good replies as you can.".into(),
        };
        let action = match win {
            _ if self.paint == 1 || self.untouched => {
                format!("Paint anywhere, such as from bead {}.", cut.start)
            }
            Some(_) => format!("Your move is to {}.", plan(self, cut)),
            None => format!("Your best try is to paint from bead {}.", cut.start),
        };
        Some(Advice { idea, action, play: cut.play() })
    }
}

fn comment(before: &Rows, after: &Rows, cut: Cut, best: Option<Cut>) -> String {
    match best {
        _ if after.playable.is_empty() => "This left no room to paint, and won.".into(),
        _ if before.paint == 1 => "With one bead a move, all moves are alike.".into(),
        _ if before.untouched => format!(
            "All first moves are alike: each leaves a row of {}, worth {}.",
            cut.parts[1],
            after.xor()
        ),
        None if before.is_paired() => "Every row had a twin, so any move could be copied.".into(),
        None => "The rows' values were balanced (xor 0), so any move had to break that.".into(),
        Some(best) if best.start != cut.start => format!(
            "This left the rows' values unbalanced (xor {}). The win was to {}.",
            after.xor(),
            plan(before, best)
        ),
        Some(_) if after.is_paired() => "This gave every row a twin, so copying wins.".into(),
        Some(_) => "This balanced the rows' values (xor 0), which any reply must break.".into(),
    }
}

/// A winning move and what it achieves, to follow "to".
fn plan(rows: &Rows, cut: Cut) -> String {
    let (start, row) = (cut.start, cut.row.unwrap_or(rows.beads));
    if rows.ends_game(cut) {
        return format!("paint from bead {start}, which leaves no room to paint");
    }
    let parts = || cut.parts.into_iter().filter(|&part| part > 0);
    let effect = match parts().count() {
        0 => format!("fills the row of {row}"),
        1 => format!("cuts the row of {row} to {}", list(parts())),
        _ => format!("splits the row of {row} into {}", list(parts())),
    };
    let result = if rows.pairs(cut) {
        let note = unequal_twins(&rows.after(cut));
        format!(". Then every playable row has a twin{note}, and copying wins")
    } else if cut.parts == [0, 0] {
        ". That balances the values (xor 0)".into()
    } else {
        let values = list(parts().map(|part| rows.value(part)));
        format!(", worth {values}. That balances the values (xor 0)")
    };
    format!("paint from bead {start}, which {effect}{result}")
}

/// An aside for a paired position whose twins don't all look alike.
fn unequal_twins(rows: &Rows) -> &'static str {
    let mut short = rows.lengths().filter(|&length| rows.likeness(length) == rows.paint);
    match short.next() {
        Some(first) if short.any(|length| length != first) => {
            " (rows with room for just one move all match)"
        }
        _ => "",
    }
}

fn worth(rows: &Rows) -> String {
    let mut lengths: Vec<usize> = rows.lengths().collect();
    lengths.sort_unstable();
    let values = lengths.iter().map(|&length| rows.value(length));
    match lengths[..] {
        [length] => format!("The row of {length} is worth {}.", rows.value(length)),
        _ if lengths.len() > MOST_ROWS_LISTED => {
            format!("Each of the {} playable rows has a value.", lengths.len())
        }
        _ => format!("The rows of {} are worth {}.", list(lengths.iter()), list(values)),
    }
}

fn parity(rows: &Rows) -> String {
    let left = rows.legal_moves();
    format!(
        "Each move paints one bead, so whatever anyone does, the game ends after {}, an {} number.",
        count(left, "more move"),
        odd_or_even(left),
    )
}

fn opening(rows: &Rows) -> String {
    let row = rows.beads - rows.paint;
    let then = match rows.value(row) {
        _ if row < rows.paint => return "Any first move leaves no room to paint.".into(),
        _ if row < 2 * rows.paint => "That has room for just one move, the second player's.".into(),
        0 => "That row is worth 0, which means that whoever must move in it loses.".into(),
        _ if rows.beads.is_multiple_of(2) => {
            "The second player paints its middle, leaving two equal rows, and then copies.".into()
        }
        value => format!("That row is worth {value}, not 0, so whoever moves in it can win."),
    };
    format!("All first moves are alike: each opens the ring into a row of {row}. {then}")
}

/// "7", "7 and 9" or "4, 7 and 9".
fn list(items: impl Iterator<Item = impl ToString>) -> String {
    let items: Vec<String> = items.map(|item| item.to_string()).collect();
    match items.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} and {last}", rest.join(", ")),
        _ => items.concat(),
    }
}
