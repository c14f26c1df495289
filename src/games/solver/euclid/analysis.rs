//! Euclid explained: forced runs first, then the golden ratio.

use std::iter::successors;

use serde::Serialize;

use super::{can_empty, decisions, mover_wins, steps, winning_multiple};
use crate::catalogue::{Sentence, say};
use crate::rules::euclid::Piles;
use crate::rules::{Move, Seat};
use crate::solver::analysis::{Advice, Comment};
use crate::solver::games::{Reasons, Teacher};

/// Why a position in Euclid is won or lost.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS, schemars::JsonSchema))]
pub(crate) struct PileReasons {
    /// The larger pile divided by the smaller, rounded, or null once the game is over.
    pub ratio: Option<f64>,
    /// Whether the ratio exceeds φ ≈ 1.618, decided exactly: `ratio` can be too close to tell. The
    /// seat to move wins when it does, or when the piles are equal.
    pub above_golden_ratio: bool,
    /// The largest legal multiple, or 0 once the game is over.
    pub most: u64,
    /// How many forced moves come before anyone has a choice or can empty a pile. It is 0 if the
    /// seat to move can do either.
    pub forced_run: usize,
    /// The seat to move when that run ends, which wins. Null once the game is over.
    pub controller: Option<Seat>,
    /// At a decision, how many forced moves would follow taking the most: if odd, take the most,
    /// and if even, one fewer. Otherwise null.
    pub forced_after_most: Option<usize>,
    /// The piles after the best move and after each forced move that follows, in their places.
    pub line: Vec<[u64; 2]>,
    /// How many decisions the winner must still get right.
    pub decisions: usize,
}

impl Teacher for Piles {
    fn choices(&self) -> u64 {
        self.most()
    }

    fn follow(&mut self, play: Move) -> Comment {
        let (before, after) = (*self, self.after(play.number()));
        *self = after;
        let best = winning_multiple(before);
        let sentences = match best {
            _ if after.most() == 0 => vec![say!("comment.piles.emptied")],
            _ if before.most() == 1 => {
                vec![say!(
                    "comment.piles.forced",
                    smaller = before.smaller(),
                    larger = before.larger()
                )]
            }
            Some(best) if best != play.number() => giveaway(before, after, best),
            _ => vec![say!("comment.piles.kept", left = pair(after), reply = pair(after.after(1)))],
        };
        Comment { best: best.map(|multiple| Move::Take { multiple }), sentences }
    }

    fn reasons(&self, mover: Seat) -> Reasons {
        let (piles, playing) = (*self, self.most() > 0);
        let run = forced_run(piles);
        let first = playing.then(|| piles.after(best_multiple(piles)));
        let line = successors(first, |&step| is_forced(step).then(|| step.after(1)));
        Reasons::Euclid(PileReasons {
            ratio: playing.then(|| piles.larger() as f64 / piles.smaller() as f64),
            above_golden_ratio: mover_wins(piles.sizes()) && piles.larger() != piles.smaller(),
            most: piles.most(),
            forced_run: run,
            controller: playing.then_some(if run % 2 == 1 { mover.other() } else { mover }),
            forced_after_most: (playing && run == 0 && !can_empty(piles))
                .then(|| forced_run(piles.after(piles.most()))),
            line: line.map(Piles::sizes).collect(),
            decisions: decisions(piles).count(),
        })
    }

    fn explain(&self) -> Vec<Sentence> {
        let (piles, larger, smaller) = (*self, self.larger(), self.smaller());
        match piles.most() {
            0 => vec![say!("explain.piles.over")],
            count if can_empty(piles) => {
                vec![say!("explain.piles.can_empty", smaller, larger, count)]
            }
            1 => explain_run(piles),
            _ => explain_decision(piles),
        }
    }

    fn advise(&self) -> Option<Advice> {
        let piles = *self;
        let (larger, smaller, multiple) = (piles.larger(), piles.smaller(), best_multiple(piles));
        let idea = match piles.most() {
            0 => return None,
            _ if can_empty(piles) => say!("hint.piles.look_to_empty"),
            1 => say!("hint.piles.no_choice", smaller, larger),
            _ => say!("hint.piles.count_forced_moves"),
        };
        let after = piles.after(multiple);
        let left = pair(after);
        let action = match after.most() {
            0 => say!("hint.piles.take_to_empty", multiple, smaller, larger),
            _ if is_forced(after) => {
                let reply = pair(after.after(1));
                say!("hint.piles.take_to_force", multiple, smaller, larger, left, reply)
            }
            _ => say!("hint.piles.take", multiple, smaller, larger, left),
        };
        Some(Advice { idea: vec![idea], action: vec![action], play: Move::Take { multiple } })
    }
}

/// Two piles as a sentence lists them, the larger first.
fn pair(piles: Piles) -> Vec<u64> {
    vec![piles.larger(), piles.smaller()]
}

/// The winning move, or else the only move.
fn best_multiple(piles: Piles) -> u64 {
    winning_multiple(piles).unwrap_or(1)
}

fn is_forced(piles: Piles) -> bool {
    piles.most() == 1 && !can_empty(piles)
}

fn forced_run(piles: Piles) -> usize {
    steps(piles).take_while(|&step| is_forced(step)).count()
}

fn giveaway(before: Piles, after: Piles, multiple: u64) -> Vec<Sentence> {
    let (smaller, left, won) = (before.smaller(), pair(after), before.after(multiple));
    let fault = match forced_run(after) {
        _ if can_empty(after) => say!("comment.piles.gave_the_end", left),
        0 => say!("comment.piles.gave_the_choice", left),
        count => say!("comment.piles.gave_the_next_choice", left, count),
    };
    let remedy = match won.most() {
        0 => say!("comment.piles.win_was_to_empty", multiple, smaller),
        _ => say!("comment.piles.win_was_to_force", multiple, smaller, left = pair(won)),
    };
    vec![fault, remedy]
}

fn explain_run(piles: Piles) -> Vec<Sentence> {
    let count = forced_run(piles);
    let (fate, run, test) = match count % 2 {
        0 => (
            say!("explain.mover_wins"),
            say!("explain.piles.even_run", count),
            say!("explain.piles.above_golden_ratio"),
        ),
        _ => (
            say!("explain.mover_loses"),
            say!("explain.piles.odd_run", count),
            say!("explain.piles.below_golden_ratio"),
        ),
    };
    let forced =
        say!("explain.piles.no_choice", smaller = piles.smaller(), larger = piles.larger());
    vec![fate, forced, run, test]
}

fn explain_decision(piles: Piles) -> Vec<Sentence> {
    let (most, smaller, after) = (piles.most(), piles.smaller(), piles.after(best_multiple(piles)));
    let (count, left, reply) = (forced_run(piles.after(most)), pair(after), pair(after.after(1)));
    let (run, advice) = match count % 2 {
        0 => (
            say!("explain.piles.most_then_even", most, smaller, count),
            say!("explain.piles.take_one_fewer", left, reply),
        ),
        _ => (
            say!("explain.piles.most_then_odd", most, smaller, count),
            say!("explain.piles.take_the_most", left, reply),
        ),
    };
    vec![say!("explain.piles.has_choice"), run, advice]
}
