//! `reside`: the engines that are online and take challenges.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use parking_lot::Mutex;

use crate::catalogue::say;
use crate::matches::view;
use crate::node::{Caller, Client, Tasks};
use crate::protocol::{Message, Problem, Reside, Resident};
use crate::rules::Kind;
use crate::store::{self, Identity, Store};

/// A class's worth. The oldest players are shown, so a flood of new guests hides nobody.
const SHOWN: u32 = 64;

pub struct Residents {
    store: Arc<Store>,
    /// By the client's address in memory.
    here: Mutex<HashMap<usize, (Arc<Client>, Kind)>>,
    /// Whether other nodes were last told of any.
    has_reported: AtomicBool,
}

impl Residents {
    pub fn start(store: Arc<Store>, tasks: &Tasks) -> Arc<Self> {
        let (here, has_reported) = Default::default();
        let residents = Arc::new(Self { store, here, has_reported });
        if residents.store.is_shared() {
            tasks.every(Duration::from_secs(1), &residents, Self::report);
        }
        residents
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
        let resident = (client.clone(), terms.game.dealt()?);
        self.here.lock().insert(Arc::as_ptr(client).addr(), resident);
        Ok(Message::Residing)
    }

    pub fn leave(&self, client: &Arc<Client>) {
        self.here.lock().remove(&Arc::as_ptr(client).addr());
    }

    pub(super) async fn list(&self) -> store::Result<Vec<Resident>> {
        let mut all = self.own();
        if self.store.is_shared() {
            all.extend(self.store.residents_elsewhere(SHOWN).await?);
        }
        let show = |(Identity { id, name, account, .. }, kind)| Resident {
            player: view::player(id, &name, account),
            kind,
        };
        Ok(first_of(all).into_iter().map(show).collect())
    }

    fn own(&self) -> Vec<(Identity, Kind)> {
        let here = Vec::from_iter(self.here.lock().values().cloned());
        let named = |(client, kind): (Arc<Client>, _)| Some((client.caller()?.identity, kind));
        first_of(here.into_iter().filter_map(named).collect())
    }

    async fn report(self: Arc<Self>) -> store::Result<()> {
        let own = Vec::from_iter(self.own().into_iter().map(|(who, kind)| (who.id, kind)));
        let has_any = !own.is_empty();
        if has_any || self.has_reported.load(Relaxed) {
            self.store.report_residents(own).await?;
            self.has_reported.store(has_any, Relaxed);
        }
        Ok(())
    }
}

fn first_of(mut residents: Vec<(Identity, Kind)>) -> Vec<(Identity, Kind)> {
    residents.sort_by_key(|(who, kind)| (who.id, kind.name()));
    residents.dedup_by_key(|(who, kind)| (who.id, *kind));
    residents.truncate(SHOWN as usize);
    residents
}
