//! What classes do when a match or a player changes, and what later features do when a class does.

use async_trait::async_trait;
use uuid::Uuid;

use super::roster::too_many_classes;
use super::store::{CLASSES_LOCK, MOST_CLASSES, change_work, delete_class, own_classes};
use super::{CLASS, lock_class};
use crate::rules::Move;
use crate::server::database::{Db, Result, params};
use crate::server::matches::{Match, MatchHooks};
use crate::server::node::Place;
use crate::server::players::{CheckedName, PlayerHooks};
use crate::server::protocol::Problem;
use crate::solver;

pub type AllClassHooks = &'static [&'static dyn ClassHooks];

/// Each is called in the transaction of the change, with the class locked.
#[async_trait]
pub trait ClassHooks: Sync {
    async fn class_deleted(&self, db: &Db, class: Uuid) -> Result<()>;

    /// Before the pupil's own row changes.
    async fn renaming_pupil(
        &self,
        db: &Db,
        class: Uuid,
        pupil: Uuid,
        to: &CheckedName,
    ) -> Result<()>;

    /// Before the pupil's own row goes.
    async fn removing_pupil(&self, db: &Db, class: Uuid, pupil: Uuid) -> Result<()>;

    /// A player no longer acts as the pupil.
    async fn unlinked(&self, db: &Db, class: Uuid, pupil: Uuid, player: Uuid) -> Result<()>;
}

pub struct Hooks(pub AllClassHooks);

async fn note(db: &Db, id: Uuid, state: &Match) -> Result<()> {
    let Some(cell) = state.task() else { return Ok(()) };
    change_work(db, cell, Some(id), |work, _| work.follow(id, state)).await
}

#[async_trait]
impl MatchHooks for Hooks {
    async fn made(&self, db: &Db, id: Uuid, state: &Match) -> Result<()> {
        let Some(cell) = state.task() else { return Ok(()) };
        change_work(db, cell, None, |work, task| work.begin(id, state, task)).await
    }

    /// The teacher sees a slip at once, although the pupil may never finish the try.
    fn minds(&self, before: &Match, made: Move) -> bool {
        before.task().is_some()
            && before.turn() == before.persons_seat()
            && solver::mistake(&before.position, made).is_some()
    }

    async fn changed(
        &self,
        db: &Db,
        id: Uuid,
        before: &Match,
        after: &Match,
        _: [bool; 2],
    ) -> Result<()> {
        match after.moves.get(before.moves.len()) {
            Some(&made) if self.minds(before, made) => note(db, id, after).await,
            _ => Ok(()),
        }
    }

    async fn ended(&self, db: &Db, id: Uuid, state: &Match) -> Result<()> {
        note(db, id, state).await
    }

    fn reaches_others(&self, state: &Match) -> bool {
        state.task().is_some()
    }
}

#[async_trait]
impl PlayerHooks for Hooks {
    async fn classes(&self, db: &Db, player: Uuid) -> Result<Vec<Place>> {
        own_classes(db, player).await
    }

    async fn deleted(&self, db: &Db, player: Uuid) -> Result<()> {
        let sql = "SELECT id FROM classes WHERE teacher = ?1 ORDER BY id";
        for id in db.column(sql, params![player]).await? {
            lock_class(db, id).await?;
            delete_class(db, self.0, id).await?;
        }
        db.execute("DELETE FROM members WHERE player = ?1", params![player]).await.map(drop)
    }

    async fn refuse_hand_over(
        &self,
        db: &Db,
        guest: Uuid,
        account: Uuid,
    ) -> Result<Option<Problem>> {
        db.lock(CLASSES_LOCK).await?;
        let sql = "SELECT count(*) FROM classes WHERE teacher IN (?1, ?2)";
        Ok((db.value::<u32>(sql, params![guest, account]).await? > MOST_CLASSES)
            .then(too_many_classes))
    }

    async fn handed_over(&self, db: &Db, guest: Uuid, account: Uuid) -> Result<()> {
        let sql = "UPDATE classes SET teacher = ?2, seq = seq + 1 WHERE teacher = ?1 RETURNING id";
        let ids = db.column(sql, params![guest, account]).await?;
        ids.into_iter().for_each(|id| db.publish(CLASS, id));
        Ok(())
    }
}
