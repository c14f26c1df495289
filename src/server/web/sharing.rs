//! What other sites may use: pages to frame, and the API. Neither can act for a visitor, since a
//! player is known by a token that another site never has.

use axum::extract::{Request, State};
use axum::http::{HeaderValue, Method, StatusCode, Uri, header};
use axum::middleware::Next;
use axum::response::{Html, IntoResponse, Response};

use super::api::Shared;
use super::escaped;

const CORS_HEADERS: [(&str, &str); 3] = [
    ("access-control-allow-origin", "*"),
    ("access-control-expose-headers", "retry-after, content-disposition"),
    ("cross-origin-resource-policy", "cross-origin"),
];

const PREFLIGHT_HEADERS: [(&str, &str); 3] = [
    ("access-control-allow-methods", "GET, POST"),
    ("access-control-allow-headers", "content-type, lastmove-token"),
    ("access-control-max-age", "86400"),
];

/// Marks the response of a page that any site may frame.
#[derive(Clone)]
pub struct Frameable;

/// The page, told to show one thing as nobody. Its links open the site itself, in another tab.
pub async fn embedded(State(site): Shared, uri: Uri) -> Response {
    let up = "../".repeat(uri.path().matches('/').count() - 1);
    let [route, name] = [&uri.path()["/embed".len()..], site.front.name()].map(escaped);
    let head = format!(
        "<base href=\"{up}\" target=\"_blank\" data-embed=\"{route}\">\n    <title>{name}</title>"
    );
    let mut response = Html(site.front.page_headed(&head)).into_response();
    response.extensions_mut().insert(Frameable);
    response
}

/// Lets any site read every answer of the API, refusals included.
pub async fn share_api(request: Request, next: Next) -> Response {
    if !request.uri().path().starts_with("/api/") {
        return next.run(request).await;
    }
    let is_preflight = request.method() == Method::OPTIONS
        && request.headers().contains_key(header::ACCESS_CONTROL_REQUEST_METHOD);
    let mut response = match is_preflight {
        true => (StatusCode::NO_CONTENT, PREFLIGHT_HEADERS).into_response(),
        false => next.run(request).await,
    };
    for (name, value) in CORS_HEADERS {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    response
}
