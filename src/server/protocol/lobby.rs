//! The lobby, whole and by changes.

use uuid::Uuid;

use super::{MatchView, Player, Presence, TimeControl};
use crate::rules::{Kind, Position, Seat};

fields! {
    pub struct FollowLobby {
        /// Asks for `lobby_changes` in place of each later `lobby`.
        pub changes: Option<bool>,
    }
}

views! {
    /// Public matches that someone is attending, and the seeks.
    #[derive(Default)]
    pub struct Lobby {
        /// Waiting matches whose creators are present, newest first.
        pub open: Vec<MatchView>,
        /// Likewise, the first legs of duels, which `open` leaves out.
        pub open_duels: Vec<MatchView>,
        /// Matches in play, the best to watch first.
        pub live: Vec<MatchView>,
        pub seeks: Vec<SeekPool>,
        /// Up to 64 engines that are online and take challenges, the oldest players first.
        pub engines: Vec<Resident>,
        /// The public match that was the last to be played to an end.
        pub last_finished: Option<Uuid>,
    }

    pub struct Resident {
        pub player: Player,
        /// The game that it plays.
        pub kind: Kind,
    }

    /// People who are seeking the same kind of match.
    pub struct SeekPool {
        pub kind: Kind,
        /// Left out for those who gave none.
        #[serde(skip_serializing_if = "Option::is_none")]
        #[cfg_attr(test, ts(optional))]
        pub difficulty: Option<u8>,
        pub clock: Option<TimeControl>,
        pub rated: bool,
        /// Left out for those who seek a single match.
        #[serde(skip_serializing_if = "super::is_false")]
        #[cfg_attr(test, ts(as = "Option<bool>", optional), schemars(default))]
        pub duel: bool,
        pub players: u32,
    }

    /// What is new since this socket's last `lobby` or `lobby_changes`. Each field replaces the
    /// lobby's, and is left out if that stands.
    #[derive(Default)]
    #[cfg_attr(test, ts(optional_fields))]
    pub struct LobbyChanges {
        #[serde(skip_serializing_if = "Option::is_none")]
        pub open: Option<Vec<Listed>>,
        #[serde(skip_serializing_if = "Option::is_none")]
        pub open_duels: Option<Vec<Listed>>,
        #[serde(skip_serializing_if = "Option::is_none")]
        pub live: Option<Vec<Listed>>,
        #[serde(skip_serializing_if = "Option::is_none")]
        pub seeks: Option<Vec<SeekPool>>,
        #[serde(skip_serializing_if = "Option::is_none")]
        pub engines: Option<Vec<Resident>>,
        #[serde(skip_serializing_if = "Option::is_none")]
        pub last_finished: Option<Option<Uuid>>,
    }

    /// A match in a list that has changed. A place is one in the list as it was, from 0.
    #[serde(untagged)]
    pub enum Listed {
        /// The match that had this place.
        Same(usize),
        /// The match whose place `was` this, with these fields replaced. Its `seq`, `moves`,
        /// `clock` and `countdown` are not kept current.
        Changed {
            was: usize,
            ply: u32,
            turn: Option<Seat>,
            position: Position,
            #[serde(skip_serializing_if = "Option::is_none")]
            #[cfg_attr(test, ts(optional))]
            presence: Option<Presence>,
        },
        Whole(Box<MatchView>),
    }
}
