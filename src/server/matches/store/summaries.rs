//! A match's summary: what lists, quotas and the sweep know of it without reading its log. It is a
//! row in `matches`, and one in `seats` for each player, written with the event that changes it.

use std::ops::Range;

use uuid::Uuid;

use super::MatchStore;
use crate::server::database::{Db, Lane, Lock, Result, Value, first_at, params};
use crate::server::matches::referee::{Match, Moment, Origin};
use crate::server::protocol::Status;
use crate::server::time::{Millis, Now};

/// How far a match has got, as the `status` columns hold it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    Waiting = 0,
    Playing = 1,
    Finished = 2,
    /// Ended while it was waiting.
    Cancelled = 3,
}

impl Stage {
    pub const ALL: [Self; 4] = [Self::Waiting, Self::Playing, Self::Finished, Self::Cancelled];

    pub fn of(state: &Match) -> Self {
        match state.status() {
            Status::Waiting => Self::Waiting,
            Status::Playing => Self::Playing,
            Status::Finished if state.has_started() => Self::Finished,
            Status::Finished => Self::Cancelled,
        }
    }

    pub fn status(self) -> Status {
        match self {
            Self::Waiting => Status::Waiting,
            Self::Playing => Status::Playing,
            Self::Finished | Self::Cancelled => Status::Finished,
        }
    }

    pub fn has_started(self) -> bool {
        matches!(self, Self::Playing | Self::Finished)
    }
}

impl From<Stage> for Value {
    fn from(stage: Stage) -> Self {
        Self::Int(stage as i64)
    }
}

/// A limit on creating matches, checked in the same transaction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Quota {
    Waiting {
        player: Uuid,
        most: u32,
    },
    Unfinished {
        player: Uuid,
        most: u32,
    },
    Exhibitions {
        most: u32,
    },
    OwnExhibitions {
        player: Uuid,
        most: u32,
    },
    /// Recent challenges that were not accepted: to one player, or to anyone.
    Challenges {
        from: Uuid,
        to: Option<Uuid>,
        most: u32,
    },
}

const CHALLENGES_KEPT: Millis = 30 * 24 * 3_600_000;
const EXHIBITIONS_LOCK: Lock = Lock(4);
/// How long a challenge that was not accepted counts against its challenger.
pub const CHALLENGE_COUNTS_FOR: Millis = 600_000;

impl MatchStore {
    /// Puts a match's due time off, unless it has had an event later than `seq`.
    pub async fn postpone(&self, id: Uuid, seq: u32, due: Option<Moment>) -> Result<()> {
        let (wall, service) = due_columns(due);
        self.database
            .write(Lane::Single, move |db: Db| async move {
                // The summary's own `seq` is checked again if this has to wait for its row.
                let sql =
                    "UPDATE matches SET due_wall = ?3, due_service = ?4 WHERE id = ?1 AND seq <= ?2
                       AND NOT EXISTS (SELECT 1 FROM events WHERE match_id = ?1 AND seq > ?2)";
                db.execute(sql, params![id, seq, wall, service]).await.map(drop)
            })
            .await
    }

    /// Deletes the records of challenges that are too old to matter.
    pub async fn forget_old_challenges(&self) -> Result<()> {
        self.database
            .delete_in_slices(
                "challenges",
                "match_id",
                "at < now_ms() - ?1",
                CHALLENGES_KEPT.into(),
            )
            .await
    }

    /// Those made in that time and since begun, apart from exhibitions.
    pub async fn count_matches(&self, made: Range<Millis>) -> Result<u32> {
        let sql = "SELECT count(*) FROM matches
                   WHERE id >= ?1 AND id < ?2 AND status IN (1, 2) AND exhibition = 0";
        let (from, to) = (first_at(made.start), first_at(made.end));
        self.database
            .browse(move |db: Db| async move { db.value(sql, params![from, to]).await })
            .await
    }

    /// The matches in play on the clock, and duels between their legs.
    pub async fn timed(&self) -> Result<Vec<Uuid>> {
        let sql = "SELECT id FROM matches WHERE due_service IS NOT NULL";
        self.database.read(move |db: Db| async move { db.column(sql, &[]).await }).await
    }

    /// Matches whose due time is before `by`, the most overdue first.
    pub async fn overdue(&self, by: Now) -> Result<Vec<Uuid>> {
        // These stay overdue, and must not crowd the others out.
        let unreadable = self.unreadable.count();
        let found = self.database.read(move |db: Db| async move {
            let sql = "
                SELECT id FROM (SELECT id FROM matches WHERE due_service < ?1
                                ORDER BY due_service LIMIT ?3) AS timed
                UNION ALL
                SELECT id FROM (SELECT id FROM matches WHERE due_wall < ?2
                                ORDER BY due_wall LIMIT ?4) AS untimed";
            db.column(sql, params![by.service, by.wall, 500 + unreadable, 200 + unreadable]).await
        });
        Ok(found.await?.into_iter().filter(|&id| !self.unreadable.contains(id)).collect())
    }
}

pub async fn is_full(db: &Db, quota: Quota) -> Result<bool> {
    let own = "SELECT count(*) FROM (SELECT 1 FROM seats WHERE player = ?1 AND listed IN (0, 1)
                                     AND status <= ?2 LIMIT ?3) AS own";
    // One that has not moved for a minute cannot be read, and must not keep its place.
    let exhibitions = "SELECT count(*) FROM matches
                       WHERE exhibition = 1 AND status = 1 AND due_wall > now_ms() - 60000";
    let (count, most): (u32, _) = match quota {
        Quota::Waiting { player, most } => {
            (db.value(own, params![player, Stage::Waiting, most]).await?, most)
        }
        Quota::Unfinished { player, most } => {
            (db.value(own, params![player, Stage::Playing, most]).await?, most)
        }
        Quota::Exhibitions { most } => {
            db.lock(EXHIBITIONS_LOCK).await?;
            (db.value(exhibitions, &[]).await?, most)
        }
        Quota::OwnExhibitions { player, most } => {
            (db.value(&format!("{exhibitions} AND exhibitor = ?1"), params![player]).await?, most)
        }
        Quota::Challenges { from, to, most } => {
            let sql = "SELECT count(*) FROM challenges WHERE challenger = ?1
                       AND at > now_ms() - ?3 AND player = coalesce(?2, player)";
            (db.value(sql, params![from, to, CHALLENGE_COUNTS_FOR]).await?, most)
        }
    };
    Ok(count >= most)
}

