//! A match, as an item of a player's inbox.

use std::fmt;

use serde::Serialize;
use uuid::Uuid;

use super::store::Notice;
use crate::server::matches::{Origin, Record, view};
use crate::server::protocol::{InboxItem, ItemKind};
use crate::server::time::Millis;

/// `version` is what `dismiss` is given back.
fn item(player: Uuid, record: &Record, kind: ItemKind, version: i64, at: Millis) -> InboxItem {
    let Record { id, state, people } = record;
    let own = state.seat_of(player).and_then(|seat| people[seat.index()].as_ref());
    let is_inside = own.is_none_or(|own| own.pupil.is_none() || !own.is_gone);
    let other = |seat: usize| {
        state.setup.seats[seat].filter(|own| own.player() != Some(player))?;
        view::seated(record, seat, is_inside)
    };

    InboxItem {
        id: format!("{}.{}.{version}", fmt::from_fn(|f| kind.serialize(f)), id.simple()),
        kind,
        match_id: *id,
        at,
        game: view::game(state),
        time_control: state.setup.time_control,
        rated: state.setup.rated,
        you: state.seat_of(player),
        opponent: other(0).or_else(|| other(1)),
        challenged: view::challenged(record),
        result: state.outcome,
        cause: state.cause,
        duel: state.setup.leg.is_some(),
        duel_result: view::duel_outcome(state),
        tournament: state.setup.tournament(),
    }
}

/// `in_play` is as in an [`Entry`](super::store::Entry). Without `with_turn`, the player's turn is left out.
pub fn items_of(
    player: Uuid,
    record: &Record,
    notices: &[Notice],
    in_play: Option<Option<i64>>,
    with_turn: bool,
) -> Vec<InboxItem> {
    let (state, mut items) = (&record.state, Vec::new());
    if let (Some(dismissed), Some(seat)) = (in_play, state.seat_of(player)) {
        let has_waited = match state.setup.origin {
            Origin::Invitation | Origin::Challenge => state.host == Some(seat),
            Origin::Seek | Origin::Rematch => state.bots() == 0,
            Origin::SecondLeg | Origin::Tournament => true,
            Origin::AgainstBot | Origin::Exhibition | Origin::Ladder | Origin::Assignment => false,
        };
        if has_waited && state.awaits_first_move(seat) && dismissed.is_none() {
            items.push(item(player, record, ItemKind::Started, 0, state.active_at));
        }
        let turn = i64::from(state.ply()) + 1;
        if with_turn && state.turn() == Some(seat) && dismissed != Some(turn) {
            items.push(item(player, record, ItemKind::YourTurn, turn, state.active_at));
        }
    }
    // Whoever has gone can no longer be answered.
    let is_deserted = record.people.iter().flatten().any(|person| person.is_gone);
    for &Notice { kind, at } in notices {
        if kind == ItemKind::Ended || !is_deserted {
            items.push(item(player, record, kind, at, at));
        }
    }
    items
}
