//! Pupils' tries, and the marks that sum them up.

use std::collections::HashMap;

use uuid::Uuid;

use super::{Assignment, Class, ClassStore, assignment, find, pupils};
use crate::server::classes::work::Work;
use crate::server::classes::{MARKS, SOLVED};
use crate::server::database::{Db, Json, Lane, Result, Row, Value, params};
use crate::server::matches::Cell;
use crate::server::protocol::{Mark, Pupil, Task};

/// By pupil and task.
type Marks = HashMap<(Uuid, u8), Mark>;

/// Everyone's marks for an assignment.
pub struct Grid {
    pub class: Class,
    pub assignment: Assignment,
    pub pupils: Vec<Pupil>,
    pub marks: Marks,
}

impl ClassStore {
    pub async fn work(&self, cell: Cell) -> Result<Work> {
        self.database.read(move |db: Db| async move { load(&db, cell).await }).await
    }

    pub async fn change_work(
        &self,
        cell: Cell,
        edit: impl FnOnce(&mut Work) + Send + 'static,
    ) -> Result<()> {
        self.database
            .write(Lane::Alone, move |db: Db| async move { change_work(&db, cell, edit).await })
            .await
    }

    /// One pupil's, for an assignment.
    pub async fn marks(&self, class: Uuid, assignment: Uuid, pupil: Uuid) -> Result<Marks> {
        self.database
            .read(move |db: Db| async move { marks(&db, class, assignment, [pupil; 2]).await })
            .await
    }

    /// The class is read first, so its counters are never ahead of the rest.
    pub async fn grid(&self, id: Uuid) -> Result<Option<Grid>> {
        self.database
            .browse(move |db: Db| async move {
                let sql = "SELECT class FROM assignments WHERE id = ?1";
                let class = db.column(sql, params![id]).await?.pop().unwrap_or_default();
                let Some(class) = find(&db, class).await? else { return Ok(None) };
                let Some(row) =
                    db.first("SELECT * FROM assignments WHERE id = ?1", params![id]).await?
                else {
                    return Ok(None);
                };
                let (assignment, pupils) = (assignment(&row)?, pupils(&db, class.id).await?);
                let marks = marks(&db, class.id, id, [Uuid::nil(), Uuid::max()]).await?;
                Ok(Some(Grid { class, assignment, pupils, marks }))
            })
            .await
    }

    /// A pupil's class, with each player who acts as them.
    pub async fn members_of(&self, pupil: Uuid) -> Result<Vec<(Uuid, Uuid)>> {
        let sql = "SELECT class, player FROM members WHERE pupil = ?1
                   AND class = (SELECT class FROM pupils WHERE id = ?1)";
        let read = move |db: Db| async move { db.rows(sql, params![pupil]).await };
        let rows = self.database.read(read).await?;
        rows.iter().map(|row| Ok((row.get("class")?, row.get("player")?))).collect()
    }

    /// By assignment: how many tasks have been solved by the pupil that a player acts as.
    pub async fn solved_by(&self, class: Uuid, player: Uuid) -> Result<HashMap<Uuid, u32>> {
        let sql = "SELECT assignment, mark FROM work WHERE class = ?1
                   AND pupil = (SELECT pupil FROM members WHERE class = ?1 AND player = ?2)
                   AND assignment IN (SELECT id FROM assignments WHERE class = ?1)";
        let read = move |db: Db| async move { db.rows(sql, params![class, player]).await };
        let mut solved = HashMap::new();
        for row in self.database.browse(read).await? {
            *solved.entry(row.get("assignment")?).or_default() += u32::from(mark(&row)?.solved);
        }
        Ok(solved)
    }
}

async fn marks(db: &Db, class: Uuid, assignment: Uuid, [from, to]: [Uuid; 2]) -> Result<Marks> {
    let sql = "SELECT pupil, task, mark FROM work WHERE class = ?1 AND assignment = ?2
               AND pupil BETWEEN ?3 AND ?4";
    let mark = |row: &Row| Ok(((row.get("pupil")?, row.get("task")?), mark(row)?));
    db.rows(sql, params![class, assignment, from, to]).await?.iter().map(mark).collect()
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

/// Does nothing if the class, the pupil or the assignment has gone.
pub async fn change_work(db: &Db, cell: Cell, edit: impl FnOnce(&mut Work)) -> Result<()> {
    let Cell { class, assignment, pupil, task } = cell;
    let sql = "UPDATE classes SET marks_seq = marks_seq + 1 WHERE id = ?1";
    if db.execute(sql, params![class]).await? == 0 {
        return Ok(());
    }
    db.publish(MARKS, assignment);
    let sql = "SELECT tasks FROM assignments
               WHERE id = ?1 AND EXISTS (SELECT 1 FROM pupils WHERE id = ?2)";
    let tasks = db.column::<Json<Vec<Task>>>(sql, params![assignment, pupil]).await?.pop();
    let Some(set) = tasks.and_then(|Json(all)| all.into_iter().nth(task.into())) else {
        return Ok(());
    };
    let mut work = load(db, cell).await?;
    // With its key and its mark.
    let size = |work: &Work| {
        if work.0.is_empty() { 0 } else { 240 + Value::from(Json(work)).size() as usize }
    };
    let (before, was_solved) = (size(&work), work.mark(&set).solved);
    edit(&mut work);
    let mark = work.mark(&set);
    if mark.solved && !was_solved {
        db.publish(SOLVED, pupil);
    }
    db.grew(before, size(&work));
    let sql = "INSERT INTO work (class, assignment, pupil, task, mark, tries)
               VALUES (?1, ?2, ?3, ?4, ?5, ?6)
               ON CONFLICT (class, assignment, pupil, task) DO UPDATE SET mark = ?5, tries = ?6";
    let row = params![class, assignment, pupil, task, Json(mark), Json(work)];
    db.unbilled().execute(sql, row).await.map(drop)
}
