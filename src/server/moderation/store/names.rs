//! The names that a player has chosen, and taking one out of use.

use uuid::Uuid;

use crate::server::classes::{AllClassHooks, rename_pupils};
use crate::server::database::{Db, Result, new_id, params};
use crate::server::node::Name;
use crate::server::players::{CheckedName, NAMES_LOCK, is_removed, touch_player};
use crate::server::tournaments::{
    Entrant, Heading, Label, TOURNAMENT, edit_entrants, follow_player,
};

/// Of each kind. It is as many tournaments as a host may have unfinished.
const MOST_NAMES: u32 = 10;

/// Their own, then the latest that they entered tournaments by, then their latest titles. What is
/// said in a class stays there.
pub async fn chosen_by(db: &Db, player: Uuid) -> Result<Vec<String>> {
    let mut names = Vec::new();
    for sql in [
        "SELECT name FROM players WHERE id = ?1 LIMIT ?2",
        "SELECT name FROM entrants JOIN tournaments ON id = tournament
         WHERE player = ?1 AND class IS NULL ORDER BY tournament DESC LIMIT ?2",
        "SELECT title FROM tournaments WHERE host = ?1 AND title IS NOT NULL AND class IS NULL
         ORDER BY id DESC LIMIT ?2",
    ] {
        for name in db.column::<String>(sql, params![player, MOST_NAMES]).await? {
            if !name.is_empty() && !names.contains(&name) {
                names.push(name);
            }
        }
    }
    Ok(names)
}

/// Takes a name from `player` and from every guest. Another account keeps it, since this player
/// may have been passing for that one, and so does another's place in a class.
pub async fn remove(
    db: &Db,
    hooks: AllClassHooks,
    player: Uuid,
    CheckedName { name, skeleton }: CheckedName,
    neutral: CheckedName,
) -> Result<u64> {
    db.lock(NAMES_LOCK).await?;
    let sql = "UPDATE players SET name = ?3, account = ?4, skeleton = ?4, name_removed = 1
               WHERE id = ?1 AND skeleton = ?2 AND account IS NOT NULL";
    let renamed = params![player, &*skeleton, &*neutral.name, &*neutral.skeleton];
    let account = (db.execute(sql, renamed).await? == 1).then_some(player);
    let is_new = account.is_some() || !is_removed(db, &skeleton).await?;
    if is_new {
        let sql = "INSERT INTO removed_names (id, name, skeleton, player, account)
                   VALUES (?1, ?2, ?3, ?4, ?5)";
        db.execute(sql, params![new_id(), &*name, &*skeleton, player, account]).await?;
    }

    let sql = "UPDATE players SET name = '', guest_number = ?2, skeleton = NULL, name_removed = 1,
                                   redacted_at = now_ms()
               WHERE skeleton = ?1 AND account IS NULL RETURNING id";
    let guests: Vec<Uuid> =
        db.column(sql, params![&*skeleton, Name::new_guest().columns().1]).await?;
    guests.iter().for_each(|&guest| touch_player(db, guest));
    redact(db, player).await?;
    let pupils = rename_pupils(db, hooks, player, &skeleton, neutral).await?;
    let entries = rename_entries(db, &skeleton).await?;
    let sql = "UPDATE tournaments SET title = NULL, seq = seq + 1 WHERE host = ?1 AND title = ?2
               RETURNING id";
    let titled: Vec<Uuid> = db.column(sql, params![player, name]).await?;
    titled.iter().for_each(|&id| db.publish(TOURNAMENT, id));
    Ok(u64::from(is_new) + pupils + entries + (guests.len() + titled.len()) as u64)
}

/// An account that has not chosen another name since gets this one back, as it may know no other.
pub async fn allow(db: &Db, skeleton: &str) -> Result<u64> {
    db.lock(NAMES_LOCK).await?;
    let sql = "DELETE FROM removed_names WHERE skeleton = ?1 RETURNING name, account";
    let allowed = db.rows(sql, params![skeleton]).await?;
    for row in &allowed {
        let sql = "UPDATE players SET name = ?2, account = ?3, skeleton = ?3, name_removed = 2,
                                       redacted_at = now_ms()
                   WHERE id = ?1 AND account IS NOT NULL AND name_removed = 1
                   AND NOT EXISTS (SELECT 1 FROM players WHERE account = ?3)";
        let (account, name): (Option<Uuid>, String) = (row.get("account")?, row.get("name")?);
        if db.execute(sql, params![account, &*name, skeleton]).await? == 1 {
            touch_player(db, account.unwrap_or_default());
            follow_player(db, account.unwrap_or_default()).await?;
        }
    }
    Ok(allowed.len() as u64)
}

async fn redact(db: &Db, player: Uuid) -> Result<()> {
    touch_player(db, player);
    let sql = "UPDATE players SET redacted_at = now_ms() WHERE id = ?1";
    db.execute(sql, params![player]).await.map(drop)
}

/// Gives each such entry its player's own name.
async fn rename_entries(db: &Db, skeleton: &str) -> Result<u64> {
    let sql = "SELECT e.tournament, e.player, p.name, p.guest_number, p.skeleton,
                      p.account IS NOT NULL AS is_account
               FROM entrants e JOIN tournaments t ON t.id = e.tournament
                               JOIN players p ON p.id = e.player
               WHERE e.skeleton = ?1 AND coalesce(p.skeleton, '') <> ?1
               AND t.class IS NULL ORDER BY e.tournament";
    let entries = db.rows(sql, params![skeleton]).await?;
    for row in &entries {
        let (id, entrant): (Uuid, Uuid) = (row.get("tournament")?, row.get("player")?);
        let (name, account) = (row.get::<String>("name")?.into(), row.get("is_account")?);
        let skeleton = row.get::<Option<String>>("skeleton")?.unwrap_or_default().into();
        let label = Label { name, guest_number: row.get("guest_number")?, skeleton };
        let edit = |own: &mut Entrant, _: &Heading| {
            (own.entry.label, own.entry.account) = (label.clone(), account);
        };
        edit_entrants(db, "e.tournament = ?1 AND e.player = ?2", params![id, entrant], edit)
            .await?;
        let sql = "UPDATE players SET name_removed = 2 WHERE id = ?1 AND name_removed = 0";
        db.execute(sql, params![entrant]).await?;
        redact(db, entrant).await?;
    }
    Ok(entries.len() as u64)
}
