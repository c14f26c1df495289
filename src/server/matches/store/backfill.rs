//! The part of migration 2 that SQL cannot do: reading from each finished match's events when it
//! ended, and whether it had begun.

use futures_util::future::BoxFuture;
use uuid::Uuid;

use super::encoding::decode;
use crate::server::database::{Db, Result, Row, birth_of, params};
use crate::server::matches::referee::Event;
use crate::server::time::Millis;

const STRIDE: u32 = 2_000;

pub fn backfill_summaries(db: Db, version: i64) -> BoxFuture<'static, Result<()>> {
    Box::pin(async move { if version == 2 { fill_in(&db).await } else { Ok(()) } })
}

async fn fill_in(db: &Db) -> Result<()> {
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
