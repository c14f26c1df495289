//! Players: guests and accounts, their names, their sockets, their inboxes, their progress and what
//! they may say.

mod accounts;
mod chat;
mod inbox;
mod limits;
mod online;
pub mod password;
mod profiles;
pub mod progress;
mod retention;
pub mod text;

pub use accounts::Accounts;
pub use chat::Chat;
pub use inbox::Inbox;
pub use online::{Greeting, Online};
pub use profiles::{Profiles, find_player};
pub use retention::Retention;
