//! The sockets that follow their players' inboxes, and which of those inboxes may have changed.
//! Any service may say that one has; reading it again is left to the inbox's own job.

use std::collections::HashSet;
use std::sync::Arc;

use dashmap::DashMap;
use parking_lot::Mutex;
use tokio::sync::Notify;
use tokio::time::Instant;
use uuid::Uuid;

use super::{Bus, Client, Tasks, Topic};
use crate::protocol::{InboxItem, InboxPage, ItemKind, Message, Text};

pub struct Inboxes {
    bus: Bus,
    followers: DashMap<Uuid, Vec<Follower>>,
    stale: Mutex<HashSet<Uuid>>,
    pub changed: Arc<Notify>,
}

/// An inbox, as it was read.
pub struct Edition {
    pub text: Text,
    page: Arc<InboxPage>,
    /// When the reading began.
    read_at: Instant,
}

impl Edition {
    pub fn new(mut page: InboxPage, read_at: Instant) -> Self {
        page.items.shrink_to_fit();
        let page = Arc::new(page);
        Self { text: Message::Inbox(page.clone()).encode(), page, read_at }
    }
}

struct Follower {
    client: Arc<Client>,
    /// Of the last edition that it was sent.
    page: Arc<InboxPage>,
    read_at: Instant,
    /// Whether an edition that has been read already may yet replace that.
    is_being_read: bool,
}

impl Inboxes {
    pub fn start(bus: Bus, tasks: &Tasks) -> Arc<Self> {
        let (followers, stale, changed) = Default::default();
        let inboxes = Arc::new(Self { bus, followers, stale, changed });
        let listener = inboxes.clone();
        inboxes.bus.keep_listening(Topic::Inboxes, tasks, move |player| listener.touch(player));
        inboxes
    }

    /// Has this node read a player's inbox again, if any of its sockets follows that.
    pub fn touch(&self, player: Uuid) {
        if self.followers.contains_key(&player) {
            self.touch_later(player);
            self.changed.notify_one();
        }
    }

    pub fn touch_everywhere(&self, player: Uuid) {
        self.touch(player);
        self.bus.publish(Topic::Inboxes, &player);
    }

    /// Touches the inboxes that name any of these players.
    pub fn touch_naming(&self, changed: &HashSet<Uuid>) {
        let names_one = |follower: &Follower| {
            let mut named =
                follower.page.items.iter().filter_map(|item| item.opponent.as_ref()?.id);
            named.any(|id| changed.contains(&id))
        };
        for entry in self.followers.iter().filter(|entry| entry.iter().any(names_one)) {
            self.touch_later(*entry.key());
            self.changed.notify_one();
        }
    }

    /// Leaves it to the job's next round.
    pub fn touch_later(&self, player: Uuid) {
        self.stale.lock().insert(player);
    }

    pub fn take_stale(&self) -> Vec<Uuid> {
        let stale = std::mem::take(&mut *self.stale.lock());
        stale.into_iter().filter(|player| self.followers.contains_key(player)).collect()
    }

    pub fn players(&self) -> Vec<Uuid> {
        self.followers.iter().map(|entry| *entry.key()).collect()
    }

    /// Adds a socket that has just been sent an edition as a reply.
    pub fn follow(&self, player: Uuid, client: &Arc<Client>, edition: Edition) {
        let Edition { page, read_at, .. } = edition;
        let follower = Follower { client: client.clone(), page, read_at, is_being_read: true };
        self.followers.entry(player).or_insert_with(|| Vec::with_capacity(1)).push(follower);
    }

    /// True if it was following.
    pub fn leave(&self, client: &Arc<Client>) -> bool {
        let mut was_following = false;
        if let Some(player) = client.player_id() {
            self.followers.remove_if_mut(&player, |_, followers| {
                let place = followers.iter().position(|own| Arc::ptr_eq(&own.client, client));
                was_following = place.map(|place| followers.swap_remove(place)).is_some();
                followers.is_empty()
            });
        }
        was_following
    }

    pub fn begin_read(&self, player: Uuid) {
        if let Some(mut followers) = self.followers.get_mut(&player) {
            followers.iter_mut().for_each(|follower| follower.is_being_read = true);
        }
    }

    /// Sends an inbox to the followers who have neither it nor a later one.
    pub fn send(&self, player: Uuid, edition: &Edition) {
        let Some(mut followers) = self.followers.get_mut(&player) else { return };
        for follower in followers.iter_mut().filter(|own| own.read_at <= edition.read_at) {
            if !follower.offer(edition) {
                self.touch_later(player);
            }
        }
    }

    /// The turn has passed in a match that both have moved in, and `item` says if it is now this
    /// player's. That is most of an inbox's changes, and needs no read.
    pub fn pass_turn(&self, player: Uuid, id: Uuid, item: impl Fn() -> Option<InboxItem>) {
        let Some(mut followers) = self.followers.get_mut(&player) else { return };
        let is_replaced = |item: &InboxItem| {
            item.match_id == id && matches!(item.kind, ItemKind::YourTurn | ItemKind::Started)
        };
        let amend = |follower: &mut Follower| {
            let kept = follower.page.items.iter().filter(|item| !is_replaced(item));
            let newer = kept.clone().take_while(|item| item.match_id > id).cloned();
            let older = kept.skip_while(|item| item.match_id > id).cloned();
            let page = InboxPage { items: newer.chain(item()).chain(older).collect(), next: None };
            follower.offer(&Edition::new(page, follower.read_at))
        };
        let is_amended = match &mut followers[..] {
            [only] if !only.is_being_read && only.page.next.is_none() => amend(only),
            // One read serves any number of sockets.
            _ => false,
        };
        drop(followers);
        if !is_amended {
            self.touch(player);
        }
    }
}

impl Follower {
    fn offer(&mut self, Edition { text, page, read_at }: &Edition) -> bool {
        let has_it = self.page == *page || self.client.offer(text);
        if has_it {
            (self.page, self.read_at, self.is_being_read) = (page.clone(), *read_at, false);
        }
        has_it
    }
}
