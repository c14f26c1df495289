//! What a client reads of the server's messages. Other fields and types are ignored, and open sets
//! stay text, so that a newer server still suits.

use std::time::Duration;

use serde::Deserialize;

use crate::rules::{Game, Move, Seat};

#[derive(Deserialize)]
pub struct Received {
    /// Set in the reply to a request that had one. This client's are all numbers.
    #[serde(rename = "ref")]
    pub reference: Option<u64>,
    #[serde(flatten)]
    pub reply: Reply,
}

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Reply {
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
        progress: Progress,
    },
    Error(Refusal),
    #[serde(other)]
    Other,
}

#[derive(Deserialize)]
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
    pub time_control: Option<TimeControl>,
    #[serde(flatten)]
    pub progress: Progress,
}

/// With neither a `turn` nor a `result`, the match is waiting for a second player.
#[derive(Deserialize)]
pub struct Progress {
    pub ply: usize,
    pub turn: Option<Seat>,
    pub clock: Option<Clock>,
    pub result: Option<Outcome>,
}

#[derive(Clone, Copy, Deserialize)]
pub struct TimeControl {
    pub increment_ms: u64,
}

#[derive(Clone, Copy, Deserialize)]
pub struct Clock {
    pub remaining_ms: [i64; 2],
    pub running: Option<Seat>,
}

#[derive(Clone, Deserialize)]
pub struct Outcome {
    pub winner: Option<Seat>,
    pub reason: String,
}

/// An `error` message.
#[derive(Debug, Deserialize, thiserror::Error)]
#[error("{}", crate::cli::printable(message))]
pub struct Refusal {
    pub code: String,
    message: String,
    retry_after_ms: Option<u32>,
}

impl Refusal {
    /// How long to wait before sending the same request again, if that can help.
    pub fn retry_after(&self) -> Option<Duration> {
        let wait = Duration::from_millis(self.retry_after_ms.unwrap_or(500).into());
        matches!(self.code.as_str(), "rate_limited" | "unavailable").then_some(wait)
    }
}
