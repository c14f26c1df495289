//! What happens to tournaments when a player or a pupil changes or goes. Each change is a step of
//! its tournament, so every node notices it, and no step that was worked out before it can land.

use uuid::Uuid;

use super::{Heading, rows, save, tidy_away};
use crate::referee::Status;
use crate::referee::tournament::{Entrant, Label};
use crate::store::driver::{Db, Value, params};
use crate::store::{Result, players};

/// Edits the entrants that `condition` picks from `entrants e JOIN tournaments t`. Returns how many.
pub async fn entrants(
    db: &Db,
    condition: &str,
    values: &[Value],
    edit: impl Fn(&mut Entrant, &Heading),
) -> Result<u64> {
    let source =
        format!("entrants e JOIN tournaments t ON t.id = e.tournament WHERE ({condition})");
    let (sql, mut edited) = (format!("SELECT DISTINCT t.id FROM {source} ORDER BY t.id"), 0);
    for id in db.column::<Uuid>(&sql, values).await? {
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
        let playing = "e.tournament = ?1 AND e.duel IS NOT NULL";
        entrants(db, playing, params![id], |own, _| own.playing = None).await?;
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

/// Returns how much changed.
pub async fn ban(db: &Db, player: Uuid, is_on: bool) -> Result<u64> {
    let edit = |own: &mut Entrant, heading: &Heading| {
        own.banned = is_on;
        if is_on {
            own.withdraw(heading.phase.status(), heading.terms.format);
        }
    };
    let changed =
        entrants(db, "e.player = ?1 AND e.banned <> ?2", params![player, is_on], edit).await?;
    Ok(changed + if is_on { call_off_hosted(db, player).await? } else { 0 })
}

/// For a player who is deleted. A finished tournament keeps their result, without the name.
pub async fn erase_player(db: &Db, player: Uuid) -> Result<()> {
    let edit = |own: &mut Entrant, heading: &Heading| match heading.phase.status() {
        Status::Finished => (own.entry.label, own.entry.account) = Default::default(),
        _ => leave_for_good(own, heading),
    };
    entrants(db, "e.player = ?1", params![player], edit).await?;
    call_off_hosted(db, player).await.map(drop)
}

/// For a class that is deleted. Its tournaments are usually named after it.
pub async fn erase_class(db: &Db, class: Uuid) -> Result<()> {
    call_off(db, "class = ?1", class).await?;
    let sql = "UPDATE tournaments SET title = NULL, seq = seq + 1 WHERE class = ?1";
    db.execute(sql, params![class]).await?;
    let sql = "UPDATE entrants SET name = '', guest_number = NULL, skeleton = '', account = 0,
                                   seq = (SELECT seq FROM tournaments WHERE id = tournament)
               WHERE tournament IN (SELECT id FROM tournaments WHERE class = ?1)";
    db.execute(sql, params![class]).await.map(drop)
}

/// A pupil's entries have the pupil's name, whichever player made them.
const OF_PUPIL: &str = "t.class = ?1 AND e.skeleton = (SELECT skeleton FROM pupils WHERE id = ?2)";

/// Before the pupil's own row changes.
pub async fn rename_pupil(db: &Db, class: Uuid, pupil: Uuid, to: Label) -> Result<()> {
    let edit = |own: &mut Entrant, _: &Heading| own.entry.label = to.clone();
    entrants(db, OF_PUPIL, params![class, pupil], edit).await.map(drop)
}

/// Before the pupil's own row goes.
pub async fn remove_pupil(db: &Db, class: Uuid, pupil: Uuid) -> Result<()> {
    entrants(db, OF_PUPIL, params![class, pupil], leave_for_good).await.map(drop)
}

/// For a player who no longer acts as the pupil. The entry waits under the pupil's own id, until
/// another player takes it over.
pub async fn unseat(db: &Db, class: Uuid, pupil: Uuid, player: Uuid) -> Result<()> {
    let held = "t.class = ?1 AND t.status <= 1 AND e.player = ?2";
    entrants(db, held, params![class, player], |own, _| own.entry.player = pupil).await.map(drop)
}

/// An entry that has an account's mark has that account's name. Where another entrant has the new
/// one, it keeps the old one and loses the mark.
pub async fn rename_account(db: &Db, player: Uuid, to: Label) -> Result<()> {
    let marked = "e.player = ?1 AND e.account = 1 AND t.class IS NULL AND e.name NOT IN ('', ?2)";
    let taken = format!(
        "{marked} AND t.rated = 0 AND EXISTS (SELECT 1 FROM entrants
                                              WHERE skeleton = ?3 AND tournament = t.id AND player <> ?1)"
    );
    let values = params![player, &*to.name, &*to.skeleton];
    entrants(db, &taken, values, |own, _| own.entry.account = false).await?;
    entrants(db, marked, &values[..2], |own, _| own.entry.label = to.clone()).await.map(drop)
}

/// Gives an account what a guest hosts, and their unfinished entries. A pupil's entry goes with the
/// pupil's code.
pub async fn hand_over(db: &Db, guest: Uuid, account: Uuid) -> Result<()> {
    let own = "e.player = ?1 AND t.status <= 1 AND t.class IS NULL";
    let movable = format!(
        "{own} AND NOT EXISTS (SELECT 1 FROM entrants WHERE player = ?2 AND tournament = t.id)"
    );
    entrants(db, &movable, params![guest, account], |own, _| own.entry.player = account).await?;
    // Where the account has a place already, nobody will play the guest's.
    let withdraw = |own: &mut Entrant, heading: &Heading| {
        own.withdraw(heading.phase.status(), heading.terms.format);
    };
    entrants(db, own, params![guest], withdraw).await?;
    let sql = "UPDATE tournaments SET host = ?2, seq = seq + 1 WHERE host = ?1";
    db.execute(sql, params![guest, account]).await.map(drop)
}

/// A request to enter may have been waiting when its player was banned, deleted or shut out.
pub(super) async fn turn_away_if_gone(
    db: &Db,
    id: Uuid,
    class: Option<Uuid>,
    player: Uuid,
) -> Result<()> {
    let sql = "SELECT EXISTS (SELECT 1 FROM members WHERE class = ?1 AND player = ?2)";
    let is_welcome = match players::find(db, "id", player.into()).await? {
        Some(own) if !own.is_gone() => {
            class.is_none() || db.value(sql, params![class, player]).await?
        }
        _ => false,
    };
    if !is_welcome {
        let entry = "e.tournament = ?1 AND e.player = ?2";
        entrants(db, entry, params![id, player], leave_for_good).await?;
    }
    Ok(())
}
