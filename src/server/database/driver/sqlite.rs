//! SQLite: one writer and a few readers. A whole job runs in one visit to its connection's thread.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::{Arc, OnceLock, Weak};
use std::time::Duration;

use futures_util::FutureExt;
use parking_lot::Mutex;
use rusqlite::config::DbConfig;
use rusqlite::functions::FunctionFlags;

use rusqlite::{Connection, ErrorCode, OpenFlags};
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use super::checkpoint::{self, Checkpoints, Step};
use super::files::{has_server, identity, lock_out_servers};
use super::job::Job;
use super::sql::Engine;
use super::thread::{Shared, Thread};

use super::role::Role;
use super::sqlite_query::execute;
use super::{files, stamp, traces};
use crate::server::database::error::{Error, Result};
use crate::server::database::id::system_time;

const READERS: usize = 3;
const BUSY_WAIT: Duration = Duration::from_secs(2);
/// How long moves may wait for reads to end, so that the log can be emptied.
const READERS_WAIT: Duration = Duration::from_millis(20);
/// A move rewrites a whole page, so small pages write much less; the size applies only to a new
/// database. Whatever is deleted is overwritten with zeros.
pub const PAGES: &str = "PRAGMA page_size = 2048; PRAGMA secure_delete = ON";
/// Any query opens the write-ahead log and its index.
const OPEN_LOG: &str = "SELECT 1 FROM sqlite_schema WHERE false";
const EMPTY: &str = "it is empty, and so not a Lastmove database";

type EveryReader = Arc<Mutex<Vec<Weak<Mutex<Connection>>>>>;

#[derive(Clone)]
pub struct Sqlite {
    // Readers come first so that they close first: only the writer can tidy the log away.
    readers: Arc<Readers>,
    every_reader: EveryReader,
    writer: Arc<Thread>,
    checkpoints: Arc<Mutex<Checkpoints>>,

    path: Arc<Path>,
    identity: Option<u64>,
    /// Whether the connections are [`connect_alone`]'s.
    is_alone: Arc<AtomicBool>,
    server_lock: Arc<OnceLock<File>>,
    /// How many rows the writer had changed at the last [`Sqlite::checkpoint_if_idle`].
    changes_seen: Arc<AtomicU64>,
}

struct Readers {
    threads: Vec<Thread>,
    /// Places in `threads`.
    idle: Arc<Mutex<Vec<usize>>>,
    permits: Arc<Semaphore>,
}

impl Readers {
    /// Opens them all now, so that reading goes on when descriptors run out.
    fn open(path: &Path, count: usize, is_alone: bool, all: &EveryReader) -> Result<Arc<Self>> {
        let open = |_| Thread::start(open_reader(path, is_alone)?);
        let threads: Vec<_> =
            (0..count).map(open).collect::<Result<_>>().map_err(in_plain_words)?;
        all.lock().extend(threads.iter().map(|thread| Arc::downgrade(&thread.connection)));
        let idle = Arc::new(Vec::from_iter(0..count).into());
        Ok(Arc::new(Self { threads, idle, permits: Arc::new(Semaphore::new(count)) }))
    }
}

/// A reader that is taken until its job ends, even by a panic.
struct Lent {
    place: usize,
    idle: Arc<Mutex<Vec<usize>>>,
    _permit: Option<OwnedSemaphorePermit>,
}

impl Drop for Lent {
    fn drop(&mut self) {
        self.idle.lock().push(self.place);
    }
}

impl Sqlite {
    pub fn open(path: &Path, role: Role) -> Result<Self> {
        let opened = match role {
            Role::Server => open_to_serve(path),
            Role::Operator => files::find(path).and_then(|path| {
                let (connection, is_alone) = connect_as_found(&path)?;
                Ok((path, None, connection, is_alone))
            }),
        };
        let (path, lock, writer, is_alone) = opened.map_err(in_plain_words)?;
        write_safely(&writer)?;
        let every_reader = Arc::default();
        Ok(Self {
            readers: Readers::open(&path, READERS, is_alone, &every_reader)?,
            every_reader,
            writer: Arc::new(Thread::start(writer)?),
            checkpoints: Arc::new(Checkpoints::new(path.as_path().into(), connect).into()),
            identity: identity(&path),
            path: path.into(),
            is_alone: Arc::new(is_alone.into()),
            server_lock: Arc::new(lock.map_or_else(OnceLock::new, OnceLock::from)),
            changes_seen: Arc::default(),
        })
    }

