//! The part of migration 2 that SQL cannot do: reading from each finished match's events when it
//! ended, and whether it had begun.

use uuid::Uuid;

use crate::referee::{Event, Millis};
use crate::store::driver::{Db, Row, params};
use crate::store::encoding::decode;
use crate::store::{Result, birth_of};

const STRIDE: u32 = 2_000;

pub async fn fill_in(db: &Db) -> Result<()> {
    // A finished match's row has the `seq` of the event that ended it.
    let select = "SELECT id, seq,
                         (SELECT body FROM events WHERE match_id = id AND seq = 1) AS first,
                         (SELECT body FROM events WHERE match_id = id AND seq = matches.seq) AS last
                  FROM matches WHERE id > ?1 AND status = 2 ORDER BY id LIMIT ?2";
    let update = "UPDATE matches SET ended_at = ?2, status = ?3 WHERE id = ?1";
    let mut cursor = Uuid::nil();
    loop {
        let mut updates = Vec::new();
        for row in db.rows(select, params![cursor, STRIDE]).await? {
            let id = row.get("id")?;
            let (ended_at, cancelled) = ending(&row).unwrap_or_else(|| {
                tracing::warn!("match {id} is damaged, so it is taken to have ended as it began");
                (birth_of(id), false)
            });
            let status = if cancelled { 3 } else { 2 };
            updates.push(async move { db.execute(update, params![id, ended_at, status]).await });
            cursor = id;
        }
        if db.all(updates).await?.is_empty() {
            return Ok(());
        }
    }
}

/// When the match ended, and whether it was still waiting then.
fn ending(row: &Row) -> Option<(Millis, bool)> {
    let event = |column, kind| decode(&row.get::<Vec<u8>>(column).ok()?, kind).ok();
    let Event::Created { setup, .. } = event("first", None)? else { return None };
    let cancelled = setup.seats.contains(&None) && row.get::<u32>("seq").ok()? == 2;
    match event("last", Some(setup.game.kind()))? {
        Event::Moved { at, .. } | Event::Ended { at, .. } => Some((at, cancelled)),
        _ => None,
    }
}
