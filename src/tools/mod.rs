//! The tools: running other people's programs, a client of the protocol, and the command line.

pub mod cli;
mod programs;
mod remote;
