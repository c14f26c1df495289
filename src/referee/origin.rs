//! Why a match was made, and the rules that follow from that.

use super::Outcome;

/// The server sets it from how the match came about, so unlike a `group` it cannot be claimed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    /// A player left a seat free for whoever comes.
    Invitation,
    /// A player asked for a built-in bot.
    AgainstBot,
    /// Two built-in bots play.
    Exhibition,
    /// Two seekers were paired.
    Seek,
    Rematch,
    /// A player left a seat free for one other.
    Challenge,
}

// No arm is a wildcard, so that a new origin has to answer each question.
impl Origin {
    /// How a timed match ends when a player never makes their first move.
    pub(super) fn no_show(self) -> Outcome {
        match self {
            Self::Invitation
            | Self::AgainstBot
            | Self::Exhibition
            | Self::Seek
            | Self::Rematch
            | Self::Challenge => Outcome::ABORTED,
        }
    }

    /// Whether play can begin long after a player asked for it, and so find them elsewhere.
    pub(super) fn waits_for_host(self) -> bool {
        match self {
            Self::Invitation | Self::Challenge | Self::Rematch => true,
            Self::AgainstBot | Self::Exhibition | Self::Seek => false,
        }
    }

    pub(super) fn allows_rematch(self) -> bool {
        match self {
            Self::Invitation | Self::AgainstBot | Self::Seek | Self::Rematch | Self::Challenge => {
                true
            }
            Self::Exhibition => false,
        }
    }
}
