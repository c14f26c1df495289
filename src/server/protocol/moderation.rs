//! Reports and blocks, and what moderators see and do.

use uuid::Uuid;

use super::Player;

fields! {
    pub struct MakeReport {
        pub player: Uuid,
        /// With `line`, the match in whose chat it was said. Without them, a name is reported.
        #[serde(rename = "match")]
        pub match_id: Option<Uuid>,
        pub line: Option<Uuid>,
        /// Up to 500 characters.
        pub note: Option<String>,
        /// Not needed: the same report is stored only once.
        pub key: Option<String>,
    }

    pub struct AboutPlayer {
        pub player: Uuid,
    }

    pub struct FollowRedactions {
        /// The `at` of the last that was heard, to be told of those missed since.
        pub since: Option<i64>,
    }

    pub struct FindPlayers {
        pub only: Option<PlayerFilter>,
        /// An id, or any part of a name that they go by, whatever its case or look-alike letters.
        pub name: Option<String>,
        /// The `next` of the page before.
        pub cursor: Option<u32>,
    }

    pub struct Moderate {
        pub player: Uuid,
        pub action: Action,
        /// For `remove_name` and `allow_name`.
        pub name: Option<String>,
        /// The last of the open reports about them that this answers. Without it, it closes all.
        pub through: Option<Uuid>,
        /// For the record. Up to 500 characters.
        pub reason: Option<String>,
    }

    pub struct ReadActions {
        /// The `next` of the page before.
        pub cursor: Option<Uuid>,
    }
}

#[derive(Clone, Copy, PartialEq, Eq, serde::Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS, schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum PlayerFilter {
    /// With an open report, the longest waiting first.
    Reported,
    Online,
    /// Banned or muted.
    Restricted,
    Moderators,
}

views! {
    /// The last three are the operator's alone. Later versions may add others.
    #[derive(Copy, Eq, serde::Deserialize)]
    #[serde(rename_all = "snake_case")]
    pub enum Action {
        Ban,
        Unban,
        Mute,
        Unmute,
        RemoveName,
        AllowName,
        Dismiss,
        Promote,
        Demote,
        ResetPassword,
    }

    /// How a player is now to be shown, on pages that are already open.
    pub struct Redaction {
        pub player: Player,
        /// Whether a name of theirs has been removed, so that `player` should replace any other.
        pub renamed: bool,
        pub banned: bool,
        /// Whether their lines of chat are withdrawn.
        pub silenced: bool,
    }

    /// A player, as moderators see them.
    pub struct PlayerRecord {
        pub player: Player,
        /// The names that they chose: their own, those they entered tournaments by, and the titles
        /// of those they host.
        pub names: Vec<String>,
        pub banned: bool,
        pub muted: bool,
        pub moderator: bool,
        pub online: bool,
        /// Milliseconds since 1970.
        pub created_at: i64,
        /// Right to within a day.
        pub seen_at: i64,
        pub open_reports: u32,
        /// Up to 10: the oldest that are open, and then the latest that are closed.
        pub reports: Vec<Report>,
    }

    pub struct Report {
        pub id: Uuid,
        pub at: i64,
        pub reporter: Player,
        pub closed: bool,
        #[serde(flatten)]
        pub evidence: Evidence,
    }

    /// What the server itself saw when a report was made, and the reporter's `note`.
    #[derive(serde::Deserialize)]
    pub struct Evidence {
        /// As in a record.
        pub names: Vec<String>,
        /// The reported line, with up to 5 before it and 10 after. Empty if a name was reported.
        pub lines: Vec<QuotedLine>,
        pub note: Option<String>,
    }

    #[derive(serde::Deserialize)]
    pub struct QuotedLine {
        pub player: Uuid,
        pub text: String,
        pub reported: bool,
    }

    /// One entry in the record of moderation.
    pub struct ActionTaken {
        pub id: Uuid,
        pub at: i64,
        /// Null for a command of the operator's.
        pub moderator: Option<Player>,
        pub player: Player,
        pub action: Action,
        /// The name that was removed or allowed.
        pub name: Option<String>,
        pub reason: Option<String>,
    }

    pub struct SiteStatus {
        /// A player counts once for each node that they are connected to.
        pub online: u32,
        pub open_reports: u32,
        /// Matches made on each of the last 7 days in UTC, today first. Those that nobody joined
        /// and exhibitions are left out.
        pub matches_by_day: Vec<u32>,
        pub database_bytes: u64,
        /// When `lastmove backup` last succeeded.
        pub backed_up_at: Option<i64>,
    }

    /// What the operator says of the site.
    #[derive(Default)]
    pub struct SiteDetails {
        pub name: Option<String>,
        pub contact: Option<String>,
        /// Plain text.
        pub rules: Option<String>,
    }
}

impl Action {
    /// As on the wire, in the database and in the log.
    pub fn name(self) -> String {
        serde_json::json!(self).as_str().unwrap_or_default().into()
    }
}
