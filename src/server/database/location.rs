//! Where a database is, and how to say so without its password.

use super::driver::postgres;
use super::error::Error;

/// Whether this names a server, by a URL or by `name=value` words, and not a SQLite file. A mistyped
/// one must not become the name of a file.
pub fn is_url(location: &str) -> bool {
    location.contains("://")
        || location.starts_with("postgres:")
        || location.split_once('=').is_some_and(|(name, _)| postgres::is_name(name.trim()))
}

/// For a message: a file's path, or a server's hosts. Nothing is shown of what cannot be parsed.
pub fn place_of(location: &str) -> String {
    match is_url(location) {
        true => postgres::hosts_in(location).unwrap_or("***".into()),
        false => location.into(),
    }
}

#[derive(Debug, thiserror::Error)]
#[error("cannot use the database {place}: {cause}")]
pub struct OpenError {
    /// Without any password.
    place: String,
    cause: Error,
}

impl OpenError {
    pub fn new(location: &str, cause: Error) -> Self {
        Self { place: place_of(location), cause }
    }
}
