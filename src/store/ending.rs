//! What a match's end causes beyond the match, in the transaction that stores its last event.

use uuid::Uuid;

use super::driver::Db;
use super::people::{self, People};
use super::{Result, classes, progress, ratings, reports};
use crate::referee::{Match, Origin, Purpose};

/// Whether [`follow_up`] touches rows that other matches share, and so needs its own transaction.
pub fn reaches_others(ended: &Match) -> bool {
    changes_ratings(ended) || ended.setup.purpose.is_some()
}

/// Returns the players, if their ratings may have changed.
pub async fn follow_up(db: &Db, id: Uuid, ended: &Match) -> Result<Option<Box<People>>> {
    reports::record(db, id, ended).await?;
    count_towards_purpose(db, id, ended).await?;
    if !changes_ratings(ended) {
        return Ok(None);
    }
    ratings::apply(db, id, ended).await?;
    Ok(Some(Box::new(people::load(db, id, ended).await?)))
}

/// For a match that has just begun, or just ended.
pub async fn count_towards_purpose(db: &Db, id: Uuid, state: &Match) -> Result<()> {
    let player = state.players().into_iter().flatten().next();
    let (Some(&purpose), Some(player)) = (state.setup.purpose.as_deref(), player) else {
        return Ok(());
    };
    let (kind, has_won) = (state.setup.game.kind(), state.winner() == state.seat_of(player));
    match purpose {
        Purpose::Task(cell) => classes::change_work(db, cell, |work| work.follow(id, state)).await,
        Purpose::Rung(_) if state.outcome.is_none() => {
            progress::change(db, player, |own| own.begin_climb(id)).await.map(drop)
        }
        Purpose::Rung(rung) => {
            progress::change(db, player, |own| own.end_climb(id, kind, rung, has_won))
                .await
                .map(drop)
        }
    }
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
        Origin::AgainstBot | Origin::Exhibition | Origin::Ladder | Origin::Assignment => false,
    }
}
