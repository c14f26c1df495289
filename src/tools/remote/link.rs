//! One WebSocket to a running server.

use std::time::Duration;

use futures_util::{SinkExt, StreamExt};
use serde::Serialize;
use tokio::net::TcpStream;
use tokio::time::{Instant, timeout, timeout_at};
use tokio_tungstenite::tungstenite::protocol::WebSocketConfig;
use tokio_tungstenite::tungstenite::{self, Message};
use tokio_tungstenite::{MaybeTlsStream, WebSocketStream, connect_async_with_config};

use super::ServerUrl;
use super::incoming::Received;
use crate::server::protocol::Text;

/// How long a handshake or a write may take.
const STALL: Duration = Duration::from_secs(10);
/// The server pings every 10 seconds, so a link that is silent for this long is dead.
const SILENCE: Duration = Duration::from_secs(30);
/// The default of 128 KiB is filled with zeros for every socket. Longer messages still arrive.
const READ_BUFFER_BYTES: usize = 1024;
const MAX_MESSAGE_BYTES: usize = 4 * 1024 * 1024;

/// Why a socket could not be opened, or is of no more use.
#[derive(Debug, thiserror::Error)]
pub enum LinkError {
    #[error("the server did not answer in time")]
    Silent,
    #[error("the server closed the socket")]
    Closed,
    #[error("it answered with HTTP {0}, and not with a WebSocket")]
    Http(tungstenite::http::StatusCode),
    #[error(
        "it answered with HTTP 400: a proxy may be dropping the Upgrade and Connection headers"
    )]
    NotUpgraded,
    #[error("it sent something that is not a Lastmove message: {0}")]
    Garbled(serde_json::Error),
    #[error("{0}")]
    Io(std::io::Error),
    #[error("{0}")]
    Socket(Box<tungstenite::Error>),
}

impl From<tungstenite::Error> for LinkError {
    fn from(error: tungstenite::Error) -> Self {
        match error {
            tungstenite::Error::Http(response) if response.status() == 400 => Self::NotUpgraded,
            tungstenite::Error::Http(response) => Self::Http(response.status()),
            tungstenite::Error::Io(cause) => Self::Io(cause),
            other => Self::Socket(Box::new(other)),
        }
    }
}

/// An open socket. It answers the server's pings only while something is receiving from it.
pub struct Link {
    socket: WebSocketStream<MaybeTlsStream<TcpStream>>,
    last_heard: Instant,
    /// The text of what [`Link::receive`] last gave.
    pub last_received: Text,
}

impl Link {
    pub async fn connect(server: &ServerUrl) -> Result<Link, LinkError> {
        let config = WebSocketConfig::default()
            .read_buffer_size(READ_BUFFER_BYTES)
            .max_frame_size(Some(MAX_MESSAGE_BYTES))
            .max_message_size(Some(MAX_MESSAGE_BYTES));
        let no_delay = true;
        // Boxed, so that a task does not keep room for a handshake all its life.
        let opening = Box::pin(connect_async_with_config(server.socket(), Some(config), no_delay));
        let (socket, _) = timeout(STALL, opening).await.map_err(|_| LinkError::Silent)??;
        Ok(Link { socket, last_heard: Instant::now(), last_received: Text::default() })
    }

    pub async fn send(&mut self, request: &impl Serialize) -> Result<(), LinkError> {
        let json = serde_json::to_string(request).expect("requests have only string keys");
        let sending = self.socket.send(Message::text(json));
        Ok(timeout(STALL, sending).await.map_err(|_| LinkError::Silent)??)
    }

    /// The next message. Nothing is lost if the wait is cancelled.
    pub async fn receive(&mut self) -> Result<Received, LinkError> {
        self.last_received = self.receive_text().await?;
        serde_json::from_str(&self.last_received).map_err(LinkError::Garbled)
    }

    /// The next message, not yet parsed.
    pub async fn receive_text(&mut self) -> Result<Text, LinkError> {
        loop {
            let next = timeout_at(self.last_heard + SILENCE, self.socket.next()).await;
            self.last_heard = Instant::now();
            match next.map_err(|_| LinkError::Silent)?.transpose()? {
                Some(Message::Text(text)) => return Ok(text),
                Some(Message::Close(_)) | None => return Err(LinkError::Closed),
                Some(_) => {}
            }
        }
    }

    /// Says goodbye, if the server is still there to hear it.
    pub async fn close(mut self) {
        let _ = timeout(STALL, self.socket.close(None)).await;
    }
}
