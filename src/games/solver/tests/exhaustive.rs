//! Rules, verdicts, hints and reviews in every small position.

use std::collections::HashSet;

use rand::rngs::StdRng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use super::after;
use super::search::{SMALL_RING, Search, State};
use crate::rules::{Game, Kind, Move, Seat};
use crate::solver::{Level, Reasons, Verdict, analyse, chart, choose, euclid};

/// Checks all that is said of the position after `moves`, and of the last move.
fn check(search: &mut Search, game: Game, moves: &[Move]) {
    let case = format!("{game:?} after {moves:?}");
    let state = State::new(game, moves);
    let legal: Vec<Move> = state.moves().into_iter().map(|(play, _)| play).collect();
    let (mover, wins) = (Seat::BOTH[moves.len() % 2], search.wins(state));
    let winner = if wins { mover } else { mover.other() };

    let position = after(game, moves);
    let candidates = (0..=200).map(|number| Move::from_number(game.kind(), number));
    let accepted: Vec<Move> = candidates.filter(|&play| position.check(play).is_ok()).collect();
    assert_eq!(accepted, legal, "{case}");
    assert_eq!(position.turn(), (!legal.is_empty()).then_some(mover), "{case}");
    assert_eq!(position.winner(), legal.is_empty().then_some(winner), "{case}");

    let analysis = analyse(game, moves).unwrap();
    assert_eq!(analysis.winner, winner, "{case}");
    assert_eq!(analysis.winning_moves, search.winning_moves(state), "{case}");
    assert_eq!(analysis.choices, legal.len() as u64, "{case}");
    assert_eq!(
        analysis.explanation.starts_with("The player to move loses"),
        !wins && !legal.is_empty()
    );

    let good = if wins { &analysis.winning_moves } else { &legal };
    let hint = analysis.hints.as_ref().map(|hints| hints.play);
    let perfect = choose(Level::Perfect, &position, &mut StdRng::seed_from_u64(0));
    for play in [hint, perfect] {
        assert!(play.map_or(legal.is_empty(), |play| good.contains(&play)), "{case}");
    }
    if let Some(hints) = &analysis.hints {
        assert_eq!(hints.steps[0].starts_with("You can win"), wins, "{case}");
    }

    match &analysis.reasons {
        Reasons::PaintChain(ring) => {
            assert_eq!(ring.xor != 0, wins, "{case}");
            assert!(!(ring.paired && wins), "{case}");
            assert!(ring.pairing_moves.iter().all(|play| wins && good.contains(play)), "{case}");
            for (index, row) in ring.rows.iter().enumerate() {
                assert!(legal.contains(&Move::Paint { start: row.start as u64 }), "{case}");
                let twin = row.twin.map(|twin| &ring.rows[twin]);
                assert!(
                    twin.is_none_or(|t| t.twin == Some(index) && t.value == row.value),
                    "{case}"
                );
            }
        }
        Reasons::Euclid(piles) => {
            assert_eq!(piles.controller, position.turn().map(|_| winner), "{case}");
            assert_eq!(piles.decisions, usize::from(search.decisions(state)), "{case}");
            assert_eq!(piles.above_golden_ratio, piles.ratio > Some(1.618_034), "{case}");
            assert_eq!(piles.line.first().map(|&p| State::Piles(p)), hint.map(|h| state.after(h)));
            if let Some(run) = piles.forced_after_most {
                let multiple = if run % 2 == 1 { piles.most } else { piles.most - 1 };
                assert_eq!(analysis.winning_moves, [Move::Take { multiple }], "{case}");
            }
        }
    }

    let Some((&last, earlier)) = moves.split_last() else { return };
    let before = State::new(game, earlier);
    let winning = search.winning_moves(before);
    let verdict = match (before.moves().len(), winning.is_empty(), winning.contains(&last)) {
        (1, _, _) => Verdict::Forced,
        (_, true, _) => Verdict::AlreadyLost,
        (_, _, true) => Verdict::KeptTheWin,
        (_, _, false) => Verdict::GaveItAway,
    };
    let entry = &analysis.review[earlier.len()];
    assert_eq!((entry.seat, entry.play, entry.verdict), (mover.other(), last, verdict), "{case}");
    assert_eq!((entry.winner_before == mover, entry.winner_after), (winning.is_empty(), winner));
    assert!(entry.best.map_or(winning.is_empty(), |best| winning.contains(&best)), "{case}");
    assert_eq!(analysis.last_giveaway == Some(earlier.len()), verdict == Verdict::GaveItAway);
}

