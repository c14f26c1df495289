//! Each request is answered exactly once.

use std::sync::Arc;

use tokio::time::Instant;
use uuid::Uuid;

use super::{Client, Limit, Outgoing};
use crate::server::protocol::{Code, Message, Problem, Ref, Text};

/// Replies are queued whatever their size, so a request for a long one counts as this many.
const LONG_ANSWER: u32 = 16;

/// The duty to answer one request. Dropped unanswered, as by a panic, it says `unavailable`.
pub struct Reply {
    pub client: Arc<Client>,
    /// The match that the request named.
    pub about: Option<Uuid>,
    pub received: Instant,
    /// What the request has been charged, and gets back if it comes to nothing.
    pub refundable: &'static [&'static Limit],
    reference: Option<Ref>,
    weight: u32,
    answered: bool,
}

impl Reply {
    pub fn new(client: Arc<Client>, reference: Option<Ref>) -> Self {
        client.owe(1);
        let received = Instant::now();
        Self {
            client,
            about: None,
            received,
            refundable: &[],
            reference,
            weight: 1,
            answered: false,
        }
    }

    /// For following something that came with another request. Nothing is sent.
    pub fn silent(client: Arc<Client>) -> Self {
        let received = Instant::now();
        Self {
            client,
            about: None,
            received,
            refundable: &[],
            reference: None,
            weight: 0,
            answered: true,
        }
    }

    pub fn expect_long_answer(&mut self) {
        self.client.owe(LONG_ANSWER - self.weight);
        self.weight = LONG_ANSWER;
    }

    pub fn send(self, answer: Result<Text, Problem>) {
        self.send_outgoing(answer.map(Outgoing::from));
    }

    pub fn send_outgoing(mut self, answer: Result<Outgoing, Problem>) {
        self.answer(answer);
    }

    pub fn with(self, answer: Result<Message, Problem>) {
        self.send(answer.map(|message| message.encode()));
    }

    fn answer(&mut self, answer: Result<Outgoing, Problem>) {
        if std::mem::replace(&mut self.answered, true) {
            return;
        }
        let payer = &self.client.payer;
        let mut message = answer.unwrap_or_else(|problem| {
            // These tell the asker something that must not be free to find out.
            if !matches!(problem.code, Code::WrongPassword | Code::NameTaken | Code::Banned) {
                self.refundable.iter().for_each(|limit| payer.refund(limit));
            }
            self.client.metrics.refused(problem.code);
            Message::Error(Problem { match_id: self.about, ..payer.address.explain(problem) })
                .encode()
                .into()
        });
        if let Some(reference) = &self.reference {
            message = message.with("ref", reference.json());
        }
        payer.answered(message.text.len());
        self.client.answer(self.weight, message);
    }
}

impl Drop for Reply {
    fn drop(&mut self) {
        if !self.answered {
            self.answer(Err(Problem::unavailable()));
        }
    }
}
