//! An arena's host, and its entrants, who play each leg that they are sent to.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::convert::Infallible;
use std::rc::{Rc, Weak};
use std::time::Duration;

use serde_json::json;
use tokio::sync::SetOnce;
use tokio::time::{Instant, sleep};

use super::LoadTest;
use super::check::{KnownMatch, Shown};
use super::lasting::play_out;
use super::tally::Hop;
use super::user::{Failure, Outgoing, VirtualUser};
use crate::server::protocol::TimeControl;

const CLOCK: TimeControl = TimeControl { initial_ms: 60_000, increment_ms: 2_000 };
/// The longest that an arena can be. Its host calls it off when the run is over.
const DURATION_MS: u64 = 12 * 3_600_000;

#[derive(Default)]
pub struct Arena {
    code: SetOnce<String>,
    began: Cell<Option<Instant>>,
    /// Legs that only one of their players has joined.
    half_joined: RefCell<HashMap<String, Weak<KnownMatch>>>,
}

impl Arena {
    /// The server deals a leg, so it is known from what the first to join it is shown.
    pub fn leg(&self, shown: &Shown) -> Option<Rc<KnownMatch>> {
        let mut half_joined = self.half_joined.borrow_mut();
        half_joined.remove(shown.id).and_then(|known| known.upgrade()).or_else(|| {
            let known = Rc::new(KnownMatch::dealt(shown)?);
            half_joined.insert(shown.id.into(), Rc::downgrade(&known));
            Some(known)
        })
    }
}

pub async fn host(test: &LoadTest, user: &mut VirtualUser) -> Result<Infallible, Failure> {
    let (settings, arena) = (&test.settings, &test.arena);
    let hosting = Outgoing::Host {
        game: json!({"kind": test.deal().kind()}),
        format: "arena",
        duration_ms: DURATION_MS,
        difficulty: 2,
        clock: settings.clock.unwrap_or(CLOCK),
        private: !settings.public,
    };
    user.ask(&hosting).await?;
    let tournament = user.code.clone().ok_or(Failure::Wrong("the arena has no code".into()))?;
    arena.code.set(tournament.clone()).expect("there is one host");
    // The whole field is free at once, which is the hardest moment and so is measured.
    while !test.tally.borrow().window.is_open() {
        user.meanwhile(sleep(Duration::from_millis(20))).await?;
    }
    arena.began.set(Some(Instant::now()));
    user.ask(&Outgoing::Begin { tournament: &tournament }).await?;
    loop {
        user.hear().await?;
    }
}

/// Times a free player's wait, even one that the end of the run cuts short.
struct Wait<'a> {
    test: &'a LoadTest,
    since: Instant,
}

impl Drop for Wait<'_> {
    fn drop(&mut self) {
        if let Some(began) = self.test.arena.began.get() {
            self.test.tally.borrow_mut().time(Hop::Pairing, self.since.max(began));
        }
    }
}

pub async fn compete(test: &LoadTest, user: &mut VirtualUser) -> Result<Infallible, Failure> {
    let tournament = user.meanwhile(test.arena.code.wait()).await?;
    user.ask(&Outgoing::Enter { tournament }).await?;
    let mut is_free = true;
    loop {
        let wait = is_free.then(|| Wait { test, since: Instant::now() });
        let id = user.next_pairing().await?;
        drop(wait);
        user.join_leg(&id).await?;
        play_out(test, user).await?;
        is_free = user.has_ended_duel();
        user.ask(&Outgoing::Unwatch { id: &id }).await?;
    }
}
