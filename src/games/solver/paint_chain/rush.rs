//! Paint Chain's questions for a rush: first rows to give twins, then more and longer rows whose
//! values must be balanced.

use std::collections::HashSet;

use super::rows::Rows;
use super::sets::{Lengths, MOST_BEADS, lay_out};
use crate::rules::Move;
use crate::solver::dice::Dice;

/// From this question on, twins are no help.
const VALUES_FROM: usize = 14;
/// From this one on, rings outgrow a phone's beads, and the lesson's paint gives way to others.
const UNFAMILIAR_FROM: usize = 40;

pub(super) fn compose(count: usize, dice: &mut Dice) -> Vec<([u64; 2], Vec<Move>)> {
    let mut asked = HashSet::new();
    let question = |place| loop {
        let (paint, lengths) = draw(place, dice);
        let rows = Rows::with_lengths(paint, &lengths);
        if fits(place, &rows) && asked.insert((paint, lengths.clone())) {
            return lay_out(paint, &lengths, dice);
        }
    };
    (0..count).map(question).collect()
}

fn draw(place: usize, dice: &mut Dice) -> (usize, Lengths) {
    let paint = if place < UNFAMILIAR_FROM { 3 } else { 2 + dice.roll(3) };
    let rows = match place {
        0..2 => 1,
        2..8 | VALUES_FROM..20 => 2,
        8..VALUES_FROM | 20..30 => 3,
        _ => 3 + place / 30,
    };
    let spread = (9 + place / 2).min(18) + place / 10;
    let mut lengths = Vec::from_iter((0..rows).map(|_| paint + dice.roll(spread)));
    lengths.sort_unstable();
    (paint, lengths)
}

fn fits(place: usize, rows: &Rows) -> bool {
    let wins = rows.winning_cuts().count();
    // So a guess is right at most one time in three.
    (1..=rows.legal_moves() / 3).contains(&wins)
        && rows.pairing_cuts().next().is_some() == (place < VALUES_FROM)
        && (rows.beads <= MOST_BEADS || place >= UNFAMILIAR_FROM)
}
