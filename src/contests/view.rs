//! From a stored tournament to what clients see.

use std::cell::OnceCell;
use std::collections::HashMap;

use uuid::Uuid;

use crate::matches::view::player;
use crate::protocol::{Message, Player, Standing, Text, TournamentSummary, TournamentView};
use crate::referee::tournament::{Entrant, Entry, Phase};
use crate::referee::{Now, Status};
use crate::solver::Difficulty;
use crate::store::{Heading, Name, TournamentRecord};

pub const MOST_STANDINGS: usize = 100;
const MOST_BOARDS: usize = 6;

pub fn summary(heading: &Heading) -> TournamentSummary {
    let Heading { id, code, class, title, host, terms, phase, entrants, .. } = heading.clone();
    TournamentSummary {
        id,
        code,
        class,
        title,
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
        status: phase.status(),
        cancelled: phase.cancelled,
        entrants,
        starts_at: terms.starts_at,
        began_at: phase.began_at,
        ended_at: phase.ended_at,
    }
}

pub fn entrant(Entry { player: id, label, account, .. }: &Entry) -> Player {
    player(*id, &Name::from_columns(label.name.clone(), label.guest_number), *account)
}

/// A tournament at one instant. It is ranked and serialised once, however many are sent it.
pub struct Table<'a> {
    record: &'a TournamentRecord,
    now: Now,
    outage: bool,
    ranking: OnceCell<Vec<usize>>,
    /// Each player's rank and number.
    places: OnceCell<HashMap<Uuid, (usize, usize)>>,
    /// By how many standings it has.
    texts: HashMap<usize, Text>,
}

impl<'a> Table<'a> {
    pub fn new(record: &'a TournamentRecord, now: Now, outage: bool) -> Self {
        let (ranking, places, texts) = Default::default();
        Self { record, now, outage, ranking, places, texts }
    }

    pub fn phase(&self) -> Phase {
        self.record.state.phase
    }

    /// What changes without a step: whether duels still begin, and whether time stands still.
    pub fn timing(&self) -> [bool; 2] {
        [self.record.state.is_pairing(self.now), self.outage]
    }

    fn ranking(&self) -> &[usize] {
        self.ranking.get_or_init(|| self.record.state.ranking())
    }

    /// With their rank, which is 0 for someone who has been removed.
    fn find(&self, player: Option<Uuid>) -> Option<(usize, &Entrant)> {
        let entrants = &self.record.state.entrants;
        let places = self.places.get_or_init(|| {
            let ranked = (1..).zip(self.ranking().iter().copied());
            let all = (0..entrants.len()).map(|number| (0, number)).chain(ranked);
            all.map(|place| (entrants[place.1].entry.player, place)).collect()
        });
        places.get(&player?).map(|&(rank, number)| (rank, &entrants[number]))
    }

    pub fn leg_of(&self, player: Option<Uuid>) -> Option<Uuid> {
        Some(self.find(player)?.1.playing?.leg)
    }

    pub fn standings(&self, from: usize) -> impl Iterator<Item = Standing> {
        let ranked = (1..).zip(self.ranking()).skip(from);
        ranked.map(|(rank, &number)| standing(rank, &self.record.state.entrants[number]))
    }

    /// With `count` standings, after the first `from`.
    pub fn view(&self, from: usize, count: usize) -> TournamentView {
        let (TournamentRecord { heading, state }, now) = (self.record, self.now);
        let (status, pairing) = (state.status(), state.is_pairing(now));
        let (playing, mut boards) = (state.duels_under_way(), Vec::new());
        for own in self.ranking().iter().filter_map(|&number| state.entrants[number].playing) {
            if boards.len() < MOST_BOARDS && !boards.contains(&own.leg) {
                boards.push(own.leg);
            }
        }
        let starts_at = state.terms.starts_at.filter(|_| status == Status::Waiting);
        let closes_at =
            state.terms.duration.and(state.phase.closes_at).filter(|_| status == Status::Playing);
        let end = from.saturating_add(count);
        TournamentView {
            summary: summary(heading),
            seq: heading.seq,
            starts_in_ms: starts_at.map(|at| (at - now.wall).max(0)),
            remaining_ms: closes_at.map(|at| (at - now.service).max(0)),
            outage: self.outage,
            pairing,
            playing: playing as u32,
            duels_left: state.unpaired().map(|left| (playing + left * usize::from(pairing)) as u32),
            boards,
            standings: self.standings(from).take(count).collect(),
            next: (end < self.ranking().len()).then(|| end.to_string()),
            you: None,
        }
    }

    /// The `tournament` message for a player's socket.
    pub fn message(&mut self, top: usize, player: Option<Uuid>) -> Text {
        if !self.texts.contains_key(&top) {
            self.texts.insert(top, Message::Tournament(Box::new(self.view(0, top))).encode());
        }
        let shared = &self.texts[&top];
        let Some((rank, entrant)) = self.find(player) else { return shared.clone() };
        let you = serde_json::to_string(&standing(rank, entrant)).expect("it has only string keys");
        [&shared[..shared.len() - 1], ",\"you\":", &you, "}"].concat().into()
    }
}

fn standing(rank: usize, Entrant { entry, state, tally, playing, .. }: &Entrant) -> Standing {
    Standing {
        rank: rank as u32,
        player: entrant(entry),
        points: tally.points,
        won: tally.won,
        lost: tally.lost,
        legs_won: tally.legs_won,
        thrown: tally.thrown,
        time_ms: tally.thought,
        state: *state,
        engine: entry.engine,
        leg: playing.map(|own| own.leg),
    }
}
