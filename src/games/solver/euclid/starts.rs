//! The starts that players are offered.

use std::iter::successors;
use std::ops::Range;
use std::sync::LazyLock;

use rand::seq::SliceRandom;
use rand::{Rng, RngExt};

use super::{decisions, puzzle, rush, steps, winning_multiple};
use crate::rules::euclid::Piles;
use crate::rules::{Game, Move};
use crate::solver::deal::{Deck, Shape};
use crate::solver::dice::Dice;
use crate::solver::games::Dealer;
use crate::solver::{Difficulty, LessonStep};

/// The larger pile, by difficulty.
const SIZES: [Range<u64>; 5] = [10..50, 30..100, 80..300, 300..1_000, 1_000..10_000];

static DECK: LazyLock<Deck> = LazyLock::new(|| piles().collect());

impl Dealer for Piles {
    const CHART: [u64; 2] = [40, 40];
    const STAND_IN: [u64; 2] = [8, 5];

    fn deck() -> &'static Deck {
        &DECK
    }

    fn lesson() -> Vec<LessonStep> {
        let win = |piles| {
            let game = Game::euclid(piles).expect("the piles are small");
            LessonStep::Win { game, moves: Vec::new() }
        };
        let taught = [[21, 7], [9, 4], [19, 4], [25, 7], [45, 19], [73, 19], [31, 22]];
        taught.map(win).into_iter().chain([LessonStep::Read, win([63, 46])]).collect()
    }

    fn shape(&self) -> Shape {
        let next = |piles: &Piles| Some(piles.after(winning_multiple(*piles).unwrap_or(1)));
        let play = successors(Some(*self), |piles| (piles.most() > 0).then(|| next(piles))?);
        // Scaling both piles changes nothing, so the steps' quotients say all.
        let essence = steps(*self).map(|step| step.most()).collect();
        Shape { essence, decisions: decisions(*self).count() as u8, length: play.count() as u8 - 1 }
    }

    fn deal(difficulty: Difficulty, rng: &mut impl Rng) -> ([u64; 2], Vec<Move>) {
        let wanted = usize::from(difficulty.decisions());
        loop {
            let larger = rng.random_range(SIZES[wanted - 1].clone());
            let mut sizes = [larger, rng.random_range(1..larger)];
            let piles = Piles::new(sizes);
            if draws_well(piles)
                && decisions(piles).count() == wanted
                && (wanted < 2 || needs_both_answers(piles))
                && (wanted < 4 || decisions(piles).any(is_close_call))
            {
                sizes.shuffle(rng);
                return (sizes, Vec::new());
            }
        }
    }

    fn rush(count: usize, dice: &mut Dice) -> Vec<([u64; 2], Vec<Move>)> {
        rush::compose(count, dice).into_iter().map(|piles| (piles, Vec::new())).collect()
    }

    fn puzzle(decisions: u8, dice: &mut Dice) -> ([u64; 2], Vec<Move>) {
        (puzzle::compose(decisions, dice), Vec::new())
    }
}

fn piles() -> impl Iterator<Item = Game> {
    (1..=200)
        .flat_map(|larger| (1..larger).map(move |smaller| Piles::new([larger, smaller])))
        .filter(|&piles| {
            draws_well(piles) && decisions(piles).count() >= 3 && needs_both_answers(piles)
        })
        .flat_map(|piles| [piles.sizes(), [piles.smaller(), piles.larger()]])
        .flat_map(Game::euclid)
}

/// Whether every step's blocks are few enough to be wide.
fn draws_well(piles: Piles) -> bool {
    steps(piles).all(|step| step.most() <= 5)
}

/// Whether taking the most leaves a ratio from 1.58 to 1.66, too near φ to be judged by eye.
fn is_close_call(decision: Piles) -> bool {
    let left = decision.after(decision.most());
    (158 * left.smaller()..=166 * left.smaller()).contains(&(100 * left.larger()))
}

/// Whether "the most" is right at one decision and "one fewer" at another, so that no habit wins.
fn needs_both_answers(piles: Piles) -> bool {
    let takes_most = |step: Piles| winning_multiple(step) == Some(step.most());
    decisions(piles).any(takes_most) && !decisions(piles).all(takes_most)
}
