//! Who has blocked whom. A block works both ways, and only its author can lift it.

use uuid::Uuid;

use super::{PlayerStore, lock_both, shown_player};
use crate::server::database::{Db, Lane, Result, params};
use crate::server::node::Blocks;
use crate::server::protocol::Player;

pub const MOST_BLOCKS: u32 = 500;
/// Of those who have blocked a player, the oldest that the player's sockets know of.
const MOST_BLOCKERS: u32 = 2_000;

impl PlayerStore {
    /// False if `player` has blocked too many.
    pub async fn block(&self, player: Uuid, blocked: Uuid) -> Result<bool> {
        let hooks = self.hooks;
        self.database
            .write(Lane::Alone, move |db: Db| async move {
                lock_both(&db, player, blocked).await?;
                let sql = "SELECT count(*) FROM blocks WHERE player = ?1 AND blocked <> ?2";
                if db.value::<u32>(sql, params![player, blocked]).await? >= MOST_BLOCKS {
                    return Ok(false);
                }
                let sql =
                    "INSERT INTO blocks (player, blocked) VALUES (?1, ?2) ON CONFLICT DO NOTHING";
                db.execute(sql, params![player, blocked]).await?;
                for hook in hooks {
                    hook.blocked(&db, player, blocked).await?;
                }
                Ok(true)
            })
            .await
    }

    pub async fn unblock(&self, player: Uuid, blocked: Uuid) -> Result<()> {
        self.database
            .write(Lane::Alone, move |db: Db| async move {
                lock_both(&db, player, blocked).await?;
                let sql = "DELETE FROM blocks WHERE player = ?1 AND blocked = ?2";
                db.execute(sql, params![player, blocked]).await.map(drop)
            })
            .await
    }

    pub async fn blocked_by(&self, player: Uuid) -> Result<Vec<Player>> {
        self.database
            .browse(move |db: Db| async move {
                let blocks = load(&db, player).await?;
                db.all(blocks.own().iter().map(|&id| shown_player(&db, id)).collect()).await
            })
            .await
    }
}

pub async fn load(db: &Db, player: Uuid) -> Result<Blocks> {
    let sql = "SELECT blocked FROM blocks WHERE player = ?1 ORDER BY blocked";
    let own = db.column(sql, params![player]).await?;
    let sql = "SELECT player FROM blocks WHERE blocked = ?1 ORDER BY player LIMIT ?2";
    let others = db.column(sql, params![player, MOST_BLOCKERS]).await?;
    Ok(Blocks::new(own, others))
}
