//! Dealt starts, and how the levels play them.

use std::collections::HashSet;

use rand::rngs::StdRng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use super::after;
use super::search::{Search, State};
use crate::rules::{Board, Game, Kind, Move, Position, Seat};
use crate::solver::paint_chain::rows::Rows;
use crate::solver::{Level, choose, deal, winner};

const STARTS_IN_A_PAIRING: u32 = 1_000;

/// `None` plays any legal move.
type Player = Option<Level>;

fn pick(player: Player, position: &Position, rng: &mut StdRng) -> Move {
    match (player, position.board()) {
        (Some(level), _) => choose(level, position, rng).unwrap(),
        (None, Board::Piles(piles)) => Move::Take { multiple: rng.random_range(1..=piles.most()) },
        (None, Board::Ring(ring)) => {
            Rows::of(ring).cuts().collect::<Vec<_>>().choose(rng).unwrap().play()
        }
    }
}

fn play_out(game: Game, players: [Player; 2], rng: &mut StdRng) -> Seat {
    let mut position = game.start();
    while let Some(seat) = position.turn() {
        position.play(pick(players[seat.index()], &position, rng)).unwrap();
    }
    position.winner().unwrap()
}

/// The percentage that `level` wins, playing each dealt start from both seats.
fn score(kind: Kind, level: Level, opponent: Player) -> f64 {
    let rng = &mut StdRng::seed_from_u64(1);
    let mut wins = 0;
    for _ in 0..STARTS_IN_A_PAIRING {
        let game = deal(kind, rng);
        wins += u32::from(play_out(game, [Some(level), opponent], rng) == Seat::First);
        wins += u32::from(play_out(game, [opponent, Some(level)], rng) == Seat::Second);
    }
    f64::from(wins) * 50.0 / f64::from(STARTS_IN_A_PAIRING)
}

#[test]
fn tournament_has_each_level_beating_the_one_below() {
    let mut below = None;
    for &level in Level::ALL {
        let mut row = format!("| `{}` |", level.name());
        for &kind in Kind::ALL {
            let against_random = score(kind, level, None);
            let against_below = below.map(|_| score(kind, level, below));
            assert!(against_random > 55.0, "{level:?} at {kind:?}: {against_random}");
            assert!(against_below.is_none_or(|score| score > 65.0), "{level:?}: {against_below:?}");
            let against_below = against_below.map_or("–".into(), |score| format!("{score:.1}"));
            row += &format!(" {against_random:.1} | {against_below} |");
        }
        println!("{row}");
        below = Some(level);
    }
}

#[test]
fn perfect_wins_every_start_that_it_can() {
    for seed in 0..100 {
        let rng = &mut StdRng::seed_from_u64(seed);
        let ring = Game::paint_chain(rng.random_range(500..=1_000), rng.random_range(20..=60));
        let piles = Game::euclid([(); 2].map(|()| rng.random_range(1..=1_000_000_000_000_000)));
        let dealt = [deal(Kind::PaintChain, rng), deal(Kind::Euclid, rng)];
        for game in [ring.unwrap(), piles.unwrap(), dealt[0], dealt[1]] {
            let favourite = winner(&game.start());
            let mut players = [Level::ALL.get(seed as usize % 5).copied(); 2];
            players[favourite.index()] = Some(Level::Perfect);
            assert_eq!(play_out(game, players, rng), favourite, "seed {seed}, {game:?}");
        }
    }
}

#[test]
fn perfect_leaves_the_smallest_share_of_winning_replies_when_lost() {
    let mut search = Search::default();
    let mut lost_positions = 0;
    for seed in 0..150 {
        let rng = &mut StdRng::seed_from_u64(seed);
        let game = Game::paint_chain(rng.random_range(20..=36), 3).unwrap();
        let mut moves = Vec::new();
        while let Some(trap) = choose(Level::Perfect, &after(game, &moves), rng) {
            let state = State::new(game, &moves);
            if !search.wins(state) {
                let mut share = |next: State| {
                    search.winning_moves(next).len() as f64 / next.moves().len() as f64
                };
                let shares = state.moves().into_iter().map(|(_, next)| share(next));
                let smallest = shares.fold(1.0, f64::min);
                assert_eq!(share(state.after(trap)), smallest, "seed {seed}");
                lost_positions += 1;
            }
            moves.push(pick(None, &after(game, &moves), rng));
        }
    }
    assert!(lost_positions > 200);
}

#[test]
fn deals_are_fair_and_full_of_decisions() {
    let mut search = Search::default();
    let rng = &mut StdRng::seed_from_u64(1);
    for (kind, expected) in [(Kind::PaintChain, [8, 28]), (Kind::Euclid, [2 * 695, 2 * 288])] {
        let deals: Vec<Game> = (0..50_000).map(|_| deal(kind, rng)).collect();
        let starts: HashSet<Game> = deals.iter().copied().collect();
        let firsts: HashSet<Game> =
            starts.iter().copied().filter(|&game| search.wins(State::new(game, &[]))).collect();
        assert_eq!([firsts.len(), starts.len() - firsts.len()], expected);
        assert!(
            (24_000..26_000).contains(&deals.iter().filter(|game| firsts.contains(game)).count())
        );
        for game in starts {
            assert!(search.decisions(State::new(game, &[])) >= 3, "{game:?}");
        }
    }
}

#[test]
fn levels_have_one_name_everywhere() {
    for &level in Level::ALL {
        assert_eq!(level.name().parse(), Ok(level));
        assert_eq!(serde_json::to_value(level).unwrap(), level.name());
    }
    assert!("Easy".parse::<Level>().is_err());
}
