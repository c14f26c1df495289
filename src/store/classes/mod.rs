//! Classes: reading one, making one, and erasing one.

mod changes;
mod work;

use std::collections::HashMap;
use std::sync::Arc;

pub(super) use changes::rename_pupils;
pub use changes::{ClassChange, ClassRefusal};
use uuid::Uuid;
pub(super) use work::change_work;

use super::driver::{Db, Json, Lane, Lock, Row, params};
use super::tournaments::amend;
use super::{Result, Store, codes, players};
use crate::protocol::Pupil;
use crate::referee::Millis;
use crate::referee::marks::Task;

const CLASSES: &str = "SELECT classes.*, code FROM classes JOIN codes ON subject = classes.id";
const PUPILS: &str = "SELECT pupils.*, code FROM pupils JOIN codes ON subject = pupils.id";
const MOST_LISTED: u32 = 500;
/// For one teacher.
pub const MOST_CLASSES: u32 = 200;
const OWN: &str = "SELECT id FROM classes WHERE teacher = ?1
                   UNION SELECT class FROM members WHERE player = ?1";

/// The classes that a player teaches or is in. Most have none, and then it holds no memory.
#[derive(Clone, Default, PartialEq)]
pub struct OwnClasses(Arc<[Uuid]>);

impl OwnClasses {
    /// Whether they may see all of something, which may belong to a class.
    pub fn may_see(&self, class: Option<Uuid>) -> bool {
        self.hidden(class).is_none()
    }

    /// The class, if they are outside it.
    pub fn hidden(&self, class: Option<Uuid>) -> Option<Uuid> {
        class.filter(|class| !self.0.contains(class))
    }
}

#[derive(Clone)]
pub struct Class {
    pub id: Uuid,
    pub teacher: Uuid,
    pub title: String,
    pub code: String,
    pub is_open: bool,
    pub archived: bool,
    /// Of the class itself, and of its marks.
    pub seqs: [i64; 2],
}

#[derive(Clone)]
pub struct Assignment {
    pub id: Uuid,
    pub class: Uuid,
    pub title: String,
    pub due_at: Option<Millis>,
    pub hints: bool,
    pub tasks: Vec<Task>,
}

/// A class with all that is in it but its marks.
pub struct Roll {
    pub class: Class,
    pub pupils: Vec<Pupil>,
    /// The pupil that each player acts as.
    pub members: HashMap<Uuid, Uuid>,
    /// The newest first.
    pub assignments: Vec<Assignment>,
    pub tournament: Option<Uuid>,
}

fn class(row: &Row) -> Result<Class> {
    Ok(Class {
        id: row.get("id")?,
        teacher: row.get("teacher")?,
        title: row.get("title")?,
        code: row.get("code")?,
        is_open: row.get("is_open")?,
        archived: row.get("archived")?,
        seqs: [row.get("seq")?, row.get("marks_seq")?],
    })
}

fn pupil(row: &Row) -> Result<Pupil> {
    Ok(Pupil { id: row.get("id")?, name: row.get("name")?, code: row.get("code")? })
}

fn assignment(row: &Row) -> Result<Assignment> {
    Ok(Assignment {
        id: row.get("id")?,
        class: row.get("class")?,
        title: row.get("title")?,
        due_at: row.get("due_at")?,
        hints: row.get("hints")?,
        tasks: row.get::<Json<_>>("tasks")?.0,
    })
}

impl Store {
    /// `None` if the teacher already has too many. A `key` gives the same class again.
    pub async fn open_class(
        &self,
        id: Uuid,
        teacher: Uuid,
        title: String,
        key: Option<String>,
    ) -> Result<Option<Uuid>> {
        let key = key.map(String::into_bytes);
        self.write(Lane::Alone, move |db: Db| async move {
            db.lock(Lock::Classes).await?;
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
            players::touch(&db, teacher).await?;
            codes::issue(&db, id, codes::Shape::Class).await.map(|()| Some(id))
        })
        .await
    }

    /// The class is read first, so its counters are never ahead of the rest.
    pub async fn roll(&self, id: Uuid) -> Result<Option<Roll>> {
        self.browse(move |db: Db| async move {
            let Some(class) = find(&db, id).await? else { return Ok(None) };
            let sql = format!("{PUPILS} WHERE class = ?1 ORDER BY id");
            let pupils = db.rows(&sql, params![id]).await?;
            let members = db.rows("SELECT * FROM members WHERE class = ?1", params![id]).await?;
            let member = |row: &Row| Ok((row.get("player")?, row.get("pupil")?));
            let sql = "SELECT * FROM assignments WHERE class = ?1 ORDER BY id DESC";
            let assignments = db.rows(sql, params![id]).await?;
            let sql = "SELECT id FROM tournaments WHERE class = ?1 ORDER BY id DESC LIMIT 1";
            Ok(Some(Roll {
                class,
                pupils: pupils.iter().map(pupil).collect::<Result<_>>()?,
                members: members.iter().map(member).collect::<Result<_>>()?,
                // Those that only a newer node can read are left out.
                assignments: assignments.iter().flat_map(assignment).collect(),
                tournament: db.column(sql, params![id]).await?.pop(),
            }))
        })
        .await
    }

