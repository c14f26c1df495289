//! The sockets that follow their players' inboxes, and which of those inboxes may have changed.
//! Any service may say that one has; reading it again is left to the inbox's own job.

use std::collections::HashSet;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use dashmap::DashMap;
use parking_lot::Mutex;
use tokio::sync::Notify;
use tokio::time::Instant;
use uuid::Uuid;

use super::{Bus, Client, Tasks, Topic};
use crate::protocol::Text;

pub struct Inboxes {
    bus: Bus,
    followers: DashMap<Uuid, Vec<Follower>>,
    stale: Mutex<HashSet<Uuid>>,
    pub changed: Arc<Notify>,
}

/// An inbox, as it was read.
pub struct Edition {
    pub text: Text,
    /// The other players that it names.
    pub names: Box<[Uuid]>,
    /// When the reading began.
    pub read_at: Instant,
}

struct Follower {
    client: Arc<Client>,
    /// Of the last edition that it was sent: a hash, and the rest but its text.
    shown: u64,
    names: Box<[Uuid]>,
    read_at: Instant,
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
        let names_one = |follower: &Follower| follower.names.iter().any(|id| changed.contains(id));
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
        let Edition { text, names, read_at } = edition;
        let follower = Follower { client: client.clone(), shown: hash(&text), names, read_at };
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

    /// Sends an inbox to the followers who have neither it nor a later one.
    pub fn send(&self, player: Uuid, edition: &Edition) {
        let Edition { ref text, ref names, read_at } = *edition;
        let (shown, Some(mut followers)) = (hash(text), self.followers.get_mut(&player)) else {
            return;
        };
        for follower in followers.iter_mut().filter(|follower| follower.read_at <= read_at) {
            if follower.shown == shown || follower.client.offer(text) {
                (follower.shown, follower.names, follower.read_at) =
                    (shown, names.clone(), read_at);
            } else {
                self.touch_later(player);
            }
        }
    }
}

fn hash(text: &Text) -> u64 {
    let mut hasher = DefaultHasher::new();
    text.as_str().hash(&mut hasher);
    hasher.finish()
}
