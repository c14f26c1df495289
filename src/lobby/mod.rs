//! The lobby: worked out twice a second while anyone follows it, and sent when it has changed.

mod edition;
mod places;
mod residents;
mod seeks;

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use edition::{Edition, LIVE_BYTES, OPEN_BYTES, cut_to};
use parking_lot::Mutex;
use places::share_out;
pub use residents::Residents;
pub use seeks::Seeks;
use tokio::time::Instant;

use crate::matches::{Directory, Lists};
use crate::node::{Client, Reply, Tasks};
use crate::protocol::{self, FollowLobby, MatchView, Order, SeekPool};
use crate::referee::Status;
use crate::solver::Difficulty;
use crate::store::{self, List, Listing, PresenceReport, Scope, Section, Store, patiently};

const PERIOD: Duration = Duration::from_millis(500);
const OPEN_SHOWN: u32 = 30;
const LIVE_SHOWN: u32 = 12;
/// Read from other nodes. It is more than one player may have unfinished.
const CONSIDERED: u32 = 1_200;
/// Bytes a second for all the followers by changes, and for all the others. A follower rests for as
/// long as its share takes to pay for what it was sent, so nobody can raise the total.
const CHANGES_BUDGET: f64 = 2.5e6;
const WHOLE_BUDGET: f64 = 25e6;
/// Beyond this many followers the budget grows with them, or they would hear too seldom.
const MOST_SHARES: usize = 2_000;

pub struct Lobby {
    pub residents: Arc<Residents>,
    store: Arc<Store>,
    directory: Arc<Directory>,
    lists: Arc<Lists>,
    /// By the client's address in memory.
    followers: Mutex<HashMap<usize, Follower>>,
    /// With the time at which it was made.
    latest: tokio::sync::Mutex<Option<(Arc<Edition>, Instant)>>,
}

struct Follower {
    client: Arc<Client>,
    by_changes: bool,
    has: Arc<Edition>,
    rests_until: Instant,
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

    pub async fn enter(self: Arc<Self>, FollowLobby { changes }: FollowLobby, reply: Reply) {
        let client = reply.client.clone();
        self.leave(&client);
        match self.no_older_than(PERIOD).await {
            Ok(has) => {
                reply.send(Ok(has.text.clone()));
                let (key, by_changes) = (Arc::as_ptr(&client).addr(), changes == Some(true));
                let follower = Follower { client, by_changes, has, rests_until: Instant::now() };
                self.followers.lock().insert(key, follower);
            }
            Err(cause) => reply.send(Err(cause.into())),
        }
    }

    async fn push(self: Arc<Self>) -> store::Result<()> {
        if self.followers.lock().is_empty() {
            return Ok(());
        }
        let latest = self.no_older_than(Duration::ZERO).await?;
        let (mut followers, now) = (self.followers.lock(), Instant::now());
        let shares = followers.len().min(MOST_SHARES) as f64;
        // Worked out once for each edition that somebody has. Holding it keeps its address unique.
        let mut changes = HashMap::new();
        for follower in followers.values_mut().filter(|follower| follower.rests_until <= now) {
            let (_, since) = changes
                .entry(Arc::as_ptr(&follower.has))
                .or_insert_with(|| (follower.has.clone(), latest.changes_since(&follower.has)));
            let (news, budget) = match follower.by_changes {
                true => (since.as_ref(), CHANGES_BUDGET),
                false => (since.as_ref().and(Some(&latest.text)), WHOLE_BUDGET),
            };
            if news.is_none_or(|text| follower.client.offer(text)) {
                let bytes = news.map_or(0, |text| text.len()) as f64;
                follower.rests_until = now + Duration::from_secs_f64(bytes * shares / budget);
                follower.has = latest.clone();
            }
        }
        Ok(())
    }

    async fn no_older_than(&self, age: Duration) -> store::Result<Arc<Edition>> {
        patiently(async {
            let mut latest = self.latest.lock().await;
            if let Some((edition, _)) = latest.as_ref().filter(|(_, made)| made.elapsed() < age) {
                return Ok(edition.clone());
            }
            let edition = Arc::new(Edition::of(self.survey().await?));
            *latest = Some((edition.clone(), Instant::now()));
            Ok(edition)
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
        let mut waiting = self.section(Section::Open, Status::Waiting, OPEN_SHOWN).await?;
        let mut live = self.section(Section::Live, Status::Playing, LIVE_SHOWN).await?;
        cut_to(OPEN_BYTES, &mut waiting);
        cut_to(LIVE_BYTES, &mut live);
        let (open, open_duels) = waiting.into_iter().partition(|view| view.progress.duel.is_none());
        Ok(protocol::Lobby {
            open,
            open_duels,
            live,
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
        self.lists.views(&records, None, &Default::default()).await
    }
}
