//! A snapshot into an empty PostgreSQL database, in one transaction with its schema.

use std::pin::pin;
use std::sync::Arc;

use futures_util::TryStreamExt;
use parking_lot::Mutex;
use tokio::sync::mpsc;
use tokio_postgres::binary_copy::BinaryCopyInWriter;

use super::snapshot::{Fingerprint, OnProgress, Snapshot, Table, quoted};
use crate::server::database::driver::{Connection, Db, Engine, Postgres, Value, params, postgres};
use crate::server::database::error::{Error, Result};
use crate::server::database::location::OpenError;
use crate::server::database::migrate;
use crate::server::database::migrate::Backfill;

/// Tables that a new database fills by itself. Its own service id keeps a trial copy off the
/// original's bus subjects.
const SEEDED: [&str; 2] = ["lastmove_migrations", "service"];
/// Tables that describe only running servers. The last is the first format's name for `presence`.
const FLEETING: [&str; 5] = ["seeks", "nodes", "changes", "presence", "attendance"];
/// Rows that have been read and not yet sent.
const IN_FLIGHT: usize = 4_096;

/// Returns how many rows were copied and verified. After an error, the target is as it was.
pub async fn copy(
    source: Snapshot,
    url: &str,
    backfill: Backfill,
    progress: impl OnProgress,
) -> Result<u64, OpenError> {
    let copied = async {
        if source.label.version > migrate::LATEST {
            return Err(mismatch("a newer", "upgrade this one"));
        }
        let target = Postgres::connect(url)?;
        target.check().await?;
        target.transact(move |db| fill(db, source, backfill, progress)).await
    };
    copied.await.map_err(|cause| OpenError::new(url, cause))
}

fn mismatch(version: &str, remedy: &str) -> Error {
    Error::Unusable(format!("the source was written by {version} version of Lastmove; {remedy}"))
}

fn is_among(names: &[&str], table: &Table) -> bool {
    names.iter().any(|name| quoted(name) == table.name)
}

async fn fill(
    db: Db,
    source: Snapshot,
    backfill: Backfill,
    progress: impl OnProgress,
) -> Result<u64> {
    let Engine::Postgres(connection) = &db.engine else { unreachable!("the pool is PostgreSQL's") };
    let mut tables = source.tables.clone();
    refuse_strangers(&db, &tables).await?;
    // The rows go into the schema that they come from, and are migrated there.
    let (version, found) = (source.label.version, migrate::version(&db).await?);
    if found > version {
        let remedy = "serve it once with this one, or copy it into a new database";
        return Err(mismatch("an older", remedy));
    }
    migrate::upgrade(&db, found, version, backfill).await?;
    db.script("SET LOCAL statement_timeout = 0").await?;
    tables.retain(|table| !is_among(&SEEDED, table) && !is_among(&FLEETING, table));
    for Table { name, .. } in &tables {
        db.script(&format!("LOCK TABLE {name} IN EXCLUSIVE MODE")).await?;
        if db.value(&format!("SELECT EXISTS (SELECT 1 FROM {name})"), &[]).await? {
            return Err(Error::Unusable(format!("it is not empty: table {name} has rows")));
        }
    }
    // Every clock is a reading of service time.
    let elapsed: i64 =
        source.connection.query_row("SELECT elapsed FROM service", [], |row| row.get(0))?;
    db.execute("UPDATE service SET elapsed = ?1", params![elapsed]).await?;

    let rows: u64 = tables.iter().map(|table| table.rows).sum();
    let (source, mut done) = (Arc::new(Mutex::new(source)), 0);
    let mut step = || {
        done += 1;
        progress(done, 2 * rows);
    };
    for table in &tables {
        let original = send(source.clone(), table, connection, &mut step).await?;
        read_back(table, connection, &mut step).await?.require(&original, table)?;
        db.script(&format!("ANALYZE {}", table.name)).await?;
    }
    migrate::upgrade(&db, version, migrate::LATEST, backfill).await?;
    Ok(rows)
}

async fn refuse_strangers(db: &Db, own: &[Table]) -> Result<()> {
    let sql = "SELECT CAST(tablename AS TEXT) FROM pg_tables WHERE schemaname = current_schema()";
    let is_own =
        |name: &str| FLEETING.contains(&name) || own.iter().any(|table| table.name == quoted(name));
    match db.column::<String>(sql, &[]).await?.into_iter().find(|name| !is_own(name)) {
        Some(name) => Err(Error::Unusable(format!("it is not empty: it has a table {name:?}"))),
        None => Ok(()),
    }
}

async fn send(
    source: Arc<Mutex<Snapshot>>,
    table: &Table,
    connection: &Connection,
    mut step: impl FnMut(),
) -> Result<Fingerprint> {
    let client = connection.client();
    let shape = client.prepare(&table.select()).await?;
    let types = Vec::from_iter(shape.columns().iter().map(|column| column.type_().clone()));
    let sql = format!("COPY {} ({}) FROM STDIN (FORMAT binary)", table.name, table.columns);
    let mut writer = pin!(BinaryCopyInWriter::new(client.copy_in(&sql).await?, &types));

    let ((sender, mut rows), scanned) = (mpsc::channel(IN_FLIGHT), table.clone());
    let reader = tokio::task::spawn_blocking(move || {
        source.lock().scan(&scanned, |row| sender.blocking_send(row).map_err(|_| Error::Down))
    });
    while let Some(row) = rows.recv().await {
        writer.as_mut().write_raw(row).await?;
        step();
    }
    let fingerprint = reader.await.map_err(|cause| Error::Unusable(cause.to_string()))??;
    writer.finish().await?;
    Ok(fingerprint)
}

async fn read_back(
    table: &Table,
    connection: &Connection,
    mut step: impl FnMut(),
) -> Result<Fingerprint> {
    let mut rows = pin!(connection.client().query_raw(&table.select(), Vec::<Value>::new()).await?);
    let mut fingerprint = Fingerprint::default();
    while let Some(row) = rows.try_next().await? {
        fingerprint.add(&postgres::values(&row)?);
        step();
    }
    Ok(fingerprint)
}
