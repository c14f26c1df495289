//! What a run counts, in memory that does not grow with its length.

use std::collections::BTreeMap;
use std::time::Duration;

use hdrhistogram::Histogram;
use serde::Serialize;
use tokio::time::Instant;

use crate::text::printable;

const LONGEST_MICROS: u64 = 100_000_000;
const MAX_LABELS: usize = 40;

#[derive(Default)]
pub struct Tally {
    pub window: Window,
    // Within the window.
    pub moves: u64,
    pub matches: u64,
    pub tournament_bytes: u64,
    pub micros: BTreeMap<Hop, Histogram<u64>>,
    // Over the whole run.
    pub states: u64,
    pub abandoned: Counts,
    pub refusals: Counts,
    pub dropped: Counts,
    pub stalled: u64,
    /// The first fault.
    pub wrong: Option<String>,
}

/// What a delay is measured along.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Hop {
    Opponent,
    Spectator,
    /// From a player's move to the bot's answer.
    Bot,
    /// From an arena's start, or the end of a duel, to the next one.
    Pairing,
    /// How late the generator's own timers fire, which shows whether it keeps up.
    Generator,
}

impl Tally {
    /// Records the time since `began`. A delay belongs to the window in which it began, so that
    /// the slow ones at the end are not lost.
    pub fn time(&mut self, hop: Hop, began: Instant) {
        if self.window.holds(began) {
            let empty =
                || Histogram::new_with_max(LONGEST_MICROS, 3).expect("the bounds are valid");
            let micros = began.elapsed().as_micros() as u64;
            self.micros.entry(hop).or_insert_with(empty).saturating_record(micros);
        }
    }
}

/// The part of a run that is measured.
#[derive(Default)]
pub struct Window {
    opened: Option<Instant>,
    closed: Option<Instant>,
}

impl Window {
    pub fn open(&mut self) {
        self.opened = Some(Instant::now());
    }

    pub fn close(&mut self) {
        self.closed.get_or_insert_with(Instant::now);
    }

    pub fn is_open(&self) -> bool {
        self.opened.is_some() && self.closed.is_none()
    }

    pub fn length(&self) -> Duration {
        self.opened.zip(self.closed).map_or(Duration::ZERO, |(opened, closed)| closed - opened)
    }

    fn holds(&self, moment: Instant) -> bool {
        self.opened.is_some_and(|opened| opened <= moment)
            && self.closed.is_none_or(|closed| moment < closed)
    }
}

/// Counts by label. The server chooses some labels, so their number and length are bounded.
#[derive(Default, Serialize)]
pub struct Counts(pub BTreeMap<String, u64>);

impl Counts {
    pub fn add(&mut self, label: &str) {
        let mut label = printable(&format!("{label:.200}"));
        if self.0.len() >= MAX_LABELS && !self.0.contains_key(&label) {
            label = "other".into();
        }
        *self.0.entry(label).or_default() += 1;
    }

    pub fn total(&self) -> u64 {
        self.0.values().sum()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_delays_that_begin_within_the_window_count() {
        let at = |seconds| Instant::now() - Duration::from_secs(seconds);
        let window = Window { opened: Some(at(8)), closed: Some(at(4)) };
        let moments = [at(9), at(6), at(2)];
        let mut tally = Tally { window, ..Tally::default() };
        moments.into_iter().for_each(|began| tally.time(Hop::Opponent, began));
        assert_eq!(tally.micros[&Hop::Opponent].len(), 1);
        assert!(tally.micros[&Hop::Opponent].max() >= 6_000_000);
    }

    #[test]
    fn labels_are_bounded() {
        let mut counts = Counts::default();
        (0..1_000).for_each(|label| counts.add(&label.to_string()));
        assert_eq!((counts.0.len(), counts.total()), (MAX_LABELS + 1, 1_000));
    }
}
