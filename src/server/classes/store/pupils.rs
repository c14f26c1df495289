//! Changes to who is in a class, and to who acts as them. The class is locked.

use std::collections::{BTreeSet, HashSet};

use uuid::Uuid;

use super::changes::Outcome;
use super::{Class, ClassRefusal, ERASE_WORK, acts_as, lock_class, members, questions};
use crate::server::classes::hooks::AllClassHooks;
use crate::server::database::{Db, Result, new_id, params};
use crate::server::node::{Shape, end_code, issue_code};
use crate::server::players::{CheckedName, text, touch_player};
use crate::server::training::bequeath;

pub const MOST_PUPILS: u32 = 500;
/// Coming back in one more browser ends the oldest.
const PLAYERS_PER_PUPIL: u32 = 20;

async fn holder_of(db: &Db, class: Uuid, name: &CheckedName) -> Result<Option<Uuid>> {
    let sql = "SELECT id FROM pupils WHERE class = ?1 AND skeleton = ?2";
    Ok(db.column(sql, params![class, &*name.skeleton]).await?.pop())
}

async fn has_pupil(db: &Db, class: Uuid, pupil: Uuid) -> Result<bool> {
    let sql = "SELECT 1 FROM pupils WHERE class = ?1 AND id = ?2";
    Ok(db.first(sql, params![class, pupil]).await?.is_some())
}

pub async fn enrol(
    db: &Db,
    hooks: AllClassHooks,
    class: &Class,
    player: Uuid,
    name: CheckedName,
) -> Result<Outcome> {
    let own = acts_as(db, class.id, player).await?.map(|pupil| pupil.id);
    let sql = "SELECT count(*) FROM pupils WHERE class = ?1";
    let size: u32 = db.value(sql, params![class.id]).await?;
    let refusal = match (own, holder_of(db, class.id, &name).await?) {
        (Some(own), Some(holder)) if own == holder => return Ok(Ok(class.id)),
        // Behind a closed door, nobody can try out names to learn who is in the class.
        _ if class.archived => ClassRefusal::Archived,
        _ if !class.is_open => ClassRefusal::Closed,
        (_, Some(_)) => ClassRefusal::NameTaken,
        (Some(_), None) => ClassRefusal::Enrolled,
        _ if size >= MOST_PUPILS => ClassRefusal::TooManyPupils(MOST_PUPILS),
        (None, None) => {
            let pupil = new_id();
            insert(db, class.id, pupil, name, None).await?;
            return link(db, hooks, class.id, player, pupil).await;
        }
    };
    Ok(Err(refusal))
}

async fn insert(
    db: &Db,
    class: Uuid,
    id: Uuid,
    name: CheckedName,
    key: Option<Vec<u8>>,
) -> Result<()> {
    let CheckedName { name, skeleton } = name;
    let sql =
        "INSERT INTO pupils (class, id, name, skeleton, roster_key) VALUES (?1, ?2, ?3, ?4, ?5)";
    db.execute(sql, params![class, id, name, skeleton, key]).await?;
    issue_code(db, id, Shape::Pupil).await
}

/// Adds all of them to the roster, or none.
pub async fn list(
    db: &Db,
    class: &Class,
    names: Vec<CheckedName>,
    key: Option<String>,
) -> Result<Outcome> {
    let sql = "SELECT skeleton, roster_key FROM pupils WHERE class = ?1";
    let (mut taken, mut keys) = (HashSet::<String>::new(), HashSet::<Vec<u8>>::new());
    let rows = db.rows(sql, params![class.id]).await?;
    for row in &rows {
        taken.insert(row.get("skeleton")?);
        keys.extend(row.get::<Option<Vec<u8>>>("roster_key")?);
    }
    let key = key.map_or(new_id().as_bytes().into(), String::into_bytes);
    if keys.contains(&key) {
        return Ok(Ok(class.id));
    } else if class.archived {
        return Ok(Err(ClassRefusal::Archived));
    } else if let Some(index) = names.iter().position(|own| !taken.insert(own.skeleton.clone())) {
        return Ok(Err(ClassRefusal::NameTakenAt(index as u32)));
    } else if rows.len() + names.len() > MOST_PUPILS as usize {
        return Ok(Err(ClassRefusal::TooManyPupils(MOST_PUPILS)));
    }
    // The first roster shuts strangers out. A later addition leaves the teacher's choice alone.
    if keys.is_empty() {
        db.execute("UPDATE classes SET is_open = 0 WHERE id = ?1", params![class.id]).await?;
    }
    // Pupils are listed by id, which within a millisecond is random.
    let ids = BTreeSet::from_iter(names.iter().map(|_| new_id()));
    for (id, name) in ids.into_iter().zip(names) {
        insert(db, class.id, id, name, Some(key.clone())).await?;
    }
    Ok(Ok(class.id))
}

