//! `lastmove backup`.

use std::io::Write;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, ensure};

use super::database::{Database, only_a_file, progress_bar};
use crate::store::{Folder, Snapshot, back_up};

/// Copy a SQLite database to a new file and verify it; the server may be running
#[derive(clap::Args)]
#[command(after_help = "Examples:
  lastmove backup --database lastmove.db monday.db
  lastmove backup /var/backups/lastmove --keep 14")]
#[command(mut_arg("location", only_a_file))]
pub(super) struct Args {
    /// The file to write, which must not exist, or an existing folder to write a dated file in
    #[arg(value_name = "FILE_OR_FOLDER")]
    to: PathBuf,

    /// Then delete the folder's oldest dated backups, leaving this many
    #[arg(long, value_name = "N")]
    keep: Option<NonZeroUsize>,

    #[command(flatten)]
    database: Database,
}

pub(super) fn run(Args { to, keep, database }: Args) -> anyhow::Result<ExitCode> {
    let (folder, is_folder) = (Folder(&to), to.is_dir());
    ensure!(
        is_folder || keep.is_none(),
        "--keep needs a folder that exists; make {} first",
        to.display()
    );
    let source = Snapshot::open(&database.location)?;
    let file = if is_folder { folder.place_for(&source)? } else { to.clone() };
    back_up(&source, &file, progress_bar("Backing up"))
        .with_context(|| format!("cannot back up to {}", file.display()))?;

    let rows = source.rows();
    if let Err(cause) = source.note_backup() {
        super::note(&format!("the backup is whole, but its time was not recorded: {cause}"));
    }
    // Before anything is printed, since a closed output ends the command.
    let deleted = keep.map_or(Ok(Vec::new()), |keep| folder.rotate(&file, keep.get()));
    writeln!(std::io::stdout(), "Saved and verified {rows} rows in {}", file.display())?;
    for old in deleted.with_context(|| format!("cannot delete old backups in {}", to.display()))? {
        writeln!(std::io::stdout(), "Deleted {}", old.display())?;
    }
    Ok(ExitCode::SUCCESS)
}
