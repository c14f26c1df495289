//! Matches and duels: seats, turns, clocks and results.
//!
//! The referee is pure. A [`Match`], a [`Command`] and the time give one [`Event`] or a
//! [`Refusal`], and folding the events gives the match.

mod clock;
mod deadline;
mod decide;
mod duel;
mod event;
mod origin;
#[cfg(test)]
pub mod simulation;
mod state;
#[cfg(test)]
mod tests;
mod wait;

pub use clock::{BadClock, Clocks};
pub use deadline::Moment;
pub use decide::{BadOpening, Command, Refusal};
pub use duel::{Duel, Leg, Place, Score, Showing};
pub use event::{Event, Occupant, Setup};
pub use origin::{Cell, Origin, Purpose};
pub use state::{BrokenLog, Match};
pub use wait::{Attendance, Wait};
