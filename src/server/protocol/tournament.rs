//! Tournaments: what is asked, and what is seen.

use std::collections::BTreeMap;

use uuid::Uuid;

use super::{ClockRequest, DuelResult, MatchView, Player, Status, TimeControl};
use crate::rules::{GameRequest, Kind, Size};
use crate::solver::Mistake;

fields! {
    pub struct Host {
        /// Only its `kind`.
        pub game: GameRequest,
        pub format: Format,
        /// Of each leg.
        pub clock: ClockRequest,
        /// An arena's length, from 20,000 to 43,200,000.
        pub duration_ms: Option<Size>,
        /// How often each pair meets in a round robin, from 1 to 20; 1 if left out.
        pub meetings: Option<Size>,
        /// Up to 60 characters.
        pub title: Option<String>,
        /// As in `create`.
        pub difficulty: Option<Size>,
        /// Keeps it and its matches out of every public list.
        pub private: Option<bool>,
        /// Only accounts may then enter.
        pub rated: Option<bool>,
        /// Lets engines enter.
        pub engines: Option<bool>,
        /// When it begins by itself, in milliseconds since 1970, up to 30 days ahead.
        pub starts_at: Option<Size>,
        /// The id of a class that the host teaches. It is then private and has no code, and only
        /// the pupils may enter, under their names in the class.
        pub class: Option<Uuid>,
        /// Makes a round robin of engines a league: both legs have the same start, and so has
        /// every pair's first meeting, every second one, and so on.
        pub seed: Option<u32>,
        /// As in `create`.
        pub key: Option<String>,
    }

    pub struct Begin {
        /// An id or a code.
        pub tournament: String,
        /// In a league: each entrant's score, from 0 to 100, by their id. It ranks before points.
        pub exams: Option<BTreeMap<Uuid, u8>>,
    }

    pub struct AboutTournament {
        /// An id or a code.
        pub tournament: String,
    }

    pub struct Follow {
        /// An id or a code.
        pub tournament: String,
        /// How many standings this socket is sent from now on, up to the default of 100.
        pub top: Option<u32>,
        /// Asks for `changes` in place of each later `tournament`.
        pub changes: Option<bool>,
    }

    pub struct Enter {
        /// An id or a code.
        pub tournament: String,
        /// The name to enter under, in place of the player's own.
        pub name: Option<String>,
        /// Not needed, since entering again changes nothing.
        pub key: Option<String>,
    }

    pub struct Remove {
        /// An id or a code.
        pub tournament: String,
        /// An id.
        pub player: String,
    }

    pub struct MyTournaments {
        /// The `next` of the page before.
        pub cursor: Option<String>,
    }
}

