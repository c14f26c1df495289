//! Refusals, as clients see them.

use std::time::Duration;

use serde::Serialize;

use crate::catalogue::{Sentence, say};
use crate::rules::{BadStart, UnknownKind};
use crate::solver::{BadDifficulty, IllegalAt};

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
    DamagedMatch,
    NotAllowed,
    AlreadyStarted,
    NoSuchDuel,
    NoSuchTournament,
    TournamentFull,
    TournamentOver,
    TooFewEntrants,
    NoSuchClass,
    NoSuchAssignment,
    NoSuchPupil,
    NoSuchQuestion,
    ClassClosed,
    ClassFull,
    Muted,
    Blocked,
}

/// The body of an `error` message, and of an HTTP error.
#[derive(Clone, Debug, Serialize, thiserror::Error)]
#[cfg_attr(test, derive(ts_rs::TS, schemars::JsonSchema), ts(optional_fields))]
#[error("{message}")]
pub struct Problem {
    pub code: Code,
    /// English that can be shown to a player.
    pub message: String,
    /// The same, for a page that has other languages.
    pub sentences: Vec<Sentence>,
    /// The match that the request named.
    #[serde(rename = "match", skip_serializing_if = "Option::is_none")]
    pub match_id: Option<uuid::Uuid>,
    /// With `rate_limited`: the limit that was met.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub limit: Option<&'static str>,
    /// With `rate_limited`: when to try again.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub retry_after_ms: Option<u32>,
    /// For a fault in a list of moves or names: which one, counted from 0.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub index: Option<u32>,
}

impl Problem {
    pub fn new(code: Code, sentence: Sentence) -> Self {
        let (match_id, limit, retry_after_ms, index) = Default::default();
        let (message, sentences) = (sentence.to_string(), vec![sentence]);
        Self { code, message, sentences, match_id, limit, retry_after_ms, index }
    }

    pub fn bad_message(sentence: Sentence) -> Self {
        Self::new(Code::BadMessage, sentence)
    }

    pub fn unavailable() -> Self {
        Self::new(Code::Unavailable, say!("error.unavailable"))
    }

    pub fn no_such_match() -> Self {
        Self::new(Code::NoSuchMatch, say!("error.no_such_match"))
    }

    pub fn no_such_tournament() -> Self {
        Self::new(Code::NoSuchTournament, say!("error.no_such_tournament"))
    }

    pub fn not_allowed(sentence: Sentence) -> Self {
        Self::new(Code::NotAllowed, sentence)
    }

    pub fn no_such_player() -> Self {
        Self::new(Code::NoSuchPlayer, say!("error.no_such_player"))
    }

    pub fn blocked() -> Self {
        Self::new(Code::Blocked, say!("error.blocked"))
    }

    pub fn damaged_match() -> Self {
        Self::new(Code::DamagedMatch, say!("error.damaged_match"))
    }

    pub fn too_large() -> Self {
        Self::new(Code::TooLarge, say!("error.too_large", kib = super::MAX_MESSAGE_BYTES / 1024))
    }

    pub fn limited(limit: &'static str, reason: Sentence, retry_after: Duration) -> Self {
        let retry_after_ms = u32::try_from(retry_after.as_millis() + 1).unwrap_or(u32::MAX);
        let advice = say!("limit.try_again", seconds = retry_after_ms.div_ceil(1000));
        Self {
            limit: Some(limit),
            retry_after_ms: Some(retry_after_ms),
            ..Self::new(Code::RateLimited, reason).and(advice)
        }
    }

    pub fn illegal_at(index: usize, sentence: Sentence) -> Self {
        Self { index: index.try_into().ok(), ..Self::new(Code::IllegalMove, sentence) }
    }

    pub fn and(mut self, sentence: Sentence) -> Self {
        self.message += &format!(" {sentence}");
        self.sentences.push(sentence);
        self
    }
}

impl From<IllegalAt> for Problem {
    fn from(illegal: IllegalAt) -> Self {
        let [place, cause] = illegal.sentences();
        Self::illegal_at(illegal.index(), place).and(cause)
    }
}

impl From<BadStart> for Problem {
    fn from(start: BadStart) -> Self {
        match start {
            BadStart::Shape(sentence) => Self::bad_message(sentence),
            BadStart::Value(sentence) => Self::new(Code::BadGame, sentence),
        }
    }
}

impl From<UnknownKind> for Problem {
    fn from(cause: UnknownKind) -> Self {
        Self::new(Code::BadGame, cause.sentence())
    }
}

impl From<BadDifficulty> for Problem {
    fn from(cause: BadDifficulty) -> Self {
        Self::bad_message(cause.sentence())
    }
}
