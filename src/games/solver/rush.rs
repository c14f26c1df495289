//! A rush: questions that grow harder, to be answered against the clock.
//!
//! Links carry a rush's seed, so a seed must give the same questions for ever.

use serde::Serialize;

use super::Scenario;
use super::dice::Dice;
use super::games::Dealer;
use super::question::Question;
use crate::rules::{Game, Kind, Move, for_kind};

/// More than one a second.
pub(crate) const RUSH_LENGTH: usize = 200;
const MOST_MISTAKES: usize = 3;

/// The questions of one rush.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS, schemars::JsonSchema))]
pub(crate) struct Rush {
    /// With the game's kind, it gives these questions again, in any version.
    pub seed: u32,
    /// The easiest first.
    pub questions: Vec<Question>,
}

pub(crate) fn rush(kind: Kind, seed: u32) -> Rush {
    let starts = for_kind!(kind, B => B::rush(RUSH_LENGTH, &mut Dice::new(seed.into())));
    let question = |(numbers, moves)| {
        let game = Game::from_numbers(kind, numbers).expect("questions are within the limits");
        Scenario::new(game, moves).into()
    };
    Rush { seed, questions: starts.into_iter().map(question).collect() }
}

impl Rush {
    /// The right answers before the third wrong one.
    pub fn score(&self, answers: &[Move]) -> u32 {
        let marks = self.questions.iter().zip(answers);
        let (mut right, mut wrong) = (0, 0);
        for is_right in marks.map(|(asked, answer)| asked.winning_moves.contains(answer)) {
            right += u32::from(is_right && wrong < MOST_MISTAKES);
            wrong += usize::from(!is_right);
        }
        right
    }
}
