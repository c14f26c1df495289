//! Players, their tokens and their passwords.

mod blocks;
mod skeletons;

use std::sync::Arc;

pub use blocks::MOST_BLOCKS;
pub use skeletons::Named;
use uuid::Uuid;

use super::{AllPlayerHooks, PLAYER, text};
use crate::server::database::{Database, Db, Lane, Lock, Result, Row, Value, params};
use crate::server::node::{Bearer, Blocks, Identity, Name, OwnClasses, Token};
use crate::server::protocol::{Player, Problem};
use crate::server::time::Millis;

pub const NAMES_LOCK: Lock = Lock(3);
/// How far behind `seen_at` may fall, which spares most visits a write.
pub const SEEN_WITHIN: Millis = 24 * 3_600_000;
/// Signing in once more ends the oldest.
const TOKENS_PER_PLAYER: u32 = 50;

/// A name, with the form that it shares with its look-alikes.
#[derive(Clone, Default)]
pub struct CheckedName {
    pub name: String,
    pub skeleton: String,
}

/// The columns that [`Identity::of`] reads.
pub const IDENTITY: &str =
    "id, name, guest_number, account IS NOT NULL AS is_account, banned, muted, moderator,
     name_removed = 1 AS needs_name";

#[derive(Clone)]
pub struct PlayerStore {
    pub database: Arc<Database>,
    pub hooks: AllPlayerHooks,
}

impl PlayerStore {
    /// `None` if a moderator has removed the name.
    pub async fn add_guest(
        &self,
        token: Token,
        chosen: Option<CheckedName>,
    ) -> Result<Option<Identity>> {
        let name =
            chosen.as_ref().map_or_else(Name::new_guest, |own| Name::Chosen((*own.name).into()));
        // A narrow encoding may refuse the name, which must not fail others' writes.
        let is_plain = !self.database.is_narrow || name.columns().0.is_ascii();
        let lane = if is_plain { Lane::Shared(token.player) } else { Lane::Alone };
        let skeleton = chosen.map(|own| own.skeleton).filter(|own| self.can_hold(own));
        self.database
            .write(lane, move |db: Db| async move {
                if let Some(skeleton) = &skeleton
                    && is_removed(&db, skeleton).await?
                {
                    return Ok(None);
                }
                let sql = "INSERT INTO players (id, name, guest_number, skeleton, seen_at)
                       VALUES (?1, ?2, ?3, ?4, now_ms())";
                let (text, number) = name.columns();
                db.execute(sql, params![token.player, text, number, skeleton]).await?;
                insert_token(&db, token).await?;
                Ok(Some(Identity::plain(token.player, name, false)))
            })
            .await
    }

    /// The token's player, if the token is live. Notes that they have been seen.
    pub async fn authenticate(&self, token: Token) -> Result<Option<Bearer>> {
        let hooks = self.hooks;
        let found = self.database.read(move |db: Db| async move {
            let sql = format!(
                "SELECT {IDENTITY}, now_ms() - seen_at AS unseen_for,
                        EXISTS (SELECT 1 FROM blocks WHERE blocks.player = ?1)
                        OR EXISTS (SELECT 1 FROM blocks WHERE blocked = ?1) AS has_blocks
                 FROM tokens JOIN players ON id = player WHERE player = ?1 AND digest = ?2"
            );
            let found = db.first(&sql, params![token.player, token.digest()]).await?;
            let Some(row) = found else { return Ok(None) };
            let (mut blocks, mut classes) = (Blocks::default(), Vec::new());
            if row.get("has_blocks")? {
                blocks = blocks::load(&db, token.player).await?;
            }
            for hook in hooks {
                classes.extend(hook.classes(&db, token.player).await?);
            }
            Ok(Some((row, blocks, OwnClasses(classes.into()))))
        });
        let Some((row, blocks, classes)) = found.await? else { return Ok(None) };
        if row.get::<Millis>("unseen_for")? > SEEN_WITHIN {
            let sql = "UPDATE players SET seen_at = now_ms() WHERE id = ?1";
            let noted = self.database.write(Lane::Single, move |db: Db| async move {
                db.execute(sql, params![token.player]).await
            });
            // A player can come back and look while nothing can be stored.
            let _ = noted.await;
        }
        Ok(Some(Bearer { identity: Identity::of(&row)?, blocks, classes }))
    }

    pub async fn player(&self, id: Uuid) -> Result<Option<Identity>> {
        self.database
            .read(move |db: Db| async move { find_identity(&db, "id", id.into()).await })
            .await
    }

    pub async fn account(&self, skeleton: String) -> Result<Option<Identity>> {
        self.database
            .read(move |db: Db| async move { find_identity(&db, "account", skeleton.into()).await })
            .await
    }

    /// Leaves out those who are not there.
    pub async fn players(&self, ids: Vec<Uuid>) -> Result<Vec<Identity>> {
        self.database
            .read(move |db: Db| async move {
                let found =
                    db.all(ids.into_iter().map(|id| find_identity(&db, "id", id.into())).collect());
                Ok(found.await?.into_iter().flatten().collect())
            })
            .await
    }

