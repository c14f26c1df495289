//! `reside`: the engines that are online and take challenges.

use std::collections::HashMap;
use std::sync::Arc;

use parking_lot::Mutex;
use uuid::Uuid;

use crate::catalogue::say;
use crate::rules::Kind;
use crate::server::database;
use crate::server::matches::Matches;
use crate::server::node::{Caller, Client};
use crate::server::protocol::{Message, Problem, Reside, Resident};

/// A class's worth. The oldest players are shown, so a flood of new guests hides nobody.
const SHOWN: usize = 64;

/// Their subject of presence.
const RESIDENTS: Uuid = Uuid::from_u128(1);

pub struct Residents {
    matches: Arc<Matches>,
    /// By the client's address in memory.
    here: Mutex<HashMap<usize, (Uuid, Kind)>>,
}

impl Residents {
    pub fn new(matches: Arc<Matches>) -> Self {
        Self { matches, here: Mutex::default() }
    }

    pub fn enter(
        &self,
        client: &Arc<Client>,
        who: &Caller,
        terms: Reside,
    ) -> Result<Message, Problem> {
        if !who.engine {
            return Err(Problem::not_allowed(say!("error.only_engines_reside")));
        }
        let (resident, mut here) = ((who.id(), terms.game.dealt()?), self.here.lock());
        here.insert(Arc::as_ptr(client).addr(), resident);
        self.report(&here);
        Ok(Message::Residing)
    }

    pub fn leave(&self, client: &Arc<Client>) {
        let mut here = self.here.lock();
        if here.remove(&Arc::as_ptr(client).addr()).is_some() {
            self.report(&here);
        }
    }

    fn report(&self, here: &HashMap<usize, (Uuid, Kind)>) {
        let own =
            Vec::from_iter(first_of(here.values().copied()).map(|(id, kind)| (id, kind.name())));
        self.matches.node.presence.set(RESIDENTS, Some(own).filter(|own| !own.is_empty()));
    }

    pub(super) async fn list(&self) -> database::Result<Vec<Resident>> {
        let elsewhere =
            self.matches.node.presence.elsewhere::<Vec<(Uuid, String)>>(RESIDENTS).await?;
        // It leaves out a game that only a newer node knows.
        let elsewhere =
            elsewhere.into_iter().flatten().filter_map(|(id, kind)| Some((id, kind.parse().ok()?)));
        let shown = Vec::from_iter(first_of(self.here.lock().values().copied().chain(elsewhere)));
        if shown.is_empty() {
            return Ok(Vec::new());
        }
        let players = self.matches.players.players(shown.iter().map(|own| own.0).collect()).await?;
        let named = |(id, kind)| {
            Some(Resident { player: players.iter().find(|own| own.id == id)?.shown(), kind })
        };
        Ok(shown.into_iter().filter_map(named).collect())
    }
}

fn first_of(residents: impl Iterator<Item = (Uuid, Kind)>) -> std::vec::IntoIter<(Uuid, Kind)> {
    let mut residents = Vec::from_iter(residents);
    residents.sort_by_key(|(id, kind)| (*id, kind.name()));
    residents.dedup();
    residents.truncate(SHOWN);
    residents.into_iter()
}
