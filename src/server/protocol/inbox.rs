//! Where a player is wanted.

use uuid::Uuid;

use super::{Cause, DuelOutcome, Outcome, Player, Seated, TimeControl};
use crate::rules::{Game, Seat};

views! {
    /// One page of a player's inbox, the newest match first.
    pub struct InboxPage {
        pub items: Vec<InboxItem>,
        /// Null unless the list is cut short, and then the `cursor` of the rest.
        pub next: Option<String>,
    }

    pub struct InboxItem {
        /// Changes when there is something new to tell, such as the next turn.
        pub id: String,
        pub kind: ItemKind,
        #[serde(rename = "match")]
        pub match_id: Uuid,
        /// When it came about, in milliseconds since 1970.
        pub at: i64,
        pub game: Game,
        pub time_control: Option<TimeControl>,
        pub rated: bool,
        /// The reader's seat, which is null in a challenge to them.
        pub you: Option<Seat>,
        /// Null if nobody took the other seat.
        pub opponent: Option<Seated>,
        /// Whom that seat was kept for. Left out if it was taken, or open to anyone.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        #[cfg_attr(test, ts(optional))]
        pub challenged: Option<Player>,
        pub result: Option<Outcome>,
        pub cause: Option<Cause>,
        /// Whether the match is a leg of a duel.
        pub duel: bool,
        /// Given if that leg ended its duel.
        pub duel_result: Option<DuelOutcome>,
        /// The tournament that the duel is part of.
        pub tournament: Option<Uuid>,
    }

    /// Later versions may add kinds.
    #[derive(Copy, Eq, serde::Deserialize)]
    #[serde(rename_all = "snake_case")]
    pub enum ItemKind {
        /// It lasts until the reader moves.
        YourTurn,
        /// A match or a leg that the reader waited for has begun. It lasts until their first move.
        Started,
        /// A match ended, and not by the reader's own act.
        Ended,
        /// A rematch is on offer. It lasts until it is answered or withdrawn.
        Rematch,
        /// It lasts until it is answered or withdrawn.
        Challenge,
        /// The opponent has said something.
        Chat,
    }
}