    /// An assignment, its class, and the pupil that a player acts as there.
    pub async fn assignment(
        &self,
        id: Uuid,
        player: Uuid,
    ) -> Result<Option<(Assignment, Class, Option<Pupil>)>> {
        self.read(move |db: Db| async move {
            let sql = "SELECT * FROM assignments WHERE id = ?1";
            let Some(row) = db.first(sql, params![id]).await? else { return Ok(None) };
            let set = assignment(&row)?;
            let Some(class) = find(&db, set.class).await? else { return Ok(None) };
            let you = acts_as(&db, class.id, player).await?;
            Ok(Some((set, class, you)))
        })
        .await
    }

    /// Those that a player teaches or is in, the newest first.
    pub async fn classes_of(&self, player: Uuid) -> Result<Vec<(Class, Option<Pupil>)>> {
        self.browse(move |db: Db| async move {
            let sql =
                format!("{CLASSES} WHERE classes.id IN ({OWN}) ORDER BY classes.id DESC LIMIT ?2");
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
        self.browse(move |db: Db| async move {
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
        let sql = "SELECT class FROM pupils WHERE id = ?1";
        Ok(self
            .read(move |db: Db| async move { db.column(sql, params![pupil]).await })
            .await?
            .pop())
    }

    /// For a class's tournament: the pupil that a player acts as, if any, and every id that the
    /// pupil's entry may be under.
    pub async fn class_entry(
        &self,
        id: Uuid,
        player: Uuid,
    ) -> Result<Option<Option<(Pupil, Vec<Uuid>)>>> {
        self.read(move |db: Db| async move {
            let sql = "SELECT class FROM tournaments WHERE id = ?1 AND class IS NOT NULL";
            let Some(class) = db.column(sql, params![id]).await?.pop() else { return Ok(None) };
            let Some(pupil) = acts_as(&db, class, player).await? else { return Ok(Some(None)) };
            let sql = "SELECT player FROM members WHERE class = ?1 AND pupil = ?2";
            let mut members = db.column(sql, params![class, pupil.id]).await?;
            members.push(pupil.id);
            Ok(Some(Some((pupil, members))))
        })
        .await
    }

    /// The counters of each of these classes that still exists.
    pub async fn class_seqs(&self, ids: Vec<Uuid>) -> Result<HashMap<Uuid, [i64; 2]>> {
        self.read(move |db: Db| async move {
            let found = db.all(ids.into_iter().map(|id| find(&db, id)).collect()).await?;
            Ok(found.into_iter().flatten().map(|class| (class.id, class.seqs)).collect())
        })
        .await
    }
}

async fn find(db: &Db, id: Uuid) -> Result<Option<Class>> {
    let sql = format!("{CLASSES} WHERE classes.id = ?1");
    db.first(&sql, params![id]).await?.as_ref().map(class).transpose()
}

pub(super) async fn own(db: &Db, player: Uuid) -> Result<OwnClasses> {
    let sql = format!("{OWN} ORDER BY 1 DESC LIMIT ?2");
    Ok(OwnClasses(db.column(&sql, params![player, MOST_LISTED]).await?.into()))
}

/// Has every node look again at the players who act as a pupil, or as any: at what their sockets
/// may see, and at the names in their matches.
async fn touch_members(db: &Db, class: Uuid, pupil: Option<Uuid>) -> Result<()> {
    let sql = "UPDATE players SET changed_at = now_ms() WHERE id IN
               (SELECT player FROM members WHERE class = ?1 AND pupil = coalesce(?2, pupil))";
    db.execute(sql, params![class, pupil]).await.map(drop)
}

async fn acts_as(db: &Db, class: Uuid, player: Uuid) -> Result<Option<Pupil>> {
    let sql = format!(
        "{PUPILS} WHERE pupils.id = (SELECT pupil FROM members WHERE class = ?1 AND player = ?2)"
    );
    db.first(&sql, params![class, player]).await?.as_ref().map(pupil).transpose()
}

/// Locks a class and notes that it has changed. Returns its teacher.
pub(super) async fn take_turn(db: &Db, id: Uuid) -> Result<Option<Uuid>> {
    let sql = "UPDATE classes SET seq = seq + 1 WHERE id = ?1 RETURNING teacher";
    Ok(db.column(sql, params![id]).await?.pop())
}

pub(super) async fn delete_taught_by(db: &Db, teacher: Uuid) -> Result<()> {
    let sql = "SELECT id FROM classes WHERE teacher = ?1 ORDER BY id";
    for id in db.column(sql, params![teacher]).await? {
        take_turn(db, id).await?;
        delete(db, id).await?;
    }
    Ok(())
}

async fn delete(db: &Db, id: Uuid) -> Result<()> {
    touch_members(db, id, None).await?;
    amend::erase_class(db, id).await?;
    let sql = "DELETE FROM codes WHERE subject IN (SELECT id FROM pupils WHERE class = ?1)";
    db.execute(sql, params![id]).await?;
    codes::end(db, id).await?;
    for table in ["work", "assignments", "members", "pupils"] {
        db.execute(&format!("DELETE FROM {table} WHERE class = ?1"), params![id]).await?;
    }
    db.execute("DELETE FROM classes WHERE id = ?1", params![id]).await.map(drop)
}
