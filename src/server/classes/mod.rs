//! Classes: their pupils, their assignments and their marks.
//!
//! A pupil belongs to a class, and is not a player. A player acts as one, having enrolled or given
//! the pupil's code. So a name stays within its class, and a code opens nothing outside it.
//!
//! The players who act as one pupil share the pupil's seat in a try, and their progress.
//!
//! Only a code leads in. An id gives an outsider no code and no name, and cannot be enrolled by.
//!
//! A try is a match whose `Purpose` only the server can set. The transactions that begin and end it
//! also update the pupil's work, so a mark never disagrees with its matches. Work is one row of JSON
//! for each pupil and task, beside the mark that sums it up, so the grid reads no log. Every change
//! first raises one of two counters in the class's row, which makes changes take turns.
//!
//! A socket holds its player's classes. So a view of a try, a leg or a tournament needs no read to
//! know who may see names, and is serialised once for the class and once for outsiders.

mod assignments;
mod feed;
mod hooks;
mod marks;
mod mistakes;
mod questions;
mod report;
mod roster;
mod store;
mod tries;
mod view;
mod work;

use std::sync::Arc;

use feed::Grids;
pub use hooks::{AllClassHooks, ClassHooks, Hooks};
use questions::Questions;
use store::{Assignment, Class, ClassChange, ClassRefusal, Roll};
pub use store::{
    ClassStore, ERASE_CLASS, ERASE_DROPPED, ERASE_WORK, lock_class, place_in_class, rename_pupils,
};
use tokio::sync::Semaphore;
use uuid::Uuid;

use crate::catalogue::say;
use crate::server::database::Topic;
use crate::server::matches::Matches;
use crate::server::node::{Caller, Client, Feed, Node};
use crate::server::players::{Online, text};
use crate::server::protocol::{Code, Message, Problem, Pupil};
use crate::server::training::Training;

/// A class, its pupils or its assignments.
const CLASS: Topic = Topic("class");
/// By their assignment.
const MARKS: Topic = Topic("marks");
/// A task has been solved for the first time. By its pupil.
const SOLVED: Topic = Topic("solved");

/// By its class.
const QUESTION: Topic = Topic("question");

type Answer = Result<Message, Problem>;

pub struct Classes {
    node: Arc<Node>,
    store: ClassStore,
    online: Arc<Online>,
    matches: Arc<Matches>,
    training: Arc<Training>,
    rolls: Arc<Feed<ClassStore>>,
    grids: Arc<Feed<Grids>>,
    questions: Arc<Feed<Questions>>,
    /// A workbook is built in memory, so only a few are at once.
    exports: Semaphore,
}

/// An assignment, as one player stands to it.
struct Found {
    assignment: Assignment,
    class: Class,
    you: Option<Pupil>,
}

impl Classes {
    pub fn start(store: ClassStore, online: Arc<Online>, training: Arc<Training>) -> Self {
        let (matches, node) = (training.matches.clone(), training.matches.node.clone());
        let (rolls, grids) =
            (node.feed(store.clone(), Some(CLASS)), node.feed(Grids(store.clone()), Some(MARKS)));
        node.on_change(CLASS, &grids, async |grids, changed| {
            grids.touch_where(|grid| changed.includes(grid.class.id));
            Ok(())
        });
        node.on_change(SOLVED, &rolls, feed::show_solved);
        let questions = node.feed(Questions(store.clone()), Some(QUESTION));
        Self {
            node,
            store,
            online,
            matches,
            training,
            rolls,
            grids,
            questions,
            exports: Semaphore::new(2),
        }
    }

    /// The class with this id or code.
    async fn resolve(&self, client: &Client, named: &str) -> Result<Uuid, Problem> {
        let found = self.node.resolve(named, &client.payer).await?;
        Ok(found.ok_or(ClassRefusal::NoSuchClass)?)
    }

    async fn roll(&self, id: Uuid) -> Result<Roll, Problem> {
        Ok(self.store.roll(id).await?.ok_or(ClassRefusal::NoSuchClass)?)
    }

    /// A class that the caller teaches.
    async fn taught(&self, client: &Client, who: &Caller, named: &str) -> Result<Class, Problem> {
        let class = self.store.class(self.resolve(client, named).await?).await?;
        let class = class.ok_or(ClassRefusal::NoSuchClass)?;
        Ok((class.teacher == who.id()).then_some(class).ok_or(ClassRefusal::NotTeacher)?)
    }

    async fn find(&self, who: &Caller, named: &str) -> Result<Found, Problem> {
        let missing = no_such_assignment;
        let id = named.parse().map_err(|_| missing())?;
        let found = self.store.assignment(id, who.id()).await?;
        let (assignment, class, you) = found.ok_or_else(missing)?;
        // They may have joined through another node a moment ago.
        if you.as_ref().map(|own| own.id) != who.classes.pupil_in(class.id) {
            self.online.refresh_player(who.id()).await?;
        }
        Ok(Found { assignment, class, you })
    }

    async fn change(&self, id: Uuid, who: &Caller, change: ClassChange) -> Result<Uuid, Problem> {
        let outcome = self.store.change_class(id, who.id(), change).await??;
        // Their sockets know of it by the time that it is confirmed.
        self.online.refresh_player(who.id()).await?;
        Ok(outcome)
    }
}

impl Found {
    fn require_teacher(&self, who: &Caller) -> Result<(), Problem> {
        Ok((self.class.teacher == who.id()).then_some(()).ok_or(ClassRefusal::NotTeacher)?)
    }
}

fn no_such_assignment() -> Problem {
    Problem::new(Code::NoSuchAssignment, say!("error.no_such_assignment"))
}

fn title(text: &str) -> Result<String, Problem> {
    text::title(text)?.ok_or_else(|| Problem::new(Code::BadName, say!("error.title_empty")))
}

impl From<ClassRefusal> for Problem {
    fn from(refusal: ClassRefusal) -> Self {
        use ClassRefusal::*;
        let index = if let NameTakenAt(index) = refusal { Some(index) } else { None };
        let (code, sentence) = match refusal {
            NoSuchClass => (Code::NoSuchClass, say!("error.no_such_class")),
            NoSuchPupil => (Code::NoSuchPupil, say!("error.no_such_pupil")),
            NotTeacher => (Code::NotAllowed, say!("error.not_teacher")),
            Closed => (Code::ClassClosed, say!("error.class_closed")),
            Archived => (Code::ClassClosed, say!("error.class_archived")),
            NameTaken => (Code::NameTaken, say!("error.pupil_name_taken")),
            NameTakenAt(_) => (Code::NameTaken, say!("error.roster_twin")),
            NotPupil => (Code::NotAllowed, say!("error.pupils_answer")),
            NoSuchQuestion => (Code::NoSuchQuestion, say!("error.no_such_question")),
            VotingOver => (Code::NotAllowed, say!("error.voting_over")),
            Illegal(cause) => (Code::IllegalMove, cause.sentence()),
            Enrolled => (Code::NotAllowed, say!("error.already_enrolled")),
            TooManyPupils(most) => (Code::ClassFull, say!("error.too_many_pupils", most)),
            TooManyAssignments(most) => (Code::ClassFull, say!("error.too_many_assignments", most)),
        };
        Self { index, ..Self::new(code, sentence) }
    }
}