    /// The accounts that may sign in by a name. There is more than one only if the Unicode tables
    /// have changed, or a moderator has removed the name.
    pub async fn accounts_known_as(&self, skeleton: String) -> Result<Vec<Identity>> {
        let sql = format!(
            "SELECT {IDENTITY} FROM players WHERE account IS NOT NULL AND id IN (
                 SELECT id FROM players WHERE skeleton = ?1 AND account IS NOT NULL
                 UNION SELECT account FROM removed_names WHERE skeleton = ?1
             ) ORDER BY id LIMIT 5"
        );
        let rows =
            self.database.read(move |db: Db| async move { db.rows(&sql, params![skeleton]).await });
        rows.await?.iter().map(Identity::of).collect()
    }

    /// `None` for a guest.
    pub async fn password_hash(&self, id: Uuid) -> Result<Option<String>> {
        let sql = "SELECT password FROM players WHERE id = ?1 AND password IS NOT NULL";
        let row =
            self.database.read(move |db: Db| async move { db.column(sql, params![id]).await });
        Ok(row.await?.pop())
    }

    /// Stores the token, unless the password has changed since it was checked against `hash`.
    pub async fn sign_in(&self, token: Token, hash: String) -> Result<bool> {
        self.database.write(Lane::Alone, move |db: Db| async move {
            let sql = "UPDATE players SET seen_at = now_ms() WHERE id = ?1 AND password = ?2";
            if db.execute(sql, params![token.player, hash]).await? == 0 {
                return Ok(false);
            }
            let sql = "DELETE FROM tokens WHERE player = ?1 AND digest NOT IN
                       (SELECT digest FROM tokens WHERE player = ?1 ORDER BY issued_at DESC LIMIT ?2)";
            db.execute(sql, params![token.player, TOKENS_PER_PLAYER - 1]).await?;
            insert_token(&db, token).await.map(|()| true)
        })
        .await
    }

    /// Renames a player, and with `password_hash` makes a guest an account. False if that would
    /// give an account the name of another, or register one twice.
    pub async fn name_player(
        &self,
        id: Uuid,
        CheckedName { name, skeleton }: CheckedName,
        password_hash: Option<String>,
    ) -> Result<bool> {
        let (held, hooks) = (self.can_hold(&skeleton).then(|| skeleton.clone()), self.hooks);
        self.database.write(Lane::Alone, move |db: Db| async move {
            db.lock(NAMES_LOCK).await?;
            let sql = "SELECT 1 FROM players WHERE id = ?1 AND account IS NOT NULL";
            let registered = db.first(sql, params![id]).await?.is_some();
            if registered && password_hash.is_some() {
                return Ok(false);
            }
            let account = (registered || password_hash.is_some()).then_some(&*skeleton);
            // Pages that were given a neutral name for the player are given this one too.
            let sql = "UPDATE players SET name = ?2, account = ?3, skeleton = ?5, guest_number = NULL,
                           password = coalesce(?4, password),
                           name_removed = CASE WHEN name_removed = 0 THEN 0 ELSE 2 END,
                           redacted_at = CASE WHEN name_removed = 1 THEN now_ms() ELSE redacted_at END
                       WHERE id = ?1
                       AND NOT EXISTS (SELECT 1 FROM players WHERE account = ?3 AND id <> ?1)
                       AND NOT EXISTS (SELECT 1 FROM players
                                       WHERE skeleton = ?3 AND account IS NOT NULL AND id <> ?1)";
            let gained = password_hash.as_ref().map_or(0, |hash| hash.len() + 3 * skeleton.len());
            let is_named =
                db.execute(sql, params![id, &*name, account, password_hash, held]).await? == 1;
            db.grew(0, if is_named { gained } else { 0 });
            touch_player(&db, id);
            for hook in hooks.iter().filter(|_| is_named && registered) {
                hook.renamed(&db, id).await?;
            }
            Ok(is_named)
        })
        .await
    }

    /// Sets an account's password, and ends every token but `keep`.
    pub async fn set_password(&self, id: Uuid, hash: String, keep: Token) -> Result<()> {
        self.database
            .write(Lane::Alone, move |db: Db| async move {
                set_password(&db, id, hash, Some(keep)).await.map(drop)
            })
            .await
    }

    pub async fn sign_out(&self, token: Token, everywhere: bool) -> Result<()> {
        self.database.write(Lane::Alone, move |db: Db| async move {
            touch_player(&db, token.player);
            let sql =
                "DELETE FROM tokens WHERE player = ?1 AND (digest = ?2 OR ?3 = CAST(1 AS BIGINT))";
            db.execute(sql, params![token.player, token.digest(), everywhere]).await.map(drop)
        })
        .await
    }

    /// Erases a player's name, password, tokens and blocks, and what other features keep of them.
    /// Their opponents keep the matches.
    pub async fn erase(&self, id: Uuid) -> Result<()> {
        let hooks = self.hooks;
        self.database
            .write(Lane::Alone, move |db: Db| async move {
                for hook in hooks {
                    hook.leaving(&db, id).await?;
                }
                let sql = "UPDATE players SET name = '', guest_number = NULL, account = NULL,
                       skeleton = NULL, password = NULL, moderator = 0 WHERE id = ?1";
                db.execute(sql, params![id]).await?;
                forget_player(&db, hooks, id).await
            })
            .await
    }

    /// Gives an account what a guest has, such as tournaments and classes. Returns why not.
    pub async fn hand_over(&self, guest: Uuid, account: Uuid) -> Result<Option<Problem>> {
        let hooks = self.hooks;
        self.database
            .write(Lane::Alone, move |db: Db| async move {
                for hook in hooks {
                    if let Some(refusal) = hook.refuse_hand_over(&db, guest, account).await? {
                        return Ok(Some(refusal));
                    }
                }
                lock_both(&db, guest, account).await?;
                for hook in hooks {
                    hook.handed_over(&db, guest, account).await?;
                }
                Ok(None)
            })
            .await
    }

    /// Whether a moderator has taken the name out of use.
    pub async fn is_removed(&self, skeleton: String) -> Result<bool> {
        Ok(self.can_hold(&skeleton)
            && self
                .database
                .read(move |db: Db| async move { is_removed(&db, &skeleton).await })
                .await?)
    }

    /// Anyone by id, or an account by name.
    pub async fn find(&self, id_or_name: &str) -> Result<Option<Identity>> {
        match (id_or_name.parse(), text::name(id_or_name)) {
            (Ok(id), _) => self.player(id).await,
            (_, Ok(checked)) => self.account(checked.skeleton).await,
            _ => Ok(None),
        }
    }
}

