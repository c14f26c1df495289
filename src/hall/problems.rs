//! The error code for each refusal.

use crate::protocol::{Code, Problem};
use crate::referee::{BadOpening, Refusal};
use crate::store;

impl From<Refusal> for Problem {
    fn from(refusal: Refusal) -> Self {
        let code = match refusal {
            Refusal::MatchFull => Code::MatchFull,
            Refusal::AccountRequired => Code::AccountRequired,
            Refusal::EngineInRated => Code::CannotBeRated,
            Refusal::NotSeated => Code::NotSeated,
            Refusal::NotStarted => Code::NotStarted,
            Refusal::MatchOver => Code::MatchOver,
            Refusal::StalePly { .. } => Code::StalePly,
            Refusal::NotYourTurn => Code::NotYourTurn,
            Refusal::Illegal(_) => Code::IllegalMove,
            Refusal::MatchNotOver => Code::MatchNotOver,
            Refusal::NoOpponent | Refusal::NoOffer | Refusal::TooManyOffers => Code::NoRematch,
        };
        Self::new(code, refusal)
    }
}

impl From<BadOpening> for Problem {
    fn from(cause: BadOpening) -> Self {
        Self::illegal_at(cause.index(), cause)
    }
}

impl From<store::Error> for Problem {
    fn from(cause: store::Error) -> Self {
        match cause {
            store::Error::Damaged(_) => tracing::error!(%cause, "a request cannot be served"),
            // The store reports an outage once, and not for every request.
            _ => tracing::debug!(%cause, "a request cannot be served"),
        }
        Self::unavailable()
    }
}
