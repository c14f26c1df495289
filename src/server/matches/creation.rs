//! `create` and `exhibit`: checking the request and its limits, and storing the match.

use std::sync::Arc;
use std::time::Duration;

use uuid::Uuid;

use super::making::HostTerms;
use super::store::{CHALLENGE_COUNTS_FOR, Quota};
use super::{Created, MatchRequest, Matches, Occupant, Person, Plan, Record, Refusal, Setup, make};
use crate::catalogue::say;
use crate::rules::{Size, StartChoice};
use crate::server::node::limits::{LONG_MATCHES, OWN_LONG_MATCHES};
use crate::server::node::{Caller, Client, Payer, Reply, WHEN_FULL};
use crate::server::protocol::{ClockRequest, Code, Create, Exhibit, Problem, TimeControl};
use crate::solver::Difficulty;

/// No dealt start lasts longer.
const DEALT_MOVES: u64 = 36;
const MAX_KEY_BYTES: usize = 256;
pub(super) const MOST_WAITING: u32 = 50;
const MOST_UNFINISHED: u32 = 1_000;

/// A match to follow, with its record if that is known to be the latest.
pub type Made = (Uuid, Option<Record>);

impl Matches {
    pub async fn create(self: &Arc<Self>, who: Caller, request: Create, reply: Reply) {
        let made = async {
            let (terms, player, bot) = (terms(&who, &request)?, who.id(), request.bot);
            let quota = match bot {
                None => Quota::Waiting { player, most: MOST_WAITING },
                Some(_) => Quota::Unfinished { player, most: MOST_UNFINISHED },
            };
            let plan = Plan::Create { host: Occupant::of(&who), bot, terms };
            let (key, quotas) = (request.key.as_deref(), self.if_limited([quota]));
            self.create_match(&reply.client, &who, plan, key, quotas).await
        };
        self.follow(made.await, reply);
    }

    /// Makes a match against a bot on terms that another service has chosen.
    pub async fn set(
        &self,
        client: &Arc<Client>,
        who: &Caller,
        plan: Plan<'_>,
        key: Option<&str>,
    ) -> Result<Made, Problem> {
        check_key(key)?;
        let quota = Quota::Unfinished { player: who.id(), most: MOST_UNFINISHED };
        self.create_match(client, who, plan, key, self.if_limited([quota])).await
    }

    pub async fn exhibit(self: &Arc<Self>, who: Caller, request: Exhibit, reply: Reply) {
        let made = async {
            let (kind, difficulty) = (request.game.dealt()?, difficulty(request.difficulty)?);
            let plan = Plan::Exhibition { kind, difficulty, bots: request.bots };
            let mut quotas = vec![Quota::Exhibitions { most: 6 }];
            quotas.extend(self.if_limited([Quota::OwnExhibitions { player: who.id(), most: 2 }]));
            self.create_match(&reply.client, &who, plan, None, quotas).await
        };
        self.follow(made.await, reply);
    }

    pub(super) fn if_limited(&self, quotas: impl Into<Vec<Quota>>) -> Vec<Quota> {
        if self.node.budget.is_enforced { quotas.into() } else { Vec::new() }
    }

    pub(super) async fn create_match(
        &self,
        client: &Arc<Client>,
        who: &Caller,
        plan: Plan<'_>,
        key: Option<&str>,
        quotas: Vec<Quota>,
    ) -> Result<Made, Problem> {
        let now = match &plan {
            Plan::Create { terms, .. } if terms.clock.is_some() => self.node.clock.fresh().await?,
            _ => self.node.clock.now(),
        };
        let new = make(plan, now)?;

        self.make_space(client, None)?;
        pay_for_length(&client.payer, &new.state.setup)?;
        let (id, state) = (new.id, new.state.clone());
        match self.store.create(new, who.id(), key, quotas).await? {
            Created::Existing(id) => Ok((id, None)),
            // An account's rating has to be read, as has the name of a challenged player.
            Created::Stored if who.identity.account || state.setup.challenged.is_some() => {
                Ok((id, None))
            }
            Created::Stored => {
                let guest = |_| Person::unrated(who.identity.name.clone(), false);
                Ok((id, Some(Record { id, people: state.players().map(|p| p.map(guest)), state })))
            }
            Created::Over(quota) => Err(refusal(quota)),
        }
    }

    pub fn follow(self: &Arc<Self>, made: Result<Made, Problem>, reply: Reply) {
        match made {
            Ok((id, record)) => self.post(id, record, reply, MatchRequest::Created),
            Err(problem) => reply.send(Err(problem)),
        }
    }
}

/// A move is never refused, so a match that could be long pays in advance, from an allowance that
/// ordinary matches do not need.
pub(super) fn pay_for_length(payer: &Payer, setup: &Setup) -> Result<(), Problem> {
    let beyond = setup.game.longest().saturating_sub(DEALT_MOVES) as f64;
    if beyond == 0.0 || setup.leg.is_some() {
        return Ok(());
    }
    payer.spend(&OWN_LONG_MATCHES, beyond).and_then(|()| payer.spend(&LONG_MATCHES, beyond))
}

