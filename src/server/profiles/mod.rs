//! What anyone may read about players: their ratings, their progress and the leaderboard.

mod rating;
mod store;

use std::sync::Arc;

pub use rating::{Rating, rate};
pub use store::{ERASE_RATINGS, Hooks, RatingStore};

use crate::rules::Kind;
use crate::server::database::birth_of;
use crate::server::node::{Identity, ServiceClock};
use crate::server::players::PlayerStore;
use crate::server::protocol::{Leaderboard, Problem, Profile};
use crate::server::training::{TrainingStore, attainment};

pub struct Profiles {
    pub store: RatingStore,
    pub players: PlayerStore,
    pub training: TrainingStore,
    pub clock: Arc<ServiceClock>,
}

impl Profiles {
    pub async fn find(&self, id_or_name: &str) -> Result<Identity, Problem> {
        let found = self.players.find(id_or_name).await?;
        found.ok_or_else(Problem::no_such_player)
    }

    pub async fn profile(&self, id_or_name: &str) -> Result<Profile, Problem> {
        let found = self.find(id_or_name).await?;
        let id = found.id;
        let ratings = self.store.ratings(id).await?;
        let progress = attainment(&self.training.progress(id).await?, self.clock.now().wall);
        let (player, created_at) = (found.shown(), birth_of(id));
        Ok(Profile { player, created_at, ratings, progress, gone: found.is_gone() })
    }

    pub async fn leaderboard(&self, kind: Kind) -> Result<Leaderboard, Problem> {
        Ok(Leaderboard { kind, leaders: self.store.leaderboard(kind).await? })
    }
}
