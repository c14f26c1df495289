//! What happens to tournaments when a player or a pupil changes or goes. Each change is a step of
//! its tournament, so every node notices it, and no step that was worked out before it can land.

use uuid::Uuid;

use super::{Heading, rows, save, tidy_away};
use crate::server::classes::place_in_class;
use crate::server::database::{Db, Result, Value, params};
use crate::server::node::{Chore, Identity, Name};
use crate::server::players::{find_identity, names};
use crate::server::protocol::Status;
use crate::server::tournaments::TOURNAMENT;
use crate::server::tournaments::rules::{Entrant, Label};

/// Edits the entrants that `condition` picks from `entrants e JOIN tournaments t`. Returns how many.
pub async fn edit_entrants(
    db: &Db,
    condition: &str,
    values: &[Value],
    edit: impl Fn(&mut Entrant, &Heading),
) -> Result<u64> {
    let source =
        format!("entrants e JOIN tournaments t ON t.id = e.tournament WHERE ({condition})");
    let (sql, mut edited) = (format!("SELECT DISTINCT t.id FROM {source} ORDER BY t.id"), 0);
    for id in db.column::<Uuid>(&sql, values).await? {
        db.publish(TOURNAMENT, id);
        db.execute("UPDATE tournaments SET seq = seq + 1 WHERE id = ?1", params![id]).await?;
        let sql = format!("{} WHERE tournaments.id = ?1", rows::HEADINGS);
        let heading = rows::heading(&db.one(&sql, params![id]).await?)?;
        // Read now that no step can come between.
        let sql = format!("SELECT e.* FROM {source} AND e.tournament = ?{}", values.len() + 1);
        for row in db.rows(&sql, &[values, params![id]].concat()).await? {
            let (number, old) = rows::entrant(&row)?;
            let mut new = old.clone();
            edit(&mut new, &heading);
            let gained = i64::from(new.has_standing()) - i64::from(old.has_standing());
            let sql = "UPDATE tournaments SET entrants = entrants + ?2 WHERE id = ?1";
            db.execute(sql, params![id, gained]).await?;
            edited += save(db, id, heading.seq, number, Some(old), new).await?;
        }
    }
    Ok(edited)
}

/// Calls off the unfinished tournaments that `condition` picks. Returns how many.
async fn call_off(db: &Db, condition: &str, subject: Uuid) -> Result<u64> {
    let sql = format!(
        "UPDATE tournaments SET seq = seq + 1, status = ?2, ended_at = now_ms()
         WHERE status <= 1 AND {condition} RETURNING id"
    );
    let ids: Vec<Uuid> = db.column(&sql, params![subject, rows::CANCELLED]).await?;
    for &id in &ids {
        db.publish(TOURNAMENT, id);
        let playing = "e.tournament = ?1 AND e.duel IS NOT NULL";
        edit_entrants(db, playing, params![id], |own, _| own.playing = None).await?;
        tidy_away(db, id).await?;
    }
    Ok(ids.len() as u64)
}

/// Nobody else could begin them. One that is in play needs no host.
async fn call_off_hosted(db: &Db, host: Uuid) -> Result<u64> {
    call_off(db, "host = ?1 AND status = 0", host).await
}

fn leave_for_good(own: &mut Entrant, heading: &Heading) {
    own.withdraw(heading.phase.status(), heading.terms.format);
    own.remove();
}

/// Tournaments in one slice of a chore. Each chore's `part` is the id below which it has yet to look.
const SLICE: u32 = 20;

pub const FOLLOW_PLAYER: Chore = Chore {
    kind: "entries",
    slice: |db, player, below| {
        Box::pin(async move { follow_player_below(&db, player, below).await })
    },
};
pub const ERASE_CLASS_ENTRIES: Chore = Chore {
    kind: "class_entries",
    slice: |db, class, below| Box::pin(erase_class(db, class, below)),
};

/// Brings a player's entries into line with a ban, its lifting, a new name or their deletion. The
/// latest are done at once.
pub async fn follow_player(db: &Db, player: Uuid) -> Result<()> {
    match follow_player_below(db, player, Uuid::max()).await? {
        Some(rest) => FOLLOW_PLAYER.add(db, player, rest).await,
        None => Ok(()),
    }
}

