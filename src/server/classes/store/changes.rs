//! Changes to a class. Each is checked and made in one transaction, with the class locked.

use uuid::Uuid;

use super::{
    Assignment, Class, ClassStore, ERASE_WORK, acts_as, delete_class, find, lock_class, members,
};
use crate::server::classes::hooks::AllClassHooks;
use crate::server::database::{Db, Json, Lane, Result, new_id, params};
use crate::server::node::{Shape, end_code, issue_code};
use crate::server::players::{CheckedName, touch_player};
use crate::server::time::Millis;

const MOST_PUPILS: u32 = 500;
const MOST_ASSIGNMENTS: u32 = 200;
/// Coming back in one more browser ends the oldest.
const PLAYERS_PER_PUPIL: u32 = 20;

pub enum ClassChange {
    Enrol(CheckedName),
    ComeBack { pupil: Uuid },
    // The rest are the teacher's.
    Class { title: Option<String>, is_open: Option<bool>, archived: Option<bool> },
    Delete,
    Pupil { id: Uuid, name: Option<CheckedName>, new_code: bool },
    RemovePupil(Uuid),
    Assign { new: Assignment, key: Option<String> },
    Assignment { id: Uuid, title: Option<String>, due_at: Option<Millis>, hints: Option<bool> },
    DeleteAssignment(Uuid),
}

pub enum ClassRefusal {
    NoSuchClass,
    NoSuchPupil,
    NotTeacher,
    Closed,
    Archived,
    NameTaken,
    /// The player acts as another pupil of the class.
    Enrolled,
    TooManyPupils(u32),
    TooManyAssignments(u32),
}

/// With the id of the assignment that was set, and otherwise the class's.
type Outcome = Result<Uuid, ClassRefusal>;

impl ClassStore {
    pub async fn change_class(&self, id: Uuid, by: Uuid, change: ClassChange) -> Result<Outcome> {
        let hooks = self.hooks;
        self.database
            .write(Lane::Alone, move |db: Db| async move {
                lock_class(&db, id).await?;
                match find(&db, id).await? {
                    Some(class) => apply(&db, hooks, class, by, change).await,
                    None => Ok(Err(ClassRefusal::NoSuchClass)),
                }
            })
            .await
    }
}

async fn apply(
    db: &Db,
    hooks: AllClassHooks,
    class: Class,
    by: Uuid,
    change: ClassChange,
) -> Result<Outcome> {
    let id = class.id;
    match change {
        ClassChange::Enrol(name) => return enrol(db, hooks, &class, by, name).await,
        ClassChange::ComeBack { pupil } => return link(db, hooks, id, by, pupil).await,
        _ if by != class.teacher => return Ok(Err(ClassRefusal::NotTeacher)),
        ClassChange::Class { title, is_open, archived } => {
            let sql =
                "UPDATE classes SET title = coalesce(?2, title), is_open = coalesce(?3, is_open),
                                          archived = coalesce(?4, archived) WHERE id = ?1";
            db.execute(sql, params![id, title, is_open, archived]).await?;
        }
        ClassChange::Delete => delete_class(db, hooks, id).await?,
        ClassChange::Pupil { id: pupil, name, new_code } => {
            return change_pupil(db, hooks, id, pupil, name, new_code).await;
        }
        ClassChange::RemovePupil(pupil) => {
            if has_pupil(db, id, pupil).await? {
                unlink(db, hooks, id, pupil, 0).await?;
                end_code(db, pupil).await?;
                for hook in hooks {
                    hook.removing_pupil(db, id, pupil).await?;
                }
                db.execute("DELETE FROM pupils WHERE id = ?1", params![pupil]).await?;
                ERASE_WORK.add(db, id, pupil).await?;
            }
        }
        ClassChange::Assign { new, key } => return assign(db, &class, new, key).await,
        ClassChange::Assignment { id: assignment, title, due_at, hints } => {
            let sql =
                "UPDATE assignments SET title = coalesce(?3, title), hints = coalesce(?5, hints),
                           due_at = nullif(coalesce(?4, due_at), 0) WHERE class = ?1 AND id = ?2";
            db.execute(sql, params![id, assignment, title, due_at, hints]).await?;
        }
        ClassChange::DeleteAssignment(assignment) => {
            let sql = "DELETE FROM assignments WHERE class = ?1 AND id = ?2";
            if db.execute(sql, params![id, assignment]).await? == 1 {
                ERASE_WORK.add(db, id, assignment).await?;
            }
        }
    }
    Ok(Ok(id))
}

async fn holder_of(db: &Db, class: Uuid, name: &CheckedName) -> Result<Option<Uuid>> {
    let sql = "SELECT id FROM pupils WHERE class = ?1 AND skeleton = ?2";
    Ok(db.column(sql, params![class, &*name.skeleton]).await?.pop())
}

async fn has_pupil(db: &Db, class: Uuid, pupil: Uuid) -> Result<bool> {
    let sql = "SELECT 1 FROM pupils WHERE class = ?1 AND id = ?2";
    Ok(db.first(sql, params![class, pupil]).await?.is_some())
}

async fn enrol(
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
            let (pupil, CheckedName { name, skeleton }) = (new_id(), name);
            let sql = "INSERT INTO pupils (class, id, name, skeleton) VALUES (?1, ?2, ?3, ?4)";
            db.execute(sql, params![class.id, pupil, name, skeleton]).await?;
            issue_code(db, pupil, Shape::Pupil).await?;
            return link(db, hooks, class.id, player, pupil).await;
        }
    };
    Ok(Err(refusal))
}

async fn link(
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
        for hook in hooks {
            hook.unlinked(db, class, pupil, player).await?;
        }
    }
    Ok(())
}

async fn change_pupil(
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

/// Renames the pupils that a player acts as, if they have this skeleton. Returns how many.
pub async fn rename_pupils(
    db: &Db,
    hooks: AllClassHooks,
    player: Uuid,
    skeleton: &str,
    to: CheckedName,
) -> Result<u64> {
    let sql = "SELECT members.class, pupil FROM members JOIN pupils ON id = pupil
               WHERE player = ?1 AND skeleton = ?2 ORDER BY members.class";
    let pupils = db.rows(sql, params![player, skeleton]).await?;
    for row in &pupils {
        let class = row.get("class")?;
        lock_class(db, class).await?;
        let _ = change_pupil(db, hooks, class, row.get("pupil")?, Some(to.clone()), false).await?;
    }
    Ok(pupils.len() as u64)
}

async fn assign(db: &Db, class: &Class, new: Assignment, key: Option<String>) -> Result<Outcome> {
    let key = key.map(String::into_bytes);
    let sql = "SELECT id FROM assignments WHERE class = ?1 AND creation_key = ?2";
    if let Some(earlier) = db.column(sql, params![class.id, key.clone()]).await?.pop() {
        return Ok(Ok(earlier));
    }
    let sql = "SELECT count(*) FROM assignments WHERE class = ?1";
    if class.archived {
        return Ok(Err(ClassRefusal::Archived));
    } else if db.value::<u32>(sql, params![class.id]).await? >= MOST_ASSIGNMENTS {
        return Ok(Err(ClassRefusal::TooManyAssignments(MOST_ASSIGNMENTS)));
    }
    let sql = "INSERT INTO assignments (id, class, creation_key, title, due_at, hints, tasks)
               VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7)";
    let Assignment { id, class, title, due_at, hints, tasks } = new;
    db.execute(sql, params![id, class, key, title, due_at, hints, Json(tasks)]).await?;
    Ok(Ok(id))
}
