//! What moderators do, and the record of it.

mod names;
mod prune;
mod records;
mod reports;

use std::collections::{BTreeSet, HashSet};
use std::sync::Arc;

pub use records::{Found, Search};
use uuid::Uuid;

use crate::server::classes::AllClassHooks;
use crate::server::database::{Database, Db, Lane, Result, Row, Topic, first_at, new_id, params};
use crate::server::matches::{ERASE_CHAT, MatchStore, hasten_matches};
use crate::server::node::Identity;
use crate::server::players::{
    CheckedName, IDENTITY, PlayerStore, set_password, shown_player, touch_player,
};
use crate::server::protocol::{Action, ActionTaken, Redaction};
use crate::server::time::Millis;
use crate::server::tournaments::follow_player;

const DAY: Millis = 24 * 3_600_000;
const REPORTS_KEPT: Millis = 90 * DAY;
const ACTIONS_KEPT: Millis = 365 * DAY;
/// An entry in the record.
pub const ACTION: Topic = Topic("action");

#[derive(Clone)]
pub struct ModerationStore {
    pub database: Arc<Database>,
    pub players: PlayerStore,
    pub matches: MatchStore,
    pub class_hooks: AllClassHooks,
}

pub enum Measure {
    Ban(bool),
    Mute(bool),
    Promote(bool),
    /// `neutral` is for an account or a pupil, which cannot go without a name.
    RemoveName {
        name: CheckedName,
        neutral: CheckedName,
    },
    AllowName(CheckedName),
    Dismiss,
    /// With its hash.
    ResetPassword(String),
}

impl Measure {
    fn action(&self) -> (Action, Option<String>) {
        match self {
            Self::Ban(true) => (Action::Ban, None),
            Self::Ban(false) => (Action::Unban, None),
            Self::Mute(true) => (Action::Mute, None),
            Self::Mute(false) => (Action::Unmute, None),
            Self::Promote(true) => (Action::Promote, None),
            Self::Promote(false) => (Action::Demote, None),
            Self::RemoveName { name, .. } => (Action::RemoveName, Some(name.name.clone())),
            Self::AllowName(name) => (Action::AllowName, Some(name.name.clone())),
            Self::Dismiss => (Action::Dismiss, None),
            Self::ResetPassword(_) => (Action::ResetPassword, None),
        }
    }
}

impl ModerationStore {
    /// Takes a measure and records it. False if it changed nothing, and so has no record.
    /// `moderator` is `None` for the operator. One that answers reports closes those up to `through`.
    pub async fn moderate(
        &self,
        moderator: Option<Uuid>,
        player: Uuid,
        measure: Measure,
        through: Uuid,
        reason: Option<String>,
    ) -> Result<bool> {
        let (id, hooks) = (new_id(), self.class_hooks);
        self.database
            .write(Lane::Alone, move |db: Db| async move {
                let (action, name) = measure.action();
                let mut changed = apply(&db, hooks, player, measure).await?;
                if matches!(
                    action,
                    Action::Ban | Action::Mute | Action::RemoveName | Action::Dismiss
                ) {
                    changed += reports::close(&db, player, through).await?;
                }
                if changed == 0 {
                    return Ok(false);
                }
                touch_player(&db, player);
                db.publish(ACTION, id);
                let sql = "INSERT INTO actions (id, at, moderator, player, action, name, reason)
                       VALUES (?1, now_ms(), ?2, ?3, ?4, ?5, ?6)";
                let row = params![id, moderator, player, action.name(), name, reason];
                db.execute(sql, row).await.map(|_| true)
            })
            .await
    }

    /// The latest first, from before `cursor`.
    pub async fn actions(&self, cursor: Option<Uuid>, most: u32) -> Result<Vec<ActionTaken>> {
        self.database
            .browse(move |db: Db| async move {
                let sql = "SELECT * FROM actions WHERE id < ?1 ORDER BY id DESC LIMIT ?2";
                taken(&db, db.rows(sql, params![cursor.unwrap_or(Uuid::max()), most]).await?).await
            })
            .await
    }

