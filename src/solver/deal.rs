//! Starts that are worth playing.

use std::sync::LazyLock;

use rand::seq::IndexedRandom;
use rand::{Rng, RngExt};

use super::{euclid, winner};
use crate::rules::euclid::Piles;
use crate::rules::{Game, Kind};

/// Starts, filed under the seat that wins them.
type Deck = [Vec<Game>; 2];

static RINGS: LazyLock<Deck> = LazyLock::new(|| deck(rings()));
static PILES: LazyLock<Deck> = LazyLock::new(|| deck(piles()));

/// A start with several real decisions in it, which either seat is equally likely to win.
pub(crate) fn deal(kind: Kind, rng: &mut impl Rng) -> Game {
    let deck = match kind {
        Kind::PaintChain => &RINGS,
        Kind::Euclid => &PILES,
    };
    *deck[rng.random_range(0..2)].choose(rng).expect("each seat wins some starts")
}

fn deck(starts: impl Iterator<Item = Game>) -> Deck {
    let mut deck = Deck::default();
    starts.for_each(|game| deck[winner(&game.start()).index()].push(game));
    deck
}

/// Odd rings only, because the second player wins an even ring by painting opposite.
fn rings() -> impl Iterator<Item = Game> {
    (2..=5).flat_map(|paint| {
        (9 * paint + 1..=16 * paint)
            .filter(|beads| beads % 2 == 1 && *beads < 60)
            .flat_map(move |beads| Game::paint_chain(beads, paint))
    })
}

fn piles() -> impl Iterator<Item = Game> {
    (1..=200)
        .flat_map(|larger| (1..larger).map(move |smaller| Piles::new([larger, smaller])))
        .filter(|&piles| {
            euclid::steps(piles).all(|step| step.most() <= 5)
                && euclid::decisions(piles).count() >= 3
                && euclid::needs_both_answers(piles)
        })
        .flat_map(|piles| [piles.sizes(), [piles.smaller(), piles.larger()]])
        .flat_map(Game::euclid)
}
