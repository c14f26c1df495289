//! Euclid explained: forced runs first, then the golden ratio.

use std::fmt;
use std::iter::successors;

use serde::Serialize;

use super::{Advice, Comment, Reasons, Teacher, count, odd_or_even};
use crate::rules::euclid::Piles;
use crate::rules::{Move, Seat, times};
use crate::solver::euclid::{can_empty, decisions, mover_wins, steps, winning_multiple};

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
        let reason = match best {
            _ if after.most() == 0 => "This emptied a pile and won.".to_owned(),
            _ if before.most() == 1 => {
                format!("{} fits into {} only once.", before.smaller(), before.larger())
            }
            Some(best) if best != play.number() => giveaway(before, after, best),
            _ => format!("This left {}: {}.", Pair(after), only_reply(after)),
        };
        Comment { best: best.map(|multiple| Move::Take { multiple }), reason }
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

    fn explain(&self) -> String {
        let (piles, most) = (*self, self.most());
        let (larger, smaller) = (piles.larger(), piles.smaller());
        if most == 0 {
            "A pile is empty, so the player who moved last has won.".to_owned()
        } else if can_empty(piles) {
            format!(
                "The player to move wins at once: {smaller} fits into {larger} exactly {}, which \
                 empties that pile.",
                times(most)
            )
        } else if most == 1 {
            explain_run(piles)
        } else {
            explain_decision(piles)
        }
    }

    fn advise(&self) -> Option<Advice> {
        let piles = *self;
        let (larger, smaller, multiple) = (piles.larger(), piles.smaller(), best_multiple(piles));
        let idea = match piles.most() {
            0 => return None,
            _ if can_empty(piles) => "Look for a move that empties a pile.".to_owned(),
            1 => format!("{smaller} fits into {larger} only once, so you have no choice to make."),
            _ => "Only two moves are worth a look: the most, and one fewer. Imagine taking the \
                  most, and count the forced moves that follow. If the count is odd, take the \
                  most; if it is even, take one fewer."
                .to_owned(),
        };
        let after = piles.after(multiple);
        let outcome = match after.most() {
            0 => "which empties the pile".to_owned(),
            _ if is_forced(after) => format!("leaving {}: {}", Pair(after), only_reply(after)),
            _ => format!("leaving {}", Pair(after)),
        };
        let action = format!("Take {multiple} × {smaller} from {larger}, {outcome}.");
        Some(Advice { idea, action, play: Move::Take { multiple } })
    }
}

/// Two piles in words, the larger first.
struct Pair(Piles);

impl fmt::Display for Pair {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} and {}", self.0.larger(), self.0.smaller())
    }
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

fn only_reply(piles: Piles) -> String {
    format!("the only reply gives {}", Pair(piles.after(1)))
}

fn giveaway(before: Piles, after: Piles, best: u64) -> String {
    let smaller = before.smaller();
    let fault = match forced_run(after) {
        _ if can_empty(after) => "the opponent can empty a pile".to_owned(),
        0 => "the choice is the opponent's".to_owned(),
        run => format!("the opponent gets the next choice after {}", count(run, "forced move")),
    };
    let won = before.after(best);
    let remedy = match won.most() {
        0 => "empties a pile".to_owned(),
        _ => format!("leaves {}, with only one reply", Pair(won)),
    };
    format!(
        "This left {}, where {fault}. Taking {best} × {smaller} wins: it {remedy}.",
        Pair(after)
    )
}

fn explain_run(piles: Piles) -> String {
    let run = forced_run(piles);
    let (fate, chooser, side) = match run % 2 {
        0 => ("wins", "the same player", "above"),
        _ => ("loses", "the opponent", "below"),
    };
    format!(
        "The player to move {fate}. {} fits into {} only once, so there is no choice. After {}, \
         an {} number, {chooser} is the first to have a choice, and whoever has a choice can win. \
         A quicker test: the larger pile divided by the smaller is {side} the golden ratio, about \
         1.618.",
        piles.smaller(),
        piles.larger(),
        count(run, "forced move"),
        odd_or_even(run),
    )
}

fn explain_decision(piles: Piles) -> String {
    let (most, smaller, best) = (piles.most(), piles.smaller(), best_multiple(piles));
    let run = forced_run(piles.after(most));
    let forced = match run {
        0 => "no forced moves".to_owned(),
        _ => format!("{}, an {} number", count(run, "forced move"), odd_or_even(run)),
    };
    let (goes, advice) = if best == most {
        ("comes back to the same player", "the most")
    } else {
        ("would go to the opponent", "one fewer")
    };
    let left = piles.after(best);
    format!(
        "The player to move has a choice, and whoever has a choice can win. Taking the most, \
         {most} × {smaller}, is followed by {forced}, so the next choice {goes}. Take {advice} \
         and leave {}: {}.",
        Pair(left),
        only_reply(left),
    )
}
