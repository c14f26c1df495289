//! Won positions drawn at random, smallest first.

use std::iter::{repeat_with, successors};

use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::SliceRandom;
use rand::{Rng, RngExt, SeedableRng};

use super::{Scenario, Scenarios};
use crate::rules::{Game, Kind, Move};
use crate::solver::euclid::mover_wins;

/// The size is within the limits of a match.
pub fn cases(kind: Kind, up_to: u64, count: u32, seed: u64) -> Scenarios {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
    let draw = || match kind {
        Kind::PaintChain => Some(ring(up_to, &mut rng)),
        Kind::Euclid => Some(piles(up_to, &mut rng)).filter(|&piles| mover_wins(piles)),
    };
    let mut starts: Vec<_> = repeat_with(draw).flatten().take(count as usize).collect();
    starts.sort_by_key(|&[a, b]| (a.max(b), a.min(b)));
    Box::new(starts.into_iter().map(move |numbers| {
        let game = Game::from_numbers(kind, numbers).expect("the size is within the limits");
        match kind {
            Kind::PaintChain => won_moment(game, &mut rng),
            Kind::Euclid => Scenario::new(game, Vec::new()),
        }
    }))
}

/// A number from 1 to `most`, as likely to have few digits as many.
fn of_any_scale(most: u64, rng: &mut impl Rng) -> u64 {
    let ceiling = most >> rng.random_range(0..=most.ilog2());
    rng.random_range(ceiling / 2 + 1..=ceiling)
}

/// Beads and paint. Small paints are favoured, since large ones leave little to decide.
fn ring(up_to: u64, rng: &mut impl Rng) -> [u64; 2] {
    let beads = rng.random_range(1..=up_to);
    [beads, of_any_scale(beads, rng)]
}

/// A won position from a game of random moves.
fn won_moment(game: Game, rng: &mut impl Rng) -> Scenario {
    let mut moves: Vec<_> = (0..game.numbers()[0]).map(|start| Move::Paint { start }).collect();
    moves.shuffle(rng);
    let mut position = game.start();
    moves.retain(|&made| position.play(made).is_ok());
    let ply = rng.random_range(0..moves.len() as u32) as usize;
    // Every move from a lost position leads to a won one.
    let mut moments = (ply..moves.len()).map(|ply| Scenario::new(game, moves[..ply].to_vec()));
    moments.find(Scenario::is_won).expect("the last move is made from a won position")
}

/// A mixture of ordinary piles, lopsided ones and close calls.
fn piles(up_to: u64, rng: &mut impl Rng) -> [u64; 2] {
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
