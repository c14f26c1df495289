//! Players: guests and accounts, their names, their sockets, their inboxes, their progress, what
//! they may say, and their moderation.

mod accounts;
mod activity;
mod chat;
mod conduct;
mod inbox;
mod limits;
pub mod moderation;
pub mod names;
mod online;
pub mod password;
mod profiles;
pub mod progress;
mod redactions;
mod retention;
pub mod text;

pub use accounts::Accounts;
pub use activity::Activity;
pub use chat::Chat;
pub use conduct::Conduct;
pub use inbox::Inbox;
pub use online::{Greeting, Online};
pub use profiles::{Profiles, find_player};
pub use redactions::Redactions;
pub use retention::Retention;
