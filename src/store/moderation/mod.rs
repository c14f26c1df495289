//! What moderators do, and the record of it.

mod complaints;
mod dossiers;
mod names;

pub use dossiers::{Found, Search};
pub(super) use names::is_removed;
use uuid::Uuid;

use super::driver::{Db, Lane, Row, params};
use super::players::{self, IDENTITY};
use super::tournaments::amend;
use super::{CheckedName, Identity, Result, Store, new_id, summaries};
use crate::protocol::{Action, ActionTaken, Redaction};
use crate::referee::Millis;

const DAY: Millis = 24 * 3_600_000;
const COMPLAINTS_KEPT: Millis = 90 * DAY;
const ACTIONS_KEPT: Millis = 365 * DAY;
/// Rows deleted in one transaction.
const STRIDE: u32 = 500;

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

impl Store {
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
        self.write(Lane::Alone, move |db: Db| async move {
            let (action, name) = measure.action();
            let mut changed = apply(&db, player, measure).await?;
            if matches!(action, Action::Ban | Action::Mute | Action::RemoveName | Action::Dismiss) {
                changed += complaints::close(&db, player, through).await?;
            }
            if changed == 0 {
                return Ok(false);
            }
            players::touch(&db, player).await?;
            let sql = "INSERT INTO actions (id, at, moderator, player, action, name, reason)
                       VALUES (?1, now_ms(), ?2, ?3, ?4, ?5, ?6)";
            let row = params![new_id(), moderator, player, action.name(), name, reason];
            db.execute(sql, row).await.map(|_| true)
        })
        .await
    }

    /// The latest first, from before `cursor`.
    pub async fn actions(&self, cursor: Option<Uuid>, most: u32) -> Result<Vec<ActionTaken>> {
        self.browse(move |db: Db| async move {
            let sql = "SELECT * FROM actions WHERE id < ?1 ORDER BY id DESC LIMIT ?2";
            taken(&db, db.rows(sql, params![cursor.unwrap_or(Uuid::max()), most]).await?).await
        })
        .await
    }

    /// The oldest first.
    pub async fn actions_since(&self, since: Millis) -> Result<Vec<ActionTaken>> {
        self.read(move |db: Db| async move {
            let sql = "SELECT * FROM actions WHERE at > ?1 ORDER BY at, id LIMIT 1000";
            taken(&db, db.rows(sql, params![since]).await?).await
        })
        .await
    }

    /// The latest players to be redacted after `since`, each with when.
    pub async fn redacted(&self, since: Millis, most: u32) -> Result<Vec<(Redaction, Millis)>> {
        let sql = format!(
            "SELECT {IDENTITY}, name_removed > 0 AS renamed, redacted_at FROM players WHERE redacted_at > ?1
             ORDER BY redacted_at DESC, id DESC LIMIT ?2"
        );
        let rows =
            self.read(move |db: Db| async move { db.rows(&sql, params![since, most]).await });
        let redaction = |row: &Row| {
            let (own, renamed) = (Identity::of(row)?, row.get("renamed")?);
            let (player, banned, silenced) = (own.shown(), own.banned, own.is_silenced());
            Ok((Redaction { player, renamed, banned, silenced }, row.get("redacted_at")?))
        };
        rows.await?.iter().map(redaction).collect()
    }

    /// Deletes the reports, and the entries in the record, that have been kept long enough.
    pub async fn forget_old_moderation(&self, wall: Millis) -> Result<()> {
        for (table, kept) in [("complaints", COMPLAINTS_KEPT), ("actions", ACTIONS_KEPT)] {
            let old = format!("SELECT id FROM {table} WHERE id < ?1 LIMIT ?2");
            let sql = format!("DELETE FROM {table} WHERE id IN ({old})");
            let before = super::id::first_at(wall - kept);
            let delete = |sql: String| {
                move |db: Db| async move { db.execute(&sql, params![before, STRIDE]).await }
            };
            while self.write(Lane::Single, delete(sql.clone())).await? > 0 {}
        }
        Ok(())
    }
}

/// Returns how many rows changed.
async fn apply(db: &Db, player: Uuid, measure: Measure) -> Result<u64> {
    match measure {
        Measure::Ban(true) => {
            // Matches are locked before their players, as when they are rated.
            summaries::hasten(db, player).await?;
            Ok(silence(db, player, "banned").await? + amend::ban(db, player, true).await?)
        }
        Measure::Mute(true) => silence(db, player, "muted").await,
        Measure::Ban(false) => {
            Ok(restrict(db, player, "banned", false).await? + amend::ban(db, player, false).await?)
        }
        Measure::Mute(false) => restrict(db, player, "muted", false).await,
        Measure::Promote(is_on) => {
            let sql = "UPDATE players SET moderator = ?2
                       WHERE id = ?1 AND account IS NOT NULL AND moderator <> ?2";
            db.execute(sql, params![player, is_on]).await
        }
        Measure::RemoveName { name, neutral } => names::remove(db, player, name, neutral).await,
        Measure::AllowName(name) => names::allow(db, &name.skeleton).await,
        Measure::Dismiss => Ok(0),
        Measure::ResetPassword(hash) => players::set_password(db, player, hash, None).await,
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
    db.execute("DELETE FROM chat WHERE player = ?1", params![player]).await.map(|_| changed)
}

async fn taken(db: &Db, rows: Vec<Row>) -> Result<Vec<ActionTaken>> {
    let mut taken = Vec::new();
    for row in rows {
        // A newer node may have recorded an action that this one does not know.
        let Ok(action) = serde_json::from_value(row.get::<String>("action")?.into()) else {
            continue;
        };
        let moderator = match row.get("moderator")? {
            Some(id) => Some(players::shown(db, id).await?),
            None => None,
        };
        let (id, at, player) = (row.get("id")?, row.get("at")?, row.get("player")?);
        let (player, name, reason) =
            (players::shown(db, player).await?, row.get("name")?, row.get("reason")?);
        taken.push(ActionTaken { id, at, moderator, player, action, name, reason });
    }
    Ok(taken)
}
