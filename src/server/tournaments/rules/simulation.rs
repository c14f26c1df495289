//! Runs whole tournaments among people who come late, pause, fall asleep and leave, and holds each
//! to an account that is kept apart from it. A seed replays any failure.

use std::cmp::Ordering;
use std::collections::HashMap;

use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};

use super::advance::{OVERTIME, REST};
use super::tests::{HOST, at, entry, player, terms};
use super::*;
use crate::rules::Seat;
use crate::server::matches::{Duel, Showing};
use crate::server::protocol::WonBy;

const TICK: Millis = 500;

struct World {
    rng: StdRng,
    state: Tournament,
    now: Millis,
    /// By person.
    following: Vec<bool>,
    /// What the legs will report, each at its own time.
    coming: Vec<LegReport>,
    /// The account, by player.
    in_duel: HashMap<Uuid, Uuid>,
    rested_at: HashMap<Uuid, Millis>,
    last_opponent: HashMap<Uuid, Uuid>,
    tallies: HashMap<Uuid, Tally>,
    meetings: HashMap<[Uuid; 2], u8>,
    /// The points that the first took from the second.
    taken: HashMap<[Uuid; 2], u32>,
}

#[test]
fn every_tournament_ends_keeps_nobody_waiting_and_adds_up() {
    let mut duels = 0;
    for seed in 0..200 {
        let world =
            std::panic::catch_unwind(|| run(seed)).unwrap_or_else(|_| panic!("seed {seed}"));
        duels += world.meetings.values().map(|&times| u32::from(times)).sum::<u32>();
    }
    assert!(duels > 5_000, "{duels}");
}

fn run(seed: u64) -> World {
    let mut rng = StdRng::seed_from_u64(seed);
    let terms = match seed % 2 {
        0 => terms(Some(rng.random_range(20_000..400_000)), None),
        _ => terms(None, Some(rng.random_range(1..3))),
    };
    let following = vec![true; rng.random_range(3..if seed.is_multiple_of(2) { 30 } else { 10 })];
    let (coming, in_duel, rested_at, last_opponent, tallies, meetings) = Default::default();
    let state = Tournament::new(terms);
    let mut world = World {
        rng,
        state,
        now: 0,
        following,
        coming,
        in_duel,
        rested_at,
        last_opponent,
        tallies,
        meetings,
        taken: HashMap::new(),
    };
    for person in 0..world.following.len() {
        if person < 2 || world.rng.random_ratio(3, 4) {
            world.state.obey(player(person), &entry(person), at(0)).unwrap();
        }
    }
    world.state.obey(HOST, &Command::Begin([].into()), at(0)).unwrap();
    while world.state.status() == Status::Playing {
        assert!(world.now <= terms.duration.map_or(7_200_000, |duration| duration + OVERTIME));
        world.now += TICK;
        world.stir();
        world.advance();
    }
    world.check_result();
    world
}

impl World {
    fn stir(&mut self) {
        let person = self.rng.random_range(0..self.following.len());
        let (asker, command) = match self.rng.random_range(0..2_000) {
            0 => (HOST, Command::Remove(player(person))),
            1..6 => (player(person), Command::Withdraw),
            6..60 => (player(person), entry(person)),
            60..80 => return self.following[person] = false,
            80..140 => {
                self.following[person] = true;
                (player(person), Command::Return)
            }
            _ => return,
        };
        let before = self.state.clone();
        if self.state.obey(asker, &command, at(self.now)).is_err() {
            assert_eq!(self.state, before);
        }
    }

    fn is_following(&self, player: Uuid) -> bool {
        self.following[player.as_u128() as usize - 1]
    }

