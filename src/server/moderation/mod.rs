//! Moderation: reports and blocks, what moderators see and do, and deleting what is too old.
//!
//! A measure and its entry in the record are one transaction, which publishes them. So a node treats
//! a moderator on another node and the operator's command alike. Each of a moderator's requests asks
//! the database who the caller is, so a demotion holds at once.

mod activity;
mod conduct;
mod redactions;
mod retention;
mod store;

use std::sync::Arc;

pub use activity::Activity;
pub use redactions::Redactions;
pub use retention::Retention;
pub use store::{Found, Measure, ModerationStore, Search};
use uuid::Uuid;

use crate::catalogue::say;
use crate::server::matches::Matches;
use crate::server::node::Caller;
use crate::server::players::{Online, names, text};
use crate::server::protocol::{Action, FindPlayers, Message, Moderate, PlayerFilter, Problem};

const PLAYERS_PER_PAGE: u32 = 20;
const ACTIONS_PER_PAGE: u32 = 50;

type Answer = Result<Message, Problem>;

pub struct Moderation {
    pub store: ModerationStore,
    pub matches: Arc<Matches>,
    pub online: Arc<Online>,
    pub activity: Arc<Activity>,
}

impl Moderation {
    pub async fn players(&self, who: Caller, query: FindPlayers) -> Answer {
        self.admit(&who).await?;
        let search = match (query.only, text::note(query.name.as_deref())?) {
            (Some(_), Some(_)) => return Err(Problem::bad_message(say!("error.only_or_name"))),
            (None, Some(name)) => search_for(&name),
            (None, None) => Search::Newest,
            (Some(PlayerFilter::Reported), _) => Search::Reported,
            (Some(PlayerFilter::Restricted), _) => Search::Restricted,
            (Some(PlayerFilter::Moderators), _) => Search::Moderators,
            (Some(PlayerFilter::Online), _) => Search::These(self.activity.census().await?.newest),
        };
        self.show(search, query.cursor.unwrap_or(0)).await
    }

    pub async fn act(&self, who: Caller, order: Moderate) -> Answer {
        self.admit(&who).await?;
        let Moderate { player, action, name, through, reason } = order;
        let subject =
            self.matches.players.player(player).await?.ok_or_else(Problem::no_such_player)?;
        let name = || {
            let name = text::note(name.as_deref())?;
            name.ok_or_else(|| Problem::bad_message(say!("error.needs_name")))
        };
        let for_operator = || Err(Problem::not_allowed(say!("error.operator_only")));
        let measure = match action {
            Action::Promote | Action::Demote | Action::ResetPassword => return for_operator(),
            Action::AllowName => Measure::AllowName(names::of(&name()?)),
            // Nobody is the judge of reports about themselves.
            Action::Dismiss if player != who.id() => Measure::Dismiss,
            _ if subject.moderator => return for_operator(),
            Action::Dismiss => return for_operator(),
            Action::Ban | Action::Unban => Measure::Ban(action == Action::Ban),
            Action::Mute | Action::Unmute => Measure::Mute(action == Action::Mute),
            Action::RemoveName => removal(&name()?),
        };
        let (through, reason) = (through.unwrap_or(Uuid::max()), text::note(reason.as_deref())?);
        self.store.moderate(Some(who.id()), player, measure, through, reason).await?;

        self.show(Search::These(vec![player]), 0).await
    }

    pub async fn actions(&self, who: Caller, cursor: Option<Uuid>) -> Answer {
        self.admit(&who).await?;
        let mut actions = self.store.actions(cursor, ACTIONS_PER_PAGE + 1).await?;
        let is_cut = actions.len() > ACTIONS_PER_PAGE as usize;
        actions.truncate(ACTIONS_PER_PAGE as usize);
        let next = actions.last().map(|last| last.id).filter(|_| is_cut);
        Ok(Message::Actions { actions, next })
    }

    pub async fn status(&self, who: Caller) -> Answer {
        self.admit(&who).await?;
        Ok(Message::SiteStatus(self.activity.status().await?))
    }

    async fn admit(&self, who: &Caller) -> Result<(), Problem> {
        match self.matches.players.authenticate(who.token).await? {
            Some(own) if own.identity.moderator && !own.identity.banned => Ok(()),
            _ => Err(Problem::not_allowed(say!("error.not_moderator"))),
        }
    }

    async fn show(&self, search: Search, from: u32) -> Answer {
        let Found { mut players, next } =
            self.store.records(search, from, PLAYERS_PER_PAGE).await?;
        let online = self.activity.census().await?.newest;
        for record in &mut players {
            let id = record.player.id;
            record.online = online.contains(&id) || !self.online.sockets_of(id).is_empty();
        }
        Ok(Message::Players { players, next })
    }
}

/// By an id, by part of a name, or by the number in a name such as `Guest 1234`.
pub fn search_for(name: &str) -> Search {
    if let Ok(id) = name.parse() {
        return Search::These(vec![id]);
    }
    let number = name.rsplit(' ').next().and_then(|last| last.parse().ok());
    Search::Name { skeleton: text::skeleton(name), number }
}

pub fn removal(name: &str) -> Measure {
    let neutral = format!("Player {}", rand::random_range(10_000_000..100_000_000));
    Measure::RemoveName { name: names::of(name), neutral: names::of(&neutral) }
}
