//! What later features do as a match goes on, in the transaction that stores its event.
use async_trait::async_trait;
use uuid::Uuid;

use super::{ERASE_CHAT, Match, Person, Record, hasten_matches};
use crate::rules::Move;
use crate::server::database::{Db, Result};

use crate::server::players::PlayerHooks;

pub type AllMatchHooks = &'static [&'static dyn MatchHooks];

#[async_trait]
pub trait MatchHooks: Sync {
    async fn made(&self, _: &Db, _id: Uuid, _: &Match) -> Result<()> {
        Ok(())
    }

    /// For any later event, but not for every move. `aware` says which seats need not be told of
    /// an ending.
    async fn changed(
        &self,
        _: &Db,
        _id: Uuid,
        _before: &Match,
        _after: &Match,
        _aware: [bool; 2],
    ) -> Result<()> {
        Ok(())
    }

    /// For a match with a purpose: whether `changed` must hear of this move, although it ends nothing.
    /// The move then has a transaction of its own.
    fn minds(&self, _before: &Match, _: Move) -> bool {
        false
    }

    async fn ended(&self, _: &Db, _id: Uuid, _: &Match) -> Result<()> {
        Ok(())
    }

    /// Whether `made` or `ended` would write rows that other matches share, and so needs a
    /// transaction of its own.
    fn reaches_others(&self, _: &Match) -> bool {
        false
    }

    /// A player's opponent has said something.
    async fn spoken_to(&self, _: &Db, _id: Uuid, _listener: Uuid) -> Result<()> {
        Ok(())
    }

    /// Adds to how a player is shown beside a match, whenever that is read.
    async fn describe(
        &self,
        _: &Db,
        _id: Uuid,
        _: &Match,
        _player: Uuid,
        _: &mut Person,
    ) -> Result<()> {
        Ok(())
    }
}

/// Is shown a player's matches as they go on, once their followers have been, and so reads nothing.
pub trait Watcher: Send + Sync {
    /// Whether a match of this player's must be brought into memory, to be shown.
    fn wants(&self, player: Uuid) -> bool;

    /// It may be shown the same event twice. If it returns false, it is not shown the moves that only
    /// pass the turn, until a player stops following or it sends [`Mail::Show`](super::Mail::Show).
    fn see(&self, record: &Record) -> bool;
}

pub struct Hooks;

#[async_trait]
impl PlayerHooks for Hooks {
    /// Matches are locked before their players, as when they are rated.
    async fn leaving(&self, db: &Db, player: Uuid) -> Result<()> {
        hasten_matches(db, player).await.map(drop)
    }

    async fn deleted(&self, db: &Db, player: Uuid) -> Result<()> {
        ERASE_CHAT.begin(db, player).await
    }
}
