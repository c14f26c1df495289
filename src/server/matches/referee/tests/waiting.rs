//! A player is charged only for time in which they could have moved.

use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};

use super::*;
use crate::server::protocol::{Outcome, TimeControl};
use crate::server::time::Millis;

fn attend(state: &mut Match, attendance: Attendance, now: Millis) {
    act(state, Command::Attend(attendance), now).unwrap();
}

fn cut_off(since: Millis) -> Attendance {
    Attendance { cut_off: [Some(since); 2], ..Attendance::default() }
}

fn here(seats: [bool; 2]) -> Attendance {
    Attendance { here: seats, ..Attendance::default() }
}

fn absent(since: Millis) -> Attendance {
    Attendance { absent_since: Some(since), ..Attendance::default() }
}

fn left(state: &Match, now: Millis) -> [Millis; 2] {
    state.clocks.unwrap().read(state.running(), now)
}

/// A timed invitation that was taken up at time 0, with its host in seat 0.
fn invitation(origin: Origin) -> Match {
    let (time_control, seats) = (TimeControl::new(60_000, 0).ok(), [person(1), None]);
    let mut state = begin(Setup { origin, time_control, seats, ..terms() });
    let player = Uuid::from_u128(2);
    act(
        &mut state,
        Command::Join { player, engine: false, account: false, swap: false, host_present: false },
        0,
    )
    .unwrap();
    state
}

/// A player's link, as the simulated world knows it and the referee does not.
#[derive(Clone, Copy, Default)]
struct Link {
    is_up: bool,
    /// When an outage took it down, and when the server will know that.
    outage: Option<(Millis, Millis)>,
}

/// Keeps its own account of what each player owes, tick by tick. The clocks must agree with it to
/// the millisecond: a cut link is charged in full, and an outage or a slow commit is not.
#[test]
fn the_clocks_agree_with_an_independent_account_of_outages_and_cut_links() {
    const TICK: Millis = 100;
    const INITIAL: Millis = 3_600_000;
    let mut excused_in_all = 0;
    for seed in 0..300 {
        let rng = &mut StdRng::seed_from_u64(seed);
        let mut state = running(INITIAL as u64, 0, 0);
        let mut links = [Link { is_up: true, outage: None }; 2];
        let (mut owed, mut known, mut stored_at) = ([0; 2], [None; 2], None);
        for now in (1..3_000).map(|tick| tick * TICK) {
            let turn = state.turn().unwrap().index();
            let is_excused = links[turn].outage.is_some_and(|(since, _)| now <= since + 15_000);
            owed[turn] += if is_excused || stored_at.is_some() { 0 } else { TICK };
            excused_in_all += i64::from(is_excused);

            for (link, known) in links.iter_mut().zip(&mut known) {
                let outage = link.outage;
                match (link.is_up, rng.random_range(0..200)) {
                    (true, 0) => link.outage = Some((now, now + rng.random_range(0..25) * TICK)),
                    // During a commit the server could not yet have seen that they were back.
                    (true, 1..3) if stored_at.is_none() => {}
                    (false, 0..2) => link.outage = None,
                    _ => {
                        *known = outage.filter(|&(_, at)| at <= now).map(|own| own.0).or(*known);
                        continue;
                    }
                }
                // A player's return is the latest that the server learns why they were away.
                *known = outage.map(|(since, _)| since).or(*known);
                link.is_up = !link.is_up;
            }
            if stored_at.take_if(|at| *at <= now).is_some() {
                state.shown(now);
            }
            if stored_at.is_some() {
                continue;
            }
            let here = links.map(|link| link.is_up);
            attend(&mut state, Attendance { cut_off: known, here, ..Attendance::default() }, now);
            if links[turn].outage.is_none_or(|(_, known_at)| known_at < now) {
                assert_eq!(
                    left(&state, now),
                    owed.map(|owed| INITIAL - owed),
                    "seed {seed} at {now}"
                );
            }
            if links[turn].is_up && rng.random_ratio(1, 30) {
                step(&mut state, now, 0).unwrap();
                stored_at = Some(now + rng.random_range(1..15) * TICK);
            }
        }
    }
    assert!(excused_in_all > 10_000, "the simulation has too few outages");
}

