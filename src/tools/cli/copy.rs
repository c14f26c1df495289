//! `lastmove copy`.

use std::io::Write;
use std::process::ExitCode;

use anyhow::ensure;

use super::database::progress_bar;
use crate::server::database;
use crate::server::database::{Snapshot, place_of};
use crate::server::matches::backfill_summaries;

/// Copy a SQLite database into an empty PostgreSQL one and verify it
#[derive(clap::Args)]
#[command(after_help = "Example:
  lastmove copy --from lastmove.db --to postgres://lastmove@db/lastmove")]
pub(super) struct Args {
    /// The SQLite file, which is left as it is
    #[arg(long, value_name = "PATH")]
    from: String,

    /// The postgres:// URL of an empty database
    #[arg(long, value_name = "URL", env = "LASTMOVE_DATABASE", hide_env_values = true)]
    to: String,
}

pub(super) fn run(Args { from, to }: Args) -> anyhow::Result<ExitCode> {
    ensure!(
        database::is_url(&to),
        "--to takes a postgres:// URL; for a file, use `lastmove backup`"
    );
    ensure!(!database::is_url(&from), "--from takes the path of a SQLite file");
    let source = Snapshot::open(&from)?;
    if source.has_server() {
        let warning = "a server is running on it, and what it stores from now on is not copied";
        let _ = writeln!(std::io::stderr(), "warning: {from}: {warning}");
    }
    let rows = super::runtime::on_every_core()?.block_on(database::copy(
        source,
        &to,
        backfill_summaries,
        progress_bar("Copying"),
    ))?;
    writeln!(std::io::stdout(), "Copied and verified {rows} rows in {}", place_of(&to))?;
    Ok(ExitCode::SUCCESS)
}
