//! Reading the codes that people join by, and the limits on guessing them.

use std::sync::Arc;
use std::time::Duration;

use unicode_normalization::UnicodeNormalization;
use uuid::Uuid;

use super::limits::Attempts;
use super::{Address, Limiter, Rule};
use crate::catalogue::say;
use crate::protocol::Problem;
use crate::store::Store;

pub struct Codes {
    store: Arc<Store>,
    by_address: Attempts<Address>,
    /// Lower, so that one pupil's guessing does not shut out the class.
    by_player: Attempts<Uuid>,
}

impl Codes {
    pub fn new(store: Arc<Store>, limiter: &Limiter) -> Self {
        let rule = |name, burst, seconds| Rule {
            name,
            burst,
            period: Duration::from_secs(seconds),
            reason: || say!("limit.wrong_codes"),
        };
        Self {
            store,
            by_address: limiter.attempts(rule("wrong_codes_per_address", 120, 10)),
            by_player: limiter.attempts(rule("wrong_codes_per_player", 20, 30)),
        }
    }

    /// The id that `text` is, or is the code of. Only a wrong code counts against the limits, but
    /// past them a right one is refused too, or the refusal would tell which is which.
    pub async fn resolve(
        &self,
        text: &str,
        address: Address,
        player: Option<Uuid>,
    ) -> Result<Option<Uuid>, Problem> {
        if let Ok(id) = text.parse() {
            return Ok(Some(id));
        }
        self.look_up(text, address, player).await
    }

    /// For a code that is a secret, where an id must not do in its place.
    pub async fn look_up(
        &self,
        text: &str,
        address: Address,
        player: Option<Uuid>,
    ) -> Result<Option<Uuid>, Problem> {
        // A Chinese keyboard gives full-width letters and digits.
        let signs = text.nfkc().filter(|&c| !c.is_whitespace() && c != '-');
        let code: String = signs.take(9).map(|sign| sign.to_ascii_uppercase()).collect();
        if ![6, 8].contains(&code.len()) || !code.bytes().all(|byte| byte.is_ascii_alphanumeric()) {
            return Ok(None);
        }
        let own = player.map(|player| self.by_player.begin(player)).transpose()?;
        let shared = self.by_address.begin(address)?;
        let subject = self.store.subject_of(code).await?;
        if subject.is_none() {
            own.into_iter().for_each(|attempt| attempt.failed());
            shared.failed();
        }
        Ok(subject)
    }
}
