//! A duel's legs, clocks and result.

use rand::SeedableRng;
use rand::rngs::StdRng;

use super::*;
use crate::rules::Kind;
use crate::server::protocol::{Outcome, TimeControl, WonBy};
use crate::server::time::Millis;
use crate::solver::{self, Difficulty};

const FIRST: Uuid = Uuid::from_u128(10);
const BOTH_THERE: Attendance =
    Attendance { cut_off: [None; 2], here: [true; 2], present: [true; 2], absent_since: None };

fn duel_terms(seed: u64) -> Setup {
    let difficulty = Difficulty::new(2).ok();
    let starts = solver::deal_pair(
        Kind::ALL[seed as usize % 2],
        difficulty,
        &mut StdRng::seed_from_u64(seed),
    );
    let time_control = TimeControl::new(60_000, 1_000).ok();
    Setup { time_control, ..terms() }.duel(starts, difficulty)
}

fn in_tournament(mut setup: Setup) -> Match {
    setup.leg.as_mut().unwrap().tournament = Some(Uuid::nil());
    begin(setup)
}

fn favourite(state: &Match) -> Seat {
    state.setup.leg.as_ref().unwrap().favourite
}

/// Makes the best move after thinking for `ms`.
fn think(state: &mut Match, ms: Millis) {
    let made =
        solver::choose(Level::Perfect, &state.position, &mut StdRng::seed_from_u64(0)).unwrap();
    let (seat, ply, arrived) =
        (state.turn(), state.ply().into(), state.clocks.unwrap().turn_began + ms);
    act(state, Command::Move { seat, ply, made, lag: 0, arrived }, arrived).unwrap();
}

/// Plays a leg out, with all the favourite's thought in their first move.
fn play_out(state: &mut Match, ms: Millis) {
    while let Some(seat) = state.turn() {
        let is_first = seat == favourite(state) && state.awaits_first_move(seat);
        think(state, if is_first { ms } else { 0 });
    }
}

fn second(first: &Match) -> Match {
    begin(first.second_leg(FIRST).unwrap())
}

fn player_in(state: &Match, seat: Option<Seat>) -> Option<Uuid> {
    state.players()[seat?.index()]
}

#[test]
fn each_player_is_favourite_once_and_the_faster_win_takes_a_split_duel() {
    for seed in 0..40 {
        let mut one = begin(duel_terms(seed));
        play_out(&mut one, 4_000);
        assert_eq!((one.duel(), one.score().unwrap().winning_time()), (None, Some(4_000)));
        for (ms, is_faster) in [(3_999, true), (4_001, false)] {
            let mut two = second(&one);
            let favourites = [&one, &two].map(|leg| player_in(leg, Some(favourite(leg))));
            assert_ne!(favourites[0], favourites[1]);
            play_out(&mut two, ms);
            let duel = two.duel().unwrap();
            assert_eq!(player_in(&two, duel.winner), favourites[usize::from(is_faster)]);
            assert_eq!((duel.by, duel.sides.map(|side| side.legs_won)), (WonBy::Time, [1, 1]));
            assert_eq!(duel.sides[favourite(&two).other().index()].thought, 4_000);
        }
    }
}

#[test]
fn two_engines_draw_a_split_duel_unless_an_earlier_version_began_it() {
    for (engines, is_stored, by) in [
        ([true; 2], false, WonBy::Draw),
        ([true; 2], true, WonBy::Time),
        ([true, false], false, WonBy::Time),
    ] {
        let mut terms = duel_terms(1);
        for (seat, is_one) in terms.seats.iter_mut().zip(engines) {
            let Some(Occupant::Player { engine, .. }) = seat else { panic!() };
            *engine = is_one;
        }
        let mut one = begin(terms);
        play_out(&mut one, 500);
        let mut terms = one.second_leg(FIRST).unwrap();
        let Place::Second { may_draw, .. } = &mut terms.leg.as_mut().unwrap().place else {
            panic!()
        };
        *may_draw &= !is_stored;
        let mut two = begin(terms);
        play_out(&mut two, 400);
        let duel = two.duel().unwrap();
        assert_eq!((duel.by, duel.winner.is_none()), (by, by == WonBy::Draw));
    }
}

#[test]
fn an_exact_tie_goes_by_lot() {
    let mut one = begin(duel_terms(1));
    play_out(&mut one, 500);
    let winners = [10, 11].map(|id| {
        let mut two = begin(one.second_leg(Uuid::from_u128(id)).unwrap());
        play_out(&mut two, 500);
        two.duel().unwrap().winner
    });
    assert_eq!(winners, Seat::BOTH.map(Some));
}

#[test]
fn a_slip_loses_both_legs_and_is_counted() {
    let mut one = begin(duel_terms(1));
    play_out(&mut one, 50_000);
    let mut two = second(&one);
    let slipper = favourite(&two);
    while let Some(seat) = two.turn() {
        let slip = (1..6).map(|multiple| Move::Take { multiple }).find(|&made| {
            two.position.check(made).is_ok()
                && !solver::winning_moves(&two.position).contains(&made)
        });
        match slip.filter(|_| seat == slipper) {
            Some(made) => {
                let ply = two.ply().into();
                act(&mut two, Command::Move { seat: Some(seat), ply, made, lag: 0, arrived: 0 }, 0)
                    .unwrap();
            }
            None => think(&mut two, 0),
        }
    }
    let duel = two.duel().unwrap();
    assert_eq!((duel.winner, duel.by), (Some(slipper.other()), WonBy::Wins));
    assert_eq!(
        Seat::BOTH.map(|seat| duel.sides[seat.index()].thrown),
        Seat::BOTH.map(|seat| u32::from(seat == slipper))
    );
}

