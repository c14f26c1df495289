//! `create` and `exhibit`: from a request to a stored match.

use uuid::Uuid;

use super::Limits;
use super::client::{Reply, Visitor};
use super::room::Ask;
use super::session::Caller;
use crate::catalogue::say;
use crate::protocol::{ClockRequest, Code, Create, Exhibit, Problem};
use crate::referee::{Occupant, Setup, TimeControl};
use crate::rules::{Seat, StartChoice};
use crate::solver;
use crate::store::{Creation, NewMatch, Person, Quota, Record, new_id};

const MAX_KEY_BYTES: usize = 256;
const MAX_GROUP_BYTES: usize = 64;

/// A match to follow, with its record if that is known to be the latest.
type Made = (Uuid, Option<Record>);

impl Caller {
    pub async fn create(self, who: Visitor, request: Create, reply: Reply) {
        let made = async {
            let setup = terms(&who, &request)?;
            let quota = self.hall.limits.quota(who.id(), request.bot.is_none());
            self.store(&who, setup, request.key.as_deref(), quota).await
        };
        self.follow(made.await, reply);
    }

    pub async fn exhibit(self, who: Visitor, request: Exhibit, reply: Reply) {
        let made = async {
            let game = solver::deal(request.game.dealt()?, &mut rand::rng());
            let setup = Setup::new(game, request.bots.map(|level| Some(Occupant::Bot(level))));
            self.store(&who, setup, None, Some(Quota::Exhibitions { most: Limits::EXHIBITIONS }))
                .await
        };
        self.follow(made.await, reply);
    }

    async fn store(
        &self,
        who: &Visitor,
        setup: Setup,
        key: Option<&str>,
        quota: Option<Quota>,
    ) -> Result<Made, Problem> {
        let Self { hall, client, address } = self;
        let now = match setup.time_control {
            Some(_) => hall.clock.fresh(&hall.store).await?,
            None => hall.clock.now(),
        };
        let new = NewMatch::new(new_id(), setup, now)?;
        hall.limits.new_match(who.id(), *address)?;
        hall.make_room(client, None)?;
        let (id, state) = (new.id, new.state.clone());
        match (hall.store.create(new, key.map(|key| (who.id(), key)), quota).await?, quota) {
            (Creation::Existing(id), _) => Ok((id, None)),
            // An account's rating has to be read.
            (Creation::Stored, _) if who.identity.account => Ok((id, None)),
            (Creation::Stored, _) => {
                let guest = |_| Person::unrated(who.identity.name.clone(), false);
                Ok((id, Some(Record { id, people: state.players().map(|p| p.map(guest)), state })))
            }
            (Creation::OverQuota, Some(Quota::Waiting { most, .. })) => {
                let reason = say!("limit.open_matches_per_player", most);
                Err(Problem::limited("open_matches_per_player", reason, Limits::WHEN_FULL))
            }
            (Creation::OverQuota, Some(Quota::Unfinished { most, .. })) => {
                let reason = say!("limit.unfinished_matches_per_player", most);
                Err(Problem::limited("unfinished_matches_per_player", reason, Limits::WHEN_FULL))
            }
            (Creation::OverQuota, _) => {
                let reason = say!("limit.exhibitions", most = Limits::EXHIBITIONS);
                Err(Problem::limited("exhibitions", reason, Limits::WHEN_FULL))
            }
        }
    }

    fn follow(&self, made: Result<Made, Problem>, reply: Reply) {
        match made {
            Ok((id, record)) => self.hall.post(id, record, reply, Ask::Created),
            Err(problem) => reply.send(Err(problem)),
        }
    }
}

fn terms(who: &Visitor, request: &Create) -> Result<Setup, Problem> {
    for (field, text, most) in
        [("key", &request.key, MAX_KEY_BYTES), ("group", &request.group, MAX_GROUP_BYTES)]
    {
        if text.as_ref().is_some_and(|text| text.len() > most) {
            return Err(Problem::bad_message(say!("error.field_too_long", field, most)));
        }
    }
    let opening = request.moves.clone().unwrap_or_default();
    let (game, dealt) = match request.game.check()? {
        StartChoice::Dealt(kind) if opening.is_empty() => {
            (solver::deal(kind, &mut rand::rng()), true)
        }
        _ => (request.game.chosen()?, false),
    };
    let rated = request.rated.unwrap_or(false);
    if rated {
        if !dealt || request.seat.is_some() || request.bot.is_some() {
            let reason = say!("error.cannot_be_rated");
            return Err(Problem::new(Code::CannotBeRated, reason));
        }
        check_may_play_rated(who)?;
    }
    let seat = match request.seat {
        Some(seat) => seat,
        None if dealt && request.bot.is_some() => solver::winner(&game.start()),
        None => Seat::BOTH[rand::random_range(0..2)],
    };
    let mut seats = [request.bot.map(Occupant::Bot); 2];
    seats[seat.index()] = Some(who.occupant());
    Ok(Setup {
        opening,
        time_control: time_control(request.clock)?,
        private: request.private.unwrap_or(false),
        rated,
        group: request.group.clone(),
        ..Setup::new(game, seats)
    })
}

pub(super) fn check_may_play_rated(who: &Visitor) -> Result<(), Problem> {
    if who.engine {
        return Err(crate::referee::Refusal::EngineInRated.into());
    }
    if !who.identity.account {
        return Err(Problem::new(Code::AccountRequired, say!("error.rated_needs_account")));
    }
    Ok(())
}

pub(super) fn time_control(clock: Option<ClockRequest>) -> Result<Option<TimeControl>, Problem> {
    let check = |clock: ClockRequest| {
        TimeControl::new(clock.initial_ms.0, clock.increment_ms.map_or(0, |size| size.0))
    };
    clock.map(check).transpose().map_err(Problem::from)
}