    /// Keeps other servers off, if opening did not.
    pub fn claim(&self) -> Result<()> {
        if self.server_lock.get().is_none() {
            let _ = self.server_lock.set(lock_out_servers(&self.path)?);
        }
        Ok(())
    }

    /// The same database, with a reader of its own.
    pub fn reserve(&self) -> Result<Self> {
        let readers =
            Readers::open(&self.path, 1, self.is_alone.load(Relaxed), &self.every_reader)?;
        Ok(Self { readers, ..self.clone() })
    }

    pub async fn read<T: Send + 'static>(&self, job: impl Job<T>) -> Result<T> {
        let Readers { threads, idle, permits } = &*self.readers;
        let _permit = permits.clone().acquire_owned().await.ok();
        let place = idle.lock().pop().expect("there is a reader for each permit");
        let lent = Lent { place, idle: idle.clone(), _permit };
        let read = move |reader: &Shared| {
            let _lent = lent;
            in_transaction(reader, "BEGIN", None, job)
        };
        threads[place].run(read).await
    }

    pub async fn transact<T: Send + 'static>(&self, job: impl Job<T>) -> Result<T> {
        let (checkpoints, is_alone) = (self.checkpoints.clone(), self.is_alone.load(Relaxed));
        let write = move |writer: &Shared| {
            let step = checkpoints.lock().prepare(&writer.lock(), is_alone)?;
            let due = if let Step::Copied = step { stamp::due(&writer.lock())? } else { None };
            let value = in_transaction(writer, "BEGIN IMMEDIATE", due, job)?;
            if let Step::Pass(pin) = step {
                checkpoints.lock().begin_pass(&writer.lock(), pin);
            }
            Ok(value)
        };
        self.writer.run(write).await
    }

    /// SQLite would go on writing to a file that no restart could find.
    pub fn check_file(&self) -> Result<()> {
        let is_there = identity(&self.path) == self.identity;
        is_there.then_some(()).ok_or(Error::Unusable("its file has been moved or deleted".into()))
    }

    /// Moves all that is in the log into the database, and cuts the log to nothing. False if a long
    /// read, such as a backup's, is in the way.
    pub async fn empty_log(&self) -> Result<bool> {
        let checkpoints = self.checkpoints.clone();
        let empty = move |writer: &Shared| {
            checkpoints.lock().wait();
            empty_log(&writer.lock())
        };
        self.writer.run(empty).await
    }

    /// Copies the log into the database if nothing has been written since the last call. On a quiet
    /// server, the file alone would otherwise be weeks behind.
    pub async fn checkpoint_if_idle(&self) -> Result<()> {
        let seen = self.changes_seen.clone();
        let checkpoint = move |writer: &Shared| {
            let writer = writer.lock();
            if seen.swap(writer.total_changes(), Relaxed) == writer.total_changes() {
                checkpoint::copy(&writer)?;
            }
            Ok(())
        };
        self.writer.run(checkpoint).await
    }

    pub async fn vacuum(&self) -> Result<()> {
        let checkpoints = self.checkpoints.clone();
        let vacuum = move |writer: &Shared| {
            checkpoints.lock().wait();
            let writer = writer.lock();
            let rewritten = writer.execute_batch("VACUUM");
            // Even after a failure, the log may be as large as the database.
            let emptied = empty_log(&writer);
            Ok(rewritten?).and(emptied.map(drop))
        };
        self.writer.run(vacuum).await
    }

    /// After a start on a full disk, lets other processes in again if there is room by now.
    pub async fn share_again(&self) -> Result<()> {
        if !self.is_alone.load(Relaxed) {
            return Ok(());
        }
        let Self { every_reader, path, is_alone, .. } = self.clone();
        let reopen = move |writer: &Shared| {
            let readers = Vec::from_iter(every_reader.lock().iter().filter_map(Weak::upgrade));
            let mut readers = Vec::from_iter(readers.iter().map(|reader| reader.lock()));
            if readers.iter().any(|reader| !reader.is_autocommit()) {
                return Ok(());
            }
            // The lock goes only with the last connection.
            let mut writer = writer.lock();
            for connection in readers.iter_mut().chain([&mut writer]) {
                **connection = Connection::open_in_memory()?;
            }
            let still_alone;
            (*writer, still_alone) = connect_first(&path)?;
            use_log(&writer)?;
            write_safely(&writer)?;
            for reader in &mut readers {
                **reader = open_reader(&path, still_alone)?;
            }
            is_alone.store(still_alone, Relaxed);
            Ok(())
        };
        self.writer.run(reopen).await
    }
}

