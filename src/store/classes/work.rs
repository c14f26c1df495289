//! Pupils' tries, and the marks that sum them up.

use std::collections::HashMap;

use uuid::Uuid;

use crate::referee::Cell;
use crate::referee::marks::{Mark, Task, Work};
use crate::store::driver::{Db, Json, Lane, Row, params};
use crate::store::{Result, Store};

impl Store {
    pub async fn work(&self, cell: Cell) -> Result<Work> {
        self.read(move |db: Db| async move { load(&db, cell).await }).await
    }

    pub async fn change_work(
        &self,
        cell: Cell,
        edit: impl FnOnce(&mut Work) + Send + 'static,
    ) -> Result<()> {
        self.write(Lane::Alone, move |db: Db| async move { change_work(&db, cell, edit).await })
            .await
    }

    /// By pupil and task: everyone's marks for an assignment, or one pupil's.
    pub async fn marks(
        &self,
        class: Uuid,
        assignment: Uuid,
        pupil: Option<Uuid>,
    ) -> Result<HashMap<(Uuid, u8), Mark>> {
        let sql = "SELECT pupil, task, mark FROM work WHERE class = ?1 AND assignment = ?2
                   AND pupil BETWEEN ?3 AND ?4";
        let (from, to) = (pupil.unwrap_or(Uuid::nil()), pupil.unwrap_or(Uuid::max()));
        let read =
            move |db: Db| async move { db.rows(sql, params![class, assignment, from, to]).await };
        let mark = |row: &Row| Ok(((row.get("pupil")?, row.get("task")?), mark(row)?));
        self.browse(read).await?.iter().map(mark).collect()
    }

    /// By assignment: how many tasks a pupil has solved.
    pub async fn solved_by(&self, class: Uuid, pupil: Uuid) -> Result<HashMap<Uuid, u32>> {
        let sql = "SELECT assignment, mark FROM work WHERE class = ?1 AND pupil = ?2
                   AND assignment IN (SELECT id FROM assignments WHERE class = ?1)";
        let read = move |db: Db| async move { db.rows(sql, params![class, pupil]).await };
        let mut solved = HashMap::new();
        for row in self.browse(read).await? {
            *solved.entry(row.get("assignment")?).or_default() += u32::from(mark(&row)?.solved);
        }
        Ok(solved)
    }
}

fn mark(row: &Row) -> Result<Mark> {
    row.get("mark").map(|Json(mark)| mark)
}

async fn load(db: &Db, Cell { class, assignment, pupil, task }: Cell) -> Result<Work> {
    let sql =
        "SELECT tries FROM work WHERE class = ?1 AND assignment = ?2 AND pupil = ?3 AND task = ?4";
    let found = db.column(sql, params![class, assignment, pupil, task]).await?.pop();
    Ok(found.map(|Json(work)| work).unwrap_or_default())
}

/// Does nothing if the pupil or the assignment has gone.
pub async fn change_work(db: &Db, cell: Cell, edit: impl FnOnce(&mut Work)) -> Result<()> {
    let Cell { class, assignment, pupil, task } = cell;
    db.execute("UPDATE classes SET marks_seq = marks_seq + 1 WHERE id = ?1", params![class])
        .await?;
    let sql = "SELECT tasks FROM assignments
               WHERE id = ?1 AND EXISTS (SELECT 1 FROM pupils WHERE id = ?2)";
    let tasks = db.column::<Json<Vec<Task>>>(sql, params![assignment, pupil]).await?.pop();
    let Some(set) = tasks.and_then(|Json(all)| all.into_iter().nth(task.into())) else {
        return Ok(());
    };
    let mut work = load(db, cell).await?;
    edit(&mut work);
    let sql = "INSERT INTO work (class, assignment, pupil, task, mark, tries)
               VALUES (?1, ?2, ?3, ?4, ?5, ?6)
               ON CONFLICT (class, assignment, pupil, task) DO UPDATE SET mark = ?5, tries = ?6";
    let row = params![class, assignment, pupil, task, Json(work.mark(&set)), Json(work)];
    db.execute(sql, row).await.map(drop)
}
