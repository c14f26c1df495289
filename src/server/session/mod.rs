//! One socket's conversation: its limits, and then each request to its service. It takes requests
//! as text and knows nothing of HTTP or WebSocket frames.

mod costs;
mod dispatch;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use futures_util::future::BoxFuture;

use crate::server::matches::Mail;
use crate::server::node::limits::{REQUESTS, SOCKET_REQUESTS};
use crate::server::node::{Bucket, Client, CloseReason, Payer, Reply};
use crate::server::protocol::{Problem, Request, match_named};
use crate::server::wiring::Services;

/// A socket is closed when it has been refused this many more times than it has been served.
const MAX_STRIKES: u32 = 1_000;

/// A request that has to finish before the socket's next one begins.
pub type Work = BoxFuture<'static, ()>;

pub struct Session {
    services: Arc<Services>,
    client: Arc<Client>,
    rate: Bucket,
    strikes: u32,
    is_greeting: bool,
}

impl Session {
    pub fn new(services: Arc<Services>, payer: Arc<Payer>) -> Self {
        let client = Client::new(payer, services.node.metrics.clone());
        Self { services, client, rate: Bucket::default(), strikes: 0, is_greeting: false }
    }

    pub fn client(&self) -> &Arc<Client> {
        &self.client
    }

    /// Answers a frame, or starts to.
    pub fn receive(&mut self, frame: &str) -> Option<Work> {
        let (reference, request) = Request::parse(frame);
        let mut reply = Reply::new(self.client.clone(), reference);
        self.is_greeting = matches!(request, Ok(Request::Hello(_)));
        let request = self.count_frame().and(request);
        match request.and_then(|own| costs::pay(&self.client.payer, &own, &mut reply).map(|()| own))
        {
            Ok(request) => self.dispatch(request, frame, reply),
            Err(problem) => self.refuse(frame, reply, problem),
        }
    }

    /// Whether a frame may be answered while an earlier request is at work and others are `held`
    /// behind it. A ping must show that the link is alive. A move is on the clock, and so is
    /// whatever it must follow.
    pub fn may_overtake<'a>(frame: &str, mut held: impl Iterator<Item = &'a str>) -> bool {
        match Request::parse(frame).1 {
            Ok(Request::Ping(_)) => true,
            Ok(Request::Move(_) | Request::Watch(_) | Request::ChatHistory(_)) => {
                let id = match_named(frame);
                held.all(|earlier| match_named(earlier) != id)
            }
            _ => false,
        }
    }

    /// Whether the last request was `hello`, which nothing overtakes.
    pub fn is_greeting(&self) -> bool {
        self.is_greeting
    }

    /// Answers a frame that is not a request at all.
    pub fn reject(&mut self, problem: Problem) {
        let problem = self.count_frame().err().unwrap_or(problem);
        Reply::new(self.client.clone(), None).send(Err(problem));
    }

    /// Counts a frame of any kind against the rate limits.
    pub fn count_frame(&mut self) -> Result<(), Problem> {
        let own = self.services.node.budget.spend_from(&mut self.rate, &SOCKET_REQUESTS);
        // Only its own excess: a neighbour's flood must not get this socket closed.
        self.strikes = if own.is_ok() { self.strikes.saturating_sub(1) } else { self.strikes + 1 };
        if self.strikes > MAX_STRIKES {
            self.client.dismiss(CloseReason::Flooding);
        }
        own.and_then(|()| self.client.payer.spend(&REQUESTS, 1.0))
    }

    /// Asks for the news that was skipped, now that the socket is reading again.
    pub fn catch_up(&self) {
        self.client.catch_up();
        for id in self.client.take_missed() {
            self.services.matches.directory.deliver(id, Mail::CatchUp(self.client.clone()));
        }
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        let Self { services, client, .. } = self;
        for id in client.depart() {
            services.matches.directory.deliver(id, Mail::Leave(client.clone()));
        }
        services.online.remove(client);
        services.lobby.source.residents.leave(client);
        services.seeks.note_departure();
    }
}
