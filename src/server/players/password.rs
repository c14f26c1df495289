//! Argon2, kept off the threads that run matches.

use argon2::Argon2;
use argon2::password_hash::phc::PasswordHash;
use argon2::password_hash::{PasswordHasher, PasswordVerifier};
use unicode_normalization::UnicodeNormalization;

use crate::catalogue::say;
use crate::server::node::Workers;
use crate::server::protocol::{Code, Problem};

pub fn check(password: &str) -> Result<(), Problem> {
    if (8..=128).contains(&password.chars().count()) {
        return Ok(());
    }
    Err(Problem::new(Code::BadPassword, say!("error.bad_password")))
}

/// Slow, and takes 19 MiB.
pub fn hash(password: &str) -> String {
    let hash = Argon2::default().hash_password(normalised(password).as_bytes());
    hash.expect("the default parameters are valid").to_string()
}

fn verify(password: &str, hash: &str) -> bool {
    let matches = |hash| Argon2::default().verify_password(normalised(password).as_bytes(), &hash);
    PasswordHash::new(hash).is_ok_and(|hash: PasswordHash| matches(hash).is_ok())
}

/// Keyboards differ in how they encode the same accented letter.
fn normalised(password: &str) -> String {
    password.nfkc().collect()
}

pub(super) struct Passwords(Workers);

impl Default for Passwords {
    fn default() -> Self {
        Self(Workers::new("password_queue", 2))
    }
}

impl Passwords {
    pub async fn hash(&self, password: String) -> Result<String, Problem> {
        self.0.run(move || hash(&password)).await
    }

    pub async fn verify(&self, password: String, hash: String) -> Result<bool, Problem> {
        self.0.run(move || verify(&password, &hash)).await
    }
}
