//! SQLite: one writer and a few readers. A whole job runs in one visit to a blocking thread.

use std::fs::{File, TryLockError};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use futures_util::FutureExt;
use parking_lot::Mutex;
use rusqlite::functions::FunctionFlags;
use rusqlite::types::{Assign, ValueRef};
use rusqlite::{Connection, ErrorCode, OpenFlags, ToSql, params_from_iter};
use tokio::sync::Semaphore;

use super::{Db, Job, Row, Value};
use crate::store::id::system_time;
use crate::store::{Error, Result, Role};

const READERS: usize = 3;
const BUSY_WAIT: Duration = Duration::from_secs(2);

type Shared = Arc<Mutex<Connection>>;

#[derive(Clone)]
pub struct Sqlite {
    // Readers come first so that they close first: only the writer can tidy the log away.
    readers: Arc<Readers>,
    writer: Shared,
    path: PathBuf,
    server_lock: Option<Arc<File>>,
}

struct Readers {
    idle: Mutex<Vec<Shared>>,
    permits: Arc<Semaphore>,
}

impl Readers {
    /// Opens them all now, so that reading goes on when descriptors run out.
    fn open(path: &Path, count: usize) -> Result<Arc<Self>> {
        let readers = (0..count).map(|_| open_reader(path).map(|reader| Arc::new(reader.into())));
        let idle = Mutex::new(readers.collect::<Result<_>>().map_err(in_plain_words)?);
        Ok(Arc::new(Self { idle, permits: Arc::new(Semaphore::new(count)) }))
    }
}

impl Sqlite {
    pub fn open(path: &Path, role: Role) -> Result<Self> {
        let unusable = |cause: std::io::Error| Error::Unusable(cause.to_string());
        // SQLite's own message does not say why a file cannot be made.
        let mut options = File::options();
        options.write(true).create(role == Role::Server);
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        if !path.exists() {
            options.open(path).map_err(unusable)?;
        }
        let path = path.canonicalize().map_err(unusable)?;
        if path.is_dir() {
            return Err(Error::Unusable("it is a folder, not a file".into()));
        }
        let lock = (role == Role::Server).then(|| lock_out_servers(&path)).transpose()?;
        let writer = open_writer(&path).map_err(in_plain_words)?;
        Ok(Self {
            readers: Readers::open(&path, READERS)?,
            writer: Arc::new(Mutex::new(writer)),
            path,
            server_lock: lock.map(Arc::new),
        })
    }

    /// The same database, with a reader of its own.
    pub fn reserve(&self) -> Result<Self> {
        Ok(Self { readers: Readers::open(&self.path, 1)?, ..self.clone() })
    }

    pub async fn read<T: Send + 'static>(&self, job: impl Job<T>) -> Result<T> {
        let readers = self.readers.clone();
        let permit = readers.permits.clone().acquire_owned().await;
        blocking(move || {
            let _permit = permit;
            let reader = readers.idle.lock().pop().expect("there is a reader for each permit");
            // Returned even if the job panics.
            let reader = Lent(reader, &readers.idle);
            in_transaction(&reader.0, "BEGIN", job)
        })
        .await
    }

    /// Callers take turns: the committer runs one at a time.
    pub async fn transact<T: Send + 'static>(&self, job: impl Job<T>) -> Result<T> {
        let writer = self.writer.clone();
        blocking(move || in_transaction(&writer, "BEGIN IMMEDIATE", job)).await
    }

    /// Whether another process is serving this database.
    pub fn has_other_server(&self) -> bool {
        self.server_lock.is_none() && has_server(&self.path)
    }

    pub fn checkpoint(&self) {
        if let Err(cause) = self.writer.lock().execute_batch("PRAGMA wal_checkpoint(TRUNCATE)") {
            tracing::warn!(%cause, "the write-ahead log stays beside the database");
        }
    }
}

struct Lent<'a>(Shared, &'a Mutex<Vec<Shared>>);

impl Drop for Lent<'_> {
    fn drop(&mut self) {
        self.1.lock().push(self.0.clone());
    }
}

async fn blocking<T: Send + 'static>(
    work: impl FnOnce() -> Result<T> + Send + 'static,
) -> Result<T> {
    tokio::task::spawn_blocking(work).await.map_err(|cause| Error::Unusable(cause.to_string()))?
}

fn in_transaction<T>(connection: &Shared, begin: &str, job: impl Job<T>) -> Result<T> {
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
    let finished = job(Db::Sqlite(connection.clone())).now_or_never();
    let value = finished.expect("a job awaits only its own statements")?;
    execute(&connection.lock(), "COMMIT", &[])?;
    Ok(value)
}

/// A file of its own, since closing any handle on the database would drop SQLite's locks on it.
fn lock_out_servers(path: &Path) -> Result<File> {
    let locked =
        File::create(beside(path, "-lock")).map_err(TryLockError::Error).and_then(|file| {
            file.try_lock()?;
            Ok(file)
        });
    locked.map_err(|cause| match cause {
        TryLockError::WouldBlock => {
            Error::Unusable("it is locked by another Lastmove server".into())
        }
        TryLockError::Error(cause) => {
            Error::Unusable(format!("its folder is not writable: {cause}"))
        }
    })
}

