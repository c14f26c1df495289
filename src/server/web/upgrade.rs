//! From an HTTP request to a WebSocket.
//!
//! The `Origin` is not checked. A player is known by a token in `hello`, never by a cookie, so a
//! page from elsewhere can be no more than a new guest.

use std::sync::Arc;

use axum::body::Body;
use axum::extract::{Request, State};
use axum::http::header::{SEC_WEBSOCKET_KEY, SEC_WEBSOCKET_VERSION};
use axum::response::{IntoResponse, Response};
use hyper::upgrade::OnUpgrade;
use hyper_util::rt::TokioIo;
use tokio_tungstenite::WebSocketStream;
use tokio_tungstenite::tungstenite::error::{Error, ProtocolError};
use tokio_tungstenite::tungstenite::handshake::server::create_response_with_body;
use tokio_tungstenite::tungstenite::protocol::{Role, WebSocketConfig};

use super::metered::Metered;
use super::socket::Stream;
use super::wire::Wire;
use super::{Site, socket};
use crate::catalogue::say;
use crate::server::node::Payer;
use crate::server::protocol::{MAX_MESSAGE_BYTES, Problem};

pub async fn upgrade(
    State(site): State<Arc<Site>>,
    mut request: Request,
) -> Result<Response, Problem> {
    site.require_running()?;
    if site.services.readiness.welcome().is_cancelled() {
        return Err(Problem::unavailable());
    }
    let (connection, payer) = site.source(&request);
    let response = match create_response_with_body(&request, Body::empty) {
        Ok(response) => response,
        Err(cause) => {
            if lost_its_upgrade(&request, &cause) {
                site.warnings.dropped_upgrade(connection.peer);
            }
            let why = say!("error.not_a_websocket", cause = cause.to_string());
            // RFC 6455 has a refusal name the versions that would do.
            return Ok(([(SEC_WEBSOCKET_VERSION, "13")], Problem::bad_message(why)).into_response());
        }
    };
    let upgraded = hyper::upgrade::on(&mut request);
    site.connections.clone().spawn(async move {
        let _connection = connection;
        if let Some(mut stream) = Box::pin(take_over(upgraded, payer.clone())).await {
            socket::run(&site, &mut stream, payer).await;
        }
    });
    Ok(response)
}

/// A proxy drops the headers that are meant for one hop unless it is told not to, but keeps the key.
fn lost_its_upgrade(request: &Request, cause: &Error) -> bool {
    use ProtocolError::*;
    request.headers().contains_key(SEC_WEBSOCKET_KEY)
        && matches!(
            cause,
            Error::Protocol(
                WrongHttpVersion | MissingConnectionUpgradeHeader | MissingUpgradeWebSocketHeader
            )
        )
}

/// Takes the bare TCP stream back from hyper, so that its buffers are freed.
async fn take_over(upgraded: OnUpgrade, payer: Arc<Payer>) -> Option<Box<Stream>> {
    let parts = upgraded.await.ok()?.downcast::<TokioIo<Metered>>().ok()?;
    // The default read buffer is 128 KiB for each socket. Longer messages still arrive.
    let config = WebSocketConfig::default()
        .read_buffer_size(256)
        .write_buffer_size(0)
        .max_write_buffer_size(4 * 1024)
        .max_message_size(Some(MAX_MESSAGE_BYTES))
        .max_frame_size(Some(MAX_MESSAGE_BYTES));
    let (stream, early) =
        (Wire::new(Metered::new(parts.io.into_inner().tcp, payer)), parts.read_buf.to_vec());
    Some(Box::new(
        WebSocketStream::from_partially_read(stream, early, Role::Server, Some(config)).await,
    ))
}
