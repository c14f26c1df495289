//! Which engines take challenges through each node of a cluster.

use uuid::Uuid;

use super::cluster::LEASE;
use super::driver::{Db, Lane, Value, params};
use super::players::IDENTITY;
use super::{Identity, Result, Store};
use crate::rules::Kind;

impl Store {
    /// Replaces what this node has said. It has to be said again within the lease.
    pub async fn report_residents(&self, residents: Vec<(Uuid, Kind)>) -> Result<()> {
        let node = self.node;
        self.write(Lane::Alone, move |db: Db| async move {
            // Rows that another node is deleting or renewing are left to it.
            let sql = "DELETE FROM residents WHERE (node, kind) IN (
                           SELECT node, kind FROM residents WHERE abs(now_ms() - at) > ?1
                           FOR UPDATE SKIP LOCKED)";
            db.execute(sql, params![20 * LEASE]).await?;
            for &kind in Kind::ALL {
                let players = residents.iter().filter(|own| own.1 == kind).map(|own| own.0);
                let sql = "INSERT INTO residents VALUES (?1, ?2, CAST(?3 AS UUID[]), now_ms())
                           ON CONFLICT (node, kind) DO UPDATE
                           SET players = excluded.players, at = excluded.at";
                db.execute(sql, params![node, kind, Value::Ids(players.collect())]).await?;
            }
            Ok(())
        })
        .await
    }

    /// The oldest players first. It leaves out a game that only a newer node knows.
    pub async fn residents_elsewhere(&self, most: u32) -> Result<Vec<(Identity, Kind)>> {
        let node = self.node;
        self.read(move |db: Db| async move {
            let sql = format!(
                "SELECT {IDENTITY}, kind FROM residents JOIN players ON id = ANY (residents.players)
                 WHERE node <> ?1 AND abs(now_ms() - at) < ?2 ORDER BY id LIMIT ?3"
            );
            let rows = db.rows(&sql, params![node, LEASE, most]).await?;
            let resident = |row| Result::<_>::Ok((Identity::of(row)?, row.get("kind")?));
            Ok(rows.iter().flat_map(resident).collect())
        })
        .await
    }
}
