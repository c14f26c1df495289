//! What the commands that open a database share.

use crate::server::database::{OnProgress, OpenError, Role};
use crate::server::moderation::ModerationStore;
use crate::server::wiring::open_store;

#[derive(clap::Args)]
pub(super) struct Database {
    /// The path of a SQLite file, or a postgres:// URL or psql's name=value words
    #[arg(long = "database", env = "LASTMOVE_DATABASE", value_name = "PATH_OR_URL", global = true)]
    #[arg(default_value = "lastmove.db", hide_env_values = true)]
    pub location: String,
}

/// For the commands that refuse PostgreSQL.
pub(super) fn only_a_file(location: clap::Arg) -> clap::Arg {
    location.value_name("PATH").help("The path of a SQLite file")
}

impl Database {
    /// Opens it beside any server that is running.
    pub async fn open(&self) -> Result<ModerationStore, OpenError> {
        open_store(&self.location, Role::Operator, Default::default()).await
    }
}

/// Shows on a terminal how far a pass over the whole database is. The bar goes when dropped.
pub(super) fn progress_bar(doing: &'static str) -> impl OnProgress {
    let bar = super::progress::bar("{msg} {wide_bar} {percent}% in {elapsed}").with_message(doing);
    move |done, total| {
        if bar.length().is_none() {
            bar.set_length(total);
        }
        bar.set_position(done);
    }
}
