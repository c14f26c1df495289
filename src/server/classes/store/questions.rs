//! The one question that a class is being asked, with its answers.

use std::collections::{BTreeMap, HashMap};

use serde::{Deserialize, Serialize};
use uuid::Uuid;

use super::{Class, ClassRefusal, ClassStore, acts_as, all_members, find};
use crate::rules::{Game, Move};
use crate::server::classes::QUESTION;
use crate::server::database::{Db, Json, Lane, Result, new_id, params};
use crate::server::protocol::QuestionStage;
use crate::server::time::Millis;

/// A question that was left open in a lesson does not greet pupils at their homework.
const LIFETIME: Millis = 3 * 3_600_000;

pub struct Question {
    pub id: Uuid,
    pub ballot: Ballot,
}

/// It is stored as JSON, so a field is never renamed.
#[derive(Serialize, Deserialize)]
pub struct Ballot {
    pub game: Game,
    pub moves: Vec<Move>,
    pub winning_moves: Vec<Move>,
    pub stage: QuestionStage,
    pub round: u32,
    /// By pupil.
    pub answers: BTreeMap<Uuid, Move>,
    /// Those of the round before.
    pub earlier: Vec<Move>,
}

/// A class, and what it is being asked.
pub struct Asking {
    pub class: Class,
    /// Read with the question, so that it never reaches a pupil who was removed before it changed.
    pub members: HashMap<Uuid, Uuid>,
    pub question: Option<Question>,
}

impl ClassStore {
    pub async fn asking(&self, id: Uuid) -> Result<Option<Asking>> {
        let read = move |db: Db| async move {
            let Some(class) = find(&db, id).await? else { return Ok(None) };
            let question = current(&db, id).await?;
            Ok(Some(Asking { class, question, members: all_members(&db, id).await? }))
        };
        self.database.read(read).await
    }

    /// `edit` is told whether the player is the teacher, and which pupil they act as. Returns the class.
    pub async fn change_question(
        &self,
        id: Uuid,
        player: Uuid,
        edit: impl FnOnce(&mut Ballot, bool, Option<Uuid>) -> Result<(), ClassRefusal> + Send + 'static,
    ) -> Result<Result<Uuid, ClassRefusal>> {
        self.database
            .write(Lane::Alone, move |db: Db| async move {
                // Answers take turns at this row, and leave the class's alone.
                let sql = "UPDATE questions SET asked_at = asked_at WHERE id = ?1 RETURNING class";
                let class = db.column(sql, params![id]).await?.pop().unwrap_or_default();
                let Some((class, Question { mut ballot, .. })) =
                    find(&db, class).await?.zip(current(&db, class).await?)
                else {
                    return Ok(Err(ClassRefusal::NoSuchQuestion));
                };
                let pupil = acts_as(&db, class.id, player).await?.map(|own| own.id);
                if let Err(refusal) = edit(&mut ballot, class.teacher == player, pupil) {
                    return Ok(Err(refusal));
                }
                save(&db, class.id, ballot).await.map(|()| Ok(class.id))
            })
            .await
    }
}

pub async fn current(db: &Db, class: Uuid) -> Result<Option<Question>> {
    let sql = "SELECT id, body FROM questions WHERE class = ?1 AND asked_at > now_ms() - ?2";
    let Some(row) = db.first(sql, params![class, LIFETIME]).await? else { return Ok(None) };
    Ok(Some(Question { id: row.get("id")?, ballot: row.get::<Json<_>>("body")?.0 }))
}

/// Locks the row, and returns its key.
async fn lock(db: &Db, class: Uuid) -> Result<Option<Vec<u8>>> {
    let sql = "UPDATE questions SET asked_at = asked_at WHERE class = ?1 RETURNING creation_key";
    Ok(db.column(sql, params![class]).await?.pop().flatten())
}

/// A class has one row, however often it is rewritten, so the bytes are charged to nobody.
async fn save(db: &Db, class: Uuid, ballot: Ballot) -> Result<()> {
    db.publish(QUESTION, class);
    let sql = "UPDATE questions SET body = ?2 WHERE class = ?1";
    db.unbilled().execute(sql, params![class, Json(ballot)]).await.map(drop)
}

pub async fn ask(db: &Db, class: Uuid, mut new: Ballot, key: Option<String>) -> Result<()> {
    let (key, latest_key) = (key.map(String::into_bytes), lock(db, class).await?);
    match current(db, class).await?.map(|own| own.ballot) {
        Some(_) if key.is_some() && key == latest_key => return Ok(()),
        Some(old)
            if old.stage == QuestionStage::Counted
                && (old.game, &old.moves) == (new.game, &new.moves) =>
        {
            (new.round, new.earlier) = (old.round + 1, old.answers.into_values().collect());
        }
        _ => {}
    }
    end(db, class).await?;
    let sql = "INSERT INTO questions (class, id, creation_key, asked_at, body) VALUES (?1, ?2, ?3, now_ms(), ?4)";
    db.execute(sql, params![class, new_id(), key, Json(new)]).await.map(drop)
}

pub async fn end(db: &Db, class: Uuid) -> Result<()> {
    db.publish(QUESTION, class);
    db.execute("DELETE FROM questions WHERE class = ?1", params![class]).await.map(drop)
}

pub async fn drop_answer(db: &Db, class: Uuid, pupil: Uuid) -> Result<()> {
    lock(db, class).await?;
    let Some(Question { mut ballot, .. }) = current(db, class).await? else { return Ok(()) };
    ballot.answers.remove(&pupil);
    save(db, class, ballot).await
}
