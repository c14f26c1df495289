//! The two drivers behind one interface, and group commit. Nothing here knows a table of ours.

mod checkpoint;
mod commit;
mod either;
pub mod files;
mod job;
pub mod postgres;
mod role;
mod sql;
pub mod sqlite;
pub mod sqlite_query;
pub mod stamp;
mod thread;
pub mod traces;
mod value;

pub use commit::{Committer, Lane};
pub use either::Driver;
pub use files::{beside, is_served};
pub use job::{Answering, AnyJob, Job, untyped};
pub use postgres::{Connection, Postgres};
pub use role::Role;
pub use sql::{Cause, Change, Db, Engine, Lock, Notes, Topic};
pub use sqlite::Sqlite;
pub(crate) use value::params;
pub use value::{Json, Row, Value};
