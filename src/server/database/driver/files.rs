//! The files of a SQLite database, apart from SQLite itself.

use std::fs::{File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};

use crate::server::database::error::{Error, Result};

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

/// Whether a server has ever run on this file, as none has on a backup.
pub fn is_served(path: &Path) -> bool {
    beside(path, "-lock").exists()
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

pub fn has_log(path: &Path) -> bool {
    beside(path, "-wal").metadata().is_ok_and(|log| log.len() > 0)
}

/// Whether the file is missing, or has no bytes.
pub fn is_blank(path: &Path) -> bool {
    match path.metadata() {
        Ok(about) => about.is_file() && about.len() == 0,
        Err(cause) => cause.kind() == io::ErrorKind::NotFound,
    }
}

/// The real path of a file that exists.
pub fn find(path: &Path) -> Result<PathBuf> {
    let path = dunce::canonicalize(path)?;
    if path.is_dir() { Err(Error::Unusable("it is a folder, not a file".into())) } else { Ok(path) }
}

/// The file holds password hashes.
pub fn private() -> std::fs::OpenOptions {
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.write(true);
    options
}

/// Has a file or folder written out, as firmly as its file system allows.
pub fn sync(file: &File) -> io::Result<()> {
    let synced = file.sync_all();
    // On a Mac that asks for F_FULLFSYNC, which a network share refuses. Some shares also refuse
    // to sync a folder at all.
    #[cfg(unix)]
    let synced = unless_refused(synced, || {
        unless_refused(rustix::fs::fsync(file).map_err(Into::into), || Ok(()))
    });
    synced
}

/// A sync that fails is never tried again, since the second could pass with the data lost.
#[cfg(unix)]
fn unless_refused(
    synced: io::Result<()>,
    instead: impl FnOnce() -> io::Result<()>,
) -> io::Result<()> {
    use rustix::io::Errno;
    let refusals = [Errno::NOTSUP, Errno::OPNOTSUPP, Errno::INVAL, Errno::NOTTY];
    match synced.as_ref().err().and_then(Errno::from_io_error) {
        Some(cause) if refusals.contains(&cause) => instead(),
        _ => synced,
    }
}

#[cfg(all(test, unix))]
mod tests {
    use rustix::io::Errno;

    use super::*;

    #[test]
    fn a_sync_may_be_refused_but_must_not_fail() {
        let (_reader, pipe) = io::pipe().unwrap();
        let pipe = File::from(std::os::fd::OwnedFd::from(pipe));
        assert!(pipe.sync_all().is_err() && sync(&pipe).is_ok());

        let passes = |cause: Errno| unless_refused(Err(cause.into()), || Ok(())).is_ok();
        assert!(passes(Errno::NOTSUP) && !passes(Errno::IO) && !passes(Errno::NOSPC));
    }
}
