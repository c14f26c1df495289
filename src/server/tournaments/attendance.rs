//! Which entrants follow a tournament, and so may be paired, and who pays for their duels.

use std::collections::HashMap;
use std::sync::Arc;

use uuid::Uuid;

use super::rules::{Step, Tournament};
use super::view::Table;
use crate::server::database;
use crate::server::database::Bill;
use crate::server::matches::Occupant;
use crate::server::node::{Client, Node, Payer, Split};
use crate::server::protocol::Status;

#[derive(Default)]
pub struct Attendance {
    /// The entrants who have followed through this node. They are remembered, so that leaving once
    /// paired saves nothing.
    payers: HashMap<Uuid, Arc<Payer>>,
    /// The leg that each follower was last told of, by its address in memory.
    told: HashMap<usize, Uuid>,
}

impl Attendance {
    /// By entrant: whether they follow through any node, and may still store a duel.
    pub async fn take(
        &mut self,
        node: &Node,
        id: Uuid,
        state: &Tournament,
        followers: &[Arc<Client>],
    ) -> database::Result<Vec<bool>> {
        let present: HashMap<_, _> =
            followers.iter().filter_map(|own| Some((own.player_id()?, &own.payer))).collect();
        let mut is_here = |player| {
            present.get(&player).is_some_and(|&payer| {
                self.payers.insert(player, payer.clone());
                payer.may_store().is_ok()
            })
        };
        let mut here = Vec::from_iter(state.entrants.iter().map(|own| is_here(own.entry.player)));
        let is_playing = state.status() == Status::Playing;
        let numbers = Vec::from_iter((0..here.len()).filter(|&number| is_playing && here[number]));
        node.presence.set(id, Some(numbers).filter(|own| !own.is_empty()));
        if is_playing {
            for number in node.presence.elsewhere::<Vec<usize>>(id).await?.into_iter().flatten() {
                here.get_mut(number).into_iter().for_each(|own| *own = true);
            }
        }
        Ok(here)
    }

    /// A step is paid for by those who asked for something in it, or whose duels it begins or counts.
    pub fn bill(
        &self,
        askers: impl Iterator<Item = Arc<Payer>>,
        step: &Step,
    ) -> Option<Arc<dyn Bill>> {
        let paired = step.paired.iter().flat_map(|own| own.players).filter_map(Occupant::player);
        let players = paired.chain(step.counted.iter().flat_map(|own| own.players));
        Split::among(askers.chain(players.filter_map(|player| self.payers.get(&player).cloned())))
    }

    /// Sends each entrant to their leg.
    pub fn lead<'a>(&mut self, table: &Table, followers: impl Iterator<Item = &'a Arc<Client>>) {
        let before = std::mem::take(&mut self.told);
        for client in followers {
            let Some(leg) = table.leg_of(client.player_id()) else { continue };
            let key = Arc::as_ptr(client).addr();
            if before.get(&key) != Some(&leg) {
                client.tell_paired(leg);
            }
            self.told.insert(key, leg);
        }
    }
}
