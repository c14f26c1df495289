//! Retention: deletes guests who have been away too long, and matches and tournaments that nobody
//! is left in.

use uuid::Uuid;

use super::ModerationStore;
use crate::server::database::{Db, Lane, Result, first_at, params};
use crate::server::matches::{AllMatchHooks, load_match};
use crate::server::players::{AllPlayerHooks, SEEN_WITHIN, forget_player};
use crate::server::time::Millis;

/// Rows examined in one transaction, so that moves never queue behind a long one.
const STRIDE: u32 = 100;

impl ModerationStore {
    /// Deletes guests unseen since `cutoff` who have no unfinished match, class or open report,
    /// and exhibitions from before it. Returns how many guests went.
    pub async fn prune(&self, cutoff: Millis) -> Result<u64> {
        let cutoff = cutoff.saturating_sub(SEEN_WITHIN);
        // Ids sort by age, so nobody from here on can have been away long enough.
        let newest = first_at(cutoff);
        let hooks = (self.players.hooks, self.matches.hooks);
        let (mut cursor, mut pruned) = (Uuid::nil(), 0);
        loop {
            let page = self.database.read(move |db: Db| async move {
                let sql = "SELECT id, account IS NULL AND banned = 0 AND seen_at < ?3 AS is_stale
                           FROM players WHERE id > ?1 AND id < ?2 ORDER BY id LIMIT ?4";
                let rows = db.rows(sql, params![cursor, newest, cutoff, STRIDE]).await?;
                rows.iter().map(|row| Ok((row.get("id")?, row.get("is_stale")?))).collect()
            });
            let page: Vec<(Uuid, bool)> = page.await?;
            let Some(&(last, _)) = page.last() else { break };
            cursor = last;
            for (guest, _) in page.into_iter().filter(|&(_, stale)| stale) {
                let mut step = Step::More;
                while step == Step::More {
                    step = self
                        .database
                        .write(Lane::Alone, move |db| prune_guest(db, hooks, guest, cutoff))
                        .await?;
                }
                pruned += u64::from(step == Step::Gone);
            }
        }
        while self.database.write(Lane::Alone, move |db| prune_exhibitions(db, newest)).await? {}
        self.prune_tournaments(newest).await?;
        Ok(pruned)
    }

    async fn prune_tournaments(&self, before: Uuid) -> Result<()> {
        let mut cursor = Uuid::nil();
        loop {
            let page = self.database.read(move |db: Db| async move {
                let sql = "SELECT t.id, t.status >= 2
                             AND NOT EXISTS (SELECT 1 FROM players WHERE id = t.host)
                             AND NOT EXISTS (SELECT 1 FROM entrants e JOIN players p ON p.id = e.player
                                             WHERE e.tournament = t.id) AS is_deserted
                           FROM tournaments t WHERE t.id > ?1 AND t.id < ?2 ORDER BY t.id LIMIT ?3";
                let rows = db.rows(sql, params![cursor, before, STRIDE]).await?;
                rows.iter().map(|row| Ok((row.get("id")?, row.get("is_deserted")?))).collect()
            });
            let page: Vec<(Uuid, bool)> = page.await?;
            let Some(&(last, _)) = page.last() else { return Ok(()) };
            cursor = last;
            for (id, _) in page.into_iter().filter(|&(_, is_deserted)| is_deserted) {
                while self.database.write(Lane::Alone, move |db| prune_tournament(db, id)).await? {}
            }
        }
    }
}

#[derive(PartialEq)]
enum Step {
    Kept,
    More,
    Gone,
}

async fn prune_guest(
    db: Db,
    hooks: (AllPlayerHooks, AllMatchHooks),
    guest: Uuid,
    cutoff: Millis,
) -> Result<Step> {
    // Checks again, and locks the guest against coming back half deleted.
    let sql =
        "UPDATE players SET banned = banned WHERE id = ?1 AND account IS NULL AND seen_at < ?2
               AND NOT EXISTS (SELECT 1 FROM seats WHERE player = ?1 AND status NOT IN (2, 3))
               AND NOT EXISTS (SELECT 1 FROM members WHERE player = ?1)
               AND NOT EXISTS (SELECT 1 FROM complaints WHERE player = ?1 AND closed = 0)";
    if db.execute(sql, params![guest, cutoff]).await? == 0 {
        return Ok(Step::Kept);
    }
    let sql = "SELECT match_id FROM seats WHERE player = ?1 AND status IN (2, 3) LIMIT ?2";
    let played: Vec<Uuid> = db.column(sql, params![guest, STRIDE]).await?;
    for &id in &played {
        // Locks the match too, in case another node is pruning the opponent.
        db.execute("UPDATE matches SET seq = seq WHERE id = ?1", params![id]).await?;
        let seat = "FROM seats WHERE player = ?1 AND listed IN (0, 1) AND status IN (2, 3)
                    AND match_id = ?2";
        db.execute(&format!("DELETE {seat}"), params![guest, id]).await?;
        // A match that cannot be read stays, since there is no telling who else played it.
        let Some(Ok(record)) = load_match(&db, hooks.1, id).await? else { continue };
        let opponent = record.state.players().into_iter().flatten().find(|&other| other != guest);
        if db.first(&format!("SELECT 1 {seat}"), params![opponent, id]).await?.is_none() {
            delete_match(&db, id).await?;
        }
    }
    if played.len() == STRIDE as usize {
        return Ok(Step::More);
    }

    db.execute("DELETE FROM complaints WHERE player = ?1", params![guest]).await?;
    db.execute("DELETE FROM players WHERE id = ?1", params![guest]).await?;
    forget_player(&db, hooks.0, guest).await.map(|()| Step::Gone)
}

/// True if there may be more.
async fn prune_exhibitions(db: Db, before: Uuid) -> Result<bool> {
    let sql = "SELECT id FROM matches WHERE exhibition = 1 AND status = 2 AND id < ?1 LIMIT ?2";
    let old: Vec<Uuid> = db.column(sql, params![before, STRIDE]).await?;
    for &id in &old {
        delete_match(&db, id).await?;
    }
    Ok(!old.is_empty())
}

/// True if there may be more.
async fn prune_tournament(db: Db, id: Uuid) -> Result<bool> {
    let sql = "DELETE FROM duels WHERE tournament = ?1
               AND id IN (SELECT id FROM duels WHERE tournament = ?1 LIMIT ?2)";
    if db.execute(sql, params![id, STRIDE]).await? > 0 {
        return Ok(true);
    }
    for table in ["entrants", "reports"] {
        db.execute(&format!("DELETE FROM {table} WHERE tournament = ?1"), params![id]).await?;
    }
    db.execute("DELETE FROM tournaments WHERE id = ?1", params![id]).await.map(|_| false)
}

async fn delete_match(db: &Db, id: Uuid) -> Result<()> {
    db.execute("DELETE FROM events WHERE match_id = ?1", params![id]).await?;
    db.execute("DELETE FROM matches WHERE id = ?1", params![id]).await.map(drop)
}
