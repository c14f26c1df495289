//! Finding players, guests included, and reading what moderators see of them.

use uuid::Uuid;

use super::{ModerationStore, names, reports};
use crate::server::database::{Db, Result, birth_of, params};
use crate::server::node::Identity;
use crate::server::players::IDENTITY;
use crate::server::protocol::PlayerRecord;

pub enum Search {
    Newest,
    Reported,
    Restricted,
    Moderators,
    /// With the number in it, by which a guest who chose no name is known.
    Name {
        skeleton: String,
        number: Option<u32>,
    },
    These(Vec<Uuid>),
}

pub struct Found {
    /// None is marked as online.
    pub players: Vec<PlayerRecord>,
    /// Where the next page begins.
    pub next: Option<u32>,
}

impl ModerationStore {
    pub async fn records(&self, search: Search, from: u32, most: u32) -> Result<Found> {
        self.database
            .browse(move |db: Db| async move {
                let ids = find(&db, search, from, most + 1).await?;
                let mut players = Vec::new();
                for &id in ids.iter().take(most as usize) {
                    players.extend(record(&db, id).await?);
                }
                Ok(Found { players, next: (ids.len() > most as usize).then(|| from + most) })
            })
            .await
    }
}

async fn find(db: &Db, search: Search, from: u32, most: u32) -> Result<Vec<Uuid>> {
    let sql = match search {
        Search::These(ids) => {
            return Ok(ids.into_iter().skip(from as usize).take(most as usize).collect());
        }
        Search::Name { skeleton, number } => {
            // Whole matches come first. A part of a name can be found only by reading every name, which
            // is done in the indexes, where a player who chose none takes no room.
            let find = if db.is_postgres() { "strpos" } else { "instr" };
            let has_part = format!("skeleton IS NOT NULL AND {find}(skeleton, ?3) > 0 AND ?3 <> ''");
            let rank = "CASE WHEN skeleton = ?3 THEN 0 ELSE 1 END";
            let sql = format!(
                "SELECT id FROM (
                     SELECT id, {rank} AS rank FROM players WHERE {has_part}
                     UNION ALL
                     SELECT id, 0 FROM players WHERE guest_number = ?4
                     UNION ALL
                     SELECT player, {rank} FROM entrants
                     WHERE skeleton IN (SELECT skeleton FROM entrants WHERE {has_part}) AND name <> ''
                     AND (SELECT class FROM tournaments WHERE id = tournament) IS NULL
                     UNION ALL
                     SELECT player, 1 FROM removed_names WHERE {has_part}
                 ) AS found GROUP BY id ORDER BY min(rank), id DESC LIMIT ?1 OFFSET ?2"
            );
            return db.column(&sql, params![most, from, skeleton, number]).await;
        }
        Search::Reported => {
            "SELECT player FROM complaints AS first WHERE closed = 0 AND NOT EXISTS (
                 SELECT 1 FROM complaints WHERE player = first.player AND closed = 0 AND id < first.id
             ) ORDER BY id"
        }
        Search::Restricted => {
            "SELECT id FROM players WHERE banned = 1 OR muted = 1 ORDER BY id DESC"
        }
        Search::Moderators => {
            "SELECT id FROM players WHERE moderator = 1 ORDER BY id DESC"
        }
        Search::Newest => {
            "SELECT id FROM players ORDER BY id DESC"
        }
    };
    db.column(&format!("{sql} LIMIT ?1 OFFSET ?2"), params![most, from]).await
}

async fn record(db: &Db, id: Uuid) -> Result<Option<PlayerRecord>> {
    let sql = format!(
        "SELECT {IDENTITY}, seen_at,
                (SELECT count(*) FROM complaints WHERE player = ?1 AND closed = 0) AS open_reports
         FROM players WHERE id = ?1"
    );
    let Some(row) = db.first(&sql, params![id]).await? else { return Ok(None) };
    let identity = Identity::of(&row)?;
    Ok(Some(PlayerRecord {
        player: identity.shown(),
        names: names::chosen_by(db, id).await?,
        banned: identity.banned,
        muted: identity.muted,
        moderator: identity.moderator,
        online: false,
        created_at: birth_of(id),
        seen_at: row.get("seen_at")?,
        open_reports: row.get("open_reports")?,
        reports: reports::about(db, id).await?,
    }))
}
