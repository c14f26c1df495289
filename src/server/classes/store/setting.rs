//! Setting an assignment, and mending it. The class is locked.

use serde::{Deserialize, Serialize};
use uuid::Uuid;

use super::changes::Outcome;
use super::work::mark_again;
use super::{Assignment, Class, ClassRefusal, ERASE_DROPPED, find_assignment};
use crate::server::database::{Db, Json, Result, params};
use crate::server::protocol::Task;
use crate::server::time::Millis;

const MOST_ASSIGNMENTS: u32 = 200;

/// The numbers under which an assignment's work is stored. A task keeps its own when others come
/// and go, so that mending moves no rows, and none is used twice.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Slots {
    /// By task.
    pub of: Vec<u32>,
    next: u32,
}

impl Slots {
    pub fn first(count: usize) -> Self {
        Self { of: (0..count as u32).collect(), next: count as u32 }
    }

    pub fn task_in(&self, slot: u32) -> Option<usize> {
        self.of.iter().position(|&own| own == slot)
    }

    /// A task takes the slot of the one that is most like it: itself in the same place, then itself
    /// elsewhere, then the same lesson with other steps.
    fn after(&self, old: &[Task], new: &[Task]) -> Self {
        let (mut spare, mut of) = (Vec::from_iter(0..old.len()), vec![None; new.len()]);
        let tests: [&dyn Fn(usize, usize) -> bool; 3] = [
            &|was, is| was == is && old[was] == new[is],
            &|was, is| old[was] == new[is],
            &|was, is| old[was].shares_work(&new[is]),
        ];
        for is_alike in tests {
            for (is, slot) in of.iter_mut().enumerate().filter(|own| own.1.is_none()) {
                let place = spare.iter().position(|&was| is_alike(was, is));
                *slot = place.map(|place| self.of[spare.remove(place)]);
            }
        }
        let mut fresh = self.next..;
        let of = of.into_iter().filter_map(|slot| slot.or_else(|| fresh.next())).collect();
        Self { of, next: fresh.start }
    }
}

/// What is `None` stays as it is.
pub struct Amendment {
    pub id: Uuid,
    pub title: Option<String>,
    pub instructions: Option<Option<String>>,
    pub due_at: Option<Option<Millis>>,
    pub hints: Option<bool>,
    pub tasks: Option<Vec<Task>>,
}

pub async fn assign(
    db: &Db,
    class: &Class,
    new: Assignment,
    key: Option<String>,
) -> Result<Outcome> {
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
    let sql = "INSERT INTO assignments (id, class, creation_key, title, due_at, hints, tasks, instructions)
               VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8)";
    let Assignment { id, class, title, due_at, hints, tasks, instructions, .. } = new;
    db.execute(sql, params![id, class, key, title, due_at, hints, Json(tasks), instructions])
        .await?;
    Ok(Ok(id))
}

pub async fn amend(db: &Db, new: Amendment) -> Result<()> {
    let Some(old) = find_assignment(db, new.id).await? else { return Ok(()) };
    let tasks = new.tasks.unwrap_or_else(|| old.tasks.clone());
    let slots = old.slots.after(&old.tasks, &tasks);
    for (task, &slot) in tasks.iter().zip(&slots.of) {
        if old.slots.task_in(slot).is_some_and(|was| old.tasks[was] != *task) {
            mark_again(db, &old, slot, task).await?;
        }
    }
    if old.slots.of.iter().any(|slot| !slots.of.contains(slot)) {
        ERASE_DROPPED.add(db, old.class, old.id).await?;
    }
    let sql = "UPDATE assignments SET title = ?2, instructions = ?3, due_at = ?4, hints = ?5,
                                      tasks = ?6, slots = ?7 WHERE id = ?1";
    let row = params![
        old.id,
        new.title.unwrap_or(old.title),
        new.instructions.unwrap_or(old.instructions),
        new.due_at.unwrap_or(old.due_at),
        new.hints.unwrap_or(old.hints),
        Json(tasks),
        Json(slots)
    ];
    db.execute(sql, row).await.map(drop)
}
