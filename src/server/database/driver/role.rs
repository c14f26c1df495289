//! What a process may do to a database as it opens it.

/// Who is opening the database.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// Creates and migrates it if need be, and keeps other servers off a SQLite file.
    Server,
    /// Works beside a running server, on a database that is up to date, and never changes its format.
    Operator,
}
