//! Who has blocked whom. A block works both ways, and only its author can lift it.

use std::sync::Arc;

use uuid::Uuid;

use super::driver::{Db, Lane, params};
use super::{Result, Store, notices, players};
use crate::protocol::{ItemKind, Player};

pub const MOST_BLOCKS: u32 = 500;
/// Of those who have blocked a player, the oldest that the player's sockets know of.
const MOST_BLOCKERS: u32 = 2_000;

/// The blocks that concern one player. Most have none, and then it holds no memory.
#[derive(Clone, Default, PartialEq)]
pub struct Blocks(Option<Arc<Lists>>);

#[derive(PartialEq)]
struct Lists {
    own: Vec<Uuid>,
    others: Vec<Uuid>,
}

impl Blocks {
    /// Those whom the player has blocked.
    pub fn own(&self) -> &[Uuid] {
        self.0.as_ref().map_or(&[], |lists| &lists.own)
    }

    /// Whether either has blocked the other.
    pub fn parts_from(&self, other: Uuid) -> bool {
        self.0
            .as_ref()
            .is_some_and(|lists| lists.own.contains(&other) || lists.others.contains(&other))
    }
}

impl Store {
    /// Also takes what `blocked` has asked of `player` out of their inbox. False if `player` has
    /// blocked too many.
    pub async fn block(&self, player: Uuid, blocked: Uuid) -> Result<bool> {
        self.write(Lane::Alone, move |db: Db| async move {
            touch_both(&db, player, blocked).await?;
            let sql = "SELECT count(*) FROM blocks WHERE player = ?1 AND blocked <> ?2";
            if db.value::<u32>(sql, params![player, blocked]).await? >= MOST_BLOCKS {
                return Ok(false);
            }
            let sql = "INSERT INTO blocks (player, blocked) VALUES (?1, ?2) ON CONFLICT DO NOTHING";
            db.execute(sql, params![player, blocked]).await?;
            let sql = "DELETE FROM notices WHERE player = ?1 AND kind <> ?3 AND EXISTS (
                           SELECT 1 FROM seats WHERE player = ?2 AND listed IN (0, 1)
                           AND status IN (0, 1, 2, 3) AND match_id = notices.match_id)";
            db.execute(sql, params![player, blocked, notices::code(ItemKind::Ended)]).await?;
            Ok(true)
        })
        .await
    }

    pub async fn unblock(&self, player: Uuid, blocked: Uuid) -> Result<()> {
        self.write(Lane::Alone, move |db: Db| async move {
            touch_both(&db, player, blocked).await?;
            let sql = "DELETE FROM blocks WHERE player = ?1 AND blocked = ?2";
            db.execute(sql, params![player, blocked]).await.map(drop)
        })
        .await
    }

    pub async fn blocked_by(&self, player: Uuid) -> Result<Vec<Player>> {
        self.browse(move |db: Db| async move {
            let blocks = load(&db, player).await?;
            db.all(blocks.own().iter().map(|&id| players::shown(&db, id)).collect()).await
        })
        .await
    }
}

/// In the order in which players are always locked.
async fn touch_both(db: &Db, one: Uuid, other: Uuid) -> Result<()> {
    players::touch(db, one.min(other)).await?;
    players::touch(db, one.max(other)).await
}

pub(super) async fn load(db: &Db, player: Uuid) -> Result<Blocks> {
    let sql = "SELECT blocked FROM blocks WHERE player = ?1 ORDER BY blocked";
    let own = db.column(sql, params![player]).await?;
    let sql = "SELECT player FROM blocks WHERE blocked = ?1 ORDER BY player LIMIT ?2";
    let others = db.column(sql, params![player, MOST_BLOCKERS]).await?;
    Ok(Blocks((!own.is_empty() || !others.is_empty()).then(|| Arc::new(Lists { own, others }))))
}

pub(super) async fn forget(db: &Db, player: Uuid) -> Result<u64> {
    db.execute("DELETE FROM blocks WHERE player = ?1 OR blocked = ?1", params![player]).await
}
