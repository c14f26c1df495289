//! Cases that the simulation would only come upon by luck.

use super::advance::FOR_ABSENT;
use super::*;
use crate::referee::Now;

pub const HOST: Uuid = Uuid::max();

pub fn at(ms: Millis) -> Now {
    Now { wall: ms, service: ms, resumed: 0 }
}

pub fn player(number: usize) -> Uuid {
    Uuid::from_u128(number as u128 + 1)
}

pub fn entry(number: usize) -> Command {
    let label = Label { skeleton: number.to_string().into(), ..Label::default() };
    Command::Enter(Entry { player: player(number), label, ..Entry::default() })
}

pub fn terms(duration: Option<Millis>, meetings: Option<u8>) -> Terms {
    Terms {
        host: HOST,
        format: if duration.is_some() { Format::Arena } else { Format::RoundRobin },
        kind: Kind::ALL[0],
        difficulty: None,
        clock: TimeControl::new(60_000, 0).unwrap(),
        duration,
        meetings,
        private: false,
        rated: false,
        engines: false,
        created_at: 0,
        starts_at: None,
    }
}

fn entered(terms: Terms, entrants: usize) -> Tournament {
    let mut state = Tournament::new(terms);
    (0..entrants).for_each(|number| state.obey(player(number), &entry(number), at(0)).unwrap());
    state
}

fn begun(terms: Terms, entrants: usize) -> Tournament {
    let mut state = entered(terms, entrants);
    state.obey(HOST, &Command::Begin, at(0)).unwrap();
    state
}

fn advance(state: &mut Tournament, here: &[bool], reachable_since: Millis, now: Now) {
    state.advance(&Surroundings { reports: &[], here, reachable_since, now }, Uuid::nil);
}

#[test]
fn an_arena_pairs_neighbours_in_rank_and_leaves_out_the_latest_to_come_free() {
    let mut state = begun(terms(Some(600_000), None), 5);
    for (entrant, (points, free_at)) in
        state.entrants.iter_mut().zip([(9, 1), (0, 2), (8, 3), (1, 4), (5, 5)])
    {
        (entrant.tally.points, entrant.free_at) = (points, free_at);
    }
    assert_eq!(state.pairs(&[true; 5], 9), [[0, 2], [1, 3]]);
}

#[test]
fn two_who_have_just_met_change_partners_with_another_pair() {
    let mut state = begun(terms(Some(600_000), None), 4);
    (state.entrants[2].last_opponent, state.entrants[3].last_opponent) = (Some(3), Some(2));
    assert_eq!(state.pairs(&[true; 4], 0), [[2, 0], [3, 1]]);
    assert_eq!(state.pairs(&[false, false, true, true], 0), [[2, 3]], "nobody else is there");
}

#[test]
fn ties_go_to_fewer_wins_thrown_away_and_then_to_less_time() {
    let mut state = begun(terms(Some(600_000), None), 4);
    for (entrant, (points, thrown, thought)) in
        state.entrants.iter_mut().zip([(3, 1, 1), (3, 0, 9), (3, 0, 8), (4, 5, 99)])
    {
        entrant.tally = Tally { points, thrown, thought, ..Tally::default() };
    }
    assert_eq!(state.ranking(), [3, 2, 1, 0]);
}

#[test]
fn an_outage_takes_none_of_an_arena() {
    let mut state = begun(terms(Some(20_000), None), 0);
    advance(&mut state, &[], 0, Now { wall: 9_000_000, ..at(19_999) });
    assert_eq!(state.status(), Status::Playing);
    advance(&mut state, &[], 0, at(20_000));
    assert_eq!((state.status(), state.phase.cancelled), (Status::Finished, false));
}

#[test]
fn one_begins_at_its_set_time_and_one_that_is_forgotten_expires() {
    let set = |format| Terms { starts_at: Some(WAITING_LIFE), ..format };
    let (arena, round_robin) = (terms(Some(20_000), None), terms(None, Some(1)));
    for (terms, begins) in [(set(arena), true), (set(round_robin), false), (arena, false)] {
        let mut state = entered(terms, 1);
        advance(&mut state, &[true], 0, at(WAITING_LIFE - 1));
        assert_eq!(state.status(), Status::Waiting);
        advance(&mut state, &[true], 0, at(WAITING_LIFE));
        assert_eq!((state.status() == Status::Playing, state.phase.cancelled), (begins, !begins));
    }
}

#[test]
fn a_round_robin_waits_for_the_absent_from_when_they_could_have_come() {
    let mut state = begun(terms(None, Some(2)), 2);
    advance(&mut state, &[false, false], 0, at(10 * FOR_ABSENT));
    advance(&mut state, &[true, false], 10 * FOR_ABSENT, at(11 * FOR_ABSENT - 1));
    assert_eq!(state.unpaired(), Some(2));
    advance(&mut state, &[true, false], 10 * FOR_ABSENT, at(11 * FOR_ABSENT));
    assert_eq!((state.status(), state.entrants[0].tally.points), (Status::Finished, 6));
}

#[test]
fn a_full_field_takes_another_only_when_someone_withdraws() {
    let mut state = entered(terms(None, Some(1)), 64);
    assert_eq!(state.obey(player(64), &entry(64), at(0)), Err(Refusal::Full { most: 64 }));
    for number in 64..500 {
        state.obey(player(number - 1), &Command::Withdraw, at(0)).unwrap();
        state.obey(player(number), &entry(number), at(0)).unwrap();
    }
    assert_eq!(state.entrants.len(), 64);
}
