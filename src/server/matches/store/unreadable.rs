//! The matches that this node has failed to read, so that each is logged once and the sweep passes
//! over it. Nothing is written about them, since a newer node may well be able to read them.

use std::collections::HashMap;
use std::time::Duration;

use parking_lot::Mutex;
use tokio::time::Instant;
use uuid::Uuid;

use super::encoding::Damage;
use crate::server::database::Error;
use crate::server::matches::referee::BrokenLog;

/// After this long a match is tried again, in case it has been mended.
const MEMORY: Duration = Duration::from_mins(10);
const MOST: usize = 4_096;

#[derive(Default)]
pub struct Unreadable(Mutex<HashMap<Uuid, Instant>>);

impl Unreadable {
    pub fn note(&self, id: Uuid, cause: Damage) -> Error {
        let mut noted = self.0.lock();
        if !noted.contains_key(&id) {
            tracing::error!(%cause, "match {id} is damaged or from a newer version, and is left out");
            if noted.len() < MOST {
                noted.insert(id, Instant::now());
            }
        }
        Error::UnreadableMatch(id)
    }

    pub fn count(&self) -> u32 {
        let mut noted = self.0.lock();
        noted.retain(|_, since| since.elapsed() < MEMORY);
        noted.len() as u32
    }

    pub fn contains(&self, id: Uuid) -> bool {
        self.0.lock().contains_key(&id)
    }
}

impl From<Damage> for Error {
    fn from(Damage(cause): Damage) -> Self {
        Self::Damaged(cause)
    }
}

impl From<BrokenLog> for Error {
    fn from(cause: BrokenLog) -> Self {
        Self::Damaged(cause.to_string())
    }
}
