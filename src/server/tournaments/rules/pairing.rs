//! Who meets whom.

use std::collections::BTreeMap;

use super::advance::MOST_AT_ONCE;
use super::{Entrant, Tournament};
use crate::server::protocol::Participation::Active;
use crate::server::time::Millis;

type Pair = [usize; 2];

impl Tournament {
    /// The duels that can begin now, between entrants who are `here`.
    pub(super) fn pairs(&self, here: &[bool], now: Millis) -> Vec<Pair> {
        let is_free =
            |own: &Entrant| own.state == Active && own.playing.is_none() && own.free_at <= now;
        let mut free =
            Vec::from_iter(self.field().filter(|&n| here[n] && is_free(&self.entrants[n])));
        // Whoever has waited longest chooses first, and so is never the odd one out.
        free.sort_by_key(|&number| self.entrants[number].free_at);
        let mut pairs = match self.terms.meetings {
            _ if free.len() < 2 => Vec::new(),
            Some(meetings) => self.least_met(free, meetings),
            None => self.nearest_in_rank(&free, here),
        };
        pairs.truncate(MOST_AT_ONCE);
        pairs
    }

    fn least_met(&self, mut free: Vec<usize>, meetings: u8) -> Vec<Pair> {
        let mut pairs = Vec::new();
        while !free.is_empty() {
            let own = free.remove(0);
            let met = |place: &usize| self.entrants[own].met[free[*place]];
            let other = (0..free.len()).filter(|place| met(place) < meetings).min_by_key(met);
            pairs.extend(other.map(|place| [own, free.remove(place)]));
        }
        pairs
    }

    fn nearest_in_rank(&self, free: &[usize], here: &[bool]) -> Vec<Pair> {
        let is_about = |&number: &usize| {
            let entrant = &self.entrants[number];
            entrant.state == Active && (here[number] || entrant.playing.is_some())
        };
        let are_alone = self.field().filter(is_about).count() == 2;
        let has_just_met = |own: usize, other| self.entrants[own].last_opponent == Some(other);
        let fit = |a, b| are_alone || !(has_just_met(a, b) || has_just_met(b, a));

        let mut ranks = vec![0; self.entrants.len()];
        self.ranking().into_iter().enumerate().for_each(|(place, own)| ranks[own.number] = place);
        let mut by_rank: BTreeMap<_, _> = free.iter().map(|&own| (ranks[own], own)).collect();
        let (mut pairs, mut left_over) = (Vec::new(), Vec::new());
        for &own in free {
            let rank = ranks[own];
            if by_rank.remove(&rank).is_none() {
                continue;
            }
            let fits = |&(_, &other): &(&usize, &usize)| fit(own, other);
            let near = [by_rank.range(..rank).rfind(fits), by_rank.range(rank..).find(fits)];
            let nearest =
                near.into_iter().flatten().map(|(&at, _)| at).min_by_key(|at| at.abs_diff(rank));
            match nearest.and_then(|at| by_rank.remove(&at)) {
                Some(other) => pairs.push([own, other]),
                None => left_over.push(own),
            }
        }
        // Two who are left with each other, having just met, change partners with another pair.
        if let [a, b, ..] = left_over[..] {
            let swaps = pairs.iter().enumerate().flat_map(|(at, &[c, d])| [(at, c, d), (at, d, c)]);
            let gap = |&(_, c, d): &(usize, usize, usize)| {
                ranks[a].abs_diff(ranks[c]) + ranks[b].abs_diff(ranks[d])
            };
            if let Some((at, c, d)) =
                swaps.filter(|&(_, c, d)| fit(a, c) && fit(b, d)).min_by_key(gap)
            {
                pairs[at] = [a, c];
                pairs.push([b, d]);
            }
        }
        pairs
    }

    /// Each of a round robin's duels that has yet to begin.
    fn fixtures(&self) -> impl Iterator<Item = Pair> {
        let meetings = self.terms.meetings.unwrap_or(0);
        self.entrants.iter().enumerate().flat_map(move |(own, entrant)| {
            let earlier = entrant.met.iter().take(own).enumerate();
            earlier.flat_map(move |(other, &met)| (met..meetings).map(move |_| [other, own]))
        })
    }

    /// How many those are, once a round robin has begun.
    pub fn unpaired(&self) -> Option<usize> {
        self.terms.meetings.and(self.phase.began_at).map(|_| self.fixtures().count())
    }

    /// Those that a leaver will not play.
    pub(super) fn walkovers(&self) -> Vec<Pair> {
        let lacks_one = |pair: &Pair| pair.iter().any(|&own| self.entrants[own].state != Active);
        self.fixtures().filter(lacks_one).take(MOST_AT_ONCE).collect()
    }
}
