//! What a tournament does unasked: it begins, counts duels, pairs and ends.

use uuid::Uuid;

use super::{Entrant, Playing, Tournament};
use crate::rules::Seat;
use crate::server::matches::{Duel, Occupant, Showing};
use crate::server::protocol::Participation::{Active, Away, Left};
use crate::server::protocol::{Format, Status, WonBy};
use crate::server::time::{Millis, Now};

/// Between two duels, to read the result. In an arena engines rest too, so that they get no more
/// duels for it.
pub(super) const REST: Millis = 2_000;
/// No duel begins this near an arena's end, or in its last third if that is shorter.
const TOO_LATE: Millis = 30_000;
/// How long duels under way at the end still count.
pub(super) const OVERTIME: Millis = 120_000;
/// How long a round robin with nothing else to play waits for the absent. With nobody there at all,
/// it is likelier that the room's network is down.
pub(super) const FOR_ABSENT: Millis = 30_000;
const FOR_ANYONE: Millis = 600_000;
/// Duels begun or forfeited in one step, so that no move queues behind a long transaction.
pub(super) const MOST_AT_ONCE: usize = 100;

/// News of a duel, from the leg that is named.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LegReport {
    pub duel: Uuid,
    pub leg: Uuid,
    /// By that leg's seats.
    pub players: [Uuid; 2],
    /// `None` when the leg has only begun.
    pub result: Option<Duel>,
    /// In service time.
    pub at: Millis,
}

/// What a node knows of a tournament besides its state.
pub struct Surroundings<'a> {
    pub reports: &'a [LegReport],
    /// By entrant: whether they follow it through any node.
    pub here: &'a [bool],
    /// The service time since which entrants have been able to reach this node.
    pub reachable_since: Millis,
    pub now: Now,
}

/// What must be stored along with the new state.
#[derive(Debug, Default)]
pub struct Step {
    pub paired: Vec<Pairing>,
    pub counted: Vec<Counted>,
}

#[derive(Clone, Copy, Debug)]
pub struct Pairing {
    pub duel: Uuid,
    pub players: [Occupant; 2],
    /// In a round robin: how often they have met before.
    pub meeting: u8,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Counted {
    pub duel: Uuid,
    /// `None` if it was forfeited before it began.
    pub last_leg: Option<Uuid>,
    pub players: [Uuid; 2],
    pub winner: Option<Seat>,
    pub by: WonBy,
    pub points: [u32; 2],
}

impl Step {
    /// Whether more may be due at once.
    pub fn is_full(&self) -> bool {
        self.paired.len() + self.counted.len() >= MOST_AT_ONCE
    }
}

impl Tournament {
    pub fn advance(&mut self, around: &Surroundings, mut new_id: impl FnMut() -> Uuid) -> Step {
        let (mut step, now) = (Step::default(), around.now);
        if self.status() == Status::Waiting
            && now.wall >= self.terms.due()
            && (self.terms.starts_at.is_none() || self.begin(now).is_err())
        {
            self.finish(true, now);
        }
        if self.status() != Status::Playing {
            return step;
        }
        step.counted.extend(around.reports.iter().filter_map(|report| self.hear(report)));
        if self.is_pairing(now) {
            self.give_up_on_absent(around);
            for pair in self.walkovers() {
                step.counted.push(self.forfeit(pair, new_id()));
            }
            for pair in self.pairs(around.here, now.service) {
                step.paired.push(self.seat(pair, new_id()));
            }
        }
        let past_end = self.phase.closes_at.map(|at| now.service - at).filter(|&past| past >= 0);
        let is_played = past_end.is_some() || self.unpaired() == Some(0);
        if (is_played && self.duels_under_way() == 0) || past_end >= Some(OVERTIME) {
            self.finish(false, now);
        }
        step
    }

    /// Whether new duels may begin.
    pub fn is_pairing(&self, now: Now) -> bool {
        let margin = self.terms.duration.map_or(0, |duration| TOO_LATE.min(duration / 3));
        self.status() == Status::Playing
            && self.phase.closes_at.is_none_or(|at| now.service < at - margin)
    }

