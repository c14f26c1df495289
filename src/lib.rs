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
mod classes;
mod cli;
mod contests;
#[cfg(any(test, fuzzing))]
#[doc(hidden)]
pub mod fuzzing;
mod judges;
mod lobby;
mod matches;
mod metrics;
mod node;
mod players;
mod programs;
mod protocol;
mod referee;
mod remote;
pub mod rules;
mod server;
mod services;
mod session;
pub mod solver;
mod spreadsheet;
mod store;
mod study;
mod text;
mod web;

#[doc(hidden)]
pub use cli::run_cli;
pub use server::{Server, ServerBuilder, StartError};