views! {
    /// What a list says of a tournament.
    pub struct TournamentSummary {
        #[serde(rename = "tournament")]
        pub id: Uuid,
        /// Six digits to join by. Null once it has finished, and for a class's.
        pub code: Option<String>,
        /// Whether it is a class's. Outside the class it has no `title`, and entrants are numbered.
        pub for_class: bool,
        /// The class whose pupils alone may enter. Null for anyone outside it, as is its code.
        pub class: Option<Uuid>,
        pub class_code: Option<String>,
        pub title: Option<String>,
        pub host: Player,
        pub format: Format,
        pub kind: Kind,
        pub difficulty: Option<u8>,
        pub clock: TimeControl,
        /// An arena's length.
        pub duration_ms: Option<i64>,
        /// How often each pair meets in a round robin.
        pub meetings: Option<u8>,
        pub private: bool,
        pub rated: bool,
        /// Whether engines may enter.
        pub engines: bool,
        /// Whether it is a league, in which an exam ranks before points.
        pub has_exam: bool,
        pub status: Status,
        /// Whether it finished without a result.
        pub cancelled: bool,
        pub entrants: u32,
        /// When it begins by itself, in milliseconds since 1970. Null if it waits for its host.
        pub starts_at: Option<i64>,
        pub began_at: Option<i64>,
        pub ended_at: Option<i64>,
    }

    pub struct TournamentView {
        #[serde(flatten)]
        pub summary: TournamentSummary,
        /// Grows with every change.
        pub seq: u32,
        /// Before a set start: how long until then, as of sending.
        pub starts_in_ms: Option<i64>,
        /// In an arena that is playing: its time left, as of sending. It stays at 0 while the last
        /// duels are played out.
        pub remaining_ms: Option<i64>,
        /// Whether that time is standing still, because the server cannot store moves.
        pub outage: bool,
        /// Whether new duels still begin.
        pub pairing: bool,
        /// Duels under way.
        pub playing: u32,
        /// In a round robin that has begun: the duels that have no result yet.
        pub duels_left: Option<u32>,
        /// The latest legs of up to six duels under way, the leaders' first.
        pub boards: Vec<Uuid>,
        /// At most 100, the best first. Before the start they are in order of entry.
        pub standings: Vec<Standing>,
        /// The `cursor` of the standings that follow, if there are more.
        pub next: Option<String>,
        /// On an entrant's socket, their own standing. Left out elsewhere.
        #[serde(skip_serializing_if = "Option::is_none")]
        #[cfg_attr(test, ts(optional))]
        pub you: Option<Standing>,
    }

    pub struct Standing {
        /// From 1, and the same for those who are level on every tie-break. It is 0 in the `you` of
        /// someone who has been removed.
        pub rank: u32,
        /// With the name that they entered under.
        pub player: Player,
        /// In a league: the score that ranks before points.
        #[serde(skip_serializing_if = "Option::is_none")]
        #[cfg_attr(test, ts(optional))]
        pub exam: Option<u8>,
        pub points: u32,
        /// Duels.
        pub won: u32,
        pub drawn: u32,
        pub lost: u32,
        /// A forfeited leg counts only if they had moved in it. With none, they get no podium.
        pub legs_played: u32,
        /// On the board, and not by forfeit.
        pub legs_won: u32,
        /// Moves that gave a won position away.
        pub thrown: u32,
        /// All their thinking time.
        pub time_ms: i64,
        pub state: Participation,
        #[serde(skip_serializing_if = "super::is_false")]
        #[cfg_attr(test, ts(as = "Option<bool>", optional), schemars(default))]
        pub engine: bool,
        /// The latest leg of their duel under way. Left out between duels.
        #[serde(rename = "match", skip_serializing_if = "Option::is_none")]
        #[cfg_attr(test, ts(optional))]
        pub leg: Option<Uuid>,
    }

    /// One page of a list of tournaments, the newest first.
    pub struct TournamentPage {
        pub tournaments: Vec<TournamentSummary>,
        /// The `cursor` of the following page, if there is one.
        pub next: Option<String>,
    }

    /// One page of a tournament's counted duels, the newest first.
    pub struct DuelPage {
        pub duels: Vec<CountedDuel>,
        /// The `cursor` of the following page, if there is one.
        pub next: Option<String>,
    }

    pub struct CountedDuel {
        #[serde(rename = "duel")]
        pub id: Uuid,
        pub players: [Player; 2],
        /// Empty for a duel that was forfeited before it began.
        pub legs: Vec<Uuid>,
        pub result: DuelResult,
        /// What each of `players` got for it.
        pub points: [u32; 2],
    }

    /// There are none until the tournament has finished.
    pub struct Highlights {
        pub highlights: Vec<Highlight>,
    }

    pub struct Highlight {
        #[serde(flatten)]
        pub occasion: Occasion,
        /// The leg to look at.
        #[serde(rename = "leg")]
        pub view: MatchView,
    }

    /// Later versions may add kinds.
    #[derive(Copy)]
    #[serde(tag = "kind", rename_all = "snake_case")]
    pub enum Occasion {
        /// The least thinking that won a leg on the board.
        FastestWin { time_ms: i64 },
        /// The duel that was decided by the least time. The leg is its second.
        ClosestDuel { gap_ms: i64 },
        /// The mistake that most `players` made in positions that play alike. In this leg it came
        /// after `ply` moves.
        Trap { ply: u32, mistake: Mistake, players: u32 },
    }
}

/// `arena` runs for a set time, and `round_robin` until everyone has met everyone.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS, schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Format {
    Arena,
    RoundRobin,
}

/// Later versions may add states.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize)]
#[cfg_attr(test, derive(ts_rs::TS, schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Participation {
    #[default]
    Active,
    /// Withdrew from an arena, and may enter again.
    Paused,
    /// Missed or left a duel in an arena, and is paused until they enter or follow again.
    Away,
    /// Withdrew or stayed away from a round robin, and forfeited the rest.
    Left,
    Removed,
}
