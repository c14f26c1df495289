//! `bot`, `examine`, the examples and the help, through the real binary. The tests that need Python
//! or Node are ignored here, and run by `.ci/examples`.
#![cfg(unix)]

#[path = "../support/mod.rs"]
mod support;

mod bridge;
mod examiner;
mod examples;
mod faults;
mod help;
mod network;
mod puppet;
mod running;
mod tutorial;
