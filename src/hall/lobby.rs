//! The lobby: worked out twice a second while anyone follows it, and sent when it has changed.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use tokio::time::Instant;
use uuid::Uuid;

use super::client::Reply;
use super::session::Caller;
use super::{Client, Hall};
use crate::protocol::{self, MatchView, Message, SeekPool, Text};
use crate::referee::Status;
use crate::store::{self, Shelf, patiently};

pub const PERIOD: Duration = Duration::from_millis(500);
const OPEN_SHOWN: u32 = 30;
const LIVE_SHOWN: u32 = 12;

#[derive(Default)]
pub struct Lobby {
    /// By the client's address in memory, each with the last version that it was sent.
    followers: Mutex<HashMap<usize, (Arc<Client>, u64)>>,
    latest: tokio::sync::Mutex<Option<Edition>>,
}

#[derive(Clone)]
struct Edition {
    text: Text,
    version: u64,
    checked: Instant,
}

impl Lobby {
    pub fn leave(&self, client: &Arc<Client>) {
        self.followers.lock().remove(&Arc::as_ptr(client).addr());
    }
}

impl Caller {
    pub async fn enter_lobby(self, reply: Reply) {
        self.hall.lobby.leave(&self.client);
        match self.hall.lobby_no_older_than(PERIOD).await {
            Ok(Edition { text, version, .. }) => {
                reply.send(Ok(text));
                let key = Arc::as_ptr(&self.client).addr();
                self.hall.lobby.followers.lock().insert(key, (self.client.clone(), version));
            }
            Err(cause) => reply.send(Err(cause.into())),
        }
    }
}

impl Hall {
    pub(super) async fn push_lobby(&self) -> store::Result<()> {
        if self.lobby.followers.lock().is_empty() {
            return Ok(());
        }
        let Edition { text, version, .. } = self.lobby_no_older_than(Duration::ZERO).await?;
        for (client, sent) in self.lobby.followers.lock().values_mut() {
            if *sent < version && client.offer(&text) {
                *sent = version;
            }
        }
        Ok(())
    }

    async fn lobby_no_older_than(&self, age: Duration) -> store::Result<Edition> {
        patiently(async {
            let mut latest = self.lobby.latest.lock().await;
            if let Some(edition) = latest.as_ref().filter(|edition| edition.checked.elapsed() < age)
            {
                return Ok(edition.clone());
            }
            let text = Message::Lobby(self.survey().await?).encode();
            let version =
                latest.as_ref().map_or(0, |old| old.version + u64::from(old.text != text));
            Ok(latest.insert(Edition { text, version, checked: Instant::now() }).clone())
        })
        .await
    }

    async fn survey(&self) -> store::Result<protocol::Lobby> {
        let people = self.store.pools().await?.into_iter().filter(|pool| !pool.wish.engine);
        let seeks = people.map(|pool| SeekPool {
            kind: pool.wish.kind,
            clock: pool.wish.clock,
            rated: pool.wish.rated,
            players: pool.players,
        });
        Ok(protocol::Lobby {
            open: self.shelf(Shelf::Open, Status::Waiting, OPEN_SHOWN).await?,
            live: self.shelf(Shelf::Live, Status::Playing, LIVE_SHOWN).await?,
            seeks: seeks.collect(),
        })
    }

    async fn shelf(
        &self,
        shelf: Shelf,
        status: Status,
        shown: u32,
    ) -> store::Result<Vec<MatchView>> {
        let mut ranked = self.rooms.collect(|id, room| {
            (room.attendance.shelf == shelf).then_some((room.attendance.merit, id))
        });
        if self.is_shared() {
            ranked.extend(self.store.shelved_elsewhere(shelf, 2 * shown).await?);
        }
        ranked.sort_unstable_by(|a, b| b.cmp(a));
        let mut ids: Vec<Uuid> = Vec::new();
        for (_, id) in ranked {
            if ids.len() < shown as usize && !ids.contains(&id) {
                ids.push(id);
            }
        }
        if ids.is_empty() {
            return Ok(Vec::new());
        }
        let mut records = self.store.load_all(ids).await?;
        records.retain(|record| record.state.status() == status);
        self.views(&records, None).await
    }
}
