//! A snapshot, as a SQLite file of its own.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use rusqlite::OpenFlags;
use rusqlite::config::DbConfig;

use super::{Fingerprint, OnProgress, Snapshot, Table};
use crate::store::driver::files::beside;
use crate::store::driver::{params, sqlite};
use crate::store::{Error, Result};

/// The first version of the schema that has `backed_up_at`.
const NOTES_BACKUPS: i64 = 9;

/// Writes the snapshot to a new file, which appears only once it is verified and on the disk.
pub fn back_up(source: &Snapshot, to: &Path, progress: impl OnProgress) -> Result<()> {
    // SQLite would replay another database's log into the backup.
    if let Some(taken) =
        [to.into(), beside(to, "-wal")].iter().find(|path: &&PathBuf| path.exists())
    {
        return Err(Error::Unusable(format!("{} exists already", taken.display())));
    }
    let draft = Draft::write(source, to, progress)?;
    // Renaming would replace a file that has appeared meanwhile.
    create_private(to)?;
    draft.publish(to)
}

impl Snapshot {
    /// Records in the database that it has been backed up as of this snapshot.
    pub fn note_backup(self) -> Result<()> {
        if self.version >= NOTES_BACKUPS {
            self.connection.execute_batch("COMMIT; PRAGMA query_only = OFF")?;
            let sql = "UPDATE service SET backed_up_at = ?1";
            sqlite::execute(&self.connection, sql, params![self.taken_at])?;
        }
        Ok(())
    }
}

/// A copy that does not have its name yet, deleted when dropped.
pub(super) struct Draft(pub PathBuf);

impl Draft {
    /// A verified copy on the disk, beside the place that it is meant for.
    pub fn write(source: &Snapshot, to: &Path, progress: impl OnProgress) -> Result<Self> {
        let draft = Self(beside(to, &format!(".{:08x}.partial", rand::random::<u32>())));
        create_private(&draft.0)?;
        let sql = "PRAGMA integrity_check(1)";
        let verdict: String = source.connection.query_row(sql, [], |row| row.get(0))?;
        if verdict != "ok" {
            return Err(Error::Damaged(verdict));
        }
        // Each row is written, and then read back.
        let (total, mut done) = (2 * source.rows(), 0);
        let mut step = || {
            done += 1;
            progress(done, total);
        };
        let originals = write(source, &draft.0, &mut step)?;
        let copy = Snapshot::of(&draft.0)?;
        for (table, original) in source.tables.iter().zip(originals) {
            let copied = copy.scan(table, |_| {
                step();
                Ok(())
            });
            copied?.require(&original, table)?;
        }
        drop(copy);
        File::options().write(true).open(&draft.0)?.sync_all()?;
        Ok(draft)
    }

    pub fn publish(self, to: &Path) -> Result<()> {
        fs::rename(&self.0, to)?;
        #[cfg(unix)]
        File::open(to.canonicalize()?.parent().unwrap_or(to))?.sync_all()?;
        Ok(())
    }
}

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

/// Copies rows and not pages, which may hold deleted text. `VACUUM INTO` would too, but cannot run
/// in the snapshot's transaction. Returns each table's fingerprint.
fn write(source: &Snapshot, path: &Path, mut step: impl FnMut()) -> Result<Vec<Fingerprint>> {
    let copy = sqlite::connect(&path.canonicalize()?, OpenFlags::SQLITE_OPEN_READ_WRITE)?;
    // Without a write-ahead log it is one file, which can be read from read-only storage.
    copy.execute_batch(sqlite::PAGES)?;
    copy.execute_batch("PRAGMA journal_mode = OFF; PRAGMA cache_size = -65536; BEGIN")?;
    let sql =
        "SELECT sql FROM sqlite_schema WHERE name NOT GLOB 'sqlite_*' ORDER BY type <> 'table'";
    for part in sqlite::query(&source.connection, sql, &[])? {
        copy.execute_batch(&part.get::<String>("sql")?)?;
    }
    copy.set_db_config(DbConfig::SQLITE_DBCONFIG_ENABLE_TRIGGER, false)?;
    let fill = |table: &Table| {
        let places = vec!["?"; source.connection.prepare(&table.select())?.column_count()];
        let Table { name, columns, .. } = table;
        let sql = format!("INSERT INTO {name} ({columns}) VALUES ({})", places.join(", "));
        source.scan(table, |row| sqlite::execute(&copy, &sql, &row).map(|_| step()))
    };
    let fingerprints = source.tables.iter().map(fill).collect::<Result<_>>()?;
    copy.execute_batch("COMMIT")?;
    Ok(fingerprints)
}