/// Has the sweep look at once at every unfinished match that needs this player.
pub async fn hasten_matches(db: &Db, player: Uuid) -> Result<u64> {
    // Locked in the order of a batch of moves, which could otherwise deadlock with this.
    let sql = "SELECT match_id FROM seats WHERE player = ?1 AND listed IN (0, 1) AND status <= 1
               UNION SELECT match_id FROM challenges WHERE player = ?1 ORDER BY 1";
    let hasten = async |id: Uuid| {
        db.execute("UPDATE matches SET due_wall = 0 WHERE id = ?1 AND status <= 1", params![id])
            .await
    };
    let ids = db.column(sql, params![player]).await?;
    Ok(db.all(ids.into_iter().map(hasten).collect()).await?.into_iter().sum())
}

pub async fn exists(db: &Db, id: Uuid) -> Result<bool> {
    db.value("SELECT EXISTS (SELECT 1 FROM matches WHERE id = ?1)", params![id]).await
}

pub async fn find_by_key(db: &Db, key: Option<Vec<u8>>) -> Result<Option<Uuid>> {
    Ok(db.column("SELECT id FROM matches WHERE creation_key = ?1", params![key]).await?.pop())
}

/// False if the key has been used.
pub async fn insert(db: &Db, id: Uuid, state: &Match, key: Option<Vec<u8>>) -> Result<bool> {
    let (wall, service) = due_columns(state.due(0));
    let (listed, exhibition) = (!state.setup.private, state.setup.origin == Origin::Exhibition);

    let sql = "INSERT INTO matches (id, status, listed, exhibition, seq, due_wall, due_service,
                                    creation_key)
               VALUES (?1, ?2, ?3, ?4, 1, ?5, ?6, ?7) ON CONFLICT DO NOTHING";
    let row = params![id, Stage::of(state), listed, exhibition, wall, service, key];
    if db.execute(sql, row).await? == 0 {
        return Ok(false);
    }
    for player in state.players().into_iter().flatten() {
        insert_seat(db, player, id, state).await?;
    }
    if let Some((host, challenged)) =
        state.players().into_iter().flatten().next().zip(state.setup.challenged)
    {
        let sql = "INSERT INTO challenges (match_id, challenger, player, at)
                   VALUES (?1, ?2, ?3, now_ms())";
        db.execute(sql, params![id, host, challenged]).await?;
    }
    Ok(true)
}

pub async fn update(
    db: &Db,
    id: Uuid,
    was: Stage,
    were_seated: [Option<Uuid>; 2],
    after: &Match,
) -> Result<()> {
    // After its end, only a first leg has a due time to lose.
    if was.status() == Status::Finished && after.next_leg.is_none() {
        return Ok(());
    }
    let (stage, ended_at, (wall, service)) =
        (Stage::of(after), after.ended_at(), due_columns(after.due(0)));
    if stage == was {
        // Naming the status would have SQLite rewrite its indexes.
        let sql = "UPDATE matches SET seq = ?2, due_wall = ?3, due_service = ?4 WHERE id = ?1";
        return db.execute(sql, params![id, after.seq, wall, service]).await.map(drop);
    }
    if was == Stage::Waiting && after.has_started() && after.setup.challenged.is_some() {
        db.execute("DELETE FROM challenges WHERE match_id = ?1", params![id]).await?;
    }
    if stage == Stage::Playing && after.clocks.is_none() && !after.setup.rated {
        // The invitation's expiry is early enough, and leaving it spares its index a write.
        let sql = "UPDATE matches SET seq = ?2, status = ?3 WHERE id = ?1";
        db.execute(sql, params![id, after.seq, stage]).await?;
    } else {
        let sql = "UPDATE matches SET seq = ?2, due_wall = ?3, due_service = ?4, status = ?5,
                                      ended_at = ?6 WHERE id = ?1";
        db.execute(sql, params![id, after.seq, wall, service, stage, ended_at]).await?;
    }
    for player in after.players().into_iter().flatten() {
        if were_seated.contains(&Some(player)) {
            let sql = "UPDATE seats SET status = ?5, ended_at = ?6
                       WHERE player = ?1 AND listed = ?2 AND status = ?3 AND match_id = ?4";
            db.execute(sql, params![player, !after.setup.private, was, id, stage, ended_at])
                .await?;
        } else {
            insert_seat(db, player, id, after).await?;
        }
    }
    Ok(())
}

async fn insert_seat(db: &Db, player: Uuid, id: Uuid, state: &Match) -> Result<()> {
    let sql = "INSERT INTO seats (player, listed, status, match_id) VALUES (?1, ?2, ?3, ?4)";
    db.execute(sql, params![player, !state.setup.private, Stage::of(state), id]).await.map(drop)
}

fn due_columns(due: Option<Moment>) -> (Option<i64>, Option<i64>) {
    match due {
        Some(Moment::Wall(at) | Moment::Days(at)) => (Some(at), None),
        Some(Moment::Service(at)) => (None, Some(at)),
        None => (None, None),
    }
}
