//! `create` and `exhibit`: checking the request and its limits, and storing the match.

use std::sync::Arc;
use std::time::Duration;

use uuid::Uuid;

use super::making::HostTerms;
use super::{MatchRequest, Matches, Plan, make};
use crate::catalogue::say;
use crate::node::{Address, Caller, Client, Limiter, Payer, Rate, Reply, Rule, WHEN_FULL, cost};
use crate::protocol::{ClockRequest, Code, Create, Exhibit, Problem};
use crate::referee::{Refusal, TimeControl};
use crate::rules::{Size, StartChoice};
use crate::solver::Difficulty;
use crate::store::{CHALLENGE_COUNTS_FOR, Created, Person, Quota, Record};

const MAX_KEY_BYTES: usize = 256;
pub(super) const MOST_WAITING: u32 = 50;
const MOST_UNFINISHED: u32 = 1_000;

/// How fast matches may be asked for, whether by `create`, `seek` or `rematch`.
#[derive(Clone)]
pub struct CreateLimits {
    by_player: Rate<Uuid>,
    pub by_address: Rate<Address>,
    /// By who is challenged, and from where, since a pest can be a new guest each time.
    pub(super) challenges: Rate<(Uuid, Address)>,
}

impl CreateLimits {
    pub fn new(limiter: &Limiter) -> Self {
        Self {
            by_player: limiter.rate(Rule {
                name: "matches_per_player",
                burst: 100,
                period: Duration::from_secs(1),
                reason: || say!("limit.matches_per_player"),
            }),
            by_address: limiter.rate(Rule {
                name: "matches_per_address",
                burst: 1_000,
                period: Duration::from_millis(50),
                reason: || say!("limit.matches_per_address"),
            }),
            challenges: limiter.rate(Rule {
                name: "challenges_per_opponent_and_address",
                burst: 60,
                period: Duration::from_secs(30),
                reason: || say!("limit.challenges_per_opponent_and_address"),
            }),
        }
    }

    pub fn check(&self, player: Uuid, address: Address) -> Result<(), Problem> {
        self.by_player.check(player)?;
        self.by_address.check(address)
    }
}

pub struct Creation {
    pub matches: Arc<Matches>,
    pub limits: CreateLimits,
}

/// A match to follow, with its record if that is known to be the latest.
pub type Made = (Uuid, Option<Record>);

impl Creation {
    pub async fn create(self: Arc<Self>, who: Caller, request: Create, reply: Reply) {
        let made = async {
            let (terms, player, bot) = (terms(&who, &request)?, who.id(), request.bot);
            let quota = match bot {
                None => Quota::Waiting { player, most: MOST_WAITING },
                Some(_) => Quota::Unfinished { player, most: MOST_UNFINISHED },
            };
            let plan = Plan::Create { host: who.occupant(), bot, terms };
            let (key, quotas) = (request.key.as_deref(), self.if_limited([quota]));
            self.store(&reply.client, &who, plan, key, quotas).await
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
        self.store(client, who, plan, key, self.if_limited([quota])).await
    }

    pub async fn exhibit(self: Arc<Self>, who: Caller, request: Exhibit, reply: Reply) {
        let made = async {
            let (kind, difficulty) = (request.game.dealt()?, difficulty(request.difficulty)?);
            let plan = Plan::Exhibition { kind, difficulty, bots: request.bots };
            let mut quotas = vec![Quota::Exhibitions { most: 6 }];
            quotas.extend(self.if_limited([Quota::OwnExhibitions { player: who.id(), most: 2 }]));
            self.store(&reply.client, &who, plan, None, quotas).await
        };
        self.follow(made.await, reply);
    }

    pub(super) fn if_limited(&self, quotas: impl Into<Vec<Quota>>) -> Vec<Quota> {
        if self.matches.rate_limits { quotas.into() } else { Vec::new() }
    }

    pub(super) async fn store(
        &self,
        client: &Arc<Client>,
        who: &Caller,
        plan: Plan<'_>,
        key: Option<&str>,
        quotas: Vec<Quota>,
    ) -> Result<Made, Problem> {
        let now = match &plan {
            Plan::Create { terms, .. } if terms.clock.is_some() => {
                self.matches.clock.fresh().await?
            }
            _ => self.matches.clock.now(),
        };
        let new = make(plan, now)?;
        self.limits.check(who.id(), client.address)?;
        self.matches.make_space(client, None)?;
        let bytes = cost::of_match(&new.state.setup) + cost::of_text(key.map_or(0, str::len));
        self.matches.storage.spend(Payer { player: who.id(), address: client.address }, bytes)?;
        let (id, state) = (new.id, new.state.clone());
        match self.matches.store.create(new, who.id(), key, quotas).await? {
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

    pub fn follow(&self, made: Result<Made, Problem>, reply: Reply) {
        match made {
            Ok((id, record)) => {
                reply
                    .client
                    .player_id()
                    .into_iter()
                    .for_each(|own| self.matches.inboxes.touch(own));
                self.matches.post(id, record, reply, MatchRequest::Created);
            }
            Err(problem) => reply.send(Err(problem)),
        }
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
    check_length("key", key, MAX_KEY_BYTES)
}

fn check_length(field: &str, text: Option<&str>, most: usize) -> Result<(), Problem> {
    if text.is_some_and(|text| text.len() > most) {
        return Err(Problem::bad_message(say!("error.field_too_long", field, most)));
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