pub async fn is_removed(db: &Db, skeleton: &str) -> Result<bool> {
    let sql = "SELECT EXISTS (SELECT 1 FROM removed_names WHERE skeleton = ?1)";
    db.value(sql, params![skeleton]).await
}

/// Has every node read a player again.
pub fn touch_player(db: &Db, id: Uuid) {
    db.publish(PLAYER, id);
}

/// In the order in which players are always locked. It touches them too.
async fn lock_both(db: &Db, one: Uuid, other: Uuid) -> Result<()> {
    for id in [one.min(other), one.max(other)] {
        db.execute("UPDATE players SET banned = banned WHERE id = ?1", params![id]).await?;
        touch_player(db, id);
    }
    Ok(())
}

/// For a player whose row has been emptied or deleted.
pub async fn forget_player(db: &Db, hooks: AllPlayerHooks, id: Uuid) -> Result<()> {
    touch_player(db, id);
    db.execute("DELETE FROM tokens WHERE player = ?1", params![id]).await?;
    db.execute("DELETE FROM blocks WHERE player = ?1 OR blocked = ?1", params![id]).await?;
    for hook in hooks {
        hook.deleted(db, id).await?;
    }
    Ok(())
}

pub async fn set_password(db: &Db, id: Uuid, hash: String, keep: Option<Token>) -> Result<u64> {
    touch_player(db, id);
    let sql = "UPDATE players SET password = ?2 WHERE id = ?1 AND account IS NOT NULL";
    let changed = db.execute(sql, params![id, hash]).await?;
    let kept = keep.map(|token| token.digest()).unwrap_or_default();
    db.execute("DELETE FROM tokens WHERE player = ?1 AND digest <> ?2", params![id, kept]).await?;
    Ok(changed)
}

/// One whose row has gone is shown as deleted.
pub async fn shown_player(db: &Db, id: Uuid) -> Result<Player> {
    let found = find_identity(db, "id", id.into()).await?;
    Ok(found.unwrap_or(Identity::plain(id, Name::Deleted, false)).shown())
}

/// By a column that is unique.
pub async fn find_identity(db: &Db, column: &str, value: Value) -> Result<Option<Identity>> {
    let sql = format!("SELECT {IDENTITY} FROM players WHERE {column} = ?1");
    db.first(&sql, &[value]).await?.as_ref().map(Identity::of).transpose()
}

async fn insert_token(db: &Db, token: Token) -> Result<()> {
    let sql = "INSERT INTO tokens (player, digest, issued_at) VALUES (?1, ?2, now_ms())";
    db.execute(sql, params![token.player, token.digest()]).await.map(drop)
}

impl Identity {
    pub fn of(row: &Row) -> Result<Self> {
        Ok(Self {
            id: row.get("id")?,
            name: Name::of(row)?,
            account: row.get("is_account")?,
            banned: row.get("banned")?,
            muted: row.get("muted")?,
            moderator: row.get("moderator")?,
            name_removed: row.get("needs_name")?,
        })
    }
}
