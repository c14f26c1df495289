//! What players have yet to be told, written with the event that causes it.

use async_trait::async_trait;
use uuid::Uuid;

use super::INBOX;
use super::store::InboxStore;
use crate::rules::Seat;
use crate::server::database::{Db, Result, params};
use crate::server::matches::{Match, MatchHooks, Occupant};
use crate::server::node::{Chore, SLICE};
use crate::server::players::PlayerHooks;
use crate::server::protocol::{Cause, ItemKind, Status};
use crate::server::time::Millis;

/// The kinds that are stored, each as its place here.
pub const KINDS: [ItemKind; 4] =
    [ItemKind::Ended, ItemKind::Rematch, ItemKind::Challenge, ItemKind::Chat];
const KEPT_FOR: Millis = 30 * 24 * 3_600_000;

enum Edit {
    Add(Uuid, ItemKind),
    Remove(Uuid, ItemKind),
}

pub fn code(kind: ItemKind) -> Option<u32> {
    KINDS.iter().position(|&stored| stored == kind).map(|place| place as u32)
}

fn caused_by(before: &Match, after: &Match, aware: [bool; 2]) -> Vec<Edit> {
    let mut changes = Vec::new();
    if let (Status::Waiting, Some(player)) = (before.status(), before.setup.challenged) {
        changes.push(Edit::Remove(player, ItemKind::Challenge));
    }
    // Nobody waits for news of a bot, and a program would never clear its own. A first leg is
    // not the end, and a tournament keeps its own results.
    let is_news = before.outcome != after.outcome
        && after.bots() == 0
        && after.due(0).is_none()
        && after.setup.tournament().is_none()
        && after.cause != Some(Cause::Cancelled);
    for seat in Seat::BOTH.map(Seat::index).into_iter().filter(|&seat| is_news && !aware[seat]) {
        if let Some(Occupant::Player { id, engine: false }) = after.setup.seats[seat] {
            changes.push(Edit::Add(id, ItemKind::Ended));
        }
    }
    let asked = |state: &Match| {
        let by = state.rematch_offered_by.filter(|_| state.next.is_none())?;
        state.players()[by.other().index()]
    };
    if asked(before) != asked(after) {
        changes.extend(asked(before).map(|player| Edit::Remove(player, ItemKind::Rematch)));
        changes.extend(asked(after).map(|player| Edit::Add(player, ItemKind::Rematch)));
    }
    changes
}

async fn record(db: &Db, id: Uuid, changes: Vec<Edit>) -> Result<()> {
    for change in changes {
        let (Edit::Add(player, _) | Edit::Remove(player, _)) = change;
        db.publish(INBOX, player);
        match change {
            Edit::Add(player, kind) => {
                // The time is part of the item's id, so it always moves on.
                let sql = "INSERT INTO notices (player, match_id, kind, at)
                           VALUES (?1, ?2, ?3, now_ms()) ON CONFLICT (player, match_id, kind)
                           DO UPDATE SET at = CASE WHEN excluded.at > notices.at THEN excluded.at
                                                   ELSE notices.at + 1 END";
                db.execute(sql, params![player, id, code(kind)]).await
            }
            Edit::Remove(player, kind) => {
                let sql = "DELETE FROM notices WHERE player = ?1 AND match_id = ?2 AND kind = ?3";
                db.execute(sql, params![player, id, code(kind)]).await
            }
        }?;
    }
    Ok(())
}

impl InboxStore {
    pub async fn forget_old_notices(&self) -> Result<()> {
        self.database
            .delete_in_slices(
                "notices",
                "player, match_id, kind",
                "at < now_ms() - ?1",
                KEPT_FOR.into(),
            )
            .await
    }
}

pub struct Hooks;

#[async_trait]
impl MatchHooks for Hooks {
    async fn made(&self, db: &Db, id: Uuid, state: &Match) -> Result<()> {
        let challenge = state.setup.challenged.map(|to| Edit::Add(to, ItemKind::Challenge));
        record(db, id, Vec::from_iter(challenge)).await
    }

    async fn changed(
        &self,
        db: &Db,
        id: Uuid,
        before: &Match,
        after: &Match,
        aware: [bool; 2],
    ) -> Result<()> {
        record(db, id, caused_by(before, after, aware)).await
    }

    async fn spoken_to(&self, db: &Db, id: Uuid, listener: Uuid) -> Result<()> {
        record(db, id, vec![Edit::Add(listener, ItemKind::Chat)]).await
    }
}

#[async_trait]
impl PlayerHooks for Hooks {
    async fn deleted(&self, db: &Db, player: Uuid) -> Result<()> {
        ERASE_NOTICES.begin(db, player).await
    }

    /// Takes what the other has asked of them out of their inbox.
    async fn blocked(&self, db: &Db, player: Uuid, blocked: Uuid) -> Result<()> {
        db.publish(INBOX, player);
        let sql = "DELETE FROM notices WHERE player = ?1 AND kind <> ?3 AND EXISTS (
                       SELECT 1 FROM seats WHERE player = ?2 AND listed IN (0, 1)
                       AND status IN (0, 1, 2, 3) AND match_id = notices.match_id)";
        db.execute(sql, params![player, blocked, code(ItemKind::Ended)]).await.map(drop)
    }
}

pub const ERASE_NOTICES: Chore =
    Chore { kind: "notices", slice: |db, player, _| Box::pin(notices_slice(db, player)) };

async fn notices_slice(db: Db, player: Uuid) -> Result<Option<Uuid>> {
    let (key, choice) = ("player, match_id, kind", "player = ?1 LIMIT ?2");
    let deleted = db.delete_some("notices", key, choice, params![player, SLICE]).await?;
    Ok((deleted == SLICE).then_some(Uuid::nil()))
}
