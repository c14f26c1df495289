//! Service time: one row, advanced by the database's clock in small steps. A gap between two
//! steps counts for at most [`MAX_STEP`], so an outage costs a player no more than that.
//!
//! It advances while a timed match is live. An idle server takes one step an hour, so that a long
//! outage shows. If the date is set back, it takes a step of nothing and goes on.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use crate::server::database::{Database, Db, Job, Result, Value, params};
use crate::server::time::Millis;

pub const MAX_STEP: Millis = 600;
/// Lets several nodes share the steps, and not each take their own.
const MIN_STEP: Millis = 150;
/// An idle service takes a step this often, so that a longer gap can be known for an outage.
const IDLE_STEP: Millis = 3_600_000;
const LONG_OUTAGE: Millis = 3 * IDLE_STEP;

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

/// What the features tell the clock, in SQL.
pub struct Timed {
    /// Conditions, any of which means that something runs on service time.
    pub in_play: &'static [&'static str],
    /// Statements that write a row as a move does, and delete it again. `?1` is an unused id. The
    /// one row of service time may still be writable when moves are not.
    pub trial: [&'static str; 2],
}

pub struct ServiceTime {
    pub(super) database: Arc<Database>,
    columns: String,
    trial: [&'static str; 2],
    halted: AtomicBool,
}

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

impl ServiceTime {
    pub fn new(database: Arc<Database>, Timed { in_play, trial }: Timed) -> Self {
        let columns = format!(
            "elapsed, resumed_at, now_ms() - advanced_at AS age, now_ms() AS wall, {} AS needed",
            in_play.join(" OR ")
        );
        Self { database, columns, trial, halted: false.into() }
    }

    /// Reads service time, advancing it if a timed match needs that. This is also the probe that
    /// finds an outage and its end. An idle, healthy server writes once an hour.
    pub async fn pulse(&self) -> Result<Reading> {
        let is_due = |now: &Reading| {
            // The age is negative when the date has been set back.
            let rest = 0..if now.needed { MIN_STEP } else { IDLE_STEP };
            !rest.contains(&now.age) && !self.halted.load(Relaxed)
        };
        let ([write, undo], node) = (self.trial, self.database.node);
        let trial = move |db: Db| async move {
            db.execute(write, params![node, vec![0; 64]]).await?;
            db.execute(undo, params![node]).await
        };
        let sql = format!(
            "UPDATE service SET advanced_at = now_ms(), elapsed = elapsed + CASE
                 WHEN now_ms() < advanced_at THEN 0
                 WHEN now_ms() - advanced_at > ?1 THEN ?1
                 ELSE now_ms() - advanced_at END,
             resumed_at = CASE WHEN abs(now_ms() - advanced_at) > ?2 THEN now_ms()
                               ELSE resumed_at END
             RETURNING {}",
            self.columns
        );
        let advance = |db| async move { reading(db, sql, params![MAX_STEP, LONG_OUTAGE]).await };
        self.database.pulse(self.read(), is_due, trial, advance).await
    }

    /// Reads service time, and leaves it as it is.
    pub async fn reading(&self) -> Result<Reading> {
        self.database.probe(self.read()).await
    }

    /// Stops advancing service time, for a server that is about to stop.
    pub fn halt(&self) {
        self.halted.store(true, Relaxed);
    }

    fn read(&self) -> impl Job<Reading> + use<> {
        let sql = format!("SELECT {} FROM service", self.columns);
        |db| reading(db, sql, &[])
    }
}
