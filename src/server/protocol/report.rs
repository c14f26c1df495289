//! What a teacher reads of a class's work: its commonest slips, and the term's marks.

use uuid::Uuid;

use super::AssignmentView;
use crate::rules::{Game, Move};
use crate::solver::Mistake;

views! {
    pub struct MistakesView {
        pub assignment: Uuid,
        /// For each task, the commonest first: up to 20, and the commonest of any other `mistake`.
        pub tasks: Vec<Vec<CommonSlip>>,
    }

    pub struct CommonSlip {
        pub game: Game,
        /// The line that led to it, from the start.
        pub moves: Vec<Move>,
        #[serde(rename = "move")]
        pub made: Move,
        /// How many first slipped there.
        pub pupils: u32,
        pub mistake: Mistake,
        /// How many first slipped in that way, anywhere in the task or in the lesson's step.
        pub alike: u32,
        /// A move that wins.
        pub best: Move,
        /// In a lesson.
        pub step: Option<u8>,
    }

    pub struct Gradebook {
        pub class: Uuid,
        /// The oldest first.
        pub assignments: Vec<GradebookColumn>,
        /// By name.
        pub pupils: Vec<GradebookRow>,
    }

    pub struct GradebookColumn {
        pub assignment: Uuid,
        pub title: String,
        /// Milliseconds since 1970.
        pub due_at: Option<i64>,
        pub task_count: u32,
    }

    pub struct GradebookRow {
        pub id: Uuid,
        pub name: String,
        /// How many tasks, for each assignment.
        pub solved: Vec<u32>,
    }

    pub struct PupilWork {
        pub pupil: Uuid,
        pub name: String,
        /// The newest first, each with the pupil's `marks`.
        pub assignments: Vec<AssignmentView>,
    }
}
