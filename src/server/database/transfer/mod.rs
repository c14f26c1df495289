//! Taking a whole SQLite database elsewhere: to a backup file, back from one, or into PostgreSQL.

mod backup;
mod copy;
mod folder;
mod restore;
mod snapshot;

pub use backup::back_up;
pub use copy::copy;
pub use folder::{Folder, Rotation};
pub use restore::restore;
pub use snapshot::{OnProgress, Snapshot, database_at};
