//! A run's figures.

use std::collections::BTreeMap;

use anyhow::{bail, ensure};
use hdrhistogram::Histogram;
use serde::Serialize;

use super::tally::{Counts, Hop, Tally};

#[derive(Serialize)]
pub struct Report {
    pub sockets: u32,
    pub seconds: f64,
    pub moves: u64,
    pub moves_per_second: f64,
    pub matches_finished: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub follower_bytes_per_second: Option<u64>,
    pub latency_ms: BTreeMap<Hop, Latency>,
    pub states_checked: u64,
    pub wrong_state: Option<String>,
    pub abandoned: Counts,
    pub refusals: Counts,
    pub dropped: Counts,
    pub stalled: u64,
}

#[derive(Serialize)]
pub struct Latency {
    pub count: u64,
    pub p50: f64,
    pub p90: f64,
    pub p99: f64,
    pub p99_9: f64,
    pub max: f64,
}

impl Latency {
    fn new(micros: &Histogram<u64>) -> Self {
        let [p50, p90, p99, p99_9, max] = [0.5, 0.9, 0.99, 0.999, 1.0]
            .map(|quantile| micros.value_at_quantile(quantile) as f64 / 1_000.0);
        Self { count: micros.len(), p50, p90, p99, p99_9, max }
    }
}

impl Report {
    pub(super) fn new(sockets: u32, followers: u32, tally: Tally) -> Self {
        let seconds = tally.window.length().as_millis() as f64 / 1_000.0;
        let rate = |count: u64| if seconds > 0.0 { count as f64 / seconds } else { 0.0 };
        let latencies = tally.micros.iter().map(|(&hop, micros)| (hop, Latency::new(micros)));
        Self {
            sockets,
            seconds,
            moves: tally.moves,
            moves_per_second: (rate(tally.moves) * 10.0).round() / 10.0,
            matches_finished: tally.matches,
            follower_bytes_per_second: (rate(tally.tournament_bytes) as u64)
                .checked_div(followers.into()),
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

    /// Fails if the server sent a wrong state or lost a socket.
    pub fn check(&self) -> anyhow::Result<()> {
        if let Some(fault) = &self.wrong_state {
            bail!("the server sent a wrong state: {fault}");
        }
        let (dropped, stalled) = (self.dropped.total(), self.stalled);
        ensure!(dropped + stalled == 0, "sockets were lost: {dropped} dropped, {stalled} stalled");
        Ok(())
    }
}
