//! Refusals, as clients see them.

use std::time::Duration;

use serde::Serialize;

/// Why a request was refused. Later versions may add codes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS, schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Code {
    BadMessage,
    HelloRequired,
    BadToken,
    BadName,
    BadGame,
    BadClock,
    NoSuchMatch,
    MatchFull,
    RateLimited,
    Unavailable,
    NotSeated,
    NotStarted,
    MatchOver,
    StalePly,
    NotYourTurn,
    IllegalMove,
    MatchNotOver,
    NoRematch,
    CannotBeRated,
    AccountRequired,
    BadChat,
    ChatOff,
    NotFollowing,
    NameTaken,
    BadPassword,
    WrongPassword,
    AlreadyRegistered,
    Banned,
    NoSuchPlayer,
    NotFound,
    MethodNotAllowed,
    TooLarge,
    TooSlow,
}

/// The body of an `error` message, and of an HTTP error.
#[derive(Clone, Debug, Serialize, thiserror::Error)]
#[cfg_attr(test, derive(ts_rs::TS, schemars::JsonSchema), ts(optional_fields))]
#[error("{message}")]
pub struct Problem {
    pub code: Code,
    /// A sentence that can be shown to a player.
    pub message: String,
    /// The match that the request named.
    #[serde(rename = "match", skip_serializing_if = "Option::is_none")]
    pub match_id: Option<uuid::Uuid>,
    /// With `rate_limited`: the limit that was met.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub limit: Option<&'static str>,
    /// With `rate_limited`: when to try again.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub retry_after_ms: Option<u32>,
    /// With `illegal_move` in a list of moves: which one, counted from 0.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub index: Option<u32>,
}

impl Problem {
    pub fn new(code: Code, message: impl ToString) -> Self {
        let message = message.to_string();
        Self { code, message, match_id: None, limit: None, retry_after_ms: None, index: None }
    }

    pub fn bad_message(message: impl ToString) -> Self {
        Self::new(Code::BadMessage, message)
    }

    pub fn unavailable() -> Self {
        Self::new(Code::Unavailable, "The server cannot use its database just now. Try again.")
    }

    pub fn no_such_match() -> Self {
        Self::new(Code::NoSuchMatch, "There is no match with that id.")
    }

    pub fn too_large() -> Self {
        let kib = super::MAX_MESSAGE_BYTES / 1024;
        Self::new(Code::TooLarge, format!("A message or body is at most {kib} KiB."))
    }

    pub fn illegal_at(index: usize, message: impl ToString) -> Self {
        Self { index: index.try_into().ok(), ..Self::new(Code::IllegalMove, message) }
    }

    pub fn limited(limit: &'static str, reason: &str, retry_after: Duration) -> Self {
        let retry_after_ms = u32::try_from(retry_after.as_millis() + 1).unwrap_or(u32::MAX);
        let message = format!("{reason} Try again in {} s.", retry_after_ms.div_ceil(1000));
        Self {
            limit: Some(limit),
            retry_after_ms: Some(retry_after_ms),
            ..Self::new(Code::RateLimited, message)
        }
    }
}
