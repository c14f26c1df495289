//! Reading a class, and making one.

mod changes;
mod erasing;
mod pupils;
mod questions;
mod setting;
mod work;

use std::collections::HashMap;
use std::sync::Arc;

pub use changes::{ClassChange, ClassRefusal};
pub use erasing::{ERASE_CLASS, ERASE_DROPPED, ERASE_WORK, delete_class};
pub use pupils::{MOST_PUPILS, rename_pupils};
pub use questions::{Asking, Ballot, Question};
pub use setting::{Amendment, Slots};
use uuid::Uuid;
pub use work::{Grid, Marks, Solved, change_work};

use super::{AllClassHooks, CLASS};
use crate::server::database::{Database, Db, Json, Lane, Lock, Result, Row, params};
use crate::server::node::{Place, Shape, issue_code};
use crate::server::players::touch_player;
use crate::server::protocol::{AssignmentSummary, Pupil, Task};
use crate::server::time::Millis;

const CLASSES: &str = "SELECT classes.*, code FROM classes JOIN codes ON subject = classes.id";
const PUPILS: &str =
    "SELECT pupils.*, code, EXISTS (SELECT 1 FROM members WHERE pupil = pupils.id) AS has_come
                      FROM pupils JOIN codes ON subject = pupils.id";
const MOST_LISTED: u32 = 500;
/// For one teacher.
pub const MOST_CLASSES: u32 = 200;
const OWN: &str = "SELECT id FROM classes WHERE teacher = ?1
                   UNION SELECT id FROM members JOIN classes ON id = class WHERE player = ?1";

pub const CLASSES_LOCK: Lock = Lock(7);

#[derive(Clone)]
pub struct ClassStore {
    pub database: Arc<Database>,
    pub hooks: AllClassHooks,
}

#[derive(Clone, PartialEq)]
pub struct Class {
    pub id: Uuid,
    pub teacher: Uuid,
    pub title: String,
    pub code: String,
    pub is_open: bool,
    pub archived: bool,
    /// Counts changes to the class, and to its marks.
    pub seq: i64,
    pub marks_seq: i64,
}

#[derive(Clone)]
pub struct Assignment {
    pub id: Uuid,
    pub class: Uuid,
    pub title: String,
    pub instructions: Option<String>,
    pub due_at: Option<Millis>,
    pub hints: bool,
    pub tasks: Vec<Task>,
    pub slots: Slots,
}

/// A class with all that is in it but its marks.
pub struct Roll {
    pub class: Class,
    pub pupils: Vec<Pupil>,
    /// The pupil that each player acts as.
    pub members: HashMap<Uuid, Uuid>,
    /// The newest first.
    pub assignments: Vec<(AssignmentSummary, Slots)>,
    pub tournament: Option<Uuid>,
    pub question: Option<Uuid>,
}

/// The pupil that each player acts as.
async fn all_members(db: &Db, class: Uuid) -> Result<HashMap<Uuid, Uuid>> {
    let rows =
        db.rows("SELECT player, pupil FROM members WHERE class = ?1", params![class]).await?;
    rows.iter().map(|row| Ok((row.get("player")?, row.get("pupil")?))).collect()
}

fn class(row: &Row) -> Result<Class> {
    Ok(Class {
        id: row.get("id")?,
        teacher: row.get("teacher")?,
        title: row.get("title")?,
        code: row.get("code")?,
        is_open: row.get("is_open")?,
        archived: row.get("archived")?,
        seq: row.get("seq")?,
        marks_seq: row.get("marks_seq")?,
    })
}

fn pupil(row: &Row) -> Result<Pupil> {
    Ok(Pupil {
        id: row.get("id")?,
        name: row.get("name")?,
        code: row.get("code")?,
        has_come: row.get("has_come")?,
    })
}

fn assignment(row: &Row) -> Result<Assignment> {
    let Json::<Vec<Task>>(tasks) = row.get("tasks")?;
    let slots = row.get::<Option<Json<_>>>("slots")?;
    Ok(Assignment {
        instructions: row.get("instructions")?,
        id: row.get("id")?,
        class: row.get("class")?,
        title: row.get("title")?,
        due_at: row.get("due_at")?,
        hints: row.get("hints")?,
        slots: slots.map_or_else(|| Slots::first(tasks.len()), |Json(own)| own),
        tasks,
    })
}

