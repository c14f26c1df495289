//! A client's link to the service, which finds out for itself that a node has gone silent.

use std::net::{SocketAddr, TcpStream};
use std::time::{Duration, Instant};

use tokio_tungstenite::tungstenite::Message;

use crate::support::*;

const LULL: Duration = Duration::from_millis(500);
/// A node answers a ping at once, even without its database.
const SILENCE: Duration = Duration::from_secs(3);

pub struct Line {
    socket: Socket,
    heard_at: Instant,
}

pub struct Lost;

impl Line {
    pub fn open(address: SocketAddr) -> Result<Self, Lost> {
        let stream = TcpStream::connect(address).map_err(|_| Lost)?;
        stream.set_read_timeout(Some(SILENCE)).unwrap();
        let socket = Socket::over(stream, format!("ws://{address}/ws")).ok_or(Lost)?;
        socket.raw.get_ref().set_read_timeout(Some(LULL)).unwrap();
        Ok(Self { socket, heard_at: Instant::now() })
    }

    pub fn send(&mut self, request: &Value) -> Result<(), Lost> {
        self.socket.raw.send(Message::text(request.to_string())).map_err(|_| Lost)
    }

    /// The next message. In a lull it pings, so one comes soon unless the node is gone.
    pub fn receive(&mut self) -> Result<Value, Lost> {
        loop {
            let asked = Instant::now();
            if let Some(message) = self.socket.receive() {
                self.heard_at = Instant::now();
                return Ok(message);
            }
            let is_closed = asked.elapsed() < LULL / 2;
            if is_closed || self.heard_at.elapsed() > SILENCE {
                return Err(Lost);
            }
            self.send(&json!({"type": "ping"}))?;
        }
    }
}
