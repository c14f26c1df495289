//! Every rate and allowance. They are sized so that a school of 1,000 behind one address meets none.

use super::{Limit, Per};
use crate::catalogue::say;

const DAY: f64 = 86_400.0;

/// `NAME: its name on the wire, whose it is, a burst of so many, then so many in so many seconds`.
macro_rules! limits {
    ($($(#[$doc:meta])* $limit:ident: $name:literal, $per:ident, $burst:expr, $count:literal in $seconds:expr, $reason:expr;)*) => {$(
        $(#[$doc])*
        pub const $limit: Limit = Limit {
            name: $name,
            per: Per::$per,
            burst: $burst as f64,
            seconds_each: $seconds as f64 / $count as f64,
            reason: || $reason,
        };
    )*};
}

limits! {
    SOCKET_REQUESTS: "requests_per_socket", User, 1_000, 200 in 1, say!("limit.requests_per_socket");
    REQUESTS: "requests_per_address", Address, 20_000, 5_000 in 1, say!("limit.requests_per_address");
    /// A call also pays for the time that it takes, and for the length of its answer.
    CALLS: "api_calls_per_address", Address, 10_000, 400 in 1, say!("limit.api_calls_per_address");
    GUESTS: "guests_per_address", Address, 2_000, 1 in 2, say!("limit.guests_per_address");
    OWN_MATCHES: "matches_per_player", User, 100, 1 in 1, say!("limit.matches_per_player");
    MATCHES: "matches_per_address", Address, 5_000, 100 in 1, say!("limit.matches_per_address");
    /// By who is challenged, since a pest can be a new guest each time.
    CHALLENGES: "challenges_per_opponent_and_address", Address, 60, 1 in 30, say!("limit.challenges_per_opponent_and_address");
    TOURNAMENTS: "tournaments_per_address", Address, 100, 1 in 60, say!("limit.tournaments_per_address");
    CLASSES: "classes_per_address", Address, 300, 1 in 20, say!("limit.classes_per_address");
    OWN_WRONG_CODES: "wrong_codes_per_player", User, 20, 1 in 30, say!("limit.wrong_codes");
    /// By the kind of code. With its reserves, the burst is 120.
    WRONG_CODES: "wrong_codes_per_address", Address, 60, 1 in 10, say!("limit.wrong_codes");
    CHAT: "chat_per_player", User, 5, 1 in 2, say!("limit.chat_per_player");
    OWN_REPORTS: "reports_per_player", User, 20, 1 in 60, say!("limit.reports");
    REPORTS: "reports_per_address", Address, 200, 1 in 60, say!("limit.reports");
    BLOCKS: "blocks_per_address", Address, 300, 1 in 5, say!("limit.block_changes");
    RENAMES: "changes_per_player", User, 20, 1 in 10, say!("limit.changes_per_player");
    PASSWORDS: "passwords_per_address", Address, 1_000, 1 in 1, say!("limit.passwords_per_address");
    /// By account. One address cannot use up the attempts that its owner has elsewhere.
    GUESSES: "attempts_per_account_and_address", WholeAddress, 10, 1 in 60, say!("limit.attempts_per_account");
    ALL_GUESSES: "attempts_per_account", Everyone, 100, 1 in 10, say!("limit.attempts_per_account");
    /// In bytes, charged as they are stored.
    OWN_STORAGE: "storage_per_player", User, 50e6, 50e6 in DAY, say!("limit.storage_per_player");
    STORAGE: "storage_per_address", Address, 400e6, 400e6 in DAY, say!("limit.storage_per_address");
    /// In the moves that matches could last beyond a dealt start's. A move is never refused, so
    /// this bounds what can be stored after the storage allowance is spent.
    OWN_LONG_MATCHES: "long_matches_per_player", User, 700e3, 700e3 in DAY, say!("limit.long_matches");
    LONG_MATCHES: "long_matches_per_address", Address, 2.8e6, 2.8e6 in DAY, say!("limit.long_matches");
}

/// How many an address may have open.
pub struct AtOnce {
    pub(super) name: &'static str,
    pub(super) most: u32,
}

pub const CONNECTIONS: AtOnce = AtOnce { name: "connections_per_address", most: 8_000 };
pub const SOCKETS: AtOnce = AtOnce { name: "sockets_per_address", most: 2_500 };

/// What is charged as one more call.
pub const SECONDS_PER_CALL: f64 = 0.002_5;
pub const BYTES_PER_CALL: f64 = 65_536.0;

/// Bytes that one address's connections may keep in memory, and bytes that may be unsent in all.
pub const HELD_PER_ADDRESS: usize = 48 << 20;
pub const UNSENT_IN_ALL: usize = 128 << 20;
