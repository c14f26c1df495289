//! The piles on which programs are tested.

use std::iter::{repeat_with, successors};

use rand::{Rng, RngExt};

use super::mover_wins;
use crate::rules::Game;
use crate::rules::euclid::{MAX_PILE, Piles};
use crate::solver::games::Examiner;
use crate::solver::scenarios::{Scenario, of_any_scale};

impl Examiner for Piles {
    const LARGEST: u64 = MAX_PILE;
    const EXAM_SMALL: u64 = 30;
    const EXAM_DRAWS: u32 = 300;

    /// Itself, and the piles from which one of the two moves that matter leaves it.
    fn around(game: Game) -> Vec<Scenario> {
        let [a, b] = game.numbers();
        let before = if a > b { [a + b, b] } else { [a, a + b] };
        [game]
            .into_iter()
            .chain(Game::euclid(before))
            .map(|own| Scenario::new(own, Vec::new()))
            .collect()
    }

    fn every(up_to: u64) -> impl Iterator<Item = Scenario> {
        (1..=up_to).flat_map(piles)
    }

    fn estimate(up_to: u64) -> f64 {
        (up_to as f64).powi(2)
    }

    /// Every position is also a start, so the start itself is won.
    fn random_start(up_to: u64, rng: &mut impl Rng) -> [u64; 2] {
        let mut draws = repeat_with(|| random_piles(up_to, rng));
        draws.find(|&piles| mover_wins(piles)).expect("the draws never end")
    }

    fn won_moment(game: Game, _: &mut impl Rng) -> Scenario {
        Scenario::new(game, Vec::new())
    }
}

/// Both ways round, since the piles keep their places.
fn piles(larger: u64) -> impl Iterator<Item = Scenario> {
    let unequal = (1..larger).flat_map(move |smaller| [[larger, smaller], [smaller, larger]]);
    unequal.chain([[larger; 2]]).flat_map(Game::euclid).map(|game| Scenario::new(game, Vec::new()))
}

/// A mixture of ordinary piles, lopsided ones and close calls.
fn random_piles(up_to: u64, rng: &mut impl Rng) -> [u64; 2] {
    let size = of_any_scale(up_to, rng);
    let [larger, smaller] = match rng.random_range(0..4) {
        0 => [rng.random_range(1..=up_to), rng.random_range(1..=up_to)],
        1 => [size, rng.random_range(1..=size)],
        2 => [size, of_any_scale(size, rng)],
        _ => close_call(size, rng),
    };
    if rng.random() { [larger, smaller] } else { [smaller, larger] }
}

/// Piles whose best move leaves a long run of forced moves. Their ratio is then so near the golden
/// ratio that floating point cannot tell on which side it lies.
fn close_call(size: u64, rng: &mut impl Rng) -> [u64; 2] {
    let (most, end) = (rng.random_range(2..=4), [rng.random_range(1..=9), 1]);
    let run = successors(Some(end), |&[larger, smaller]| Some([larger + smaller, larger]));
    let choices = run.map(|[larger, smaller]| [most * larger + smaller, larger]);
    choices.take_while(|&[larger, _]| larger <= size).last().unwrap_or([size, 1])
}
