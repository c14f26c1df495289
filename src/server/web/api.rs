//! The JSON routes.

use std::sync::Arc;
use std::time::Duration;

use axum::Json;
use axum::body::Body;
use axum::extract::{FromRequestParts, Path, Query, State};
use axum::http::header;
use axum::http::request::Parts;
use axum::response::{IntoResponse, Response};
use qrcode::QrCode;
use qrcode::render::svg;
use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::Site;
use crate::catalogue::say;
use crate::server::matches::Scope;
use crate::server::node::OwnClasses;
use crate::server::protocol::{
    Code, DealQuery, MAX_MESSAGE_BYTES, MatchQuery, Message, Problem, PuzzleQuery, RushQuery,
    parse_body,
};

const BODY_WAIT: Duration = Duration::from_secs(10);
const MAX_QR_BYTES: usize = 400;

pub type Shared = State<Arc<Site>>;
pub type Answer = Result<Response, Problem>;

/// The one variable part of a path. Unlike [`Path`], it is refused in JSON.
pub struct Segment(pub String);

impl<S: Send + Sync> FromRequestParts<S> for Segment {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> Result<Self, Problem> {
        // Bytes that are not text name nothing, just as an empty segment does.
        Ok(Self(
            Path::from_request_parts(parts, state).await.map(|Path(text)| text).unwrap_or_default(),
        ))
    }
}

/// A query string. Unlike [`Query`], it is refused in JSON.
pub struct Options<T>(pub T);

impl<S: Sync, T: DeserializeOwned> FromRequestParts<S> for Options<T> {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self, Problem> {
        Query::try_from_uri(&parts.uri).map(|Query(options)| Self(options)).map_err(|cause| {
            Problem::bad_message(say!("error.bad_query", cause = cause.to_string()))
        })
    }
}

/// The classes of the player whose token is in `Lastmove-Token`. `Authorization` is left to proxies.
pub struct Reader(pub OwnClasses);

impl FromRequestParts<Arc<Site>> for Reader {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, site: &Arc<Site>) -> Result<Self, Problem> {
        let Some(token) = parts.headers.get("lastmove-token") else {
            return Ok(Self(OwnClasses::default()));
        };
        let token = token.to_str().unwrap_or_default();
        Ok(Self(site.services.accounts.returning(token).await?.0.classes))
    }
}

/// The language to answer in, as the name of a catalogue.
#[derive(Default, Deserialize)]
pub struct Wording {
    pub lang: Option<String>,
}

fn json(text: String) -> Response {
    ([(header::CONTENT_TYPE, "application/json")], text).into_response()
}

pub async fn matches(State(site): Shared, Options(query): Options<MatchQuery>) -> Answer {
    let scope = match &query.player {
        None => Scope::Public,
        Some(player) => Scope::Player(site.services.profiles.find(player).await?.id),
    };
    Ok(Json(site.services.matches.query(scope, query).await?).into_response())
}

#[derive(Deserialize)]
pub struct Delivery {
    download: Option<String>,
}

pub async fn one_match(
    State(site): Shared,
    Segment(id): Segment,
    Options(how): Options<Delivery>,
    Reader(classes): Reader,
) -> Answer {
    let view = site.services.matches.find(&id, &classes).await?;
    let attachment = format!("attachment; filename=\"lastmove-{}.json\"", view.id);
    let headers = how.download.map(|_| [(header::CONTENT_DISPOSITION, attachment)]);
    Ok((headers, Json(Message::Match(Box::new(view)))).into_response())
}

pub async fn profile(State(site): Shared, Segment(player): Segment) -> Answer {
    Ok(Json(site.services.profiles.profile(&player).await?).into_response())
}

pub async fn leaderboard(State(site): Shared, Segment(kind): Segment) -> Answer {
    Ok(Json(site.services.profiles.leaderboard(kind.parse()?).await?).into_response())
}

async fn read<T: DeserializeOwned>(body: Body) -> Result<T, Problem> {
    let body = tokio::time::timeout(BODY_WAIT, axum::body::to_bytes(body, MAX_MESSAGE_BYTES)).await;
    let body = body.map_err(|_| Problem::new(Code::TooSlow, say!("error.too_slow")))?;
    parse_body(&body.map_err(|_| Problem::too_large())?)
}

pub async fn analyse(State(site): Shared, body: Body) -> Answer {
    site.services.study.analyse(read(body).await?).await.map(json)
}

pub async fn exercises(State(site): Shared) -> Answer {
    site.services.study.exercises().await.map(json)
}

pub async fn exercise_input(State(site): Shared, Segment(name): Segment) -> Answer {
    let (file, text) = site.services.study.exercise_input(&name).await?;
    let attachment = format!("attachment; filename=\"{file}\"");
    Ok(([(header::CONTENT_DISPOSITION, attachment)], text).into_response())
}

pub async fn check_output(State(site): Shared, Segment(name): Segment, body: Body) -> Answer {
    site.services.study.check_output(&name, read(body).await?).await.map(json)
}

pub async fn deal(
    State(site): Shared,
    Segment(kind): Segment,
    Options(query): Options<DealQuery>,
) -> Answer {
    site.services.study.deal(kind.parse()?, query).await.map(json)
}

pub async fn puzzle(
    State(site): Shared,
    Segment(kind): Segment,
    Options(query): Options<PuzzleQuery>,
) -> Answer {
    site.services.study.puzzle(kind.parse()?, query).await.map(json)
}

pub async fn daily_puzzle(State(site): Shared, Segment(kind): Segment) -> Answer {
    site.services.study.daily_puzzle(kind.parse()?).await.map(json)
}

pub async fn rush(
    State(site): Shared,
    Segment(kind): Segment,
    Options(query): Options<RushQuery>,
) -> Answer {
    site.services.study.rush(kind.parse()?, query).await.map(json)
}

pub async fn lesson(State(site): Shared, Segment(kind): Segment) -> Answer {
    site.services.study.lesson(kind.parse()?).await.map(json)
}

pub async fn chart(State(site): Shared, Segment(kind): Segment) -> Answer {
    site.services.study.chart(kind.parse()?).await.map(json)
}

#[derive(Deserialize)]
pub struct QrText {
    text: String,
}

pub async fn qr_code(State(site): Shared, Options(QrText { text }): Options<QrText>) -> Answer {
    if text.len() > MAX_QR_BYTES {
        return Err(Problem::bad_message(say!(
            "error.field_too_long",
            field = "text",
            most = MAX_QR_BYTES
        )));
    }
    let draw = || QrCode::new(text).map(|code| code.render::<svg::Color>().build());
    let image = site.services.node.workers.run(draw).await?.map_err(|_| Problem::too_large())?;
    let headers = [
        (header::CONTENT_TYPE, "image/svg+xml"),
        (header::CACHE_CONTROL, "private, max-age=86400"),
    ];
    Ok((headers, image).into_response())
}
