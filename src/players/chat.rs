//! Whether a player may say something. The match's task then sends it to its readers.

use std::time::Duration;

use sha2::{Digest, Sha256};
use uuid::Uuid;

use super::text;
use crate::catalogue::say;
use crate::matches::Line;
use crate::node::{Caller, Limiter, Rate, Rule};
use crate::protocol::{Code, Problem, Say};
use crate::store::new_id;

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
    pub fn check(&self, who: &Caller, request: &Say) -> Result<Line, Problem> {
        if !self.allowed {
            return Err(Problem::new(Code::ChatOff, say!("error.chat_off")));
        }
        if who.identity.muted {
            return Err(Problem::new(Code::Muted, say!("error.muted")));
        }
        let player = who.id();
        let said = text::chat(&request.text)?;
        self.lines.check(player)?;
        let id = request.key.as_ref().map_or_else(new_id, |key| {
            let digest = Sha256::new()
                .chain_update(player)
                .chain_update(&request.id)
                .chain_update(key)
                .finalize();
            uuid::Builder::from_random_bytes(std::array::from_fn(|place| digest[place])).into_uuid()
        });
        Ok(Line { id, text: said.into() })
    }
}
