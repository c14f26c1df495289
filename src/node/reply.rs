//! Each request is answered exactly once.

use std::sync::Arc;

use tokio::time::Instant;
use uuid::Uuid;

use super::Client;
use crate::protocol::{Message, Problem, Ref, Text};

/// Replies are queued whatever their size, so a request for a long one counts as this many.
const LONG_ANSWER: u32 = 16;

/// The duty to answer one request. Dropped unanswered, as by a panic, it says `unavailable`.
pub struct Reply {
    pub client: Arc<Client>,
    /// The match that the request named.
    pub about: Option<Uuid>,
    pub received: Instant,
    reference: Option<Ref>,
    weight: u32,
    answered: bool,
}

impl Reply {
    pub fn new(client: Arc<Client>, reference: Option<Ref>) -> Self {
        client.owe(1);
        Self {
            client,
            about: None,
            received: Instant::now(),
            reference,
            weight: 1,
            answered: false,
        }
    }

    pub fn expect_long_answer(&mut self) {
        self.client.owe(LONG_ANSWER - self.weight);
        self.weight = LONG_ANSWER;
    }

    pub fn send(mut self, answer: Result<Text, Problem>) {
        self.answer(answer);
    }

    pub fn with(self, answer: Result<Message, Problem>) {
        self.send(answer.map(|message| message.encode()));
    }

    fn answer(&mut self, answer: Result<Text, Problem>) {
        self.answered = true;
        let text = answer.unwrap_or_else(|problem| {
            self.client.metrics.refused(problem.code);
            let problem = self.client.address.explain(problem);
            Message::Error(Problem { match_id: self.about, ..problem }).encode()
        });
        let text = match &self.reference {
            Some(reference) => reference.mark(&text),
            None => text,
        };
        self.client.answer(self.weight, text);
    }
}

impl Drop for Reply {
    fn drop(&mut self) {
        if !self.answered {
            self.answer(Err(Problem::unavailable()));
        }
    }
}
