//! Copying SQLite's write-ahead log into its database without holding up commits.
//!
//! Left to itself, SQLite copies and syncs the whole log inside some commit. Here another thread
//! does that while commits go on. They add to the log meanwhile, so the writer copies the last few
//! pages itself, after which the log begins again.

use std::fs::File;
use std::path::Path;
use std::sync::{Arc, OnceLock};
use std::thread::{Builder, JoinHandle};

use rusqlite::{Connection, OpenFlags};

use crate::server::database::error::Result;

/// In pages. Copying rarely writes much less, since the same pages change again and again.
const LONG: i64 = 4_000;
/// So many that the writer copies them all, however long that takes.
const TOO_LONG: i64 = 3 * LONG;
/// So few that the writer copies them in about the time of a commit.
const FEW: i64 = 300;

/// The pages in the log, and how many of them the database lacks. Both are -1 without a log.
pub fn measure(connection: &Connection) -> Result<(i64, i64)> {
    let mut ask = connection.prepare_cached("PRAGMA wal_checkpoint(NOOP)")?;
    let (pages, copied): (i64, i64) = ask.query_row([], |row| Ok((row.get(1)?, row.get(2)?)))?;
    Ok((pages, if pages < 0 { -1 } else { pages - copied }))
}

pub fn copy(connection: &Connection) -> Result<()> {
    Ok(connection.query_row("PRAGMA wal_checkpoint(PASSIVE)", [], |_| Ok(()))?)
}

type Connect = fn(&Path, OpenFlags) -> Result<Connection>;

pub struct Checkpoints {
    path: Arc<Path>,
    connect: Connect,
    /// Never closed while the database is open, since that would drop this process's locks on it.
    file: Arc<OnceLock<File>>,
    pass: Option<JoinHandle<()>>,
    /// The length of the log when the last pass began.
    tried_at: i64,
}

/// A read of the log as it was before a commit. It keeps a pass from copying that commit, and so
/// from emptying the log between a write's look at its [stamp](super::stamp) and its beginning.
pub struct Pin(Connection);

pub enum Step {
    None,
    /// The database may have all of the log, which the write would then begin again.
    Copied,
    /// A pass should follow the write.
    Pass(Pin),
}

impl Checkpoints {
    pub fn new(path: Arc<Path>, connect: Connect) -> Self {
        Self { path, connect, file: Arc::default(), pass: None, tried_at: 0 }
    }

    /// Before a write. `is_alone` says that no more connections can be opened.
    pub fn prepare(&mut self, writer: &Connection, is_alone: bool) -> Result<Step> {
        let (pages, uncopied) = measure(writer)?;
        if uncopied == 0 {
            self.tried_at = 0;
            return Ok(Step::Copied);
        }
        if pages < LONG {
            self.tried_at = 0;
        }
        let is_passing = self.pass.as_ref().is_some_and(|pass| !pass.is_finished());
        if pages < LONG || (is_passing && pages < TOO_LONG) {
            return Ok(Step::None);
        }
        self.wait();
        if uncopied <= FEW || pages >= TOO_LONG || is_alone {
            // The log serves as it is, so a failure is no reason to refuse the write.
            let _ = copy(writer);
            return Ok(Step::Copied);
        } else if pages > self.tried_at + FEW {
            // A long read, such as a backup's, can keep every pass from getting anywhere.
            self.tried_at = pages;
            return Ok(self.pin().map_or(Step::None, Step::Pass));
        }
        Ok(Step::None)
    }

    fn pin(&self) -> Result<Pin> {
        let reader = (self.connect)(&self.path, OpenFlags::SQLITE_OPEN_READ_ONLY)?;
        reader.execute_batch("BEGIN")?;
        reader.query_row("PRAGMA user_version", [], |_| Ok(()))?;
        Ok(Pin(reader))
    }

    /// After the write that [`Checkpoints::prepare`] gave the pin for.
    pub fn begin_pass(&mut self, writer: &Connection, Pin(reader): Pin) {
        if !measure(writer).is_ok_and(|(pages, _)| pages > self.tried_at) {
            return;
        }
        let (path, file, connect) = (self.path.clone(), self.file.clone(), self.connect);
        let pass = move || -> Result<()> {
            let copier = connect(&path, OpenFlags::SQLITE_OPEN_READ_WRITE)?;
            copy(&copier)?;
            drop(reader);
            // SQLite syncs the database only once it has copied all of the log.
            if file.get().is_none() {
                let _ = file.set(File::options().write(true).open(&path)?);
            }
            Ok(file.get().map_or(Ok(()), File::sync_data)?)
        };
        let report = |cause| tracing::debug!(%cause, "the log is left for the writer to copy");
        let thread = Builder::new().name("checkpoint".into());
        self.pass = thread.spawn(move || pass().unwrap_or_else(report)).ok();
    }

    pub fn wait(&mut self) {
        let _ = self.pass.take().map(JoinHandle::join);
    }
}

impl Drop for Checkpoints {
    fn drop(&mut self) {
        self.wait();
    }
}
