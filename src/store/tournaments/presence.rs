//! Which entrants follow a tournament through each node of a cluster.

use uuid::Uuid;

use crate::store::driver::{Db, Lane, params};
use crate::store::{LATE, Result, Store};

impl Store {
    /// `here` is by entrant. It has to be said again before it is [`LATE`].
    pub async fn report_entrants(&self, id: Uuid, here: &[bool]) -> Result<()> {
        let byte = |eight: &[bool]| eight.iter().rfold(0, |byte, &bit| byte << 1 | u8::from(bit));
        let (node, bits) = (self.node, Vec::from_iter(here.chunks(8).map(byte)));
        let sql = "INSERT INTO entrant_presence (tournament, node, here, at)
                   SELECT id, ?2, ?3, now_ms() FROM tournaments WHERE id = ?1 AND status = 1
                   ON CONFLICT (tournament, node) DO UPDATE SET here = ?3, at = excluded.at";
        let write = move |db: Db| async move { db.execute(sql, params![id, node, bits]).await };
        self.write(Lane::Single, write).await.map(drop)
    }
}

pub async fn elsewhere(db: &Db, id: Uuid, node: Uuid) -> Result<Vec<usize>> {
    let sql = "SELECT here FROM entrant_presence
               WHERE tournament = ?1 AND node <> ?2 AND abs(now_ms() - at) < ?3";
    let numbers =
        |bits: Vec<u8>| (0..8 * bits.len()).filter(move |n| bits[n / 8] >> (n % 8) & 1 == 1);
    Ok(db.column(sql, params![id, node, LATE]).await?.into_iter().flat_map(numbers).collect())
}