pub fn has_server(path: &Path) -> bool {
    let is_held = |lock: File| matches!(lock.try_lock_shared(), Err(TryLockError::WouldBlock));
    File::open(beside(path, "-lock")).is_ok_and(is_held)
}

/// The path with more on the end of its name.
pub fn beside(path: &Path, suffix: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(suffix);
    name.into()
}

pub fn connect(path: &Path, flags: OpenFlags) -> Result<Connection> {
    let connection = Connection::open_with_flags(path, flags | OpenFlags::SQLITE_OPEN_NO_MUTEX)?;
    connection.busy_timeout(BUSY_WAIT)?;
    connection.set_prepared_statement_cache_capacity(64);
    connection
        .create_scalar_function("now_ms", 0, FunctionFlags::SQLITE_UTF8, |_| Ok(system_time()))?;
    Ok(connection)
}

fn open_writer(path: &Path) -> Result<Connection> {
    let connection = connect(path, OpenFlags::SQLITE_OPEN_READ_WRITE)?;
    let foreign = "SELECT count(*) > 0 AND count(*) FILTER (WHERE name = 'lastmove_migrations') = 0
                   FROM sqlite_schema";
    if connection.query_row(foreign, [], |row| row.get(0))? {
        return Err(Error::Unusable("it holds another program's tables".into()));
    }
    // A move rewrites a whole page, so small pages and rare checkpoints write much less. The page
    // size applies only to a new database.
    connection.execute_batch("PRAGMA page_size = 2048; PRAGMA wal_autocheckpoint = 4000")?;
    let mode: String = connection.query_row("PRAGMA journal_mode = WAL", [], |row| row.get(0))?;
    if mode != "wal" {
        return Err(Error::Unusable("its file system cannot hold a write-ahead log".into()));
    }
    // macOS needs fullfsync for a sync to reach the disk.
    connection.execute_batch(
        "PRAGMA synchronous = FULL; PRAGMA fullfsync = ON; PRAGMA journal_size_limit = 67108864",
    )?;
    Ok(connection)
}

fn open_reader(path: &Path) -> Result<Connection> {
    let connection = connect(path, OpenFlags::SQLITE_OPEN_READ_ONLY)?;
    // Every commit empties a reader's cache, so a large one would be wasted.
    // The query makes it open the write-ahead log too.
    connection
        .execute_batch("PRAGMA cache_size = -256; SELECT 1 FROM sqlite_schema WHERE false")?;
    Ok(connection)
}

/// Rewords the errors that an operator can meet at start.
pub fn in_plain_words(error: Error) -> Error {
    let Error::Sqlite(cause) = &error else { return error };
    let words = match cause.sqlite_error_code() {
        Some(ErrorCode::DatabaseBusy | ErrorCode::DatabaseLocked) => {
            "it is locked by another program"
        }
        Some(ErrorCode::NotADatabase) => "it is not a SQLite database",
        Some(ErrorCode::ReadOnly | ErrorCode::CannotOpen) => "it or its folder is not writable",
        _ => return error,
    };
    Error::Unusable(words.into())
}

pub fn execute(connection: &Connection, sql: &str, params: &[Value]) -> Result<u64> {
    Ok(connection.prepare_cached(sql)?.execute(params_from_iter(params))? as u64)
}

pub fn query(connection: &Connection, sql: &str, params: &[Value]) -> Result<Vec<Row>> {
    let mut statement = connection.prepare_cached(sql)?;
    let names: Arc<[_]> = statement.column_names().map(String::from).collect();
    let rows = statement.query_map(params_from_iter(params), |row| {
        let values = (0..names.len()).map(|column| row.get_ref(column).map(Value::from));
        Ok(Row { names: names.clone(), values: values.collect::<Result<_, _>>()? })
    })?;
    Ok(rows.collect::<Result<_, _>>()?)
}

impl From<ValueRef<'_>> for Value {
    fn from(value: ValueRef) -> Self {
        match value {
            ValueRef::Null => Self::Null,
            ValueRef::Integer(n) => Self::Int(n),
            ValueRef::Real(x) => Self::Real(x),
            ValueRef::Text(text) => Self::Text(String::from_utf8_lossy(text).into()),
            ValueRef::Blob(bytes) => Self::Bytes(bytes.into()),
        }
    }
}

impl ToSql for Value {
    fn to_sql(&self, parameter: Assign) -> rusqlite::Result<()> {
        let value = match self {
            Self::Null => ValueRef::Null,
            Self::Int(n) => ValueRef::Integer(*n),
            Self::Real(x) => ValueRef::Real(*x),
            Self::Text(text) => ValueRef::Text(text.as_bytes()),
            Self::Bytes(bytes) => ValueRef::Blob(bytes),
            Self::Id(id) => ValueRef::Blob(id.as_bytes()),
            Self::Ids(_) => return Err(rusqlite::Error::InvalidQuery),
        };
        value.to_sql(parameter)
    }
}
