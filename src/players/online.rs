//! Each player's sockets, and keeping them true to the player's row, which another socket,
//! another node or an operator's command may change.

use std::collections::HashSet;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::SeqCst};
use std::time::Duration;

use dashmap::DashMap;
use parking_lot::Mutex;
use tokio::sync::Notify;
use uuid::Uuid;

use crate::matches::{Directory, Mail, Matches, Signal};
use crate::node::{Bus, Caller, Client, CloseReason, Inboxes, ServiceClock, Topic};
use crate::protocol::{self, Message, SignedOutBy};
use crate::referee::Millis;
use crate::store::{self, Identity, Name, Store};

/// A change may be committed this long after the time that it carries.
pub(super) const COMMIT_DELAY: Millis = 15_000;

/// What `welcome` says of the server.
pub struct Greeting {
    pub build: &'static str,
    pub chat: bool,
}

pub struct Online {
    store: Arc<Store>,
    clock: Arc<ServiceClock>,
    bus: Bus,
    directory: Arc<Directory>,
    inboxes: Arc<Inboxes>,
    greeting: Greeting,
    sockets: DashMap<Uuid, Vec<Arc<Client>>>,
    changes: Changes,
    /// Notified when any player turns out to have changed.
    pub(super) changed: Arc<Notify>,
}

/// How far this node has followed the changes to players' rows.
#[derive(Default)]
struct Changes {
    announced: Arc<Notify>,
    /// Counts the reads that found any.
    generation: AtomicU64,
    /// Players who were saying `hello` during such a read, and so may have missed it.
    latecomers: Mutex<Vec<Uuid>>,
    /// When they were last read, and those read then.
    known: Mutex<Option<(Millis, Changed)>>,
}

type Changed = HashSet<(Uuid, Millis)>;

impl Online {
    pub fn start(matches: &Matches, greeting: Greeting) -> Arc<Self> {
        let Matches { store, clock, bus, directory, inboxes, tasks, .. } = matches;
        let online = Arc::new(Self {
            store: store.clone(),
            clock: clock.clone(),
            bus: bus.clone(),
            directory: directory.clone(),
            inboxes: inboxes.clone(),
            greeting,
            sockets: DashMap::new(),
            changed: Arc::default(),
            changes: Changes {
                announced: bus.notifier(Topic::Players, tasks),
                ..Default::default()
            },
        });
        let period = Duration::from_secs(1);
        tasks.every_or_when(period, &online.changes.announced, &online, Self::follow_changes);
        online
    }

    pub fn generation(&self) -> u64 {
        self.changes.generation.load(SeqCst)
    }

    /// `read_at` is the generation from before the player's row was read.
    pub fn add(&self, player: Uuid, client: &Arc<Client>, read_at: u64) {
        self.sockets.entry(player).or_insert_with(|| Vec::with_capacity(1)).push(client.clone());
        if self.generation() != read_at {
            self.changes.latecomers.lock().push(player);
        }
        // It may have been watching a match in which it now turns out to have a seat.
        for id in client.following() {
            self.directory.deliver(id, Mail::Signal(Signal::Reseat));
        }
    }

    pub fn remove(&self, client: &Arc<Client>) {
        if let Some(player) = client.player_id() {
            self.sockets.remove_if_mut(&player, |_, sockets| {
                sockets.retain(|other| !Arc::ptr_eq(other, client));
                sockets.is_empty()
            });
        }
    }

    pub(super) fn sockets_of(&self, player: Uuid) -> Vec<Arc<Client>> {
        self.sockets.get(&player).map(|sockets| sockets.clone()).unwrap_or_default()
    }

    pub(super) fn each_socket(&self, act: impl Fn(&Arc<Client>)) {
        self.sockets.iter().for_each(|own| own.iter().for_each(&act));
    }

    pub(super) fn players(&self) -> Vec<Uuid> {
        self.sockets.iter().map(|own| *own.key()).collect()
    }

