//! This node's estimate of the database's two clocks, between pulses.

use std::sync::atomic::AtomicI64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use parking_lot::Mutex;
use tokio::time::Instant;

use super::presence::LATE;
use super::service_time::{MAX_STEP, Reading, ServiceTime};
use crate::server::database;
use crate::server::time::{Millis, Now};

/// Past this, other nodes may have advanced service time beyond what the reading can tell.
const FRESH: Duration = Duration::from_millis(400);

pub struct ServiceClock {
    pub time: ServiceTime,
    last: Mutex<(Reading, Instant)>,
    refreshing: tokio::sync::Mutex<()>,
    /// What the last call of `note_outage` found: whether there was one, and the last lapse.
    noted: Mutex<(bool, Millis)>,
    lapsed_at: AtomicI64,
}

impl ServiceClock {
    pub async fn start(time: ServiceTime) -> database::Result<Self> {
        // A database that cannot be written to can still be served, as in any other outage.
        let reading = match time.pulse().await {
            Ok(reading) => reading,
            Err(_) => time.reading().await?,
        };
        let last = Mutex::new((reading, Instant::now()));
        let (refreshing, noted, lapsed_at) = Default::default();
        Ok(Self { time, last, refreshing, noted, lapsed_at })
    }

    pub fn now(&self) -> Now {
        let (reading, taken) = *self.last.lock();
        let since = taken.elapsed().as_millis() as Millis;
        // The next step will add no more than this, however late it comes.
        let step = (reading.age + since).clamp(0, MAX_STEP);
        Now {
            wall: reading.wall + since,
            service: reading.elapsed + step,
            resumed: reading.resumed,
        }
    }

    /// The time, fit for charging a player: a node that has been frozen asks the database first.
    pub async fn fresh(&self) -> database::Result<Now> {
        if !self.time.database.is_writable() {
            return Err(database::Error::Down);
        }
        if self.age() > FRESH {
            let until_fresh = async {
                while self.age() > FRESH {
                    self.refresh_if_older(FRESH).await?;
                }
                Ok(())
            };
            Box::pin(database::with_timeout(until_fresh)).await?;
        }
        Ok(self.now())
    }

    pub async fn refresh_if_older(&self, than: Duration) -> database::Result<()> {
        let _one_at_a_time = self.refreshing.lock().await;
        if self.age() >= than {
            let asked = Instant::now();
            let reading = self.time.pulse().await;
            if reading.is_err() || self.age().as_millis() > LATE as u128 {
                let (last, _) = *self.last.lock();
                self.lapsed_at.store(last.elapsed + last.age.clamp(0, MAX_STEP), Relaxed);
            }
            let reading = reading?;
            // An answer that waited while this node was frozen must not pass for a recent one.
            let taken = if asked.elapsed() > FRESH { asked } else { Instant::now() };
            *self.last.lock() = (reading, taken);
        }
        Ok(())
    }

    /// True if an outage has just begun or ended, or this node has just woken from a freeze.
    pub fn note_outage(&self, outage: bool) -> bool {
        let found = (outage, self.lapsed_at());
        std::mem::replace(&mut *self.noted.lock(), found) != found
    }

    /// The service time at which this node last stopped being able to take moves, through an
    /// outage or by being frozen. Other nodes may have kept the clocks running.
    pub fn lapsed_at(&self) -> Millis {
        self.lapsed_at.load(Relaxed)
    }

    /// How long ago the database last answered.
    pub fn age(&self) -> Duration {
        self.last.lock().1.elapsed()
    }
}
