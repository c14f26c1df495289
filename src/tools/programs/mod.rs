//! Other people's programs: building and running them, and checking their answers.

pub mod engine;
pub mod exam;
pub mod folder;
pub mod hand_in;
pub mod judging;
mod process;
mod run;
pub mod sandbox;
pub mod source;
mod start;

pub use process::Program;
pub use start::SpawnError;
