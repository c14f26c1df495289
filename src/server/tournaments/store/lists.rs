//! Lists of tournaments, and of the duels that one has counted. Each is the newest first.

use uuid::Uuid;

use super::{Heading, TournamentStore, rows};
use crate::rules::Seat;
use crate::server::database::{Db, Result, Row, Value, params};
use crate::server::matches::Coded;
use crate::server::protocol::{Status, WonBy};
use crate::server::tournaments::rules::Counted;

pub enum Listed {
    /// The public ones with either status.
    Public([Status; 2]),
    /// Those that a player hosts or has entered.
    Own(Uuid),
}

impl TournamentStore {
    /// Leaves out those that only a newer node can read.
    pub async fn tournaments(
        &self,
        listed: Listed,
        below: Uuid,
        most: u32,
    ) -> Result<Vec<Heading>> {
        let public =
            |status| format!("SELECT id FROM tournaments WHERE listed = 1 AND status = {status}");
        let (parts, wanted): (_, [Value; 2]) = match listed {
            Listed::Public(statuses) => {
                ([public("?3"), public("?4")], statuses.map(|status| (status as u8).into()))
            }
            Listed::Own(player) => {
                let hosted = "SELECT id FROM tournaments WHERE host = ?3";
                let entered =
                    "SELECT id FROM (SELECT tournament AS id, player, state FROM entrants)
                               AS entries WHERE player = ?4 AND state <> 4";
                ([hosted.into(), entered.into()], [player.into(), player.into()])
            }
        };
        let ids = newest_of(parts.map(|part| format!("{part} {PAGE}")));
        let sql = format!(
            "{} WHERE tournaments.id IN ({ids}) ORDER BY tournaments.id DESC",
            rows::HEADINGS
        );
        let values = [&params![below, most][..], &wanted].concat();
        let found =
            self.database.browse(move |db: Db| async move { db.rows(&sql, &values).await }).await?;
        Ok(found.iter().flat_map(rows::heading).collect())
    }

    pub async fn counted_duels(
        &self,
        tournament: Uuid,
        player: Option<Uuid>,
        below: Uuid,
        most: u32,
    ) -> Result<Vec<Counted>> {
        let mut values = params![below, most, tournament].to_vec();
        values.extend(player.map(Value::from));
        let all = "SELECT * FROM duels WHERE tournament = ?3";
        let sql = match player {
            // The player is a range and part of the order, so that only their index can give that
            // order. With `= ?4`, a planner may walk all of the tournament's duels.
            Some(_) => newest_of([0, 1].map(|seat| {
                format!(
                    "{all} AND player_{seat} >= ?4 AND (player_{seat}, id) < (?4, ?1)
                     ORDER BY player_{seat} DESC, id DESC LIMIT ?2"
                )
            })),
            None => format!("{all} {PAGE}"),
        };
        let found =
            self.database.browse(move |db: Db| async move { db.rows(&sql, &values).await }).await?;
        found.iter().map(counted).collect()
    }
}

const PAGE: &str = "AND id < ?1 ORDER BY id DESC LIMIT ?2";

/// One page from two, each of which has an index.
fn newest_of([first, second]: [String; 2]) -> String {
    format!(
        "SELECT * FROM ({first}) AS one UNION SELECT * FROM ({second}) AS other
         ORDER BY id DESC LIMIT ?2"
    )
}

fn counted(row: &Row) -> Result<Counted> {
    Ok(Counted {
        duel: row.get("id")?,
        last_leg: row.get("last_leg")?,
        players: [row.get("player_0")?, row.get("player_1")?],
        winner: row.get::<Option<u8>>("winner")?.map(Seat::from_code).transpose()?,
        by: WonBy::from_code(row.get("won_by")?)?,
        points: [row.get("points_0")?, row.get("points_1")?],
    })
}
