//! The `--database` flag, which several commands share.

use crate::store::{OpenError, Role, Store};

#[derive(clap::Args)]
pub(super) struct Database {
    /// The path of a SQLite file, or a postgres:// URL
    #[arg(long = "database", env = "LASTMOVE_DATABASE", value_name = "PATH_OR_URL", global = true)]
    #[arg(default_value = "lastmove.db", hide_env_values = true)]
    pub location: String,
}

impl Database {
    /// Opens it beside any server that is running.
    pub async fn open(&self) -> Result<Store, OpenError> {
        Store::open(&self.location, Role::Operator, Default::default()).await
    }
}
