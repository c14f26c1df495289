//! Pupils' tries, and the marks that sum them up. A row's `task` is the task's slot.

use std::collections::{HashMap, HashSet};

use uuid::Uuid;

use super::{Assignment, Class, ClassStore, Slots, find, find_assignment, pupils};
use crate::server::classes::work::Work;
use crate::server::classes::{MARKS, SOLVED};
use crate::server::database::{Db, Json, Lane, Result, Row, Value, params};
use crate::server::matches::Cell;
use crate::server::protocol::{Mark, Pupil, Task};

/// By pupil and slot.
pub type Marks = HashMap<(Uuid, u32), Mark>;

/// Tasks, by assignment and slot.
pub type Solved = HashSet<(Uuid, u32)>;

/// Everyone's marks for an assignment.
pub struct Grid {
    pub class: Class,
    pub assignment: Assignment,
    pub pupils: Vec<Pupil>,
    pub marks: Marks,
}

impl ClassStore {
    pub async fn work(&self, cell: Cell, slot: u32) -> Result<Work> {
        self.database.read(move |db: Db| async move { load(&db, cell, slot).await }).await
    }

    pub async fn change_work(
        &self,
        cell: Cell,
        holding: Option<Uuid>,
        edit: impl FnOnce(&mut Work, &Task) + Send + 'static,
    ) -> Result<()> {
        self.database
            .write(
                Lane::Alone,
                move |db: Db| async move { change_work(&db, cell, holding, edit).await },
            )
            .await
    }

    /// One pupil's, or everyone's.
    pub async fn marks(&self, set: &Assignment, pupil: Option<Uuid>) -> Result<Marks> {
        let (class, id) = (set.class, set.id);
        let read = move |db: Db| async move { marks(&db, class, id, pupil).await };
        match pupil {
            Some(_) => self.database.read(read).await,
            None => self.database.browse(read).await,
        }
    }

    /// The class is read first, so its counters are never ahead of the rest.
    pub async fn grid(&self, id: Uuid) -> Result<Option<Grid>> {
        self.database
            .browse(move |db: Db| async move {
                let sql = "SELECT class FROM assignments WHERE id = ?1";
                let class = db.column(sql, params![id]).await?.pop().unwrap_or_default();
                let Some(class) = find(&db, class).await? else { return Ok(None) };
                let Some(assignment) = find_assignment(&db, id).await? else { return Ok(None) };
                let (pupils, marks) =
                    (pupils(&db, class.id).await?, marks(&db, class.id, id, None).await?);
                Ok(Some(Grid { class, assignment, pupils, marks }))
            })
            .await
    }

    /// The present pupils' work that has a mistake in it, each with its slot.
    pub async fn faulty_work(&self, set: &Assignment) -> Result<Vec<(u32, Work)>> {
        let sql = r#"SELECT task, tries FROM work WHERE class = ?1 AND assignment = ?2
                     AND tries LIKE '%"slip":{%' AND EXISTS (SELECT 1 FROM pupils WHERE id = pupil)
                     ORDER BY pupil"#;
        let (class, id) = (set.class, set.id);
        self.database
            .browse(move |db: Db| async move {
                let work = |row: &Row| Ok((row.get("task")?, row.get::<Json<_>>("tries")?.0));
                db.rows(sql, params![class, id]).await?.iter().map(work).collect()
            })
            .await
    }

    /// A pupil's class, with each player who acts as them.
    pub async fn members_of(&self, pupil: Uuid) -> Result<Vec<(Uuid, Uuid)>> {
        let sql = "SELECT class, player FROM members WHERE pupil = ?1";
        let read = move |db: Db| async move { db.rows(sql, params![pupil]).await };
        let rows = self.database.read(read).await?;
        rows.iter().map(|row| Ok((row.get("class")?, row.get("player")?))).collect()
    }

    /// What has been solved by the pupil that a player acts as.
    pub async fn solved_by(&self, class: Uuid, player: Uuid) -> Result<Solved> {
        let sql = "SELECT assignment, task, mark FROM work WHERE class = ?1
                   AND pupil = (SELECT pupil FROM members WHERE class = ?1 AND player = ?2)
                   AND assignment IN (SELECT id FROM assignments WHERE class = ?1)";
        let read = move |db: Db| async move { db.rows(sql, params![class, player]).await };
        let mut solved = Solved::new();
        for row in self.database.browse(read).await? {
            if mark(&row)?.solved {
                solved.insert((row.get("assignment")?, row.get("task")?));
            }
        }
        Ok(solved)
    }
}

