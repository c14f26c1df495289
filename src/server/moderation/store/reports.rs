//! What players have reported. Their table is called `complaints`.

use sha2::{Digest, Sha256};
use uuid::Uuid;

use super::{ModerationStore, names};
use crate::server::database::{Db, Json, Lane, Result, birth_of, new_id, params};
use crate::server::players::shown_player;
use crate::server::protocol::{Evidence, QuotedLine, Report};

/// For one player.
const SHOWN: u32 = 10;

impl ModerationStore {
    /// Stores a report with the names that its subject has now. False if it is open already.
    pub async fn report(
        &self,
        reporter: Uuid,
        player: Uuid,
        lines: Vec<QuotedLine>,
        note: Option<String>,
    ) -> Result<bool> {
        self.database
            .write(Lane::Alone, move |db: Db| async move {
                let names = names::chosen_by(&db, player).await?;
                let reported = lines.iter().find(|line| line.reported);
                let whole =
                    serde_json::json!([reporter, player, names, reported, note]).to_string();
                let evidence = Evidence { names, lines, note };
                let sql = "INSERT INTO complaints (id, digest, player, reporter, closed, evidence)
                       VALUES (?1, ?2, ?3, ?4, 0, ?5) ON CONFLICT DO NOTHING";
                let digest = Sha256::digest(whole).to_vec();
                let row = params![new_id(), digest, player, reporter, Json(evidence)];
                Ok(db.execute(sql, row).await? == 1)
            })
            .await
    }

    pub async fn open_reports(&self) -> Result<u32> {
        let sql = "SELECT count(*) FROM complaints WHERE closed = 0";
        self.database.browse(move |db: Db| async move { db.value(sql, &[]).await }).await
    }
}

pub async fn close(db: &Db, player: Uuid, through: Uuid) -> Result<u64> {
    let sql = "UPDATE complaints SET closed = 1 WHERE player = ?1 AND closed = 0 AND id <= ?2";
    db.execute(sql, params![player, through]).await
}

/// The oldest that are open come first, so that a flood of later ones buries none.
pub async fn about(db: &Db, player: Uuid) -> Result<Vec<Report>> {
    let mut found = Vec::new();
    for (closed, order) in [(false, "id"), (true, "id DESC")] {
        let sql = format!(
            "SELECT id, reporter, evidence FROM complaints WHERE player = ?1 AND closed = ?2
             ORDER BY {order} LIMIT ?3"
        );
        for row in db.rows(&sql, params![player, closed, SHOWN - found.len() as u32]).await? {
            let (id, Json(evidence)) = (row.get("id")?, row.get("evidence")?);
            let reporter = shown_player(db, row.get("reporter")?).await?;
            found.push(Report { id, at: birth_of(id), reporter, closed, evidence });
        }
    }
    Ok(found)
}
