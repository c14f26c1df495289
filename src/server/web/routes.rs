//! Which path goes where, and what every response has in common.

use std::sync::Arc;

use axum::body::{Body, Bytes};
use axum::extract::{Request, State};
use axum::http::{HeaderValue, StatusCode, header};
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router};

use super::listener::Connection;
use super::{Site, api, assets, previews, sharing, tournaments, upgrade};
use crate::catalogue::say;
use crate::server::database::on_behalf_of;
use crate::server::node::limits::CALLS;
use crate::server::node::{Address, Held, Payer};
use crate::server::protocol::{Code, Problem};

/// Safari 15 leaves sockets out of `'self'`. Behind a proxy only the page knows its own host, so
/// `welcome.js` narrows them to that.
macro_rules! policy {
    ($ancestors:literal) => {
        concat!(
            "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self' ws: wss:; \
             manifest-src 'self'; img-src 'self' data:; base-uri 'self'; form-action 'self'",
            $ancestors
        )
    };
}

const FRAMED: &[(&str, &str)] = &[("content-security-policy", policy!(""))];
const UNFRAMED: &[(&str, &str)] = &[
    ("content-security-policy", policy!("; frame-ancestors 'none'")),
    ("x-frame-options", "DENY"),
];

const SECURITY_HEADERS: [(&str, &str); 5] = [
    ("x-content-type-options", "nosniff"),
    ("referrer-policy", "no-referrer"),
    ("cross-origin-resource-policy", "same-origin"),
    ("permissions-policy", "camera=(), microphone=(), geolocation=()"),
    ("cache-control", "no-store"),
];

pub fn public_routes(site: &Arc<Site>) -> Router {
    let pages = Router::new()
        .route("/api/matches", get(api::matches))
        .route("/api/matches/{id}", get(api::one_match))
        .route("/api/duels/{id}", get(tournaments::duel))
        .route("/api/tournaments", get(tournaments::tournaments))
        .route("/api/tournaments/{id}", get(tournaments::tournament))
        .route("/api/tournaments/{id}/duels", get(tournaments::duels))
        .route("/api/tournaments/{id}/standings.csv", get(tournaments::standings))
        .route("/api/tournaments/{id}/standings.xlsx", get(tournaments::standings))
        .route("/api/tournaments/{id}/highlights", get(tournaments::highlights))
        .route("/api/players/{player}", get(api::profile))
        .route("/api/leaderboard/{kind}", get(api::leaderboard))
        .route("/api/analyse", post(api::analyse))
        .route("/api/deal/{kind}", get(api::deal))
        .route("/api/puzzles/{kind}", get(api::puzzle))
        .route("/api/puzzles/{kind}/daily", get(api::daily_puzzle))
        .route("/api/rush/{kind}", get(api::rush))
        .route("/api/lessons/{kind}", get(api::lesson))
        .route("/api/charts/{kind}", get(api::chart))
        .route("/api/problems", get(api::exercises))
        .route("/api/problems/{name}/input.txt", get(api::exercise_input))
        .route("/api/problems/{name}/check", post(api::check_output))
        .route("/api/site", get(assets::details))
        .route("/api/qr", get(api::qr_code))
        .route_layer(middleware::from_fn_with_state(site.clone(), limit_calls))
        .route("/api/schema", get(assets::schema))
        .route("/", get(assets::page))
        .route("/manifest.json", get(assets::manifest))
        .route("/m/{*id}", get(previews::preview))
        .route("/t/{*id}", get(previews::preview))
        .route("/p/{*id}", get(previews::preview))
        .route("/r/{*id}", get(previews::preview))
        .route("/embed/match/{id}", get(sharing::embedded))
        .route("/embed/tournament/{id}", get(sharing::embedded))
        .route("/embed/channel", get(sharing::embedded))
        .route("/static/{build}/{*path}", get(assets::file))
        .merge(probes());
    finish(pages.route("/ws", get(upgrade::upgrade)), site)
        .layer(middleware::from_fn(sharing::share_api))
}

/// For an address that the operator keeps private.
pub fn metrics_routes(site: &Arc<Site>) -> Router {
    finish(probes().route("/metrics", get(metrics)), site)
}

fn probes() -> Router<Arc<Site>> {
    Router::new().route("/healthz", get("ok\n")).route("/readyz", get(ready))
}

fn finish(routes: Router<Arc<Site>>, site: &Arc<Site>) -> Router {
    routes
        .fallback(async || Problem::new(Code::NotFound, say!("error.not_found")))
        .method_not_allowed_fallback(async || {
            Problem::new(Code::MethodNotAllowed, say!("error.method_not_allowed"))
        })
        .layer(middleware::map_response_with_state(site.clone(), dress))
        .with_state(site.clone())
}

