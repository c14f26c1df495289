//! Other people's programs: running them, examining their answers, and the files that they read.

pub mod engine;
pub mod exam;
pub mod judges;
mod process;
pub mod text;

pub use process::Program;
