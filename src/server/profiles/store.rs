//! Ratings, their history and the leaderboard.

use std::collections::HashMap;
use std::sync::Arc;

use async_trait::async_trait;
use uuid::Uuid;

use super::{Rating, rate};
use crate::rules::Kind;
use crate::server::database::{Database, Db, Result, Row, params};
use crate::server::matches::{Match, MatchHooks, Origin, Person};
use crate::server::node::{Chore, SLICE};
use crate::server::players::PlayerHooks;
use crate::server::protocol::{GameRating, Leader, Player, RatingPoint, ShownRating};

impl From<Rating> for ShownRating {
    fn from(rating: Rating) -> Self {
        Self { value: rating.rounded(), provisional: rating.is_provisional() }
    }
}

pub struct RatingStore {
    pub database: Arc<Database>,
}

impl RatingStore {
    /// One for each game that the player has played rated.
    pub async fn ratings(&self, player: Uuid) -> Result<Vec<GameRating>> {
        let sql = "SELECT (SELECT id FROM matches WHERE id = match_id AND listed = 1) AS id,
                          at, new_value FROM rating_changes
                   WHERE player = ?1 AND kind = ?2 ORDER BY number DESC LIMIT 200";
        let point = |row: &Row| {
            Ok(RatingPoint { id: row.get("id")?, at: row.get("at")?, value: row.get("new_value")? })
        };
        self.database
            .browse(move |db: Db| async move {
                let mut ratings = Vec::new();
                for &kind in Kind::ALL {
                    let rating = current(&db, player, kind).await?;
                    if rating.matches > 0 {
                        let rows = db.rows(sql, params![player, kind]).await?;
                        let history = rows.iter().rev().map(point).collect::<Result<_>>()?;
                        let matches = rating.matches;
                        ratings.push(GameRating { kind, rating: rating.into(), matches, history });
                    }
                }
                Ok(ratings)
            })
            .await
    }

    pub async fn leaderboard(&self, kind: Kind) -> Result<Vec<Leader>> {
        let sql = "SELECT id, name, value, provisional, matches FROM ratings CROSS JOIN players
                   WHERE kind = ?1 AND id = player AND banned = 0 AND account IS NOT NULL
                   AND matches > 0 ORDER BY provisional, value DESC LIMIT 50";
        let rows =
            self.database.browse(move |db: Db| async move { db.rows(sql, params![kind]).await });
        let leader = |row: &Row| {
            let (id, name) = (row.get("id")?, row.get::<String>("name")?.into());
            let value = row.get::<f64>("value")?.round() as i32;
            Ok(Leader {
                player: Player { id, name, stock_name: None, account: true },
                rating: ShownRating { value, provisional: row.get("provisional")? },
                matches: row.get("matches")?,
            })
        };
        rows.await?.iter().map(leader).collect()
    }
}

async fn current(db: &Db, player: Uuid, kind: Kind) -> Result<Rating> {
    let sql = "SELECT value, deviation, volatility, matches, played_at FROM ratings
               WHERE player = ?1 AND kind = ?2";
    let Some(row) = db.first(sql, params![player, kind]).await? else {
        return Ok(Rating::default());
    };
    Ok(Rating {
        value: row.get("value")?,
        deviation: row.get("deviation")?,
        volatility: row.get("volatility")?,
        matches: row.get("matches")?,
        played_at: row.get("played_at")?,
    })
}

/// Rates a match or a duel, in the transaction that stores its result.
async fn apply(db: &Db, id: Uuid, state: &Match) -> Result<()> {
    let (Some(winner), [Some(first), Some(second)]) = (state.winner(), state.players()) else {
        return Ok(());
    };
    // Locks both players, in the same order everywhere, against their other matches.
    let mut is_account = HashMap::new();
    for player in [first.min(second), first.max(second)] {
        let sql = "UPDATE players SET banned = banned WHERE id = ?1 RETURNING account";
        let names: Vec<Option<String>> = db.column(sql, params![player]).await?;
        is_account.extend(names.iter().map(|name| (player, name.is_some())));
    }
    let kind = state.setup.game.kind();
    let now = db.value("SELECT now_ms()", &[]).await?;
    let before = [current(db, first, kind).await?, current(db, second, kind).await?];
    let after = rate(before, winner, now);
    for (seat, player) in [first, second].into_iter().enumerate() {
        let Some(&is_account) = is_account.get(&player) else { continue };
        if is_account {
            save(db, player, kind, id, before[seat], after[seat]).await?;
        } else {
            // An account that was deleted during the match keeps only the change.
            let sql = "INSERT INTO rating_changes (player, kind, match_id, number, old_value,
                                                   old_provisional, new_value, at)
                       SELECT ?1, ?2, ?3, coalesce(max(number), 0) + 1, 0, 0, ?4, ?5
                       FROM rating_changes WHERE player = ?1 AND kind = ?2";
            let change = after[seat].rounded() - before[seat].rounded();
            db.execute(sql, params![player, kind, id, change, now]).await?;
        }
    }
    Ok(())
}

