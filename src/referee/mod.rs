//! Matches, duels and tournaments: seats, turns, clocks, results and rating changes; and what
//! results add up to, in marks and progress.
//!
//! The referee is pure. A [`Match`], a [`Command`] and the time give one [`Event`] or a
//! [`Refusal`], and folding the events gives the match.

mod clock;
mod deadline;
mod decide;
mod duel;
mod event;
pub mod marks;
mod origin;
pub mod progress;
mod rating;
#[cfg(test)]
pub mod simulation;
mod state;
#[cfg(test)]
mod tests;
pub mod tournament;
mod wait;

pub use clock::{BadClock, Clocks, Millis, Now, TimeControl};
pub use deadline::Moment;
pub use decide::{BadOpening, Command, Refusal};
pub use duel::{Duel, Leg, Place, Score, Showing, WonBy};
pub use event::{Cause, Event, Occupant, Outcome, Reason, Setup};
pub use origin::{Cell, Origin, Purpose};
pub use rating::{Rating, rate};
pub use state::{BrokenLog, Match, Status};
pub use wait::{Attendance, Wait};
