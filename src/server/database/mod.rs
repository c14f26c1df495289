//! SQLite and PostgreSQL behind one interface: group commit, migrations, backups, and publishing
//! what a commit changed. Each feature keeps its own queries.
//!
//! A query is written once, against [`Db`], and its rows are read by name. There are two drivers,
//! and not one library that wraps both, so that a whole SQLite batch runs in one visit to its
//! connection's thread and a PostgreSQL batch is pipelined.
//!
//! SQLite runs in WAL mode with full sync, with one writer and a few readers. Commits and the pulse
//! have connections of their own, and only two long reads run at once, so browsing cannot hold up
//! play. Only [`Role::Server`] creates or migrates a database.
//!
//! Readers tolerate what they do not know, since a newer node may have written it: extra columns,
//! bytes after an event's last field, and unknown games, topics and chores.

mod bill;
mod changes;
mod driver;
mod error;
mod handle;
mod health;
mod id;
mod location;
mod migrate;
mod opening;
mod polling;
mod receipt;
mod transfer;
mod upkeep;

pub use bill::{Bill, Turn, Turns, on_behalf_of};
pub(crate) use driver::params;
#[cfg(any(test, fuzzing))]
pub use driver::postgres::hosts_in;
pub use driver::postgres::trusting;
pub use driver::{Db, Job, Json, Lane, Lock, Role, Row, Topic, Value};
pub use error::{Error, Result, with_timeout};
pub use handle::Database;
pub use id::{birth_of, first_at, new_id};
pub use location::{OpenError, is_url, place_of};
pub use transfer::{Folder, OnProgress, Rotation, Snapshot, back_up, copy, database_at, restore};
pub use upkeep::Footprint;
#[cfg(test)]
pub use {driver::Engine, id::system_time};
