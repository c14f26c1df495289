//! A match's log: beginning it, adding to it and reading it.
//!
//! Events record outcomes, such as the clocks after a move, so replaying a log never reruns policy.
//! They name players by id. A move between two people writes one event and nothing else, unless it
//! brings the due time forward, as the last seconds of a clock do.

mod backfill;
mod chat;
pub mod encoding;
mod lists;
mod people;
mod presence;
mod summaries;
mod unreadable;

use std::sync::Arc;

pub use backfill::backfill_summaries;
pub use chat::{ERASE_CHAT, LINES_PER_ROOM, StoredLine};
pub use encoding::{Coded, decode_duel, encode_duel};
use encoding::{Damage, decode, encode};
pub use lists::{Cursor, List, Loaded, Page, Scope, load_page};
pub use people::{People, Person};
pub use presence::{Head, Listing, PresenceReport, Section};
use summaries::Stage;
pub use summaries::{CHALLENGE_COUNTS_FOR, Quota, hasten_matches};
use unreadable::Unreadable;
use uuid::Uuid;

use super::referee::BadOpening;
use super::{AllMatchHooks, Event, Match, Occupant, Origin, Setup};
use crate::rules::{Kind, Seat};
use crate::server::database::{Database, Db, Error, Lane, Lock, Result, Row, Topic, params};
use crate::server::time::Now;

const CHALLENGES_LOCK: Lock = Lock(5);
/// By player: a match of theirs has an event that its task may not have told the [`Watcher`] of.
///
/// [`Watcher`]: super::Watcher
pub const PROGRESS: Topic = Topic("progress");
/// By player: their matches must be read, since no task will show how they stand.
pub const UNSHOWN: Topic = Topic("unshown");
/// Another node has stored a move in this match. It comes with a poll, and serves where the match
/// is not in memory: for a player's other tab, or one who was wrongly thought to be following.
pub const MOVED: Topic = Topic("moved");
/// For [`Timed`](crate::server::node::Timed).
pub const TIMED_MATCHES: &str = "EXISTS (SELECT 1 FROM matches WHERE due_service IS NOT NULL)";
pub const TRIAL_EVENT: [&str; 2] = [
    "INSERT INTO events (match_id, seq, body) VALUES (?1, 0, ?2)",
    "DELETE FROM events WHERE match_id = ?1",
];

#[derive(Clone)]
pub struct MatchStore {
    pub database: Arc<Database>,
    pub hooks: AllMatchHooks,
    unreadable: Arc<Unreadable>,
}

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

#[derive(Debug, PartialEq, Eq)]
pub enum Created {
    Stored,
    /// The player has used this key before.
    Existing(Uuid),
    Over(Quota),
}

#[derive(Debug, PartialEq)]
pub enum Appended {
    /// With the players' new ratings, if the event changed them.
    Stored(Option<Box<People>>),
    /// Another event has this `seq`, and nothing was changed.
    Beaten,
}

/// The end of a log.
pub struct Tail {
    pub events: Vec<Event>,
    /// Given if the events change who the players are, or how they are rated.
    pub people: Option<People>,
}

impl MatchStore {
    pub fn new(database: Arc<Database>, hooks: AllMatchHooks) -> Self {
        Self { database, hooks, unreadable: Arc::default() }
    }

    /// `key` is the one that the creator gave.
    pub async fn create(
        &self,
        new: NewMatch,
        creator: Uuid,
        key: Option<&str>,
        quotas: Vec<Quota>,
    ) -> Result<Created> {
        let (id, is_exhibition) = (new.id, new.state.setup.origin == Origin::Exhibition);
        let hooks = self.hooks;
        let lane = match new.state.setup.challenged {
            // A batch's jobs run side by side, and would each count the same challenges.
            Some(_) => Lane::Alone,
            None if is_exhibition || hooks.iter().any(|own| own.reaches_others(&new.state)) => {
                Lane::Alone
            }
            None => Lane::Shared(if key.is_some() { creator } else { id }),
        };
        let key = key.map(|key| [creator.as_bytes(), key.as_bytes()].concat());
        self.database
            .write(lane, move |db: Db| async move {
                if new.state.setup.challenged.is_some() {
                    db.lock(CHALLENGES_LOCK).await?;
                }
                for quota in quotas {
                    if summaries::is_full(&db, quota).await? {
                        let found = summaries::find_by_key(&db, key).await?;
                        return Ok(found.map_or(Created::Over(quota), Created::Existing));
                    }
                }
                if !insert_match(&db, hooks, new, key.clone()).await? {
                    let found = summaries::find_by_key(&db, key).await?;
                    return found.map(Created::Existing).ok_or(Error::CommitFailed);
                }
                if is_exhibition {
                    db.execute(
                        "UPDATE matches SET exhibitor = ?2 WHERE id = ?1",
                        params![id, creator],
                    )
                    .await?;
                }
                Ok(Created::Stored)
            })
            .await
    }

