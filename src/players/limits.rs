//! How fast guests may be made, details changed and passwords tried.

use std::time::Duration;

use uuid::Uuid;

use crate::catalogue::say;
use crate::node::{Address, Limiter, Rate, Rule};
use crate::protocol::Problem;

pub struct AccountLimits {
    pub guests: Rate<Address>,
    pub changes: Rate<Uuid>,
    pub passwords: Rate<Address>,
    guesses: Rate<(Uuid, Address)>,
    all_guesses: Rate<Uuid>,
}

impl AccountLimits {
    pub fn new(limiter: &Limiter) -> Self {
        Self {
            guests: limiter.rate(Rule {
                name: "guests_per_address",
                burst: 300,
                period: Duration::from_secs(2),
                reason: || say!("limit.guests_per_address"),
            }),
            changes: limiter.rate(Rule {
                name: "changes_per_player",
                burst: 20,
                period: Duration::from_secs(10),
                reason: || say!("limit.changes_per_player"),
            }),
            passwords: limiter.rate(Rule {
                name: "passwords_per_address",
                burst: 300,
                period: Duration::from_secs(1),
                reason: || say!("limit.passwords_per_address"),
            }),
            guesses: limiter.rate(Rule {
                name: "attempts_per_account_and_address",
                burst: 10,
                period: Duration::from_secs(60),
                reason: || say!("limit.attempts_per_account"),
            }),
            all_guesses: limiter.rate(Rule {
                name: "attempts_per_account",
                burst: 100,
                period: Duration::from_secs(10),
                reason: || say!("limit.attempts_per_account"),
            }),
        }
    }

    /// One address cannot use up the attempts that the account's owner has elsewhere.
    pub fn guess(&self, account: Uuid, address: Address) -> Result<(), Problem> {
        self.guesses.check((account, address))?;
        self.all_guesses.check(account)
    }
}
