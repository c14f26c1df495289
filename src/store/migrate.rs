//! Brings a database's schema up to date, in one transaction.

use std::time::Duration;

use super::postgres::Postgres;
use super::sql::{Db, Turn, params};
use super::{Engine, Error, Result};

struct Migration {
    sqlite: &'static str,
    postgres: &'static str,
}

/// In order. A released migration is never edited.
const MIGRATIONS: &[Migration] = &[Migration {
    sqlite: include_str!("../../migrations/sqlite/0001_start.sql"),
    postgres: include_str!("../../migrations/postgres/0001_start.sql"),
}];

/// The version of an up-to-date schema.
pub const LATEST: i64 = MIGRATIONS.len() as i64;

/// A service that accepts connections but never answers must not hang the start.
const FIRST_CONTACT: Duration = Duration::from_secs(10);

pub async fn run(engine: &Engine) -> Result<()> {
    if let Engine::Postgres(postgres) = engine {
        first_contact(postgres).await?;
    }
    engine.transact(apply_missing).await
}

pub async fn first_contact(postgres: &Postgres) -> Result<()> {
    let contact = tokio::time::timeout(FIRST_CONTACT, postgres.run(|_| async { Ok(()) }));
    contact.await.map_err(|_| Error::TimedOut)?
}

pub async fn apply_missing(db: Db) -> Result<()> {
    if let Db::Postgres(_) = db {
        db.script(
            "SET LOCAL lock_timeout = '10min'; SET LOCAL statement_timeout = '1h';
             SET LOCAL idle_in_transaction_session_timeout = '30s';
             SET LOCAL client_min_messages = warning",
        )
        .await?;
    }
    db.take(Turn::Migrations).await?;
    db.script("CREATE TABLE IF NOT EXISTS lastmove_migrations (version BIGINT PRIMARY KEY)")
        .await?;
    // Changes nothing, but finds out now if the database is read-only.
    db.script("DELETE FROM lastmove_migrations WHERE version < 0").await?;
    let (applied,): (i64,) =
        db.one("SELECT coalesce(max(version), 0) FROM lastmove_migrations", &[]).await?;
    let missing = MIGRATIONS.get(applied as usize..).ok_or(Error::Newer)?;
    for (migration, version) in missing.iter().zip(applied + 1..) {
        db.script(match db {
            Db::Sqlite(_) => migration.sqlite,
            Db::Postgres(_) => migration.postgres,
        })
        .await?;
        db.execute("INSERT INTO lastmove_migrations VALUES (?1)", params![version]).await?;
    }
    Ok(())
}
