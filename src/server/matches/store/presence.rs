//! What other nodes have of a match: how far it has got, and who follows it there.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};
use uuid::Uuid;

use super::MatchStore;
use crate::server::database::{Db, Json, Result, Value, params};
use crate::server::node::{Roster, other_nodes};
use crate::server::protocol::Presence;
use crate::server::time::Millis;

/// Where the lobby shows a match.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Section {
    #[default]
    Hidden = 0,
    Open = 1,
    Live = 2,
}

/// One node's view of who is at a match. The default is nobody.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct PresenceReport {
    pub presence: Presence,
    pub section: Section,
    /// Orders a section, highest first.
    pub rank: i32,
    /// Given in a section, whose places are shared out among players.
    pub players: [Option<Uuid>; 2],
}

/// How far a match has got, and who follows it through other nodes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Head {
    pub id: Uuid,
    pub seq: u32,
    pub elsewhere: Presence,
    /// By seat: the service time at which a node that they followed through was last heard of.
    pub cut_off: [Option<Millis>; 2],
}

/// A match that a node offers for a section of the lobby.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Listing {
    pub rank: i32,
    pub id: Uuid,
    pub players: [Option<Uuid>; 2],
}

/// A [`PresenceReport`], as other nodes read it.
#[derive(Serialize, Deserialize)]
struct Entry {
    seats: [bool; 2],
    spectators: u32,
    rank: i32,
    players: [Option<Uuid>; 2],
}

impl PresenceReport {
    pub fn publish(self, id: Uuid, roster: &Roster) {
        let Self { presence: Presence { seats, spectators }, section, rank, players } = self;
        let body = (self != Self::default()).then_some(Entry { seats, spectators, rank, players });
        roster.set_listed(id, (section as u32, rank), body);
    }
}

impl Section {
    /// The best matches that other nodes have in it.
    pub async fn elsewhere(self, roster: &Roster, most: u32) -> Result<Vec<Listing>> {
        let listing = |(id, Entry { rank, players, .. })| Listing { rank, id, players };
        Ok(roster.listed_elsewhere(self as u32, most).await?.into_iter().map(listing).collect())
    }
}

impl MatchStore {
    /// Empty on a lone node, which is never behind.
    pub async fn heads(&self, ids: Vec<Uuid>) -> Result<Vec<Head>> {
        if !self.database.is_shared() || ids.is_empty() {
            return Ok(Vec::new());
        }
        let sql = format!(
            "WITH leases AS MATERIALIZED (SELECT * FROM {})
             SELECT asked.id, body, is_alive, is_late, renewed_service,
                    (SELECT coalesce(max(seq), 0) FROM events WHERE match_id = asked.id) AS seq
             FROM unnest(CAST(?2 AS UUID[])) AS asked (id)
             LEFT JOIN LATERAL (SELECT node, body FROM presence
                                WHERE subject = asked.id AND node <> ?1 OFFSET 0) AS entries ON true
             LEFT JOIN leases USING (node)",
            other_nodes()
        );
        let values = params![self.database.node, Value::Ids(ids)].to_vec();
        let rows = self.database.read(move |db: Db| async move { db.rows(&sql, &values).await });
        let mut heads = HashMap::new();
        for row in rows.await? {
            let (id, seq) = (row.get("id")?, row.get("seq")?);
            let head = heads.entry(id).or_insert(Head {
                id,
                seq,
                elsewhere: Presence::default(),
                cut_off: [None; 2],
            });
            let Ok(Json(Entry { seats, spectators, .. })) = row.get("body") else { continue };
            let Some(is_alive) = row.get("is_alive")? else { continue };
            if is_alive {
                head.elsewhere = head.elsewhere.and(Presence { seats, spectators });
            }
            let since =
                row.get::<bool>("is_late")?.then_some(row.get("renewed_service")?).flatten();
            head.cut_off = [0, 1].map(|seat| head.cut_off[seat].max(since.filter(|_| seats[seat])));
        }
        Ok(heads.into_values().collect())
    }
}
