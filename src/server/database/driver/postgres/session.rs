//! What our queries need of a session and of its database.

use tokio_postgres::{Client, SimpleQueryMessage};

use crate::server::database::error::{Error, Result};

/// Sent as statements, since poolers refuse startup options. Whatever the user's `options` set
/// stays, but for the isolation: a transaction must see what was committed while it waited for a
/// lock. A frozen node loses its locks sooner than others give up waiting for them.
const PREPARE: &str = "
    SET default_transaction_isolation = 'read committed';
    SELECT set_config(name, wanted, false) FROM pg_settings JOIN (VALUES
        ('idle_in_transaction_session_timeout', '1200'), ('lock_timeout', '1800'),
        ('statement_timeout', '10000'), ('synchronous_commit', 'on'), ('jit', 'off')
    ) AS ours (name, wanted) USING (name) WHERE source <> 'client';
    SHOW transaction_read_only";

const SHARED: &str = "a pooler in transaction or statement mode shares its sessions, which loses \
                      their settings and locks; use session mode, or connect directly";
pub const STANDBY: &str = "it is a standby, or read-only";
const REMEDY: &str = "a database made with `createdb --encoding UTF8 --template template0`";

/// Returns whether the session can write.
pub async fn prepare(client: &Client) -> Result<bool> {
    // A standby refuses every query of a serializable transaction.
    let sql = format!("BEGIN ISOLATION LEVEL READ COMMITTED; {PREPARE}; COMMIT");
    Ok(ask(client, &sql).await? == "off")
}

pub async fn refuse_standby(client: &Client) -> Result<()> {
    let can_write = ask(client, "SHOW transaction_read_only").await? == "off";
    if can_write { Ok(()) } else { Err(Error::Unusable(STANDBY.into())) }
}

/// Such a pooler gives two clients the same session, or one client different ones.
pub async fn refuse_shared(one: &Client, other: &Client) -> Result<()> {
    let session = |client| ask(client, "SELECT pg_backend_pid()");
    let [first, others, again] = [session(one).await?, session(other).await?, session(one).await?];
    if first != others && first == again { Ok(()) } else { Err(Error::Unusable(SHARED.into())) }
}

/// The database's encoding, if it lacks some characters. SQL_ASCII keeps any bytes.
pub async fn narrow_encoding(client: &Client) -> Result<Option<String>> {
    let encoding = ask(client, "SHOW server_encoding").await?;
    Ok(Some(encoding).filter(|own| !matches!(&**own, "UTF8" | "SQL_ASCII")))
}

/// A database that release 0.1.0 made in another encoding is still served.
pub async fn check_encoding(client: &Client) -> Result<()> {
    let Some(encoding) = narrow_encoding(client).await? else { return Ok(()) };
    if ask(client, "SELECT to_regclass('lastmove_migrations') IS NULL").await? == "t" {
        return Err(Error::Unusable(format!("its encoding is {encoding}, not UTF8; use {REMEDY}")));
    }
    tracing::warn!(
        "the database's encoding is {encoding}, so a request with a character outside it fails; \
         dump it, and restore it into {REMEDY}"
    );
    Ok(())
}

/// The last value that the statements give. Nothing is prepared, which such a pooler would break.
async fn ask(client: &Client, sql: &str) -> Result<String> {
    let messages = client.simple_query(sql).await?;
    let value = messages.iter().rev().find_map(|message| match message {
        SimpleQueryMessage::Row(row) => row.try_get(0).ok()?,
        _ => None,
    });
    Ok(value.unwrap_or_default().into())
}
