//! What a match's end causes beyond the match, in the transaction that stores its last event.

use uuid::Uuid;

use super::driver::Db;
use super::people::{self, People};
use super::{Result, ratings, reports};
use crate::referee::{Match, Origin};

/// Whether [`follow_up`] touches rows that other matches share, and so needs its own transaction.
pub fn reaches_others(ended: &Match) -> bool {
    changes_ratings(ended)
}

/// Returns the players, if their ratings may have changed.
pub async fn follow_up(db: &Db, id: Uuid, ended: &Match) -> Result<Option<Box<People>>> {
    reports::record(db, id, ended).await?;
    if !changes_ratings(ended) {
        return Ok(None);
    }
    ratings::apply(db, id, ended).await?;
    Ok(Some(Box::new(people::load(db, id, ended).await?)))
}

fn changes_ratings(ended: &Match) -> bool {
    // No arm is a wildcard, so that a new origin has to say what its matches count towards.
    match ended.setup.origin {
        Origin::Invitation
        | Origin::Challenge
        | Origin::Seek
        | Origin::Rematch
        | Origin::SecondLeg
        | Origin::Tournament => ended.setup.rated && ended.winner().is_some(),
        Origin::AgainstBot | Origin::Exhibition => false,
    }
}
