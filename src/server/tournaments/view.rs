//! From a stored tournament to what clients see.

use std::cell::OnceCell;
use std::collections::HashMap;
use std::time::Duration;

use uuid::Uuid;

use super::rules::{Entry, Phase, Ranked};
use super::store::TournamentRecord;
use super::{Entrant, Heading};
use crate::server::matches::{masked, player};
use crate::server::node::{Client, Name, View};
use crate::server::protocol::{
    Message, Player, Problem, Standing, Status, TournamentSummary, TournamentView,
};
use crate::server::time::Now;
use crate::solver::Difficulty;

pub const MOST_STANDINGS: usize = 100;
const MOST_BOARDS: usize = 6;

/// `is_inside` is false for a reader outside the class whose tournament this is.
pub fn summary(heading: &Heading, is_inside: bool) -> TournamentSummary {
    let Heading { id, code, class, class_code, title, host, terms, phase, entrants, .. } =
        heading.clone();
    TournamentSummary {
        id,
        code,
        for_class: class.is_some(),
        class: class.filter(|_| is_inside),
        class_code: class_code.filter(|_| is_inside),
        title: title.filter(|_| is_inside),
        host: player(host.id, &host.name, host.account),
        format: terms.format,
        kind: terms.kind,
        difficulty: terms.difficulty.map(Difficulty::decisions),
        clock: terms.clock,
        duration_ms: terms.duration,
        meetings: terms.meetings,
        private: terms.private,
        rated: terms.rated,
        engines: terms.engines,
        has_exam: terms.seed.is_some(),
        status: phase.status(),
        cancelled: phase.cancelled,
        entrants,
        starts_at: terms.starts_at,
        began_at: phase.began_at,
        ended_at: phase.ended_at,
    }
}

/// `hidden` is the class whose tournament this is, if the reader is outside it.
pub fn entrant(number: usize, entrant: &Entrant, hidden: Option<Uuid>) -> Player {
    let Entry { player: id, ref label, account, .. } = entrant.entry;
    let id = hidden.map_or(id, |class| masked(class, id));
    match (entrant.has_standing(), hidden) {
        (false, _) => player(id, &Name::Removed, false),
        (true, Some(_)) => player(id, &Name::Pupil(Some(number as u32)), false),
        _ => player(id, &Name::from_columns(label.name.clone(), label.guest_number), account),
    }
}

/// A tournament at one instant. It is ranked once, however many are sent it.
pub struct Table<'a> {
    record: &'a TournamentRecord,
    now: Now,
    outage: bool,
    ranking: OnceCell<Vec<Ranked>>,
    places: OnceCell<HashMap<Uuid, Ranked>>,
}

impl<'a> Table<'a> {
    pub fn new(record: &'a TournamentRecord, now: Now, outage: bool) -> Self {
        let (ranking, places) = Default::default();
        Self { record, now, outage, ranking, places }
    }

    pub fn class(&self) -> Option<Uuid> {
        self.record.heading.class
    }

    pub fn phase(&self) -> Phase {
        self.record.state.phase
    }

    /// What changes without a step: whether duels still begin, and whether time stands still.
    pub fn timing(&self) -> [bool; 2] {
        [self.record.state.is_pairing(self.now), self.outage]
    }

    fn ranking(&self) -> &[Ranked] {
        self.ranking.get_or_init(|| self.record.state.ranking())
    }

    /// The rank is 0 for someone who has been removed.
    fn find(&self, player: Option<Uuid>) -> Option<Ranked> {
        let entrants = &self.record.state.entrants;
        let places = self.places.get_or_init(|| {
            let all = (0..entrants.len()).map(|number| Ranked { rank: 0, number });
            let all = all.chain(self.ranking().iter().copied());
            all.map(|own| (entrants[own.number].entry.player, own)).collect()
        });
        places.get(&player?).copied()
    }

    pub fn leg_of(&self, player: Option<Uuid>) -> Option<Uuid> {
        Some(self.record.state.entrants[self.find(player)?.number].playing?.leg)
    }

    pub fn standings(&self, from: usize, is_inside: bool) -> impl Iterator<Item = Standing> {
        self.ranking().iter().skip(from).map(move |&own| self.standing(own, is_inside))
    }

    /// With `count` standings, after the first `from`.
    pub fn view(&self, from: usize, count: usize, is_inside: bool) -> TournamentView {
        let (TournamentRecord { heading, state }, now) = (self.record, self.now);
        let (status, pairing) = (state.status(), state.is_pairing(now));
        let (playing, mut boards) = (state.duels_under_way(), Vec::new());
        for own in self.ranking().iter().filter_map(|own| state.entrants[own.number].playing) {
            if boards.len() < MOST_BOARDS && !boards.contains(&own.leg) {
                boards.push(own.leg);
            }
        }
        let starts_at = state.terms.starts_at.filter(|_| status == Status::Waiting);
        let closes_at =
            state.terms.duration.and(state.phase.closes_at).filter(|_| status == Status::Playing);
        let end = from.saturating_add(count);
        TournamentView {
            summary: summary(heading, is_inside),
            seq: heading.seq,
            starts_in_ms: starts_at.map(|at| (at - now.wall).max(0)),
            remaining_ms: closes_at.map(|at| (at - now.service).max(0)),
            outage: self.outage,
            pairing,
            playing: playing as u32,
            duels_left: state.unpaired().map(|left| (playing + left * usize::from(pairing)) as u32),
            boards,
            standings: self.standings(from, is_inside).take(count).collect(),
            next: (end < self.ranking().len()).then(|| end.to_string()),
            you: None,
        }
    }

    fn standing(&self, Ranked { rank, number }: Ranked, is_inside: bool) -> Standing {
        let own @ Entrant { entry, state, tally, playing, .. } =
            &self.record.state.entrants[number];
        Standing {
            rank,
            player: entrant(number, own, self.class().filter(|_| !is_inside)),
            exam: own.exam,
            points: tally.points,
            won: tally.won,
            drawn: tally.drawn,
            lost: tally.lost,
            legs_played: tally.legs_played,
            legs_won: tally.legs_won,
            thrown: tally.thrown,
            time_ms: tally.thought,
            state: *state,
            engine: entry.engine,
            leg: playing.map(|own| own.leg),
        }
    }
}

impl View for Table<'_> {
    /// How many standings, if not the most.
    type Options = Option<u32>;
    /// That, and whether the reader is inside any class that it belongs to.
    type Cut = (usize, bool);

    const NAME: &'static str = "tournament";
    /// So a node sends no more for a large field than for one of a hundred.
    const PACE: Duration = Duration::from_millis(250);
    const PACE_OF_ALL: Duration = Duration::from_millis(2);
    const PER_SOCKET: usize = 16;

    fn cut(&self, client: &Client, top: &Option<u32>, _: bool) -> Result<Self::Cut, Problem> {
        Ok((
            top.map_or(MOST_STANDINGS, |top| MOST_STANDINGS.min(top as usize)),
            client.may_see(self.class()),
        ))
    }

    fn whole(&self, &(top, is_inside): &Self::Cut) -> Message {
        Message::Tournament(Box::new(self.view(0, top, is_inside)))
    }

    fn you(&self, client: &Client) -> Option<String> {
        let own = self.find(client.player_id()).filter(|_| client.may_see(self.class()))?;
        serde_json::to_string(&self.standing(own, true)).ok()
    }
}