async fn dress(State(site): State<Arc<Site>>, mut response: Response) -> Response {
    if response.status() == StatusCode::SWITCHING_PROTOCOLS {
        return response;
    }
    if let Some(problem) = response.extensions().get::<Problem>() {
        site.services.node.metrics.refused(problem.code);
    }
    let is_frameable = response.extensions().get::<sharing::Frameable>().is_some();
    for &(name, value) in
        SECURITY_HEADERS.iter().chain(if is_frameable { FRAMED } else { UNFRAMED })
    {
        response.headers_mut().entry(name).or_insert(HeaderValue::from_static(value));
    }
    response
}

async fn limit_calls(State(site): State<Arc<Site>>, mut request: Request, next: Next) -> Response {
    let (_, from) = site.source(&request);
    request.extensions_mut().insert(from.clone());
    let mut response = match from.spend(&CALLS, 1.0) {
        Ok(()) => on_behalf_of(from.bill(), next.run(request)).await,
        Err(problem) => problem.into_response(),
    };
    if let Some(problem) = response.extensions_mut().remove::<Problem>() {
        return from.address.explain(problem).into_response();
    }
    let (head, body) = response.into_parts();
    let Ok(bytes) = axum::body::to_bytes(body, usize::MAX).await else {
        return Problem::unavailable().into_response();
    };
    from.answered(bytes.len());
    let _held = from.hold_unsent(&bytes);
    Response::from_parts(head, Body::from(Bytes::from_owner(Unsent { bytes, _held })))
}

/// A response's body, which counts against its address until it is written.
struct Unsent {
    bytes: Bytes,
    _held: Option<Held>,
}

impl AsRef<[u8]> for Unsent {
    fn as_ref(&self) -> &[u8] {
        &self.bytes
    }
}

async fn ready(State(site): State<Arc<Site>>) -> Result<&'static str, Problem> {
    site.require_running()?;
    if site.services.node.database.is_disk_full() {
        return Err(Problem::new(Code::Unavailable, say!("error.disk_full")));
    }
    if site.services.node.database.is_writable() {
        Ok("ready\n")
    } else {
        Err(Problem::unavailable())
    }
}

async fn metrics(State(site): State<Arc<Site>>) -> impl IntoResponse {
    let openmetrics = "application/openmetrics-text; version=1.0.0; charset=utf-8";
    ([(header::CONTENT_TYPE, openmetrics)], site.services.node.metrics.encode())
}

impl Site {
    /// A request's connection, and who pays for it.
    pub(super) fn source(&self, request: &Request) -> (Arc<Connection>, Arc<Payer>) {
        let connection: &Arc<Connection> =
            request.extensions().get().expect("the listener adds it");
        let (client, is_proxy) = self.proxies.client(connection.peer, request.headers());
        if is_proxy {
            self.warnings.unnamed_proxy(client);
        }
        let mut address = Address::from(client);
        address.is_proxy = is_proxy;
        (
            connection.clone(),
            Payer::new(self.services.node.budget.clone(), address, connection.plug.clone()),
        )
    }

    pub(super) fn require_running(&self) -> Result<(), Problem> {
        if self.draining.is_cancelled() {
            return Err(Problem::new(Code::Unavailable, say!("error.stopping")));
        }
        Ok(())
    }
}

impl IntoResponse for Problem {
    fn into_response(self) -> Response {
        let status = match self.code {
            Code::NoSuchMatch
            | Code::NoSuchPlayer
            | Code::NoSuchDuel
            | Code::NoSuchTournament
            | Code::NotFound => StatusCode::NOT_FOUND,
            Code::MethodNotAllowed => StatusCode::METHOD_NOT_ALLOWED,
            Code::TooSlow => StatusCode::REQUEST_TIMEOUT,
            Code::TooLarge => StatusCode::PAYLOAD_TOO_LARGE,
            Code::RateLimited => StatusCode::TOO_MANY_REQUESTS,
            Code::Unavailable => StatusCode::SERVICE_UNAVAILABLE,
            Code::DamagedMatch => StatusCode::INTERNAL_SERVER_ERROR,
            _ => StatusCode::BAD_REQUEST,
        };
        let mut response = (status, Json(&self)).into_response();
        if let Some(wait) = self.retry_after_ms {
            response.headers_mut().insert(header::RETRY_AFTER, wait.div_ceil(1_000).into());
        }
        response.extensions_mut().insert(self);
        response
    }
}
