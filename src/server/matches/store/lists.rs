//! Pages of matches, latest first. The summaries choose a page, and only that page is loaded.
//!
//! A list is a merge of a few walks, one for each stage that it includes. Each goes down an index
//! from the cursor and meets no row that is not in the list, so a page costs the same whatever else
//! is stored.

use std::cmp::Reverse;

use uuid::Uuid;

use super::encoding::Damage;
use super::summaries::Stage;
use super::{MatchStore, Record, load_match};
use crate::server::database::{Db, Result, Row, Value};
use crate::server::matches::hooks::AllMatchHooks;
use crate::server::protocol::{Order, Status};
use crate::server::time::Millis;

/// Matches loaded together.
const CHUNK: usize = 5;
/// A page of very long matches ends early.
const MOVES_PER_PAGE: u32 = 5_000;

#[derive(Clone, Debug)]
pub struct List {
    pub scope: Scope,
    pub statuses: Vec<Status>,
    /// Only those whose seats were both filled, or only the others.
    pub started: Option<bool>,
    pub order: Order,
}

#[derive(Clone, Debug)]
pub enum Scope {
    Public,
    /// A player's public matches.
    Player(Uuid),
    /// A player's matches, private ones too.
    Own(Uuid),
}

/// A match's place in a list. Ids sort by age, so only the order of endings needs the time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Cursor {
    ended_at: Option<Millis>,
    id: Uuid,
}

impl Cursor {
    pub fn parse(text: &str, order: Order) -> Option<Self> {
        let (ended_at, id) = match (order, text.split_once('.')) {
            (Order::Created, _) => (None, text),
            (Order::Ended, parts) => (Some(parts?.0.parse().ok()?), parts?.1),
        };
        Some(Self { ended_at, id: id.parse().ok()? })
    }

    fn of(row: &Row, order: Order) -> Result<Self> {
        let ended_at = (order == Order::Ended).then(|| row.get("ended_at")).transpose()?;
        Ok(Self { ended_at, id: row.get("id")? })
    }
}

impl std::fmt::Display for Cursor {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.ended_at.into_iter().try_for_each(|at| write!(f, "{at}."))?;
        self.id.simple().fmt(f)
    }
}

pub struct Page {
    pub records: Vec<Record>,
    /// Where the following page starts.
    pub next: Option<Cursor>,
}

pub type Loaded = (Uuid, Result<Record, Damage>);

impl MatchStore {
    pub async fn list(&self, list: List, from: Option<Cursor>, size: u32) -> Result<Page> {
        let hooks = self.hooks;
        let found = self.database.browse(move |db: Db| async move {
            let places = choose(&db, &list, from, size + 1).await?;
            let ids = Vec::from_iter(places.iter().take(size as usize).map(|place| place.id));
            let (loaded, taken) = load_page(&db, hooks, &ids).await?;
            Ok((loaded, (taken < places.len()).then(|| places[taken - 1])))
        });
        let (loaded, next) = found.await?;
        Ok(Page { records: self.readable(loaded), next })
    }

    /// The first match of a list, which is not loaded.
    pub async fn first_of(&self, list: List) -> Result<Option<Uuid>> {
        let places =
            self.database.read(move |db: Db| async move { choose(&db, &list, None, 1).await });
        Ok(places.await?.first().map(|place| place.id))
    }

    /// In the order given, without any that do not exist or cannot be read.
    pub async fn load_all(&self, ids: Vec<Uuid>) -> Result<Vec<Record>> {
        let hooks = self.hooks;
        let loaded =
            self.database.read(move |db: Db| async move { load_all(&db, hooks, ids).await });
        Ok(self.readable(loaded.await?))
    }

    pub fn readable(&self, loaded: Vec<Loaded>) -> Vec<Record> {
        let noted =
            |(id, record): Loaded| record.map_err(|damage| self.unreadable.note(id, damage));
        loaded.into_iter().flat_map(noted).collect()
    }
}