async fn save(db: &Db, player: Uuid, kind: Kind, id: Uuid, old: Rating, new: Rating) -> Result<()> {
    let sql = "INSERT INTO ratings (player, kind, value, deviation, volatility, matches, played_at,
                                    provisional)
               VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8)
               ON CONFLICT (player, kind) DO UPDATE SET value = ?3, deviation = ?4,
                   volatility = ?5, matches = ?6, played_at = ?7, provisional = ?8";
    let Rating { value, deviation, volatility, matches, played_at } = new;
    let provisional = new.is_provisional();
    let row = params![player, kind, value, deviation, volatility, matches, played_at, provisional];
    db.execute(sql, row).await?;

    let sql = "INSERT INTO rating_changes (player, kind, match_id, number, old_value,
                                           old_provisional, new_value, at)
               VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8)";
    let (old, new) = (ShownRating::from(old), new.rounded());
    let row = params![player, kind, id, matches, old.value, old.provisional, new, played_at];
    db.execute(sql, row).await.map(drop)
}

pub struct Hooks;

#[async_trait]
impl MatchHooks for Hooks {
    async fn ended(&self, db: &Db, id: Uuid, state: &Match) -> Result<()> {
        if self.reaches_others(state) { apply(db, id, state).await } else { Ok(()) }
    }

    fn reaches_others(&self, state: &Match) -> bool {
        // No arm is a wildcard, so that a new origin has to say whether its matches are rated.
        match state.setup.origin {
            Origin::Invitation
            | Origin::Challenge
            | Origin::Seek
            | Origin::Rematch
            | Origin::SecondLeg
            | Origin::Tournament => state.setup.rated && state.winner().is_some(),
            Origin::AgainstBot | Origin::Exhibition | Origin::Ladder | Origin::Assignment => false,
        }
    }

    async fn describe(
        &self,
        db: &Db,
        id: Uuid,
        state: &Match,
        player: Uuid,
        person: &mut Person,
    ) -> Result<()> {
        let sql = "SELECT old_value, old_provisional, new_value - old_value AS change
                   FROM rating_changes WHERE player = ?1 AND match_id = ?2";
        if state.setup.rated
            && state.outcome.is_some()
            && let Some(row) = db.first(sql, params![player, id]).await?
        {
            let (value, provisional) = (row.get("old_value")?, row.get("old_provisional")?);
            person.rating = person.account.then_some(ShownRating { value, provisional });
            person.rating_change = Some(row.get("change")?);
        } else if person.account {
            person.rating = Some(current(db, player, state.setup.game.kind()).await?.into());
        }
        Ok(())
    }
}

#[async_trait]
impl PlayerHooks for Hooks {
    async fn deleted(&self, db: &Db, player: Uuid) -> Result<()> {
        db.execute("DELETE FROM ratings WHERE player = ?1", params![player]).await?;
        ERASE_RATINGS.begin(db, player).await
    }
}

/// Its `part` is the last match that has been done.
pub const ERASE_RATINGS: Chore = Chore {
    kind: "ratings",
    slice: |db, player, after| Box::pin(ratings_slice(db, player, after)),
};

async fn ratings_slice(db: Db, player: Uuid, after: Uuid) -> Result<Option<Uuid>> {
    let sql = "SELECT match_id FROM rating_changes WHERE player = ?1 AND match_id > ?2
               ORDER BY match_id LIMIT ?3";
    let matches: Vec<Uuid> = db.column(sql, params![player, after, SLICE]).await?;
    let Some(&last) = matches.last() else { return Ok(None) };
    // What a match changed is part of its result, and tells nothing of the rating itself.
    let sql = "UPDATE rating_changes SET new_value = new_value - old_value, old_value = 0
               WHERE player = ?1 AND match_id > ?2 AND match_id <= ?3";
    db.execute(sql, params![player, after, last]).await?;
    Ok((matches.len() == SLICE as usize).then_some(last))
}
