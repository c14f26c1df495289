//! What travels between clients and the server. The client's type declarations and the JSON
//! Schema are generated from these types, comments included.

/// Gives each type what a reply needs.
macro_rules! views {
    ($($item:item)*) => {$(
        #[derive(Clone, Debug, PartialEq, serde::Serialize)]
        #[cfg_attr(test, derive(ts_rs::TS, schemars::JsonSchema))]
        $item
    )*};
}

/// Gives each type what a request needs.
macro_rules! fields {
    ($($item:item)*) => {$(
        #[derive(serde::Deserialize)]
        #[cfg_attr(test, derive(ts_rs::TS, schemars::JsonSchema))]
        #[cfg_attr(test, ts(optional_fields = nullable), schemars(inline))]
        #[serde(deny_unknown_fields)]
        $item
    )*};
}

mod changes;
mod class;
mod duel;
mod error;
mod exercise;
#[cfg(test)]
mod generate;
mod http;
mod inbox;
mod lobby;
mod marks;
mod message;
mod moderation;
mod parse;
mod progress;
mod question;
mod report;
mod request;
mod terms;
mod tournament;
mod view;

pub use changes::*;
pub use class::*;
pub use duel::*;
pub use error::{Code, Problem};
pub use exercise::*;
pub use http::*;
pub use inbox::*;
pub use lobby::*;
pub use marks::*;
pub use message::*;
pub use moderation::*;
pub use parse::*;
pub use progress::*;
pub use question::*;
pub use report::*;
pub use request::*;
pub use terms::*;
pub use tournament::*;
pub use view::*;

/// The number in `welcome`. Additions do not change it.
pub const VERSION: u32 = 1;

/// The largest WebSocket message or HTTP body, in bytes. It holds the longest match's moves.
pub const MAX_MESSAGE_BYTES: usize = 64 * 1024;

/// How deeply a request's arrays and objects may nest.
pub const MAX_NESTING: usize = 8;

/// A serialised message. Clones share the bytes, so a broadcast is serialised once.
pub type Text = tokio_tungstenite::tungstenite::Utf8Bytes;

fn is_false(flag: &bool) -> bool {
    !flag
}
