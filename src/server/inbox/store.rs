//! Reading a player's inbox: their stored notices, and what their matches in play ask of them.
//! Whose turn it is comes from the log, so a move writes nothing for the inbox.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use uuid::Uuid;

use super::notices::KINDS;
use super::{INBOX, notices};
use crate::server::database::{Database, Db, Lane, Result, params};
use crate::server::matches::{AllMatchHooks, Directory, Loaded, MatchStore, Record, load_page};
use crate::server::protocol::ItemKind;
use crate::server::time::Millis;

/// Matches read for one page, from those in play and again from those with notices. Each has a
/// page of its own, so that neither can crowd the other out.
pub const MATCHES_PER_PAGE: u32 = 100;

/// Something that has been stored for a player to hear of.
#[derive(Clone, Copy)]
pub struct Notice {
    pub kind: ItemKind,
    pub at: Millis,
}

/// A match that may want a player.
pub struct Entry {
    pub record: Record,
    pub notices: Vec<Notice>,
    /// Given if the match is on this page as one in play: how much of it has been dismissed.
    pub in_play: Option<Option<i64>>,
}

/// The ids below which a page begins, for matches in play and for notices. Nil is past the end.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct InboxCursor([Uuid; 2]);

impl InboxCursor {
    pub const START: Self = Self([Uuid::max(); 2]);

    pub fn parse(text: &str) -> Option<Self> {
        let (playing, noticed) = text.split_once('.')?;
        Some(Self([playing.parse().ok()?, noticed.parse().ok()?]))
    }
}

impl fmt::Display for InboxCursor {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}.{}", self.0[0].simple(), self.0[1].simple())
    }
}

#[derive(Clone)]
pub struct InboxStore {
    pub database: Arc<Database>,
    pub matches: MatchStore,
    pub in_memory: Arc<Directory>,
}

impl InboxStore {
    /// The newest match first, and where the following page begins.
    pub async fn inbox(
        &self,
        player: Uuid,
        InboxCursor([playing_from, noticed_from]): InboxCursor,
    ) -> Result<(Vec<Entry>, Option<InboxCursor>)> {
        let hooks = self.matches.hooks;
        let read = self.database.browse(move |db: Db| async move {
            let playing = playing(&db, player, playing_from).await?;
            let noticed = noticed(&db, player, noticed_from).await?;
            let pages = [page(&db, hooks, &playing).await?, page(&db, hooks, &noticed).await?];
            Ok((playing, noticed, pages))
        });
        let (playing, noticed, [(in_play, playing_next), (told, noticed_next)]) = read.await?;
        let mut entries = BTreeMap::new();
        for record in self.matches.readable(in_play) {
            let in_play = playing.get(&record.id).copied();
            entries.insert(Reverse(record.id), Entry { record, notices: Vec::new(), in_play });
        }
        for record in self.matches.readable(told) {
            let (id, new) = (record.id, Entry { record, notices: Vec::new(), in_play: None });
            entries.entry(Reverse(id)).or_insert(new).notices.clone_from(&noticed[&id]);
        }
        let next = Some(InboxCursor([playing_next, noticed_next]));
        Ok((entries.into_values().collect(), next.filter(|next| next.0 != [Uuid::nil(); 2])))
    }

    /// Dismisses a match's item of this kind, unless it has changed since `version`.
    /// With `is_amended`, the caller sees to the inbox on this node.
    pub async fn dismiss(
        &self,
        player: Uuid,
        id: Uuid,
        kind: ItemKind,
        version: i64,
        is_amended: bool,
    ) -> Result<()> {
        let is_news = !is_amended || self.database.is_shared();
        self.database
            .write(Lane::Shared(id), move |db: Db| async move {
                if is_news {
                    db.publish(INBOX, player);
                }
                let Some(code) = notices::code(kind) else {
                    let sql =
                        "UPDATE seats SET dismissed = ?3 WHERE player = ?1 AND listed IN (0, 1)
                           AND status = 1 AND match_id = ?2 AND coalesce(dismissed, -1) < ?3";
                    return db.execute(sql, params![player, id, version]).await.map(drop);
                };
                let sql = "DELETE FROM notices
                       WHERE player = ?1 AND match_id = ?2 AND kind = ?3 AND at <= ?4";
                db.execute(sql, params![player, id, code, version]).await.map(drop)
            })
            .await
    }
}

/// Enough to reach one match past the page.
const NOTICES_PER_PAGE: u32 = (MATCHES_PER_PAGE + 1) * KINDS.len() as u32;

async fn playing(db: &Db, player: Uuid, below: Uuid) -> Result<BTreeMap<Uuid, Option<i64>>> {
    let sql = "SELECT match_id, dismissed FROM seats
               WHERE player = ?1 AND listed = ?2 AND status = 1 AND match_id < ?3
               ORDER BY match_id DESC LIMIT ?4";
    let mut found = BTreeMap::new();
    for listed in [false, true] {
        for row in db.rows(sql, params![player, listed, below, MATCHES_PER_PAGE + 1]).await? {
            found.insert(row.get("match_id")?, row.get("dismissed")?);
        }
    }
    Ok(found)
}

async fn noticed(db: &Db, player: Uuid, below: Uuid) -> Result<BTreeMap<Uuid, Vec<Notice>>> {
    let sql = "SELECT match_id, kind, at FROM notices WHERE player = ?1 AND match_id < ?2
               ORDER BY match_id DESC, kind DESC LIMIT ?3";
    let mut found = BTreeMap::<_, Vec<_>>::new();
    for row in db.rows(sql, params![player, below, NOTICES_PER_PAGE]).await? {
        // A newer node may have stored a kind that this one does not know.
        if let Some(&kind) = KINDS.get(row.get::<u32>("kind")? as usize) {
            found
                .entry(row.get("match_id")?)
                .or_default()
                .push(Notice { kind, at: row.get("at")? });
        }
    }
    Ok(found)
}

/// Loads the newest of these matches, and says where the rest begin.
async fn page<T>(
    db: &Db,
    hooks: AllMatchHooks,
    found: &BTreeMap<Uuid, T>,
) -> Result<(Vec<Loaded>, Uuid)> {
    let ids = Vec::from_iter(found.keys().rev().take(MATCHES_PER_PAGE as usize).copied());
    let (loaded, taken) = load_page(db, hooks, &ids).await?;
    Ok((loaded, if taken < found.len() { ids[taken - 1] } else { Uuid::nil() }))
}
