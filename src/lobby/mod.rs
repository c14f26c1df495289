//! The lobby: worked out twice a second while anyone follows it, and sent when it has changed.

mod places;
mod residents;
mod seeks;

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use places::share_out;
pub use residents::Residents;
pub use seeks::Seeks;
use tokio::time::Instant;

use crate::matches::{Directory, Lists};
use crate::node::{Client, Reply, Tasks};
use crate::protocol::{self, MatchView, Message, Order, SeekPool, Text};
use crate::referee::Status;
use crate::solver::Difficulty;
use crate::store::{self, List, Listing, PresenceReport, Scope, Section, Store, patiently};

const PERIOD: Duration = Duration::from_millis(500);
const OPEN_SHOWN: u32 = 30;
const LIVE_SHOWN: u32 = 12;
/// Read from other nodes. It is more than one player may have unfinished.
const CONSIDERED: u32 = 1_200;

pub struct Lobby {
    pub residents: Arc<Residents>,
    store: Arc<Store>,
    directory: Arc<Directory>,
    lists: Arc<Lists>,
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
    pub fn start(
        store: Arc<Store>,
        directory: Arc<Directory>,
        lists: Arc<Lists>,
        tasks: &Tasks,
    ) -> Arc<Self> {
        let (followers, latest) = Default::default();
        let residents = Residents::start(store.clone(), tasks);
        let lobby = Arc::new(Self { residents, store, directory, lists, followers, latest });
        tasks.every(PERIOD, &lobby, Self::push);
        lobby
    }

    pub fn leave(&self, client: &Arc<Client>) {
        self.followers.lock().remove(&Arc::as_ptr(client).addr());
    }

    pub async fn enter(self: Arc<Self>, reply: Reply) {
        let client = reply.client.clone();
        self.leave(&client);
        match self.no_older_than(PERIOD).await {
            Ok(Edition { text, version, .. }) => {
                reply.send(Ok(text));
                let key = Arc::as_ptr(&client).addr();
                self.followers.lock().insert(key, (client, version));
            }
            Err(cause) => reply.send(Err(cause.into())),
        }
    }

    async fn push(self: Arc<Self>) -> store::Result<()> {
        if self.followers.lock().is_empty() {
            return Ok(());
        }
        let Edition { text, version, .. } = self.no_older_than(Duration::ZERO).await?;
        for (client, sent) in self.followers.lock().values_mut() {
            if *sent < version && client.offer(&text) {
                *sent = version;
            }
        }
        Ok(())
    }

    async fn no_older_than(&self, age: Duration) -> store::Result<Edition> {
        patiently(async {
            let mut latest = self.latest.lock().await;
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
        let people = self.store.seekers().await?.into_iter().filter(|pool| !pool.terms.engine);
        let seeks = people.map(|pool| SeekPool {
            kind: pool.terms.kind,
            difficulty: pool.terms.difficulty.map(Difficulty::decisions),
            clock: pool.terms.clock,
            rated: pool.terms.rated,
            duel: pool.terms.duel,
            players: pool.players,
        });
        let (statuses, order) = (vec![Status::Finished], Order::Ended);
        let finished = List { scope: Scope::Public, statuses, started: Some(true), order };
        let waiting = self.section(Section::Open, Status::Waiting, OPEN_SHOWN).await?;
        let (open, open_duels) = waiting.into_iter().partition(|view| view.progress.duel.is_none());
        Ok(protocol::Lobby {
            open,
            open_duels,
            live: self.section(Section::Live, Status::Playing, LIVE_SHOWN).await?,
            seeks: seeks.collect(),
            engines: self.residents.list().await?,
            last_finished: self.store.first_of(finished).await?,
        })
    }

    async fn section(
        &self,
        section: Section,
        status: Status,
        shown: u32,
    ) -> store::Result<Vec<MatchView>> {
        let mut listings = self.directory.collect(|id, overview| {
            let PresenceReport { rank, players, .. } = overview.here;
            (overview.here.section == section).then_some(Listing { rank, id, players })
        });
        if self.store.is_shared() {
            listings.extend(self.store.listed_elsewhere(section, CONSIDERED).await?);
        }
        let ids = share_out(listings, shown as usize);
        if ids.is_empty() {
            return Ok(Vec::new());
        }
        let mut records = self.store.load_all(ids).await?;
        records.retain(|record| record.state.status() == status);
        self.lists.views(&records, None).await
    }
}
