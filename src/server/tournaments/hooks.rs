//! What tournaments do when a leg, a player or a class changes.

use async_trait::async_trait;
use uuid::Uuid;

use super::store::{amend, as_entered, legs};
use crate::server::classes::ClassHooks;
use crate::server::database::{Db, Result};
use crate::server::matches::{Match, MatchHooks, Origin, Person};
use crate::server::players::{CheckedName, PlayerHooks};

pub struct Hooks;

#[async_trait]
impl MatchHooks for Hooks {
    /// A first leg is made by its tournament, which needs no word of it.
    async fn made(&self, db: &Db, id: Uuid, state: &Match) -> Result<()> {
        if state.setup.origin == Origin::SecondLeg {
            legs::record(db, id, state).await
        } else {
            Ok(())
        }
    }

    async fn ended(&self, db: &Db, id: Uuid, state: &Match) -> Result<()> {
        legs::record(db, id, state).await
    }

    async fn describe(
        &self,
        db: &Db,
        id: Uuid,
        state: &Match,
        player: Uuid,
        person: &mut Person,
    ) -> Result<()> {
        let Some(tournament) = state.setup.tournament() else { return Ok(()) };
        as_entered(db, person, player, tournament, id, state).await
    }
}

#[async_trait]
impl PlayerHooks for Hooks {
    async fn renamed(&self, db: &Db, player: Uuid) -> Result<()> {
        amend::follow_player(db, player).await
    }

    async fn deleted(&self, db: &Db, player: Uuid) -> Result<()> {
        amend::follow_player(db, player).await
    }

    async fn handed_over(&self, db: &Db, guest: Uuid, account: Uuid) -> Result<()> {
        amend::hand_over(db, guest, account).await
    }
}

#[async_trait]
impl ClassHooks for Hooks {
    async fn class_deleted(&self, db: &Db, class: Uuid) -> Result<()> {
        amend::ERASE_CLASS_ENTRIES.add(db, class, Uuid::max()).await
    }

    async fn renaming_pupil(
        &self,
        db: &Db,
        class: Uuid,
        pupil: Uuid,
        to: &CheckedName,
    ) -> Result<()> {
        amend::rename_pupil(db, class, pupil, to.clone().into()).await
    }

    async fn removing_pupil(&self, db: &Db, class: Uuid, pupil: Uuid) -> Result<()> {
        amend::remove_pupil(db, class, pupil).await
    }

    async fn unlinked(&self, db: &Db, class: Uuid, pupil: Uuid, player: Uuid) -> Result<()> {
        amend::unseat(db, class, pupil, player).await
    }
}
