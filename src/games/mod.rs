//! The games themselves. Nothing here knows of a server.

pub mod judges;
pub mod rules;
pub mod solver;
