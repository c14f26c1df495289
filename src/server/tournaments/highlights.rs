//! The moments of a finished tournament that are worth a second look.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet, VecDeque};
use std::sync::Arc;

use parking_lot::Mutex;
use tokio::sync::OnceCell;
use uuid::Uuid;

use super::Tournaments;
use super::store::TournamentRecord;
use crate::server::matches::{Occupant, Record};
use crate::server::node::{OwnClasses, Payer};
use crate::server::protocol::{Highlight, Highlights, Occasion, Problem, Reason, Status, WonBy};
use crate::server::time::Millis;
use crate::solver::{self, Mistake};

/// The latest that are looked through.
const MOST_DUELS: u32 = 2_000;
/// So that no other read waits long behind one of these.
const LEGS_AT_ONCE: usize = 40;
/// Less than this is a program's, and only noise.
const LEAST_THOUGHT: Millis = 100;
const KEPT_TOURNAMENTS: usize = 64;

type Found = Arc<OnceCell<Vec<(Uuid, Occasion)>>>;

/// A whole room asks at the same moment, and shares one search. Each is kept by id and `seq`.
#[derive(Default)]
pub struct Searches(Mutex<VecDeque<((Uuid, u32), Found)>>);

impl Searches {
    fn of(&self, key: (Uuid, u32)) -> Found {
        let mut kept = self.0.lock();
        if let Some((_, found)) = kept.iter().find(|(own, _)| *own == key) {
            return found.clone();
        }
        kept.truncate(KEPT_TOURNAMENTS - 1);
        kept.push_front((key, Found::default()));
        kept[0].1.clone()
    }
}

/// Who made one mistake in positions that play alike, and where it was first met.
struct Trap {
    leg: Uuid,
    ply: usize,
    caught: HashSet<Uuid>,
}

/// The best so far. Each figure comes with its leg.
#[derive(Default)]
struct Search {
    fastest: Option<(Millis, Uuid)>,
    closest: Option<(Millis, Uuid)>,
    traps: HashMap<(Mistake, Vec<u64>), Trap>,
}

impl Search {
    fn take_in(&mut self, Record { id, state, .. }: &Record) {
        let least = |best: &mut Option<_>, time| *best = best.iter().copied().chain(time).min();
        let is_played_out = state.outcome.is_some_and(|own| own.reason == Reason::LastMove);
        let won_in = state.score().and_then(|score| score.winning_time());
        let is_engine = |seat| matches!(seat, Some(Occupant::Player { engine: true, .. }));
        let counts = |time| time >= LEAST_THOUGHT || !state.setup.seats.into_iter().any(is_engine);
        least(
            &mut self.fastest,
            won_in.filter(|&time| is_played_out && counts(time)).map(|time| (time, *id)),
        );
        if state.duel().is_some_and(|duel| duel.by == WonBy::Time) {
            let times =
                won_in.zip(state.time_to_beat()).filter(|&(own, other)| counts(own.max(other)));
            least(&mut self.closest, times.map(|(own, other)| ((own - other).abs(), *id)));
        }
        for own in solver::blunders(state.setup.game, &state.moves, state.setup.opening.len()) {
            let new = || Trap { leg: *id, ply: own.ply, caught: HashSet::new() };
            let trap = self.traps.entry((own.mistake, own.essence)).or_insert_with(new);
            trap.caught.extend(state.players()[own.seat.index()]);
        }
    }

    fn finish(self) -> Vec<(Uuid, Occasion)> {
        let traps = self.traps.into_iter();
        let worst = traps.min_by_key(|(_, own)| (Reverse(own.caught.len()), own.leg, own.ply));
        let trap = worst.map(|((mistake, _), Trap { leg, ply, caught })| {
            (leg, Occasion::Trap { ply: ply as u32, mistake, players: caught.len() as u32 })
        });
        let fastest = self.fastest.map(|(time_ms, leg)| (leg, Occasion::FastestWin { time_ms }));
        let closest = self.closest.map(|(gap_ms, leg)| (leg, Occasion::ClosestDuel { gap_ms }));
        [fastest, closest, trap].into_iter().flatten().collect()
    }
}

impl Tournaments {
    pub async fn highlights(
        &self,
        named: &str,
        from: &Payer,
        reader: &OwnClasses,
    ) -> Result<Highlights, Problem> {
        let (record, mut highlights) = (self.find(named, from).await?, Vec::new());
        if record.state.status() == Status::Finished && !record.state.phase.cancelled {
            let found = self.searches.of((record.heading.id, record.heading.seq));
            for &(leg, occasion) in found.get_or_try_init(|| self.search(&record)).await? {
                // A league's times are only the pace that its host chose.
                if record.state.terms.seed.is_some() && !matches!(occasion, Occasion::Trap { .. }) {
                    continue;
                }
                // Read each time, since names change and differ by reader.
                let view = self.matches.find(&leg.to_string(), reader).await?;
                highlights.push(Highlight { occasion, view });
            }
        }
        Ok(Highlights { highlights })
    }

    /// It leaves out the duels of anyone who has been removed.
    async fn search(&self, record: &TournamentRecord) -> Result<Vec<(Uuid, Occasion)>, Problem> {
        let standing = record.state.entrants.iter().filter(|own| own.has_standing());
        let standing = HashSet::<_>::from_iter(standing.map(|own| own.entry.player));
        let duels = self.store.counted_duels(record.heading.id, None, Uuid::max(), MOST_DUELS);
        let mut legs = Vec::new();
        for own in duels.await? {
            if own.players.iter().all(|player| standing.contains(player)) {
                legs.extend(own.last_leg.into_iter().flat_map(|last| [own.duel, last]));
            }
        }
        legs.dedup();
        let mut search = Search::default();
        for some in legs.chunks(LEGS_AT_ONCE) {
            let records = self.matches.store.load_all(some.to_vec()).await?;
            let take_in = move || {
                records.iter().for_each(|own| search.take_in(own));
                search
            };
            search = self.node.workers.run(take_in).await?;
        }
        Ok(search.finish())
    }
}