async fn marks(db: &Db, class: Uuid, assignment: Uuid, pupil: Option<Uuid>) -> Result<Marks> {
    let (from, to) = (pupil.unwrap_or(Uuid::nil()), pupil.unwrap_or(Uuid::max()));
    let sql = "SELECT pupil, task, mark FROM work WHERE class = ?1 AND assignment = ?2
               AND pupil BETWEEN ?3 AND ?4";
    let mark = |row: &Row| Ok(((row.get("pupil")?, row.get("task")?), mark(row)?));
    db.rows(sql, params![class, assignment, from, to]).await?.iter().map(mark).collect()
}

fn mark(row: &Row) -> Result<Mark> {
    row.get("mark").map(|Json(mark)| mark)
}

async fn load(db: &Db, Cell { class, assignment, pupil, .. }: Cell, slot: u32) -> Result<Work> {
    let sql =
        "SELECT tries FROM work WHERE class = ?1 AND assignment = ?2 AND pupil = ?3 AND task = ?4";
    let found = db.column(sql, params![class, assignment, pupil, slot]).await?.pop();
    Ok(found.map(|Json(work)| work).unwrap_or_default())
}

/// Changes the work on the cell's task or, since tasks can move, the work that is `holding` a match.
/// Does nothing if the class, the pupil, the assignment or the task has gone.
pub async fn change_work(
    db: &Db,
    cell: Cell,
    holding: Option<Uuid>,
    edit: impl FnOnce(&mut Work, &Task),
) -> Result<()> {
    let Cell { class, assignment, pupil, task } = cell;
    let sql = "UPDATE classes SET marks_seq = marks_seq + 1
               WHERE id = ?1 AND EXISTS (SELECT 1 FROM pupils WHERE id = ?2)";
    if db.execute(sql, params![class, pupil]).await? == 0 {
        return Ok(());
    }
    db.publish(MARKS, assignment);
    let Some(Assignment { tasks, slots, .. }) = find_assignment(db, assignment).await? else {
        return Ok(());
    };
    let index = match holding.filter(|_| slots != Slots::first(tasks.len())) {
        None => Some(task.into()),
        Some(id) => {
            let sql = "SELECT task FROM work
                       WHERE class = ?1 AND assignment = ?2 AND pupil = ?3 AND tries LIKE ?4";
            let found =
                db.column(sql, params![class, assignment, pupil, format!("%{id}%")]).await?;
            found.first().and_then(|&slot| slots.task_in(slot))
        }
    };
    let Some((set, &slot)) = index.and_then(|own| tasks.get(own).zip(slots.of.get(own))) else {
        return Ok(());
    };
    let mut work = load(db, cell, slot).await?;
    // With its key and its mark.
    let size = |work: &Work| {
        if work.0.is_empty() { 0 } else { 240 + Value::from(Json(work)).size() as usize }
    };
    let (before, was_solved) = (size(&work), work.mark(set).solved);
    edit(&mut work, set);
    if work.0.is_empty() {
        return Ok(());
    }
    let mark = work.mark(set);
    if mark.solved && !was_solved {
        db.publish(SOLVED, pupil);
    }
    db.grew(before, size(&work));
    let sql = "INSERT INTO work (class, assignment, pupil, task, mark, tries)
               VALUES (?1, ?2, ?3, ?4, ?5, ?6)
               ON CONFLICT (class, assignment, pupil, task) DO UPDATE SET mark = ?5, tries = ?6";
    let row = params![class, assignment, pupil, slot, Json(mark), Json(work)];
    db.unbilled().execute(sql, row).await.map(drop)
}

/// After a lesson's steps have been chosen anew.
pub async fn mark_again(db: &Db, set: &Assignment, slot: u32, task: &Task) -> Result<()> {
    let sql = "SELECT pupil, tries FROM work WHERE class = ?1 AND assignment = ?2 AND task = ?3";
    for row in db.rows(sql, params![set.class, set.id, slot]).await? {
        let (pupil, Json(work)): (Uuid, Json<Work>) = (row.get("pupil")?, row.get("tries")?);
        let sql = "UPDATE work SET mark = ?5
                   WHERE class = ?1 AND assignment = ?2 AND pupil = ?3 AND task = ?4";
        let row = params![set.class, set.id, pupil, slot, Json(work.mark(task))];
        db.unbilled().execute(sql, row).await?;
        db.publish(SOLVED, pupil);
    }
    Ok(())
}
