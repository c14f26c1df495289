//! Following what moderators and the operator do, on whichever node: each action goes to the log,
//! and pages that are open are told what they must stop showing.

use std::collections::HashSet;
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use uuid::Uuid;

use super::Online;
use super::online::COMMIT_DELAY;
use crate::matches::Matches;
use crate::node::{Client, CloseReason, ServiceClock};
use crate::protocol::{ActionTaken, Message, Problem, Redaction};
use crate::referee::Millis;
use crate::store::{self, Store};

/// In one message, the latest.
const MOST_PLAYERS: u32 = 200;

pub struct Redactions {
    store: Arc<Store>,
    clock: Arc<ServiceClock>,
    online: Arc<Online>,
    known: Mutex<Option<Known>>,
}

/// When the store was last read, and what was found then.
#[derive(Clone)]
struct Known {
    at: Millis,
    actions: HashSet<Uuid>,
    players: HashSet<(Uuid, Millis)>,
}

impl Redactions {
    pub fn start(matches: &Matches, online: Arc<Online>) -> Arc<Self> {
        let Matches { store, clock, tasks, .. } = matches;
        let (store, clock) = (store.clone(), clock.clone());
        let all = Arc::new(Self { store, clock, online, known: Mutex::default() });
        tasks.every_or_when(Duration::from_secs(60), &all.online.changed, &all, Self::pass_on);
        tasks.every(Duration::from_hours(1), &all, |all| async move {
            all.store.forget_old_moderation(all.clock.now().wall).await
        });
        all
    }

    pub async fn follow(&self, client: &Client, since: Option<Millis>) -> Result<Message, Problem> {
        client.follow_redactions();
        let at = self.clock.now().wall;
        let missed = match since {
            Some(since) => {
                self.store.redacted(since.saturating_sub(COMMIT_DELAY), MOST_PLAYERS).await?
            }
            None => Vec::new(),
        };
        Ok(Message::Redactions { at, players: missed.into_iter().map(|own| own.0).collect() })
    }

    async fn pass_on(self: Arc<Self>) -> store::Result<()> {
        let (at, known) = (self.clock.now().wall, self.known.lock().clone());
        let since = known.as_ref().map_or(at, |known| known.at) - COMMIT_DELAY;
        let actions = self.store.actions_since(since).await?;
        let players = self.store.redacted(since, MOST_PLAYERS).await?;
        let key = |(own, at): &(Redaction, Millis)| (own.player.id, *at);
        *self.known.lock() = Some(Known {
            at,
            actions: actions.iter().map(|own| own.id).collect(),
            players: players.iter().map(key).collect(),
        });
        // What is found at the start was done before it.
        let Some(known) = known else { return Ok(()) };
        actions.iter().filter(|own| !known.actions.contains(&own.id)).for_each(log);
        let players = players.iter().filter(|own| !known.players.contains(&key(own)));
        let players = Vec::from_iter(players.map(|own| own.0.clone()));
        if !players.is_empty() {
            let text = Message::Redactions { at, players }.encode();
            self.online.each_socket(|client| {
                // One that is too far behind asks for what it missed when it comes back.
                if client.follows_redactions() && !client.offer(&text) {
                    client.dismiss(CloseReason::Reconnect);
                }
            });
        }
        Ok(())
    }
}

/// By ids alone, since a log outlasts the erasure of a name.
fn log(ActionTaken { moderator, player, action, .. }: &ActionTaken) {
    let by = moderator.as_ref().map_or("operator".into(), |own| own.id.to_string());
    tracing::info!(action = %action.name(), player = %player.id, %by, "moderation");
}
