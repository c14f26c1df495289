//! The rules of both games: starts, positions, legal moves and the end.
//!
//! [`Seat::First`] moves first, whoever makes the last move wins, and there are no draws. A
//! [`Game`] is always a valid start and a [`Position`] is always reachable from one.
//!
//! ```
//! use lastmove::rules::{Game, Move, Seat};
//!
//! let mut position = Game::paint_chain(8, 3)?.start();
//! position.play(Move::Paint { start: 7 })?;
//! assert!(position.check(Move::Paint { start: 1 }).is_err());
//! position.play(Move::Paint { start: 3 })?;
//! assert_eq!(serde_json::to_string(&position)?, r#"{"ring":"00.111.0"}"#);
//! assert_eq!(position.winner(), Some(Seat::Second));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub mod euclid;
mod games;
mod illegal;
pub mod paint_chain;
mod position;
mod request;
mod seat;
mod start;
#[cfg(test)]
mod tests;

pub use games::{BadGame, Board, Kind, Move};
pub(crate) use games::{GameRequest, for_kind, on_board};
pub use illegal::Illegal;
pub use position::Position;
pub(crate) use request::{BadStart, Size, StartChoice};
pub use seat::Seat;
pub use start::{Game, UnknownKind};

/// A match is aborted at this many moves, which only Euclid played in small steps can reach.
pub(crate) const MAX_MOVES: usize = 2_000;