    fn advance(&mut self) {
        let now = self.now;
        let reports = Vec::from_iter(self.coming.iter().copied().filter(|report| report.at <= now));
        // Some are delivered again.
        self.coming.retain(|report| report.at > now || self.rng.random_ratio(1, 10));
        let here = Vec::from_iter(
            self.state.entrants.iter().map(|own| self.is_following(own.entry.player)),
        );
        let around =
            Surroundings { reports: &reports, here: &here, reachable_since: 0, now: at(now) };
        let step = self.state.advance(&around, || Uuid::from_u128(self.rng.random()));
        reports.iter().for_each(|report| self.hear(report));
        for counted in step.counted.iter().filter(|counted| counted.last_leg.is_none()) {
            let state_of = |own| self.state.entrants[self.state.number_of(own).unwrap()].state;
            let winner = Seat::BOTH
                .into_iter()
                .find(|seat| state_of(counted.players[seat.index()]) == Participation::Active);
            self.meet(counted.players);
            self.count(
                counted.players,
                Duel { winner, by: WonBy::Forfeit, sides: Default::default() },
            );
        }
        // No duel could finish once the arena's last third, or last 30 s, has begun.
        let is_open =
            self.state.terms.duration.is_none_or(|all| now < (all - 30_000).max(all - all / 3));
        assert!(is_open || step.paired.is_empty());
        let (free, mut left) = (self.free(), self.free());
        let first = free
            .iter()
            .copied()
            .filter(|&a| free.iter().any(|&b| self.fit(a, b)))
            .map(|own| self.free_at(own))
            .min();
        for pairing in &step.paired {
            let players @ [a, b] = pairing.players.map(|own| own.player().unwrap());
            assert!(left.contains(&a) && left.contains(&b) && self.fit(a, b));
            left.retain(|own| !players.contains(own));
        }
        if is_open && self.state.status() == Status::Playing {
            assert!(
                !left.iter().any(|&a| left.iter().any(|&b| self.fit(a, b))),
                "two are kept waiting"
            );
            let paired = free.iter().filter(|own| !left.contains(own));
            assert_eq!(
                paired.map(|&own| self.free_at(own)).min(),
                first,
                "the longest wait goes on"
            );
        }
        step.paired.iter().for_each(|pairing| self.play(pairing));
    }

    fn active(&self) -> impl Iterator<Item = Uuid> {
        let active = self.state.entrants.iter().filter(|own| own.state == Participation::Active);
        active.map(|own| own.entry.player)
    }

    fn free(&self) -> Vec<Uuid> {
        let has_rested = |own: &Uuid| self.rested_at.get(own).is_none_or(|&at| at <= self.now);
        let is_idle = |own: &Uuid| self.is_following(*own) && !self.in_duel.contains_key(own);
        self.active().filter(is_idle).filter(has_rested).collect()
    }

    fn free_at(&self, player: Uuid) -> Millis {
        self.state.entrants[self.state.number_of(player).unwrap()].free_at
    }

    fn fit(&self, a: Uuid, b: Uuid) -> bool {
        let about =
            self.active().filter(|own| self.is_following(*own) || self.in_duel.contains_key(own));
        let have_just_met =
            [(a, b), (b, a)].iter().any(|(own, other)| self.last_opponent.get(own) == Some(other));
        a != b
            && match self.state.terms.meetings {
                Some(times) => self.meetings.get(&[a.min(b), a.max(b)]).unwrap_or(&0) < &times,
                None => !have_just_met || about.count() == 2,
            }
    }

    fn meet(&mut self, [a, b]: [Uuid; 2]) {
        *self.meetings.entry([a.min(b), a.max(b)]).or_default() += 1;
    }

    /// Decides how a duel will go, and when.
    fn play(&mut self, &Pairing { duel, players, .. }: &Pairing) {
        let players @ [a, b] = players.map(|own| own.player().unwrap());
        self.meet(players);
        self.in_duel.extend([(a, duel), (b, duel)]);
        self.last_opponent.extend([(a, b), (b, a)]);
        let rng = &mut self.rng;
        let (winner, is_split) = (Seat::BOTH[rng.random_range(0..2)], rng.random());
        let (by, missing) = match rng.random_range(0..20) {
            0 => (WonBy::Forfeit, [true; 2]),
            1 => (WonBy::Forfeit, Seat::BOTH.map(|seat| seat != winner)),
            _ => (if is_split { WonBy::Time } else { WonBy::Wins }, [false; 2]),
        };
        let sides = Seat::BOTH.map(|seat| Showing {
            legs_played: if missing[seat.index()] { 0 } else { 2 },
            has_moved: !missing[seat.index()],
            legs_won: if is_split { 1 } else { 2 * u32::from(seat == winner) },
            thought: rng.random_range(0..20_000),
            thrown: rng.random_range(0..2),
            missing: missing[seat.index()],
        });
        let result =
            Some(Duel { winner: Some(winner).filter(|_| missing != [true; 2]), by, sides });
        let length =
            if rng.random_ratio(1, 50) { 200_000 } else { rng.random_range(4_000..40_000) };
        let begun = LegReport {
            duel,
            leg: Uuid::from_u128(rng.random()),
            players,
            result: None,
            at: self.now + length / 2,
        };
        self.coming.extend([begun, LegReport { result, at: self.now + length, ..begun }]);
    }

