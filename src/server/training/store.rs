//! Each player's ladders, lessons and streaks.
//!
//! The players who act as one pupil are one person. Each writes only its own row, and reads the
//! others' with it. The pupil has a row too, for what was done by players who act as them no longer.

use std::sync::Arc;

use async_trait::async_trait;
use uuid::Uuid;

use super::progress::Achievements;
use crate::server::database::{Database, Db, Error, Json, Lane, Result, Value, params};
use crate::server::matches::{Match, MatchHooks, Purpose};
use crate::server::players::PlayerHooks;

/// Rows read with a player's own: every device of a pupil in each of five classes.
const MOST_KIN: u32 = 100;

#[derive(Clone)]
pub struct TrainingStore {
    pub database: Arc<Database>,
}

impl TrainingStore {
    pub async fn progress(&self, player: Uuid) -> Result<Achievements> {
        self.database
            .read(move |db: Db| async move {
                let sql = "SELECT body FROM progress WHERE player = ?1";
                let own = db.column(sql, params![player]).await?.pop().map(|Json(own)| own);
                with_kin(&db, player, own.unwrap_or_default()).await
            })
            .await
    }

    pub async fn change_progress<T: Send + 'static>(
        &self,
        player: Uuid,
        edit: impl FnOnce(&mut Achievements) -> T + Send + 'static,
    ) -> Result<(Achievements, T)> {
        self.database
            .write(Lane::Alone, move |db: Db| async move { change(&db, player, edit).await })
            .await
    }
}

/// Adds what the same person has done as other players.
async fn with_kin(db: &Db, player: Uuid, mut own: Achievements) -> Result<Achievements> {
    let sql = "SELECT body FROM progress WHERE player IN (
                   SELECT pupil FROM members WHERE player = ?1
                   UNION SELECT kin.player FROM members own JOIN members kin ON kin.pupil = own.pupil
                         WHERE own.player = ?1 AND kin.player <> ?1
                   LIMIT ?2)";
    for Json(other) in db.column(sql, params![player, MOST_KIN]).await? {
        own.absorb(other);
    }
    Ok(own)
}

/// Leaves a player's progress with the pupil whom they no longer act as.
pub async fn bequeath(db: &Db, player: Uuid, pupil: Uuid) -> Result<()> {
    let sql = "SELECT body FROM progress WHERE player = ?1";
    let Some(Json(left)) = db.column(sql, params![player]).await?.pop() else { return Ok(()) };
    let absorb = async |own: &mut Achievements| {
        own.absorb(left);
        Ok(())
    };
    rewrite(db, pupil, absorb).await.map(drop)
}

async fn change<T>(
    db: &Db,
    player: Uuid,
    edit: impl FnOnce(&mut Achievements) -> T,
) -> Result<(Achievements, T)> {
    rewrite(db, player, async |own| {
        *own = with_kin(db, player, std::mem::take(own)).await?;
        own.edition += 1;
        Ok(edit(own))
    })
    .await
}

async fn rewrite<T>(
    db: &Db,
    player: Uuid,
    edit: impl AsyncFnOnce(&mut Achievements) -> Result<T>,
) -> Result<(Achievements, T)> {
    // Locks the row, even one that is not there yet.
    let sql = "INSERT INTO progress (player, body) VALUES (?1, '{}')
               ON CONFLICT (player) DO UPDATE SET body = progress.body RETURNING body";
    let old: String = db.value(sql, params![player]).await?;
    let mut own = serde_json::from_str(&old)
        .map_err(|cause| Error::Damaged(format!("progress cannot be read: {cause}")))?;
    let outcome = edit(&mut own).await?;
    let body = Value::from(Json(&own));
    db.grew(old.trim_matches(['{', '}']).len(), body.size() as usize);
    db.execute("UPDATE progress SET body = ?2 WHERE player = ?1", &[player.into(), body]).await?;
    Ok((own, outcome))
}

pub struct Hooks;

fn climb(state: &Match) -> Option<(Uuid, u8)> {
    let Purpose::Rung(rung) = **state.setup.purpose.as_ref()? else { return None };
    Some((state.players().into_iter().flatten().next()?, rung))
}

#[async_trait]
impl MatchHooks for Hooks {
    async fn made(&self, db: &Db, id: Uuid, state: &Match) -> Result<()> {
        let Some((player, _)) = climb(state) else { return Ok(()) };
        change(db, player, |own| own.begin_climb(id)).await.map(drop)
    }

    async fn ended(&self, db: &Db, id: Uuid, state: &Match) -> Result<()> {
        let Some((player, rung)) = climb(state) else { return Ok(()) };
        let (kind, has_won) = (state.setup.game.kind(), state.winner() == state.seat_of(player));
        change(db, player, |own| own.end_climb(id, kind, rung, has_won)).await.map(drop)
    }

    fn reaches_others(&self, state: &Match) -> bool {
        climb(state).is_some()
    }
}

#[async_trait]
impl PlayerHooks for Hooks {
    async fn deleted(&self, db: &Db, player: Uuid) -> Result<()> {
        db.execute("DELETE FROM progress WHERE player = ?1", params![player]).await.map(drop)
    }
}
