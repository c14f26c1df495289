//! Players: guests and accounts, their names, their sockets and what they may say.

mod accounts;
mod chat;
mod limits;
mod online;
pub mod password;
mod profiles;
mod retention;
pub mod text;

pub use accounts::Accounts;
pub use chat::Chat;
pub use online::{Greeting, Online};
pub use profiles::{Profiles, find_player};
pub use retention::Retention;
