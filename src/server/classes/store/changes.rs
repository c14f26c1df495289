//! Changes to a class. Each is checked and made in one transaction, with the class locked.

use uuid::Uuid;

use super::{
    Amendment, Assignment, Ballot, Class, ClassStore, ERASE_WORK, delete_class, find, lock_class,
    pupils, questions, setting,
};
use crate::rules::Illegal;
use crate::server::classes::hooks::AllClassHooks;
use crate::server::database::{Db, Lane, Result, params};
use crate::server::players::CheckedName;

pub enum ClassChange {
    Enrol(CheckedName),
    ComeBack { pupil: Uuid },
    // The rest are the teacher's.
    Class { title: Option<String>, is_open: Option<bool>, archived: Option<bool> },
    Delete,
    Pupil { id: Uuid, name: Option<CheckedName>, new_code: bool },
    AddPupils { names: Vec<CheckedName>, key: Option<String> },
    RemovePupil(Uuid),
    Assign { new: Assignment, key: Option<String> },
    Assignment(Amendment),
    DeleteAssignment(Uuid),
    Ask { new: Ballot, key: Option<String> },
    EndQuestion,
}

pub enum ClassRefusal {
    NoSuchClass,
    NoSuchPupil,
    NotTeacher,
    Closed,
    Archived,
    NameTaken,
    /// In a list of names.
    NameTakenAt(u32),
    NotPupil,
    NoSuchQuestion,
    VotingOver,
    Illegal(Illegal),
    /// The player acts as another pupil of the class.
    Enrolled,
    TooManyPupils(u32),
    TooManyAssignments(u32),
}

/// With the id of the assignment that was set, and otherwise the class's.
pub(super) type Outcome = Result<Uuid, ClassRefusal>;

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
        ClassChange::Enrol(name) => return pupils::enrol(db, hooks, &class, by, name).await,
        ClassChange::ComeBack { pupil } => return pupils::link(db, hooks, id, by, pupil).await,
        _ if by != class.teacher => return Ok(Err(ClassRefusal::NotTeacher)),
        ClassChange::Class { title, is_open, archived } => {
            let sql =
                "UPDATE classes SET title = coalesce(?2, title), is_open = coalesce(?3, is_open),
                                          archived = coalesce(?4, archived) WHERE id = ?1";
            db.execute(sql, params![id, title, is_open, archived]).await?;
        }
        ClassChange::Delete => delete_class(db, hooks, id).await?,
        ClassChange::Pupil { id: pupil, name, new_code } => {
            return pupils::change(db, hooks, id, pupil, name, new_code).await;
        }
        ClassChange::AddPupils { names, key } => return pupils::list(db, &class, names, key).await,
        ClassChange::RemovePupil(pupil) => pupils::remove(db, hooks, id, pupil).await?,
        ClassChange::Assign { new, key } => return setting::assign(db, &class, new, key).await,
        ClassChange::Assignment(amendment) => setting::amend(db, amendment).await?,
        ClassChange::Ask { .. } if class.archived => return Ok(Err(ClassRefusal::Archived)),
        ClassChange::Ask { new, key } => questions::ask(db, id, new, key).await?,
        ClassChange::EndQuestion => questions::end(db, id).await?,
        ClassChange::DeleteAssignment(assignment) => {
            let sql = "DELETE FROM assignments WHERE class = ?1 AND id = ?2";
            if db.execute(sql, params![id, assignment]).await? == 1 {
                ERASE_WORK.add(db, id, assignment).await?;
            }
        }
    }
    Ok(Ok(id))
}
