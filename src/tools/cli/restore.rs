//! `lastmove restore`.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, ensure};

use super::database::{Database, only_a_file, progress_bar};
use crate::server::database::{Folder, Snapshot, database_at, is_url, restore};

/// Put a backup in the place of a SQLite database, keeping what was there; stop the server first
#[derive(clap::Args)]
#[command(after_help = "Examples:
  lastmove restore monday.db
  lastmove restore /var/backups/lastmove --database /var/lib/lastmove/lastmove.db")]
#[command(mut_arg("location", only_a_file))]
pub(super) struct Args {
    /// A file from `lastmove backup`, or a folder, for this database's newest dated backup in it
    backup: PathBuf,

    #[command(flatten)]
    database: Database,
}

pub(super) fn run(Args { mut backup, database }: Args) -> anyhow::Result<ExitCode> {
    let to = database.location;
    ensure!(
        !is_url(&to),
        "restore replaces a SQLite file; for PostgreSQL, use pg_restore on a dump, or \
         `lastmove copy` on a SQLite backup"
    );
    let replaced = database_at(Path::new(&to));
    if backup.is_dir() {
        let newest = Folder { path: &backup, database: to.as_ref() }.newest(replaced);
        backup = newest.with_context(|| format!("cannot restore from {}", backup.display()))?;
    }
    let source = Snapshot::open(&backup.to_string_lossy())?;
    let kept = restore(&source, Path::new(&to), progress_bar("Restoring"))
        .with_context(|| format!("cannot restore {} to {to}", backup.display()))?;
    if replaced.is_some_and(|replaced| replaced != source.database()) {
        super::note(&format!("the backup is of another database than the one that was at {to}"));
    }
    let (rows, mut output) = (source.rows(), std::io::stdout());
    writeln!(output, "Restored and verified {rows} rows from {} in {to}", backup.display())?;
    match kept {
        Some(kept) => writeln!(output, "What was there is kept as {}", kept.display())?,
        None if replaced.is_some() => writeln!(output, "The database there had been lost")?,
        None => writeln!(output, "There was no database there; --database names another place")?,
    }
    Ok(ExitCode::SUCCESS)
}
