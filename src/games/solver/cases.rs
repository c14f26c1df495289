//! Starts on which to test a solution that says who wins. They are the same on every run.

use std::iter::repeat_with;

use super::dice::Dice;
use super::games::Setter;
use super::{Analysis, analyse};
use crate::rules::{Game, Kind, for_kind};

/// A start's two numbers. They are positive, and may be past what a match allows.
pub type Case = [u64; 2];

/// The groups in which solutions and engines are marked.
pub const GROUPS: [&str; 4] = ["small", "medium", "large", "traps"];

/// How large both numbers may be for every case to be tried.
pub fn small_size(kind: Kind) -> u64 {
    for_kind!(kind, B => B::SMALL)
}

pub fn medium_size(kind: Kind) -> u64 {
    for_kind!(kind, B => B::MEDIUM)
}

/// Every case up to a size, smallest first.
pub fn every(up_to: u64) -> Vec<Case> {
    in_order((1..=up_to).flat_map(|a| (1..=up_to).map(move |b| [a, b])).collect())
}

/// The boundaries, and the cases on which solutions are known to go wrong, smallest first.
pub fn traps(kind: Kind, up_to: u64) -> Vec<Case> {
    let mut traps = for_kind!(kind, B => B::traps(up_to, &mut Dice::new(1)));
    traps.retain(|case| case.iter().all(|number| (1..=up_to).contains(number)));
    in_order(traps)
}

/// Cases in no order, so that a large one can leave something behind for a small one.
pub fn random(kind: Kind, up_to: u64) -> Vec<Case> {
    let mut dice = Dice::new(2);
    for_kind!(kind, B => repeat_with(|| B::any(up_to, &mut dice)).take(B::RANDOM).collect())
}

/// The share of one file's time that a plain but right solution needs for a case.
pub fn weight(kind: Kind, case: Case) -> f64 {
    for_kind!(kind, B => B::weight(case))
}

/// Who wins a case and why, unless it is too large for a match.
pub fn explain(kind: Kind, case: Case) -> Option<Analysis> {
    match Game::from_numbers(kind, case) {
        Ok(game) => analyse(game, &[]).ok(),
        Err(_) => for_kind!(kind, B => B::without_a_move(case)),
    }
}

fn in_order(mut cases: Vec<Case>) -> Vec<Case> {
    cases.sort_unstable_by_key(|&[a, b]| (a.max(b), a.min(b), b));
    cases.dedup();
    cases
}
