//! Each player's sockets, and keeping them true to the player's row, which another socket,
//! another node or an operator's command may change.

use std::collections::HashSet;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::SeqCst};

use dashmap::DashMap;
use parking_lot::Mutex;
use tokio::sync::Notify;
use uuid::Uuid;

use super::client::Visitor;
use super::room::Signal;
use super::{Client, Farewell, Hall};
use crate::protocol::{self, Message};
use crate::referee::Millis;
use crate::store;

/// A change may be committed this long after the time that it carries.
const COMMIT_DELAY: Millis = 15_000;

#[derive(Default)]
pub struct Players {
    sockets: DashMap<Uuid, Vec<Arc<Client>>>,
    pub changed: Notify,
    /// Counts the rounds that found changes.
    generation: AtomicU64,
    /// Players who were saying `hello` during such a round, and so may have missed it.
    latecomers: Mutex<Vec<Uuid>>,
    /// When changes were last read, and those read then.
    known: Mutex<Option<(Millis, Changes)>>,
}

type Changes = HashSet<(Uuid, Millis)>;

impl Players {
    pub fn generation(&self) -> u64 {
        self.generation.load(SeqCst)
    }

    /// `read_at` is the generation from before the player's row was read.
    pub fn add(&self, player: Uuid, client: &Arc<Client>, read_at: u64) {
        self.sockets.entry(player).or_insert_with(|| Vec::with_capacity(1)).push(client.clone());
        if self.generation() != read_at {
            self.latecomers.lock().push(player);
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

    fn sockets_of(&self, player: Uuid) -> Vec<Arc<Client>> {
        self.sockets.get(&player).map(|sockets| sockets.clone()).unwrap_or_default()
    }
}

impl Hall {
    pub(super) fn welcome(&self, who: &Visitor) -> Message {
        Message::Welcome {
            protocol: protocol::VERSION,
            player: who.player(),
            token: who.token.to_string(),
            build: self.settings.build,
            chat: self.settings.chat,
        }
    }

    /// Tells the sockets and matches of the players who have changed since the last call.
    pub(super) async fn follow_player_changes(&self) -> store::Result<()> {
        let now = self.clock.now().wall;
        let (last_read, known) = self.players.known.lock().clone().unwrap_or((now, Changes::new()));
        let changes =
            Changes::from_iter(self.store.changed_players(last_read - COMMIT_DELAY).await?);
        let mut changed: HashSet<Uuid> = changes.difference(&known).map(|&(id, _)| id).collect();
        if !changed.is_empty() {
            self.players.generation.fetch_add(1, SeqCst);
            self.rooms.signal_each(Signal::Renamed, |room| {
                room.players.iter().flatten().any(|player| changed.contains(player))
            });
        }
        changed.extend(std::mem::take(&mut *self.players.latecomers.lock()));
        for client in changed.into_iter().flat_map(|player| self.players.sockets_of(player)) {
            self.refresh(&client).await?;
        }
        *self.players.known.lock() = Some((now, changes));
        Ok(())
    }

    /// Notes that everyone connected has been seen, however long ago they said `hello`.
    pub(super) async fn see_connected_players(&self) -> store::Result<()> {
        let clients: Vec<_> =
            self.players.sockets.iter().flat_map(|own| own.first().cloned()).collect();
        for client in clients {
            self.refresh(&client).await?;
        }
        Ok(())
    }

    async fn refresh(&self, client: &Arc<Client>) -> store::Result<()> {
        let Some(before) = client.visitor() else { return Ok(()) };
        let stored = self.store.authenticate(before.token).await?;
        // The socket may have changed its own name meanwhile, to a newer one than was read.
        let untouched = client.visitor().is_some_and(|now| now.identity == before.identity);
        match stored.filter(|identity| !identity.banned) {
            Some(identity) if identity == before.identity || !untouched => {}
            Some(identity) => {
                let who = Visitor { identity, ..before };
                client.identify(who.clone());
                client.tell(&self.welcome(&who));
            }
            None => {
                self.players.remove(client);
                client.tell(&Message::SignedOut);
                client.dismiss(Farewell::SignedOut);
            }
        }
        Ok(())
    }
}
