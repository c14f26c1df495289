//! Other people's programs: running them, and examining their answers.

pub mod engine;
pub mod exam;
mod process;

pub use process::Program;
