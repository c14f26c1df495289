//! A match and its players, as clients see them.

use std::sync::Arc;

use uuid::Uuid;

use super::{Cause, LegView, Outcome, Reason, Status, TaskOfMatch, TimeControl, is_false};
use crate::catalogue::Sentence;
use crate::rules::{Game, Move, Position, Seat};
use crate::solver::Level;

views! {
    /// A person, or a program that plays through a socket.
    pub struct Player {
        pub id: Uuid,
        pub name: Arc<str>,
        /// The `name` for a page that has other languages, if the server made it up.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        #[cfg_attr(test, ts(optional))]
        pub stock_name: Option<Sentence>,
        /// True for an account, whose name is unique. Left out for a guest, whose name is not.
        #[serde(default, skip_serializing_if = "is_false")]
        pub account: bool,
    }

    /// Who holds a seat: a player, who has an `id`, or a built-in bot, which has a `bot` level.
    pub struct Seated {
        #[serde(default, skip_serializing_if = "Option::is_none")]
        #[cfg_attr(test, ts(optional))]
        pub id: Option<Uuid>,
        pub name: Arc<str>,
        /// As in a player. A bot has none, since its level names it.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        #[cfg_attr(test, ts(optional))]
        pub stock_name: Option<Sentence>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        #[cfg_attr(test, ts(optional))]
        pub bot: Option<Level>,
        /// True for an account. A player without it is a guest, and may share any name.
        #[serde(default, skip_serializing_if = "is_false")]
        pub account: bool,
        /// True when the player declared that a program chooses the moves.
        #[serde(default, skip_serializing_if = "is_false")]
        pub engine: bool,
        /// True if the player can never play again, as when they are banned or deleted.
        #[serde(default, skip_serializing_if = "is_false")]
        pub gone: bool,
        /// An account's rating in this game; in a finished rated match, the one before it.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        #[cfg_attr(test, ts(optional))]
        pub rating: Option<ShownRating>,
    }

    #[derive(Copy)]
    pub struct ShownRating {
        pub value: i32,
        /// True while too few matches have been played to trust the value.
        pub provisional: bool,
    }

    /// A whole match.
    pub struct MatchView {
        #[serde(rename = "match")]
        pub id: Uuid,
        pub game: Game,
        /// A free seat is null.
        pub seats: [Option<Seated>; 2],
        /// The only player who may take the free seat. Left out once they have.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        #[cfg_attr(test, ts(optional))]
        pub challenged: Option<Player>,
        /// The reader's seat.
        pub you: Option<Seat>,
        /// Every move, opening moves included.
        pub moves: Vec<Move>,
        /// How many of `moves` were given to `create`, or dealt.
        pub opening: u32,
        pub presence: Presence,
        /// Null when untimed.
        pub time_control: Option<TimeControl>,
        pub rated: bool,
        pub private: bool,
        /// Milliseconds since 1970.
        pub created_at: i64,
        /// Likewise. Left out until the match has ended.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        #[cfg_attr(test, ts(optional))]
        pub ended_at: Option<i64>,
        /// The match that this one, or its duel, is a rematch of.
        pub previous: Option<Uuid>,
        /// Wins by each seat's player in the earlier matches or duels of this run of rematches.
        pub score: [u32; 2],
        pub rematch: Rematch,
        /// The rung of the ladder that it is played on, if any.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        #[cfg_attr(test, ts(optional))]
        pub rung: Option<u8>,
        /// Left out unless it is a pupil's try, and the reader is in their class or teaches it.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        #[cfg_attr(test, ts(optional))]
        pub attempt: Option<TaskOfMatch>,
        #[serde(flatten)]
        pub progress: Progress,
    }

    /// What changes as a match is played.
    pub struct Progress {
        /// Grows with everything stored about the match. Count moves by `ply`.
        pub seq: u32,
        pub status: Status,
        pub ply: u32,
        pub turn: Option<Seat>,
        pub position: Position,
        pub clock: Option<ClockView>,
        /// How long each seat may be away on its turn. Left out unless a timed match is in play.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        #[cfg_attr(test, ts(optional))]
        pub away_ms: Option<[i64; 2]>,
        pub result: Option<Outcome>,
        /// Left out when there is none.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        #[cfg_attr(test, ts(optional))]
        pub cause: Option<Cause>,
        /// Left out when there is none.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        #[cfg_attr(test, ts(optional))]
        pub countdown: Option<Countdown>,
        /// What a finished rated match added to each seat's rating.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        #[cfg_attr(test, ts(optional))]
        pub rating_changes: Option<[i32; 2]>,
        /// Left out unless the match is a leg of a duel.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        #[cfg_attr(test, ts(optional))]
        pub duel: Option<Box<LegView>>,
    }

    /// The clocks as of sending.
    #[derive(Copy)]
    pub struct ClockView {
        pub remaining_ms: [i64; 2],
        /// Null after the end, during an outage or a wait, and, outside a duel, before both seats
        /// have moved.
        pub running: Option<Seat>,

        /// How much longer the match waits for the seat on turn to come. Left out if it does not.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        #[cfg_attr(test, ts(optional))]
        pub waiting_ms: Option<i64>,
    }

    /// How a timed or rated match will end, short of the clock, if the seat on turn does nothing.
    #[derive(Copy)]
    pub struct Countdown {
        /// `aborted` for an opening move, `abandoned` for an absence.
        pub reason: Reason,
        pub seat: Seat,
        /// As of sending.
        pub in_ms: i64,
    }

    /// Who is following a match. A bot is always present.
    #[derive(Copy, Default)]
    pub struct Presence {
        pub seats: [bool; 2],
        pub spectators: u32,
    }

    #[derive(Copy)]
    pub struct Rematch {
        /// The seat that asked first; null if none has, or the offer was declined.
        pub offered_by: Option<Seat>,
        /// The new match, once both have asked.
        pub next: Option<Uuid>,
    }

    /// One page of a list of matches.
    pub struct MatchPage {
        pub matches: Vec<MatchView>,
        /// The `cursor` of the following page, if there is one.
        pub next: Option<String>,
    }
}

impl Presence {
    /// Those who are present here or there.
    pub fn and(self, other: Self) -> Self {
        let seats = [0, 1].map(|seat| self.seats[seat] || other.seats[seat]);
        Self { seats, spectators: self.spectators + other.spectators }
    }
}
