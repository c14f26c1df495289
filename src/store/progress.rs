//! Each player's ladders, lessons and streaks.

use uuid::Uuid;

use super::driver::{Db, Json, Lane, params};
use super::{Result, Store};
use crate::referee::progress::Achievements;

impl Store {
    pub async fn progress(&self, player: Uuid) -> Result<Achievements> {
        let sql = "SELECT body FROM progress WHERE player = ?1";
        let found = self.read(move |db: Db| async move { db.column(sql, params![player]).await });
        Ok(found.await?.pop().map(|Json(own)| own).unwrap_or_default())
    }

    pub async fn change_progress<T: Send + 'static>(
        &self,
        player: Uuid,
        edit: impl FnOnce(&mut Achievements) -> T + Send + 'static,
    ) -> Result<(Achievements, T)> {
        self.write(Lane::Alone, move |db: Db| async move { change(&db, player, edit).await }).await
    }
}

pub(super) async fn change<T>(
    db: &Db,
    player: Uuid,
    edit: impl FnOnce(&mut Achievements) -> T,
) -> Result<(Achievements, T)> {
    // Locks the row, even one that is not there yet.
    let sql = "INSERT INTO progress (player, body) VALUES (?1, '{}')
               ON CONFLICT (player) DO UPDATE SET body = progress.body RETURNING body";
    let Json(mut own) = db.value(sql, params![player]).await?;
    let outcome = edit(&mut own);
    let body = Json(&own).into();
    db.execute("UPDATE progress SET body = ?2 WHERE player = ?1", &[player.into(), body]).await?;
    Ok((own, outcome))
}
