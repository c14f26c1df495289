//! A tournament's followers on this node, and the pace at which they are told of it.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use tokio::time::Instant;
use uuid::Uuid;

use super::view::{MOST_STANDINGS, Table};
use crate::node::{Address, Client, CloseReason};
use crate::protocol::Text;
use crate::referee::Millis;
use crate::referee::tournament::Phase;

/// The least time between two messages to one follower, and on average to any two. So a node sends
/// no more for a large field than for one of a hundred, and never holds up moves with a burst.
const PACE: Duration = Duration::from_millis(250);
const PACE_OF_ALL: Duration = Duration::from_millis(2);
const LONGEST_BURST: u32 = 500;

struct Follower {
    client: Arc<Client>,
    top: usize,
    /// The last version that it was sent, and the last leg that it was told of.
    version: u64,
    leg: Option<Uuid>,
    sent_at: Option<Instant>,
    /// False if it was last shown a class's tournament as an outsider.
    is_inside: bool,
}

pub struct Followers {
    id: Uuid,
    /// By the client's address in memory.
    list: HashMap<usize, Follower>,
    version: u64,
    /// The time up to which [`PACE_OF_ALL`] has been used.
    spent_until: Instant,
    /// What is sent without waiting when it changes: the phase, [`Table::timing`], and this node's
    /// last lapse.
    told: Option<(Phase, ([bool; 2], Millis))>,
}

impl Drop for Followers {
    /// Some remain only after a panic, or at shutdown.
    fn drop(&mut self) {
        self.list.values().for_each(|follower| follower.client.dismiss(CloseReason::Reconnect));
    }
}

fn key(client: &Arc<Client>) -> usize {
    Arc::as_ptr(client).addr()
}

impl Followers {
    pub fn new(id: Uuid) -> Self {
        Self { id, list: HashMap::new(), version: 1, spent_until: Instant::now(), told: None }
    }

    pub fn is_empty(&self) -> bool {
        self.list.is_empty()
    }

    pub fn are_behind(&self) -> bool {
        self.list.values().any(|follower| follower.version < self.version)
    }

    pub fn note_change(&mut self) {
        self.version += 1;
    }

    /// The players who follow here, and from where.
    pub fn present(&self) -> HashMap<Uuid, Address> {
        let clients = self.list.values().map(|follower| &follower.client);
        clients
            .filter(|own| own.follows_tournament(self.id))
            .filter_map(|own| Some((own.player_id()?, own.address)))
            .collect()
    }

    /// Adds a follower, and returns its reply.
    pub fn add(&mut self, client: &Arc<Client>, top: Option<u32>, table: &mut Table) -> Text {
        client.follow_tournament(self.id);
        let new = || Follower {
            client: client.clone(),
            top: MOST_STANDINGS,
            version: 0,
            leg: None,
            sent_at: None,
            is_inside: client.may_see(table.class()),
        };
        let follower = self.list.entry(key(client)).or_insert_with(new);
        follower.top = top.map_or(follower.top, |top| MOST_STANDINGS.min(top as usize));
        self.reply_to(client, table)
    }

    pub fn reply_to(&mut self, client: &Arc<Client>, table: &mut Table) -> Text {
        let top = self.list.get_mut(&key(client)).map_or(MOST_STANDINGS, |follower| {
            follower.version = self.version;
            follower.top
        });
        table.message(top, client)
    }

    /// Sends the tournament to those who lack it, if it is time to, and each entrant to their leg.
    pub fn tell(&mut self, table: &mut Table, lapsed_at: Millis) {
        self.list.retain(|_, follower| follower.client.follows_tournament(self.id));
        let (phase, timing) = (table.phase(), (table.timing(), lapsed_at));
        let before = self.told.replace((phase, timing)).unwrap_or((phase, timing));
        let is_urgent = before != (phase, timing);
        // A new phase is a step, which has been counted.
        self.version += u64::from(is_urgent && before.0 == phase);
        for follower in self.list.values_mut() {
            if follower.is_inside != follower.client.may_see(table.class()) {
                (follower.is_inside, follower.version) = (!follower.is_inside, 0);
            }
        }
        self.broadcast(table, is_urgent);
        for follower in self.list.values_mut() {
            let leg = table.leg_of(follower.client.player_id());
            if let Some(leg) = leg.filter(|&leg| follower.leg != Some(leg)) {
                follower.client.tell_paired(leg);
                follower.leg = Some(leg);
            }
        }
    }

    /// Whoever has gone longest without news is told first.
    fn broadcast(&mut self, table: &mut Table, is_urgent: bool) {
        let (now, version) = (Instant::now(), self.version);
        let is_due = |own: &&mut Follower| {
            own.version < version && (is_urgent || own.sent_at.is_none_or(|at| now >= at + PACE))
        };
        let mut due = Vec::from_iter(self.list.values_mut().filter(is_due));
        if !is_urgent {
            let saved = (now - self.spent_until).min(PACE_OF_ALL * LONGEST_BURST);
            due.sort_unstable_by_key(|own| own.sent_at);
            due.truncate(saved.div_duration_f32(PACE_OF_ALL) as usize);
            self.spent_until = now - saved + PACE_OF_ALL * due.len() as u32;
        }
        for follower in due {
            follower.sent_at = Some(now);
            if follower.client.offer(&table.message(follower.top, &follower.client)) {
                follower.version = version;
            }
        }
    }
}
