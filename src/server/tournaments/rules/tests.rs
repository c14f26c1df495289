//! Cases that the simulation would only come upon by luck.

use super::advance::FOR_ABSENT;
use super::*;
use crate::server::time::Now;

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
        seed: None,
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
    state.obey(HOST, &Command::Begin([].into()), at(0)).unwrap();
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

/// Each entrant's rank, by number.
fn ranks(state: &Tournament) -> Vec<u32> {
    let mut ranking = state.ranking();
    ranking.sort_by_key(|own| own.number);
    ranking.iter().map(|own| own.rank).collect()
}

fn with_tallies(terms: Terms, tallies: &[Tally]) -> Tournament {
    let mut state = begun(terms, tallies.len());
    state.entrants.iter_mut().zip(tallies).for_each(|(own, &tally)| own.tally = tally);
    state
}

fn played(points: u32, legs_played: u32, legs_won: u32, thrown: u32, thought: Millis) -> Tally {
    Tally { points, legs_played, legs_won, has_moved: true, thrown, thought, ..Tally::default() }
}

#[test]
fn not_playing_never_helps() {
    let (absent, no_show) =
        (Tally::default(), Tally { lost: 1, thought: 30_000, ..Tally::default() });
    let resigner = Tally { has_moved: false, ..played(0, 2, 0, 0, 1) };
    let walkover = Tally { points: 3, won: 1, ..Tally::default() };
    let tallies =
        [absent, no_show, resigner, played(0, 2, 0, 9, 999), walkover, played(3, 2, 1, 9, 999)];
    assert_eq!(ranks(&with_tallies(terms(Some(600_000), None), &tallies)), [5, 5, 4, 3, 2, 1]);
}

#[test]
fn ties_go_to_legs_won_and_then_to_slips_and_time_for_each_leg() {
    let tallies = [
        played(3, 2, 1, 0, 1),
        played(3, 2, 2, 1, 10),
        played(3, 6, 2, 2, 99),
        played(3, 4, 2, 2, 18),
        played(3, 6, 2, 3, 27),
    ];
    assert_eq!(ranks(&with_tallies(terms(Some(600_000), None), &tallies)), [5, 4, 1, 2, 2]);
}

#[test]
fn a_round_robin_first_asks_who_of_those_level_beat_whom() {
    let tallies = [played(6, 6, 5, 0, 1), played(6, 6, 3, 3, 9), played(5, 6, 4, 0, 1)];
    let mut state = with_tallies(terms(None, Some(1)), &tallies);
    state.entrants[0].took = [(1, 1), (2, 3)].into();
    state.entrants[1].took = [(0, 3)].into();
    assert_eq!(ranks(&state), [2, 1, 3]);
}

#[test]
fn time_parts_people_and_never_engines() {
    let tallies = [10, 30, 20, 5].map(|thought| played(3, 2, 2, 0, thought));
    let mut state = with_tallies(terms(Some(600_000), None), &tallies);
    state.entrants[..2].iter_mut().for_each(|own| own.entry.engine = true);
    assert_eq!(ranks(&state), [2, 2, 4, 1]);
}

#[test]
fn removals_never_fill_a_field_and_the_latest_cannot_come_back() {
    let mut state = entered(terms(None, Some(1)), 0);
    for number in 0..300 {
        state.obey(player(number), &entry(number), at(number as Millis)).unwrap();
        state.obey(HOST, &Command::Remove(player(number)), at(number as Millis)).unwrap();
    }
    assert_eq!(state.entrants.len(), 128);
    for number in 172..300 {
        assert_eq!(state.obey(player(number), &entry(number), at(300)), Err(Refusal::Removed));
    }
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
