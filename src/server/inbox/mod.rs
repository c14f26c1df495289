//! The inbox: where a player is wanted. It is the same on every node and after a restart.
//!
//! It is read from the player's notices, and from their matches in play, whose logs say whose turn
//! it is. So a move writes nothing for it. Once an inbox is in memory, its matches' tasks keep it
//! current, and it is read again only for a notice. To add a kind of item, give it an `ItemKind`,
//! and write its notice in the transaction of its cause.

mod feed;
mod items;
mod notices;
mod store;

use std::sync::Arc;

use feed::Contents;
pub use notices::{ERASE_NOTICES, Hooks};
use serde::Deserialize;
use serde::de::value::{Error, StrDeserializer};
use store::{InboxCursor, InboxStore};
use uuid::Uuid;

use crate::catalogue::say;
use crate::server::database;
use crate::server::database::Topic;
use crate::server::matches::{Directory, MOVED, MatchStore, UNSHOWN};
use crate::server::node::{Feed, Following, Node, Reply};
use crate::server::players::PLAYER;
use crate::server::protocol::{InboxQuery, ItemKind, Message, Problem};

/// By its player.
const INBOX: Topic = Topic("inbox");

pub struct Inbox {
    store: InboxStore,
    feed: Arc<Feed<InboxStore>>,
}

impl Inbox {
    pub fn start(node: &Node, matches: MatchStore, in_memory: Arc<Directory>) -> Arc<Self> {
        let store = InboxStore { database: node.database.clone(), matches, in_memory };
        let feed = node.feed(store.clone(), Some(INBOX));
        let listener = feed.clone();
        node.database.changes.listen(UNSHOWN, move |player| listener.touch(player));
        node.on_change(PLAYER, &feed, async |feed, changed| {
            feed.touch_where(|inbox| inbox.opponents().any(|id| changed.includes(id)));
            Ok(())
        });
        node.on_change(MOVED, &feed, async |feed, moved| {
            let is_missed = |id| moved.includes(id) && !feed.source.in_memory.rely_on(id);
            feed.touch_where(|inbox| inbox.in_play().any(is_missed));
            Ok(())
        });
        Arc::new(Self { store, feed })
    }

    /// A later page is only read. Asking for the first follows it.
    pub async fn open(
        &self,
        player: Uuid,
        InboxQuery { cursor, changes }: InboxQuery,
        reply: Reply,
    ) {
        match cursor.as_deref().map(InboxCursor::parse) {
            None => {
                self.feed
                    .ask(player, reply, Following::asked(changes), Some(changes == Some(true)))
                    .await
            }
            Some(Some(cursor)) => {
                let read = self.store.page(player, cursor).await;
                reply.with(read.map(|own| Message::Inbox(own.page)).map_err(Problem::from));
            }
            Some(None) => reply.send(Err(Problem::bad_message(say!("error.bad_cursor")))),
        }
    }

    /// An item that has gone already is no error, so the request is safe to repeat.
    pub async fn dismiss(&self, player: Uuid, item: String, reply: Reply) {
        let Some((kind, id, version)) = parse_id(&item) else {
            return reply.send(Err(Problem::bad_message(say!("error.bad_item"))));
        };
        // The page dismisses the start of nearly every match, so that one is spared a read.
        let is_start = (kind, version) == (ItemKind::Started, 0);
        match self.store.dismiss(player, id, kind, version, is_start).await {
            Ok(()) if is_start => {
                self.feed.amend(player, &id, Contents::without_start);
                self.feed.ask(player, reply, Following::AsNews, None).await
            }
            Ok(()) => self.feed.ask(player, reply, Following::AsBefore, None).await,
            Err(cause) => reply.send(Err(cause.into())),
        }
    }

    pub async fn forget_old_notices(&self) -> database::Result<()> {
        self.store.forget_old_notices().await
    }
}

fn parse_id(item: &str) -> Option<(ItemKind, Uuid, i64)> {
    let (kind, rest) = item.split_once('.')?;
    let (id, version) = rest.split_once('.')?;
    let kind = ItemKind::deserialize(StrDeserializer::<Error>::new(kind)).ok()?;
    Some((kind, id.parse().ok()?, version.parse().ok()?))
}
