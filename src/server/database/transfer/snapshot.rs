//! Reading a whole SQLite database as it stood at one instant.

use std::path::{Path, PathBuf};

use rusqlite::Connection;
use sha2::{Digest, Sha256};
use uuid::Uuid;

use crate::server::database::driver::{Value, files, sqlite, traces};
use crate::server::database::error::{Error, Result};
use crate::server::database::id::system_time;
use crate::server::database::location::{OpenError, is_url};
use crate::server::time::Millis;

/// Told how much of the work is done, and how much there is in all.
pub trait OnProgress: Fn(u64, u64) + Send + Sync + 'static {}

impl<F: Fn(u64, u64) + Send + Sync + 'static> OnProgress for F {}

/// A SQLite database as it stood at one instant. A server may go on writing beside it. Opening
/// one never upgrades the schema, so that it can be the way back from an upgrade.
pub struct Snapshot {
    /// In a read transaction for as long as it lives.
    pub(super) connection: Connection,
    pub(super) path: PathBuf,
    pub(super) taken_at: Millis,
    pub(super) label: Label,
    pub(super) tables: Vec<Table>,
    pub(super) has_server: bool,
}

/// What a file says of itself.
#[derive(Clone, Copy)]
pub struct Label {
    pub(super) version: i64,
    /// The service id. Every release has given each database one, which its backups repeat.
    pub(super) database: Uuid,
    /// In a folder's backup, the place of the one before it.
    pub(super) follows: i64,
    /// In a backup, the [`digest_of`] the path that it was taken from, or 0 if it does not say.
    pub(super) source: i64,
}

impl Label {
    /// The first version of the schema that has `backup_follows` and `backup_source`.
    pub(super) const ORDERS_BACKUPS: i64 = 11;

    pub(super) fn of(path: &Path) -> Result<Self> {
        Self::read(&sqlite::connect_as_found(&files::find(path)?)?.0)
    }

    pub(super) fn read(connection: &Connection) -> Result<Self> {
        let sql = "SELECT coalesce(max(version), 0) FROM lastmove_migrations";
        let version = connection.query_row(sql, [], |row| row.get(0))?;
        let more =
            if version >= Self::ORDERS_BACKUPS { "backup_follows, backup_source" } else { "0, 0" };
        let sql = format!("SELECT id, {more} FROM service");
        let (id, follows, source) = connection.query_row(&sql, [], |row| row.try_into())?;
        Ok(Self { version, database: Uuid::from_bytes(id), follows, source })
    }
}

/// Of a database's real path. Its file need not exist.
pub fn digest_of(path: &Path) -> i64 {
    let in_real_folder = || {
        let folder = dunce::canonicalize(path.with_file_name(".")).ok()?;
        Some(folder.join(path.file_name()?))
    };
    let real = dunce::canonicalize(path).ok().or_else(in_real_folder).unwrap_or(path.into());
    let digest = Sha256::digest(real.as_os_str().as_encoded_bytes());
    i64::from_be_bytes(std::array::from_fn(|at| digest[at]))
}

/// The identity of the database that is at this path, or that was before it was lost.
pub fn database_at(path: &Path) -> Option<Uuid> {
    Label::of(path).map(|label| label.database).ok().or_else(|| traces::marked(path))
}

#[derive(Clone)]
pub struct Table {
    /// Quoted, as are the columns, which have commas between.
    pub(super) name: String,
    pub(super) columns: String,
    pub(super) rows: u64,
}

impl Table {
    pub(super) fn select(&self) -> String {
        format!("SELECT {} FROM {}", self.columns, self.name)
    }
}

impl Snapshot {
    pub fn open(location: &str) -> Result<Self, OpenError> {
        let opened = match is_url(location) {
            true => {
                Err(Error::Unusable("it is not a SQLite file; for PostgreSQL, use pg_dump".into()))
            }
            false => Self::of(Path::new(location)).map_err(sqlite::in_plain_words),
        };
        opened.map_err(|cause| OpenError::new(location, cause))
    }

    /// Whether a server was running on it, and so may store more than the snapshot holds.
    pub fn has_server(&self) -> bool {
        self.has_server
    }

    pub fn database(&self) -> Uuid {
        self.label.database
    }

    pub fn rows(&self) -> u64 {
        self.tables.iter().map(|table| table.rows).sum()
    }

    /// When it was taken, in UTC, fit for a file's name.
    pub(super) fn date(&self) -> Result<String> {
        let sql = "SELECT strftime('%Y-%m-%dT%H%M%fZ', ?1 / 1000.0, 'unixepoch')";
        Ok(self.connection.query_row(sql, [Value::Int(self.taken_at)], |row| row.get(0))?)
    }

