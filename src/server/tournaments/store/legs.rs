//! What legs tell their tournament. A report is written with the event that causes it and deleted
//! by the step that takes it in, so no result is lost or counted twice.

use uuid::Uuid;

use crate::server::database::{Db, Result, Row, params};
use crate::server::matches::{Match, decode_duel, encode_duel};
use crate::server::protocol::Status;
use crate::server::tournaments::TOURNAMENT;
use crate::server::tournaments::rules::LegReport;

/// Read at once.
const STRIDE: u32 = 200;

/// For a leg that has just been made or has just ended.
pub async fn record(db: &Db, leg: Uuid, state: &Match) -> Result<()> {
    let (Some(tournament), Some(clocks)) = (state.setup.tournament(), state.clocks) else {
        return Ok(());
    };
    let result = state.duel().map(encode_duel);
    if result.is_none() && state.status() == Status::Finished {
        return Ok(());
    }
    let sql =
        "INSERT INTO reports (tournament, leg, is_final, duel, player_0, player_1, result, at)
               SELECT id, ?2, ?3, ?4, ?5, ?6, ?7, ?8 FROM tournaments WHERE id = ?1 AND status = 1";
    let ([first, second], duel, at) = (state.players(), state.duel_id(leg), clocks.turn_began);
    let row = params![tournament, leg, result.is_some(), duel, first, second, result, at];
    db.publish(TOURNAMENT, tournament);
    db.unbilled().execute(sql, row).await.map(drop)
}

pub async fn waiting(db: &Db, tournament: Uuid) -> Result<Vec<LegReport>> {
    let sql = "SELECT * FROM reports WHERE tournament = ?1 ORDER BY leg, is_final LIMIT ?2";
    let report = |row: &Row| {
        let result = row.get::<Option<Vec<u8>>>("result")?;
        Ok(LegReport {
            duel: row.get("duel")?,
            leg: row.get("leg")?,
            players: [row.get("player_0")?, row.get("player_1")?],
            result: result.as_deref().map(decode_duel).transpose()?,
            at: row.get("at")?,
        })
    };
    db.rows(sql, params![tournament, STRIDE]).await?.iter().map(report).collect()
}

pub async fn delete(db: &Db, tournament: Uuid, report: LegReport) -> Result<u64> {
    let sql = "DELETE FROM reports WHERE tournament = ?1 AND leg = ?2 AND is_final = ?3";
    db.execute(sql, params![tournament, report.leg, report.result.is_some()]).await
}
