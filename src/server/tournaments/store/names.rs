//! What the players of a leg are called.

use uuid::Uuid;

use crate::server::database::{Db, Result, params};
use crate::server::matches::{Coded, Match, Person};
use crate::server::node::Name;
use crate::server::protocol::Participation;

/// A leg calls its players what the standings do.
pub async fn as_entered(
    db: &Db,
    person: &mut Person,
    player: Uuid,
    tournament: Uuid,
    id: Uuid,
    state: &Match,
) -> Result<()> {
    let sql = "SELECT class, number, coalesce(name, '') AS name, guest_number, state, banned,
                      EXISTS (SELECT 1 FROM members m JOIN classes c ON c.id = m.class
                              WHERE m.class = t.class AND m.player = ?3)
                          AS is_member
               FROM tournaments t LEFT JOIN entrants e ON e.tournament = t.id AND e.player = ?2
               WHERE t.id = ?1";
    let holder = holder_of_entry(db, tournament, id, state, player).await?;
    let Some(row) = db.first(sql, params![tournament, holder, player]).await? else {
        return Ok(());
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
        _ => return Ok(()),
    };
    (person.account, person.name) = (person.account && name == person.name, name);
    Ok(())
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
