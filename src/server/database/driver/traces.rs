//! What shows that a path has held a served database, so that its loss is not taken for a first
//! start.

use std::fs;
use std::path::{Path, PathBuf};

use uuid::Uuid;

use super::files::{beside, has_log, is_blank};
use crate::server::database::error::Error;

/// Hidden, and named so that `rm lastmove.db*` leaves it. It holds the database's identity.
fn marker(path: &Path) -> PathBuf {
    let mut name = std::ffi::OsString::from(".");
    name.extend([path.file_name().unwrap_or_default(), ".id".as_ref()]);
    path.with_file_name(name)
}

pub fn mark(path: &Path, database: Uuid) {
    if marked(path) != Some(database)
        && let Err(cause) = fs::write(marker(path), format!("{database}\n"))
    {
        tracing::warn!(%cause, "cannot write {}", marker(path).display());
    }
}

/// The database that was last served at this path.
pub fn marked(path: &Path) -> Option<Uuid> {
    fs::read_to_string(marker(path)).ok()?.trim().parse().ok()
}

/// Versions before the marker left only their lock file, which lies where a link leads.
pub fn of(path: &Path) -> Vec<PathBuf> {
    let real = path.read_link().map_or(path.into(), |target| path.with_file_name(target));
    let mut traces = vec![marker(path), beside(&real, "-lock")];
    // SQLite would delete a log that it finds alone.
    if is_blank(path) && has_log(&real) {
        traces.push(beside(&real, "-wal"));
    }
    traces.retain(|trace| trace.exists());
    traces
}

/// Why a server does not start on a file that is missing or empty.
pub fn loss(path: &Path, traces: &[PathBuf]) -> Error {
    let state = if path.exists() { "empty" } else { "missing" };
    let traces = Vec::from_iter(traces.iter().map(|trace| trace.display().to_string()));
    Error::Unusable(format!(
        "the file is {state}, but there has been a database here. If it was moved, put it back. \
         To bring back a backup, run `lastmove restore BACKUP --database {}`. To start afresh on \
         purpose, delete {}",
        path.display(),
        traces.join(" and "),
    ))
}
