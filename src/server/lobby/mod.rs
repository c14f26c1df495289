//! The lobby: worked out twice a second while anyone follows it, and sent when it has changed.
//! Seeks and resident engines are here too.

mod feed;
mod places;
mod residents;
mod seeks;
mod store;

use std::sync::Arc;

use feed::{LIVE_BYTES, OPEN_BYTES, Survey, cut_to};
use places::share_out;
pub use residents::Residents;
pub use seeks::Seeks;
pub use store::SeekStore;
use uuid::Uuid;

use crate::server::matches::{List, Listing, Matches, PresenceReport, Scope, Section};
use crate::server::node::{Client, Feed, Same, Source, View};
use crate::server::protocol::{MatchView, Order, Problem, SeekPool, Status};
use crate::server::{database, protocol};
use crate::solver::Difficulty;

const OPEN_SHOWN: u32 = 30;
const LIVE_SHOWN: u32 = 12;
/// Read from other nodes. It is more than one player may have unfinished.
const CONSIDERED: u32 = 1_200;
pub struct Lobby {
    pub residents: Residents,
    store: SeekStore,
    matches: Arc<Matches>,
}

impl Source for Lobby {
    type View = Survey;

    const IS_RESTLESS: bool = true;

    async fn read(&self, _: Uuid, _: Option<Arc<Survey>>) -> Result<Arc<Survey>, Problem> {
        Ok(Survey(Same(self.survey().await?.into())).into())
    }

    fn may_be_behind(&self) -> bool {
        false
    }
}

impl Lobby {
    pub fn start(store: SeekStore, matches: Arc<Matches>) -> Arc<Feed<Self>> {
        let (node, residents) = (matches.node.clone(), Residents::new(matches.clone()));
        node.feed(Self { residents, store, matches }, None)
    }

    pub fn leave(client: &Client) {
        client.unsubscribe(Survey::NAME, None);
    }

    async fn survey(&self) -> database::Result<protocol::Lobby> {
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
            last_finished: self.matches.store.first_of(finished).await?,
        })
    }

    async fn section(
        &self,
        section: Section,
        status: Status,
        shown: u32,
    ) -> database::Result<Vec<MatchView>> {
        let mut listings = self.matches.directory.collect(|id, overview| {
            let PresenceReport { rank, players, .. } = overview.here;
            (overview.here.section == section).then_some(Listing { rank, id, players })
        });
        listings.extend(section.elsewhere(&self.matches.node.presence, CONSIDERED).await?);
        let ids = share_out(listings, shown as usize);
        if ids.is_empty() {
            return Ok(Vec::new());
        }
        let mut records = self.matches.records(ids).await?;
        records.retain(|record| record.state.status() == status);
        self.matches.views(&records, None, &Default::default()).await
    }
}