    fn hear(&mut self, &LegReport { duel, players, result, at, .. }: &LegReport) {
        let Some(result) = result.filter(|_| self.in_duel.get(&players[0]) == Some(&duel)) else {
            return;
        };
        for (own, side) in players.into_iter().zip(result.sides) {
            self.in_duel.remove(&own);
            self.rested_at.insert(own, at + REST);
            if side.missing && self.state.terms.format == Format::Arena {
                assert!(self.active().all(|active| active != own), "a no-show plays on");
            }
        }
        self.count(players, result);
    }

    fn count(&mut self, players: [Uuid; 2], duel: Duel) {
        for seat in Seat::BOTH {
            let (tally, side) =
                (self.tallies.entry(players[seat.index()]).or_default(), duel.sides[seat.index()]);
            let before = tally.points;
            match duel.winner == Some(seat) {
                true => (tally.won, tally.points) = (tally.won + 1, tally.points + 3),
                false => {
                    (tally.lost, tally.points) =
                        (tally.lost + 1, tally.points + u32::from(side.legs_won > 0))
                }
            }
            let pair = [players[seat.index()], players[seat.other().index()]];
            *self.taken.entry(pair).or_default() += tally.points - before;
            tally.legs_played += side.legs_played;
            tally.legs_won += side.legs_won;
            tally.has_moved |= side.has_moved;
            tally.thrown += side.thrown;
            tally.thought += side.thought;
        }
    }

    /// The rules of the table, from the account alone. Greater is better.
    fn compare(&self, a: usize, b: usize) -> Ordering {
        let player = |number: usize| self.state.entrants[number].entry.player;
        let tally = |number| self.tallies.get(&player(number)).copied().unwrap_or_default();
        let among_level = |own: usize| -> u32 {
            let level =
                self.state.field().filter(|&other| tally(other).points == tally(own).points);
            let level = level.filter(|_| self.state.terms.format == Format::RoundRobin);
            level.filter_map(|other| self.taken.get(&[player(own), player(other)])).sum()
        };
        let (x, y) = (tally(a), tally(b));
        let (x_legs, y_legs) = (Millis::from(x.legs_played), Millis::from(y.legs_played));
        (x.points.cmp(&y.points))
            .then((x_legs > 0).cmp(&(y_legs > 0)))
            .then(among_level(a).cmp(&among_level(b)))
            .then(x.legs_won.cmp(&y.legs_won))
            .then((Millis::from(y.thrown) * x_legs).cmp(&(Millis::from(x.thrown) * y_legs)))
            .then((y.thought * x_legs).cmp(&(x.thought * y_legs)))
    }

    fn check_result(&self) {
        let Tournament { terms, entrants, .. } = &self.state;
        for entrant in entrants {
            assert_eq!(
                entrant.tally,
                self.tallies.get(&entrant.entry.player).copied().unwrap_or_default()
            );
        }
        let ranking = self.state.ranking();
        for (place, &Ranked { rank, number }) in ranking.iter().enumerate() {
            let is_ahead = |other: &&Ranked| self.compare(other.number, number).is_gt();
            assert_eq!(rank as usize, 1 + ranking.iter().filter(is_ahead).count());
            assert!(rank as usize <= place + 1);
        }
        if let Some(times) = terms.meetings {
            assert_eq!(self.meetings.len(), entrants.len() * (entrants.len() - 1) / 2);
            assert!(self.meetings.values().all(|&met| met == times) && self.in_duel.is_empty());
        } else if let Some(duration) = terms.duration {
            assert!(self.now >= duration + if self.in_duel.is_empty() { 0 } else { OVERTIME });
        }
    }
}