    /// Has every node look for changed players now, and not in up to a second.
    pub fn announce_change(&self) {
        self.changes.announced.notify_one();
        self.bus.publish(Topic::Players, &());
    }

    pub fn welcome(&self, who: &Caller) -> Message {
        let Identity { moderator, muted, name_removed, .. } = who.identity;
        Message::Welcome {
            protocol: protocol::VERSION,
            player: who.identity.shown(),
            token: who.token.to_string(),
            build: self.greeting.build,
            chat: self.greeting.chat,
            moderator,
            muted,
            name_removed,
            blocked: who.blocks.own().to_vec(),
        }
    }

    /// Tells the sockets, matches and opponents of the players who have changed since the last call.
    async fn follow_changes(self: Arc<Self>) -> store::Result<()> {
        let now = self.clock.now().wall;
        let (last_read, known) = self.changes.known.lock().clone().unwrap_or((now, Changed::new()));
        let changes =
            Changed::from_iter(self.store.changed_players(last_read - COMMIT_DELAY).await?);
        let mut changed: HashSet<Uuid> = changes.difference(&known).map(|&(id, _)| id).collect();
        if !changed.is_empty() {
            self.changes.generation.fetch_add(1, SeqCst);
            self.changed.notify_one();
            self.inboxes.touch_naming(&changed);
            self.directory.signal_each(Signal::Renamed, |overview| {
                overview.players.iter().flatten().any(|player| changed.contains(player))
            });
        }
        changed.extend(std::mem::take(&mut *self.changes.latecomers.lock()));
        for client in changed.into_iter().flat_map(|player| self.sockets_of(player)) {
            self.refresh(&client).await?;
        }
        *self.changes.known.lock() = Some((now, changes));
        Ok(())
    }

    /// Notes that everyone connected has been seen, however long ago they said `hello`.
    pub(super) async fn see_everyone(&self) -> store::Result<()> {
        let clients: Vec<_> = self.sockets.iter().flat_map(|own| own.first().cloned()).collect();
        for client in clients {
            self.refresh(&client).await?;
        }
        Ok(())
    }

    /// Brings a player's sockets on this node up to date, before a change is confirmed to them.
    pub async fn refresh_player(&self, player: Uuid) -> store::Result<()> {
        for client in self.sockets_of(player) {
            self.refresh(&client).await?;
        }
        Ok(())
    }

    /// Brings a socket up to date with its player's row.
    pub(super) async fn refresh(&self, client: &Arc<Client>) -> store::Result<()> {
        let Some(before) = client.caller() else { return Ok(()) };
        let stored = self.store.authenticate(before.token).await?;
        // The socket may have changed its own name meanwhile, to a newer one than was read.
        let untouched = client.caller().is_some_and(|now| now.identity == before.identity);
        match stored.filter(|own| !own.identity.banned) {
            Some(_) if !untouched => {}
            Some(bearer) => {
                let who = Caller::new(bearer, before.token, before.engine);
                // Nobody is told of being blocked.
                let is_news =
                    who.identity != before.identity || who.blocks.own() != before.blocks.own();
                client.identify(who.clone());
                if is_news {
                    client.tell(&self.welcome(&who));
                }
                if who.classes != before.classes {
                    for id in client.following() {
                        self.directory.deliver(id, Mail::Signal(Signal::Resend));
                    }
                }
            }
            None => {
                let reason = match self.store.player(before.id()).await? {
                    Some(Identity { banned: true, .. }) => SignedOutBy::Banned,
                    None | Some(Identity { name: Name::Deleted, .. }) => SignedOutBy::Deleted,
                    Some(_) => SignedOutBy::TokenEnded,
                };
                self.remove(client);
                client.tell(&Message::SignedOut { reason: Some(reason) });
                client.dismiss(CloseReason::SignedOut);
            }
        }
        Ok(())
    }
}
