//! Who wins each small start, for the lessons' pictures.

use serde::Serialize;

use super::games::Dealer;
use super::winner;
use crate::rules::{Game, Kind, Seat, for_kind};

/// A grid of starts and the seat that wins each.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS, schemars::JsonSchema))]
pub(crate) struct Chart {
    /// The game charted.
    pub kind: Kind,
    /// Equally long rows. In Paint Chain, `winners[y][x]` is for `x + 1` beads and paint `y + 1`,
    /// and null where the paint exceeds the beads. In Euclid it is for the piles `[x + 1, y + 1]`.
    pub winners: Vec<Vec<Option<Seat>>>,
}

pub(crate) fn chart(kind: Kind) -> Chart {
    let [columns, rows] = for_kind!(kind, B => B::CHART);
    let cell = |x, y| Game::from_numbers(kind, [x, y]).ok().map(|game| winner(&game.start()));
    let winners = (1..=rows).map(|y| (1..=columns).map(|x| cell(x, y)).collect()).collect();
    Chart { kind, winners }
}
