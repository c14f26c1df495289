//! `lastmove backup`.

use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Context;

use super::database::{Database, progress_bar};
use crate::store::{Snapshot, back_up};

/// Copy a SQLite database to a new file and verify it; the server may be running
#[derive(clap::Args)]
#[command(after_help = "Example:\n  lastmove backup --database lastmove.db monday.db")]
pub(super) struct Args {
    /// The file to write, which must not exist
    file: PathBuf,

    #[command(flatten)]
    database: Database,
}

pub(super) fn run(Args { file, database }: Args) -> anyhow::Result<ExitCode> {
    let source = Snapshot::open(&database.location)?;
    let rows = back_up(&source, &file, progress_bar("Backing up"))
        .with_context(|| format!("cannot back up to {}", file.display()))?;
    writeln!(std::io::stdout(), "Saved and verified {rows} rows in {}", file.display())?;
    Ok(ExitCode::SUCCESS)
}
