//! Storing and loading one match's events, with the rows that are derived from them.

use uuid::Uuid;

use super::encoding::{decode, encode};
use super::people::{self, People};
use super::sql::{Db, Turn, params};
use super::{Lane, Result, Store, ratings};
use crate::referee::{BadOpening, Event, Match, Moment, Now, Setup, Status};
use crate::rules::Kind;

/// A stored match, and who is in it.
#[derive(Clone, Debug)]
pub struct Record {
    pub id: Uuid,
    pub state: Match,
    pub people: People,
}

/// A match that is about to be stored.
#[derive(Clone)]
pub struct NewMatch {
    pub id: Uuid,
    pub state: Match,
    first_event: Vec<u8>,
}

impl NewMatch {
    pub fn new(id: Uuid, setup: Setup, now: Now) -> Result<Self, BadOpening> {
        let event = setup.create(now)?;
        let state = Match::begin(&event).expect("the referee has checked the opening");
        Ok(Self { id, state, first_event: encode(&event) })
    }
}

/// A limit on creating matches, checked in the same transaction.
#[derive(Clone, Copy)]
pub enum Quota {
    Waiting { player: Uuid, most: u32 },
    Unfinished { player: Uuid, most: u32 },
    Exhibitions { most: u32 },
}

#[derive(Debug, PartialEq, Eq)]
pub enum Creation {
    Stored,
    /// The player has used this key before.
    Existing(Uuid),
    OverQuota,
}

#[derive(Debug, PartialEq)]
pub enum Appended {
    /// With the players' new standings, if the event changed ratings.
    Stored(Option<Box<People>>),
    /// Another event has this `seq`, and nothing was changed.
    Beaten,
}

impl Store {
    /// `key` is the creator with the key that they gave.
    pub async fn create(
        &self,
        new: NewMatch,
        key: Option<(Uuid, &str)>,
        quota: Option<Quota>,
    ) -> Result<Creation> {
        let lane = match quota {
            Some(Quota::Exhibitions { .. }) => Lane::Alone,
            _ => Lane::Shared(key.map_or(new.id, |(creator, _)| creator)),
        };
        let key = key.map(|(creator, key)| [creator.as_bytes(), key.as_bytes()].concat());
        self.write(lane, move |db: Db| async move {
            if !is_full(&db, quota).await? && insert(&db, new, key.clone()).await? {
                return Ok(Creation::Stored);
            }
            let sql = "SELECT id FROM matches WHERE creation_key = ?1";
            let existing = db.first(sql, params![key]).await?;
            Ok(existing.map_or(Creation::OverQuota, |(id,)| Creation::Existing(id)))
        })
        .await
    }

    /// Stores the event that follows `before`, together with all that it causes: the match's row,
    /// ratings, and `rematch`, the match that it agrees on.
    pub async fn append(
        &self,
        id: Uuid,
        before: &Match,
        event: &Event,
        rematch: Option<Box<NewMatch>>,
    ) -> Result<Appended> {
        let (seq, body) = (before.seq + 1, encode(event));
        // Such a move can only put the expiry off, so the row's due time stays early enough.
        let is_plain_move = matches!(event, Event::Moved { clocks: None, outcome: None, .. });
        if is_plain_move && before.bots() == 0 {
            return (self.write(Lane::Shared(id), move |db: Db| async move {
                let stored = insert_event(&db, id, seq, body).await?;
                Ok(if stored { Appended::Stored(None) } else { Appended::Beaten })
            }))
            .await;
        }
        let mut after = Box::new(before.clone());
        after.apply(event)?;
        let (was, were_seated) = (before.status(), before.players());
        let rates = after.setup.rated && was == Status::Playing && after.outcome.is_some();
        let lane = if rates { Lane::Alone } else { Lane::Shared(id) };
        self.write(lane, move |db: Db| async move {
            if !insert_event(&db, id, seq, body).await? {
                return Ok(Appended::Beaten);
            }
            update_rows(&db, id, was, were_seated, &after).await?;
            if let Some(rematch) = rematch {
                insert(&db, *rematch, None).await?;
            }
            if !rates {
                return Ok(Appended::Stored(None));
            }
            ratings::apply(&db, id, &after).await?;
            Ok(Appended::Stored(Some(Box::new(people::load(&db, id, &after).await?))))
        })
        .await
    }

