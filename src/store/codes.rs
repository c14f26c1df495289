//! Six-digit codes, short enough to read off a wall, each of which stands for an id while it lasts.

use uuid::Uuid;

use super::driver::{Db, params};
use super::{Error, Result, Store};

/// Even with half of all codes in use, this many draws all but never fail.
const DRAWS: usize = 30;

impl Store {
    pub async fn subject_of(&self, code: String) -> Result<Option<Uuid>> {
        let sql = "SELECT subject FROM codes WHERE code = ?1";
        Ok(self.read(move |db: Db| async move { db.column(sql, params![code]).await }).await?.pop())
    }
}

pub(super) async fn issue(db: &Db, subject: Uuid) -> Result<()> {
    let sql = "INSERT INTO codes (code, subject) VALUES (?1, ?2) ON CONFLICT DO NOTHING";
    for _ in 0..DRAWS {
        // A leading zero would be dropped by whoever takes it for a number.
        let code = rand::random_range(100_000..1_000_000).to_string();
        if db.execute(sql, params![code, subject]).await? == 1 {
            return Ok(());
        }
    }
    Err(Error::Unusable("no code is free".into()))
}

pub(super) async fn end(db: &Db, subject: Uuid) -> Result<()> {
    db.execute("DELETE FROM codes WHERE subject = ?1", params![subject]).await.map(drop)
}
