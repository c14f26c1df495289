use std::collections::HashSet;

use sha2::{Digest, Sha256};

use super::after;
use super::search::{Search, State};
use crate::rules::{Kind, Move};
use crate::solver::{Puzzle, Reasons, analyse, daily_puzzle, puzzle};

fn puzzles(kind: Kind, seeds: u32) -> impl Iterator<Item = Puzzle> {
    (1..=5).flat_map(move |difficulty| {
        (0..seeds).chain([u32::MAX]).map(move |seed| puzzle(kind, difficulty, seed).unwrap())
    })
}

#[test]
fn puzzles_are_won_and_have_as_many_decisions_as_they_say() {
    let mut search = Search::default();
    for puzzle in Kind::ALL.iter().flat_map(|&kind| puzzles(kind, 100)) {
        let state = State::new(puzzle.game, &puzzle.moves);
        assert_eq!(after(puzzle.game, &puzzle.moves), puzzle.position);
        assert_eq!(puzzle.position.turn(), Some(puzzle.seat));
        assert!(search.wins(state), "{puzzle:?}");
        assert_eq!(search.decisions(state), puzzle.difficulty, "{puzzle:?}");
    }
}

#[test]
fn ring_puzzles_yield_to_neither_guessing_nor_pairing() {
    for puzzle in puzzles(Kind::PaintChain, 100) {
        let analysis = analyse(puzzle.game, &puzzle.moves).unwrap();
        let Reasons::PaintChain(ring) = analysis.reasons else { panic!("{puzzle:?}") };
        assert!(4 * analysis.winning_moves.len() as u64 <= analysis.choices, "{puzzle:?}");
        assert!((2..=4).contains(&ring.rows.len()) && ring.pairing_moves.is_empty(), "{puzzle:?}");
        assert!(puzzle.game.numbers()[0] < 60, "{puzzle:?}");
    }
}

#[test]
fn pile_puzzles_yield_to_neither_habit() {
    let mut search = Search::default();
    for puzzle in puzzles(Kind::Euclid, 100).filter(|puzzle| puzzle.difficulty > 1) {
        let mut state = State::new(puzzle.game, &[]);
        let mut answers = HashSet::new();
        while let Some(&(Move::Take { multiple: most }, next)) = state.moves().last() {
            let best = search.winning_moves(state).pop().unwrap_or(Move::Take { multiple: 1 });
            if most > 1 && !next.moves().is_empty() {
                answers.insert(most - best.number());
            }
            state = state.after(best);
        }
        assert_eq!(answers, HashSet::from([0, 1]), "{puzzle:?}");
    }
}

#[test]
fn seeds_give_varied_puzzles() {
    for &kind in Kind::ALL {
        let different: HashSet<_> = puzzles(kind, 100).map(|puzzle| puzzle.position).collect();
        assert!(different.len() > 450, "{kind:?}: {}", different.len());
    }
}

/// People keep links to puzzles. If this fails, mend the generator and leave the expectations.
#[test]
fn seeds_give_the_same_puzzles_in_every_version() {
    let describe = |puzzle: Puzzle| {
        let moves: Vec<u64> = puzzle.moves.iter().map(|play| play.number()).collect();
        format!("{:?} {moves:?}", puzzle.game.numbers())
    };
    let pinned = Kind::ALL.iter().map(|&kind| {
        let all: String = puzzles(kind, 1_000).map(describe).collect();
        [describe(puzzle(kind, 3, 1).unwrap()), hex::encode(&Sha256::digest(all)[..8])]
    });
    assert_eq!(
        pinned.collect::<Vec<_>>(),
        [["[32, 2] [8, 11, 14, 25]", "c4a8b217d87ccfd1"], ["[1031, 400] []", "3854df67e8f9bf6c"]]
    );
}

#[test]
fn the_daily_puzzle_can_be_linked_and_grows_harder_through_the_week() {
    let monday = 20_458; // 5 January 2026
    for &kind in Kind::ALL {
        let week: Vec<Puzzle> = (monday..monday + 7).map(|day| daily_puzzle(kind, day)).collect();
        assert!(week.iter().map(|daily| daily.difficulty).eq([2, 2, 3, 3, 3, 4, 4]));
        for daily in week.into_iter().chain([daily_puzzle(kind, u32::MAX)]) {
            assert_eq!(puzzle(kind, daily.difficulty, daily.seed), Ok(daily));
        }
    }
}

#[test]
fn other_difficulties_are_refused() {
    for difficulty in [0, 6, u8::MAX] {
        let refusal = puzzle(Kind::Euclid, difficulty, 0).unwrap_err();
        assert_eq!(refusal.to_string(), "The difficulty must be from 1 to 5.");
    }
}
