//! The players' room of a match, which its rematches share.

use uuid::Uuid;

use super::MatchStore;
use crate::server::database::{Db, Lane, Result, params};
use crate::server::node::{Chore, SLICE};

pub const LINES_PER_ROOM: u32 = 50;

/// The room of match `?1`.
const ROOM: &str = "(SELECT coalesce(chat_room, id) FROM matches WHERE id = ?1)";

pub struct StoredLine {
    pub line: Uuid,
    /// Orders the lines. It is about the time on the wall.
    pub number: i64,
    pub player: Uuid,
    pub text: String,
}

impl MatchStore {
    /// Stores a line, which `listener` is to hear of. False if the room has that line already.
    pub async fn say(&self, id: Uuid, said: StoredLine, listener: Option<Uuid>) -> Result<bool> {
        let StoredLine { line, number, player, text } = said;
        let hooks = self.hooks;
        // Alone, since the room may be shared with a match that sorts elsewhere in a batch.
        self.database
            .write(Lane::Alone, move |db: Db| async move {
                let room: Uuid = db.value(&format!("SELECT {ROOM} AS room"), params![id]).await?;
                let sql = "SELECT coalesce(max(number), 0) + 1 FROM chat WHERE room = ?1";
                let number = number.max(db.value(sql, params![room]).await?);
                let sql = "INSERT INTO chat (room, line, number, player, said)
                       VALUES (?1, ?2, ?3, ?4, ?5) ON CONFLICT DO NOTHING";
                if db.execute(sql, params![room, line, number, player, text]).await? == 0 {
                    return Ok(false);
                }
                let sql = "DELETE FROM chat WHERE room = ?1 AND number <=
                       (SELECT number FROM chat WHERE room = ?1
                        ORDER BY number DESC LIMIT 1 OFFSET ?2)";
                db.execute(sql, params![room, LINES_PER_ROOM]).await?;
                if let Some(listener) = listener {
                    for hook in hooks {
                        hook.spoken_to(&db, id, listener).await?;
                    }
                }
                Ok(true)
            })
            .await
    }

    /// Oldest first.
    pub async fn chat(&self, id: Uuid) -> Result<Vec<StoredLine>> {
        let sql = format!(
            "SELECT line, number, player, said FROM chat WHERE room = {ROOM} ORDER BY number, line"
        );
        let rows = self
            .database
            .read(move |db: Db| async move { db.rows(&sql, params![id]).await })
            .await?;
        (rows.iter())
            .map(|row| {
                let (line, player) = (row.get("line")?, row.get("player")?);
                Ok(StoredLine { line, number: row.get("number")?, player, text: row.get("said")? })
            })
            .collect()
    }
}

pub async fn carry_over(db: &Db, played: Uuid, next: Uuid) -> Result<u64> {
    let sql = format!("UPDATE matches SET chat_room = {ROOM} WHERE id = ?2");
    db.execute(&sql, params![played, next]).await
}

pub const ERASE_CHAT: Chore =
    Chore { kind: "chat", slice: |db, player, _| Box::pin(chat_slice(db, player)) };

async fn chat_slice(db: Db, player: Uuid) -> Result<Option<Uuid>> {
    let deleted = db
        .delete_some("chat", "room, line", "player = ?1 LIMIT ?2", params![player, SLICE])
        .await?;
    Ok((deleted == SLICE).then_some(Uuid::nil()))
}
