//! A snapshot, as a SQLite file of its own.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use rusqlite::OpenFlags;
use rusqlite::backup::{Backup, StepResult};

use super::{OnProgress, Snapshot};
use crate::store::driver::sqlite::{self, beside};
use crate::store::{Error, Result};

const PAGES_PER_STEP: i32 = 1_024;

/// Writes the snapshot to a new file, which appears only once it is verified and on the disk.
/// Returns how many rows it holds.
pub fn back_up(source: &Snapshot, to: &Path, progress: impl OnProgress) -> Result<u64> {
    // SQLite would replay another database's log into the backup.
    if let Some(taken) =
        [to.into(), beside(to, "-wal")].iter().find(|path: &&PathBuf| path.exists())
    {
        return Err(Error::Unusable(format!("{} exists already", taken.display())));
    }
    let draft = Draft(beside(to, &format!(".{:08x}.partial", rand::random::<u32>())));
    create_private(&draft.0)?;
    // Writing is counted as the first half of the work, and verifying as the second.
    let rows = source.tables.iter().map(|table| table.rows).sum();
    write(source, &draft.0, |share| progress((share * rows as f64) as u64, 2 * rows))?;
    verify(source, &draft.0, |verified| progress(rows + verified, 2 * rows))?;
    File::options().write(true).open(&draft.0)?.sync_all()?;

    // Renaming would replace a file that has appeared meanwhile.
    create_private(to)?;
    fs::rename(&draft.0, to)?;
    #[cfg(unix)]
    File::open(to.canonicalize()?.parent().unwrap_or(to))?.sync_all()?;
    Ok(rows)
}

/// An unfinished backup, deleted when dropped.
struct Draft(PathBuf);

impl Drop for Draft {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.0);
    }
}

/// The file holds password hashes.
fn create_private(path: &Path) -> Result<File> {
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    Ok(options.write(true).create_new(true).open(path)?)
}

fn write(source: &Snapshot, path: &Path, progress: impl Fn(f64)) -> Result<()> {
    let mut copy = sqlite::connect(&path.canonicalize()?, OpenFlags::SQLITE_OPEN_READ_WRITE)?;
    let backup = Backup::new(&source.connection, &mut copy)?;
    loop {
        match backup.step(PAGES_PER_STEP)? {
            StepResult::Done => break,
            StepResult::More => {
                let pages = backup.progress();
                progress(1.0 - f64::from(pages.remaining) / f64::from(pages.pagecount));
            }
            _ => return Err(Error::Unusable("another program has locked it".into())),
        }
    }
    drop(backup);
    // Without a write-ahead log it is one file, which can be read from read-only storage.
    Ok(copy.query_row("PRAGMA journal_mode = DELETE", [], |_| Ok(()))?)
}

fn verify(source: &Snapshot, path: &Path, progress: impl Fn(u64)) -> Result<()> {
    let copy = Snapshot::of(path)?;
    let verdict: String =
        copy.connection.query_row("PRAGMA integrity_check(1)", [], |row| row.get(0))?;
    if verdict != "ok" {
        return Err(Error::Damaged(verdict));
    }
    let mut verified = 0;
    for table in &source.tables {
        let copied = copy.scan(table, |_| {
            verified += 1;
            progress(verified);
            Ok(())
        })?;
        copied.require(&source.scan(table, |_| Ok(()))?, table)?;
    }
    Ok(())
}