#[test]
fn after_an_outage_each_clock_waits_fifteen_seconds_for_its_player() {
    let mut state = running(5_000, 0, 0);
    attend(&mut state, cut_off(700), 1_000);
    assert_eq!((left(&state, 15_700), state.waiting_until(1_000)), ([4_300, 5_000], Some(15_700)));
    assert_eq!(expire(&mut state.clone(), Some(700), 19_999), None);
    assert_eq!(expire(&mut state.clone(), Some(700), 20_000).unwrap().reason, Reason::Timeout);

    // A move shows that its player is back, and the other clock takes up the wait.
    step(&mut state, 9_000, 0).unwrap();
    attend(&mut state, here([false, true]), 12_000);
    step(&mut state, 13_000, 0).unwrap();
    assert_eq!(left(&state, 14_000), [3_300, 4_000]);
}

#[test]
fn an_outage_is_no_second_chance_and_counts_once() {
    let mut flagged = running(5_000, 0, 0);
    attend(&mut flagged, cut_off(5_000), 5_100);
    assert_eq!(expire(&mut flagged, None, 5_100).unwrap().reason, Reason::Timeout);

    let mut state = running(5_000, 0, 0);
    attend(&mut state, Attendance { here: [true; 2], ..cut_off(1_000) }, 2_000);
    assert_eq!(state.decide(Command::Attend(cut_off(1_000)), at(3_000)), Ok(None));
    assert_eq!(left(&state, 3_000), [3_000, 5_000]);
}

#[test]
fn a_move_is_timed_when_it_arrives() {
    let mut state = running(5_000, 0, 0);
    let command =
        Command::Move { seat: Some(Seat::First), ply: 2, made: ONE, lag: 0, arrived: 4_900 };
    act(&mut state, command, 6_400).unwrap();
    assert_eq!(left(&state, 6_400), [100, 5_000]);
}

#[test]
fn an_absent_host_is_waited_for_once_and_then_has_the_usual_time() {
    let mut state = invitation(Origin::Invitation);
    assert_eq!(state.decide(Command::Attend(absent(0)), at(1_999)), Ok(None));
    attend(&mut state, absent(0), 2_000);
    // A restart does not cut the wait short.
    attend(&mut state, cut_off(10_000), 10_000);
    assert_eq!(expire(&mut state.clone(), Some(0), 331_999), None);
    assert_eq!(expire(&mut state.clone(), Some(0), 332_000), Some(Outcome::ABORTED));

    attend(&mut state, here([true; 2]), 200_000);
    attend(&mut state, absent(201_000), 229_000);
    assert_eq!(expire(&mut state, None, 229_999), None);
    assert_eq!(expire(&mut state, None, 230_000), Some(Outcome::ABORTED));
}

#[test]
fn only_a_host_is_waited_for_and_never_on_a_running_clock() {
    let mut state = invitation(Origin::Challenge);
    step(&mut state, 0, 0).unwrap();
    assert_eq!(state.decide(Command::Attend(absent(0)), at(9_000)), Ok(None), "the guest");
    step(&mut state, 0, 0).unwrap();
    assert_eq!(state.decide(Command::Attend(absent(0)), at(9_000)), Ok(None), "on the clock");
    let paired = begin(Setup { time_control: TimeControl::new(5_000, 0).ok(), ..terms() });
    assert_eq!(paired.decide(Command::Attend(absent(0)), at(9_000)), Ok(None), "a seeker");
}

#[test]
fn whoever_is_kept_waiting_for_a_first_move_can_leave_at_no_cost() {
    for (seat, outcome) in [
        (Seat::Second, Outcome::ABORTED),
        (Seat::First, Outcome::lost(Seat::First, Reason::Resigned)),
    ] {
        let mut state = invitation(Origin::Invitation);
        attend(&mut state, absent(0), 2_000);
        act(&mut state, Command::Resign { seat: Some(seat) }, 3_000).unwrap();
        assert_eq!(state.outcome, Some(outcome));
    }
}
