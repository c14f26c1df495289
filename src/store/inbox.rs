//! Reading a player's inbox: their stored notices, and what their matches in play ask of them.
//! Whose turn it is comes from the log, so a move writes nothing for the inbox.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fmt;

use uuid::Uuid;

use super::driver::{Db, Lane, Value, params};
use super::lists::{self, Loaded};
use super::notices::{self, KINDS};
use super::{Record, Result, Store};
use crate::protocol::ItemKind;
use crate::referee::Millis;

/// Matches read for one page, from those in play and again from those with notices. Each has a
/// page of its own, so that neither can crowd the other out.
const MATCHES_PER_PAGE: u32 = 100;

/// Something that has been stored for a player to hear of.
#[derive(Clone, Copy)]
pub struct Notice {
    pub kind: ItemKind,
    pub at: Millis,
}

/// A match that may want a player.
pub struct Concern {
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

impl Store {
    /// The newest match first, and where the following page begins.
    pub async fn inbox(
        &self,
        player: Uuid,
        InboxCursor([playing_from, noticed_from]): InboxCursor,
    ) -> Result<(Vec<Concern>, Option<InboxCursor>)> {
        let read = self.browse(move |db: Db| async move {
            let playing = playing(&db, player, playing_from).await?;
            let noticed = noticed(&db, player, noticed_from).await?;
            let pages = [page(&db, &playing).await?, page(&db, &noticed).await?];
            Ok((playing, noticed, pages))
        });
        let (playing, noticed, [(in_play, playing_next), (told, noticed_next)]) = read.await?;
        let mut concerns = BTreeMap::new();
        for record in self.readable(in_play) {
            let in_play = playing.get(&record.id).copied();
            concerns.insert(Reverse(record.id), Concern { record, notices: Vec::new(), in_play });
        }
        for record in self.readable(told) {
            let (id, new) = (record.id, Concern { record, notices: Vec::new(), in_play: None });
            concerns.entry(Reverse(id)).or_insert(new).notices.clone_from(&noticed[&id]);
        }
        let next = Some(InboxCursor([playing_next, noticed_next]));
        Ok((concerns.into_values().collect(), next.filter(|next| next.0 != [Uuid::nil(); 2])))
    }

    /// Dismisses a match's item of this kind, unless it has changed since `version`.
    pub async fn dismiss(
        &self,
        player: Uuid,
        id: Uuid,
        kind: ItemKind,
        version: i64,
    ) -> Result<()> {
        self.write(Lane::Single, move |db: Db| async move {
            let Some(code) = notices::code(kind) else {
                let sql = "UPDATE seats SET dismissed = ?3 WHERE player = ?1 AND listed IN (0, 1)
                           AND status = 1 AND match_id = ?2 AND coalesce(dismissed, -1) < ?3";
                return db.execute(sql, params![player, id, version]).await.map(drop);
            };
            let sql = "DELETE FROM notices
                       WHERE player = ?1 AND match_id = ?2 AND kind = ?3 AND at <= ?4";
            db.execute(sql, params![player, id, code, version]).await.map(drop)
        })
        .await
    }

    /// For each player, a number that changes when the first page of their inbox may have.
    pub async fn inbox_digests(&self, players: Vec<Uuid>) -> Result<Vec<(Uuid, i64)>> {
        let sql = "
            SELECT asked.id, CAST((
                SELECT coalesce(sum(hashtext(concat(match_id, dismissed, '.', (
                    SELECT max(seq) FROM events WHERE match_id = playing.match_id
                )))), 0)
                FROM unnest(ARRAY[0, 1]) AS each (listed), LATERAL (
                    SELECT match_id, dismissed FROM seats
                    WHERE player = asked.id AND listed = each.listed AND status = 1
                    ORDER BY match_id DESC LIMIT ?2
                ) AS playing
            ) + (
                SELECT coalesce(sum(hashtext(concat(match_id, kind, at))), 0) FROM (
                    SELECT * FROM notices WHERE player = asked.id ORDER BY match_id DESC LIMIT ?3
                ) AS noticed
            ) AS BIGINT) AS digest
            FROM unnest(CAST(?1 AS UUID[])) AS asked (id)";
        let rows = self.read(move |db: Db| async move {
            db.rows(sql, params![Value::Ids(players), MATCHES_PER_PAGE, NOTICES_PER_PAGE]).await
        });
        rows.await?.iter().map(|row| Ok((row.get("id")?, row.get("digest")?))).collect()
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
async fn page<T>(db: &Db, found: &BTreeMap<Uuid, T>) -> Result<(Vec<Loaded>, Uuid)> {
    let ids = Vec::from_iter(found.keys().rev().take(MATCHES_PER_PAGE as usize).copied());
    let (loaded, taken) = lists::load_page(db, &ids).await?;
    Ok((loaded, if taken < found.len() { ids[taken - 1] } else { Uuid::nil() }))
}
