//! What the referee and the wire both speak of: a match's clock, how far it has got and how it ended.

use serde::{Deserialize, Serialize};

use crate::rules::Seat;

/// Each seat's time at the start, and what a move adds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS, schemars::JsonSchema))]
pub struct TimeControl {
    pub initial_ms: i64,
    pub increment_ms: i64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS, schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Status {
    Waiting,
    Playing,
    Finished,
}

/// How a match ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS, schemars::JsonSchema))]
pub struct Outcome {
    /// Null when the match was aborted.
    pub winner: Option<Seat>,
    pub reason: Reason,
}

/// Why a match ended. Later versions may add reasons.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS, schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Reason {
    LastMove,
    Resigned,
    Timeout,
    Abandoned,
    Aborted,
}

/// Who brought about an ending that its `reason` does not explain. Later versions may add causes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS, schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Cause {
    /// The host withdrew the invitation.
    Cancelled,
    /// The challenged player said no.
    Declined,
    /// A player was banned, or deleted their account.
    PlayerGone,
}

/// How a duel was decided. Later versions may add ways.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS, schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum WonBy {
    Wins,
    Time,
    Forfeit,
    /// Two engines won a leg each.
    Draw,
}
