//! Following what moderators and the operator do, on whichever node: each action goes to the log,
//! and pages that are open are told what they must stop showing.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use uuid::Uuid;

use super::ModerationStore;
use super::store::ACTION;
use crate::server::node::{Client, Edition, Feed, Node, Same, ServiceClock, Source, View};
use crate::server::players::PLAYER;
use crate::server::protocol::{ActionTaken, Message, Problem, Redaction, Text};
use crate::server::time::Millis;

const MOST_PLAYERS: u32 = 200;
const MOST_REMEMBERED: usize = 1_000;
/// A change may be committed this long after the time that it carries.
const COMMIT_DELAY: Millis = 15_000;

pub struct Redactions {
    store: ModerationStore,
    clock: Arc<ServiceClock>,
    /// The latest actions to be logged, since a change may be heard twice.
    logged: Mutex<VecDeque<Uuid>>,
}

/// The players who were last redacted, the latest first, each with when.
pub struct Redacted {
    /// When they were read.
    at: Millis,
    players: Same<Vec<(Redaction, Millis)>>,
}

impl Redactions {
    pub fn start(node: &Node, store: ModerationStore) -> Arc<Feed<Self>> {
        let feed =
            node.feed(Self { store, clock: node.clock.clone(), logged: Mutex::default() }, None);
        node.on_change(PLAYER, &feed, async |feed, _| {
            feed.touch(None);
            Ok(())
        });
        node.on_change(ACTION, &feed, async |feed, taken| {
            let Self { store, logged, .. } = &feed.source;
            let mut ids = taken.ids;
            ids.retain(|id| !logged.lock().contains(id));
            store.these_actions(ids.clone()).await?.iter().for_each(log);
            let mut logged = logged.lock();
            ids.into_iter().for_each(|id| logged.push_front(id));
            logged.truncate(MOST_REMEMBERED);
            Ok(())
        });
        feed
    }
}

impl Source for Redactions {
    type View = Redacted;

    async fn read(&self, _: Uuid, old: Option<Arc<Redacted>>) -> Result<Arc<Redacted>, Problem> {
        let (at, players) = (self.clock.now().wall, self.store.redacted(MOST_PLAYERS).await?);
        let unchanged = old.filter(|old| *old.players.0 == players);
        Ok(unchanged.unwrap_or_else(|| Redacted { at, players: Same(players.into()) }.into()))
    }

    /// What a reply lacks comes as news.
    fn may_be_behind(&self) -> bool {
        false
    }
}

impl View for Redacted {
    /// The `at` of the last that was heard.
    type Options = Option<Millis>;
    /// With the view's `at`, and how many of its players the reply has.
    type Cut = (Same<Vec<(Redaction, Millis)>>, Millis, usize);

    const NAME: &'static str = "redactions";
    const PACE: Duration = Duration::from_millis(100);

    fn cut(&self, _: &Client, since: &Option<Millis>, _: bool) -> Result<Self::Cut, Problem> {
        let is_missed = |own: &(_, Millis)| {
            since.is_some_and(|since| own.1 > since.saturating_sub(COMMIT_DELAY))
        };
        Ok((self.players.clone(), self.at, self.players.0.partition_point(is_missed)))
    }

    fn whole(&self, (players, at, missed): &Self::Cut) -> Message {
        Message::Redactions {
            at: *at,
            players: players.0[..*missed].iter().map(|own| own.0.clone()).collect(),
        }
    }

    fn changes(_: Uuid, old: &Edition<Self::Cut>, new: &Edition<Self::Cut>) -> Option<Text> {
        let ((old, ..), (new, at, _)) = (&old.cut, &new.cut);
        let players = Vec::from_iter(
            new.0.iter().filter(|own| !old.0.contains(own)).map(|own| own.0.clone()),
        );
        (!players.is_empty()).then(|| Message::Redactions { at: *at, players }.encode())
    }
}

/// By ids alone, since a log outlasts the erasure of a name.
fn log(ActionTaken { moderator, player, action, .. }: &ActionTaken) {
    let by = moderator.as_ref().map_or("operator".into(), |own| own.id.to_string());
    tracing::info!(action = %action.name(), player = %player.id, %by, "moderation");
}