    pub(super) fn of(path: &Path) -> Result<Self> {
        let path = files::find(path)?;
        let ((connection, _), taken_at) = (sqlite::connect_as_found(&path)?, system_time());
        connection.execute_batch("PRAGMA query_only = ON; BEGIN")?;
        let (tables, label) = (tables(&connection)?, Label::read(&connection)?);
        let has_server = files::has_server(&path);
        Ok(Self { connection, path, taken_at, label, tables, has_server })
    }

    /// Hands each row to `take`, and returns their fingerprint.
    pub(super) fn scan(
        &self,
        table: &Table,
        mut take: impl FnMut(Vec<Value>) -> Result<()>,
    ) -> Result<Fingerprint> {
        let mut statement = self.connection.prepare(&table.select())?;
        let columns = 0..statement.column_count();
        let (mut rows, mut fingerprint) = (statement.query([])?, Fingerprint::default());
        while let Some(row) = rows.next()? {
            let row = columns.clone().map(|column| row.get_ref(column).map(Value::from));
            let row = row.collect::<Result<Vec<_>, _>>()?;
            fingerprint.add(&row);
            take(row)?;
        }
        Ok(fingerprint)
    }
}

pub fn tables(connection: &Connection) -> Result<Vec<Table>> {
    let names = |sql: &str, params: &[Value]| -> Result<Vec<String>> {
        let mut statement = connection.prepare(sql)?;
        let names = statement.query_map(rusqlite::params_from_iter(params), |row| row.get(0))?;
        Ok(names.collect::<Result<_, _>>()?)
    };
    let describe = |name: String| {
        let columns = names("SELECT name FROM pragma_table_info(?1)", &[name.as_str().into()])?;
        let columns = Vec::from_iter(columns.iter().map(|column| quoted(column))).join(", ");
        let name = quoted(&name);
        let count = format!("SELECT count(*) FROM {name}");
        let rows: i64 = connection.query_row(&count, [], |row| row.get(0))?;
        Ok(Table { name, columns, rows: rows as u64 })
    };
    let sql = "SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT GLOB 'sqlite_*'";
    names(sql, &[])?.into_iter().map(describe).collect()
}

pub fn quoted(name: &str) -> String {
    format!("\"{}\"", name.replace('"', "\"\""))
}

/// Of every value in some rows, in any order of rows, since the databases sort differently.
#[derive(Debug, Default, PartialEq)]
pub struct Fingerprint {
    pub(super) rows: u64,
    pub(super) sum: u128,
}

impl Fingerprint {
    pub(super) fn add(&mut self, row: &[Value]) {
        let mut hash = Sha256::new();
        let mut feed = |tag: u8, bytes: &[u8]| {
            hash.update([tag]);
            hash.update((bytes.len() as u64).to_le_bytes());
            hash.update(bytes);
        };
        for value in row {
            match value {
                Value::Null => feed(0, &[]),
                Value::Int(n) => feed(1, &n.to_le_bytes()),
                Value::Real(x) => feed(2, &x.to_le_bytes()),
                Value::Text(text) => feed(3, text.as_bytes()),
                Value::Bytes(bytes) => feed(4, bytes),
                Value::Id(_) | Value::Ids(_) => {
                    unreachable!("both databases give ids back as bytes")
                }
            }
        }
        let half = hash.finalize().iter().fold(0, |half: u128, &byte| half << 8 | u128::from(byte));
        (self.rows, self.sum) = (self.rows + 1, self.sum.wrapping_add(half));
    }

    pub(super) fn require(&self, original: &Self, table: &Table) -> Result<()> {
        if self == original {
            return Ok(());
        }
        Err(Error::Unusable(format!("the copy of table {} differs from the original", table.name)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn fingerprint(rows: &[[&str; 2]]) -> Fingerprint {
        let mut fingerprint = Fingerprint::default();
        rows.iter().for_each(|row| fingerprint.add(&row.map(Value::from)));
        fingerprint
    }

    #[test]
    fn a_fingerprint_ignores_only_the_order_of_rows() {
        let original = fingerprint(&[["a", "b"], ["c", "d"]]);
        assert_eq!(original, fingerprint(&[["c", "d"], ["a", "b"]]));
        for other in [[["a", "d"], ["c", "b"]], [["ab", ""], ["c", "d"]], [["b", "a"], ["c", "d"]]]
        {
            assert_ne!(original, fingerprint(&other));
        }
    }
}
