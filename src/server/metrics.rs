//! What `/metrics` reports.

use std::time::Duration;

use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::Gauge;
use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};
use prometheus_client::registry::{Metric, Registry};

type ByLabel = Family<[(&'static str, String); 1], Counter>;

pub struct Metrics {
    registry: Registry,
    pub connections: Gauge,
    pub sockets: Gauge,
    pub matches: Gauge,
    pub moves: Counter,
    pub fell_behind: Counter,
    pub evicted: Counter,
    pub panics: Counter,
    pub bus_sent: Counter,
    pub bus_received: Counter,
    pub storage_charged: Counter,
    tasks: Gauge,
    refusals: ByLabel,
    commit_seconds: Histogram,
    batch_size: Histogram,
    failed_commits: Counter,
}

impl Default for Metrics {
    fn default() -> Self {
        fn add<M: Metric + Clone>(registry: &mut Registry, name: &str, help: &str, metric: M) -> M {
            registry.register(name, help, metric.clone());
            metric
        }
        fn new<M: Metric + Clone + Default>(registry: &mut Registry, name: &str, help: &str) -> M {
            add(registry, name, help, M::default())
        }
        let mut registry = Registry::with_prefix("lastmove");
        let r = &mut registry;
        let seconds = Histogram::new(exponential_buckets(0.000_125, 2.0, 15));
        let sizes = Histogram::new(exponential_buckets(1.0, 2.0, 11));
        Self {
            connections: new(r, "connections", "Open TCP connections, WebSockets included"),
            sockets: new(r, "sockets", "Open WebSockets"),
            matches: new(r, "matches", "Matches in memory"),
            moves: new(r, "moves", "Moves committed through this node"),
            fell_behind: new(r, "followers_behind", "Times that a slow follower was skipped"),
            evicted: new(
                r,
                "connections_evicted",
                "Connections closed for the memory that they held",
            ),
            panics: new(r, "match_panics", "Match tasks that panicked"),
            bus_sent: new(r, "bus_sent", "Messages published to other nodes"),
            bus_received: new(r, "bus_received", "Messages heard from other nodes"),
            storage_charged: new(
                r,
                "storage_charged_bytes",
                "What requests have been charged for storing",
            ),
            tasks: new(r, "tasks", "Tasks alive in the runtime"),
            refusals: new(r, "refusals", "Refused requests, by error code"),
            commit_seconds: add(r, "commit_seconds", "Time taken by a group commit", seconds),
            batch_size: add(r, "commit_batch_size", "Writes in a group commit", sizes),
            failed_commits: new(r, "commit_failures", "Group commits that failed"),
            registry,
        }
    }
}

impl Metrics {
    pub fn committed(&self, writes: usize, took: Duration, succeeded: bool) {
        self.batch_size.observe(writes as f64);
        self.commit_seconds.observe(took.as_secs_f64());
        self.failed_commits.inc_by((!succeeded).into());
    }

    /// `code` is counted under its name on the wire.
    pub fn refused(&self, code: impl serde::Serialize) {
        if let Ok(serde_json::Value::String(code)) = serde_json::to_value(code) {
            self.refusals.get_or_create(&[("code", code)]).inc();
        }
    }

    pub fn encode(&self) -> String {
        self.tasks.set(tokio::runtime::Handle::current().metrics().num_alive_tasks() as i64);
        let mut text = String::new();
        prometheus_client::encoding::text::encode(&mut text, &self.registry)
            .expect("writing to a string cannot fail");
        text
    }
}

/// Counts in a gauge for as long as it lives.
pub struct Counted(Gauge);

impl Counted {
    pub fn new(gauge: &Gauge) -> Self {
        gauge.inc();
        Self(gauge.clone())
    }
}

impl Drop for Counted {
    fn drop(&mut self) {
        self.0.dec();
    }
}
