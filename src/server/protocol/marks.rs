//! Tasks, tries and marks. All three are stored as the JSON that clients see, so a field is never
//! renamed and a new one has a default.

use serde::{Deserialize, Serialize};
use uuid::Uuid;

use crate::rules::{Game, Kind, Move, Seat};
use crate::server::time::Millis;
use crate::solver::Level;

macro_rules! stored {
    ($($item:item)*) => {$(
        #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
        #[cfg_attr(test, derive(ts_rs::TS, schemars::JsonSchema))]
        $item
    )*};
}

stored! {
    #[serde(tag = "kind", rename_all = "snake_case")]
    pub enum Task {
        /// To be won from `seat`.
        Position { game: Game, moves: Vec<Move>, seat: Seat, bot: Level },
        /// To be won against the perfect bot.
        Puzzle { game: Game, moves: Vec<Move>, seat: Seat, difficulty: u8, seed: u32 },
        /// Each of its `steps` is to be solved, or else `only` these.
        Lesson {
            lesson: Kind,
            steps: u8,
            #[serde(default, skip_serializing_if = "Option::is_none")]
            #[cfg_attr(test, ts(optional))]
            only: Option<Vec<u8>>,
        },
    }

    /// A match, or in a lesson one go at one step.
    #[derive(Default)]
    pub struct Try {
        #[serde(rename = "match")]
        pub id: Option<Uuid>,
        /// In a lesson.
        pub step: Option<u8>,
        /// Played from the position: in a lesson all of them, and otherwise those up to a `slip`.
        pub moves: Vec<Move>,
        /// For a step whose goal is `value`.
        pub answer: Option<u64>,
        /// When it ended, or else began, in milliseconds since 1970.
        pub at: Millis,
        /// Null while it is being played.
        pub solved: Option<bool>,
        /// The plies at which a hint was taken.
        pub hints: Vec<u32>,
        pub slip: Option<Slip>,
    }

    /// The first move of a try that gave the win away.
    #[derive(Copy)]
    pub struct Slip {
        /// Its place among all the moves, the opening's too.
        pub ply: u32,
        #[serde(rename = "move")]
        pub made: Move,
    }

    #[derive(Default)]
    pub struct Mark {
        /// Matches begun. In a lesson, one, and one more for each mistake.
        pub tries: u32,
        pub solved: bool,
        /// The try that solved it, from 1, and when.
        pub solved_on: Option<u32>,
        pub solved_at: Option<Millis>,
        /// Whether that was after the due date.
        pub late: bool,
        /// Hints taken until it was solved.
        pub hints: u32,
        /// The earliest, until it was solved.
        pub slip: Option<Slip>,
        /// In a lesson: the steps that are solved, and those in which there was a mistake.
        pub steps: Vec<u8>,
        pub missed_steps: Vec<u8>,
        /// The latest try's match, and whether that is still being played.
        #[serde(rename = "match")]
        pub latest: Option<Uuid>,
        pub playing: bool,
    }
}
