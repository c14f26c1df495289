//! The names and ratings beside a match. Events hold only ids, so a name can be changed or erased
//! everywhere at once.

use uuid::Uuid;

use super::driver::{Db, params};
use super::{Name, Result, Store, players, ratings};
use crate::protocol::ShownRating;
use crate::referee::Match;

/// By seat; `None` for a bot. A free seat has the player who is challenged to it, if any.
pub type People = [Option<Person>; 2];

#[derive(Clone, Debug, PartialEq)]
pub struct Person {
    pub name: Name,
    pub account: bool,
    /// Banned or deleted, and so never coming back.
    pub is_gone: bool,
    /// In a match that changed it, the one before.
    pub rating: Option<ShownRating>,
    pub rating_change: Option<i32>,
}

impl Person {
    pub fn unrated(name: Name, account: bool) -> Self {
        Self { is_gone: name == Name::Deleted, name, account, rating: None, rating_change: None }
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
        if let Some(player) = player.or(state.setup.challenged) {
            *slot = Some(person(db, player, id, state).await?);
        }
    }
    Ok(people)
}

async fn person(db: &Db, player: Uuid, id: Uuid, state: &Match) -> Result<Person> {
    let mut person = match players::find(db, "id", player.into()).await? {
        Some(own) => Person { is_gone: own.is_gone(), ..Person::unrated(own.name, own.account) },
        None => Person::unrated(Name::Deleted, false),
    };
    if let Some(tournament) = state.setup.tournament().filter(|_| !state.setup.rated) {
        let sql = "SELECT name, guest_number FROM entrants WHERE player = ?1 AND tournament = ?2";
        let entered = db.first(sql, params![player, tournament]).await?;
        let entered = entered.as_ref().map(Name::of).transpose()?;
        if let Some(name) = entered.filter(|name| ![&Name::Deleted, &person.name].contains(&name)) {
            person = Person { name, account: false, ..person };
        }
    }
    if state.setup.rated && state.outcome.is_some() {
        let sql = "SELECT old_value, old_provisional, new_value - old_value AS change
                   FROM rating_changes WHERE player = ?1 AND match_id = ?2";
        if let Some(row) = db.first(sql, params![player, id]).await? {
            let (value, provisional) = (row.get("old_value")?, row.get("old_provisional")?);
            let rating = person.account.then_some(ShownRating { value, provisional });
            return Ok(Person { rating, rating_change: Some(row.get("change")?), ..person });
        }
    }
    if person.account {
        person.rating = Some(ratings::current(db, player, state.setup.game.kind()).await?.into());
    }
    Ok(person)
}
