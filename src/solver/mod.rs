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
mod chart;
mod deal;
pub mod euclid;
mod grundy;
pub mod paint_chain;
mod puzzle;
#[cfg(test)]
mod tests;

pub use analysis::{Analysis, IllegalAt, analyse};
pub(crate) use analysis::{Reasons, Verdict};
pub(crate) use bot::choose;
pub use bot::{Level, UnknownLevel};
pub(crate) use chart::chart;
pub(crate) use deal::deal;
pub(crate) use puzzle::{BadDifficulty, daily_puzzle, puzzle};
#[cfg(test)]
pub(crate) use {chart::Chart, puzzle::Puzzle};

use crate::rules::{Board, Move, Position, Seat};
use paint_chain::{Cut, Rows};

/// The seat that wins with perfect play, or that has won.
pub fn winner(position: &Position) -> Seat {
    let mover_wins = match position.board() {
        Board::Ring(ring) => Rows::of(ring).mover_wins(),
        Board::Piles(piles) => euclid::mover_wins(piles.sizes()),
    };
    if mover_wins { position.mover() } else { position.mover().other() }
}

/// Every move that wins for the seat to move, in ascending order. A lost or finished position has
/// none.
pub fn winning_moves(position: &Position) -> Vec<Move> {
    match position.board() {
        Board::Ring(ring) => Cut::in_order(Rows::of(ring).winning_cuts()),
        Board::Piles(piles) => euclid::winning_multiple(*piles)
            .map(|multiple| Move::Take { multiple })
            .into_iter()
            .collect(),
    }
}