fn summary(set: Assignment) -> (AssignmentSummary, Slots) {
    let Assignment { id, title, due_at, hints, tasks, slots, .. } = set;
    (
        AssignmentSummary { id, title, due_at, hints, task_count: tasks.len() as u32, solved: 0 },
        slots,
    )
}

impl ClassStore {
    pub async fn class(&self, id: Uuid) -> Result<Option<Class>> {
        self.database.read(move |db: Db| async move { find(&db, id).await }).await
    }

    /// `None` if the teacher already has too many. A `key` gives the same class again.
    pub async fn open_class(
        &self,
        id: Uuid,
        teacher: Uuid,
        title: String,
        key: Option<String>,
    ) -> Result<Option<Uuid>> {
        let key = key.map(String::into_bytes);
        self.database
            .write(Lane::Alone, move |db: Db| async move {
                db.lock(CLASSES_LOCK).await?;
                let sql = "SELECT id FROM classes WHERE teacher = ?1 AND creation_key = ?2";
                if let Some(earlier) = db.column(sql, params![teacher, key.clone()]).await?.pop() {
                    return Ok(Some(earlier));
                }
                let sql = "SELECT count(*) FROM classes WHERE teacher = ?1";
                if db.value::<u32>(sql, params![teacher]).await? >= MOST_CLASSES {
                    return Ok(None);
                }
                let sql =
                    "INSERT INTO classes (id, teacher, creation_key, title, is_open, archived, seq,
                                            marks_seq) VALUES (?1, ?2, ?3, ?4, 1, 0, 1, 1)";
                db.execute(sql, params![id, teacher, key, title]).await?;
                touch_player(&db, teacher);
                issue_code(&db, id, Shape::Class).await.map(|()| Some(id))
            })
            .await
    }

    /// The class is read first, so its counters are never ahead of the rest.
    pub async fn roll(&self, id: Uuid) -> Result<Option<Roll>> {
        self.database
            .browse(move |db: Db| async move {
                let Some(class) = find(&db, id).await? else { return Ok(None) };
                let pupils = pupils(&db, id).await?;
                let assignments = assignments(&db, id).await?;
                let sql = "SELECT id FROM tournaments WHERE class = ?1 ORDER BY id DESC LIMIT 1";
                Ok(Some(Roll {
                    class,
                    pupils,
                    members: all_members(&db, id).await?,
                    assignments: assignments.into_iter().map(summary).collect(),
                    question: questions::current(&db, id).await?.map(|own| own.id),
                    tournament: db.column(sql, params![id]).await?.pop(),
                }))
            })
            .await
    }

    /// A class's pupils, and its assignments with the newest first.
    pub async fn register(&self, class: Uuid) -> Result<(Vec<Pupil>, Vec<Assignment>)> {
        let read = move |db: Db| async move {
            Ok((pupils(&db, class).await?, assignments(&db, class).await?))
        };
        self.database.browse(read).await
    }

    /// An assignment, its class, and the pupil that a player acts as there.
    pub async fn assignment(
        &self,
        id: Uuid,
        player: Uuid,
    ) -> Result<Option<(Assignment, Class, Option<Pupil>)>> {
        self.database
            .read(move |db: Db| async move {
                let Some(set) = find_assignment(&db, id).await? else { return Ok(None) };
                let Some(class) = find(&db, set.class).await? else { return Ok(None) };
                let you = acts_as(&db, class.id, player).await?;
                Ok(Some((set, class, you)))
            })
            .await
    }

    /// Those that a player teaches or is in, the newest first.
    pub async fn classes_of(&self, player: Uuid) -> Result<Vec<(Class, Option<Pupil>)>> {
        self.database
            .browse(move |db: Db| async move {
                let sql = format!(
                    "{CLASSES} WHERE classes.id IN ({OWN}) ORDER BY classes.id DESC LIMIT ?2"
                );
                let rows = db.rows(&sql, params![player, MOST_LISTED]).await?;
                let read = async |row| {
                    let class = class(row)?;
                    acts_as(&db, class.id, player).await.map(|you| (class, you))
                };
                db.all(rows.iter().map(read).collect()).await
            })
            .await
    }

    /// Each of these pupils who still has that code, with their class.
    pub async fn recognise(&self, known: Vec<(Uuid, String)>) -> Result<Vec<(Class, Pupil)>> {
        self.database
            .browse(move |db: Db| async move {
                let (sql, mut found) = (format!("{PUPILS} WHERE pupils.id = ?1"), Vec::new());
                for (id, code) in known {
                    if let Some(row) = db.first(&sql, params![id]).await?
                        && row.get::<String>("code")? == code
                        && let Some(class) = find(&db, row.get("class")?).await?
                    {
                        found.push((class, pupil(&row)?));
                    }
                }
                Ok(found)
            })
            .await
    }

    pub async fn class_of_pupil(&self, pupil: Uuid) -> Result<Option<Uuid>> {
        let sql =
            "SELECT class FROM pupils JOIN classes ON classes.id = class WHERE pupils.id = ?1";
        Ok(self
            .database
            .read(move |db: Db| async move { db.column(sql, params![pupil]).await })
            .await?
            .pop())
    }
}