    /// Stores the event that follows `before`, together with all that it causes: the summary, the
    /// hooks' work, and `sequel`, a rematch or a second leg.
    /// `aware` says which seats need not be told of an ending.
    pub async fn append(
        &self,
        id: Uuid,
        before: &Match,
        event: &Event,
        sequel: Option<Box<NewMatch>>,
        aware: [bool; 2],
    ) -> Result<Appended> {
        let (seq, body) = (before.seq + 1, encode(event));
        let players = match *event {
            Event::Seated { seats, .. } => seats.map(Occupant::player),
            _ => before.players(),
        };
        // This node's task tells its own watcher. Others hear of a mere turn only for a player who is
        // not at the match.
        let unseen = Seat::BOTH.map(|seat| {
            let is_news = match event {
                Event::Moved { outcome: None, .. } => !aware[seat.index()],
                event => !matches!(event, Event::Waited { .. }),
            };
            players[seat.index()].filter(|_| is_news && self.database.is_shared())
        });
        let publish = move |db: &Db| {
            unseen.iter().flatten().for_each(|&own| db.publish_caused(PROGRESS, own, (id, seq)))
        };
        let is_minded = before.setup.purpose.is_some()
            && matches!(*event, Event::Moved { made, .. }
                if self.hooks.iter().any(|own| own.minds(before, made)));
        if before.keeps_due_time_after(event) && !is_minded {
            return (self.database.write(Lane::Shared(id), move |db: Db| async move {
                publish(&db);
                let stored = insert_event(&db, id, seq, body).await?;
                Ok(if stored { Appended::Stored(None) } else { Appended::Beaten })
            }))
            .await;
        }
        let (hooks, before, mut after) =
            (self.hooks, Box::new(before.clone()), Box::new(before.clone()));
        after.apply(event)?;
        let ends = before.outcome.is_none() && after.outcome.is_some();
        let is_alone = is_minded || (ends && hooks.iter().any(|own| own.reaches_others(&after)));
        self.database
            .write(
                if is_alone { Lane::Urgent } else { Lane::Shared(id) },
                move |db: Db| async move {
                    if !insert_event(&db, id, seq, body).await? {
                        return Ok(Appended::Beaten);
                    }
                    publish(&db);
                    summaries::update(&db, id, Stage::of(&before), before.players(), &after)
                        .await?;
                    for hook in hooks {
                        hook.changed(&db, id, &before, &after, aware).await?;
                    }
                    if let Some(sequel) = sequel {
                        let next = sequel.id;
                        insert_match(&db, hooks, *sequel, None).await?;
                        chat::carry_over(&db, id, next).await?;
                    }
                    for hook in hooks.iter().filter(|_| ends) {
                        hook.ended(&db, id, &after).await?;
                    }
                    Ok(Appended::Stored(match ends && after.setup.rated {
                        true => Some(Box::new(people::load(&db, hooks, id, &after).await?)),
                        false => None,
                    }))
                },
            )
            .await
    }

    pub async fn load(&self, id: Uuid) -> Result<Option<Record>> {
        let hooks = self.hooks;
        let loaded = self
            .database
            .read(move |db: Db| async move { load_match(&db, hooks, id).await })
            .await?;
        loaded.transpose().map_err(|damage| self.unreadable.note(id, damage))
    }

