//! A run's figures, for people and for scripts.

use std::collections::BTreeMap;
use std::fmt;

use anyhow::{bail, ensure};
use hdrhistogram::Histogram;
use serde::Serialize;

use super::tally::{Counts, Path, Tally};

#[derive(Serialize)]
pub struct Report {
    sockets: u32,
    seconds: f64,
    moves: u64,
    moves_per_second: f64,
    matches_finished: u64,
    latency_ms: BTreeMap<Path, Latency>,
    states_checked: u64,
    wrong_state: Option<String>,
    abandoned: Counts,
    refusals: Counts,
    dropped: Counts,
    stalled: u64,
}

#[derive(Serialize)]
struct Latency {
    count: u64,
    p50: f64,
    p90: f64,
    p99: f64,
    p99_9: f64,
    max: f64,
}

impl Latency {
    fn new(micros: &Histogram<u64>) -> Self {
        let [p50, p90, p99, p99_9, max] = [0.5, 0.9, 0.99, 0.999, 1.0]
            .map(|quantile| micros.value_at_quantile(quantile) as f64 / 1_000.0);
        Self { count: micros.len(), p50, p90, p99, p99_9, max }
    }
}

impl Report {
    pub fn new(sockets: u32, tally: Tally) -> Self {
        let seconds = tally.window.length().as_millis() as f64 / 1_000.0;
        let rate = if seconds > 0.0 { tally.moves as f64 / seconds } else { 0.0 };
        let latencies = tally.micros.iter().map(|(&path, micros)| (path, Latency::new(micros)));
        Self {
            sockets,
            seconds,
            moves: tally.moves,
            moves_per_second: (rate * 10.0).round() / 10.0,
            matches_finished: tally.matches,
            latency_ms: latencies.collect(),
            states_checked: tally.states,
            wrong_state: tally.wrong,
            abandoned: tally.abandoned,
            refusals: tally.refusals,
            dropped: tally.dropped,
            stalled: tally.stalled,
        }
    }

    pub fn met_a_limit(&self) -> bool {
        self.refusals.0.contains_key("rate_limited")
    }

    pub fn verdict(&self) -> anyhow::Result<()> {
        if let Some(fault) = &self.wrong_state {
            bail!("the server sent a wrong state: {fault}");
        }
        let (dropped, stalled) = (self.dropped.total(), self.stalled);
        ensure!(dropped + stalled == 0, "sockets were lost: {dropped} dropped, {stalled} stalled");
        Ok(())
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { sockets, seconds, moves, moves_per_second, matches_finished, .. } = self;
        writeln!(f, "Sockets    {sockets}")?;
        writeln!(f, "Moves      {moves_per_second:.1} a second: {moves} in {seconds:.1} s")?;
        writeln!(f, "Matches    {matches_finished} finished")?;
        let verdict = if self.wrong_state.is_some() { "then a WRONG one" } else { "all right" };
        writeln!(f, "States     {} checked, {verdict}", self.states_checked)?;
        if self.abandoned.total() > 0 {
            write_counts(f, "Abandoned", &self.abandoned)?;
        }
        write_counts(f, "Refusals", &self.refusals)?;
        write_counts(f, "Dropped", &self.dropped)?;
        writeln!(f, "Stalled    {}", self.stalled)?;
        if !self.latency_ms.is_empty() {
            writeln!(
                f,
                "\nLatency in ms          count      p50      p90      p99    p99.9      max"
            )?;
        }
        for (path, Latency { count, p50, p90, p99, p99_9, max }) in &self.latency_ms {
            let label = match path {
                Path::Opponent => "Move to opponent",
                Path::Spectator => "Move to spectator",
                Path::Bot => "Move to bot's move",
                Path::Generator => "Generator's timers",
            };
            writeln!(
                f,
                "{label:18} {count:9} {p50:8.2} {p90:8.2} {p99:8.2} {p99_9:8.2} {max:8.2}"
            )?;
        }
        Ok(())
    }
}

fn write_counts(f: &mut fmt::Formatter, heading: &str, counts: &Counts) -> fmt::Result {
    writeln!(f, "{heading:10} {}", counts.total())?;
    counts.0.iter().try_for_each(|(label, count)| writeln!(f, "{:10}   {count} {label}", ""))
}
