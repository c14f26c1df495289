//! Leaving is never a way out, and never a trap.

use super::*;
use crate::server::protocol::{Cause, Outcome};
use crate::server::time::Now;

fn rated(moves: usize) -> Match {
    let mut state = begin(Setup { rated: true, ..terms() });
    (0..moves).for_each(|_| step(&mut state, 0, 0).unwrap());
    state
}

#[test]
fn three_days_without_a_move_lose_a_rated_match_that_has_got_going() {
    assert_eq!(expire(&mut rated(3), None, 3 * DAY - 1), None);
    let lost = Outcome::lost(Seat::Second, Reason::Abandoned);
    assert_eq!(expire(&mut rated(3), None, 3 * DAY), Some(lost));
    assert_eq!(expire(&mut rated(1), None, 3 * DAY), Some(Outcome::ABORTED));
}

#[test]
fn a_long_outage_leaves_a_day_to_move_but_not_for_ever() {
    let ends = |wall, resumed| {
        let now = Now { wall, service: 0, resumed };
        rated(2).decide(Command::Expire(Attendance::default()), now).unwrap().is_some()
    };
    assert!(!ends(6 * DAY - 1, 5 * DAY) && ends(6 * DAY, 5 * DAY));
    assert!(ends(30 * DAY, 30 * DAY));
}

#[test]
fn a_player_who_has_gone_loses_unless_the_match_had_not_got_going() {
    for (moves, outcome) in
        [(1, Outcome::ABORTED), (2, Outcome::lost(Seat::Second, Reason::Abandoned))]
    {
        let mut state = rated(moves);
        for _ in 0..2 {
            act(&mut state, Command::Remove { seat: Seat::Second }, 0).unwrap();
        }
        assert_eq!((state.outcome, state.cause), (Some(outcome), Some(Cause::PlayerGone)));
    }
}

#[test]
fn cancelling_never_resigns() {
    let cancel = Command::Cancel { seat: Some(Seat::First) };
    assert_eq!(act(&mut rated(0), cancel, 0), Err(Refusal::AlreadyStarted));
    let mut waiting = begin(Setup { seats: [person(1), None], ..terms() });
    assert_eq!(act(&mut waiting, Command::Cancel { seat: None }, 0), Err(Refusal::NotHost));
    act(&mut waiting, cancel, 0).unwrap();
    assert_eq!((waiting.outcome, waiting.cause), (Some(Outcome::ABORTED), Some(Cause::Cancelled)));
}
