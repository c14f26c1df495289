//! Puzzles: won positions whose difficulty is the number of decisions in them.
//!
//! Links carry a puzzle's seed, so a seed must give the same puzzle for ever. Nothing here may
//! change what is drawn from [`Dice`], or in which order.

use serde::Serialize;

use super::dice::Dice;
use super::games::Dealer;
use super::{BadDifficulty, Difficulty, Scenario};
use crate::rules::{Game, Kind, Move, Position, Seat, for_kind};

/// The daily puzzle's difficulty, from Monday to Sunday.
const WEEK: [u8; 7] = [2, 2, 3, 3, 3, 4, 4];

/// A won position, to be played to the end against the perfect bot.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS, schemars::JsonSchema))]
pub(crate) struct Puzzle {
    /// The start, to give to `create`.
    pub game: Game,
    /// The opening moves that reach the puzzle, to give to `create`. There may be none.
    pub moves: Vec<Move>,
    /// The position after them.
    pub position: Position,
    /// The solver's seat, which is to move and can win.
    pub seat: Seat,
    /// How many decisions the best defence makes the solver get right, from 1 to 5.
    pub difficulty: u8,
    /// With the game's kind and the difficulty, it gives this puzzle again, in any version.
    pub seed: u32,
}

pub(crate) fn puzzle(kind: Kind, difficulty: u8, seed: u32) -> Result<Puzzle, BadDifficulty> {
    Difficulty::new(difficulty.into()).map(|_| compose(kind, difficulty, seed))
}

/// The same puzzle for everyone on a day. They grow harder through the week.
pub(crate) fn daily_puzzle(kind: Kind, days_since_epoch: u32) -> Puzzle {
    compose(kind, daily_difficulty(days_since_epoch), days_since_epoch)
}

pub(crate) fn daily_difficulty(days_since_epoch: u32) -> u8 {
    // 1 January 1970 was a Thursday.
    WEEK[(days_since_epoch as usize % 7 + 3) % 7]
}

fn compose(kind: Kind, difficulty: u8, seed: u32) -> Puzzle {
    let mut dice = Dice::new(u64::from(difficulty) << 32 | u64::from(seed));
    let (numbers, moves) = for_kind!(kind, B => B::puzzle(difficulty, &mut dice));
    let game = Game::from_numbers(kind, numbers).expect("puzzles are far within the limits");
    let Scenario { game, moves, position } = Scenario::new(game, moves);
    Puzzle { game, moves, seat: position.mover(), position, difficulty, seed }
}
