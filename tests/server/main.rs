//! The server, as its clients and its operator meet it.

#[path = "../support/mod.rs"]
mod support;

mod playing;
