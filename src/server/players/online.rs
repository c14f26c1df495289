//! Each player's sockets, and keeping them true to the player's row, which another socket,
//! another node or an operator's command may change.

use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::SeqCst;

use dashmap::DashMap;
use uuid::Uuid;

use super::{CLASS_GONE, FOLLOWER_CHANGED, PLAYER, PlayerStore};
use crate::server::database::Topic;
use crate::server::node::{Caller, Changed, Client, CloseReason, Identity, Name, Node};
use crate::server::protocol::{Message, SignedOutBy};
use crate::server::{database, protocol};

const LATECOMER: Topic = Topic("latecomer");

/// What `welcome` says of the server.
pub struct Greeting {
    pub build: &'static str,
    pub chat: bool,
}

pub struct Online {
    store: PlayerStore,
    greeting: Greeting,
    sockets: DashMap<Uuid, Vec<Arc<Client>>>,
    /// Counts the times that any players have changed.
    generation: AtomicU64,
}

impl Online {
    pub fn start(node: &Node, store: PlayerStore, greeting: Greeting) -> Arc<Self> {
        let (sockets, generation) = Default::default();
        let online = Arc::new(Self { store, greeting, sockets, generation });
        node.on_change(PLAYER, &online, |online, changed| {
            online.generation.fetch_add(1, SeqCst);
            online.follow_players(changed)
        });
        node.on_change(LATECOMER, &online, Self::follow_players);
        node.on_change(CLASS_GONE, &online, Self::follow_classes);
        online
    }

    pub fn generation(&self) -> u64 {
        self.generation.load(SeqCst)
    }

    /// `read_at` is the generation from before the player's row was read.
    pub fn add(&self, player: Uuid, client: &Arc<Client>, read_at: u64) {
        self.sockets.entry(player).or_insert_with(|| Vec::with_capacity(1)).push(client.clone());
        // A change during the read may have been this player's, and passed the socket by.
        if self.generation() != read_at {
            self.store.database.changes.publish_here(LATECOMER, player);
        }
        client.look_again(None);
    }

    pub fn remove(&self, client: &Arc<Client>) {
        if let Some(player) = client.player_id() {
            self.sockets.remove_if_mut(&player, |_, sockets| {
                sockets.retain(|other| !Arc::ptr_eq(other, client));
                sockets.is_empty()
            });
        }
    }

    pub fn sockets_of(&self, player: Uuid) -> Vec<Arc<Client>> {
        self.sockets.get(&player).map(|sockets| sockets.clone()).unwrap_or_default()
    }

    pub fn players(&self) -> Vec<Uuid> {
        self.sockets.iter().map(|own| *own.key()).collect()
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

    async fn follow_players(self: Arc<Self>, changed: Changed) -> database::Result<()> {
        self.refresh_players(if changed.is_everything {
            self.players()
        } else {
            changed.ids.into_iter().collect()
        })
        .await
    }

    async fn follow_classes(self: Arc<Self>, gone: Changed) -> database::Result<()> {
        self.generation.fetch_add(1, SeqCst);
        let is_in_one = |who: Caller| who.classes.0.iter().any(|own| gone.ids.contains(&own.class));
        let members = self
            .sockets
            .iter()
            .filter(|own| own.iter().filter_map(|client| client.caller()).any(is_in_one));
        let members = members.map(|own| *own.key()).collect();
        self.refresh_players(members).await
    }

    /// Reading a player also notes that they have been seen.
    pub async fn refresh_players(&self, players: Vec<Uuid>) -> database::Result<()> {
        for player in players {
            self.refresh_player(player).await?;
        }
        Ok(())
    }

    /// Brings a player's sockets on this node up to date, before a change is confirmed to them.
    pub async fn refresh_player(&self, player: Uuid) -> database::Result<()> {
        for client in self.sockets_of(player) {
            self.refresh(&client).await?;
        }
        Ok(())
    }

    /// Brings a socket up to date with its player's row.
    async fn refresh(&self, client: &Arc<Client>) -> database::Result<()> {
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
                        self.store.database.changes.publish_here(FOLLOWER_CHANGED, id);
                    }
                    client.look_again(None);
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
