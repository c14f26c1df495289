//! What later features do when a player changes, in the same transaction.
use async_trait::async_trait;
use uuid::Uuid;

use crate::server::database::{Db, Result};
use crate::server::node::Place;
use crate::server::protocol::Problem;

pub type AllPlayerHooks = &'static [&'static dyn PlayerHooks];

#[async_trait]
pub trait PlayerHooks: Sync {
    /// The classes that they teach or are in.
    async fn classes(&self, _: &Db, _player: Uuid) -> Result<Vec<Place>> {
        Ok(Vec::new())
    }

    /// An account has a new name.
    async fn renamed(&self, _: &Db, _player: Uuid) -> Result<()> {
        Ok(())
    }

    /// They are about to be deleted. Their row is not locked yet.
    async fn leaving(&self, _: &Db, _player: Uuid) -> Result<()> {
        Ok(())
    }

    async fn deleted(&self, _: &Db, _player: Uuid) -> Result<()> {
        Ok(())
    }

    async fn blocked(&self, _: &Db, _player: Uuid, _blocked: Uuid) -> Result<()> {
        Ok(())
    }

    /// Why an account cannot be given what a guest has. It must change nothing.
    async fn refuse_hand_over(
        &self,
        _: &Db,
        _guest: Uuid,
        _account: Uuid,
    ) -> Result<Option<Problem>> {
        Ok(None)
    }

    async fn handed_over(&self, _: &Db, _guest: Uuid, _account: Uuid) -> Result<()> {
        Ok(())
    }
}
