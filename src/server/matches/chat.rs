//! Whether a player may say something. The match's task then sends it to its readers.

use sha2::{Digest, Sha256};

use super::{Line, Matches};
use crate::catalogue::say;
use crate::server::database::new_id;
use crate::server::node::Caller;
use crate::server::players::text;
use crate::server::protocol::{Code, Problem, Say};

impl Matches {
    /// Returns the line, tidied.
    pub fn check_line(&self, who: &Caller, request: &Say) -> Result<Line, Problem> {
        if !self.allows_chat {
            return Err(Problem::new(Code::ChatOff, say!("error.chat_off")));
        }
        if who.identity.muted {
            return Err(Problem::new(Code::Muted, say!("error.muted")));
        }
        let player = who.id();
        let said = text::chat(&request.text)?;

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
