//! `lastmove bot`: the bridge between an engine and a server.

mod args;
mod identity;
mod play;
mod score;
mod session;
mod table;

use std::process::ExitCode;
use std::time::Duration;

use anyhow::Context;
use serde_json::json;
use tokio::time::timeout;

pub(super) use self::args::Args;
use self::identity::Identity;
use self::play::Halt;
use self::score::Score;
use self::session::Session;
use self::table::Table;
use super::engine::Engine;
use super::input::note;

/// How long a resignation may hold up the exit.
const PARTING: Duration = Duration::from_secs(5);

struct Bridge<'a> {
    args: &'a Args,
    session: Session,
    /// The match in hand, until its result has been counted.
    table: Option<Table>,
    score: Score,
}

pub(super) fn run(args: Args) -> anyhow::Result<ExitCode> {
    super::runtime()?.block_on(async {
        let interruption = super::signal::interruption()?;
        let request = args.opening_request()?;
        let identity = Identity::load(args.name.clone(), args.token_file.as_deref())?;
        // Before any seat is taken, so that a misspelt command wastes nobody's match.
        let mut engine = match Engine::start(&args.engine) {
            Ok(engine) => engine,
            Err(fault) => return Ok(fault.report(&args.engine)),
        };
        let session = Session::new(args.server.clone(), identity, args.patience);
        let mut bridge = Bridge { args: &args, session, table: None, score: Score::default() };
        let status = tokio::select! {
            played = bridge.play_all(&mut engine, request) => match played {
                Ok(()) => ExitCode::SUCCESS,
                Err(Halt::Engine(fault)) => fault.report(&args.engine),
                Err(Halt::Other(error)) => super::report(&error),
            },
            status = interruption => status,
        };
        tokio::join!(engine.stop(), bridge.leave());
        Ok(status)
    })
}

impl Bridge<'_> {
    async fn play_all(
        &mut self,
        engine: &mut Engine,
        mut request: serde_json::Value,
    ) -> Result<(), Halt> {
        let args = self.args;
        self.session.open().await?;
        for number in (1..).take_while(|&number| args.forever || number <= args.matches) {
            if args.join.is_none() {
                // With a key, a `create` that is sent again cannot make a second match.
                request["key"] = json!(hex::encode(rand::random::<[u8; 16]>()));
            }
            let whole = self.session.ask(&request).await.context("cannot start the match")?;
            let table = self.table.insert(Table::new(whole)?);
            score::say(format_args!("Match {number}: {}", args.server.link_to(&table.id)));
            if table.is_waiting() {
                note("waiting for an opponent, who can use that link");
            }
            play::to_the_end(table, &mut self.session, engine, args).await?;
            self.score.count(table);
            let unwatch = table.request("unwatch");
            self.table = None;
            // So that the opponent does not wait for a rematch. A lost socket has the same effect.
            let _ = self.session.ask_once(&unwatch).await;
        }
        Ok(())
    }

    /// Resigns the match in hand, so that no opponent is left waiting, and prints the score.
    async fn leave(mut self) {
        if let Some(table) = &mut self.table {
            let _ = timeout(PARTING, play::resign(table, &mut self.session)).await;
            if table.result.is_none() {
                note("could not resign, so the match goes on");
            }
            self.score.count(table);
        }
        self.score.announce();
        self.session.close().await;
    }
}