#[test]
fn every_position_of_every_small_ring() {
    let mut search = Search::default();
    let mut seen = HashSet::new();
    for beads in 1..=SMALL_RING {
        for paint in 1..=beads {
            let game = Game::paint_chain(beads, paint).unwrap();
            let mut lines = vec![Vec::new()];
            while let Some(moves) = lines.pop() {
                check(&mut search, game, &moves);
                for (play, next) in State::new(game, &moves).moves() {
                    if seen.insert(next) {
                        lines.push([&moves[..], &[play]].concat());
                    }
                }
            }
        }
    }
    // With paint 1 alone, every set of beads is reached.
    assert!(seen.len() > (2 << SMALL_RING) - 2);
}

#[test]
fn every_pair_of_piles_up_to_200() {
    let mut search = Search::default();
    for piles in (1..=200).flat_map(|a| (1..=200).map(move |b| [a, b])) {
        let game = Game::euclid(piles).unwrap();
        check(&mut search, game, &[]);
        if piles.iter().all(|&pile| pile <= 60) {
            for (play, _) in State::Piles(piles).moves() {
                check(&mut search, game, &[play]);
            }
        }
    }
}

#[test]
fn random_games_on_larger_rings() {
    let mut search = Search::default();
    for seed in 0..200 {
        let rng = &mut StdRng::seed_from_u64(seed);
        let paint = rng.random_range(2..=6);
        let game = Game::paint_chain(rng.random_range(15..=(12 * paint).min(60)), paint).unwrap();
        let mut moves = Vec::new();
        while let Some(&(play, _)) = State::new(game, &moves).moves().choose(rng) {
            moves.push(play);
            check(&mut search, game, &moves);
        }
    }
}

/// Their ratios are the closest of all to φ, where floating point goes wrong.
#[test]
fn fibonacci_neighbours_up_to_64_bits() {
    let mut search = Search::default();
    let next = |&[a, b]: &[u64; 2]| Some([a.checked_add(b)?, a]);
    let neighbours: Vec<_> = std::iter::successors(Some([1, 1]), next).collect();
    assert_eq!(neighbours.last().unwrap()[0], 12_200_160_415_121_876_738);
    for [a, b] in neighbours {
        assert_eq!(euclid::mover_wins([a, b]), search.wins(State::Piles([a, b])), "{a} {b}");
        assert_eq!(euclid::mover_wins([b, a]), euclid::mover_wins([a, b]), "{a} {b}");
    }
    assert!(euclid::mover_wins([u64::MAX, 1]) && euclid::mover_wins([u64::MAX; 2]));
    assert!(!euclid::mover_wins([u64::MAX, u64::MAX - 1]));
}

#[test]
fn charts_show_who_wins() {
    let mut search = Search::default();
    for &kind in Kind::ALL {
        for (y, row) in (1..).zip(chart(kind).winners) {
            // Longer games on a ring take the search too long.
            for (x, cell) in
                (1..).zip(row).take(if kind == Kind::Euclid { 40 } else { 12 * y as usize })
            {
                let game = Game::from_numbers(kind, [x, y]).ok();
                let first_wins = game.map(|game| search.wins(State::new(game, &[])));
                assert_eq!(cell.map(|seat| seat == Seat::First), first_wins, "{kind:?} {x} {y}");
            }
        }
    }
}
