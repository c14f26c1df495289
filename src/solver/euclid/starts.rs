//! The starts that players are offered.

use std::sync::LazyLock;

use super::{decisions, puzzle, steps, winning_multiple};
use crate::rules::euclid::Piles;
use crate::rules::{Game, Move};
use crate::solver::deal::Deck;
use crate::solver::dice::Dice;
use crate::solver::games::Dealer;

static DECK: LazyLock<Deck> = LazyLock::new(|| piles().collect());

impl Dealer for Piles {
    const CHART: [u64; 2] = [40, 40];

    fn deck() -> &'static Deck {
        &DECK
    }

    fn puzzle(decisions: u8, dice: &mut Dice) -> ([u64; 2], Vec<Move>) {
        (puzzle::compose(decisions, dice), Vec::new())
    }
}

fn piles() -> impl Iterator<Item = Game> {
    (1..=200)
        .flat_map(|larger| (1..larger).map(move |smaller| Piles::new([larger, smaller])))
        .filter(|&piles| {
            steps(piles).all(|step| step.most() <= 5)
                && decisions(piles).count() >= 3
                && needs_both_answers(piles)
        })
        .flat_map(|piles| [piles.sizes(), [piles.smaller(), piles.larger()]])
        .flat_map(Game::euclid)
}

/// Whether "the most" is right at one decision and "one fewer" at another, so that no habit wins.
fn needs_both_answers(piles: Piles) -> bool {
    let takes_most = |step: Piles| winning_multiple(step) == Some(step.most());
    decisions(piles).any(takes_most) && !decisions(piles).all(takes_most)
}
