use std::collections::HashSet;

use rand::{SeedableRng, rngs::StdRng};

use super::search::{Search, State};
use crate::rules::{Kind, Seat};
use crate::solver::{Difficulty, Scenario, deal_at, deal_pair, stand_in, winner};

fn deals(kind: Kind, difficulty: u64, count: usize) -> Vec<Scenario> {
    let rng = &mut StdRng::seed_from_u64(difficulty);
    (0..count).map(|_| deal_at(kind, Difficulty::new(difficulty).ok(), rng)).collect()
}

/// The paint, and the lengths of the playable rows.
fn rows(dealt: &Scenario) -> (u64, Vec<usize>) {
    let ring = serde_json::to_value(&dealt.position).unwrap()["ring"].as_str().unwrap().to_owned();
    let (paint, cut) = (dealt.game.numbers()[1], ring.find(['0', '1']).unwrap());
    let straight = [&ring[cut..], &ring[..cut]].concat();
    let mut lengths = Vec::from_iter(straight.split(['0', '1']).map(str::len));
    lengths.retain(|&length| length >= paint as usize);
    lengths.sort_unstable();
    (paint, lengths)
}

#[test]
fn a_deal_has_as_many_decisions_as_its_difficulty_and_favours_neither_seat() {
    let mut search = Search::default();
    for (&kind, difficulty) in Kind::ALL.iter().flat_map(|kind| (1..=5).map(move |d| (kind, d))) {
        let (mut won_by_first, mut won_by_mover) = (0, 0);
        for Scenario { game, moves, position } in deals(kind, difficulty, 300) {
            let state = State::new(game, &moves);
            assert_eq!(u64::from(search.decisions(state)), difficulty, "{game:?} {moves:?}");
            assert_eq!(search.wins(state), position.turn() == Some(winner(&position)));
            won_by_first += u32::from(winner(&position) == Seat::First);
            won_by_mover += u32::from(search.wins(state));
        }
        assert!((120..=180).contains(&won_by_first), "{kind:?} {difficulty}: {won_by_first}");
        assert!((30..=270).contains(&won_by_mover), "{kind:?} {difficulty}: {won_by_mover}");
    }
}

#[test]
fn each_difficulty_has_hundreds_of_sets_of_rows_that_fit_a_phone() {
    for (difficulty, expected) in (1..=5).zip([326, 399, 607, 619, 389]) {
        let dealt = deals(Kind::PaintChain, difficulty, 15_000);
        assert!(dealt.iter().all(|dealt| dealt.game.numbers()[0] < 60));
        let sets: HashSet<_> = dealt.iter().map(rows).collect();
        assert_eq!(sets.len(), expected, "difficulty {difficulty}");
        let is_in_lesson =
            |(paint, lengths): &(u64, Vec<usize>)| *paint == 3 && lengths.last() <= Some(&20);
        assert_eq!(sets.iter().all(is_in_lesson), difficulty <= 2);
    }
}

#[test]
fn piles_grow_with_the_difficulty_and_yield_to_neither_habit() {
    let mut search = Search::default();
    for (difficulty, digits) in (1..=5).zip([2..=2, 2..=2, 2..=3, 3..=3, 4..=4]) {
        let dealt = deals(Kind::Euclid, difficulty, 1_000);
        let starts: HashSet<_> = dealt.iter().map(|dealt| dealt.game).collect();
        assert!(starts.len() > 200, "difficulty {difficulty}: {}", starts.len());
        for game in starts {
            let larger = game.numbers().into_iter().max().unwrap();
            assert!(digits.contains(&larger.to_string().len()), "{game:?}");
            let (mut state, mut answers) = (State::new(game, &[]), HashSet::new());
            while let Some(&(most, next)) = state.moves().last() {
                let best = search.winning_moves(state).pop().unwrap_or(most);
                if most.number() > 1 && !next.moves().is_empty() {
                    answers.insert(best == most);
                }
                state = state.after(best);
            }
            assert_eq!(answers.len() as u64, difficulty.min(2), "{game:?}");
        }
    }
}

#[test]
fn a_duels_two_starts_differ_and_ask_the_same_of_their_winners() {
    let (mut search, rng) = (Search::default(), &mut StdRng::seed_from_u64(1));
    for (&kind, difficulty) in Kind::ALL.iter().flat_map(|kind| (0..=5).map(move |d| (kind, d))) {
        let mut seen = HashSet::new();
        for _ in 0..40 {
            let pair = deal_pair(kind, Difficulty::new(difficulty).ok(), rng);
            let [a, b] = pair.each_ref().map(|dealt| State::new(dealt.game, &dealt.moves));
            assert_eq!(search.decisions(a), search.decisions(b), "{a:?} {b:?}");
            assert_eq!(search.wins(a), search.wins(b), "{a:?} {b:?}");
            assert!(search.length(a).abs_diff(search.length(b)) <= 2, "{a:?} {b:?}");
            assert!(pair.iter().all(|dealt| dealt.game != stand_in(kind)));
            match pair[0].moves.is_empty() {
                true => assert_ne!(pair[0].game, pair[1].game),
                false => assert_ne!(rows(&pair[0]), rows(&pair[1])),
            }
            seen.extend([a, b]);
        }
        assert!(seen.len() >= 15, "{kind:?} {difficulty}: {}", seen.len());
    }
}
