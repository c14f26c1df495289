//! Ties a write-ahead log to its database's file, which SQLite does not: it would replay the log
//! of a crashed server into any copy that had been put in the file's place, and corrupt it.
//!
//! The first write after a checkpoint sets `user_version` to a new stamp. Its high half repeats the
//! low half of the stamp that the file has, and its low half is random. So the file's own stamp is
//! always the log's, or the one before.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use rusqlite::{Connection, OpenFlags};

use super::checkpoint;
use super::files::{beside, has_log};
use crate::server::database::error::{Error, Result};

/// The file's stamp, if the file holds all that the log does. It is asked before a write begins.
pub struct Due {
    stamp: u32,
    changes: u64,
}

pub fn due(connection: &Connection) -> Result<Option<Due>> {
    let stamp = read(connection)?;
    // Asked after that, since another process may have stamped it meanwhile.
    let (_, uncopied) = checkpoint::measure(connection)?;
    Ok((uncopied == 0).then(|| Due { stamp, changes: connection.total_changes() }))
}

impl Due {
    /// Just before the commit. A transaction that has changed nothing still needs no room.
    pub fn renew(self, connection: &Connection) -> Result<()> {
        if connection.total_changes() != self.changes && read(connection)? == self.stamp {
            let stamp = self.stamp << 16 | rand::random_range(1..=0xffff);
            connection.execute_batch(&format!("PRAGMA user_version = {}", stamp.cast_signed()))?;
        }
        Ok(())
    }
}

fn read(connection: &Connection) -> Result<u32> {
    Ok(connection.query_row("PRAGMA user_version", [], |row| row.get::<_, i32>(0))?.cast_unsigned())
}

/// Refuses a file that lies beside a log that is not its own, and changes neither. Call it when no
/// other process is serving the database, and before this one opens it.
pub fn refuse_blend(path: &Path) -> Result<()> {
    let mut header = [0; 64];
    if !has_log(path)
        || File::open(path).and_then(|mut file| file.read_exact(&mut header)).is_err()
        || !header.starts_with(b"SQLite format 3\0")
    {
        return Ok(());
    }
    // A backup's header says that it has no log at all.
    let is_backup = header[18..20] == [1, 1];
    let own = u32::from_be_bytes([header[60], header[61], header[62], header[63]]);
    let is_foreign = || {
        let through_log =
            read(&Connection::open_with_flags(path, OpenFlags::SQLITE_OPEN_READ_ONLY)?)?;
        Result::<_>::Ok(through_log != own && through_log >> 16 != own & 0xffff)
    };
    // Whatever keeps it from being read is told when it is opened.
    if is_backup || is_foreign().unwrap_or(false) {
        return Err(Error::Unusable(format!(
            "it is a copy, and {} is left from the database that it replaced; together they \
             would be corrupt. Run `lastmove restore BACKUP`, or move that log away",
            beside(path, "-wal").display()
        )));
    }
    Ok(())
}
