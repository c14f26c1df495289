//! The starts that players are offered.

use std::sync::LazyLock;

use rand::Rng;

use super::{deals, lesson, puzzle, rush, shape};
use crate::rules::paint_chain::Ring;
use crate::rules::{Game, Move};
use crate::solver::deal::{Deck, Shape};
use crate::solver::dice::Dice;
use crate::solver::games::Dealer;
use crate::solver::{Difficulty, LessonStep};

static DECK: LazyLock<Deck> = LazyLock::new(|| rings().collect());

impl Dealer for Ring {
    const CHART: [u64; 2] = [60, 12];
    const STAND_IN: [u64; 2] = [12, 3];

    fn deck() -> &'static Deck {
        &DECK
    }

    fn lesson() -> Vec<LessonStep> {
        lesson::steps()
    }

    fn shape(&self) -> Shape {
        shape::of(self)
    }

    fn deal(difficulty: Difficulty, rng: &mut impl Rng) -> ([u64; 2], Vec<Move>) {
        deals::deal(difficulty, rng)
    }

    fn rush(count: usize, dice: &mut Dice) -> Vec<([u64; 2], Vec<Move>)> {
        rush::compose(count, dice)
    }

    fn puzzle(decisions: u8, dice: &mut Dice) -> ([u64; 2], Vec<Move>) {
        puzzle::compose(decisions, dice)
    }
}

/// Odd rings only, because the second player wins an even ring by painting opposite.
fn rings() -> impl Iterator<Item = Game> {
    (2..=5).flat_map(|paint| {
        (9 * paint + 1..=16 * paint)
            .filter(|beads| beads % 2 == 1 && *beads < 60)
            .flat_map(move |beads| Game::paint_chain(beads, paint))
    })
}
