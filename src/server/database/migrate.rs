//! Brings a database's schema up to date, in one transaction.

use futures_util::future::BoxFuture;

use super::driver::{Db, Driver, Lock, Role, params};
use super::error::{Error, Result};

/// The part of a migration that SQL cannot do. It is called after each, with its number.
pub type Backfill = fn(Db, i64) -> BoxFuture<'static, Result<()>>;

struct Migration {
    sqlite: &'static str,
    postgres: &'static str,
}

macro_rules! migrations {
    ($($name:literal),*) => {&[$(Migration {
        sqlite: include_str!(concat!("../../../migrations/sqlite/", $name, ".sql")),
        postgres: include_str!(concat!("../../../migrations/postgres/", $name, ".sql")),
    }),*]};
}

/// In order. A released migration is never edited.
const MIGRATIONS: &[Migration] = migrations![
    "0001_start",
    "0002_summaries",
    "0003_lists",
    "0004_inbox",
    "0005_deals",
    "0006_contests",
    "0007_classes",
    "0008_residents",
    "0009_upkeep",
    "0010_moderation",
    "0011_backups",
    "0012_standings",
    "0013_changes",
    "0014_searches",
    "0015_terms",
    "0016_leagues"
];

/// The version of an up-to-date schema.
pub const LATEST: i64 = MIGRATIONS.len() as i64;

const OLDER_SERVER: &str = "an older version of Lastmove is serving it, and could not read it once \
                            upgraded; stop every older server or node first";

const OLDER_FORMAT: &str = "it is in an older version's format, and has been left as it is; use \
                            that version on it, or back it up and let `lastmove serve` upgrade it";
const NO_TABLES: &str = "it has none of Lastmove's tables; `lastmove serve` makes them";

/// Only a server migrates. A command may have been given a backup, which is the way back.
pub async fn run(driver: &Driver, role: Role, backfill: Backfill) -> Result<()> {
    if let Driver::Postgres(postgres) = driver {
        postgres.check().await?;
    }
    let migrate =
        move |db: Db| async move { upgrade(&db, version(&db).await?, LATEST, backfill).await };
    match role {
        Role::Server => driver.transact(migrate).await,
        Role::Operator => driver.read(require_latest).await,
    }
}

async fn require_latest(db: Db) -> Result<()> {
    // A SQLite file without the table has been refused already.
    let is_empty = "SELECT to_regclass('lastmove_migrations') IS NULL";
    if db.is_postgres() && db.value(is_empty, &[]).await? {
        return Err(Error::Unusable(NO_TABLES.into()));
    }
    if stored_version(&db).await? < LATEST {
        Err(Error::Unusable(OLDER_FORMAT.into()))
    } else {
        Ok(())
    }
}

/// The schema's version, which no other node can change until this transaction ends.
pub async fn version(db: &Db) -> Result<i64> {
    if db.is_postgres() {
        db.script(
            "SET LOCAL lock_timeout = '10min'; SET LOCAL statement_timeout = '1h';
             SET LOCAL idle_in_transaction_session_timeout = '30s';
             SET LOCAL client_min_messages = warning",
        )
        .await?;
    }
    db.lock(Lock(1)).await?;
    db.script("CREATE TABLE IF NOT EXISTS lastmove_migrations (version BIGINT PRIMARY KEY)")
        .await?;
    // Changes nothing, but finds out now if the database is read-only.
    db.script("DELETE FROM lastmove_migrations WHERE version < 0").await?;
    stored_version(db).await
}

async fn stored_version(db: &Db) -> Result<i64> {
    let version =
        db.value("SELECT coalesce(max(version), 0) FROM lastmove_migrations", &[]).await?;
    if version > LATEST { Err(Error::Newer) } else { Ok(version) }
}

pub async fn upgrade(db: &Db, from: i64, to: i64, backfill: Backfill) -> Result<()> {
    if (1..to).contains(&from) && is_served(db).await? {
        return Err(Error::Unusable(OLDER_SERVER.into()));
    }
    for (version, migration) in (1..=to).zip(MIGRATIONS).filter(|&(version, _)| version > from) {
        if from > 0 {
            tracing::info!("migrating the database: step {} of {}", version - from, to - from);
        }
        db.script(if db.is_postgres() { migration.postgres } else { migration.sqlite }).await?;
        backfill(db.clone(), version).await?;
        db.execute("INSERT INTO lastmove_migrations VALUES (?1)", params![version]).await?;
    }
    Ok(())
}

/// A node takes the lock by which nodes count each other only once it has migrated, so one that
/// holds it now is older. Just after reconnecting, a 0.1.0 node is known by its sessions' name alone.
async fn is_served(db: &Db) -> Result<bool> {
    let sql = "SELECT EXISTS (
                   SELECT 1 FROM pg_stat_activity WHERE datname = current_database() AND (
                       pid IN (SELECT pid FROM pg_locks WHERE locktype = 'advisory' AND classid = 7071)
                       OR application_name = nullif('lastmove', current_setting('application_name'))
                   )
               )";
    Ok(db.is_postgres() && db.value(sql, &[]).await?)
}
