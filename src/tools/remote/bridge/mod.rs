//! The bridge: it plays on a server with an engine's moves.

mod conversation;
mod desk;
mod entrant;
mod host;
mod login;
mod match_copy;
mod play;
mod resident;
mod table;
mod thinker;

use std::cell::{Cell, RefCell};
use std::collections::HashSet;
use std::path::PathBuf;
use std::rc::Rc;
use std::time::Duration;

use serde_json::{Value, json};
use tokio_util::sync::CancellationToken;

use self::conversation::Conversation;
pub use self::host::{Host, Terms};
use self::login::Login;
use self::match_copy::MatchCopy;
use self::play::Manner;
use self::table::Table;
use self::thinker::Thinker;
use super::{MatchResult, ServerUrl, Standing};
use crate::rules::{Game, Kind, Move, Position, Seat};
use crate::server::protocol::TimeControl;
use crate::solver::Level;
use crate::tools::programs::Program;
use crate::tools::programs::engine::{Fault, Memory};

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
    /// The least time that a move takes.
    pub pace: Duration,
    /// In a league: where its answers come from. A fault then costs only a leg, so that it does not
    /// matter which leg comes first, and the engine stays in however broken it is.
    pub memory: Option<Rc<Memory>>,
}

/// Which matches to play.
pub enum Plan {
    Join {
        id: String,
    },
    /// One after another.
    Create {
        invitation: Invitation,
        matches: u64,
    },
    /// Whoever comes, many at once, until it is stopped.
    Reside {
        invitation: Invitation,
    },
    /// An id or a code.
    Enter {
        tournament: String,
    },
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
    /// The engine's answer in the position that `moves` reach.
    Chose {
        link: String,
        game: Game,
        moves: &'a [Move],
        position: &'a Position,
        made: Move,
    },
    /// It costs that match or duel, and play goes on.
    Faulted {
        link: String,
        fault: Fault,
    },
    Ended {
        link: String,
        seat: Seat,
        opponent: &'a str,
        result: &'a MatchResult,
    },
    Entered {
        link: String,
    },
    /// The tournament is over. There is no place if it was called off.
    Placed {
        place: Option<&'a Standing>,
        entrants: u32,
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

/// What all of an engine's tables share.
struct Bridge<'a> {
    settings: &'a Settings,
    observer: Observer<'a>,
    closing: &'a CancellationToken,
    thinker: Thinker<'a>,
    matches_begun: Cell<u64>,
    /// The matches whose beginning has been told, and not yet their result.
    in_play: RefCell<HashSet<String>>,
}

/// Plays the plan to its end, or until `closing` is cancelled. However it ends, the matches in hand
/// have been resigned and the engine has gone. A resident that fails cancels `closing` itself.
pub async fn play(
    settings: &Settings,
    observer: Observer<'_>,
    closing: &CancellationToken,
) -> Result<(), Halt> {
    let Settings { server, name, token_file, patience, .. } = settings;
    let login = Login::load(name.clone(), token_file.as_deref())?;
    let conversation = Conversation::new(server.clone(), login, *patience, observer);
    // Before a seat is taken, so that a misspelt command wastes nobody's match.
    let thinker = Thinker::new(&settings.engine, settings.memory.is_none())?;
    let (matches_begun, in_play) = Default::default();
    let bridge = Bridge { settings, observer, closing, thinker, matches_begun, in_play };
    let played = bridge.follow_plan(conversation).await;
    bridge.thinker.stop().await;
    played
}

impl Bridge<'_> {
    async fn follow_plan(&self, mut conversation: Conversation<'_>) -> Result<(), Halt> {
        match self.closing.run_until_cancelled(conversation.open()).await {
            Some(opened) => opened?,
            None => return Ok(()),
        }
        match &self.settings.plan {
            Plan::Join { id } => self.in_turn(conversation, [play::join(id)].into_iter()).await,
            Plan::Create { invitation, matches } => {
                self.in_turn(conversation, (0..*matches).map(|_| invitation.request())).await
            }
            Plan::Reside { invitation } => resident::reside(self, conversation, invitation).await,
            Plan::Enter { tournament } => {
                entrant::compete(Table::new(self, conversation), tournament).await
            }
        }
    }

    /// Plays the match that each request begins.
    async fn in_turn(
        &self,
        conversation: Conversation<'_>,
        requests: impl Iterator<Item = Value>,
    ) -> Result<(), Halt> {
        let mut table = Table::new(self, conversation);
        let playing = async {
            for request in requests {
                table.sit(&request).await?;
                table.play_through(Manner::ALONE).await?;
                table.rise().await;
            }
            Ok(())
        };
        let played = self.closing.run_until_cancelled(playing).await;
        table.leave().await;
        played.unwrap_or(Ok(()))
    }

    fn link_to(&self, copy: &MatchCopy) -> String {
        self.settings.server.link_to(&copy.id)
    }

    fn note(&self, remark: String) {
        (self.observer)(Update::Note(remark));
    }

    fn has_begun(&self, id: &str) -> bool {
        self.in_play.borrow().contains(id)
    }

    fn forget(&self, id: &str) -> bool {
        self.in_play.borrow_mut().remove(id)
    }

    /// A match is told once, however often it is left and joined again.
    fn tell_beginning(&self, copy: &MatchCopy) {
        if self.in_play.borrow_mut().insert(copy.id.clone()) {
            self.matches_begun.update(|count| count + 1);
            (self.observer)(Update::Began {
                number: self.matches_begun.get(),
                link: self.link_to(copy),
            });
        }
    }

    fn tell_result(&self, copy: &MatchCopy) {
        if let Some(result) = copy.result.as_ref().filter(|_| self.forget(&copy.id)) {
            let (link, opponent) =
                (self.link_to(copy), copy.opponent.as_deref().unwrap_or_default());
            (self.observer)(Update::Ended { link, seat: copy.seat, opponent, result });
        }
    }
}

impl Invitation {
    fn request(&self) -> Value {
        let Invitation { kind, start, against, seat, clock, private } = self;
        json!({
            "type": "create",
            "game": start.map_or_else(|| json!({"kind": kind}), |game| json!(game)),
            "bot": against,
            "seat": seat,
            "clock": clock,
            "private": private,
            "key": new_key(),
        })
    }
}

/// With a key, a request that is sent again cannot make a second match or tournament.
fn new_key() -> String {
    hex::encode(rand::random::<[u8; 16]>())
}
