//! Putting a backup in a SQLite database's place.

use std::fs;
use std::path::{Path, PathBuf};

use super::backup::Draft;
use super::snapshot::{OnProgress, Snapshot};
use crate::server::database::driver::{beside, files};
use crate::server::database::error::{Error, Result};
use crate::server::database::migrate;

/// A database's files. The log goes first: SQLite deletes one that it finds alone.
const PARTS: [&str; 4] = ["-wal", "-shm", "-journal", ""];

/// Nothing is moved until a verified copy of the backup is on the disk. Returns the new name of the
/// database that was there, which keeps its log beside it.
pub fn restore(backup: &Snapshot, to: &Path, progress: impl OnProgress) -> Result<Option<PathBuf>> {
    let to = &dunce::canonicalize(to).or_else(|_| std::path::absolute(to))?;
    let refuse = |reason: &str| Err(Error::Unusable(reason.into()));
    if backup.label.version > migrate::LATEST {
        return Err(Error::Newer);
    } else if to.is_dir() {
        return refuse("the database is a folder, not a file");
    } else if *to == backup.path {
        return refuse("the backup is the database itself");
    } else if files::has_server(to) {
        return refuse("a server is running on it; stop the server first");
    } else if backup.has_server() {
        return refuse("a server is running on the backup; use `lastmove backup` on it first");
    }
    let _lock = files::lock_out_servers(to)?;
    #[cfg(unix)]
    hand_over(&beside(to, "-lock"), to)?;
    let draft = Draft::write(backup, to, 0, progress)?;
    #[cfg(unix)]
    hand_over(&draft.0, to)?;

    let aside = beside(to, &format!(".replaced-{}", backup.date()?));
    let kept = to.exists().then(|| aside.clone());
    for part in PARTS.into_iter().filter(|part| beside(to, part).exists()) {
        fs::rename(beside(to, part), beside(&aside, part))?;
    }
    draft.publish(to)?;
    Ok(kept)
}

/// What root makes must be open to the server, which owns the old database or else its folder.
#[cfg(unix)]
fn hand_over(file: &Path, database: &Path) -> Result<()> {
    use std::os::unix::fs::{MetadataExt, lchown};

    if rustix::process::geteuid().is_root() {
        let owner = database.metadata().or_else(|_| database.with_file_name(".").metadata())?;
        lchown(file, Some(owner.uid()), Some(owner.gid()))?;
    }
    Ok(())
}