fn empty_log(writer: &Connection) -> Result<bool> {
    writer.busy_timeout(READERS_WAIT)?;
    let is_busy =
        writer.query_row("PRAGMA wal_checkpoint(TRUNCATE)", [], |row| row.get::<_, bool>(0));
    writer.busy_timeout(BUSY_WAIT)?;
    Ok(!is_busy?)
}

fn in_transaction<T>(
    connection: &Shared,
    begin: &str,
    stamp: Option<stamp::Due>,
    job: impl Job<T>,
) -> Result<T> {
    /// Ends the transaction after an error or a panic, unless SQLite already has.
    struct RollBack<'a>(&'a Shared);
    impl Drop for RollBack<'_> {
        fn drop(&mut self) {
            let connection = self.0.lock();
            if !connection.is_autocommit() {
                let _ = connection.execute_batch("ROLLBACK");
            }
        }
    }

    let _guard = RollBack(connection);
    execute(&connection.lock(), begin, &[])?;
    let finished = job(Engine::Sqlite(connection.clone()).into()).now_or_never();
    let value = finished.expect("a job awaits only its own statements")?;
    stamp.map_or(Ok(()), |due| due.renew(&connection.lock()))?;
    execute(&connection.lock(), "COMMIT", &[])?;
    Ok(value)
}

pub fn connect(path: &Path, flags: OpenFlags) -> Result<Connection> {
    prepare(Connection::open_with_flags(path, flags | OpenFlags::SQLITE_OPEN_NO_MUTEX)?)
}

/// Keeps the log's index in this process's memory, and so locks other processes out. A read-only
/// connection would not take that lock.
fn connect_alone(path: &Path) -> Result<Connection> {
    let flags = OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_NO_MUTEX;
    prepare(Connection::open_with_flags_and_vfs(path, flags, "unix-excl")?)
}

/// A process's first connection, and whether it is alone. Even reading needs the log's index, for
/// whose file a full disk has no room.
fn connect_first(path: &Path) -> Result<(Connection, bool)> {
    let shared = connect(path, OpenFlags::SQLITE_OPEN_READ_WRITE)?;
    match shared.execute_batch(OPEN_LOG).map_err(Error::from) {
        Err(Error::DiskFull) => drop(shared),
        opened => return opened.map(|()| (shared, false)),
    }
    Ok((connect_alone(path).map_err(|_| Error::DiskFull)?, true))
}

fn prepare(connection: Connection) -> Result<Connection> {
    connection.busy_timeout(BUSY_WAIT)?;
    connection.set_prepared_statement_cache_capacity(64);
    // Otherwise a statement is compiled again whenever its LIMIT is bound.
    connection.set_db_config(DbConfig::SQLITE_DBCONFIG_ENABLE_QPSG, true)?;
    connection
        .create_scalar_function("now_ms", 0, FunctionFlags::SQLITE_UTF8, |_| Ok(system_time()))?;
    Ok(connection)
}

