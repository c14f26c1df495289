//! The names and ratings beside a match. Events hold only ids, so a name can be changed or erased
//! everywhere at once.

use uuid::Uuid;

use super::{MatchStore, Record};
use crate::server::database::{Db, Result};
use crate::server::matches::hooks::AllMatchHooks;
use crate::server::matches::referee::{Match, Purpose};
use crate::server::node::Name;
use crate::server::players::find_identity;
use crate::server::protocol::ShownRating;

/// By seat; `None` for a bot. A free seat has the player who is challenged to it, if any.
pub type People = [Option<Person>; 2];

#[derive(Clone, Debug, PartialEq)]
pub struct Person {
    pub name: Name,
    pub account: bool,
    /// Banned, deleted or, in a class's tournament, no longer in the class.
    pub is_gone: bool,
    /// In a class's tournament: the class, and the number of their entry if they have one.
    pub pupil: Option<Box<(Uuid, Option<u32>)>>,
    /// In a match that changed it, the one before.
    pub rating: Option<ShownRating>,
    pub rating_change: Option<i32>,
}

impl Person {
    pub fn unrated(name: Name, account: bool) -> Self {
        let is_gone = name == Name::Deleted;
        Self { name, account, is_gone, pupil: None, rating: None, rating_change: None }
    }
}

impl Record {
    /// The class whose try or leg this is.
    pub fn class(&self) -> Option<Uuid> {
        match self.state.setup.purpose.as_deref() {
            Some(Purpose::Task(cell)) => Some(cell.class),
            _ => Some(self.people[0].as_ref()?.pupil.as_ref()?.0),
        }
    }
}

impl MatchStore {
    pub async fn people(&self, id: Uuid, state: &Match) -> Result<People> {
        let (state, hooks) = (state.clone(), self.hooks);
        self.database.read(move |db: Db| async move { load(&db, hooks, id, &state).await }).await
    }
}

pub async fn load(db: &Db, hooks: AllMatchHooks, id: Uuid, state: &Match) -> Result<People> {
    let mut people = People::default();
    for (slot, player) in people.iter_mut().zip(state.players()) {
        if let Some(player) = player.or(state.setup.challenged) {
            let person = slot.insert(match find_identity(db, "id", player.into()).await? {
                Some(own) => {
                    Person { is_gone: own.is_gone(), ..Person::unrated(own.name, own.account) }
                }
                None => Person::unrated(Name::Deleted, false),
            });
            for hook in hooks {
                hook.describe(db, id, state, player, person).await?;
            }
        }
    }
    Ok(people)
}
