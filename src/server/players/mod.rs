//! Players: guests and accounts, their names, their blocks and their sockets.
//!
//! A socket holds what it checks most, such as its player's blocks and classes, so that it needs no
//! read for them. Whatever changes those publishes [`PLAYER`], and every node reads them again.

mod accounts;
mod hooks;
pub mod names;
mod online;
pub mod password;
mod store;
pub mod text;

pub use accounts::Accounts;
pub use hooks::{AllPlayerHooks, PlayerHooks};
pub use online::{Greeting, Online};
pub use store::{
    CheckedName, IDENTITY, MOST_BLOCKS, NAMES_LOCK, PlayerStore, SEEN_WITHIN, find_identity,
    forget_player, is_removed, set_password, shown_player, touch_player,
};

use crate::server::database::Topic;

/// A player's row, tokens, blocks or classes.
pub const PLAYER: Topic = Topic("player");
/// By its id: a class that its members are no longer in.
pub const CLASS_GONE: Topic = Topic("class_gone");
/// Within a node: a match whose follower has come into a class or left one.
pub const FOLLOWER_CHANGED: Topic = Topic("follower_changed");
