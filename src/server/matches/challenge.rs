//! `challenge`: a match whose free seat is for one player, and the limits against pestering them.

use std::sync::Arc;

use uuid::Uuid;

use super::creation::{MOST_WAITING, terms};
use super::store::Quota;
use super::{Matches, Occupant, Plan};
use crate::catalogue::say;
use crate::server::node::limits::CHALLENGES;
use crate::server::node::{Caller, Reply};
use crate::server::protocol::{Challenge, Code, Create, Problem};

impl Matches {
    pub async fn challenge(self: &Arc<Self>, who: Caller, request: Challenge, reply: Reply) {
        let Challenge { player, game, difficulty, seat, clock, private, key, rated, moves, duel } =
            request;
        let request =
            Create { game, difficulty, seat, bot: None, clock, private, key, rated, moves, duel };
        let made = async {
            let (terms, from) = (terms(&who, &request)?, who.id());
            let player = self.find_challenged(&who, &player, terms.rated).await?;
            reply.client.payer.spend_on(&CHALLENGES, player)?;
            let quotas = [
                Quota::Challenges { from, to: Some(player), most: 3 },
                Quota::Challenges { from, to: None, most: 40 },
                Quota::Waiting { player: from, most: MOST_WAITING },
            ];
            let plan = Plan::Challenge { host: Occupant::of(&who), player, terms };
            let (key, quotas) = (request.key.as_deref(), self.if_limited(quotas));
            self.create_match(&reply.client, &who, plan, key, quotas).await
        };
        self.follow(made.await, reply);
    }

    async fn find_challenged(&self, from: &Caller, id: &str, rated: bool) -> Result<Uuid, Problem> {
        let id = id.parse().map_err(|_| Problem::no_such_player())?;
        match self.players.player(id).await? {
            None => Err(Problem::no_such_player()),
            Some(player) if player.is_gone() => {
                Err(Problem::new(Code::NoSuchPlayer, say!("error.opponent_gone")))
            }
            _ if from.blocks.parts_from(id) => Err(Problem::blocked()),
            _ if id == from.id() => {
                Err(Problem::new(Code::NotAllowed, say!("error.own_challenge")))
            }
            Some(player) if rated && !player.account => {
                Err(Problem::new(Code::CannotBeRated, say!("error.guest_in_rated")))
            }
            Some(_) => Ok(id),
        }
    }
}
