//! What anyone may read about players.

use std::sync::Arc;

use super::{progress, text};
use crate::node::ServiceClock;
use crate::protocol::{Leaderboard, Problem, Profile};
use crate::rules::Kind;
use crate::store::{self, Identity, Store, birth_of};

pub struct Profiles {
    pub store: Arc<Store>,
    pub clock: Arc<ServiceClock>,
}

impl Profiles {
    pub async fn find(&self, id_or_name: &str) -> Result<Identity, Problem> {
        let found = find_player(&self.store, id_or_name).await?;
        found.ok_or_else(Problem::no_such_player)
    }

    pub async fn profile(&self, id_or_name: &str) -> Result<Profile, Problem> {
        let found = self.find(id_or_name).await?;
        let id = found.id;
        let ratings = self.store.ratings(id).await?;
        let progress = progress::attainment(&self.store.progress(id).await?, self.clock.now().wall);
        let (player, created_at) = (found.shown(), birth_of(id));
        Ok(Profile { player, created_at, ratings, progress, gone: found.is_gone() })
    }

    pub async fn leaderboard(&self, kind: Kind) -> Result<Leaderboard, Problem> {
        Ok(Leaderboard { kind, leaders: self.store.leaderboard(kind).await? })
    }
}

/// Anyone by id, or an account by name.
pub async fn find_player(store: &Store, id_or_name: &str) -> store::Result<Option<Identity>> {
    match (id_or_name.parse(), text::name(id_or_name)) {
        (Ok(id), _) => store.player(id).await,
        (_, Ok(checked)) => store.account(checked.skeleton).await,
        _ => Ok(None),
    }
}
