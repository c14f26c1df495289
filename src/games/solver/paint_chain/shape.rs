//! What a dealt ring asks of its winner, so that a duel's legs can be matched.

use std::collections::HashMap;
use std::sync::LazyLock;

use parking_lot::Mutex;

use super::rows::{Cut, Rows};
use super::sets::{DecisionCounter, Lengths, outcome};
use crate::rules::paint_chain::Ring;
use crate::solver::deal::Shape;

/// By paint. Only what can follow from a deal is ever searched, which bounds it.
static KNOWN: LazyLock<Mutex<HashMap<usize, Searches>>> = LazyLock::new(Mutex::default);

type Searches = (DecisionCounter, HashMap<Lengths, u8>);

pub(super) fn of(ring: &Ring) -> Shape {
    let rows = Rows::of(ring);
    let mut lengths: Lengths = rows.lengths().map(|length| rows.likeness(length)).collect();
    // Every first move on a whole ring leaves the same row.
    lengths.extend(rows.untouched.then(|| rows.beads - rows.paint));
    lengths.sort_unstable();
    let mut known = KNOWN.lock();
    let new = || (DecisionCounter::to_the_end(rows.paint), HashMap::new());
    let (counter, known_lengths) = known.entry(rows.paint).or_insert_with(new);
    Shape {
        essence: [rows.paint].iter().chain(&lengths).map(|&number| number as u64).collect(),
        decisions: counter.decisions(&lengths),
        length: u8::from(rows.untouched) + length(rows.paint, &lengths, known_lengths),
    }
}

fn length(paint: usize, lengths: &Lengths, known: &mut HashMap<Lengths, u8>) -> u8 {
    if let Some(&moves) = known.get(lengths) {
        return moves;
    }
    let rows = Rows::with_lengths(paint, lengths);
    let distinct = |cut: &Cut| cut.parts[0] <= cut.parts[1];
    let onwards = |cut| 1 + length(paint, &outcome(&rows, cut), known);
    let moves = match rows.mover_wins() {
        true => rows.winning_cuts().filter(distinct).map(onwards).min(),
        false => rows.cuts().filter(distinct).map(onwards).max(),
    };
    *known.entry(lengths.clone()).or_insert(moves.unwrap_or(0))
}