#[test]
fn a_long_first_think_is_no_absence_but_a_flag_before_it_is() {
    let mut state = in_tournament(duel_terms(2));
    let mover = state.turn().unwrap();
    assert_eq!(expire(&mut state, None, 59_999), None);
    assert_eq!(expire(&mut state, None, 60_000), Some(Outcome::lost(mover, Reason::Abandoned)));
    let duel = state.duel().unwrap();
    assert_eq!((duel.winner, duel.by, state.due(0)), (Some(mover.other()), WonBy::Forfeit, None));
    assert!(duel.sides[mover.index()].missing && !duel.sides[mover.other().index()].missing);
}

#[test]
fn a_duel_that_nobody_comes_to_has_no_winner_unless_a_leg_was_played() {
    let nobody = Command::Expire(Attendance { absent_since: Some(0), ..Attendance::default() });
    let mut one = in_tournament(duel_terms(3));
    let mut played = one.clone();
    act(&mut one, nobody, 30_000).unwrap();
    let duel = one.duel().unwrap();
    assert_eq!((duel.winner, duel.sides.map(|side| side.missing)), (None, [true; 2]));

    play_out(&mut played, 0);
    let mut two = second(&played);
    act(&mut two, nobody, 30_000).unwrap();
    assert_eq!(two.winner(), Some(favourite(&two).other()));
}

#[test]
fn a_tournament_waits_at_most_a_minute_for_someone_who_has_left() {
    let mut setup = duel_terms(4);
    setup.leg.iter_mut().for_each(|leg| leg.tournament = Some(Uuid::nil()));
    let mut state = begin(Setup { time_control: TimeControl::new(600_000, 0).ok(), ..setup });
    (0..2).for_each(|_| think(&mut state, 0));
    assert_eq!(expire(&mut state, Some(0), 59_999), None);
    assert!(expire(&mut state, Some(0), 60_000).is_some());
}

#[test]
fn outside_a_tournament_a_duel_is_void_until_each_has_moved() {
    for moves in 0..3 {
        let mut left = begin(duel_terms(4));
        (0..moves).for_each(|_| think(&mut left, 0));
        let (mut resigned, seat) = (left.clone(), left.turn());
        // Only someone who has moved is waited for longer.
        assert_eq!(expire(&mut left, Some(0), 30_000).is_none(), moves == 2);
        expire(&mut left, Some(0), 300_000);
        assert_eq!(left.duel().unwrap().winner, seat.map(Seat::other).filter(|_| moves == 2));
        act(&mut resigned, Command::Resign { seat }, 0).unwrap();
        assert_eq!(resigned.duel().is_none(), moves == 2, "resigning gives up one leg only");
    }
}

#[test]
fn the_second_leg_follows_a_pause_and_waits_for_whoever_was_cut_off() {
    let mut one = begin(duel_terms(5));
    play_out(&mut one, 1_000);
    let cut_off = Attendance { cut_off: [Some(2_000), None], ..Attendance::default() };
    let back = Attendance { present: [true, false], ..cut_off };
    let starts = [Attendance::default(), cut_off, back].map(|own| one.next_leg_at(own));
    assert_eq!(starts, [4_000, 17_000, 4_000].map(Some));
    let rematch = Command::Rematch { seat: Some(Seat::First), next: FIRST };
    assert_eq!(one.decide(rematch, at(0)), Err(Refusal::NotLastLeg));
    let go_on = Command::Continue { next: FIRST, attendance: BOTH_THERE };
    assert_eq!(one.decide(go_on, at(3_999)), Ok(None));
    act(&mut one, go_on, 4_000).unwrap();
    assert_eq!(
        (one.next_leg, one.decide(go_on, at(9_000)), one.due(0)),
        (Some(FIRST), Ok(None), None)
    );
}

#[test]
fn a_leg_whose_host_is_away_stays_secret_and_free_until_both_are_there() {
    let mut state = begin(Setup { seats: [person(1), None], ..duel_terms(6) });
    let player = Uuid::from_u128(2);
    let join =
        Command::Join { player, engine: false, account: false, swap: false, host_present: false };
    act(&mut state, join, 0).unwrap();
    assert_eq!(step(&mut state, 0, 0), Err(Refusal::NotStarted));
    act(&mut state, Command::Attend(Attendance { present: [true, false], ..BOTH_THERE }), 1_000)
        .unwrap();
    assert_eq!((state.is_secret, state.turn(), state.running()), (true, None, None));
    assert_eq!(expire(&mut state.clone(), None, 300_000), Some(Outcome::ABORTED));
    act(&mut state, Command::Attend(BOTH_THERE), 299_000).unwrap();
    assert_eq!(state.thought(299_700)[state.turn().unwrap().index()], 700);
}

#[test]
fn a_bot_counts_as_thinking_so_that_it_can_be_beaten_on_time() {
    let mut setup = duel_terms(7);
    let bot = setup.leg.as_ref().unwrap().favourite;
    setup.seats[bot.index()] = Some(Occupant::Bot(Level::Perfect));
    let mut state = begin(setup);
    play_out(&mut state, 0);
    assert_eq!(state.score().unwrap().winning_time(), Some(3_000 * state.moves_by(bot) as Millis));
}
