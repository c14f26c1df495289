//! One socket. It has one request out at a time, and checks every state that it hears.

use std::pin::pin;
use std::rc::Rc;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::Value;
use tokio::time::sleep;

use super::LoadTest;
use super::check::{KnownMatch, Replay, Shown};
use crate::rules::{Game, Move, Seat};
use crate::server::protocol::TimeControl;
use crate::solver::Level;
use crate::text::printable;
use crate::tools::remote::incoming::ServerError;
use crate::tools::remote::link::{Link, LinkError};

#[derive(Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Outgoing<'a> {
    Hello,
    Inbox {
        changes: bool,
    },
    Redactions,
    Dismiss {
        id: &'a str,
    },
    Create {
        game: Game,
        seat: Seat,
        bot: Option<Level>,
        clock: Option<TimeControl>,
        private: bool,
    },
    Join {
        #[serde(rename = "match")]
        id: &'a str,
    },
    Watch {
        #[serde(rename = "match")]
        id: &'a str,
    },
    Move {
        #[serde(rename = "match")]
        id: &'a str,
        ply: usize,
        #[serde(rename = "move")]
        made: Move,
    },
    Resign {
        #[serde(rename = "match")]
        id: &'a str,
    },
    Rematch {
        #[serde(rename = "match")]
        id: &'a str,
    },
    Unwatch {
        #[serde(rename = "match")]
        id: &'a str,
    },
    Seek {
        game: Value,
        clock: TimeControl,
    },
    Lobby,
    Host {
        game: Value,
        format: &'a str,
        duration_ms: u64,
        difficulty: u8,
        clock: TimeControl,
        private: bool,
    },
    Enter {
        tournament: &'a str,
    },
    Begin {
        tournament: &'a str,
    },
    CallOff {
        tournament: &'a str,
    },
}

/// The `ref` of a request whose answer is not awaited.
const ASIDE: u8 = 1;

#[derive(Serialize)]
struct Marked<'a> {
    #[serde(rename = "ref")]
    reference: u8,
    #[serde(flatten)]
    request: &'a Outgoing<'a>,
}

#[derive(Deserialize)]
struct Heading<'a> {
    r#type: &'a str,
    #[serde(rename = "ref")]
    reference: Option<u8>,
    #[serde(rename = "match")]
    id: Option<&'a str>,
    code: Option<&'a str>,
}

/// Why a socket cannot go on.
#[derive(Debug, thiserror::Error)]
pub enum Failure {
    #[error("{0}")]
    Wrong(String),
    #[error("the server left it waiting")]
    Stalled,
    #[error("refused: {0}")]
    Refused(ServerError),
    #[error(transparent)]
    Link(#[from] LinkError),
}

pub struct VirtualUser {
    test: Rc<LoadTest>,
    link: Link,
    /// The match that it follows, or has asked to.
    replay: Option<Replay>,
    /// A leg that it has been sent to, and not yet been shown.
    paired: Option<String>,
    /// The code of the arena that it follows.
    pub code: Option<String>,
    unanswered: bool,
    /// Set when the last request was refused, and is worth sending again.
    retry_after: Option<Duration>,
}

impl VirtualUser {
    pub async fn connect(test: Rc<LoadTest>) -> Result<Self, Failure> {
        let link = Link::connect(&test.settings.server).await?;
        let (replay, paired, code, unanswered, retry_after) = Default::default();
        Ok(Self { test, link, replay, paired, code, unanswered, retry_after })
    }

    /// Arrives as the page does.
    pub async fn greet(&mut self) -> Result<(), Failure> {
        for request in [Outgoing::Hello, Outgoing::Inbox { changes: true }, Outgoing::Redactions] {
            self.ask(&request).await?;
        }
        Ok(())
    }

    pub async fn close(self) {
        self.link.close().await;
    }

    pub fn is_finished(&self) -> bool {
        self.replay.as_ref().is_none_or(Replay::is_finished)
    }

    pub fn is_on_turn(&self) -> bool {
        self.replay.as_ref().is_some_and(Replay::is_on_turn)
    }

    pub fn has_ended_duel(&self) -> bool {
        self.replay.as_ref().is_some_and(|replay| replay.ended_duel)
    }

    /// Whether a reply, or a move that someone has made, has yet to arrive.
    pub fn is_owed_something(&self) -> bool {
        self.unanswered || self.replay.as_ref().is_some_and(Replay::is_behind)
    }

    pub async fn create(
        &mut self,
        clock: Option<TimeControl>,
        against_bot: bool,
    ) -> Result<Rc<KnownMatch>, Failure> {
        let (game, seat) = (self.test.deal(), Seat::BOTH[rand::random_range(0..2)]);
        let bot = against_bot.then(|| Level::ALL[rand::random_range(0..Level::ALL.len())]);
        let known = Rc::new(KnownMatch::new(game, seat, against_bot, clock.is_some()));
        self.replay = Some(Replay::new(known.clone(), Some(seat)));
        let private = !self.test.settings.public;
        self.ask(&Outgoing::Create { game, seat, bot, clock, private }).await?;
        Ok(known)
    }

    /// Takes the free seat, or watches.
    pub async fn enter(&mut self, known: &Rc<KnownMatch>, seated: bool) -> Result<(), Failure> {
        self.replay = Some(Replay::new(known.clone(), seated.then(|| known.host.other())));
        let id = known.id();
        self.ask(&if seated { Outgoing::Join { id } } else { Outgoing::Watch { id } }).await
    }

