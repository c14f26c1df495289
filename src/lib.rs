//! Two solved games, Paint Chain and Euclid: their [`rules`], a [`solver`] and a server to play
//! them on.
//!
//! ```
//! use lastmove::rules::{Game, Move, Seat};
//! use lastmove::solver;
//!
//! let position = Game::euclid([25, 7])?.start();
//! assert_eq!(solver::winner(&position), Seat::First);
//! assert_eq!(solver::winning_moves(&position), [Move::Take { multiple: 2 }]);
//! # Ok::<(), lastmove::rules::BadGame>(())
//! ```

mod catalogue;
#[cfg(any(test, fuzzing))]
#[doc(hidden)]
pub mod fuzzing;
mod games;
mod server;
mod spreadsheet;
mod text;
mod tools;

pub use games::{rules, solver};
pub use server::builder::{Server, ServerBuilder, StartError};
#[doc(hidden)]
pub use tools::cli::run_cli;
