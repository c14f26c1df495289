//! Every position up to a size, won or lost, smallest first.

use std::iter::successors;

use super::{Scenario, Scenarios};
use crate::rules::{Game, Kind, Move};

/// About as many positions as a quick engine gets through in ten minutes.
const MOST_POSITIONS: f64 = 2e7;

/// The largest size whose positions can all be tried.
pub fn largest_size(kind: Kind) -> u64 {
    (1..).take_while(|&size| estimate(kind, size) <= MOST_POSITIONS).count() as u64
}

/// How many positions [`cases`] gives: exactly in Euclid, and a little too few in Paint Chain.
pub fn estimate(kind: Kind, up_to: u64) -> f64 {
    match kind {
        Kind::Euclid => (up_to as f64).powi(2),
        Kind::PaintChain => (1..=up_to as usize).map(|paint| count_rings(up_to, paint)).sum(),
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

/// The size is at most [`largest_size`].
pub fn cases(kind: Kind, up_to: u64) -> Scenarios {
    match kind {
        Kind::Euclid => Box::new((1..=up_to).flat_map(piles)),
        Kind::PaintChain => Box::new(
            (1..=up_to).flat_map(|beads| (1..=beads).flat_map(move |paint| rings(beads, paint))),
        ),
    }
}

/// Both ways round, since the piles keep their places.
fn piles(larger: u64) -> impl Iterator<Item = Scenario> {
    let unequal = (1..larger).flat_map(move |smaller| [[larger, smaller], [smaller, larger]]);
    unequal.chain([[larger; 2]]).flat_map(Game::euclid).map(|game| Scenario::new(game, Vec::new()))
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
