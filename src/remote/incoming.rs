//! What a client reads of the server's messages. Other fields and types are ignored, and open sets
//! stay text, so that a newer server still suits.

use std::time::Duration;

use serde::Deserialize;

use crate::rules::{Game, Move, Seat};
use crate::text::printable;

#[derive(Deserialize)]
pub struct Received {
    /// Set in the reply to a request that had one. This client's are all numbers.
    #[serde(rename = "ref")]
    pub reference: Option<u64>,
    #[serde(flatten)]
    pub message: Incoming,
}

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Incoming {
    Welcome {
        player: Named,
        token: String,
    },
    Match(Box<WholeMatch>),
    State {
        #[serde(rename = "match")]
        id: String,
        #[serde(rename = "move")]
        made: Option<Move>,
        #[serde(flatten)]
        situation: Situation,
    },
    Error(ServerError),
    #[serde(other)]
    Other,
}

#[derive(Deserialize)]
#[serde(expecting = "a player with a `name`")]
pub struct Named {
    pub name: String,
}

#[derive(Deserialize)]
pub struct WholeMatch {
    #[serde(rename = "match")]
    pub id: String,
    pub game: Game,
    pub seats: [Option<Named>; 2],
    pub you: Option<Seat>,
    pub moves: Vec<Move>,
    pub time_control: Option<Increment>,
    #[serde(flatten)]
    pub situation: Situation,
}

/// With neither a `turn` nor a `result`, the match is waiting for a second player.
#[derive(Deserialize)]
pub struct Situation {
    pub ply: usize,
    pub turn: Option<Seat>,
    pub clock: Option<ClockReading>,
    pub result: Option<MatchResult>,
}

#[derive(Clone, Copy, Deserialize)]
pub struct Increment {
    pub increment_ms: u64,
}

#[derive(Clone, Copy, Deserialize)]
pub struct ClockReading {
    pub remaining_ms: [i64; 2],
    pub running: Option<Seat>,
}

#[derive(Clone, Deserialize)]
#[serde(expecting = "a result with its `reason`")]
pub struct MatchResult {
    pub winner: Option<Seat>,
    pub reason: String,
}

impl MatchResult {
    /// The reason, fit to print.
    pub fn how(&self) -> String {
        printable(&self.reason).replace('_', " ")
    }
}

/// An `error` message.
#[derive(Debug, Deserialize, thiserror::Error)]
#[error("{}", printable(message))]
pub struct ServerError {
    pub code: String,
    message: String,
    retry_after_ms: Option<u32>,
}

impl ServerError {
    /// How long to wait before sending the same request again, if that can help.
    pub fn retry_after(&self) -> Option<Duration> {
        let wait = Duration::from_millis(self.retry_after_ms.unwrap_or(500).into());
        matches!(self.code.as_str(), "rate_limited" | "unavailable").then_some(wait)
    }
}
