//! What the nodes that have a match in memory tell each other about it.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use uuid::Uuid;

use crate::rules::Seat;
use crate::server::node::Name;

#[derive(Serialize, Deserialize)]
pub enum News {
    /// The log has reached this `seq`.
    Seq(u32),
    Presence,
    Chat(Box<Said>),
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Said {
    pub line: Uuid,
    pub player: Uuid,
    pub name: Name,
    pub account: bool,
    pub seat: Option<Seat>,
    pub text: Arc<str>,
}
