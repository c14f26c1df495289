//! The names and ratings beside a match. Events hold only ids, so a name can be changed or erased
//! everywhere at once.

use std::sync::Arc;

use uuid::Uuid;

use super::sql::{Db, params};
use super::{Result, Store};
use crate::referee::Match;

pub(super) const ERASED_NAME: &str = "Deleted player";

/// By seat; `None` for a bot or a free seat.
pub type People = [Option<Person>; 2];

#[derive(Clone, Debug, PartialEq)]
pub struct Person {
    pub name: Arc<str>,
    pub account: bool,
    /// In a match that changed it, the one before.
    pub standing: Option<Standing>,
    pub rating_change: Option<i32>,
}

/// A rating, as it is shown.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Standing {
    pub value: i32,
    pub provisional: bool,
}

impl Person {
    pub fn unrated(name: Arc<str>, account: bool) -> Self {
        Self { name, account, standing: None, rating_change: None }
    }
}

impl Store {
    pub async fn people(&self, id: Uuid, state: &Match) -> Result<People> {
        let state = state.clone();
        self.read(move |db: Db| async move { load(&db, id, &state).await }).await
    }
}

pub(super) async fn load(db: &Db, id: Uuid, state: &Match) -> Result<People> {
    let mut people = People::default();
    for (slot, player) in people.iter_mut().zip(state.players()) {
        if let Some(player) = player {
            *slot = Some(person(db, player, id, state).await?);
        }
    }
    Ok(people)
}

async fn person(db: &Db, player: Uuid, id: Uuid, state: &Match) -> Result<Person> {
    let sql = "SELECT name, account IS NOT NULL FROM players WHERE id = ?1";
    let found: Option<(String, bool)> = db.first(sql, params![player]).await?;
    let (name, account) = found.unwrap_or_else(|| (ERASED_NAME.into(), false));
    let mut person = Person::unrated(name.into(), account);
    if state.setup.rated && state.outcome.is_some() {
        let sql = "SELECT old_value, old_provisional, new_value - old_value FROM rating_changes
                   WHERE player = ?1 AND match_id = ?2";
        if let Some((value, provisional, change)) = db.first(sql, params![player, id]).await? {
            let standing = Some(Standing { value, provisional });
            return Ok(Person { standing, rating_change: Some(change), ..person });
        }
    }
    if account {
        let rating = super::ratings::current(db, player, state.setup.game.kind()).await?;
        person.standing = Some(Standing::from(rating));
    }
    Ok(person)
}
