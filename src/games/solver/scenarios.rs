//! Positions on which to test a program: all of them up to a size, or a sample.

use std::iter::repeat_with;

use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, RngExt, SeedableRng};

use super::games::Examiner;
use super::{cases, winner};
use crate::rules::{Game, Kind, Move, Position, for_kind};

/// About as many positions as a quick engine gets through in ten minutes.
const MOST_POSITIONS: f64 = 2e7;

/// A position, with a way to reach it.
#[derive(Clone)]
pub struct Scenario {
    pub game: Game,
    pub moves: Vec<Move>,
    pub position: Position,
}

impl Scenario {
    pub(super) fn new(game: Game, moves: Vec<Move>) -> Scenario {
        let mut position = game.start();
        for &made in &moves {
            position.play(made).expect("scenarios are built from legal moves");
        }
        Scenario { game, moves, position }
    }

    pub fn is_won(&self) -> bool {
        self.position.turn() == Some(winner(&self.position))
    }
}

pub type Scenarios = Box<dyn Iterator<Item = Scenario>>;

/// The largest size in a match.
pub fn largest(kind: Kind) -> u64 {
    for_kind!(kind, B => B::LARGEST)
}

/// The largest size whose positions can all be tried.
pub fn largest_exhaustible(kind: Kind) -> u64 {
    (1..).take_while(|&size| estimate(kind, size) <= MOST_POSITIONS).count() as u64
}

/// About how many positions [`every`] gives.
pub fn estimate(kind: Kind, up_to: u64) -> f64 {
    for_kind!(kind, B => B::estimate(up_to))
}

/// Every position, won or lost, smallest first. The size is at most [`largest_exhaustible`].
pub fn every(kind: Kind, up_to: u64) -> Scenarios {
    for_kind!(kind, B => Box::new(B::every(up_to)))
}

/// Won positions drawn at random, smallest first. The size is at most [`largest`].
pub fn sample(kind: Kind, up_to: u64, count: u32, seed: u64) -> Scenarios {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
    let draw = || for_kind!(kind, B => B::random_start(up_to, &mut rng));
    let mut starts: Vec<_> = repeat_with(draw).take(count as usize).collect();
    starts.sort_by_key(|&[a, b]| (a.max(b), a.min(b)));
    Box::new(starts.into_iter().map(move |numbers| {
        let game = Game::from_numbers(kind, numbers).expect("the size is within the limits");
        for_kind!(kind, B => B::won_moment(game, &mut rng))
    }))
}

/// Won positions, and their name.
pub type Group = (&'static str, Vec<Scenario>);

/// What every engine in a league is asked, whatever its seed.
pub fn exam(kind: Kind, up_to: u64) -> [Group; 4] {
    let (small, draws) = for_kind!(kind, B => (B::EXAM_SMALL, B::EXAM_DRAWS));
    let drawn = |up_to| sample(kind, up_to, draws, 0).collect();
    let starts =
        cases::traps(kind, up_to).into_iter().flat_map(|own| Game::from_numbers(kind, own));
    let mut traps = Vec::from_iter(starts.flat_map(|game| for_kind!(kind, B => B::around(game))));
    traps.retain(|own| own.is_won() && own.game.numbers().iter().all(|&size| size <= up_to));
    traps.sort_by_key(|own| own.game.numbers().into_iter().max());
    let [first, second, third, last] = cases::GROUPS;
    [
        (first, every(kind, small.min(up_to)).filter(Scenario::is_won).collect()),
        (second, drawn(cases::medium_size(kind).min(up_to))),
        (third, drawn(up_to)),
        (last, traps),
    ]
}

/// A number from 1 to `most`, as likely to have few digits as many.
pub(super) fn of_any_scale(most: u64, rng: &mut impl Rng) -> u64 {
    let ceiling = most >> rng.random_range(0..=most.ilog2());
    rng.random_range(ceiling / 2 + 1..=ceiling)
}
