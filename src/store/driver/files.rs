//! The files of a SQLite database, apart from SQLite itself.

use std::fs::{File, TryLockError};
use std::io::Read;
use std::path::{Path, PathBuf};

use crate::store::{Error, Result};

/// A file of its own, since closing any handle on the database would drop SQLite's locks on it.
pub fn lock_out_servers(path: &Path) -> Result<File> {
    let locked =
        File::create(beside(path, "-lock")).map_err(TryLockError::Error).and_then(|file| {
            file.try_lock()?;
            Ok(file)
        });
    locked.map_err(|cause| match cause {
        TryLockError::WouldBlock => {
            Error::Unusable("it is locked by another Lastmove server".into())
        }
        TryLockError::Error(cause) => {
            Error::Unusable(format!("its folder is not writable: {cause}"))
        }
    })
}

pub fn has_server(path: &Path) -> bool {
    let is_held = |lock: File| matches!(lock.try_lock_shared(), Err(TryLockError::WouldBlock));
    File::open(beside(path, "-lock")).is_ok_and(is_held)
}

/// What tells the file at this path from another that takes its place.
pub fn identity(path: &Path) -> Option<u64> {
    let metadata = path.metadata().ok()?;
    #[cfg(unix)]
    return Some(std::os::unix::fs::MetadataExt::ino(&metadata));
    // Elsewhere an open file cannot be deleted.
    #[cfg(not(unix))]
    return metadata.is_file().then_some(0);
}

/// The path with more on the end of its name.
pub fn beside(path: &Path, suffix: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(suffix);
    name.into()
}

/// Refuses a backup that lies beside another database's write-ahead log, which SQLite would replay
/// into it. A backup's header says that it has no such log, and a served file's that it has.
/// Call it before this process opens the database.
pub fn refuse_blend(path: &Path) -> Result<()> {
    let log = beside(path, "-wal");
    let mut header = [0; 20];
    if log.metadata().is_ok_and(|log| log.len() > 0)
        && File::open(path).and_then(|mut file| file.read_exact(&mut header)).is_ok()
        && header.starts_with(b"SQLite format 3\0")
        && header[18..] == [1, 1]
    {
        return Err(Error::Unusable(format!(
            "it is a backup, and {} is left from the database that it replaced; together they \
             would be corrupt. Run `lastmove restore BACKUP`, or move that log away",
            log.display()
        )));
    }
    Ok(())
}