impl Occupant {
    pub fn of(who: &Caller) -> Self {
        Self::Player { id: who.id(), engine: who.engine }
    }
}

fn refusal(quota: Quota) -> Problem {
    let (limit, reason) = match quota {
        Quota::Waiting { most, .. } => {
            ("open_matches_per_player", say!("limit.open_matches_per_player", most))
        }
        Quota::Unfinished { most, .. } => {
            ("unfinished_matches_per_player", say!("limit.unfinished_matches_per_player", most))
        }
        Quota::Exhibitions { most } => ("exhibitions", say!("limit.exhibitions", most)),
        Quota::OwnExhibitions { most, .. } => {
            ("exhibitions_per_player", say!("limit.exhibitions_per_player", most))
        }
        Quota::Challenges { to: Some(_), .. } => {
            ("challenges_per_opponent", say!("limit.challenges_per_opponent"))
        }
        Quota::Challenges { .. } => ("challenges_per_player", say!("limit.challenges_per_player")),
    };
    let wait = match quota {
        Quota::Challenges { .. } => Duration::from_millis(CHALLENGE_COUNTS_FOR as u64 - 1),
        _ => WHEN_FULL,
    };
    Problem::limited(limit, reason, wait)
}

pub(super) fn terms(who: &Caller, request: &Create) -> Result<HostTerms, Problem> {
    check_key(request.key.as_deref())?;
    let opening = request.moves.clone().unwrap_or_default();
    let difficulty = difficulty(request.difficulty)?;
    let start = match (opening.is_empty(), difficulty) {
        (true, None) => request.game.check()?,
        (true, Some(_)) => StartChoice::Dealt(request.game.dealt()?),
        (false, None) => StartChoice::Chosen(request.game.chosen()?),
        (false, Some(_)) => return Err(Problem::bad_message(say!("error.moves_are_dealt"))),
    };
    let rated = request.rated.unwrap_or(false);
    if rated {
        if matches!(start, StartChoice::Chosen(_))
            || request.seat.is_some()
            || request.bot.is_some()
        {
            return Err(Problem::new(Code::CannotBeRated, say!("error.cannot_be_rated")));
        }
        check_may_play_rated(who)?;
    }
    let (clock, private) = (time_control(request.clock)?, request.private.unwrap_or(false));
    let duel = duel(request.duel, clock)?;
    if duel && (matches!(start, StartChoice::Chosen(_)) || request.seat.is_some()) {
        return Err(Problem::bad_message(say!("error.duel_is_dealt")));
    }
    Ok(HostTerms { duel, start, difficulty, opening, seat: request.seat, clock, private, rated })
}

pub fn check_key(key: Option<&str>) -> Result<(), Problem> {
    if key.is_some_and(|key| key.len() > MAX_KEY_BYTES) {
        return Err(Problem::bad_message(say!(
            "error.field_too_long",
            field = "key",
            most = MAX_KEY_BYTES
        )));
    }
    Ok(())
}

pub fn duel(asked: Option<bool>, clock: Option<TimeControl>) -> Result<bool, Problem> {
    match (asked.unwrap_or(false), clock) {
        (true, None) => Err(Problem::new(Code::BadClock, say!("error.duel_needs_clock"))),
        (duel, _) => Ok(duel),
    }
}

pub fn check_may_play_rated(who: &Caller) -> Result<(), Problem> {
    if who.engine {
        return Err(Refusal::EngineInRated.into());
    }
    if !who.identity.account {
        return Err(Problem::new(Code::AccountRequired, say!("error.rated_needs_account")));
    }
    Ok(())
}

pub fn difficulty(asked: Option<Size>) -> Result<Option<Difficulty>, Problem> {
    Ok(asked.map(|size| Difficulty::new(size.0)).transpose()?)
}

pub fn time_control(clock: Option<ClockRequest>) -> Result<Option<TimeControl>, Problem> {
    let check = |clock: ClockRequest| {
        TimeControl::new(clock.initial_ms.0, clock.increment_ms.map_or(0, |size| size.0))
    };
    clock.map(check).transpose().map_err(Problem::from)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::Kind;
    use crate::solver;

    #[test]
    fn no_dealt_start_makes_a_long_match() {
        let difficulties = (1..=5).map(|level| Difficulty::new(level).ok()).chain([None]);
        for (difficulty, &kind) in difficulties.flat_map(|d| Kind::ALL.iter().map(move |k| (d, k)))
        {
            let deal = |_| solver::deal_at(kind, difficulty, &mut rand::rng()).game.longest();
            let longest = (0..300).map(deal).max().unwrap();
            assert!(longest <= DEALT_MOVES, "{kind:?} {difficulty:?}: {longest}");
        }
    }
}
