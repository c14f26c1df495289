//! The routes of duels and tournaments.

use std::sync::Arc;

use axum::Json;
use axum::extract::{Extension, State};
use axum::http::header;
use axum::response::IntoResponse;
use serde::Deserialize;

use super::api::{Answer, Options, Reader, Segment, Shared, Wording};
use crate::catalogue::{Language, say};
use crate::server::node::Payer;
use crate::server::protocol::{DuelQuery, Message, Standing, TournamentQuery};
use crate::spreadsheet;

pub async fn duel(State(site): Shared, Segment(id): Segment, Reader(classes): Reader) -> Answer {
    Ok(Json(site.services.tournaments.duel(&id, &classes).await?).into_response())
}

pub async fn tournaments(State(site): Shared, Options(query): Options<TournamentQuery>) -> Answer {
    Ok(Json(site.services.tournaments.public(query).await?).into_response())
}

#[derive(Deserialize)]
pub struct Page {
    cursor: Option<String>,
}

pub async fn tournament(
    State(site): Shared,
    Segment(named): Segment,
    Options(Page { cursor }): Options<Page>,
    Reader(classes): Reader,
    Extension(from): Extension<Arc<Payer>>,
) -> Answer {
    let view = site.services.tournaments.tournament(&named, cursor, &from, &classes).await?;
    Ok(Json(Message::Tournament(Box::new(view))).into_response())
}

pub async fn duels(
    State(site): Shared,
    Segment(named): Segment,
    Options(query): Options<DuelQuery>,
    Reader(classes): Reader,
    Extension(from): Extension<Arc<Payer>>,
) -> Answer {
    Ok(Json(site.services.tournaments.duels(&named, query, &from, &classes).await?).into_response())
}

pub async fn highlights(
    State(site): Shared,
    Segment(named): Segment,
    Reader(classes): Reader,
    Extension(from): Extension<Arc<Payer>>,
) -> Answer {
    Ok(Json(site.services.tournaments.highlights(&named, &from, &classes).await?).into_response())
}

pub async fn standings(
    State(site): Shared,
    Segment(named): Segment,
    Options(Wording { lang }): Options<Wording>,
    Reader(classes): Reader,
    Extension(from): Extension<Arc<Payer>>,
) -> Answer {
    let words = Language::named(lang.as_deref());
    let standings = site.services.tournaments.standings(&named, &from, &classes).await?;
    let headings = [
        say!("csv.rank"),
        say!("csv.name"),
        say!("csv.points"),
        say!("csv.won"),
        say!("csv.lost"),
        say!("csv.legs_won"),
        say!("csv.thrown"),
        say!("csv.seconds"),
        say!("csv.legs_played"),
    ];
    let row = |own: Standing| {
        [
            own.rank.to_string(),
            spreadsheet::text(
                &own.player.stock_name.map_or(own.player.name.to_string(), |name| words.say(&name)),
            ),
            own.points.to_string(),
            own.won.to_string(),
            own.lost.to_string(),
            own.legs_won.to_string(),
            own.thrown.to_string(),
            // Where the decimal mark is a comma, three decimals would be read as thousands.
            format!("{:.2}", own.time_ms as f64 / 1000.0),
            own.legs_played.to_string(),
        ]
    };
    let rows =
        [headings.map(|own| words.say(&own))].into_iter().chain(standings.into_iter().map(row));
    let headers = [
        (header::CONTENT_TYPE, "text/csv; charset=utf-8"),
        // A name here would override the page's, which is the tournament's title.
        (header::CONTENT_DISPOSITION, "attachment"),
    ];
    Ok((headers, spreadsheet::file(rows)).into_response())
}
