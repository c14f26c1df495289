//! Nobody can tell beforehand how many duels an entrant will play, so each is charged as it begins.

use std::collections::HashMap;

use uuid::Uuid;

use crate::node::{Address, Payer, Storage, cost};
use crate::referee::tournament::Tournament;

/// The entrants who have followed through this node: from where, and how many duels they had begun
/// when last charged. They are remembered, so that leaving once paired saves nothing.
#[derive(Default)]
pub struct Payers(HashMap<Uuid, (Address, u32)>);

impl Payers {
    /// Charges for new duels. Returns, by entrant, whether they are `present` and may have another.
    pub fn settle(
        &mut self,
        state: &Tournament,
        present: &HashMap<Uuid, Address>,
        storage: &Storage,
    ) -> Vec<bool> {
        let mut here = Vec::with_capacity(state.entrants.len());
        for entrant in &state.entrants {
            let (player, tally) = (entrant.entry.player, entrant.tally);
            let begun = tally.won + tally.lost + u32::from(entrant.playing.is_some());
            if let Some(&address) = present.get(&player) {
                self.0.entry(player).or_insert((address, begun)).0 = address;
            }
            here.push(self.0.get_mut(&player).is_some_and(|(address, paid)| {
                let payer = Payer { player, address: *address };
                if begun > *paid {
                    storage.charge(payer, u64::from(begun - *paid) * cost::DUEL / 2);
                    *paid = begun;
                }
                present.contains_key(&player) && storage.may_be_paired(payer)
            }));
        }
        here
    }
}

#[cfg(test)]
mod tests {
    use std::net::IpAddr;

    use super::*;
    use crate::node::{Limiter, Tasks};
    use crate::referee::TimeControl;
    use crate::referee::tournament::{Entrant, Entry, Format, Terms};
    use crate::rules::Kind;

    #[tokio::test]
    async fn an_entrant_is_paired_past_the_allowance_but_not_past_twice_that() {
        let (tasks, player) = (Tasks::default(), Uuid::max());
        let storage =
            Storage::start(&Limiter::new(true, tasks.clone()), Default::default(), &tasks);
        let payer = Payer { player, address: IpAddr::from([127, 0, 0, 1]).into() };
        let mut state = Tournament::new(Terms {
            host: player,
            format: Format::Arena,
            kind: Kind::ALL[0],
            difficulty: None,
            clock: TimeControl::new(60_000, 0).unwrap(),
            duration: Some(60_000),
            meetings: None,
            private: false,
            rated: false,
            engines: true,
            created_at: 0,
            starts_at: None,
        });
        state
            .entrants
            .push(Entrant { entry: Entry { player, ..Entry::default() }, ..Entrant::default() });
        let (mut payers, present) = (Payers::default(), HashMap::from([(player, payer.address)]));
        let mut after = |megabytes: u64, present: &HashMap<_, _>| {
            state.entrants[0].tally.won = (megabytes * 2_000_000 / cost::DUEL) as u32;
            payers.settle(&state, present, &storage)[0]
        };
        assert!(after(0, &present));
        assert!(!after(60, &HashMap::new()));
        assert!(storage.spend(payer, 1).is_err(), "leaving saved nothing");
        assert!(after(99, &present));
        assert!(!after(101, &present));
    }
}
