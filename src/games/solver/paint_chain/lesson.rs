//! The lesson's positions. They all paint three, so that one table of values serves.

use super::rows::Rows;
use crate::rules::{Game, Move};
use crate::solver::LessonStep;

const PAINT: usize = 3;

pub(super) fn steps() -> Vec<LessonStep> {
    let win = |(game, moves)| LessonStep::Win { game, moves };
    let value = |length| {
        let ((game, moves), value) = (rows(&[length]), Rows::with_lengths(PAINT, &[length]).xor());
        LessonStep::Value { game, moves, value: value.into() }
    };
    vec![
        win(rows(&[7])),
        win(rows(&[9, 9])),
        win(rows(&[15])),
        win(rows(&[4, 10])),
        value(6),
        value(8),
        win(rows(&[7, 9])),
        win(rows(&[4, 6, 15])),
        LessonStep::Read,
        win((ring(23), Vec::new())),
    ]
}

fn ring(beads: usize) -> Game {
    Game::paint_chain(beads as u64, PAINT as u64).expect("the ring is small")
}

fn rows(lengths: &[usize]) -> (Game, Vec<Move>) {
    let beads: usize = lengths.iter().map(|length| PAINT + length).sum();
    // Turned back a bead, which centres the first move at the top.
    let starts = lengths.iter().scan(beads - 1, |next, length| {
        Some(std::mem::replace(next, (*next + PAINT + length) % beads))
    });
    (ring(beads), starts.map(|start| Move::Paint { start: start as u64 }).collect())
}