    pub async fn next_pairing(&mut self) -> Result<String, Failure> {
        while self.paired.is_none() {
            self.hear().await?;
        }
        Ok(self.paired.clone().unwrap_or_default())
    }

    pub async fn join_leg(&mut self, id: &str) -> Result<(), Failure> {
        self.replay = None;
        self.ask(&Outgoing::Join { id }).await
    }

    /// Makes a move, if it is still this socket's turn.
    pub async fn play(&mut self) -> Result<(), Failure> {
        while let Some(replay) = self.replay.as_ref().filter(|replay| replay.is_on_turn()) {
            let (known, (ply, made)) = (replay.known.clone(), replay.propose());
            if self.attempt(&Outgoing::Move { id: known.id(), ply, made }).await? {
                break;
            }
        }
        Ok(())
    }

    pub async fn resign(&mut self) -> Result<(), Failure> {
        let Some(replay) = self.replay.as_ref().filter(|replay| replay.is_open()) else {
            return Ok(());
        };
        let known = replay.known.clone();
        known.resigned.set(true);
        self.ask(&Outgoing::Resign { id: known.id() }).await
    }

    /// Sends a request until the server takes it.
    pub async fn ask(&mut self, request: &Outgoing<'_>) -> Result<(), Failure> {
        while !self.attempt(request).await? {}
        Ok(())
    }

    /// Returns false when it is time to try again.
    async fn attempt(&mut self, request: &Outgoing<'_>) -> Result<bool, Failure> {
        self.unanswered = true;
        self.link.send(&Marked { reference: 0, request }).await?;
        while self.unanswered {
            self.hear().await?;
        }
        let Some(wait) = self.retry_after.take() else { return Ok(true) };
        // Sockets that were refused together should not return together.
        self.meanwhile(sleep(wait.mul_f64(rand::random_range(1.0..2.0)))).await?;
        Ok(false)
    }

    /// Keeps listening while something else is awaited.
    pub async fn meanwhile<T>(&mut self, other: impl Future<Output = T>) -> Result<T, Failure> {
        let mut other = pin!(other);
        loop {
            tokio::select! {
                outcome = &mut other => return Ok(outcome),
                heard = self.hear() => heard?,
            }
        }
    }

    /// Takes in one message. Nothing is lost if the wait is cancelled.
    pub async fn hear(&mut self) -> Result<(), Failure> {
        let text = self.link.receive_text().await?;
        let started = self.take_in(&text).map_err(|failure| match failure {
            Failure::Wrong(fault) => {
                Failure::Wrong(printable(&format!("{fault}, in {:.1000}", text.as_str())))
            }
            other => other,
        })?;
        if let Some(id) = started {
            self.link
                .send(&Marked { reference: ASIDE, request: &Outgoing::Dismiss { id } })
                .await?;
        }
        Ok(())
    }

    /// Returns the id of an item that says a match has begun, which the page would dismiss.
    fn take_in<'a>(&mut self, text: &'a str) -> Result<Option<&'a str>, Failure> {
        match read::<Heading>(text)? {
            Heading { reference: Some(ASIDE), .. } => Ok(None),
            Heading { r#type: "changes", .. } => {
                Ok(text.split('"').find(|own| own.starts_with("started.")))
            }
            heading => self.check(heading, text).map(|()| None),
        }
    }

    fn check(&mut self, heading: Heading, text: &str) -> Result<(), Failure> {
        self.unanswered &= heading.reference.is_none();
        match heading.r#type {
            "match" | "state" => {
                let shown: Shown = read(text)?;
                if self.paired.take_if(|id| id == shown.id).is_some() {
                    self.replay =
                        self.test.arena.leg(&shown).map(|leg| Replay::new(leg, shown.you));
                }
                let replay = self.replay.as_mut();
                let replay = replay.ok_or(Failure::Wrong("the socket follows no match".into()))?;
                replay.check(shown, &mut self.test.tally.borrow_mut()).map_err(Failure::Wrong)
            }
            "paired" => {
                self.paired = heading.id.map(String::from);
                Ok(())
            }
            "tournament" => {
                self.code = heading.code.map(String::from);
                let mut tally = self.test.tally.borrow_mut();
                tally.tournament_bytes += text.len() as u64 * u64::from(tally.window.is_open());
                Ok(())
            }
            "error" => self.accept_refusal(read(text)?, heading.reference.is_some()),
            _ => Ok(()),
        }
    }

    fn accept_refusal(&mut self, refusal: ServerError, is_reply: bool) -> Result<(), Failure> {
        self.test.tally.borrow_mut().refusals.add(&refusal.code);
        if let Some(replay) = self.replay.as_ref().filter(|replay| replay.is_on_turn()) {
            replay.known.move_in_flight.set(false);
        }
        self.retry_after = refusal.retry_after();
        match refusal.code.as_str() {
            "illegal_move" | "not_your_turn" | "not_started" | "not_seated" => {
                Err(Failure::Wrong("a fair request was refused".into()))
            }
            // A move can meet the clock, and a repeated one can meet itself.
            "match_over" | "stale_ply" => Ok(()),
            _ if is_reply && self.retry_after.is_some() => Ok(()),
            _ => Err(Failure::Refused(refusal)),
        }
    }
}

fn read<'a, T: Deserialize<'a>>(text: &'a str) -> Result<T, Failure> {
    serde_json::from_str(text).map_err(|cause| Failure::Wrong(format!("unreadable: {cause}")))
}
