//! What players have yet to be told, written with the event that causes it.

use uuid::Uuid;

use super::driver::{Db, Lane, params};
use super::{Result, Store};
use crate::protocol::ItemKind;
use crate::referee::{Cause, Match, Millis, Occupant, Status};
use crate::rules::Seat;

/// The kinds that are stored, each as its place here.
pub(super) const KINDS: [ItemKind; 4] =
    [ItemKind::Ended, ItemKind::Rematch, ItemKind::Challenge, ItemKind::Chat];
const KEPT_FOR: Millis = 30 * 24 * 3_600_000;
/// Rows deleted in one transaction.
const STRIDE: u32 = 500;

pub(super) enum Change {
    Add(Uuid, ItemKind),
    Remove(Uuid, ItemKind),
    Challenged { from: Uuid, to: Uuid },
    Accepted,
}

pub(super) fn code(kind: ItemKind) -> Option<u32> {
    KINDS.iter().position(|&stored| stored == kind).map(|place| place as u32)
}

pub(super) fn caused_by_making(state: &Match) -> Vec<Change> {
    match (state.players().into_iter().flatten().next(), state.setup.challenged) {
        (Some(from), Some(to)) => {
            vec![Change::Challenged { from, to }, Change::Add(to, ItemKind::Challenge)]
        }
        _ => Vec::new(),
    }
}

pub(super) fn caused_by(before: &Match, after: &Match, aware: [bool; 2]) -> Vec<Change> {
    let mut changes = Vec::new();
    if let (Status::Waiting, Some(player)) = (before.status(), before.setup.challenged) {
        changes.push(Change::Remove(player, ItemKind::Challenge));
        changes.extend(after.has_started().then_some(Change::Accepted));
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
            changes.push(Change::Add(id, ItemKind::Ended));
        }
    }
    let asked = |state: &Match| {
        let by = state.rematch_offered_by.filter(|_| state.next.is_none())?;
        state.players()[by.other().index()]
    };
    if asked(before) != asked(after) {
        changes.extend(asked(before).map(|player| Change::Remove(player, ItemKind::Rematch)));
        changes.extend(asked(after).map(|player| Change::Add(player, ItemKind::Rematch)));
    }
    changes
}

pub(super) async fn record(db: &Db, id: Uuid, changes: Vec<Change>) -> Result<()> {
    for change in changes {
        match change {
            Change::Add(player, kind) => {
                // The time is part of the item's id, so it always moves on.
                let sql = "INSERT INTO notices (player, match_id, kind, at)
                           VALUES (?1, ?2, ?3, now_ms()) ON CONFLICT (player, match_id, kind)
                           DO UPDATE SET at = CASE WHEN excluded.at > notices.at THEN excluded.at
                                                   ELSE notices.at + 1 END";
                db.execute(sql, params![player, id, code(kind)]).await
            }
            Change::Remove(player, kind) => {
                let sql = "DELETE FROM notices WHERE player = ?1 AND match_id = ?2 AND kind = ?3";
                db.execute(sql, params![player, id, code(kind)]).await
            }
            Change::Challenged { from, to } => {
                let sql = "INSERT INTO challenges (match_id, challenger, player, at)
                           VALUES (?1, ?2, ?3, now_ms())";
                db.execute(sql, params![id, from, to]).await
            }
            Change::Accepted => {
                db.execute("DELETE FROM challenges WHERE match_id = ?1", params![id]).await
            }
        }?;
    }
    Ok(())
}

impl Store {
    /// Deletes the notices, and the records of challenges, that are too old to matter.
    pub async fn forget_old_notices(&self) -> Result<()> {
        for (table, key) in [("notices", "player, match_id, kind"), ("challenges", "match_id")] {
            let old = format!("SELECT {key} FROM {table} WHERE at < now_ms() - ?1 LIMIT ?2");
            let sql = format!("DELETE FROM {table} WHERE ({key}) IN ({old})");
            let delete = |sql: String| {
                move |db: Db| async move { db.execute(&sql, params![KEPT_FOR, STRIDE]).await }
            };
            while self.write(Lane::Single, delete(sql.clone())).await? > 0 {}
        }
        Ok(())
    }
}
