//! Reading duels and tournaments straight from the store, without waking their tasks.

use std::collections::HashMap;

use uuid::Uuid;

use super::rules::Counted;
use super::store::{Listed, TournamentRecord};
use super::view::{MOST_STANDINGS, Table};
use super::{Tournaments, view};
use crate::catalogue::say;
use crate::rules::Seat;
use crate::server::matches::{Duel, masked, player};
use crate::server::node::{Caller, Name, OwnClasses, Payer};
use crate::server::protocol::{
    Code, CountedDuel, DuelPage, DuelQuery, DuelResult, DuelView, Player, Problem, Standing,
    Status, TournamentPage, TournamentQuery, TournamentView, WonBy,
};

const TOURNAMENTS_PER_PAGE: u32 = 20;
const DUELS_PER_PAGE: u32 = 500;

impl Tournaments {
    pub async fn duel(&self, id: &str, reader: &OwnClasses) -> Result<DuelView, Problem> {
        let missing = || Problem::new(Code::NoSuchDuel, say!("error.no_such_duel"));
        let id = id.parse().map_err(|_| missing())?;
        let first = self.matches.store.load(id).await?;
        let first = first.filter(|own| own.state.duel_id(id) == Some(id)).ok_or_else(missing)?;
        let (hidden, first) = (reader.hidden(first.class()), first.state);
        let (players, mut duel) = (first.players(), first.duel());
        if let Some(next) = first.next_leg {
            let second = self.matches.store.load(next).await?.ok_or_else(missing)?.state;
            duel = second
                .duel()
                .map(|own| if second.players() == players { own } else { own.swapped() });
        }
        let players = players.map(|own| own.map(|id| hidden.map_or(id, |class| masked(class, id))));
        Ok(DuelView {
            id,
            players,
            legs: [id].into_iter().chain(first.next_leg).collect(),
            result: duel.map(|Duel { winner, by, .. }| result(players, winner, by)),
        })
    }

    pub async fn tournament(
        &self,
        named: &str,
        cursor: Option<String>,
        from: &Payer,
        reader: &OwnClasses,
    ) -> Result<TournamentView, Problem> {
        let (skipped, record) = (parse_cursor(cursor, 0)?, self.find(named, from).await?);
        Ok(self.table(&record).view(skipped, MOST_STANDINGS, reader.may_see(record.heading.class)))
    }

    pub async fn standings(
        &self,
        named: &str,
        from: &Payer,
        reader: &OwnClasses,
    ) -> Result<Vec<Standing>, Problem> {
        let record = self.find(named, from).await?;
        Ok(self.table(&record).standings(0, reader.may_see(record.heading.class)).collect())
    }

    pub async fn duels(
        &self,
        named: &str,
        query: DuelQuery,
        from: &Payer,
        reader: &OwnClasses,
    ) -> Result<DuelPage, Problem> {
        let mut record = self.find(named, from).await?;
        let (id, hidden) = (record.heading.id, reader.hidden(record.heading.class));
        // An outsider asks by the id that they were shown.
        let mut players = record.state.entrants.iter().map(|own| own.entry.player);
        let unmasked =
            hidden.and_then(|class| players.find(|&own| Some(masked(class, own)) == query.player));
        let (asked, below) = (unmasked.or(query.player), query.cursor.unwrap_or(Uuid::max()));
        let mut duels = self.store.counted_duels(id, asked, below, DUELS_PER_PAGE + 1).await?;
        let next = cut(&mut duels, DUELS_PER_PAGE, |own| own.duel);
        // Someone may have entered and played since.
        if let Some(mut news) = self.store.tournament_news(id, record.heading.seq).await? {
            record.take_in(&mut news);
        }
        let entrants = &record.state.entrants;
        let numbers: HashMap<_, _> = entrants.iter().map(|own| own.entry.player).zip(0..).collect();
        let name = |id| match numbers.get(&id) {
            // Whoever asks by a real id has it already.
            Some(&at) if query.player == Some(id) => {
                Player { id, ..view::entrant(at, &entrants[at], hidden) }
            }
            Some(&at) => view::entrant(at, &entrants[at], hidden),
            None => player(hidden.map_or(id, |class| masked(class, id)), &Name::Removed, false),
        };
        let show = |Counted { duel, last_leg, players, winner, by, points }| {
            let mut legs = Vec::from_iter(last_leg.into_iter().flat_map(|last| [duel, last]));
            legs.dedup();
            let players = players.map(name);
            let result = result(players.each_ref().map(|own| Some(own.id)), winner, by);
            CountedDuel { id: duel, players, legs, result, points }
        };
        Ok(DuelPage { duels: duels.into_iter().map(show).collect(), next })
    }

    pub async fn public(&self, query: TournamentQuery) -> Result<TournamentPage, Problem> {
        let statuses = query.status.map_or([Status::Waiting, Status::Playing], |own| [own; 2]);
        self.list(Listed::Public(statuses), query.cursor, &OwnClasses::default()).await
    }

    pub async fn own(
        &self,
        who: &Caller,
        cursor: Option<String>,
    ) -> Result<TournamentPage, Problem> {
        self.list(Listed::Own(who.id()), cursor, &who.classes).await
    }

    async fn list(
        &self,
        listed: Listed,
        cursor: Option<String>,
        reader: &OwnClasses,
    ) -> Result<TournamentPage, Problem> {
        let below = parse_cursor(cursor, Uuid::max())?;
        let mut found = self.store.tournaments(listed, below, TOURNAMENTS_PER_PAGE + 1).await?;
        let next = cut(&mut found, TOURNAMENTS_PER_PAGE, |own| own.id);
        let summaries = found.iter().map(|own| view::summary(own, reader.may_see(own.class)));
        Ok(TournamentPage { tournaments: summaries.collect(), next })
    }

    pub(super) async fn find(
        &self,
        named: &str,
        from: &Payer,
    ) -> Result<TournamentRecord, Problem> {
        let id = self.node.resolve(named, from).await?;
        let id = id.ok_or_else(Problem::no_such_tournament)?;
        self.store.browse_tournament(id).await?.ok_or_else(Problem::no_such_tournament)
    }

    fn table<'a>(&self, record: &'a TournamentRecord) -> Table<'a> {
        Table::new(record, self.node.clock.now(), !self.node.database.is_writable())
    }
}

fn result(players: [Option<Uuid>; 2], side: Option<Seat>, by: WonBy) -> DuelResult {
    DuelResult { winner: side.and_then(|seat| players[seat.index()]), side, by }
}

fn parse_cursor<T: std::str::FromStr>(cursor: Option<String>, start: T) -> Result<T, Problem> {
    let parsed = cursor.map_or(Ok(start), |text| text.parse());
    parsed.map_err(|_| Problem::bad_message(say!("error.bad_cursor")))
}

/// Cuts a list down to a page, and returns the cursor of the rest.
fn cut<T>(found: &mut Vec<T>, size: u32, id: impl Fn(&T) -> Uuid) -> Option<String> {
    let has_more = found.len() > size as usize;
    found.truncate(size as usize);
    found.last().filter(|_| has_more).map(|last| id(last).to_string())
}
