//! Keeping stored skeletons true to the Unicode tables, which any build may have changed.

use uuid::Uuid;

use super::{NAMES_LOCK, PlayerStore};
use crate::server::database::{Db, Lane, Result, params};

/// Rows read at once. Few of them are written.
const STRIDE: u32 = 500;

/// Where names are stored with their skeletons.
#[derive(Clone, Copy, PartialEq)]
pub enum Named {
    Accounts,
    RemovedNames,
    Guests,
    Pupils,
}

struct Stored {
    id: Uuid,
    name: String,
    skeleton: Option<String>,
    account: Option<String>,
}

impl PlayerStore {
    /// A skeleton has its accents apart, which no narrow encoding can hold though it holds the
    /// name. A guest then goes without one.
    pub fn can_hold(&self, skeleton: &str) -> bool {
        !self.database.is_narrow || skeleton.is_ascii()
    }

    /// Returns how many it changed. It is safe to run beside servers, and to repeat.
    pub async fn mend_skeletons(&self, named: Named, of: fn(&str) -> String) -> Result<u64> {
        let (mut cursor, mut mended) = (Uuid::nil(), 0);
        loop {
            let read =
                self.database.read(move |db: Db| async move { page(&db, named, cursor).await });
            let mut page = read.await?;
            let Some(last) = page.last() else { return Ok(mended) };
            cursor = last.id;
            page.retain_mut(|own| {
                if own.name.is_empty() || own.account.is_some() != (named == Named::Accounts) {
                    return false;
                }
                let skeleton = of(&own.name);
                if !self.can_hold(&skeleton) {
                    return false;
                }
                let before = own.skeleton.replace(skeleton);
                before != own.skeleton || (own.account.is_some() && own.account != own.skeleton)
            });
            if !page.is_empty() {
                mended += self.database.write(Lane::Alone, move |db| mend(db, named, page)).await?;
            }
        }
    }
}

async fn page(db: &Db, named: Named, after: Uuid) -> Result<Vec<Stored>> {
    let source = match named {
        Named::Accounts => "account FROM players WHERE account IS NOT NULL AND",
        Named::Guests => "account FROM players WHERE name <> '' AND",
        Named::RemovedNames => "CAST(NULL AS TEXT) AS account FROM removed_names WHERE",
        Named::Pupils => "CAST(NULL AS TEXT) AS account FROM pupils WHERE",
    };
    let sql = format!("SELECT id, name, skeleton, {source} id > ?1 ORDER BY id LIMIT ?2");
    let rows = db.rows(&sql, params![after, STRIDE]).await?;
    (rows.iter())
        .map(|row| {
            let (skeleton, account) = (row.get("skeleton")?, row.get("account")?);
            Ok(Stored { id: row.get("id")?, name: row.get("name")?, skeleton, account })
        })
        .collect()
}

async fn mend(db: Db, named: Named, stale: Vec<Stored>) -> Result<u64> {
    db.lock(NAMES_LOCK).await?;
    let mut mended = 0;
    for Stored { id, name, skeleton, account } in stale {
        let table = match named {
            Named::Accounts | Named::Guests => "players",
            Named::RemovedNames => "removed_names",
            Named::Pupils => "pupils",
        };
        let row = params![id, name, skeleton.clone()];
        if named == Named::Pupils {
            // A pupil's entries are known by the skeleton that they share.
            let sql = "UPDATE entrants SET skeleton = ?3 WHERE name = ?2
                       AND skeleton = (SELECT skeleton FROM pupils WHERE id = ?1)";
            db.execute(sql, row).await?;
        }
        let sql = format!(
            "UPDATE {table} SET skeleton = ?3
             WHERE id = ?1 AND name = ?2 AND coalesce(skeleton, '') <> ?3"
        );
        mended += db.execute(&sql, row).await?;
        if account.is_some() {
            // Two accounts that have come to look alike both keep their names.
            let sql = "UPDATE players SET account = CASE WHEN EXISTS (
                           SELECT 1 FROM players WHERE account = ?2 AND id <> ?1
                       ) THEN ?2 || ' ' || ?3 ELSE ?2 END
                       WHERE id = ?1 AND skeleton = ?2 AND account IS NOT NULL";
            db.execute(sql, params![id, skeleton, id.to_string()]).await?;
        }
    }
    Ok(mended)
}
