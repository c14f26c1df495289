//! The names and ratings beside a match. Events hold only ids, so a name can be changed or erased
//! everywhere at once.

use uuid::Uuid;

use super::driver::{Db, params};
use super::encoding::Coded;
use super::{Name, Record, Result, Store, players, ratings};
use crate::protocol::ShownRating;
use crate::referee::tournament::Participation;
use crate::referee::{Match, Purpose};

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
    if let Some(tournament) = state.setup.tournament() {
        person = as_entered(db, person, player, tournament, id, state).await?;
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

/// A leg calls its players what the standings do.
async fn as_entered(
    db: &Db,
    mut person: Person,
    player: Uuid,
    tournament: Uuid,
    id: Uuid,
    state: &Match,
) -> Result<Person> {
    let sql = "SELECT class, number, coalesce(name, '') AS name, guest_number, state, banned,
                      EXISTS (SELECT 1 FROM members m WHERE m.class = t.class AND m.player = ?3)
                          AS is_member
               FROM tournaments t LEFT JOIN entrants e ON e.tournament = t.id AND e.player = ?2
               WHERE t.id = ?1";
    let holder = holder_of_entry(db, tournament, id, state, player).await?;
    let Some(row) = db.first(sql, params![tournament, holder, player]).await? else {
        return Ok(person);
    };
    let class: Option<Uuid> = row.get("class")?;
    if let Some(class) = class {
        person.is_gone |= !row.get::<bool>("is_member")?;
        person.pupil = Some(Box::new((class, row.get("number")?)));
    }
    let name = match row.get::<Option<u8>>("state")? {
        Some(code) if code == Participation::Removed.code() || row.get("banned")? => Name::Removed,
        Some(_) if !state.setup.rated => Name::of(&row)?,
        None if class.is_some() => Name::Removed,
        _ => return Ok(person),
    };
    Ok(Person { account: person.account && name == person.name, name, ..person })
}

/// The player who now has the entry that `player` had in this leg. It may have changed hands.
async fn holder_of_entry(
    db: &Db,
    tournament: Uuid,
    id: Uuid,
    state: &Match,
    player: Uuid,
) -> Result<Uuid> {
    let duel = state.duel_id(id);
    let sql = "SELECT player_0, player_1 FROM duels WHERE tournament = ?1 AND id = ?2";
    let Some(row) = db.first(sql, params![tournament, duel]).await? else {
        let sql = "SELECT 1 FROM entrants WHERE player = ?1 AND tournament = ?2";
        if db.first(sql, params![player, tournament]).await?.is_some() {
            return Ok(player);
        }
        // It is the entry in this duel that is not the opponent's.
        let opponent = state.players().into_iter().flatten().find(|&own| own != player);
        let sql =
            "SELECT player FROM entrants WHERE tournament = ?1 AND duel = ?2 AND player <> ?3";
        return Ok(db
            .column(sql, params![tournament, duel, opponent])
            .await?
            .pop()
            .unwrap_or(player));
    };
    // A counted duel has its players by the seats of its last leg.
    let second = state.next_leg.and_then(|_| state.second_leg(id));
    let first_seat = second.map_or(state.setup.seats, |setup| setup.seats)[0];
    let was_first = first_seat.and_then(|own| own.player()) == Some(player);
    row.get(if was_first { "player_0" } else { "player_1" })
}
