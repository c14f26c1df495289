//! Ladders, lessons and streaks: what is asked, and what is seen.

use uuid::Uuid;

use super::PuzzleRequest;
use crate::rules::{GameRequest, Kind, Move, Size};
use crate::server::time::Millis;
use crate::solver::Level;

fields! {
    pub struct Climb {
        /// Only its `kind`.
        pub game: GameRequest,
        /// The next if left out. Any below that may be played again.
        pub rung: Option<Size>,
        /// As in `create`.
        pub private: Option<bool>,
        pub key: Option<String>,
    }

    /// Names a `puzzle`, or a `lesson` and a `step`. It is safe to repeat.
    pub struct Solve {
        pub puzzle: Option<PuzzleRequest>,
        pub lesson: Option<Kind>,
        /// From 1.
        pub step: Option<Size>,
        /// Both sides' moves so far, without the opening. The defender's are those that an analysis
        /// hints at.
        pub moves: Option<Vec<Move>>,
        /// For a step whose goal is `value`.
        pub answer: Option<Size>,
        /// The plies at which a hint has been taken.
        pub hints: Option<Vec<u32>>,
        /// True if the `puzzle` was opened as the puzzle of the day. It then counts for that day even
        /// if it is handed in up to 30 days later.
        pub daily: Option<bool>,
        /// With `task`: the lesson task that a step is also done for.
        pub assignment: Option<String>,
        pub task: Option<Size>,
    }

    /// It is safe to repeat.
    pub struct RushAnswers {
        /// Only its `kind`.
        pub game: GameRequest,
        pub seed: u32,
        /// A move for each question that was reached, in order.
        pub answers: Vec<Move>,
    }

    pub struct CarryOver {
        pub streak: Option<Streak>,
        /// Puzzles that have counted for the streak or against it, and those that were solved.
        pub scored: Option<Vec<PuzzleRequest>>,
        pub solved: Option<Vec<PuzzleRequest>>,
        pub lessons: Option<Vec<LessonSteps>>,
    }

    pub struct LessonSteps {
        pub kind: Kind,
        pub steps: Vec<u8>,
    }
}

views! {
    /// What anyone may see of a player's progress.
    pub struct Attainment {
        /// One for each game.
        pub games: Vec<GameProgress>,
        /// The rungs, the lowest first. They are the same in each game.
        pub ladder: Vec<Rung>,
        /// Puzzles in a row that were solved at once, without a hint.
        pub streak: Streak,
        /// Days in a row, by UTC, on which a daily puzzle was solved.
        pub days: Streak,
    }

    pub struct GameProgress {
        pub kind: Kind,
        /// How many rungs have been climbed.
        pub rung: u8,
        /// The lesson's steps that are done, and how many it has.
        pub steps: Vec<u8>,
        pub step_count: u8,
    }

    #[derive(Copy)]
    pub struct Rung {
        pub bot: Level,
        pub difficulty: u8,
    }

    pub struct OwnProgress {
        #[serde(flatten)]
        pub attainment: Attainment,
        /// Ladder matches in play that still count, since no hint has been taken in them.
        pub climbing: Vec<Uuid>,
        /// The last 300 puzzles that were solved, each as `kind/difficulty/seed`.
        pub solved: Vec<String>,
        pub daily: Daily,
        /// One for each game.
        pub rushes: Vec<BestRush>,
    }

    pub struct BestRush {
        pub kind: Kind,
        pub best: u32,
    }

    /// The puzzles and rushes of the day, by the server's clock.
    pub struct Daily {
        pub difficulty: u8,
        pub seed: u32,
        /// Until the next ones.
        pub ends_in_ms: Millis,
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS, schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Streak {
    pub current: u32,
    pub best: u32,
}
