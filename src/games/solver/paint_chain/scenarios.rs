//! The rings on which programs are tested.

use std::iter::successors;

use rand::seq::SliceRandom;
use rand::{Rng, RngExt};

use crate::rules::paint_chain::{MAX_BEADS, Ring};
use crate::rules::{Game, Move};
use crate::solver::games::Examiner;
use crate::solver::scenarios::{Scenario, of_any_scale};

impl Examiner for Ring {
    const LARGEST: u64 = MAX_BEADS;
    const EXAM_SMALL: u64 = 12;
    const EXAM_DRAWS: u32 = 40;

    /// The one long row that the first move leaves, running past bead 0.
    fn around(game: Game) -> Vec<Scenario> {
        vec![Scenario::new(game, vec![Move::Paint { start: game.numbers()[0] / 3 }])]
    }

    fn every(up_to: u64) -> impl Iterator<Item = Scenario> {
        (1..=up_to).flat_map(|beads| (1..=beads).flat_map(move |paint| rings(beads, paint)))
    }

    /// A little too few.
    fn estimate(up_to: u64) -> f64 {
        (1..=up_to as usize).map(|paint| count_rings(up_to, paint)).sum()
    }

    /// Small paints are favoured, since large ones leave little to decide.
    fn random_start(up_to: u64, rng: &mut impl Rng) -> [u64; 2] {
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
}

fn count_rings(up_to: u64, paint: usize) -> f64 {
    // The ways to paint a straight row of each length.
    let mut rows = vec![1.0; paint];
    let rings = (paint..=up_to as usize).map(|beads| {
        rows.push(rows[beads - 1] + rows[beads - paint]);
        // Bead 0 is unpainted, or has any of the places within a move.
        let ways = rows[beads - 1] + paint as f64 * rows[beads - paint];
        ways / (2 * beads) as f64
    });
    rings.sum()
}

/// One of each set of rings that differ only by rotation, reflection or who painted what. Those
/// with the fewest unpainted beads come first.
///
/// A ring is a circle of tiles, each an unpainted bead or a whole move, so it is written as a word
/// with one bit for each tile, set for a move.
fn rings(beads: u64, paint: u64) -> impl Iterator<Item = Scenario> {
    let game = Game::paint_chain(beads, paint).expect("the size is within the limits");
    (0..beads / paint).rev().flat_map(move |moves| {
        let tiles = (beads - moves * paint + moves) as u32;
        let words = words(tiles, moves as u32).filter(move |&word| is_least_image(word, tiles));
        words.map(move |word| {
            // Left as it is, no row or move would wrap past bead 0, which is where engines err.
            let turned_by = word.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32;
            let painted = (0..u64::from(tiles)).filter(|tile| word >> tile & 1 == 1);
            let starts = (0..).zip(painted).map(|(earlier, tile)| tile + earlier * (paint - 1));
            let moves = starts.map(|start| Move::Paint { start: (start + turned_by) % beads });
            Scenario::new(game, moves.collect())
        })
    })
}

/// Every word of this length with this many ones, in ascending order (Gosper's method).
fn words(length: u32, ones: u32) -> impl Iterator<Item = u64> {
    let next = |&word: &u64| {
        (word > 0).then(|| {
            let carried = word + (1 << word.trailing_zeros());
            carried | (word ^ carried) >> (word.trailing_zeros() + 2)
        })
    };
    successors(Some((1 << ones) - 1), next).take_while(move |word| word >> length == 0)
}

fn is_least_image(word: u64, length: u32) -> bool {
    let mirrored = word.reverse_bits() >> (u64::BITS - length);
    [word, mirrored].into_iter().all(|image| {
        let twice = image << length | image;
        (0..length).all(|turn| word <= twice >> turn & ((1 << length) - 1))
    })
}
