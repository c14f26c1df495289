//! The commands that run people's programs, the examples and the help, through the real binary. The
//! tests that need Python, Node or other compilers are ignored here, and run by `.ci/examples`.
#![cfg(unix)]

#[path = "../support/mod.rs"]
mod support;

mod bridge;
mod examiner;
mod examples;
mod faults;
mod hand_ins;
mod help;
mod judge;
mod league;
mod network;
mod puppet;
mod resident;
mod running;
mod sandbox;
mod starting;
mod tournament;
mod tutorial;
