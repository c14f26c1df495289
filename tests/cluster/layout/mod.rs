//! The layout of `deploy/`, as processes on loopback.

mod caddy;
mod nats;
mod nginx;
mod pooler;
mod postgres;
mod process;
mod relay;
mod tls;

use std::time::Duration;

pub use caddy::Caddy;
pub use nats::Nats;
pub use nginx::{Proxy, Recipe, status};
pub use pooler::Pooler;
pub use postgres::{Postgres, Sql, literal};
pub use process::{find, free_address, freeze};
pub use relay::Relay;
pub use tls::Certificate;

use crate::support::*;

/// Dropped in the order of its fields.
pub struct Cluster {
    pub nodes: Vec<Server>,
    pub nats: Nats,
    pub postgres: Postgres,
    pub database: Database,
}

impl Cluster {
    pub fn start(nodes: usize) -> Self {
        Self::with_flags(nodes, &["--no-rate-limits"])
    }

    /// The nodes start together, on an empty database.
    pub fn with_flags(nodes: usize, flags: &[&str]) -> Self {
        let (postgres, nats) = (Postgres::start(None), Nats::start(None));
        let (database, bus) = (postgres.database(), nats.url());
        let flags = [flags, &["--nats", &bus]].concat();
        let nodes = race(0..nodes, |_| node(&database, &flags));
        Self { nodes, nats, postgres, database }
    }

    pub fn sql(&self) -> Sql {
        Sql::connect(&self.database.location)
    }

    /// A match whose seat 0 is on the first node, and seat 1 on the second, if there is one.
    pub fn table(&self, game: Value, terms: Value) -> Table {
        table_across(&self.nodes, game, terms)
    }

    /// A sample from `/metrics`, summed over the nodes.
    pub fn total(&self, metric: &str) -> f64 {
        self.nodes.iter().map(|node| node.metric(metric)).sum()
    }
}

/// A file of `deploy/`.
pub fn deployed(name: &str) -> String {
    std::fs::read_to_string(format!("{}/deploy/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

pub fn node(database: &Database, flags: &[&str]) -> Server {
    Server::at(&free_address().to_string(), lastmove(), database.clone(), flags)
}

pub fn table_across(nodes: &[Server], game: Value, terms: Value) -> Table {
    let players = [0, 1].map(|seat| nodes[seat % nodes.len()].guest());
    Table::between(players, game, with(json!({"seat": 0}), terms))
}

/// Says something through one socket until another hears it. Only the bus can carry chat, and it
/// may lose a line while a subscription is on its way.
pub fn await_bus(table: &mut Table) {
    until("chat crosses the bus", || {
        let [speaker, listener] = &mut table.players;
        let text = format!("Hello {}", rand::random::<u32>());
        speaker.ok(json!({"type": "chat", "match": table.id, "text": text}));
        std::thread::sleep(Duration::from_millis(50));
        listener.ok(json!({"type": "ping"}));
        listener.unread.drain(..).any(|message| message["type"] == "chat")
    });
}