    pub async fn load(&self, id: Uuid) -> Result<Option<Record>> {
        self.read(move |db: Db| async move { load(&db, id).await }).await
    }

    /// The events that `state` lacks.
    pub async fn tail(&self, id: Uuid, state: &Match) -> Result<Vec<Event>> {
        let (seq, kind) = (state.seq, Some(state.setup.game.kind()));
        self.read(move |db: Db| async move { events_after(&db, id, seq, kind).await }).await
    }

    /// Resolves once this node's earlier writes have either landed or failed.
    pub async fn settle(&self) -> Result<()> {
        self.write(Lane::Shared(Uuid::max()), |_| async { Ok(()) }).await
    }

    /// Puts a match's due time off, unless an event later than `seq` has set it since.
    pub async fn postpone(&self, id: Uuid, seq: u32, due: Option<Moment>) -> Result<()> {
        let (wall, service) = due_columns(due);
        self.write(Lane::Single, move |db: Db| async move {
            let sql =
                "UPDATE matches SET due_wall = ?3, due_service = ?4 WHERE id = ?1 AND seq <= ?2";
            db.execute(sql, params![id, seq, wall, service]).await.map(drop)
        })
        .await
    }

    /// Matches whose due time is before `by`, the most overdue first.
    pub async fn overdue(&self, by: Now) -> Result<Vec<Uuid>> {
        self.read(move |db: Db| async move {
            let sql = "
                SELECT id FROM (SELECT id FROM matches WHERE due_service < ?1
                                ORDER BY due_service LIMIT 500) AS timed
                UNION ALL
                SELECT id FROM (SELECT id FROM matches WHERE due_wall < ?2
                                ORDER BY due_wall LIMIT 200) AS untimed";
            let rows = db.rows(sql, params![by.service, by.wall]).await?;
            Ok(rows.into_iter().map(|(id,)| id).collect())
        })
        .await
    }
}

pub(super) fn status_code(status: Status) -> u32 {
    match status {
        Status::Waiting => 0,
        Status::Playing => 1,
        Status::Finished => 2,
    }
}

fn due_columns(due: Option<Moment>) -> (Option<i64>, Option<i64>) {
    match due {
        Some(Moment::Wall(at)) => (Some(at), None),
        Some(Moment::Service(at)) => (None, Some(at)),
        None => (None, None),
    }
}

async fn is_full(db: &Db, quota: Option<Quota>) -> Result<bool> {
    let ((count,), most): ((u32,), _) = match quota {
        None => return Ok(false),
        Some(Quota::Waiting { player, most }) => {
            // Only the newest are looked at, since every other write waits for this one.
            let sql = "SELECT count(*) FROM (SELECT match_id FROM seats
                           WHERE player = ?1 AND finished = 0 ORDER BY match_id DESC LIMIT 1000
                       ) AS own CROSS JOIN matches WHERE id = match_id AND status = 0";
            (db.one(sql, params![player]).await?, most)
        }
        Some(Quota::Unfinished { player, most }) => {
            let sql = "SELECT count(*) FROM (SELECT 1 FROM seats
                           WHERE player = ?1 AND finished = 0 LIMIT ?2) AS own";
            (db.one(sql, params![player, most]).await?, most)
        }
        Some(Quota::Exhibitions { most }) => {
            db.take(Turn::Exhibitions).await?;
            let sql = "SELECT count(*) FROM matches WHERE exhibition = 1 AND status = 1";
            (db.one(sql, &[]).await?, most)
        }
    };
    Ok(count >= most)
}

