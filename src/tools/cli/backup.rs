//! `lastmove backup`.

use std::io::Write;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, ensure};

use super::database::{Database, only_a_file, progress_bar};
use crate::server::database::{Folder, Rotation, Snapshot, back_up};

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

    /// Then delete this database's oldest dated backups in the folder, leaving this many
    #[arg(long, value_name = "N")]
    keep: Option<NonZeroUsize>,

    #[command(flatten)]
    database: Database,
}

pub(super) fn run(Args { to, keep, database }: Args) -> anyhow::Result<ExitCode> {
    let (folder, is_folder) =
        (Folder { path: &to, database: database.location.as_ref() }, to.is_dir());
    ensure!(
        is_folder || keep.is_none(),
        "--keep needs a folder that exists; make {} first",
        to.display()
    );
    let source = Snapshot::open(&database.location)?;
    let progress = progress_bar("Backing up");
    let file = match is_folder {
        true => folder.add(&source, progress),
        false => back_up(&source, &to, progress).map(|()| to.clone()),
    };
    let file = file.with_context(|| format!("cannot back up to {}", to.display()))?;

    let (rows, identity) = (source.rows(), source.database());
    if let Err(cause) = source.note_backup() {
        super::note(&format!("the backup is whole, but its time was not recorded: {cause}"));
    }
    // Before anything is printed, since a closed output ends the command.
    let rotation = keep.map(|keep| folder.rotate(identity, &file, keep.get())).transpose();
    writeln!(std::io::stdout(), "Saved and verified {rows} rows in {}", file.display())?;
    let rotation =
        rotation.with_context(|| format!("cannot delete old backups in {}", to.display()))?;
    let Some(Rotation { deleted, strangers }) = rotation else { return Ok(ExitCode::SUCCESS) };
    for old in deleted {
        writeln!(std::io::stdout(), "Deleted {}", old.display())?;
    }
    if strangers > 0 {
        super::note(&format!(
            "backups left because they are another database's, or cannot be read: {strangers}"
        ));
    }
    Ok(ExitCode::SUCCESS)
}
