//! The order of the standings. Not playing never helps in it.

use std::cmp::Reverse;

use super::{Tally, Tournament};
use crate::server::time::Millis;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Ranked {
    /// From 1. Those who are level share one, and the next is left out for each of them.
    pub rank: u32,
    pub number: usize,
}

/// What entrants are compared by, in that order. More is better.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Merit {
    exam: Option<u8>,
    points: u32,
    has_played: bool,
    /// Taken from those who have as many, in a round robin.
    points_among_level: u32,
    legs_won: u32,
    /// Whoever only resigns throws nothing away and takes no time.
    has_moved: bool,
    thrown: Reverse<i128>,
    thought: Reverse<i128>,
}

impl Tournament {
    /// The field, best first. Until the start it is in order of entry.
    pub fn ranking(&self) -> Vec<Ranked> {
        if self.phase.began_at.is_none() {
            return (1..).zip(self.field()).map(|(rank, number)| Ranked { rank, number }).collect();
        }
        let mut field = Vec::from_iter(self.field().map(|number| (self.merit(number), number)));
        // A league's engines all enter at once, in no fixed order.
        let name = |own: usize| self.terms.seed.map(|_| &self.entrants[own].entry.label.name);
        let best_first = |&(merit, number): &(Merit, usize)| (Reverse(merit), name(number), number);
        field.sort_unstable_by_key(best_first);
        // An engine's time says more about its machine than about its play, so engines that are
        // level but for that all count as the fastest of them.
        for level in field.chunk_by_mut(|(a, _), (b, _)| Merit { thought: b.thought, ..*a } == *b) {
            let mut engines = level.iter_mut().filter(|own| self.entrants[own.1].entry.engine);
            if let Some(&mut (fastest, _)) = engines.next() {
                engines.for_each(|(merit, _)| *merit = fastest);
                level.sort_unstable_by_key(best_first);
            }
        }
        let mut ranking = Vec::with_capacity(field.len());
        for level in field.chunk_by(|(a, _), (b, _)| a == b) {
            let rank = ranking.len() as u32 + 1;
            ranking.extend(level.iter().map(|&(_, number)| Ranked { rank, number }));
        }
        ranking
    }

    fn merit(&self, number: usize) -> Merit {
        let entrant = &self.entrants[number];
        let Tally { points, legs_played, legs_won, has_moved, thrown, thought, .. } = entrant.tally;
        let is_level = |other: usize| {
            self.entrants.get(other).is_some_and(|it| {
                it.has_standing() && (it.exam, it.tally.points) == (entrant.exam, points)
            })
        };
        let among_level = entrant.took.iter().filter(|&(&other, _)| is_level(other));
        // With enough binary places that only equal fractions come out equal.
        let for_each_leg = |total: Millis| {
            Reverse((i128::from(total) << 64).checked_div(legs_played.into()).unwrap_or(0))
        };
        // In a league the exam has measured mistakes, and who moves first is drawn by lot.
        let is_league = self.terms.seed.is_some();
        let (has_moved, thrown) = if is_league { (true, 0) } else { (has_moved, thrown) };
        Merit {
            exam: entrant.exam,
            points,
            has_played: legs_played > 0,
            points_among_level: among_level.map(|(_, points)| points).sum(),
            legs_won,
            has_moved,
            thrown: for_each_leg(thrown.into()),
            thought: for_each_leg(thought),
        }
    }
}
