//! How hard a deal or a puzzle is.

use crate::catalogue::{Sentence, say};

const HARDEST: u8 = 5;

/// The number of decisions that the best defence forces on the winner.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Difficulty(u8);

impl Difficulty {
    pub fn new(decisions: u64) -> Result<Self, BadDifficulty> {
        let decisions = u8::try_from(decisions).ok();
        decisions.filter(|own| (1..=HARDEST).contains(own)).map(Self).ok_or(BadDifficulty)
    }

    pub fn decisions(self) -> u8 {
        self.0
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}", self.sentence())]
pub(crate) struct BadDifficulty;

impl BadDifficulty {
    pub fn sentence(&self) -> Sentence {
        say!("error.bad_difficulty", most = u32::from(HARDEST))
    }
}