async fn find(db: &Db, id: Uuid) -> Result<Option<Class>> {
    let sql = format!("{CLASSES} WHERE classes.id = ?1");
    db.first(&sql, params![id]).await?.as_ref().map(class).transpose()
}

async fn find_assignment(db: &Db, id: Uuid) -> Result<Option<Assignment>> {
    let found = db.first("SELECT * FROM assignments WHERE id = ?1", params![id]).await?;
    found.as_ref().map(assignment).transpose()
}

/// The newest first. Those that only a newer node can read are left out.
async fn assignments(db: &Db, class: Uuid) -> Result<Vec<Assignment>> {
    let sql = "SELECT * FROM assignments WHERE class = ?1 ORDER BY id DESC";
    Ok(db.rows(sql, params![class]).await?.iter().flat_map(assignment).collect())
}

async fn acts_as(db: &Db, class: Uuid, player: Uuid) -> Result<Option<Pupil>> {
    let sql = format!(
        "{PUPILS} WHERE pupils.id = (SELECT pupil FROM members JOIN classes ON id = class
                                     WHERE class = ?1 AND player = ?2)"
    );
    db.first(&sql, params![class, player]).await?.as_ref().map(pupil).transpose()
}

/// Locks a class and notes that it has changed. Returns its teacher.
pub async fn lock_class(db: &Db, id: Uuid) -> Result<Option<Uuid>> {
    db.publish(CLASS, id);
    let sql = "UPDATE classes SET seq = seq + 1 WHERE id = ?1 RETURNING teacher";
    Ok(db.column(sql, params![id]).await?.pop())
}

async fn pupils(db: &Db, class: Uuid) -> Result<Vec<Pupil>> {
    let sql = format!("{PUPILS} WHERE class = ?1 ORDER BY id");
    db.rows(&sql, params![class]).await?.iter().map(pupil).collect()
}

pub async fn own_classes(db: &Db, player: Uuid) -> Result<Vec<Place>> {
    let sql = format!(
        "SELECT id, pupil FROM ({OWN}) AS own LEFT JOIN members ON class = id AND player = ?1
         ORDER BY id DESC LIMIT ?2"
    );
    let place = |row: &Row| Ok(Place { class: row.get("id")?, pupil: row.get("pupil")? });
    db.rows(&sql, params![player, MOST_LISTED]).await?.iter().map(place).collect()
}

/// The players who act as a pupil.
async fn members(db: &Db, class: Uuid, pupil: Uuid) -> Result<Vec<Uuid>> {
    db.column("SELECT player FROM members WHERE class = ?1 AND pupil = ?2", params![class, pupil])
        .await
}

/// The pupil that a player acts as, if any, with every player who does.
pub async fn place_in_class(
    db: &Db,
    class: Uuid,
    player: Uuid,
) -> Result<Option<(Pupil, Vec<Uuid>)>> {
    let Some(pupil) = acts_as(db, class, player).await? else { return Ok(None) };
    let members = members(db, class, pupil.id).await?;
    Ok(Some((pupil, members)))
}
