//! The bridge: it plays on a server with an engine's moves.

mod conversation;
mod login;
mod match_copy;
mod play;

use std::path::PathBuf;
use std::time::Duration;

use anyhow::Context;
use serde_json::{Value, json};
use tokio::time::timeout;

use self::conversation::Conversation;
use self::login::Login;
use self::match_copy::MatchCopy;
use super::{MatchResult, ServerUrl};
use crate::programs::Program;
use crate::programs::engine::{Engine, Fault};
use crate::referee::TimeControl;
use crate::rules::{Game, Kind, Seat};
use crate::solver::Level;

/// How long a resignation may hold up the exit.
const PARTING: Duration = Duration::from_secs(5);

pub struct Settings {
    pub server: ServerUrl,
    pub engine: Program,
    pub plan: Plan,
    pub name: Option<String>,
    /// Where to keep the player's secret, so as to be the same player next time.
    pub token_file: Option<PathBuf>,
    /// The longest that the engine may think. By default it also has the time on its clock.
    pub timeout: Option<Duration>,
    /// How long to keep trying a server that has gone away.
    pub patience: Duration,
}

/// Which matches to play.
pub enum Plan {
    Join { id: String },
    Create { invitation: Invitation, matches: u64 },
}

/// What the bridge asks of a match that it creates. The server chooses what is left out.
pub struct Invitation {
    pub kind: Kind,
    pub start: Option<Game>,
    pub against: Option<Level>,
    pub seat: Option<Seat>,
    pub clock: Option<TimeControl>,
    pub private: bool,
}

/// What the bridge has to tell as it plays.
pub enum Update<'a> {
    /// Matches are counted from 1.
    Began {
        number: u64,
        link: String,
    },
    Ended {
        seat: Seat,
        opponent: &'a str,
        result: &'a MatchResult,
    },
    Note(String),
}

pub type Observer<'a> = &'a dyn Fn(Update);

/// Why play stopped early.
#[derive(Debug, thiserror::Error)]
pub enum Halt {
    #[error(transparent)]
    Engine(#[from] Fault),
    #[error(transparent)]
    Other(#[from] anyhow::Error),
}

pub struct Bridge<'a> {
    settings: &'a Settings,
    observer: Observer<'a>,
    engine: Engine,
    conversation: Conversation<'a>,
    /// The match in hand, until its result has been told.
    copy: Option<MatchCopy>,
}

impl<'a> Bridge<'a> {
    /// Starts the engine before a seat is taken, so that a misspelt command wastes nobody's match.
    pub fn start(settings: &'a Settings, observer: Observer<'a>) -> Result<Self, Halt> {
        let Settings { server, name, token_file, patience, .. } = settings;
        let login = Login::load(name.clone(), token_file.as_deref())?;
        let conversation = Conversation::new(server.clone(), login, *patience, observer);
        let engine = Engine::start(&settings.engine)?;
        Ok(Bridge { settings, observer, engine, conversation, copy: None })
    }

    /// Plays every match of the plan. However this ends, even cancelled, [`Bridge::leave`] is next.
    pub async fn play(&mut self) -> Result<(), Halt> {
        let Bridge { settings, observer, engine, conversation, .. } = self;
        conversation.open().await?;
        for number in 1..=settings.plan.matches() {
            let request = settings.plan.request();
            let whole = conversation.ask(&request).await.context("cannot start the match")?;
            let copy = self.copy.insert(MatchCopy::new(whole)?);
            observer(Update::Began { number, link: settings.server.link_to(&copy.id) });
            if copy.is_waiting() {
                conversation.note("waiting for an opponent, who can use that link".into());
            }
            play::to_the_end(copy, conversation, engine, settings).await?;
            tell_result(copy, observer);
            let unwatch = copy.request("unwatch");
            self.copy = None;
            // So that the opponent does not wait for a rematch. A lost socket has the same effect.
            let _ = conversation.ask_once(&unwatch).await;
        }
        Ok(())
    }

    /// Stops the engine, and resigns the match in hand so that no opponent is left waiting.
    pub async fn leave(self) {
        let Bridge { observer, engine, mut conversation, copy, .. } = self;
        let parting = async {
            if let Some(mut copy) = copy {
                let _ = timeout(PARTING, play::resign(&mut copy, &mut conversation)).await;
                tell_result(&copy, observer);
            }
            conversation.close().await;
        };
        tokio::join!(engine.stop(), parting);
    }
}

fn tell_result(copy: &MatchCopy, observer: Observer) {
    let opponent = copy.opponent.as_deref().unwrap_or_default();
    observer(match &copy.result {
        Some(result) => Update::Ended { seat: copy.seat, opponent, result },
        None => Update::Note("could not resign, so the match goes on".into()),
    });
}

impl Plan {
    fn matches(&self) -> u64 {
        match *self {
            Plan::Join { .. } => 1,
            Plan::Create { matches, .. } => matches,
        }
    }

    /// The request that begins the next match.
    fn request(&self) -> Value {
        match self {
            Plan::Join { id } => json!({"type": "join", "match": id}),
            Plan::Create { invitation, .. } => {
                let Invitation { kind, start, against, seat, clock, private } = invitation;
                json!({
                    "type": "create",
                    "game": start.map_or_else(|| json!({"kind": kind}), |game| json!(game)),
                    "bot": against,
                    "seat": seat,
                    "clock": clock,
                    "private": private,
                    // With a key, a `create` that is sent again cannot make a second match.
                    "key": hex::encode(rand::random::<[u8; 16]>()),
                })
            }
        }
    }
}