pub async fn remove(db: &Db, hooks: AllClassHooks, class: Uuid, pupil: Uuid) -> Result<()> {
    if !has_pupil(db, class, pupil).await? {
        return Ok(());
    }
    unlink(db, hooks, class, pupil, 0).await?;
    end_code(db, pupil).await?;
    for hook in hooks {
        hook.removing_pupil(db, class, pupil).await?;
    }
    questions::drop_answer(db, class, pupil).await?;
    db.execute("DELETE FROM progress WHERE player = ?1", params![pupil]).await?;
    db.execute("DELETE FROM pupils WHERE id = ?1", params![pupil]).await?;
    ERASE_WORK.add(db, class, pupil).await
}

pub async fn link(
    db: &Db,
    hooks: AllClassHooks,
    class: Uuid,
    player: Uuid,
    pupil: Uuid,
) -> Result<Outcome> {
    if !has_pupil(db, class, pupil).await? {
        return Ok(Err(ClassRefusal::NoSuchPupil));
    } else if let Some(own) = acts_as(db, class, player).await? {
        return Ok(if own.id == pupil { Ok(class) } else { Err(ClassRefusal::Enrolled) });
    }
    touch_player(db, player);
    unlink(db, hooks, class, pupil, PLAYERS_PER_PUPIL - 1).await?;
    let sql = "INSERT INTO members (class, player, pupil, since) VALUES (?1, ?2, ?3, now_ms())";
    db.execute(sql, params![class, player, pupil]).await.map(|_| Ok(class))
}

/// Ends the right to act as a pupil, for all but the latest `kept` of the players who have it.
async fn unlink(db: &Db, hooks: AllClassHooks, class: Uuid, pupil: Uuid, kept: u32) -> Result<()> {
    let sql = "DELETE FROM members WHERE class = ?1 AND pupil = ?2 AND player NOT IN
               (SELECT player FROM members WHERE class = ?1 AND pupil = ?2 ORDER BY since DESC LIMIT ?3)
               RETURNING player";
    let unlinked: Vec<Uuid> = db.column(sql, params![class, pupil, kept]).await?;
    for player in unlinked {
        touch_player(db, player);
        bequeath(db, player, pupil).await?;
        for hook in hooks {
            hook.unlinked(db, class, pupil, player).await?;
        }
    }
    Ok(())
}

pub async fn change(
    db: &Db,
    hooks: AllClassHooks,
    class: Uuid,
    pupil: Uuid,
    name: Option<CheckedName>,
    new_code: bool,
) -> Result<Outcome> {
    if !has_pupil(db, class, pupil).await? {
        return Ok(Err(ClassRefusal::NoSuchPupil));
    }
    if let Some(name) = name {
        if holder_of(db, class, &name).await?.is_some_and(|holder| holder != pupil) {
            return Ok(Err(ClassRefusal::NameTaken));
        }
        // Their legs show the name.
        members(db, class, pupil).await?.into_iter().for_each(|player| touch_player(db, player));
        for hook in hooks {
            hook.renaming_pupil(db, class, pupil, &name).await?;
        }
        let sql = "UPDATE pupils SET name = ?2, skeleton = ?3 WHERE id = ?1";
        db.execute(sql, params![pupil, name.name, name.skeleton]).await?;
    }
    if new_code {
        unlink(db, hooks, class, pupil, 0).await?;
        end_code(db, pupil).await?;
        issue_code(db, pupil, Shape::Pupil).await?;
    }
    Ok(Ok(class))
}

/// Renames the pupils that a player acts as, if their names have this skeleton. Returns how many.
pub async fn rename_pupils(
    db: &Db,
    hooks: AllClassHooks,
    player: Uuid,
    skeleton: &str,
    to: CheckedName,
) -> Result<u64> {
    let sql = "SELECT members.class, pupil, name FROM members JOIN pupils ON id = pupil
               WHERE player = ?1 ORDER BY members.class";
    let mut renamed = 0;
    for row in db.rows(sql, params![player]).await? {
        if text::skeleton(&row.get::<String>("name")?) == skeleton {
            let (class, to) = (row.get("class")?, text::in_class(to.name.clone()));
            lock_class(db, class).await?;
            let _ = change(db, hooks, class, row.get("pupil")?, Some(to), false).await?;
            renamed += 1;
        }
    }
    Ok(renamed)
}
