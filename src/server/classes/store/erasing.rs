//! Erasing a class, an assignment or a pupil. Deleting its own row hides it, and a chore does the
//! rest, which may be millions of rows.

use uuid::Uuid;

use super::{find_assignment, questions};
use crate::server::classes::hooks::AllClassHooks;
use crate::server::database::{Db, Result, params};
use crate::server::node::{Chore, SLICE, end_code};
use crate::server::players::CLASS_GONE;

const WORK_KEY: &str = "class, assignment, pupil, task";

pub const ERASE_CLASS: Chore =
    Chore { kind: "class", slice: |db, class, _| Box::pin(class_slice(db, class)) };
/// Its `part` is the assignment or the pupil.
pub const ERASE_WORK: Chore =
    Chore { kind: "work", slice: |db, class, of| Box::pin(work_slice(db, class, of)) };

/// The work on tasks that an assignment, its `part`, has no longer.
pub const ERASE_DROPPED: Chore =
    Chore { kind: "dropped", slice: |db, class, of| Box::pin(dropped_slice(db, class, of)) };

pub async fn delete_class(db: &Db, hooks: AllClassHooks, id: Uuid) -> Result<()> {
    db.execute("DELETE FROM classes WHERE id = ?1", params![id]).await?;
    end_code(db, id).await?;
    questions::end(db, id).await?;
    db.publish(CLASS_GONE, id);
    for hook in hooks {
        hook.class_deleted(db, id).await?;
    }
    ERASE_CLASS.add(db, id, Uuid::nil()).await
}

/// Names go first.
async fn class_slice(db: Db, class: Uuid) -> Result<Option<Uuid>> {
    for (table, key) in [("codes", "subject"), ("progress", "player")] {
        let sql = format!(
            "DELETE FROM {table} WHERE {key} IN (SELECT id FROM pupils WHERE class = ?1 ORDER BY id LIMIT ?2)"
        );
        db.execute(&sql, params![class, SLICE]).await?;
    }
    let mut room = SLICE;
    for (table, key) in [
        ("pupils", "id"),
        ("assignments", "id"),
        ("members", "player"),
        ("work", "assignment, pupil, task"),
    ] {
        let choice = format!("class = ?1 ORDER BY {key} LIMIT ?2");
        room -=
            db.delete_some(table, &format!("class, {key}"), &choice, params![class, room]).await?;
        if room == 0 {
            return Ok(Some(Uuid::nil()));
        }
    }
    Ok(None)
}

async fn work_slice(db: Db, class: Uuid, of: Uuid) -> Result<Option<Uuid>> {
    let mut deleted = 0;
    for whose in [
        "assignment = ?2",
        "assignment IN (SELECT id FROM assignments WHERE class = ?1) AND pupil = ?2",
    ] {
        let choice = format!("class = ?1 AND {whose} LIMIT ?3");
        deleted += db.delete_some("work", WORK_KEY, &choice, params![class, of, SLICE]).await?;
    }
    Ok((deleted >= SLICE).then_some(of))
}

async fn dropped_slice(db: Db, class: Uuid, of: Uuid) -> Result<Option<Uuid>> {
    // With the class locked, no task is added between the reading and the deleting.
    db.execute("UPDATE classes SET seq = seq WHERE id = ?1", params![class]).await?;
    let Some(set) = find_assignment(&db, of).await? else { return Ok(None) };
    let kept = Vec::from_iter(set.slots.of.iter().map(u32::to_string)).join(", ");
    let choice = format!("class = ?1 AND assignment = ?2 AND task NOT IN ({kept}) LIMIT ?3");
    let deleted = db.delete_some("work", WORK_KEY, &choice, params![class, of, SLICE]).await?;
    Ok((deleted >= SLICE).then_some(of))
}
