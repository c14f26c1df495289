//! The positions on offer, against a plain search that shares none of their tricks.

use std::collections::{BTreeSet, HashSet};

use crate::rules::euclid::MAX_PILE;
use crate::rules::{Board, Game, Kind, Move, Position};
use crate::solver::scenarios::{Scenario, estimate, every, largest_exhaustible, sample};

fn ring_of(position: &Position) -> String {
    let Board::Ring(ring) = position.board() else { panic!("not a ring") };
    ring.as_str().replace(['0', '1'], "#")
}

/// The same text for every rotation and reflection.
fn shape(ring: &str) -> String {
    let images = [ring.repeat(2), ring.repeat(2).chars().rev().collect()];
    let turns =
        images.iter().flat_map(|twice| (0..ring.len()).map(|at| &twice[at..][..ring.len()]));
    turns.min().unwrap().into()
}

fn reachable_shapes(game: Game) -> BTreeSet<String> {
    let (mut seen, mut shapes, mut waiting) = (HashSet::new(), BTreeSet::new(), vec![game.start()]);
    while let Some(position) = waiting.pop() {
        let ring = ring_of(&position);
        if position.turn().is_some() && seen.insert(ring.clone()) {
            shapes.insert(shape(&ring));
            for start in 0..ring.len() as u64 {
                let mut next = position.clone();
                waiting.extend(next.play(Move::Paint { start }).map(|()| next));
            }
        }
    }
    shapes
}

fn size(case: &Scenario) -> [u64; 2] {
    let [a, b] = case.game.numbers();
    [a.max(b), a.min(b)]
}

#[test]
fn every_reachable_ring_comes_once_up_to_rotation_and_reflection() {
    let cases: Vec<_> = every(Kind::PaintChain, 13).collect();
    assert!(cases.is_sorted_by_key(size));
    for (beads, paint) in (1..=13).flat_map(|beads| (1..=beads).map(move |paint| (beads, paint))) {
        let game = Game::paint_chain(beads, paint).unwrap();
        let playable =
            cases.iter().filter(|case| case.game == game && case.position.turn().is_some());
        let mut shapes: Vec<_> = playable.map(|case| shape(&ring_of(&case.position))).collect();
        shapes.sort();
        assert_eq!(shapes, Vec::from_iter(reachable_shapes(game)), "{game:?}");
    }
}

#[test]
fn every_pair_of_piles_comes_once() {
    let cases: Vec<_> = every(Kind::Euclid, 40).collect();
    assert!(cases.is_sorted_by_key(size));
    assert_eq!(size(cases.last().unwrap()), [40, 40]);
    assert_eq!(cases.iter().map(|case| case.game).collect::<HashSet<_>>().len(), 40 * 40);
    assert_eq!(cases.len(), 40 * 40);
}

#[test]
fn the_estimate_is_close_and_sets_the_limits() {
    let share = estimate(Kind::PaintChain, 18) / every(Kind::PaintChain, 18).count() as f64;
    assert!((0.85..=1.0).contains(&share), "{share}");
    assert!(estimate(Kind::PaintChain, 1_000).is_finite());
    assert_eq!([Kind::PaintChain, Kind::Euclid].map(largest_exhaustible), [29, 4_472]);
}

#[test]
fn a_sample_is_won_in_order_within_its_size_and_set_by_its_seed() {
    let rings = [1, 2, 3, 1_000].map(|up_to| (Kind::PaintChain, up_to));
    let piles = [1, 2, 3, MAX_PILE].map(|up_to| (Kind::Euclid, up_to));
    for (kind, up_to) in rings.into_iter().chain(piles) {
        let draw = |seed| sample(kind, up_to, 100, seed);
        let cases: Vec<_> = draw(7).collect();
        assert_eq!(cases.len(), 100);
        assert!(cases.iter().all(Scenario::is_won) && cases.is_sorted_by_key(size));
        assert!((up_to / 2..=up_to).contains(&size(&cases[99])[0]));
        let is_same = |seed| draw(seed).zip(&cases).all(|(a, b)| a.position == b.position);
        assert!(is_same(7));
        assert!(up_to == 1 || !is_same(8));
    }
}