/// Loads as many of these as fit a page, and says how many that was.
pub async fn load_page(
    db: &Db,
    hooks: AllMatchHooks,
    ids: &[Uuid],
) -> Result<(Vec<Loaded>, usize)> {
    let (mut loaded, mut taken, mut moves) = (Vec::new(), 0, 0);
    for chunk in ids.chunks(CHUNK) {
        let more = load_all(db, hooks, chunk.iter().copied()).await?;
        let records = more.iter().flat_map(|(_, record)| record);
        moves += records.map(|record| record.state.ply()).sum::<u32>();
        taken += chunk.len();
        loaded.extend(more);
        if moves > MOVES_PER_PAGE {
            break;
        }
    }
    Ok((loaded, taken))
}

async fn load_all(
    db: &Db,
    hooks: AllMatchHooks,
    ids: impl IntoIterator<Item = Uuid>,
) -> Result<Vec<Loaded>> {
    let load = |id| async move { Ok(load_match(db, hooks, id).await?.map(|record| (id, record))) };
    let loads = ids.into_iter().map(load).collect();
    Ok(db.all(loads).await?.into_iter().flatten().collect())
}

async fn choose(db: &Db, list: &List, from: Option<Cursor>, most: u32) -> Result<Vec<Cursor>> {
    let walk = |(sql, params): (String, Vec<Value>)| async move { db.rows(&sql, &params).await };
    let rows = db.all(list.walks(from, most).into_iter().map(walk).collect()).await?;
    let places = rows.iter().flatten().map(|row| Cursor::of(row, list.order));
    let mut places = places.collect::<Result<Vec<_>>>()?;
    places.sort_unstable_by_key(|&place| Reverse(place));
    // A match that changes stage between two walks is met by both.
    places.dedup();
    places.truncate(most as usize);
    Ok(places)
}

impl List {
    /// The queries, each with its parameters.
    pub fn walks(&self, from: Option<Cursor>, most: u32) -> Vec<(String, Vec<Value>)> {
        let seats = ("match_id", "seats WHERE player = ?4 AND listed = ?5");
        let seat = |player: Uuid, listed: bool| vec![player.into(), listed.into()];
        let ((id, rows), keys) = match self.scope {
            Scope::Public => (("id", "matches WHERE listed = 1"), vec![vec![]]),
            Scope::Player(player) => (seats, vec![seat(player, true)]),
            Scope::Own(player) => (seats, vec![seat(player, true), seat(player, false)]),
        };
        // The status is a range and part of the order, so that no other index can give that order.
        // With `status = ?1`, PostgreSQL may choose to walk the primary key and discard rows.
        let (place, order) = match self.order {
            Order::Created => (format!("(status, {id}) < (?1, ?2)"), ""),
            Order::Ended => {
                let at = 4 + keys[0].len();
                let place = format!("(status, ended_at, {id}) < (?1, ?{at}, ?2)");
                (place + " AND ended_at IS NOT NULL", "ended_at DESC,")
            }
        };
        let ended_at = if self.order == Order::Ended { ", ended_at" } else { "" };
        let sql = format!(
            "SELECT {id} AS id{ended_at} FROM {rows} AND status >= ?1 AND {place}
             ORDER BY status DESC, {order} {id} DESC LIMIT ?3"
        );
        let last = (self.order == Order::Ended).then_some(Millis::MAX);
        let from = from.unwrap_or(Cursor { ended_at: last, id: Uuid::max() });
        let mut walks = Vec::new();
        for stage in Stage::ALL.into_iter().filter(|&stage| self.includes(stage)) {
            for key in &keys {
                let mut params = vec![stage.into(), from.id.into(), most.into()];
                params.extend(key.iter().cloned().chain(from.ended_at.map(Value::from)));
                walks.push((sql.clone(), params));
            }
        }
        walks
    }

    fn includes(&self, stage: Stage) -> bool {
        self.statuses.contains(&stage.status())
            && self.started.is_none_or(|started| started == stage.has_started())
    }
}
