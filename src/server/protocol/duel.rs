//! Duels, as clients see them.

use uuid::Uuid;

use super::WonBy;
use crate::rules::Seat;

views! {
    /// The duel that a match is a leg of. Every seat here is a seat of that match.
    pub struct LegView {
        pub id: Uuid,
        /// 1 or 2.
        pub leg: u8,
        pub difficulty: Option<u8>,
        pub tournament: Option<Uuid>,
        /// Whether the leg has yet to begin, or never did. Its `game` and `position` are then
        /// stand-ins, and nobody has the `turn`.
        pub secret: bool,
        /// How much longer a secret leg whose seats are filled waits for both players to be there.
        pub waiting_ms: Option<i64>,
        /// The seat that can win this leg by force. Null while it is secret.
        pub favourite: Option<Seat>,
        /// How long each seat has thought in this leg, as of sending.
        pub thought_ms: [i64; 2],
        /// The legs that have ended, up to and including this one.
        pub legs: Vec<LegScore>,
        /// Between the legs: how long until the second begins.
        pub next_in_ms: Option<i64>,
        /// In the first leg: the second, once it has begun.
        pub next: Option<Uuid>,
        /// Given in the leg that ended the duel.
        pub result: Option<DuelOutcome>,
    }

    #[derive(Copy)]
    pub struct LegScore {
        #[serde(rename = "match")]
        pub id: Uuid,
        pub winner: Option<Seat>,
        /// How long its winner thought. After the first leg, that is the time to beat.
        pub time_ms: Option<i64>,
    }

    #[derive(Copy)]
    pub struct DuelOutcome {
        /// Null for a void duel, and for a draw.
        pub winner: Option<Seat>,
        pub by: WonBy,
    }

    /// A whole duel.
    pub struct DuelView {
        #[serde(rename = "duel")]
        pub id: Uuid,
        /// By their seats in the first leg. A bot or a free seat is null.
        pub players: [Option<Uuid>; 2],
        /// The ids of the matches so far.
        pub legs: Vec<Uuid>,
        pub result: Option<DuelResult>,
    }

    #[derive(Copy)]
    pub struct DuelResult {
        /// Null for a void duel, a draw and a bot.
        pub winner: Option<Uuid>,
        /// The winner's place in `players`.
        pub side: Option<Seat>,
        pub by: WonBy,
    }
}
