//! The HTTP routes' queries and bodies.
//!
//! | route | answer |
//! |---|---|
//! | `GET api/matches/{id}` | a `match` message; `?download` makes it an attachment |
//! | `GET api/matches?`[`MatchQuery`] | [`MatchPage`](super::MatchPage) |
//! | `GET api/duels/{id}` | [`DuelView`](super::DuelView) |
//! | `GET api/tournaments?`[`TournamentQuery`] | [`TournamentPage`](super::TournamentPage) |
//! | `GET api/tournaments/{id or code}?cursor=` | a `tournament` message |
//! | `GET api/tournaments/{id}/duels?`[`DuelQuery`] | [`DuelPage`](super::DuelPage) |
//! | `GET api/tournaments/{id}/highlights` | [`Highlights`](super::Highlights) |
//! | `GET api/tournaments/{id}/standings.csv`, or `.xlsx` | a spreadsheet |
//! | `GET api/players/{id or account name}` | [`Profile`] |
//! | `GET api/leaderboard/{kind}` | [`Leaderboard`] |
//! | `GET api/site` | [`SiteDetails`](super::SiteDetails) |
//! | `GET api/deal/{kind}?`[`DealQuery`] | [`Deal`] |
//! | `POST api/analyse` with [`AnalyseRequest`] | the solver's `Analysis` |
//! | `GET api/puzzles/{kind}?`[`PuzzleQuery`], `GET api/puzzles/{kind}/daily` | its `Puzzle` |
//! | `GET api/rush/{kind}?`[`RushQuery`] | its `Rush` |
//! | `GET api/lessons/{kind}` | its `Lesson` |
//! | `GET api/charts/{kind}` | its `Chart` |
//! | `GET api/problems` | [`ExerciseList`](super::ExerciseList) |
//! | `GET api/problems/{name}/input.txt` | an input file |
//! | `POST api/problems/{name}/check` with [`CheckRequest`](super::CheckRequest) | [`CheckedOutput`](super::CheckedOutput) |

use serde::Deserialize;
use uuid::Uuid;

use super::{Attainment, Order, Player, ShownRating, Status};
use crate::rules::{Game, GameRequest, Kind, Move};

/// Filters for the list of public matches.
#[derive(Deserialize)]
pub struct MatchQuery {
    pub status: Option<Status>,
    /// Only this player's.
    pub player: Option<String>,
    /// Only those whose seats were both filled, or only the others.
    pub started: Option<bool>,
    pub order: Option<Order>,
    pub cursor: Option<String>,
    /// 20 unless given, and at most 100.
    pub limit: Option<u32>,
}

/// Filters for the list of public tournaments.
#[derive(Deserialize)]
pub struct TournamentQuery {
    pub status: Option<Status>,
    pub cursor: Option<String>,
}

#[derive(Deserialize)]
pub struct DuelQuery {
    /// Only this entrant's.
    pub player: Option<Uuid>,
    pub cursor: Option<Uuid>,
}

#[derive(Deserialize)]
pub struct DealQuery {
    pub difficulty: Option<u64>,
}

#[derive(Deserialize)]
pub struct RushQuery {
    /// Drawn at random unless given.
    pub seed: Option<u32>,
}

#[derive(Deserialize)]
pub struct PuzzleQuery {
    pub difficulty: u8,
    /// Drawn at random unless given.
    pub seed: Option<u32>,
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS, schemars::JsonSchema), ts(optional_fields))]
#[serde(deny_unknown_fields)]
pub struct AnalyseRequest {
    pub game: GameRequest,
    pub moves: Option<Vec<Move>>,
}

views! {
    /// A dealt start, to look at before choosing a seat.
    pub struct Deal {
        pub game: Game,
        /// The opening moves, to give to `create`. Left out unless a `difficulty` was asked for.
        #[serde(skip_serializing_if = "Option::is_none")]
        #[cfg_attr(test, ts(optional))]
        pub moves: Option<Vec<Move>>,
    }

    pub struct Profile {
        pub player: Player,
        /// Milliseconds since 1970.
        pub created_at: i64,
        /// One for each game that the player has played rated.
        pub ratings: Vec<GameRating>,
        pub progress: Attainment,
        /// True if they are banned or deleted.
        #[serde(default, skip_serializing_if = "super::is_false")]
        pub gone: bool,
    }

    pub struct GameRating {
        pub kind: Kind,
        pub rating: ShownRating,
        /// Rated matches played.
        pub matches: u32,
        /// The rating after each of the latest 200, oldest first.
        pub history: Vec<RatingPoint>,
    }

    pub struct RatingPoint {
        /// Null for a private match.
        #[serde(rename = "match")]
        pub id: Option<Uuid>,
        /// Milliseconds since 1970.
        pub at: i64,
        pub value: i32,
    }

    /// The best 50 in one game: established ratings, then provisional ones.
    pub struct Leaderboard {
        pub kind: Kind,
        pub leaders: Vec<Leader>,
    }

    pub struct Leader {
        pub player: Player,
        pub rating: ShownRating,
        /// Rated matches played.
        pub matches: u32,
    }
}