    /// A report of a duel that is not under way has been heard before.
    fn hear(
        &mut self,
        &LegReport { duel, leg, players, result, at }: &LegReport,
    ) -> Option<Counted> {
        let is_in_it =
            |&number: &usize| self.entrants[number].playing.is_some_and(|own| own.duel == duel);
        let mut found = (0..self.entrants.len()).filter(is_in_it);
        let mut pair = [found.next()?, found.next()?];
        // Either entry may have been taken from its player since the duel began.
        let [first, second] = pair.map(|number| self.entrants[number].entry.player);
        if first == players[1] || second == players[0] {
            pair.reverse();
        }
        for (number, seat) in pair.into_iter().zip(Seat::BOTH) {
            let entrant = &mut self.entrants[number];
            entrant.playing = result.is_none().then_some(Playing { duel, leg });
            let is_tireless = entrant.entry.engine && self.terms.format == Format::RoundRobin;
            entrant.free_at = if is_tireless { at } else { at + REST };
            let is_missing = result.is_some_and(|duel| duel.sides[seat.index()].missing);
            if is_missing && entrant.state == Active && self.terms.format == Format::Arena {
                entrant.state = Away;
            }
        }
        Some(self.count(pair, duel, Some(leg), result?))
    }

    fn count(
        &mut self,
        pair: [usize; 2],
        duel: Uuid,
        last_leg: Option<Uuid>,
        result: Duel,
    ) -> Counted {
        let points = Seat::BOTH.map(|seat| {
            let (has_won, side) = (result.winner == Some(seat), result.sides[seat.index()]);
            let is_drawn = result.by == WonBy::Draw;
            let points = if has_won { 3 } else { side.legs_won.min(1) + u32::from(is_drawn) };
            let Entrant { tally, took, .. } = &mut self.entrants[pair[seat.index()]];
            if self.terms.format == Format::RoundRobin && points > 0 {
                *took.entry(pair[seat.other().index()]).or_default() += points;
            }
            tally.points += points;
            tally.won += u32::from(has_won);
            tally.drawn += u32::from(is_drawn);
            tally.lost += u32::from(!has_won && !is_drawn);
            tally.legs_played += side.legs_played;
            tally.legs_won += side.legs_won;
            tally.has_moved |= side.has_moved;
            tally.thrown += side.thrown;
            tally.thought += side.thought;
            points
        });
        let players = pair.map(|number| self.entrants[number].entry.player);
        Counted { duel, last_leg, players, winner: result.winner, by: result.by, points }
    }

    fn forfeit(&mut self, pair: [usize; 2], duel: Uuid) -> Counted {
        self.note_meeting(pair);
        let stays = |seat: &Seat| self.entrants[pair[seat.index()]].state == Active;
        let (winner, sides) = (Seat::BOTH.into_iter().find(stays), [Showing::default(); 2]);
        self.count(pair, duel, None, Duel { winner, by: WonBy::Forfeit, sides })
    }

    fn seat(&mut self, pair @ [first, second]: [usize; 2], duel: Uuid) -> Pairing {
        let meeting = self.entrants[first].met.get(second).copied().unwrap_or(0);
        self.note_meeting(pair);
        let players = [(first, second), (second, first)].map(|(own, other)| {
            let entrant = &mut self.entrants[own];
            entrant.playing = Some(Playing { duel, leg: duel });
            entrant.last_opponent = Some(other);
            Occupant::Player { id: entrant.entry.player, engine: entrant.entry.engine }
        });
        Pairing { duel, players, meeting }
    }

    fn note_meeting(&mut self, [first, second]: [usize; 2]) {
        for (own, other) in [(first, second), (second, first)] {
            if let Some(met) = self.entrants[own].met.get_mut(other) {
                *met += 1;
            }
        }
    }

    /// A round robin that only the absent are holding up goes on without them.
    fn give_up_on_absent(&mut self, around: &Surroundings) {
        let Some(meetings) = self.terms.meetings else { return };
        let last_played = self.entrants.iter().map(|own| own.free_at).max().unwrap_or(0);
        let patience = if around.here.contains(&true) { FOR_ABSENT } else { FOR_ANYONE };
        let now = around.now.service;
        if self.duels_under_way() > 0
            || now < last_played.max(around.reachable_since) + patience
            || !self.pairs(around.here, now).is_empty()
        {
            return;
        }
        for (entrant, &is_here) in self.entrants.iter_mut().zip(around.here) {
            if entrant.state == Active && !is_here && entrant.met.iter().any(|&met| met < meetings)
            {
                entrant.state = Left;
            }
        }
    }
}
