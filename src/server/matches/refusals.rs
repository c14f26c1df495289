//! The referee's refusals, as clients see them.
use super::Refusal;
use super::referee::{BadClock, BadOpening};
use crate::catalogue::say;
use crate::server::protocol::{Code, Problem};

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
            Refusal::NoOpponent
            | Refusal::NoOffer
            | Refusal::TooManyOffers
            | Refusal::NotLastLeg
            | Refusal::InTournament
            | Refusal::SetTerms
            | Refusal::OpponentGone => Code::NoRematch,
            Refusal::NotChallenged | Refusal::NotHost => Code::NotAllowed,
            Refusal::AlreadyStarted => Code::AlreadyStarted,
        };
        Self::new(code, refusal.sentence())
    }
}

impl From<BadOpening> for Problem {
    fn from(opening: BadOpening) -> Self {
        match opening {
            BadOpening::Illegal { index, cause } => {
                Self::illegal_at(index, say!("error.opening_illegal", index)).and(cause.sentence())
            }
            BadOpening::Ends { index } => {
                Self::illegal_at(index, say!("error.opening_ends", index))
            }
        }
    }
}

impl From<BadClock> for Problem {
    fn from(cause: BadClock) -> Self {
        Self::new(Code::BadClock, cause.sentence())
    }
}