/// Gives the real path, the lock if it is taken yet, the connection, and whether that is alone.
fn open_to_serve(given: &Path) -> Result<(PathBuf, Option<File>, Connection, bool)> {
    let traces = traces::of(given);
    if files::is_blank(given) {
        if !traces.is_empty() {
            return Err(traces::loss(given, &traces));
        }
        // SQLite's own message does not say why a file cannot be made.
        files::private().create(true).open(given)?;
    }
    let path = files::find(given)?;
    // The lock's file is a trace, so a first start makes it only once the database is whole.
    let lock = files::is_served(&path).then(|| lock_out_servers(&path)).transpose()?;
    stamp::refuse_blend(&path)?;
    let (connection, is_alone) = connect_first(&path)?;
    if is_empty(&connection)? {
        if !traces.is_empty() {
            return Err(traces::loss(given, &traces));
        }
        let place = given.display();
        tracing::info!("there is no database at {place}, so a new SQLite file is made");
    }
    use_log(&connection)?;
    Ok((path, lock, connection, is_alone))
}

/// As [`connect_first`], to a database that must be ours, and whose files reading will not change.
pub fn connect_as_found(path: &Path) -> Result<(Connection, bool)> {
    // SQLite's own message does not say why a file cannot be read.
    if File::open(path)?.metadata()?.len() == 0 {
        return Err(Error::Unusable(EMPTY.into()));
    }
    let is_crashed = files::has_log(path) && !has_server(path);
    if is_crashed {
        stamp::refuse_blend(path)?;
    }
    // A read-only connection could not tidy away the write-ahead log that it makes.
    let (connection, is_alone) = connect_first(path)?;
    connection.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, is_crashed)?;
    if is_empty(&connection)? {
        return Err(Error::Unusable(EMPTY.into()));
    }
    Ok((connection, is_alone))
}

/// Refuses another program's database.
fn is_empty(connection: &Connection) -> Result<bool> {
    let sql = "SELECT max(name = 'lastmove_migrations') FROM sqlite_schema";
    match connection.query_row(sql, [], |row| row.get::<_, Option<bool>>(0))? {
        Some(false) => Err(Error::Unusable(
            "it holds another program's tables, and is not a Lastmove database".into(),
        )),
        is_ours => Ok(is_ours.is_none()),
    }
}

/// Changes the file, so only a server does it.
fn use_log(writer: &Connection) -> Result<()> {
    writer.execute_batch(PAGES)?;
    let mode: String = writer.query_row("PRAGMA journal_mode = WAL", [], |row| row.get(0))?;
    if mode != "wal" {
        return Err(Error::Unusable("its file system cannot hold a write-ahead log".into()));
    }
    Ok(())
}

/// [`Checkpoints`] empties the log. macOS needs fullfsync for a sync to reach the disk.
fn write_safely(writer: &Connection) -> Result<()> {
    Ok(writer.execute_batch(
        "PRAGMA secure_delete = ON; PRAGMA wal_autocheckpoint = 0; PRAGMA synchronous = FULL;
         PRAGMA fullfsync = ON; PRAGMA journal_size_limit = 67108864",
    )?)
}

fn open_reader(path: &Path, is_alone: bool) -> Result<Connection> {
    let connection = match is_alone {
        true => connect_alone(path)?,
        false => connect(path, OpenFlags::SQLITE_OPEN_READ_ONLY)?,
    };
    // Every commit empties a reader's cache, so a large one would be wasted.
    connection.execute_batch("PRAGMA cache_size = -256")?;
    connection.execute_batch(OPEN_LOG)?;
    Ok(connection)
}

/// Rewords the errors that an operator can meet at start.
pub fn in_plain_words(error: Error) -> Error {
    let Error::Sqlite(cause) = &error else { return error };
    let words = match cause.sqlite_error_code() {
        Some(ErrorCode::DatabaseBusy | ErrorCode::DatabaseLocked) => {
            "it is locked by another program"
        }
        Some(ErrorCode::DatabaseCorrupt) => "it is damaged, or cut short",
        Some(ErrorCode::NotADatabase) => "it is not a SQLite database",
        Some(ErrorCode::ReadOnly | ErrorCode::CannotOpen) => "it or its folder is not writable",
        _ => return error,
    };
    Error::Unusable(words.into())
}
