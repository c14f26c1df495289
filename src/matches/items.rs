//! A match, as an item of a player's inbox.

use uuid::Uuid;

use super::view;
use crate::protocol::{InboxItem, ItemKind};
use crate::referee::Millis;
use crate::store::Record;

pub fn your_turn(player: Uuid, record: &Record) -> InboxItem {
    let state = &record.state;
    item(player, record, ItemKind::YourTurn, i64::from(state.ply()) + 1, state.active_at)
}

/// `version` is what `Store::dismiss` is given back.
pub fn item(player: Uuid, record: &Record, kind: ItemKind, version: i64, at: Millis) -> InboxItem {
    let Record { id, state, people } = record;
    let own = state.seat_of(player).and_then(|seat| people[seat.index()].as_ref());
    let is_inside = own.is_none_or(|own| own.pupil.is_none() || !own.is_gone);
    let other = |seat: usize| {
        state.setup.seats[seat].filter(|own| own.player() != Some(player))?;
        view::seated(record, seat, is_inside)
    };
    let name = serde_json::json!(kind);
    InboxItem {
        id: format!("{}.{}.{version}", name.as_str().unwrap_or_default(), id.simple()),
        kind,
        match_id: *id,
        at,
        game: view::game(state),
        time_control: state.setup.time_control,
        rated: state.setup.rated,
        you: state.seat_of(player),
        opponent: other(0).or_else(|| other(1)),
        result: state.outcome,
        cause: state.cause,
        duel: state.setup.leg.is_some(),
        duel_result: view::duel_outcome(state),
        tournament: state.setup.tournament(),
    }
}
