mod duels;
mod leaving;
mod waiting;

use uuid::Uuid;

use super::*;
use crate::rules::{Game, Move, Seat};
use crate::server::profiles::{Rating, rate};
use crate::server::protocol::{Outcome, Reason, TimeControl};
use crate::server::time::{Millis, Now};
use crate::solver::Level;

const DAY: Millis = 24 * 3_600_000;
const ONE: Move = Move::Take { multiple: 1 };

fn at(ms: Millis) -> Now {
    Now { wall: ms, service: ms, resumed: 0 }
}

fn person(number: u128) -> Option<Occupant> {
    Some(Occupant::Player { id: Uuid::from_u128(number), engine: false })
}

fn terms() -> Setup {
    Setup::new(Origin::Seek, Game::euclid([1_000_000, 1]).unwrap(), [person(1), person(2)])
}

fn begin(setup: Setup) -> Match {
    Match::begin(&setup.create(at(0)).unwrap()).unwrap()
}

fn act(state: &mut Match, command: Command, now: Millis) -> Result<(), Refusal> {
    if let Some(event) = state.decide(command, at(now))? {
        state.apply(&event).unwrap();
    }
    Ok(())
}

fn step(state: &mut Match, now: Millis, lag: Millis) -> Result<(), Refusal> {
    let (seat, ply) = (state.position.turn(), state.ply().into());
    act(state, Command::Move { seat, ply, made: ONE, lag, arrived: now }, now)
}

fn expire(state: &mut Match, absent_since: Option<Millis>, now: Millis) -> Option<Outcome> {
    act(
        state,
        Command::Expire(Attendance { absent_since, present: [true; 2], ..Attendance::default() }),
        now,
    )
    .unwrap();
    state.outcome
}

/// A timed match whose clocks start at time 0, with seat 0 on turn.
fn running(initial: u64, increment: u64, lag: Millis) -> Match {
    let time_control = Some(TimeControl::new(initial, increment).unwrap());
    let mut state = begin(Setup { time_control, ..terms() });
    (0..2).for_each(|_| step(&mut state, 0, lag).unwrap());
    state
}

#[test]
fn clocks_start_once_each_seat_has_moved_in_this_match() {
    let time_control = TimeControl::new(60_000, 2_000).ok();
    let mut state = begin(Setup { time_control, opening: vec![ONE; 3], ..terms() });
    step(&mut state, 20_000, 0).unwrap();
    assert_eq!(state.running(), None);
    step(&mut state, 40_000, 0).unwrap();
    assert_eq!(state.clocks.unwrap().read(state.running(), 41_000), [60_000, 59_000]);
    step(&mut state, 45_000, 0).unwrap();
    assert_eq!(state.clocks.unwrap().remaining, [60_000, 57_000]);
}

#[test]
fn a_move_at_the_deadline_either_counts_or_loses_on_time() {
    let mut in_time = running(5_000, 0, 0);
    assert_eq!(expire(&mut in_time, None, 4_999), None);
    assert_eq!(step(&mut in_time, 4_999, 0), Ok(()));

    let mut late = running(5_000, 0, 0);
    assert_eq!(step(&mut late, 5_000, 0), Err(Refusal::MatchOver));
    assert_eq!(expire(&mut late, None, 5_000), Some(Outcome::lost(Seat::First, Reason::Timeout)));
    assert_eq!(late.clocks.unwrap().remaining, [0, 5_000]);
}

#[test]
fn lag_is_refunded_up_to_a_second_a_move_until_the_allowance_runs_out() {
    let mut state = running(60_000, 0, 0);
    let mut charges = Vec::new();
    for turn in 1..=4 {
        let before = state.clocks.unwrap().remaining[0];
        step(&mut state, turn * 3_000, 2_500).unwrap();
        charges.push(before - state.clocks.unwrap().remaining[0]);
        step(&mut state, turn * 3_000, 0).unwrap();
    }
    assert_eq!(charges, [2_000, 2_000, 2_800, 2_900]);
}

#[test]
fn the_flag_waits_for_a_lagging_move() {
    let mut state = running(5_000, 0, 300);
    assert_eq!(expire(&mut state, None, 5_299), None);
    assert_eq!(step(&mut state, 5_299, 300), Ok(()));
    assert_eq!(state.clocks.unwrap().remaining[0], 1);
}

#[test]
fn an_outage_is_charged_to_nobody() {
    let state = running(5_000, 0, 0);
    let next_day = Now { wall: DAY, service: 1_000, resumed: 0 };
    assert_eq!(
        state.decide(
            Command::Expire(Attendance { absent_since: Some(0), ..Attendance::default() }),
            next_day
        ),
        Ok(None)
    );
}

#[test]
fn an_overdue_opening_move_aborts() {
    let mut state = begin(Setup { time_control: TimeControl::new(5_000, 0).ok(), ..terms() });
    step(&mut state, 29_000, 0).unwrap();
    assert_eq!(expire(&mut state, None, 58_999), None);
    assert_eq!(expire(&mut state, None, 59_000), Some(Outcome::ABORTED));
}

