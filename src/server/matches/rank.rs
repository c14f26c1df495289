//! Where the lobby shows a match, and how high.

use super::{Match, Origin, PresenceReport, Record, Section};
use crate::server::protocol::{Presence, Status};
use crate::server::time::Millis;

/// The lobby carries every move of each match that it shows, so it leaves out marathons.
const MAX_PLY_IN_LOBBY: u32 = 200;
/// A match with no move for this long has stalled.
const LIVELY_FOR: Millis = 60_000;

/// The date may have been set back.
pub fn is_recent(then: Millis, wall: Millis) -> bool {
    (wall - then).abs() < LIVELY_FOR
}

/// Whether there is play to watch. A match against a bot needs a move to count.
pub fn is_lively(state: &Match, wall: Millis) -> bool {
    state.status() == Status::Playing
        && (state.bots() != 1 || state.moves_played() >= 2)
        && is_recent(state.active_at, wall)
}

pub fn report(
    Record { state, people, .. }: &Record,
    presence: Presence,
    is_lively: bool,
) -> PresenceReport {
    let has_player = presence.seats.contains(&true);
    let section = match state.status() {
        _ if state.setup.private || state.ply() > MAX_PLY_IN_LOBBY => Section::Hidden,
        // Practice is nobody's show.
        _ if state.setup.origin == Origin::Ladder => Section::Hidden,
        Status::Waiting if has_player && state.setup.challenged.is_none() => Section::Open,
        Status::Playing if state.is_secret => Section::Hidden,
        Status::Playing if has_player || state.bots() == 2 => Section::Live,
        _ => Section::Hidden,
    };
    let players = if section == Section::Hidden { [None; 2] } else { state.players() };
    if section != Section::Live {
        return PresenceReport { presence, section, rank: 0, players };
    }
    // Recent play, then people before bots, then a clock, the spectators and the ratings.
    let ratings: i32 = people.iter().flatten().filter_map(|p| Some(p.rating?.value)).sum();
    let rank = 300_000 * i32::from(is_lively)
        + 100_000 * (2 - state.bots() as i32)
        + 50_000 * i32::from(state.clocks.is_some())
        + 500 * presence.spectators.min(80) as i32
        + ratings.clamp(0, 9_000);
    PresenceReport { presence, section, rank, players }
}
