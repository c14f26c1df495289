//! Ratings, their history and the leaderboard.

use uuid::Uuid;

use super::sql::{Db, params};
use super::{Result, Standing, Store};
use crate::referee::{Match, Millis, Rating, rate};
use crate::rules::Kind;

/// A player's record in one game.
pub struct Career {
    pub kind: Kind,
    pub rating: Rating,
    /// The latest matches, oldest first: each id unless it is private, its time, and the rating
    /// after it.
    pub history: Vec<(Option<Uuid>, Millis, i32)>,
}

pub struct Ranked {
    pub player: Uuid,
    pub name: String,
    pub standing: Standing,
    pub matches: u32,
}

impl From<Rating> for Standing {
    fn from(rating: Rating) -> Self {
        Self { value: rating.rounded(), provisional: rating.is_provisional() }
    }
}

impl Store {
    pub async fn careers(&self, player: Uuid) -> Result<Vec<Career>> {
        self.browse(move |db: Db| async move {
            let mut careers = Vec::new();
            for &kind in Kind::ALL {
                let sql = "SELECT (SELECT id FROM matches WHERE id = match_id AND listed = 1),
                                  at, new_value FROM rating_changes
                           WHERE player = ?1 AND kind = ?2 ORDER BY number DESC LIMIT 200";
                let rating = current(&db, player, kind).await?;
                if rating.matches > 0 {
                    let mut history = db.rows(sql, params![player, kind]).await?;
                    history.reverse();
                    careers.push(Career { kind, rating, history });
                }
            }
            Ok(careers)
        })
        .await
    }

    pub async fn leaderboard(&self, kind: Kind) -> Result<Vec<Ranked>> {
        self.browse(move |db: Db| async move {
            let sql =
                "SELECT player, name, value, provisional, matches FROM ratings CROSS JOIN players
                       WHERE kind = ?1 AND id = player AND banned = 0 AND account IS NOT NULL
                       AND matches > 0 ORDER BY provisional, value DESC LIMIT 50";
            let rows: Vec<(Uuid, String, f64, bool, u32)> = db.rows(sql, params![kind]).await?;
            let ranked = rows.into_iter().map(|(player, name, value, provisional, matches)| {
                let standing = Standing { value: value.round() as i32, provisional };
                Ranked { player, name, standing, matches }
            });
            Ok(ranked.collect())
        })
        .await
    }
}

pub(super) async fn current(db: &Db, player: Uuid, kind: Kind) -> Result<Rating> {
    let sql = "SELECT value, deviation, volatility, matches, played_at FROM ratings
               WHERE player = ?1 AND kind = ?2";
    let row = db.first(sql, params![player, kind]).await?;
    Ok(row.map_or_else(Rating::default, |(value, deviation, volatility, matches, played_at)| {
        Rating { value, deviation, volatility, matches, played_at }
    }))
}

/// Rates a match, in the transaction that stores its result.
pub(super) async fn apply(db: &Db, id: Uuid, state: &Match) -> Result<()> {
    let winner = state.outcome.and_then(|outcome| outcome.winner);
    let (Some(winner), [Some(first), Some(second)]) = (winner, state.players()) else {
        return Ok(());
    };
    // Locks both players, in the same order everywhere, against their other matches.
    let mut accounts = Vec::new();
    for player in [first.min(second), first.max(second)] {
        let sql = "UPDATE players SET banned = banned WHERE id = ?1 AND account IS NOT NULL";
        accounts.extend((db.execute(sql, params![player]).await? == 1).then_some(player));
    }
    let kind = state.setup.game.kind();
    let (now,) = db.one("SELECT now_ms()", &[]).await?;
    let before = [current(db, first, kind).await?, current(db, second, kind).await?];
    let after = rate(before, winner, now);
    for (seat, player) in [first, second].into_iter().enumerate() {
        // An account that was deleted during the match stays without ratings.
        if accounts.contains(&player) {
            save(db, player, kind, id, before[seat], after[seat]).await?;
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
    let (old, new) = (Standing::from(old), new.rounded());
    let row = params![player, kind, id, matches, old.value, old.provisional, new, played_at];
    db.execute(sql, row).await.map(drop)
}
