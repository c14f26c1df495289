//! The server: a base, one folder for each feature, and the socket's session and HTTP on top.
//! Each module uses only those before it in the table of `docs/architecture.md`.

pub mod builder;
pub mod classes;
pub mod database;
pub mod inbox;
pub mod lobby;
pub mod matches;
pub mod metrics;
pub mod moderation;
pub mod node;
pub mod players;
pub mod profiles;
pub mod protocol;
mod session;
#[cfg(test)]
mod tests;
pub mod time;
pub mod tournaments;
pub mod training;
pub mod web;
pub mod wiring;
