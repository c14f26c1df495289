//! How much the site is used: who is online through other nodes, and matches a day.

use std::ops::Range;

use uuid::Uuid;

use super::driver::{Db, Lane, Value, params};
use super::id::first_at;
use super::{Result, Store};
use crate::referee::Millis;

/// How long a node's word on who is online is believed.
pub const CENSUS_LASTS: Millis = 30_000;

/// How many players are online, and the newest of them.
#[derive(Clone, Default, PartialEq)]
pub struct Census {
    pub players: u32,
    pub newest: Vec<Uuid>,
}

impl Store {
    /// Replaces what this node has said.
    pub async fn report_census(&self, Census { players, newest }: Census) -> Result<()> {
        let node = self.node;
        self.write(Lane::Alone, move |db: Db| async move {
            // Rows that another node is deleting or renewing are left to it.
            let sql = "DELETE FROM online WHERE node IN (
                           SELECT node FROM online WHERE abs(now_ms() - at) > ?1
                           FOR UPDATE SKIP LOCKED)";
            db.execute(sql, params![CENSUS_LASTS]).await?;
            let sql = "INSERT INTO online VALUES (?1, ?2, CAST(?3 AS UUID[]), now_ms())
                       ON CONFLICT (node) DO UPDATE
                       SET players = excluded.players, newest = excluded.newest, at = excluded.at";
            db.execute(sql, params![node, players, Value::Ids(newest)]).await.map(drop)
        })
        .await
    }

    pub async fn census_elsewhere(&self) -> Result<Census> {
        let node = self.node;
        self.browse(move |db: Db| async move {
            let others = "FROM online WHERE node <> ?1 AND abs(now_ms() - at) < ?2";
            let sql = format!("SELECT CAST(coalesce(sum(players), 0) AS BIGINT) {others}");
            let players = db.value(&sql, params![node, CENSUS_LASTS]).await?;
            let sql = format!("SELECT unnest(newest) {others}");
            Ok(Census { players, newest: db.column(&sql, params![node, CENSUS_LASTS]).await? })
        })
        .await
    }

    /// Those made in that time and since begun, apart from exhibitions.
    pub async fn count_matches(&self, made: Range<Millis>) -> Result<u32> {
        let sql = "SELECT count(*) FROM matches
                   WHERE id >= ?1 AND id < ?2 AND status IN (1, 2) AND exhibition = 0";
        let (from, to) = (first_at(made.start), first_at(made.end));
        self.browse(move |db: Db| async move { db.value(sql, params![from, to]).await }).await
    }
}
