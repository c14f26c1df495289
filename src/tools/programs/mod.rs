//! Other people's programs: finding, building and running them, and checking their answers.

pub mod building;
pub mod command;
pub mod engine;
pub mod exam;
pub mod hand_ins;
pub mod judging;
pub mod limits;
mod meter;
mod process;
mod run;
pub mod sandbox;
mod start;

pub use meter::TIME_IS;
pub use process::Program;
pub use start::SpawnError;
