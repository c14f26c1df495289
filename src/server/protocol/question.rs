//! A question that a teacher puts to a class.

use uuid::Uuid;

use crate::rules::{Game, GameRequest, Move, Position};

fields! {
    pub struct AskClass {
        pub class: String,
        /// A complete one.
        pub game: GameRequest,
        pub moves: Option<Vec<Move>>,
        /// As in `create`.
        pub key: Option<String>,
    }

    pub struct AnswerQuestion {
        pub question: String,
        #[serde(rename = "move")]
        pub made: Move,
    }

    pub struct AboutQuestion {
        pub question: String,
    }
}

views! {
    pub struct QuestionView {
        pub question: Uuid,
        pub class: Uuid,
        pub game: Game,
        pub moves: Vec<Move>,
        pub position: Position,
        pub stage: QuestionStage,
        /// From 1. Asking a `counted` question's position again is its next vote.
        pub round: u32,
        /// For the teacher: how many pupils have answered.
        pub answered: Option<u32>,
        /// A pupil's own.
        pub answer: Option<Move>,
        /// The commonest first. The teacher gets them once it is `counted`, and pupils once it is
        /// `revealed`.
        #[serde(skip_serializing_if = "Option::is_none")]
        #[cfg_attr(test, ts(optional))]
        pub votes: Option<Vec<Vote>>,
        /// With `votes`: those of the round before.
        pub earlier: Vec<Vote>,
        /// Empty until it is `revealed`.
        pub winning_moves: Vec<Move>,
    }

    #[derive(Copy, Eq, PartialOrd, Ord, serde::Deserialize)]
    #[serde(rename_all = "snake_case")]
    pub enum QuestionStage {
        /// Only now may pupils answer.
        Voting,
        Counted,
        Revealed,
    }

    pub struct Vote {
        #[serde(rename = "move")]
        pub made: Move,
        pub count: u32,
        pub wins: bool,
    }
}
