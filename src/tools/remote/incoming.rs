//! What a client reads of the server's messages. Other fields and types are ignored, and open sets
//! stay text, so that a newer server still suits.

use std::time::Duration;

use serde::Deserialize;
use serde::de::IgnoredAny;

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
    NextLeg {
        #[serde(rename = "match")]
        id: String,
        next: String,
    },
    Rematch {
        #[serde(rename = "match")]
        id: String,
        #[serde(flatten)]
        rematch: Rematch,
    },
    Paired {
        #[serde(rename = "match")]
        id: String,
    },
    Inbox {
        items: Vec<Item>,
        next: Option<String>,
    },
    Tournament(Box<Tournament>),
    Error(ServerError),
    #[serde(other)]
    Other,
}

#[derive(Deserialize)]
#[serde(expecting = "a player with a `name`")]
pub struct Named {
    #[serde(default)]
    pub id: Option<String>,
    pub name: String,
    #[serde(default)]
    pub engine: bool,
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
    #[serde(default)]
    pub rematch: Rematch,
    #[serde(flatten)]
    pub situation: Situation,
}

/// With neither a `turn` nor a `result`, the match is waiting for a player.
#[derive(Deserialize)]
pub struct Situation {
    pub ply: usize,
    pub turn: Option<Seat>,
    pub clock: Option<ClockReading>,
    pub result: Option<MatchResult>,
    pub duel: Option<Leg>,
}

#[derive(Deserialize)]
pub struct Leg {
    /// The duel's, which is its first leg's.
    pub id: String,
    pub next: Option<String>,
    /// Given in the leg that ended the duel.
    pub result: Option<IgnoredAny>,
}

#[derive(Default, Deserialize)]
pub struct Rematch {
    pub offered_by: Option<Seat>,
    pub next: Option<String>,
}

/// Of an inbox.
#[derive(Deserialize)]
pub struct Item {
    pub id: String,
    pub kind: String,
    #[serde(rename = "match")]
    pub match_id: String,
    pub game: AnyGame,
    pub rated: bool,
    pub tournament: Option<String>,
}

#[derive(Deserialize)]
pub struct AnyGame {
    pub kind: String,
}

#[derive(Deserialize)]
pub struct Tournament {
    #[serde(rename = "tournament")]
    pub id: String,
    pub format: String,
    pub status: String,
    pub cancelled: bool,
    pub entrants: u32,
    pub duels_left: Option<u64>,
    pub standings: Vec<Standing>,
    pub you: Option<Standing>,
}

#[derive(Deserialize)]
pub struct Standing {
    pub rank: u32,
    pub player: Named,
    pub exam: Option<u32>,
    pub points: u32,
    pub won: u32,
    #[serde(default)]
    pub drawn: u32,
    pub lost: u32,
    pub legs_won: u32,
    pub thrown: u32,
    pub state: String,
    #[serde(rename = "match")]
    pub leg: Option<String>,
}

impl Tournament {
    pub fn of(reply: Incoming) -> anyhow::Result<Tournament> {
        match reply {
            Incoming::Tournament(view) => Ok(*view),
            _ => anyhow::bail!("the server did not send the tournament"),
        }
    }

    pub fn is_finished(&self) -> bool {
        self.status == "finished"
    }

    /// Whether the reader is paused for having missed or left a duel.
    pub fn is_away(&self) -> bool {
        self.you.as_ref().is_some_and(|own| own.state == "away")
    }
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
