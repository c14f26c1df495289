//! Accepting connections and speaking HTTP on them, with a bound on each wait.

use std::future::poll_fn;
use std::io;
use std::net::{IpAddr, SocketAddr};
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use tokio::io::AsyncWriteExt;
use tokio::net::{TcpListener, TcpSocket, TcpStream};
use tokio::sync::{Notify, Semaphore};
use tokio::time::{sleep, timeout};
use tower_service::Service;

use super::Site;
use super::metered::Metered;
use crate::catalogue::say;
use crate::server::metrics::Counted;
use crate::server::node::limits::CONNECTIONS;
use crate::server::node::{Payer, Permit, Plug, WHEN_FULL};
use crate::server::protocol::Problem;

const MAX_CONNECTIONS: u64 = 100_000;
/// Descriptors kept for the database, the bus and refusals.
const SPARE_DESCRIPTORS: u64 = 96;
const MAX_REFUSING: usize = 32;
/// For a request's head, and between the requests of one connection.
const HEADER_WAIT: Duration = Duration::from_secs(10);
/// The same for a named proxy, which must be the one to close, or it may send a request just as we
/// do. Load balancers keep an idle connection for 60 s, and Caddy for 120.
const PROXY_HEADER_WAIT: Duration = Duration::from_secs(150);
const MAX_HEADER_BYTES: usize = 32 * 1024;
/// For a response to be made and read. A WebSocket is not HTTP any more.
const RESPONSE_WAIT: Duration = Duration::from_secs(70);
/// Left to itself the kernel would hold megabytes for each peer that stops reading.
const SEND_BUFFER_BYTES: u32 = 128 * 1024;

/// One TCP connection, counted until the last request or socket on it is dropped.
pub struct Connection {
    pub peer: IpAddr,
    pub plug: Arc<Plug>,
    _permit: Option<Permit>,
    _counted: Counted,
}

pub fn bind(address: SocketAddr) -> io::Result<TcpListener> {
    let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
    // On Windows this would let two servers share a port.
    socket.set_reuseaddr(cfg!(unix))?;
    socket.set_send_buffer_size(SEND_BUFFER_BYTES)?;
    socket.bind(address)?;
    socket.listen(4_096)
}

/// Accepts connections until the site stops.
pub async fn serve(site: Arc<Site>, listener: TcpListener, routes: Router) {
    let (most, refusing) = (connection_limit(), Arc::new(Semaphore::new(MAX_REFUSING)));
    let mut failing = false;
    while let Some(accepted) = site.stopping.run_until_cancelled(listener.accept()).await {
        let (stream, peer) = match accepted {
            Ok(accepted) => accepted,
            Err(cause) => {
                // Most likely out of descriptors, which closing connections will give back.
                if !std::mem::replace(&mut failing, true) {
                    tracing::warn!(%cause, "cannot accept connections for now");
                }
                sleep(Duration::from_millis(50)).await;
                continue;
            }
        };
        failing = false;
        match admit(&site, peer.ip().to_canonical(), most) {
            Ok(connection) => {
                site.connections.spawn(speak_http(
                    site.clone(),
                    stream,
                    connection,
                    routes.clone(),
                ));
            }
            Err(problem) => {
                site.services.node.metrics.refused(problem.code);
                if let Ok(permit) = refusing.clone().try_acquire_owned() {
                    site.connections.spawn(async move { (refuse(stream, problem).await, permit) });
                }
            }
        }
    }
}

fn connection_limit() -> i64 {
    #[cfg(unix)]
    let descriptors = rlimit::Resource::NOFILE.get_soft().unwrap_or(u64::MAX);
    #[cfg(not(unix))]
    let descriptors = u64::MAX;
    descriptors.saturating_sub(SPARE_DESCRIPTORS).max(descriptors / 2).min(MAX_CONNECTIONS) as i64
}

fn admit(site: &Site, peer: IpAddr, most: i64) -> Result<Arc<Connection>, Problem> {
    let open = &site.services.node.metrics.connections;
    if open.get() >= most {
        return Err(Problem::limited("connections", say!("limit.connections"), WHEN_FULL));
    }
    let _permit = match site.proxies.includes(peer) {
        true => None,
        false => Some(site.services.node.budget.open(CONNECTIONS, peer.into())?),
    };
    Ok(Arc::new(Connection { peer, plug: Arc::default(), _permit, _counted: Counted::new(open) }))
}

async fn speak_http(
    site: Arc<Site>,
    stream: TcpStream,
    connection: Arc<Connection>,
    routes: Router,
) {
    let _ = stream.set_nodelay(true);
    let wait = if site.proxies.includes(connection.peer) { PROXY_HEADER_WAIT } else { HEADER_WAIT };
    // Browsers open connections that they may never use, which then need no buffers.
    if !matches!(
        site.stopping.child_token().run_until_cancelled(timeout(wait, stream.readable())).await,
        Some(Ok(Ok(())))
    ) {
        return;
    }
    let payer = Payer::new(
        site.services.node.budget.clone(),
        connection.peer.into(),
        connection.plug.clone(),
    );
    Box::pin(answer(&site, Metered::new(stream, payer), &connection, routes, wait)).await;
}

async fn answer(
    site: &Site,
    stream: Metered,
    connection: &Arc<Connection>,
    routes: Router,
    wait: Duration,
) {
    let asked = Notify::new();
    let service = hyper::service::service_fn(|mut request| {
        asked.notify_one();
        hyper::Request::extensions_mut(&mut request).insert(connection.clone());
        routes.clone().call(request)
    });
    let mut http = http1::Builder::new();
    http.timer(TokioTimer::new()).header_read_timeout(wait).max_buf_size(MAX_HEADER_BYTES);
    let mut served = pin!(http.serve_connection(TokioIo::new(stream), service).with_upgrades());
    let stalled = async { while timeout(RESPONSE_WAIT + wait, asked.notified()).await.is_ok() {} };
    tokio::select! {
        biased;
        _ = served.as_mut() => return,
        () = stalled => return,
        () = poll_fn(|context| connection.plug.poll_pulled(context)) => return,
        // A token of its own, since each waking takes the token's lock.
        () = site.stopping.child_token().cancelled_owned() => {}
    }
    served.as_mut().graceful_shutdown();
    let _ = timeout(RESPONSE_WAIT, served).await;
}

/// Answers without reading the request, so a silent peer costs no more than a prompt one.
async fn refuse(mut stream: TcpStream, problem: Problem) {
    let body = serde_json::to_string(&problem).unwrap_or_default();
    let response = format!(
        "HTTP/1.1 429 Too Many Requests\r\ncontent-type: application/json\r\nretry-after: {}\r\n\
         content-length: {}\r\nconnection: close\r\n\r\n{body}",
        problem.retry_after_ms.unwrap_or_default().div_ceil(1_000),
        body.len(),
    );
    let _ = timeout(Duration::from_millis(500), async {
        stream.write_all(response.as_bytes()).await?;
        hang_up(&mut stream).await
    })
    .await;
}

/// Ends a connection so that the peer can read what was last sent: closing with its bytes unread
/// would reset it. The caller bounds the wait.
pub async fn hang_up(stream: &mut TcpStream) -> io::Result<u64> {
    stream.shutdown().await?;
    tokio::io::copy(stream, &mut tokio::io::sink()).await
}
