//! The inbox: where a player is wanted. It is read whole from the store, so it is the same on every
//! node and after a restart.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use futures_util::{StreamExt, stream};
use parking_lot::Mutex;
use serde::Deserialize;
use serde::de::value::{Error, StrDeserializer};
use tokio::time::Instant;
use uuid::Uuid;

use crate::catalogue::say;
use crate::matches::items::{item, your_turn};
use crate::node::{Edition, Inboxes, Reply, Tasks};
use crate::protocol::{InboxItem, InboxPage, ItemKind, Problem};
use crate::referee::Origin;
use crate::store::{self, Concern, InboxCursor, Notice, Store};

const SECOND: Duration = Duration::from_secs(1);
/// Players in one query.
const CHUNK: usize = 500;

pub struct Inbox {
    store: Arc<Store>,
    inboxes: Arc<Inboxes>,
    /// From the last look at what other nodes have stored.
    digests: Mutex<HashMap<Uuid, i64>>,
}

impl Inbox {
    pub fn start(store: Arc<Store>, inboxes: Arc<Inboxes>, tasks: &Tasks) -> Arc<Self> {
        let inbox = Arc::new(Self { store, inboxes, digests: Mutex::default() });
        tasks.every_or_when(SECOND, &inbox.inboxes.changed, &inbox, Self::push);
        tasks.every(Duration::from_hours(1), &inbox.store, |store| async move {
            store.forget_old_notices().await
        });
        if inbox.store.is_shared() {
            tasks.every(SECOND, &inbox, Self::check_digests);
        }
        inbox
    }

    /// A later page is only read. Asking for the first follows it.
    pub async fn open(self: Arc<Self>, player: Uuid, cursor: Option<String>, reply: Reply) {
        let Some(cursor) = cursor else { return self.answer(player, true, reply).await };
        match InboxCursor::parse(&cursor) {
            Some(cursor) => {
                let read = self.read(player, cursor).await;
                reply.send(read.map(|edition| edition.text).map_err(Problem::from));
            }
            None => reply.send(Err(Problem::bad_message(say!("error.bad_cursor")))),
        }
    }

    /// An item that has gone already is no error, so the request is safe to repeat.
    pub async fn dismiss(self: Arc<Self>, player: Uuid, item: String, reply: Reply) {
        let Some((kind, id, version)) = parse_id(&item) else {
            return reply.send(Err(Problem::bad_message(say!("error.bad_item"))));
        };
        if let Err(cause) = self.store.dismiss(player, id, kind, version).await {
            return reply.send(Err(cause.into()));
        }
        self.inboxes.touch_everywhere(player);
        self.answer(player, false, reply).await;
    }

    async fn answer(&self, player: Uuid, follow: bool, reply: Reply) {
        let client = reply.client.clone();
        let edition = match self.read(player, InboxCursor::START).await {
            Ok(edition) => edition,
            Err(cause) => return reply.send(Err(cause.into())),
        };
        let was_following = self.inboxes.leave(&client);
        reply.send(Ok(edition.text.clone()));
        if follow || was_following {
            self.inboxes.follow(player, &client, edition);
            // It may have changed while it was being read.
            self.inboxes.touch(player);
        }
    }

    async fn push(self: Arc<Self>) -> store::Result<()> {
        let refresh = async |player| {
            self.inboxes.begin_read(player);
            match self.read(player, InboxCursor::START).await {
                Ok(edition) => self.inboxes.send(player, &edition),
                Err(_) => self.inboxes.touch_later(player),
            }
        };
        stream::iter(self.inboxes.take_stale()).for_each_concurrent(2, refresh).await;
        Ok(())
    }

    /// Finds what other nodes have changed, whatever the bus has lost.
    async fn check_digests(self: Arc<Self>) -> store::Result<()> {
        let mut digests = HashMap::new();
        for players in self.inboxes.players().chunks(CHUNK) {
            digests.extend(self.store.inbox_digests(players.to_vec()).await?);
        }
        let mut known = self.digests.lock();
        let changed = digests.iter().filter(|&(player, new)| known.get(player) != Some(new));
        changed.for_each(|(&player, _)| self.inboxes.touch(player));
        *known = digests;
        Ok(())
    }

    async fn read(&self, player: Uuid, from: InboxCursor) -> store::Result<Edition> {
        let read_at = Instant::now();
        let (concerns, next) = self.store.inbox(player, from).await?;
        let items = Vec::from_iter(concerns.iter().flat_map(|concern| items(player, concern)));
        Ok(Edition::new(InboxPage { items, next: next.map(|next| next.to_string()) }, read_at))
    }
}

fn items(player: Uuid, Concern { record, notices, in_play }: &Concern) -> Vec<InboxItem> {
    let (state, mut items) = (&record.state, Vec::new());
    if let (Some(dismissed), Some(seat)) = (*in_play, state.seat_of(player)) {
        let has_waited = match state.setup.origin {
            Origin::Invitation | Origin::Challenge => state.host == Some(seat),
            Origin::Seek | Origin::Rematch => state.bots() == 0,
            Origin::SecondLeg | Origin::Tournament => true,
            Origin::AgainstBot | Origin::Exhibition | Origin::Ladder | Origin::Assignment => false,
        };
        if has_waited && state.awaits_first_move(seat) && dismissed.is_none() {
            items.push(item(player, record, ItemKind::Started, 0, state.active_at));
        }
        let turn = i64::from(state.ply()) + 1;
        if state.turn() == Some(seat) && dismissed != Some(turn) {
            items.push(your_turn(player, record));
        }
    }
    // Whoever has gone can no longer be answered.
    let is_deserted = record.people.iter().flatten().any(|person| person.is_gone);
    for &Notice { kind, at } in notices {
        if kind == ItemKind::Ended || !is_deserted {
            items.push(item(player, record, kind, at, at));
        }
    }
    items
}

fn parse_id(item: &str) -> Option<(ItemKind, Uuid, i64)> {
    let (kind, rest) = item.split_once('.')?;
    let (id, version) = rest.split_once('.')?;
    let kind = ItemKind::deserialize(StrDeserializer::<Error>::new(kind)).ok()?;
    Some((kind, id.parse().ok()?, version.parse().ok()?))
}
