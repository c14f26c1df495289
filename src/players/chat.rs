//! Whether a player may say something. The match's task then sends it to its readers.

use std::sync::Arc;
use std::time::Duration;

use uuid::Uuid;

use super::text;
use crate::catalogue::say;
use crate::node::{Limiter, Rate, Rule};
use crate::protocol::{Code, Problem};

pub struct Chat {
    allowed: bool,
    lines: Rate<Uuid>,
}

impl Chat {
    pub fn new(allowed: bool, limiter: &Limiter) -> Self {
        let lines = limiter.rate(Rule {
            name: "chat_per_player",
            burst: 5,
            period: Duration::from_secs(2),
            reason: || say!("limit.chat_per_player"),
        });
        Self { allowed, lines }
    }

    /// Returns the line, tidied.
    pub fn check(&self, player: Uuid, said: &str) -> Result<Arc<str>, Problem> {
        if !self.allowed {
            return Err(Problem::new(Code::ChatOff, say!("error.chat_off")));
        }
        let said = text::chat(said)?;
        self.lines.check(player).map(|()| said.into())
    }
}
