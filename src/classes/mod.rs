//! Classes: their pupils, their assignments and their marks.
//!
//! A pupil belongs to a class, and is not a player. A player acts as one, having enrolled or given
//! the pupil's code. So a name stays within its class, and a code opens nothing outside it.
//!
//! Only a code leads in. An id gives an outsider no code and no name, and cannot be enrolled by.

mod assignments;
mod followers;
mod marks;
mod roster;
mod tries;
mod view;

use std::sync::Arc;
use std::time::Duration;

use followers::Followers;
use uuid::Uuid;

use crate::catalogue::say;
use crate::matches::Creation;
use crate::node::{Address, Caller, Client, Codes, Limiter, Rate, Rule, Tasks};
use crate::players::progress::Progress;
use crate::players::{Online, text};
use crate::protocol::{Code, Message, Problem, Pupil};
use crate::store::{Assignment, Class, ClassChange, ClassRefusal, Roll, Store};

type Answer = Result<Message, Problem>;

pub struct Classes {
    store: Arc<Store>,
    codes: Arc<Codes>,
    online: Arc<Online>,
    creation: Arc<Creation>,
    progress: Arc<Progress>,
    made: Rate<Address>,
    followers: Followers,
}

/// An assignment, as one player stands to it.
struct Found {
    assignment: Assignment,
    class: Class,
    you: Option<Pupil>,
}

impl Classes {
    pub fn start(
        progress: Arc<Progress>,
        codes: Arc<Codes>,
        online: Arc<Online>,
        limiter: &Limiter,
        tasks: &Tasks,
    ) -> Arc<Self> {
        let made = limiter.rate(Rule {
            name: "classes_per_address",
            burst: 300,
            period: Duration::from_secs(20),
            reason: || say!("limit.classes_per_address"),
        });
        let (store, creation) = (progress.store.clone(), progress.creation.clone());
        let followers = Followers::default();
        let classes = Arc::new(Self { store, codes, online, creation, progress, made, followers });
        let changed = &classes.followers.changed;
        tasks.every_or_when(Duration::from_secs(1), changed, &classes, Self::push);
        classes
    }

    /// The class with this id or code.
    async fn resolve(&self, client: &Client, named: &str) -> Result<Uuid, Problem> {
        let found = self.codes.resolve(named, client.address, client.player_id()).await?;
        Ok(found.ok_or(ClassRefusal::NoSuchClass)?)
    }

    async fn roll(&self, id: Uuid) -> Result<Roll, Problem> {
        Ok(self.store.roll(id).await?.ok_or(ClassRefusal::NoSuchClass)?)
    }

    async fn find(&self, who: &Caller, named: &str) -> Result<Found, Problem> {
        let missing = || Problem::new(Code::NoSuchAssignment, say!("error.no_such_assignment"));
        let id = named.parse().map_err(|_| missing())?;
        let found = self.store.assignment(id, who.id()).await?;
        let (assignment, class, you) = found.ok_or_else(missing)?;
        // They may have joined through another node a moment ago.
        if you.is_some() && !who.classes.may_see(Some(class.id)) {
            self.online.refresh_player(who.id()).await?;
        }
        Ok(Found { assignment, class, you })
    }

    async fn change(&self, id: Uuid, who: &Caller, change: ClassChange) -> Result<Uuid, Problem> {
        let outcome = self.store.change_class(id, who.id(), change).await??;
        self.followers.changed.notify_one();
        self.announce_members(who).await?;
        Ok(outcome)
    }

    /// Each socket knows its player's classes.
    async fn announce_members(&self, who: &Caller) -> Result<(), Problem> {
        self.online.announce_change();
        Ok(self.online.refresh_player(who.id()).await?)
    }
}

impl Found {
    fn require_teacher(&self, who: &Caller) -> Result<(), Problem> {
        Ok((self.class.teacher == who.id()).then_some(()).ok_or(ClassRefusal::NotTeacher)?)
    }
}

fn title(text: &str) -> Result<String, Problem> {
    text::title(text)?.ok_or_else(|| Problem::new(Code::BadName, say!("error.title_empty")))
}

impl From<ClassRefusal> for Problem {
    fn from(refusal: ClassRefusal) -> Self {
        use ClassRefusal::*;
        let (code, sentence) = match refusal {
            NoSuchClass => (Code::NoSuchClass, say!("error.no_such_class")),
            NoSuchPupil => (Code::NoSuchPupil, say!("error.no_such_pupil")),
            NotTeacher => (Code::NotAllowed, say!("error.not_teacher")),
            Closed => (Code::ClassClosed, say!("error.class_closed")),
            Archived => (Code::ClassClosed, say!("error.class_archived")),
            NameTaken => (Code::NameTaken, say!("error.pupil_name_taken")),
            Enrolled => (Code::NotAllowed, say!("error.already_enrolled")),
            TooManyPupils(most) => (Code::ClassFull, say!("error.too_many_pupils", most)),
            TooManyAssignments(most) => (Code::ClassFull, say!("error.too_many_assignments", most)),
        };
        Self::new(code, sentence)
    }
}