    /// The events that `before` lacks.
    pub async fn tail(&self, id: Uuid, before: &Match) -> Result<Tail> {
        let seq = before.seq;
        let sql = "SELECT seq, body FROM events WHERE match_id = ?1 AND seq > ?2 ORDER BY seq";
        let rows = self
            .database
            .read(move |db: Db| async move { db.rows(sql, params![id, seq]).await })
            .await?;
        let mut after = before.clone();
        let events =
            follow(&mut after, &rows).map_err(|damage| self.unreadable.note(id, damage))?;
        let rated = after.setup.rated && after.outcome != before.outcome;
        if rated || after.players() != before.players() {
            return Ok(Tail { events, people: Some(self.people(id, &after).await?) });
        }
        Ok(Tail { events, people: None })
    }
}

/// Every match is stored by this. False if the key has been used.
pub async fn insert_match(
    db: &Db,
    hooks: AllMatchHooks,
    new: NewMatch,
    key: Option<Vec<u8>>,
) -> Result<bool> {
    let NewMatch { id, state, first_event } = new;
    if !summaries::insert(db, id, &state, key).await? {
        return Ok(false);
    }
    for player in state.players().into_iter().flatten().filter(|_| state.has_started()) {
        db.publish_caused(PROGRESS, player, (id, 1));
    }
    for hook in hooks {
        hook.made(db, id, &state).await?;
    }
    insert_event(db, id, 1, first_event).await
}

async fn insert_event(db: &Db, id: Uuid, seq: u32, body: Vec<u8>) -> Result<bool> {
    let sql = "INSERT INTO events (match_id, seq, body) VALUES (?1, ?2, ?3) ON CONFLICT DO NOTHING";
    Ok(db.execute(sql, params![id, seq, body]).await? == 1)
}

/// Damage is not the job's error, which would fail all else that the job has read.
pub async fn load_match(
    db: &Db,
    hooks: AllMatchHooks,
    id: Uuid,
) -> Result<Option<Result<Record, Damage>>> {
    let sql = "SELECT seq, body, (SELECT seq FROM matches WHERE id = ?1) AS summary_seq
               FROM events WHERE match_id = ?1 ORDER BY seq";
    let rows = db.rows(sql, params![id]).await?;
    if rows.is_empty() && !summaries::exists(db, id).await? {
        return Ok(None);
    }
    let state = match replay(&rows) {
        Ok(state) => state,
        Err(damage) => return Ok(Some(Err(damage))),
    };
    Ok(Some(match people::load(db, hooks, id, &state).await {
        Err(Error::Damaged(cause)) => Err(Damage(format!("a player cannot be read: {cause}"))),
        people => Ok(Record { id, people: people?, state }),
    }))
}

fn replay(rows: &[Row]) -> Result<Match, Damage> {
    let first = read(rows.first(), 1, None)?;
    let mut state = Match::begin(&first).map_err(|broken| Damage(broken.to_string()))?;
    follow(&mut state, &rows[1..])?;
    // A log that has lost its end would otherwise pass for a match still in play.
    if rows[0].get("summary_seq").is_ok_and(|seq: u32| seq > state.seq) {
        return Err(Damage(format!("event {} is missing", state.seq + 1)));
    }
    Ok(state)
}

/// Applies the rows that come after `state`, and returns their events.
fn follow(state: &mut Match, rows: &[Row]) -> Result<Vec<Event>, Damage> {
    let step = |row| {
        let event = read(Some(row), state.seq + 1, Some(state.setup.game.kind()))?;
        state.apply(&event).map(|()| event).map_err(|broken| Damage(broken.to_string()))
    };
    rows.iter().map(step).collect()
}

fn read(row: Option<&Row>, seq: u32, kind: Option<Kind>) -> Result<Event, Damage> {
    let row = row.filter(|row| row.get("seq").is_ok_and(|own: u32| own == seq));
    let body = row.and_then(|row| row.get::<Vec<u8>>("body").ok());
    let body = body.ok_or_else(|| Damage(format!("event {seq} is missing")))?;
    decode(&body, kind).map_err(|cause| Damage(format!("event {seq} cannot be decoded: {cause}")))
}