    /// The oldest first.
    pub async fn these_actions(&self, ids: HashSet<Uuid>) -> Result<Vec<ActionTaken>> {
        self.database
            .read(move |db: Db| async move {
                let mut rows = Vec::new();
                for id in BTreeSet::from_iter(ids) {
                    rows.extend(
                        db.first("SELECT * FROM actions WHERE id = ?1", params![id]).await?,
                    );
                }
                taken(&db, rows).await
            })
            .await
    }

    /// The latest players to be redacted, each with when.
    pub async fn redacted(&self, most: u32) -> Result<Vec<(Redaction, Millis)>> {
        let sql = format!(
            "SELECT {IDENTITY}, name_removed > 0 AS renamed, redacted_at FROM players
             WHERE redacted_at > 0 ORDER BY redacted_at DESC, id DESC LIMIT ?1"
        );
        let rows =
            self.database.read(move |db: Db| async move { db.rows(&sql, params![most]).await });
        let redaction = |row: &Row| {
            let (own, renamed) = (Identity::of(row)?, row.get("renamed")?);
            let (player, banned, silenced) = (own.shown(), own.banned, own.is_silenced());
            Ok((Redaction { player, renamed, banned, silenced }, row.get("redacted_at")?))
        };
        rows.await?.iter().map(redaction).collect()
    }

    /// Deletes the reports, and the entries in the record, that have been kept long enough.
    pub async fn forget_old_moderation(&self, wall: Millis) -> Result<()> {
        for (table, kept) in [("complaints", REPORTS_KEPT), ("actions", ACTIONS_KEPT)] {
            self.database
                .delete_in_slices(table, "id", "id < ?1", first_at(wall - kept).into())
                .await?;
        }
        Ok(())
    }
}

/// Returns how many rows changed.
async fn apply(db: &Db, hooks: AllClassHooks, player: Uuid, measure: Measure) -> Result<u64> {
    match measure {
        Measure::Ban(true) => {
            // Matches are locked before their players, as when they are rated.
            hasten_matches(db, player).await?;
            let changed = silence(db, player, "banned").await?;
            follow_player(db, player).await.map(|()| changed)
        }
        Measure::Mute(true) => silence(db, player, "muted").await,
        Measure::Ban(false) => {
            let changed = restrict(db, player, "banned", false).await?;
            follow_player(db, player).await.map(|()| changed)
        }
        Measure::Mute(false) => restrict(db, player, "muted", false).await,
        Measure::Promote(is_on) => {
            let sql = "UPDATE players SET moderator = ?2
                       WHERE id = ?1 AND account IS NOT NULL AND moderator <> ?2";
            db.execute(sql, params![player, is_on]).await
        }
        Measure::RemoveName { name, neutral } => {
            names::remove(db, hooks, player, name, neutral).await
        }
        Measure::AllowName(name) => names::allow(db, &name.skeleton).await,
        Measure::Dismiss => Ok(0),
        Measure::ResetPassword(hash) => set_password(db, player, hash, None).await,
    }
}

async fn restrict(db: &Db, player: Uuid, flag: &str, is_on: bool) -> Result<u64> {
    let sql = format!(
        "UPDATE players SET {flag} = ?2, redacted_at = now_ms() WHERE id = ?1 AND {flag} <> ?2"
    );
    db.execute(&sql, params![player, is_on]).await
}

async fn silence(db: &Db, player: Uuid, flag: &str) -> Result<u64> {
    let changed = restrict(db, player, flag, true).await?;
    ERASE_CHAT.begin(db, player).await.map(|()| changed)
}

async fn taken(db: &Db, rows: Vec<Row>) -> Result<Vec<ActionTaken>> {
    let mut taken = Vec::new();
    for row in rows {
        // A newer node may have recorded an action that this one does not know.
        let Ok(action) = serde_json::from_value(row.get::<String>("action")?.into()) else {
            continue;
        };
        let moderator = match row.get("moderator")? {
            Some(id) => Some(shown_player(db, id).await?),
            None => None,
        };
        let (id, at, player) = (row.get("id")?, row.get("at")?, row.get("player")?);
        let (player, name, reason) =
            (shown_player(db, player).await?, row.get("name")?, row.get("reason")?);
        taken.push(ActionTaken { id, at, moderator, player, action, name, reason });
    }
    Ok(taken)
}
