use super::games::Foul;
use crate::catalogue::Sentence;

/// Why a move cannot be played. It displays as a sentence for players.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}", self.sentence())]
pub struct Illegal(pub(super) Foul);

impl Illegal {
    /// For a move past the most that a match can have.
    pub(crate) const TOO_LONG: Illegal = Illegal(Foul::TooLong);

    pub(crate) fn sentence(&self) -> Sentence {
        self.0.sentence()
    }
}
