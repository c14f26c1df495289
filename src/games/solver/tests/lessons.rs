//! Each rule of thumb that the lessons give, held against the search.

use std::cmp::Ordering;

use super::search::{Search, State};
use crate::rules::{Kind, Move};
use crate::solver::{LessonStep, PlayedOut, analyse, lesson, play_out, puzzle};

const GOLDEN_RATIO: f64 = 1.618_033_988_749_895;
const PAINT: u64 = 3;
/// The longest row in the lesson's table.
const LONGEST: u64 = 20;

fn sorted([a, b]: [u64; 2]) -> [u64; 2] {
    [a.max(b), a.min(b)]
}

fn ratio(piles: [u64; 2]) -> f64 {
    let [large, small] = sorted(piles);
    large as f64 / small as f64
}

/// Until someone has a choice or can empty a pile.
fn forced_moves(piles: [u64; 2]) -> u64 {
    let [large, small] = sorted(piles);
    if large == small || large >= 2 * small { 0 } else { 1 + forced_moves([large - small, small]) }
}

#[test]
fn euclids_rules_hold_for_all_piles_up_to_150() {
    let mut search = Search::default();
    for [large, small] in (1..=150).flat_map(|large| (1..=large).map(move |small| [large, small])) {
        let (piles, most) = ([large, small], large / small);
        let winning = search.winning_moves(State::Piles(piles));
        let leaves = |multiple| [large - multiple * small, small];
        let only = |multiple| [Move::Take { multiple }];
        if large % small == 0 {
            assert_eq!(winning, only(most), "{piles:?}: take everything");
            continue;
        }
        let is_in_wedge = ratio(piles) < GOLDEN_RATIO;
        assert_eq!(winning.is_empty(), is_in_wedge, "{piles:?}: the wedge loses");
        if is_in_wedge {
            assert!(most == 1 && ratio(leaves(1)) > GOLDEN_RATIO, "{piles:?}: it is forced out");
        } else if most >= 2 {
            let counted = most - 1 + forced_moves(leaves(most)) % 2;
            assert_eq!(winning, only(counted), "{piles:?}: odd, the most; even, one fewer");
            let smaller = match ratio(leaves(most)).total_cmp(&ratio(leaves(most - 1))) {
                Ordering::Less => most,
                _ => most - 1,
            };
            assert_eq!(winning, only(smaller), "{piles:?}: leave the smaller ratio");
        }
    }
}

fn rows(lengths: &[u64]) -> State {
    let free =
        lengths.iter().fold(0, |free: u64, length| (free << 1 << length) | ((1 << length) - 1));
    let beads = lengths.iter().map(|length| length + 1).sum::<u64>().max(PAINT + 1);
    State::Ring { beads, paint: PAINT, painted: !free & ((1 << beads) - 1) }
}

/// The two pieces that each move in a row leaves.
fn cuts(length: u64) -> impl Iterator<Item = [u64; 2]> {
    (PAINT..=length).map(move |end| [end - PAINT, length - end])
}

/// By length: the smallest number that no move leaves.
fn values() -> Vec<u64> {
    (0..=LONGEST).fold(Vec::new(), |mut values: Vec<u64>, length| {
        let left =
            Vec::from_iter(cuts(length).map(|[a, b]| values[a as usize] ^ values[b as usize]));
        values.extend((0..).find(|value| !left.contains(value)));
        values
    })
}

#[test]
fn paint_chains_rules_hold_for_the_rows_in_its_table() {
    let (mut search, table) = (Search::default(), values());
    let value = |length: u64| table[length as usize];
    assert_eq!([3, 4, 5, 6, 7, 8, 9, 20].map(value), [1, 1, 1, 2, 2, 0, 3, 2], "as it quotes them");
    for length in PAINT..=LONGEST {
        assert!(!search.wins(rows(&[length, length])), "twins of {length} lose");
        if length % 2 == 1 {
            assert!(cuts(length).any(|[a, b]| a == b), "the middle of {length} makes twins");
        }
        let left = Vec::from_iter(cuts(length).map(|[a, b]| value(a) ^ value(b)));
        assert!(!left.contains(&value(length)), "each move changes the value of {length}");
        assert!((0..value(length)).all(|less| left.contains(&less)), "{length} cuts to any less");
        let ring = State::Ring { beads: length + PAINT, paint: PAINT, painted: 0 };
        assert_eq!(search.wins(ring), value(length) == 0, "the ring that leaves {length}");
    }
    let threes = (0..=6).flat_map(|a| (a..=9).flat_map(move |b| (b..=15).map(move |c| [a, b, c])));
    for lengths in threes {
        let odd_columns = lengths.iter().fold(0, |all, &length| all ^ value(length));
        assert_eq!(search.wins(rows(&lengths)), odd_columns != 0, "{lengths:?}: even columns lose");
        let leftmost = odd_columns.checked_ilog2().map_or(0, |place| 1 << place);
        for place in (0..3).filter(|&place| value(lengths[place]) & leftmost != 0) {
            let others = [lengths[(place + 1) % 3], lengths[(place + 2) % 3]];
            let wins =
                cuts(lengths[place]).any(|parts| !search.wins(rows(&[parts, others].concat())));
            assert!(wins, "{lengths:?}: cut a row with a coin in the leftmost odd column");
        }
    }
}

#[test]
fn any_winning_line_against_the_hinted_defence_is_accepted() {
    for (&kind, seed) in Kind::ALL.iter().flat_map(|kind| (0..40).map(move |seed| (kind, seed))) {
        let set = puzzle(kind, 1 + seed as u8 % 3, seed).unwrap();
        let mut moves = set.moves.clone();
        while let analysis = analyse(set.game, &moves).unwrap()
            && let Some(hints) = analysis.hints
        {
            moves.push(analysis.winning_moves.last().copied().unwrap_or(hints.play));
        }
        let played = &moves[set.moves.len()..];
        assert_eq!(play_out(set.game, &set.moves, played), Ok(PlayedOut::Won), "{kind:?} {seed}");
    }
}

#[test]
fn each_step_can_be_done() {
    let (mut search, table) = (Search::default(), values());
    for step in Kind::ALL.iter().flat_map(|&kind| lesson(kind).steps) {
        match step {
            LessonStep::Win { game, moves } => assert!(search.length(State::new(game, &moves)) > 0),
            LessonStep::Value { game, value, .. } => {
                assert_eq!(value, table[(game.numbers()[0] - PAINT) as usize]);
            }
            LessonStep::Read => {}
        }
    }
}