#[test]
fn absence_counts_only_on_ones_own_turn_and_its_allowance_grows_with_the_clock() {
    let allowances =
        [(40_000, 30_000), (180_000, 90_000), (600_000, 300_000), (3_600_000, 300_000)];
    for (clock, allowed) in allowances {
        let mut state = running(clock, 0, 0);
        step(&mut state, 10_000, 0).unwrap();
        assert_eq!(expire(&mut state, Some(0), 10_000 + allowed - 1), None);
        let abandoned = Outcome::lost(Seat::Second, Reason::Abandoned);
        assert_eq!(expire(&mut state, Some(0), 10_000 + allowed), Some(abandoned));
    }
}

#[test]
fn waiting_and_untimed_matches_expire_after_days() {
    let mut waiting = begin(Setup { seats: [person(1), None], ..terms() });
    assert_eq!(expire(&mut waiting, Some(0), 7 * DAY - 1), None);
    assert_eq!(expire(&mut waiting, None, 7 * DAY), Some(Outcome::ABORTED));

    let mut untimed = begin(terms());
    step(&mut untimed, 29 * DAY, 0).unwrap();
    assert_eq!(expire(&mut untimed, Some(0), 59 * DAY - 1), None);
    assert_eq!(expire(&mut untimed, None, 59 * DAY), Some(Outcome::ABORTED));
}

#[test]
fn a_match_is_aborted_at_its_move_limit() {
    let mut state = begin(terms());
    while step(&mut state, 0, 0).is_ok() {}
    assert_eq!((state.ply(), state.outcome), (2_000, Some(Outcome::ABORTED)));
}

#[test]
fn a_rated_match_draws_its_seats_when_an_account_joins() {
    let mut state = begin(Setup { seats: [person(1), None], rated: true, ..terms() });
    let player = Uuid::from_u128(2);
    let join =
        |engine, account| Command::Join { player, engine, account, swap: true, host_present: true };
    assert_eq!(act(&mut state, join(false, false), 0), Err(Refusal::AccountRequired));
    assert_eq!(act(&mut state, join(true, true), 0), Err(Refusal::EngineInRated));
    act(&mut state, join(false, true), 0).unwrap();
    assert_eq!(state.setup.seats, [person(2), person(1)]);
}

#[test]
fn a_rematch_swaps_the_seats_and_carries_the_score() {
    let bot = Some(Occupant::Bot(Level::Easy));
    let mut state = begin(Setup { seats: [person(1), bot], score: [3, 1], ..terms() });
    let (seat, next) = (Some(Seat::First), Uuid::from_u128(9));
    assert_eq!(act(&mut state, Command::Rematch { seat, next }, 0), Err(Refusal::MatchNotOver));
    act(&mut state, Command::Resign { seat }, 0).unwrap();
    act(&mut state, Command::Rematch { seat, next }, 0).unwrap();
    assert_eq!(state.next, Some(next));
    let again = state.rematch(Uuid::nil());
    assert_eq!((again.origin, again.previous), (Origin::Rematch, Some(Uuid::nil())));
    assert_eq!((again.seats, again.score), ([bot, person(1)], [2, 3]));
}

#[test]
fn the_origin_can_rule_out_a_rematch() {
    let mut state = begin(Setup { origin: Origin::Exhibition, ..terms() });
    let (seat, next) = (Some(Seat::First), Uuid::nil());
    act(&mut state, Command::Resign { seat }, 0).unwrap();
    assert_eq!(act(&mut state, Command::Rematch { seat, next }, 0), Err(Refusal::NoOpponent));
}

#[test]
fn rematch_offers_are_bounded() {
    let mut state = begin(terms());
    let offer = Command::Rematch { seat: Some(Seat::First), next: Uuid::nil() };
    act(&mut state, Command::Resign { seat: Some(Seat::First) }, 0).unwrap();
    for _ in 0..5 {
        act(&mut state, offer, 0).unwrap();
        act(&mut state, Command::DeclineRematch { seat: Some(Seat::Second) }, 0).unwrap();
    }
    assert_eq!(act(&mut state, offer, 0), Err(Refusal::TooManyOffers));
}

#[test]
fn ratings_move_further_after_a_long_break() {
    let [winner, loser] = rate([Rating::default(); 2], Seat::First, 1_000 * DAY);
    assert_eq!((winner.rounded(), loser.rounded(), winner.matches), (1662, 1338, 1));
    assert!(winner.is_provisional());

    let settled = Rating { deviation: 60.0, ..Rating::default() };
    let gain = |now| rate([settled; 2], Seat::Second, now)[1].value - settled.value;
    assert!(!settled.is_provisional() && gain(365 * DAY) > 2.0 * gain(DAY));
}

#[test]
fn the_simulation_reaches_every_ending() {
    let endings: Vec<_> = (0..1_000).filter_map(|seed| simulation::run(seed).0.outcome).collect();
    use Reason::*;
    for reason in [LastMove, Resigned, Timeout, Abandoned, Aborted] {
        assert!(endings.iter().any(|outcome| outcome.reason == reason), "{reason:?}");
    }
}
