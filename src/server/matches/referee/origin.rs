//! Why a match was made, and the rules that follow from that.

use uuid::Uuid;

/// The server sets it from how the match came about, so it cannot be claimed.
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
    /// A duel's first leg ended.
    SecondLeg,
    /// A tournament paired two entrants.
    Tournament,
    /// A player asked for a rung of the ladder.
    Ladder,
    /// A pupil attempted a task.
    Assignment,
}

/// What a match against a bot counts towards.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    Rung(u8),
    Task(Cell),
}

/// One pupil's place in the marks for one task.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cell {
    pub class: Uuid,
    pub assignment: Uuid,
    pub pupil: Uuid,
    pub task: u8,
}

// No arm is a wildcard, so that a new origin has to answer each question.
impl Origin {
    /// Whether play can begin long after a player asked for it, and so find them elsewhere.
    pub(super) fn waits_for_host(self) -> bool {
        match self {
            Self::Invitation | Self::Challenge | Self::Rematch => true,
            Self::AgainstBot | Self::Exhibition | Self::Seek => false,
            Self::SecondLeg | Self::Tournament | Self::Ladder | Self::Assignment => false,
        }
    }

    pub(super) fn allows_rematch(self) -> bool {
        match self {
            Self::Invitation | Self::AgainstBot | Self::Seek | Self::Rematch | Self::Challenge => {
                true
            }
            Self::SecondLeg => true,
            Self::Exhibition | Self::Tournament | Self::Ladder | Self::Assignment => false,
        }
    }
}