async fn follow_player_below(db: &Db, player: Uuid, below: Uuid) -> Result<Option<Uuid>> {
    let sql = "SELECT tournament FROM entrants WHERE player = ?1 AND tournament < ?2
               ORDER BY tournament DESC LIMIT 1 OFFSET ?3";
    let last: Option<Uuid> = db.column(sql, params![player, below, SLICE - 1]).await?.pop();
    let (own, values) = (
        "e.player = ?1 AND e.tournament >= ?2 AND e.tournament < ?3",
        params![player, last.unwrap_or_default(), below],
    );
    let identity =
        find_identity(db, "id", player.into()).await?.filter(|own| own.name != Name::Deleted);
    if identity.as_ref().is_none_or(|own| own.banned) {
        call_off_hosted(db, player).await?;
    }
    let Some(Identity { name, banned, account, .. }) = identity else {
        // A finished tournament keeps their result, without the name.
        let erase = |own: &mut Entrant, heading: &Heading| match heading.phase.status() {
            Status::Finished => (own.entry.label, own.entry.account) = Default::default(),
            _ => leave_for_good(own, heading),
        };
        return edit_entrants(db, own, values, erase).await.map(|_| last);
    };
    let ban = |own: &mut Entrant, heading: &Heading| {
        own.banned = banned;
        if banned {
            own.withdraw(heading.phase.status(), heading.terms.format);
        }
    };
    edit_entrants(
        db,
        &format!("{own} AND e.banned <> ?4"),
        &[&values[..], params![banned]].concat(),
        ban,
    )
    .await?;

    // An entry that has an account's mark has that account's name. Where another entrant has the
    // new one, it keeps the old one and loses the mark.
    let to = Label::from(names::of(name.columns().0));
    let marked = format!("{own} AND e.account = 1 AND t.class IS NULL AND e.name NOT IN ('', ?4)");
    let taken = format!(
        "{marked} AND t.rated = 0 AND EXISTS (SELECT 1 FROM entrants
         WHERE skeleton = ?5 AND tournament = t.id AND player <> ?1)"
    );
    if account {
        let values = [&values[..], params![&*to.name, &*to.skeleton]].concat();
        edit_entrants(db, &taken, &values, |own, _| own.entry.account = false).await?;
        edit_entrants(db, &marked, &values[..4], |own, _| own.entry.label = to.clone()).await?;
    }
    Ok(last)
}

/// Erases one tournament of a class that has been deleted. They are usually named after it.
async fn erase_class(db: Db, class: Uuid, below: Uuid) -> Result<Option<Uuid>> {
    let sql = "SELECT id FROM tournaments WHERE class = ?1 AND id < ?2 ORDER BY id DESC LIMIT 1";
    let Some(id) = db.column(sql, params![class, below]).await?.pop() else { return Ok(None) };
    call_off(&db, "id = ?1", id).await?;
    db.publish(TOURNAMENT, id);
    db.execute("UPDATE tournaments SET title = NULL, seq = seq + 1 WHERE id = ?1", params![id])
        .await?;
    let sql = "UPDATE entrants SET name = '', guest_number = NULL, skeleton = '', account = 0,
               seq = (SELECT seq FROM tournaments WHERE id = ?1) WHERE tournament = ?1";
    db.execute(sql, params![id]).await.map(|_| Some(id))
}

/// A pupil's entries have the pupil's name, whichever player made them.
const OF_PUPIL: &str = "t.class = ?1 AND e.skeleton = (SELECT skeleton FROM pupils WHERE id = ?2)";

/// Before the pupil's own row changes.
pub async fn rename_pupil(db: &Db, class: Uuid, pupil: Uuid, to: Label) -> Result<()> {
    let edit = |own: &mut Entrant, _: &Heading| own.entry.label = to.clone();
    edit_entrants(db, OF_PUPIL, params![class, pupil], edit).await.map(drop)
}

/// Before the pupil's own row goes.
pub async fn remove_pupil(db: &Db, class: Uuid, pupil: Uuid) -> Result<()> {
    edit_entrants(db, OF_PUPIL, params![class, pupil], leave_for_good).await.map(drop)
}

/// For a player who no longer acts as the pupil. The entry waits under the pupil's own id, until
/// another player takes it over.
pub async fn unseat(db: &Db, class: Uuid, pupil: Uuid, player: Uuid) -> Result<()> {
    let held = "t.class = ?1 AND t.status <= 1 AND e.player = ?2";
    edit_entrants(db, held, params![class, player], |own, _| own.entry.player = pupil)
        .await
        .map(drop)
}

/// Gives an account what a guest hosts, and their unfinished entries. A pupil's entry goes with the
/// pupil's code.
pub async fn hand_over(db: &Db, guest: Uuid, account: Uuid) -> Result<()> {
    let own = "e.player = ?1 AND t.status <= 1 AND t.class IS NULL";
    let movable = format!(
        "{own} AND NOT EXISTS (SELECT 1 FROM entrants WHERE player = ?2 AND tournament = t.id)"
    );
    edit_entrants(db, &movable, params![guest, account], |own, _| own.entry.player = account)
        .await?;
    // Where the account has a place already, nobody will play the guest's.
    let withdraw = |own: &mut Entrant, heading: &Heading| {
        own.withdraw(heading.phase.status(), heading.terms.format);
    };
    edit_entrants(db, own, params![guest], withdraw).await?;
    let sql = "UPDATE tournaments SET host = ?2, seq = seq + 1 WHERE host = ?1 RETURNING id";
    let ids = db.column(sql, params![guest, account]).await?;
    ids.into_iter().for_each(|id| db.publish(TOURNAMENT, id));
    Ok(())
}

/// A request to enter may have been waiting when its player was banned, deleted or shut out.
pub async fn turn_away_if_gone(db: &Db, id: Uuid, class: Option<Uuid>, player: Uuid) -> Result<()> {
    let is_welcome = match find_identity(db, "id", player.into()).await? {
        Some(own) if !own.is_gone() => match class {
            Some(class) => place_in_class(db, class, player).await?.is_some(),
            None => true,
        },
        _ => false,
    };
    if !is_welcome {
        let entry = "e.tournament = ?1 AND e.player = ?2";
        edit_entrants(db, entry, params![id, player], leave_for_good).await?;
    }
    Ok(())
}
