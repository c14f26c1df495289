//! The routes of duels and tournaments.

use std::sync::Arc;

use axum::Json;
use axum::extract::{Extension, State};
use axum::http::{Uri, header};
use axum::response::IntoResponse;
use serde::Deserialize;

use super::api::{Answer, Options, Reader, Segment, Shared, Wording};
use crate::catalogue::{Language, say};
use crate::server::node::Payer;
use crate::server::protocol::{DuelQuery, Message, Standing, TournamentQuery};
use crate::spreadsheet::{self, Cell, Sheet, XLSX};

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
    uri: Uri,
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
        say!("csv.drawn"),
    ];
    let exam = standings.iter().any(|own| own.exam.is_some()).then(|| say!("csv.exam"));
    let row = |own: Standing| {
        let name =
            own.player.stock_name.map_or(own.player.name.to_string(), |name| words.say(&name));
        let counts = [own.points, own.won, own.lost, own.legs_won, own.thrown].map(Cell::from);
        // Where the decimal mark is a comma, three decimals would be read as thousands.
        let seconds = Cell::Number((own.time_ms as f64 / 10.0).round() / 100.0);
        let rest = [seconds, own.legs_played.into(), own.drawn.into()];
        let score =
            exam.as_ref().map(|_| own.exam.map_or(Cell::Blank, |own| u32::from(own).into()));
        [&[own.rank.into(), name.into()], &counts[..], &rest, score.as_slice()].concat()
    };
    let headings = Vec::from_iter(headings.iter().chain(&exam).map(|own| words.say(own).into()));
    let rows = [headings].into_iter().chain(standings.into_iter().map(row)).collect();
    let sheet = Sheet { name: words.say(&say!("csv.standings")), rows };
    let (content_type, body) = match uri.path().ends_with(".xlsx") {
        true => (
            XLSX,
            site.services.node.workers.run(move || spreadsheet::workbook(&[sheet], 2)).await?,
        ),
        false => ("text/csv; charset=utf-8", sheet.csv().into_bytes()),
    };
    // A name here would override the page's, which is the tournament's title.
    let headers =
        [(header::CONTENT_TYPE, content_type), (header::CONTENT_DISPOSITION, "attachment")];
    Ok((headers, body).into_response())
}