/// False if the key has been used.
pub(super) async fn insert(db: &Db, new: NewMatch, key: Option<Vec<u8>>) -> Result<bool> {
    let NewMatch { id, state, first_event } = new;
    let (wall, service) = due_columns(state.due(0));
    let (status, listed) = (status_code(state.status()), !state.setup.private);
    let group = state.setup.group.clone().map(String::into_bytes);
    let sql = "INSERT INTO matches (id, status, listed, exhibition, seq, due_wall, due_service,
                                    group_label, creation_key)
               VALUES (?1, ?2, ?3, ?4, 1, ?5, ?6, ?7, ?8) ON CONFLICT DO NOTHING";
    let row = params![id, status, listed, state.bots() == 2, wall, service, group, key];
    if db.execute(sql, row).await? == 0 {
        return Ok(false);
    }
    insert_event(db, id, 1, first_event).await?;
    for player in state.players().into_iter().flatten() {
        insert_seat(db, player, id).await?;
    }
    Ok(true)
}

async fn insert_event(db: &Db, id: Uuid, seq: u32, body: Vec<u8>) -> Result<bool> {
    let sql = "INSERT INTO events (match_id, seq, body) VALUES (?1, ?2, ?3) ON CONFLICT DO NOTHING";
    Ok(db.execute(sql, params![id, seq, body]).await? == 1)
}

async fn insert_seat(db: &Db, player: Uuid, id: Uuid) -> Result<()> {
    let sql = "INSERT INTO seats (player, finished, match_id) VALUES (?1, 0, ?2)";
    db.execute(sql, params![player, id]).await.map(drop)
}

async fn update_rows(
    db: &Db,
    id: Uuid,
    was: Status,
    were_seated: [Option<Uuid>; 2],
    after: &Match,
) -> Result<()> {
    if was == Status::Finished {
        return Ok(());
    }
    let (wall, service) = due_columns(after.due(0));
    if after.status() == was {
        // Naming the status would have SQLite rewrite its indexes.
        let sql = "UPDATE matches SET seq = ?2, due_wall = ?3, due_service = ?4 WHERE id = ?1";
        return db.execute(sql, params![id, after.seq, wall, service]).await.map(drop);
    }
    let sql =
        "UPDATE matches SET seq = ?2, due_wall = ?3, due_service = ?4, status = ?5 WHERE id = ?1";
    db.execute(sql, params![id, after.seq, wall, service, status_code(after.status())]).await?;
    for player in after.players().into_iter().flatten() {
        if after.status() == Status::Finished {
            let sql = "UPDATE seats SET finished = 1 WHERE player = ?1 AND finished = 0 AND match_id = ?2";
            db.execute(sql, params![player, id]).await?;
        } else if !were_seated.contains(&Some(player)) {
            insert_seat(db, player, id).await?;
        }
    }
    Ok(())
}

pub(super) async fn load(db: &Db, id: Uuid) -> Result<Option<Record>> {
    let events = events_after(db, id, 0, None).await?;
    if events.is_empty() {
        return Ok(None);
    }
    let state = Match::replay(&events)?;
    Ok(Some(Record { id, people: people::load(db, id, &state).await?, state }))
}

async fn events_after(db: &Db, id: Uuid, seq: u32, mut kind: Option<Kind>) -> Result<Vec<Event>> {
    let sql = "SELECT body FROM events WHERE match_id = ?1 AND seq > ?2 ORDER BY seq";
    let bodies: Vec<(Vec<u8>,)> = db.rows(sql, params![id, seq]).await?;
    let read = |(body,): (Vec<u8>,)| {
        let event = decode(&body, kind)?;
        if let Event::Created { setup, .. } = &event {
            kind = Some(setup.game.kind());
        }
        Ok(event)
    };
    bodies.into_iter().map(read).collect()
}
