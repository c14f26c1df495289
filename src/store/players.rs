//! Players, their tokens and their passwords.

use std::fmt;
use std::str::FromStr;

use sha2::{Digest, Sha256};
use uuid::Uuid;

use super::driver::{Db, Lane, Lock, Row, Value, params};
use super::tournaments::amend;
use super::{Blocks, Name, OwnClasses, Result, Store, blocks, classes, summaries};
use crate::protocol::Player;
use crate::referee::Millis;
use crate::referee::tournament::Label;

/// How far behind `seen_at` may fall, which spares most visits a write.
pub(super) const SEEN_WITHIN: Millis = 24 * 3_600_000;
/// Signing in once more ends the oldest.
const TOKENS_PER_PLAYER: u32 = 50;

/// Proof of being a player. Only a digest of the secret is stored.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Token {
    pub player: Uuid,
    secret: [u8; 24],
}

impl Token {
    pub fn issue(player: Uuid) -> Self {
        Self { player, secret: rand::random() }
    }

    fn digest(&self) -> Vec<u8> {
        Sha256::digest(self.secret).to_vec()
    }
}

impl fmt::Display for Token {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}{}", self.player.simple(), hex::encode(self.secret))
    }
}

impl FromStr for Token {
    type Err = ();

    fn from_str(text: &str) -> Result<Self, ()> {
        let (player, rest) = text.split_at_checked(32).ok_or(())?;
        let mut secret = [0; 24];
        hex::decode_to_slice(rest, &mut secret).map_err(drop)?;
        Ok(Self { player: player.parse().map_err(drop)?, secret })
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Identity {
    pub id: Uuid,
    pub name: Name,
    pub account: bool,
    pub banned: bool,
    pub muted: bool,
    pub moderator: bool,
    /// Whether a moderator has removed their name, and they have yet to choose another.
    pub name_removed: bool,
}

/// Whoever holds a token, with what their socket checks without a read.
pub struct Bearer {
    pub identity: Identity,
    pub blocks: Blocks,
    pub classes: OwnClasses,
}

/// A name, with the form that it shares with its look-alikes.
#[derive(Clone, Default)]
pub struct CheckedName {
    pub name: String,
    pub skeleton: String,
}

impl From<CheckedName> for Label {
    fn from(CheckedName { name, skeleton }: CheckedName) -> Self {
        Self { name: name.into(), guest_number: None, skeleton: skeleton.into() }
    }
}

/// The columns that [`Identity::of`] reads.
pub(super) const IDENTITY: &str =
    "id, name, guest_number, account IS NOT NULL AS is_account, banned, muted, moderator,
     name_removed = 1 AS needs_name";

impl Identity {
    /// One that no moderator has touched.
    pub fn plain(id: Uuid, name: Name, account: bool) -> Self {
        let (banned, muted, moderator, name_removed) = Default::default();
        Self { id, name, account, banned, muted, moderator, name_removed }
    }

    pub fn shown(&self) -> Player {
        let Self { id, ref name, account, .. } = *self;
        Player { id, name: name.english(), stock_name: name.stock(), account }
    }

    /// Banned or deleted.
    pub fn is_gone(&self) -> bool {
        self.banned || self.name == Name::Deleted
    }

    /// Whether their lines of chat are withdrawn.
    pub fn is_silenced(&self) -> bool {
        self.muted || self.is_gone()
    }

    pub(super) fn of(row: &Row) -> Result<Self> {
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

impl Store {
    /// `None` if a moderator has removed the name.
    pub async fn add_guest(
        &self,
        token: Token,
        chosen: Option<CheckedName>,
    ) -> Result<Option<Identity>> {
        let name =
            chosen.as_ref().map_or_else(Name::new_guest, |own| Name::Chosen((*own.name).into()));
        // A narrow encoding may refuse the name, which must not fail others' writes.
        let is_plain = !self.is_narrow || name.columns().0.is_ascii();
        let lane = if is_plain { Lane::Shared(token.player) } else { Lane::Alone };
        let skeleton = chosen.map(|own| own.skeleton).filter(|own| self.can_hold(own));
        self.write(lane, move |db: Db| async move {
            if let Some(skeleton) = &skeleton
                && super::moderation::is_removed(&db, skeleton).await?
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
        let found = self.read(move |db: Db| async move {
            let sql = format!(
                "SELECT {IDENTITY}, now_ms() - seen_at AS unseen_for,
                        EXISTS (SELECT 1 FROM blocks WHERE blocks.player = ?1)
                        OR EXISTS (SELECT 1 FROM blocks WHERE blocked = ?1) AS has_blocks,
                        EXISTS (SELECT 1 FROM members WHERE members.player = ?1)
                        OR EXISTS (SELECT 1 FROM classes WHERE teacher = ?1) AS has_classes
                 FROM tokens JOIN players ON id = player WHERE player = ?1 AND digest = ?2"
            );
            let found = db.first(&sql, params![token.player, token.digest()]).await?;
            let Some(row) = found else { return Ok(None) };
            let (mut blocks, mut classes) = Default::default();
            if row.get("has_blocks")? {
                blocks = blocks::load(&db, token.player).await?;
            }
            if row.get("has_classes")? {
                classes = classes::own(&db, token.player).await?;
            }
            Ok(Some((row, blocks, classes)))
        });
        let Some((row, blocks, classes)) = found.await? else { return Ok(None) };
        if row.get::<Millis>("unseen_for")? > SEEN_WITHIN {
            let sql = "UPDATE players SET seen_at = now_ms() WHERE id = ?1";
            let noted = self.write(Lane::Single, move |db: Db| async move {
                db.execute(sql, params![token.player]).await
            });
            // A player can come back and look while nothing can be stored.
            let _ = noted.await;
        }
        Ok(Some(Bearer { identity: Identity::of(&row)?, blocks, classes }))
    }

    pub async fn player(&self, id: Uuid) -> Result<Option<Identity>> {
        self.read(move |db: Db| async move { find(&db, "id", id.into()).await }).await
    }

    pub async fn account(&self, skeleton: String) -> Result<Option<Identity>> {
        self.read(move |db: Db| async move { find(&db, "account", skeleton.into()).await }).await
    }

    /// Leaves out those who are not there.
    pub async fn players(&self, ids: Vec<Uuid>) -> Result<Vec<Identity>> {
        self.read(move |db: Db| async move {
            let found = db.all(ids.into_iter().map(|id| find(&db, "id", id.into())).collect());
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
        let rows = self.read(move |db: Db| async move { db.rows(&sql, params![skeleton]).await });
        rows.await?.iter().map(Identity::of).collect()
    }

    /// `None` for a guest.
    pub async fn password_hash(&self, id: Uuid) -> Result<Option<String>> {
        let sql = "SELECT password FROM players WHERE id = ?1 AND password IS NOT NULL";
        let row = self.read(move |db: Db| async move { db.column(sql, params![id]).await });
        Ok(row.await?.pop())
    }

    /// Stores the token, unless the password has changed since it was checked against `hash`.
    pub async fn sign_in(&self, token: Token, hash: String) -> Result<bool> {
        self.write(Lane::Alone, move |db: Db| async move {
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
        let held = self.can_hold(&skeleton).then(|| skeleton.clone());
        self.write(Lane::Alone, move |db: Db| async move {
            db.lock(Lock::Names).await?;
            let sql = "SELECT 1 FROM players WHERE id = ?1 AND account IS NOT NULL";
            let registered = db.first(sql, params![id]).await?.is_some();
            if registered && password_hash.is_some() {
                return Ok(false);
            }
            let account = (registered || password_hash.is_some()).then_some(&*skeleton);
            // Pages that were given a neutral name for the player are given this one too.
            let sql = "UPDATE players SET name = ?2, account = ?3, skeleton = ?5, guest_number = NULL,
                           password = coalesce(?4, password), changed_at = now_ms(),
                           name_removed = CASE WHEN name_removed = 0 THEN 0 ELSE 2 END,
                           redacted_at = CASE WHEN name_removed = 1 THEN now_ms() ELSE redacted_at END
                       WHERE id = ?1
                       AND NOT EXISTS (SELECT 1 FROM players WHERE account = ?3 AND id <> ?1)
                       AND NOT EXISTS (SELECT 1 FROM players
                                       WHERE skeleton = ?3 AND account IS NOT NULL AND id <> ?1)";
            let is_named =
                db.execute(sql, params![id, &*name, account, password_hash, held]).await? == 1;
            if is_named && registered {
                amend::rename_account(&db, id, CheckedName { name, skeleton }.into()).await?;
            }
            Ok(is_named)
        })
        .await
    }

    /// Sets an account's password, and ends every token but `keep`.
    pub async fn set_password(&self, id: Uuid, hash: String, keep: Token) -> Result<()> {
        self.write(Lane::Alone, move |db: Db| async move {
            set_password(&db, id, hash, Some(keep)).await.map(drop)
        })
        .await
    }

    pub async fn sign_out(&self, token: Token, everywhere: bool) -> Result<()> {
        self.write(Lane::Alone, move |db: Db| async move {
            touch(&db, token.player).await?;
            let sql =
                "DELETE FROM tokens WHERE player = ?1 AND (digest = ?2 OR ?3 = CAST(1 AS BIGINT))";
            db.execute(sql, params![token.player, token.digest(), everywhere]).await.map(drop)
        })
        .await
    }

    /// Erases a player's name, password, tokens, ratings, progress, chat, blocks and classes. Their
    /// opponents keep the matches.
    pub async fn erase(&self, id: Uuid) -> Result<()> {
        self.write(Lane::Alone, move |db: Db| async move {
            // Matches are locked before their players, as when they are rated.
            summaries::hasten(&db, id).await?;
            let sql = "UPDATE players SET name = '', guest_number = NULL, account = NULL,
                           skeleton = NULL, password = NULL, moderator = 0, changed_at = now_ms()
                       WHERE id = ?1";
            db.execute(sql, params![id]).await?;
            for table in ["tokens", "ratings", "chat", "notices", "progress", "members"] {
                db.execute(&format!("DELETE FROM {table} WHERE player = ?1"), params![id]).await?;
            }
            blocks::forget(&db, id).await?;
            classes::delete_taught_by(&db, id).await?;
            amend::erase_player(&db, id).await?;
            // What a match changed is part of its result, and tells nothing of the rating itself.
            let sql = "UPDATE rating_changes SET new_value = new_value - old_value, old_value = 0
                       WHERE player = ?1";
            db.execute(sql, params![id]).await.map(drop)
        })
        .await
    }

    /// Gives an account a guest's tournaments, and the classes that they teach. False if it would
    /// then teach too many.
    pub async fn hand_over(&self, guest: Uuid, account: Uuid) -> Result<bool> {
        self.write(Lane::Alone, move |db: Db| async move {
            db.lock(Lock::Classes).await?;
            let sql = "SELECT count(*) FROM classes WHERE teacher IN (?1, ?2)";
            if db.value::<u32>(sql, params![guest, account]).await? > classes::MOST_CLASSES {
                return Ok(false);
            }
            touch(&db, guest.min(account)).await?;
            touch(&db, guest.max(account)).await?;
            let sql = "UPDATE classes SET teacher = ?2, seq = seq + 1 WHERE teacher = ?1";
            db.execute(sql, params![guest, account]).await?;
            amend::hand_over(&db, guest, account).await.map(|()| true)
        })
        .await
    }

    /// The players changed after `since`, each with when.
    pub async fn changed_players(&self, since: Millis) -> Result<Vec<(Uuid, Millis)>> {
        let sql = "SELECT id, changed_at FROM players WHERE changed_at > ?1
                   ORDER BY changed_at DESC LIMIT 10000";
        let rows = self.read(move |db: Db| async move { db.rows(sql, params![since]).await });
        rows.await?.iter().map(|row| Ok((row.get("id")?, row.get("changed_at")?))).collect()
    }
}

/// Has every node notice that a player has changed, and locks their row.
pub(super) async fn touch(db: &Db, id: Uuid) -> Result<()> {
    db.execute("UPDATE players SET changed_at = now_ms() WHERE id = ?1", params![id])
        .await
        .map(drop)
}

pub(super) async fn set_password(
    db: &Db,
    id: Uuid,
    hash: String,
    keep: Option<Token>,
) -> Result<u64> {
    let sql = "UPDATE players SET password = ?2, changed_at = now_ms()
               WHERE id = ?1 AND account IS NOT NULL";
    let changed = db.execute(sql, params![id, hash]).await?;
    let kept = keep.map(|token| token.digest()).unwrap_or_default();
    db.execute("DELETE FROM tokens WHERE player = ?1 AND digest <> ?2", params![id, kept]).await?;
    Ok(changed)
}

/// One whose row has gone is shown as deleted.
pub(super) async fn shown(db: &Db, id: Uuid) -> Result<Player> {
    let found = find(db, "id", id.into()).await?;
    Ok(found.unwrap_or(Identity::plain(id, Name::Deleted, false)).shown())
}

/// By a column that is unique.
pub(super) async fn find(db: &Db, column: &str, value: Value) -> Result<Option<Identity>> {
    let sql = format!("SELECT {IDENTITY} FROM players WHERE {column} = ?1");
    db.first(&sql, &[value]).await?.as_ref().map(Identity::of).transpose()
}

async fn insert_token(db: &Db, token: Token) -> Result<()> {
    let sql = "INSERT INTO tokens (player, digest, issued_at) VALUES (?1, ?2, now_ms())";
    db.execute(sql, params![token.player, token.digest()]).await.map(drop)
}
