//! The server: a base, one folder for each feature, and the socket's session and HTTP on top.
//! Each module uses only those that are declared before it.

pub mod time;

pub mod metrics;

pub mod protocol;

pub mod database;

pub mod node;

pub mod players;

pub mod matches;

pub mod inbox;

pub mod training;

pub mod profiles;

pub mod classes;

pub mod tournaments;

pub mod lobby;

pub mod moderation;

pub mod wiring;

mod session;

pub mod web;

pub mod builder;

#[cfg(test)]
mod tests;
