//! What is live: matches, their followers, players, the lobby and the bus.
//!
//! The hall takes requests as text and queues messages for each [`Client`]. It knows nothing of
//! HTTP or WebSocket frames.

mod accounts;
mod bus;
mod client;
mod clock;
mod cluster;
mod creation;
mod limits;
mod lobby;
mod pairing;
pub mod password;
mod players;
mod pool;
mod problems;
mod queries;
mod room;
mod rounds;
mod session;
mod study;
#[cfg(test)]
mod tests;
pub mod text;
mod view;

use std::sync::Arc;
use std::time::Duration;

pub use bus::{Bus, BusError, BusSettings};
use client::Client;
pub use client::Farewell;
pub use limits::{Address, Limits, Place};
pub use queries::find_player;
pub use session::{Session, Work};
use tokio_util::{sync::CancellationToken, task::TaskTracker};

use crate::metrics::Metrics;
use crate::store::{self, Store};

pub struct Settings {
    pub chat: bool,
    pub rate_limits: bool,
    /// How long a guest may stay away before being deleted.
    pub retention: Option<Duration>,
    /// Identifies the page that this server serves.
    pub build: &'static str,
}

pub struct Hall {
    store: Store,
    bus: Option<Bus>,
    clock: clock::ServiceClock,
    rooms: room::Rooms,
    players: players::Players,
    lobby: lobby::Lobby,
    seeks: pairing::Seeks,
    register: cluster::Register,
    passwords: password::Passwords,
    study: study::Study,
    settings: Settings,
    pub limits: Limits,
    pub metrics: Arc<Metrics>,
    tasks: TaskTracker,
    closing: CancellationToken,
}

impl Hall {
    /// Opens the hall and starts its rounds.
    pub async fn open(
        store: Store,
        bus: Option<Bus>,
        settings: Settings,
        metrics: Arc<Metrics>,
    ) -> store::Result<Arc<Self>> {
        let hall = Arc::new(Self {
            clock: clock::ServiceClock::start(&store).await?,
            store,
            bus,
            rooms: Default::default(),
            players: Default::default(),
            lobby: Default::default(),
            seeks: Default::default(),
            register: Default::default(),
            passwords: Default::default(),
            study: Default::default(),
            limits: Limits::new(settings.rate_limits),
            settings,
            metrics,
            tasks: TaskTracker::new(),
            closing: CancellationToken::new(),
        });
        rounds::start(&hall);
        Ok(hall)
    }

    /// Whether moves can be stored.
    pub fn is_ready(&self) -> bool {
        self.store.is_writable()
    }

    /// Whether other nodes may be serving the same matches.
    pub fn is_shared(&self) -> bool {
        self.store.is_shared()
    }

    /// Stops the clocks, since nobody can connect to a server that is stopping.
    pub fn halt_clocks(&self) {
        self.store.halt_time();
    }

    /// Tells every task to end.
    pub fn stop(&self) {
        self.closing.cancel();
        self.rooms.signal_each(room::Signal::Look, |_| true);
    }

    /// Stops, waits and tidies up. Call it once the sockets are closed.
    pub async fn close(&self) {
        self.stop();
        self.tasks.close();
        self.tasks.wait().await;
        // Other nodes need not wait for this one's lease to lapse. If they must, they will.
        let _ = self.settle_seeks().await;
        let _ = self.report_attendance().await;
        self.store.close().await;
    }
}
