//! `create` and `exhibit`: checking the request and its limits, and storing the match.

use std::sync::Arc;
use std::time::Duration;

use uuid::Uuid;

use super::making::HostTerms;
use super::{MatchRequest, Matches, Plan, make};
use crate::catalogue::say;
use crate::node::{Address, Caller, Client, Limiter, Rate, Reply, Rule, WHEN_FULL};
use crate::protocol::{ClockRequest, Code, Create, Exhibit, Problem};
use crate::referee::{Now, Refusal, TimeControl};
use crate::rules::StartChoice;
use crate::store::{Created, Person, Quota, Record};

const MAX_KEY_BYTES: usize = 256;
const MAX_GROUP_BYTES: usize = 64;

/// How fast matches may be asked for, whether by `create`, `seek` or `rematch`.
#[derive(Clone)]
pub struct CreateLimits {
    by_player: Rate<Uuid>,
    pub by_address: Rate<Address>,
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
type Made = (Uuid, Option<Record>);

impl Creation {
    pub async fn create(self: Arc<Self>, who: Caller, request: Create, reply: Reply) {
        let made = async {
            let (terms, player, bot) = (terms(&who, &request)?, who.id(), request.bot);
            let now = match terms.clock {
                Some(_) => self.matches.clock.fresh().await?,
                None => self.matches.clock.now(),
            };
            let quota = self.matches.rate_limits.then_some(match bot {
                None => Quota::Waiting { player, most: 50 },
                Some(_) => Quota::Unfinished { player, most: 1_000 },
            });
            let plan = Plan::Create { host: who.occupant(), bot, terms };
            self.store(&reply.client, &who, plan, now, request.key.as_deref(), quota).await
        };
        self.follow(made.await, reply);
    }

    pub async fn exhibit(self: Arc<Self>, who: Caller, request: Exhibit, reply: Reply) {
        let made = async {
            let plan = Plan::Exhibition { kind: request.game.dealt()?, bots: request.bots };
            let (now, quota) = (self.matches.clock.now(), Quota::Exhibitions { most: 6 });
            self.store(&reply.client, &who, plan, now, None, Some(quota)).await
        };
        self.follow(made.await, reply);
    }

    async fn store(
        &self,
        client: &Arc<Client>,
        who: &Caller,
        plan: Plan<'_>,
        now: Now,
        key: Option<&str>,
        quota: Option<Quota>,
    ) -> Result<Made, Problem> {
        let new = make(plan, now)?;
        self.limits.check(who.id(), client.address)?;
        self.matches.make_space(client, None)?;
        let (id, state) = (new.id, new.state.clone());
        match self.matches.store.create(new, key.map(|key| (who.id(), key)), quota).await? {
            Created::Existing(id) => Ok((id, None)),
            // An account's rating has to be read.
            Created::Stored if who.identity.account => Ok((id, None)),
            Created::Stored => {
                let guest = |_| Person::unrated(who.identity.name.clone(), false);
                Ok((id, Some(Record { id, people: state.players().map(|p| p.map(guest)), state })))
            }
            Created::OverQuota => Err(quota.map_or_else(Problem::unavailable, refusal)),
        }
    }

    fn follow(&self, made: Result<Made, Problem>, reply: Reply) {
        match made {
            Ok((id, record)) => self.matches.post(id, record, reply, MatchRequest::Created),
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
    };
    Problem::limited(limit, reason, WHEN_FULL)
}

fn terms(who: &Caller, request: &Create) -> Result<HostTerms, Problem> {
    for (field, text, most) in
        [("key", &request.key, MAX_KEY_BYTES), ("group", &request.group, MAX_GROUP_BYTES)]
    {
        if text.as_ref().is_some_and(|text| text.len() > most) {
            return Err(Problem::bad_message(say!("error.field_too_long", field, most)));
        }
    }
    let opening = request.moves.clone().unwrap_or_default();
    let start = match opening.is_empty() {
        true => request.game.check()?,
        false => StartChoice::Chosen(request.game.chosen()?),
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
    Ok(HostTerms {
        start,
        opening,
        seat: request.seat,
        clock,
        private,
        rated,
        group: request.group.clone(),
    })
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

pub fn time_control(clock: Option<ClockRequest>) -> Result<Option<TimeControl>, Problem> {
    let check = |clock: ClockRequest| {
        TimeControl::new(clock.initial_ms.0, clock.increment_ms.map_or(0, |size| size.0))
    };
    clock.map(check).transpose().map_err(Problem::from)
}
