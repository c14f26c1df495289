//! What the server sends over the socket.

use std::sync::Arc;

use serde::Serialize;
use uuid::Uuid;

use super::{
    ActionTaken, AssignmentView, Changes, ClassSummary, ClassView, Countdown, Gradebook, InboxPage,
    Lobby, LobbyChanges, MarksView, MatchPage, MatchView, MistakesView, OwnProgress, Player,
    PlayerRecord, Presence, Problem, Progress, PupilWork, QuestionView, Redaction, Rematch,
    SiteStatus, Text, TournamentPage, TournamentView, TriesView,
};
use crate::rules::{Move, Seat};

/// A message from the server. A reply also carries its request's `ref`, if that had one.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS, schemars::JsonSchema))]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Message {
    /// Who the socket is. Also sent unasked when the player changes through another socket.
    Welcome {
        protocol: u32,
        player: Player,
        /// A secret that `hello` takes to return as this player.
        token: String,
        /// Changes whenever the page that the server serves does.
        build: &'static str,
        /// Whether the server allows chat.
        chat: bool,
        #[serde(skip_serializing_if = "super::is_false")]
        #[cfg_attr(test, ts(as = "Option<bool>", optional), schemars(default))]
        moderator: bool,
        /// True if a moderator has turned this player's chat off.
        #[serde(skip_serializing_if = "super::is_false")]
        #[cfg_attr(test, ts(as = "Option<bool>", optional), schemars(default))]
        muted: bool,
        /// True from when a moderator removes the player's name until they `rename`.
        #[serde(skip_serializing_if = "super::is_false")]
        #[cfg_attr(test, ts(as = "Option<bool>", optional), schemars(default))]
        name_removed: bool,
        /// Those whom the player has blocked, if any.
        #[serde(skip_serializing_if = "Vec::is_empty")]
        #[cfg_attr(test, ts(as = "Option<Vec<Uuid>>", optional), schemars(default))]
        blocked: Vec<Uuid>,
    },
    /// A whole match: on request, when the second seat is filled, when a name changes, when the
    /// clocks stop or resume, and in place of states that a slow follower missed.
    Match(Box<MatchView>),
    /// A move or an ending.
    State {
        #[serde(rename = "match")]
        id: Uuid,
        #[serde(rename = "move")]
        made: Option<Move>,
        #[serde(flatten)]
        progress: Progress,
    },
    /// A change in who is there, at most once a second for a match.
    Presence {
        #[serde(rename = "match")]
        id: Uuid,
        #[serde(flatten)]
        presence: Presence,
        /// Replaces the last one seen; left out when there is none.
        #[serde(skip_serializing_if = "Option::is_none")]
        #[cfg_attr(test, ts(optional))]
        countdown: Option<Countdown>,
    },
    /// A rematch was offered, declined or agreed.
    Rematch {
        #[serde(rename = "match")]
        id: Uuid,
        #[serde(flatten)]
        rematch: Rematch,
    },
    /// A duel's second leg has begun. Its players also get `paired`.
    NextLeg {
        #[serde(rename = "match")]
        id: Uuid,
        next: Uuid,
    },
    Unwatched {
        #[serde(rename = "match")]
        id: Uuid,
    },
    /// A line of chat, sent to every follower who may read it.
    Chat {
        #[serde(rename = "match")]
        id: Uuid,
        #[serde(flatten)]
        line: ChatLine,
    },
    /// Recent chat, oldest first. After the end, the players get the spectators' lines too.
    ChatHistory {
        #[serde(rename = "match")]
        id: Uuid,
        lines: Vec<ChatLine>,
    },
    Seeking,
    /// A seek found an opponent, or a leg has begun: `join` this match.
    Paired {
        #[serde(rename = "match")]
        id: Uuid,
    },
    /// Answers `unseek`. Also sent unasked when the player seeks through another socket.
    SeekEnded,
    Residing,
    /// The whole lobby.
    Lobby(Lobby),
    LobbyChanges(LobbyChanges),
    LobbyLeft,
    /// News for a socket that follows something with `"changes":true`.
    Changes(Changes),
    Matches(MatchPage),
    Inbox(InboxPage),
    Tournament(Box<TournamentView>),
    Tournaments(TournamentPage),
    Unfollowed {
        tournament: Uuid,
    },
    /// Also sent unasked to a socket that follows it.
    Class(Box<ClassView>),
    /// The newest first.
    Classes {
        classes: Vec<ClassSummary>,
    },
    /// Also sent unasked when a followed class or assignment is deleted, or the reader removed.
    ClassUnfollowed,
    Enrolled(Box<ClassView>),
    Assignment(Box<AssignmentView>),
    /// Also sent unasked to a socket that follows them.
    Marks(MarksView),
    Spreadsheet {
        /// A whole CSV file, with a byte-order mark.
        text: String,
    },
    Tries(TriesView),
    Mistakes(MistakesView),
    Gradebook(Gradebook),
    PupilWork(PupilWork),
    Workbook {
        /// An `.xlsx` file, in Base64.
        data: String,
    },
    /// Also sent unasked to a socket that follows its class.
    Question(Box<QuestionView>),
    /// Also sent unasked to a socket that follows the class, when its question ends.
    NoQuestion {
        class: Uuid,
    },
    Progress(Box<OwnProgress>),
    Hinted {
        #[serde(rename = "match")]
        id: Uuid,
    },
    Checked {
        /// Null if the game goes on.
        solved: Option<bool>,
        /// Whether the streak grew.
        counted: bool,
        progress: Box<OwnProgress>,
    },
    Rush {
        /// The right answers before the third wrong one.
        score: u32,
        progress: Box<OwnProgress>,
    },
    HandedOver,
    SignedIn {
        player: Player,
        token: String,
    },
    /// The socket's token no longer works, and the socket closes. Also sent unasked.
    SignedOut {
        /// Left out in a reply.
        #[serde(skip_serializing_if = "Option::is_none")]
        #[cfg_attr(test, ts(optional))]
        reason: Option<SignedOutBy>,
    },
    Reported,
    Blocks {
        players: Vec<Player>,
    },
    Redactions {
        /// In milliseconds since 1970.
        at: i64,
        players: Vec<Redaction>,
    },
    Players {
        players: Vec<PlayerRecord>,
        /// Null unless the list is cut short, and then the `cursor` of the rest.
        next: Option<u32>,
    },
    /// The latest first.
    Actions {
        actions: Vec<ActionTaken>,
        next: Option<Uuid>,
    },
    SiteStatus(SiteStatus),
    Pong,
    Error(Problem),
}

views! {
    /// Why a socket was signed out unasked. Later versions may add reasons.
    #[derive(Copy)]
    #[serde(rename_all = "snake_case")]
    pub enum SignedOutBy {
        Banned,
        /// The account was deleted.
        Deleted,
        /// The password was changed, or the player signed out through another socket.
        TokenEnded,
    }

    pub struct ChatLine {
        /// Tells one line from another.
        pub line: Uuid,
        pub room: ChatRoom,
        pub from: Player,
        /// The speaker's seat, if any.
        pub seat: Option<Seat>,
        pub text: Arc<str>,
    }

    /// Only the players read `players`. Spectators read `spectators`, as do the players once the
    /// match is over.
    #[derive(Copy)]
    #[serde(rename_all = "snake_case")]
    pub enum ChatRoom {
        Players,
        Spectators,
    }
}

impl Message {
    pub fn encode(&self) -> Text {
        let mut json = Vec::with_capacity(if let Self::Match(_) = self { 1_024 } else { 448 });
        serde_json::to_writer(&mut json, self).expect("messages have only string keys");
        Text::try_from(json).expect("JSON is UTF-8")
    }
}
