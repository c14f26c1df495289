//! Perfect play: who wins, with which moves, and why.
//!
//! ```
//! use lastmove::rules::{Game, Move, Seat};
//! use lastmove::solver::{winner, winning_moves};
//!
//! let mut position = Game::paint_chain(8, 2)?.start();
//! assert_eq!(winner(&position), Seat::Second);
//! assert_eq!(winning_moves(&position), []);
//!
//! position.play(Move::Paint { start: 0 })?;
//! assert!(winning_moves(&position).contains(&Move::Paint { start: 4 }));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod analysis;
mod bot;
pub(crate) mod cases;
mod chart;
mod deal;
mod dice;
mod difficulty;
pub mod euclid;
mod games;
mod lesson;
pub mod paint_chain;
mod puzzle;
mod question;
mod rush;
pub(crate) mod scenarios;
pub(crate) mod terminal;
#[cfg(test)]
mod tests;

pub(crate) use analysis::Verdict;
pub use analysis::{Analysis, IllegalAt, analyse};
pub(crate) use bot::choose;
pub use bot::{Level, UnknownLevel};
pub(crate) use chart::chart;
pub(crate) use deal::{deal, deal_at, deal_pair, deal_seeded, stand_in};
pub(crate) use difficulty::{BadDifficulty, Difficulty};
pub(crate) use lesson::{LessonStep, PlayedOut, first_slip, lesson, play_out};
pub(crate) use puzzle::{Puzzle, daily_difficulty, daily_puzzle, puzzle};
pub(crate) use question::{Mistake, blunders, mistake};
pub(crate) use rush::{RUSH_LENGTH, rush};
pub(crate) use scenarios::Scenario;
#[cfg(test)]
pub(crate) use {chart::Chart, games::Reasons, lesson::Lesson, question::Question, rush::Rush};

use crate::rules::{Kind, Move, Position, Seat, for_kind, on_board};
use games::Strategy;

/// The seat that wins with perfect play, or that has won.
pub fn winner(position: &Position) -> Seat {
    let mover_wins = on_board!(position.board(), board => board.mover_wins());
    if mover_wins { position.mover() } else { position.mover().other() }
}

/// Every move that wins for the seat to move, in ascending order. A lost or finished position has
/// none.
pub fn winning_moves(position: &Position) -> Vec<Move> {
    on_board!(position.board(), board => board.winning_moves())
}

/// Whether the first player wins each start. Their numbers are positive, and may be past the limits
/// of a match. Long work tells `progress` how much is done, and of what total.
pub(crate) fn first_player_wins(
    kind: Kind,
    starts: &[[u64; 2]],
    progress: impl FnMut(u64, u64),
) -> Vec<bool> {
    for_kind!(kind, B => B::first_player_wins(starts, progress))
}
