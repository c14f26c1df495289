//! The listener, the HTTP routes, WebSocket frames and the embedded page.

mod api;
mod assets;
mod listener;
mod metered;
pub mod nearby;
mod packing;
mod previews;
mod proxy;
mod routes;
mod sharing;
mod socket;
mod tournaments;
mod upgrade;
mod warnings;
mod wire;

use std::sync::Arc;

pub use assets::{Front, build};
pub use listener::{bind, serve};
pub use proxy::Proxies;
pub use routes::{metrics_routes, public_routes};
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

use crate::server::wiring::Services;

/// What every connection shares.
pub struct Site {
    pub services: Arc<Services>,

    pub bound: std::net::SocketAddr,
    pub proxies: Proxies,
    pub front: Front,
    pub warnings: warnings::Warnings,
    /// Where visitors find the page, if the operator has said. It ends in a slash.
    pub public_url: Option<String>,
    /// Cancelled first: the node stops being ready, and its sockets are told to reconnect.
    pub draining: CancellationToken,
    /// Cancelled next: the listeners close.
    pub stopping: CancellationToken,
    pub connections: TaskTracker,
}

/// Text for HTML, between tags or in double quotes.
fn escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}
