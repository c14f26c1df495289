//! A tournament's followers on this node, and the pace at which they are told of it.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;
use std::time::Duration;

use tokio::time::Instant;
use uuid::Uuid;

use super::view::{MOST_STANDINGS, Table};
use crate::node::{Client, CloseReason};
use crate::protocol::Text;
use crate::referee::Millis;
use crate::referee::tournament::{Phase, Tournament};

/// The pause between two broadcasts, and what each follower adds to it. So a node sends no more for
/// a large field than for one of a few hundred.
const PACE: Duration = Duration::from_millis(150);
const PACE_PER_FOLLOWER: Duration = Duration::from_millis(2);

struct Follower {
    client: Arc<Client>,
    top: usize,
    /// The last version that it was sent, and the last leg that it was told of.
    version: u64,
    leg: Option<Uuid>,
}

pub struct Followers {
    id: Uuid,
    /// By the client's address in memory.
    list: HashMap<usize, Follower>,
    version: u64,
    sent_at: Option<Instant>,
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
        Self { id, list: HashMap::new(), version: 0, sent_at: None, told: None }
    }

    pub fn is_empty(&self) -> bool {
        self.list.is_empty()
    }

    pub fn note_change(&mut self) {
        self.version += 1;
    }

    /// By entrant: whether one of their sockets follows here.
    pub fn here(&self, state: &Tournament) -> Vec<bool> {
        let clients = self.list.values().map(|follower| &follower.client);
        let players: HashSet<_> = clients
            .filter(|own| own.follows_tournament(self.id))
            .filter_map(|own| own.player_id())
            .collect();
        state.entrants.iter().map(|own| players.contains(&own.entry.player)).collect()
    }

    /// Adds a follower, and returns its reply.
    pub fn add(&mut self, client: &Arc<Client>, top: Option<u32>, table: &mut Table) -> Text {
        client.follow_tournament(self.id);
        let new =
            || Follower { client: client.clone(), top: MOST_STANDINGS, version: 0, leg: None };
        let follower = self.list.entry(key(client)).or_insert_with(new);
        follower.top = top.map_or(follower.top, |top| MOST_STANDINGS.min(top as usize));
        self.reply_to(client, table)
    }

    pub fn reply_to(&mut self, client: &Arc<Client>, table: &mut Table) -> Text {
        let top = self.list.get_mut(&key(client)).map_or(MOST_STANDINGS, |follower| {
            follower.version = self.version;
            follower.top
        });
        table.message(top, client.player_id())
    }

    /// Sends the tournament to those who lack it, if it is time to, and each entrant to their leg.
    pub fn tell(&mut self, table: &mut Table, lapsed_at: Millis) {
        self.list.retain(|_, follower| follower.client.follows_tournament(self.id));
        let (phase, timing) = (table.phase(), (table.timing(), lapsed_at));
        let before = self.told.replace((phase, timing)).unwrap_or((phase, timing));
        if before != (phase, timing) {
            self.sent_at = None;
            // A new phase is a step, which has been counted.
            self.version += u64::from(before.0 == phase);
        }
        let pace = PACE + PACE_PER_FOLLOWER * self.list.len() as u32;
        let is_time = self.sent_at.is_none_or(|at| at.elapsed() >= pace);
        for follower in self.list.values_mut() {
            let player = follower.client.player_id();
            if is_time && follower.version < self.version {
                self.sent_at = Some(Instant::now());
                if follower.client.offer(&table.message(follower.top, player)) {
                    follower.version = self.version;
                }
            }
            if let Some(leg) = table.leg_of(player).filter(|&leg| follower.leg != Some(leg)) {
                follower.client.tell_paired(leg);
                follower.leg = Some(leg);
            }
        }
    }
}
