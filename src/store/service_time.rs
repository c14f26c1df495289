//! Service time: one row, advanced by the database's clock in small steps. A gap between two
//! steps counts for at most [`MAX_STEP`], so an outage costs a player no more than that.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use uuid::Uuid;

use super::driver::{Db, Driver, Lane, Value, params, untyped};
use super::{Error, Result, Store};
use crate::referee::Millis;

pub const MAX_STEP: Millis = 600;
/// Lets several nodes share the steps, and not each take their own.
const MIN_STEP: Millis = 150;
/// An idle service takes a step this often, so that a longer gap can be known for an outage.
const IDLE_STEP: Millis = 3_600_000;
const LONG_OUTAGE: Millis = 3 * IDLE_STEP;
/// Shorter than a request's, so that an outage is known before the next in the queue starts.
const PROBE_PATIENCE: Duration = Duration::from_secs(2);

#[derive(Clone, Copy, Debug)]
pub struct Reading {
    /// Service time at the last step.
    pub elapsed: Millis,
    /// How long ago that was.
    pub age: Millis,
    /// The database's own clock.
    pub wall: Millis,
    /// When the last long outage ended, by that clock.
    pub resumed: Millis,
    /// Whether any timed match or tournament is in play. If none is, time need not be advanced.
    needed: bool,
}

const READING: &str = "elapsed, resumed_at, now_ms() - advanced_at AS age, now_ms() AS wall,
                       EXISTS (SELECT 1 FROM matches WHERE due_service IS NOT NULL)
                       OR EXISTS (SELECT 1 FROM tournaments WHERE status <= 1 AND status = 1) AS needed";

async fn reading(db: Db, sql: String, params: &[Value]) -> Result<Reading> {
    let row = db.one(&sql, params).await?;
    Ok(Reading {
        elapsed: row.get("elapsed")?,
        age: row.get("age")?,
        wall: row.get("wall")?,
        resumed: row.get("resumed_at")?,
        needed: row.get("needed")?,
    })
}

/// What the last pulse found.
pub(super) struct Health {
    pub readable: AtomicBool,
    pub writable: AtomicBool,
    halted: AtomicBool,
}

impl Default for Health {
    fn default() -> Self {
        Self { readable: true.into(), writable: true.into(), halted: false.into() }
    }
}

impl Store {
    /// Reads service time, advancing it if a timed match needs that. This is also the probe that
    /// finds an outage and its end. An idle, healthy server writes once an hour.
    pub async fn pulse(&self) -> Result<Reading> {
        let mut result = self.reading().await;
        self.health.readable.store(result.is_ok(), Relaxed);
        if let Driver::Sqlite(sqlite) = &self.driver {
            result = sqlite.check_file().and(result);
        }
        let in_doubt = self.committer.take_failure() || !self.is_writable();
        let is_due = |now: &Reading| {
            // The age is negative when the date has been set back.
            let rest = 0..if now.needed { MIN_STEP } else { IDLE_STEP };
            !rest.contains(&now.age) && !self.health.halted.load(Relaxed)
        };
        if result.as_ref().is_ok_and(|now| in_doubt || is_due(now)) {
            result = probe(self.step(in_doubt)).await;
        }
        match (self.health.writable.swap(result.is_ok(), Relaxed), &result) {
            (true, Err(cause)) => {
                tracing::error!(%cause, "cannot store moves; the clocks stand still")
            }
            (false, Ok(_)) => tracing::info!("storing moves again"),
            _ => {}
        }
        result
    }

    /// Reads service time, and leaves it as it is.
    pub async fn reading(&self) -> Result<Reading> {
        probe(self.reserved.read(read)).await
    }

    /// Stops advancing service time, for a server that is about to stop.
    pub fn halt_time(&self) {
        self.health.halted.store(true, Relaxed);
    }

    async fn step(&self, in_doubt: bool) -> Result<Reading> {
        if in_doubt {
            // The one row of service time may still be writable when the log is not.
            let node = self.node;
            let trial = move |db| try_the_log(db, node);
            untyped(trial, |job| Box::pin(self.committer.submit(Lane::Shared(node), job))).await?;
        }
        match &self.reserved {
            Driver::Postgres(postgres) => postgres.run(advance).await,
            Driver::Sqlite(_) => {
                untyped(advance, |job| Box::pin(self.committer.submit(Lane::Single, job))).await
            }
        }
    }
}

async fn try_the_log(db: Db, node: Uuid) -> Result<u64> {
    let sql = "INSERT INTO events (match_id, seq, body) VALUES (?1, 0, ?2)";
    db.execute(sql, params![node, vec![0; 64]]).await?;
    db.execute("DELETE FROM events WHERE match_id = ?1", params![node]).await
}

async fn probe(work: impl Future<Output = Result<Reading>>) -> Result<Reading> {
    tokio::time::timeout(PROBE_PATIENCE, work).await.unwrap_or(Err(Error::TimedOut))
}

async fn read(db: Db) -> Result<Reading> {
    reading(db, format!("SELECT {READING} FROM service"), &[]).await
}

async fn advance(db: Db) -> Result<Reading> {
    let sql = format!(
        "UPDATE service SET advanced_at = now_ms(), elapsed = elapsed + CASE
             WHEN now_ms() < advanced_at THEN 0
             WHEN now_ms() - advanced_at > ?1 THEN ?1
             ELSE now_ms() - advanced_at END,
             resumed_at = CASE WHEN abs(now_ms() - advanced_at) > ?2 THEN now_ms() ELSE resumed_at END
         RETURNING {READING}"
    );
    reading(db, sql, params![MAX_STEP, LONG_OUTAGE]).await
}
