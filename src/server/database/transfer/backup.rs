//! A snapshot, as a SQLite file of its own.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use rusqlite::config::DbConfig;
use rusqlite::{Connection, OpenFlags};

use super::snapshot::{Fingerprint, Label, OnProgress, Snapshot, Table, digest_of};
use crate::server::database::driver::{beside, files, params, sqlite, sqlite_query, stamp};
use crate::server::database::error::{Error, Result};

/// The first version of the schema that has `backed_up_at`.
const NOTES_BACKUPS: i64 = 9;

/// Writes the snapshot to a new file, which appears only once it is verified and on the disk.
pub fn back_up(source: &Snapshot, to: &Path, progress: impl OnProgress) -> Result<()> {
    back_up_after(source, to, 0, progress)
}

/// The same, for a backup that `follows` the one with this place in its folder.
pub fn back_up_after(
    source: &Snapshot,
    to: &Path,
    follows: i64,
    progress: impl OnProgress,
) -> Result<()> {
    // SQLite would replay another database's log into the backup.
    if let Some(taken) =
        [to.into(), beside(to, "-wal")].iter().find(|path: &&PathBuf| path.exists())
    {
        return Err(Error::Unusable(format!("{} exists already", taken.display())));
    }
    let draft = Draft::write(source, to, follows, progress)?;
    // Renaming would replace a file that has appeared meanwhile.
    create_private(to)?;
    draft.publish(to)
}

impl Snapshot {
    /// Records in a server's database that it has been backed up as of this snapshot. Any other
    /// file, such as an old backup, stays as it is.
    pub fn note_backup(self) -> Result<()> {
        let Self { connection, label, path, taken_at, .. } = self;
        if label.version >= NOTES_BACKUPS && files::is_served(&path) {
            connection.execute_batch("COMMIT; PRAGMA query_only = OFF")?;
            let due = stamp::due(&connection)?;
            connection.execute_batch("BEGIN IMMEDIATE")?;
            sqlite_query::execute(
                &connection,
                "UPDATE service SET backed_up_at = ?1",
                params![taken_at],
            )?;
            due.map_or(Ok(()), |due| due.renew(&connection))?;
            connection.execute_batch("COMMIT")?;
        }
        Ok(())
    }
}

/// A copy that does not have its name yet, deleted when dropped.
pub struct Draft(pub PathBuf);

impl Draft {
    /// A verified copy on the disk, beside the place that it is meant for.
    pub fn write(
        source: &Snapshot,
        to: &Path,
        follows: i64,
        progress: impl OnProgress,
    ) -> Result<Self> {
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
        if source.label.version >= Label::ORDERS_BACKUPS {
            let sql = "UPDATE service SET backup_follows = ?1, backup_source = ?2";
            sqlite_query::execute(
                &connect(&draft.0)?,
                sql,
                params![follows, digest_of(&source.path)],
            )?;
        }
        files::sync(&File::options().write(true).open(&draft.0)?)?;
        Ok(draft)
    }

    pub fn publish(self, to: &Path) -> Result<()> {
        fs::rename(&self.0, to)?;
        #[cfg(unix)]
        files::sync(&File::open(dunce::canonicalize(to)?.parent().unwrap_or(to))?)?;
        Ok(())
    }
}

impl Drop for Draft {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.0);
    }
}

fn create_private(path: &Path) -> Result<File> {
    Ok(files::private().create_new(true).open(path)?)
}

/// Without a write-ahead log a draft is one file, which can be read from read-only storage. It is
/// synced once, when it is whole.
fn connect(draft: &Path) -> Result<Connection> {
    let connection =
        sqlite::connect(&dunce::canonicalize(draft)?, OpenFlags::SQLITE_OPEN_READ_WRITE)?;
    connection.execute_batch(sqlite::PAGES)?;
    connection.execute_batch("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF")?;
    Ok(connection)
}

/// Copies rows and not pages, which may hold deleted text. `VACUUM INTO` would too, but cannot run
/// in the snapshot's transaction. Returns each table's fingerprint.
fn write(source: &Snapshot, path: &Path, mut step: impl FnMut()) -> Result<Vec<Fingerprint>> {
    let copy = connect(path)?;
    copy.execute_batch("PRAGMA cache_size = -65536; BEGIN")?;
    let sql =
        "SELECT sql FROM sqlite_schema WHERE name NOT GLOB 'sqlite_*' ORDER BY type <> 'table'";
    for part in sqlite_query::query(&source.connection, sql, &[])? {
        copy.execute_batch(&part.get::<String>("sql")?)?;
    }
    copy.set_db_config(DbConfig::SQLITE_DBCONFIG_ENABLE_TRIGGER, false)?;
    let fill = |table: &Table| {
        let places = vec!["?"; source.connection.prepare(&table.select())?.column_count()];
        let Table { name, columns, .. } = table;
        let sql = format!("INSERT INTO {name} ({columns}) VALUES ({})", places.join(", "));
        source.scan(table, |row| sqlite_query::execute(&copy, &sql, &row).map(|_| step()))
    };
    let fingerprints = source.tables.iter().map(fill).collect::<Result<_>>()?;
    copy.execute_batch("COMMIT")?;
    Ok(fingerprints)
}
