//! One match, from taking the seat to the result.

use std::time::Duration;

use tokio::time::sleep;

use super::Args;
use super::session::{Session, Setback};
use super::table::Table;
use crate::cli::engine::{Engine, Fault, THINKING_TIME, Turn};
use crate::cli::input::note;
use crate::cli::remote::Refusal;
use crate::rules::Move;

/// A match that is past its deadline refuses moves a moment before it shows its result.
const SETTLING: Duration = Duration::from_millis(50);

/// Why play stopped early.
pub(super) enum Halt {
    Engine(Fault),
    Other(anyhow::Error),
}

impl From<Fault> for Halt {
    fn from(fault: Fault) -> Halt {
        Halt::Engine(fault)
    }
}

impl From<anyhow::Error> for Halt {
    fn from(error: anyhow::Error) -> Halt {
        Halt::Other(error)
    }
}

pub(super) async fn to_the_end(
    table: &mut Table,
    session: &mut Session,
    engine: &mut Engine,
    args: &Args,
) -> Result<(), Halt> {
    while table.result.is_none() {
        if !table.is_my_turn() {
            tokio::select! {
                heard = hear(table, session) => heard?,
                fault = engine.misbehaves() => return Err(fault.into()),
            }
        } else if let (ply, Some(made)) = (table.ply, think(table, session, engine, args).await?) {
            let mut request = table.request("move");
            (request["ply"], request["move"]) = (ply.into(), serde_json::json!(made));
            insist(table, session, &request, |table| table.ply == ply).await?;
        }
    }
    Ok(())
}

pub(super) async fn resign(table: &mut Table, session: &mut Session) -> anyhow::Result<()> {
    insist(table, session, &table.request("resign"), |_| true).await
}

/// The engine's move, unless the match moves on without it. The socket is read meanwhile, which
/// keeps it alive.
async fn think(
    table: &mut Table,
    session: &mut Session,
    engine: &mut Engine,
    args: &Args,
) -> Result<Option<Move>, Halt> {
    let (ply, position) = (table.ply, table.position.clone());
    let turn = Turn::new(table.game, &position, table.clock);
    let limit = args.timeout.unwrap_or_else(|| THINKING_TIME + time_on_clock(table));
    let moved_on = async {
        while table.ply == ply && table.result.is_none() {
            hear(table, session).await?;
        }
        anyhow::Ok(())
    };
    tokio::select! {
        made = engine.ask(&turn, limit) => return Ok(Some(made?)),
        moved_on = moved_on => moved_on?,
    }
    if table.result.as_ref().is_some_and(|result| result.reason == "timeout") {
        note(&format!("the engine ran out of time over: {}", args.engine.fed(&turn.line())));
    }
    // A new engine, so that the late answer is not taken for the next one.
    std::mem::replace(engine, Engine::start(&args.engine)?).stop().await;
    Ok(None)
}

fn time_on_clock(table: &Table) -> Duration {
    let running = table.clock.filter(|clock| clock.running.is_some());
    let millis = running.and_then(|clock| clock.remaining_ms[table.seat.index()].try_into().ok());
    Duration::from_millis(millis.unwrap_or(0))
}

/// Sends a request for as long as the match goes on and still `needs` it. After any doubt the match
/// is read afresh, which shows whether the request landed.
async fn insist(
    table: &mut Table,
    session: &mut Session,
    request: &serde_json::Value,
    needs: impl Fn(&Table) -> bool,
) -> anyhow::Result<()> {
    while table.result.is_none() && needs(table) {
        if table.is_stale {
            hear(table, session).await?;
            continue;
        }
        match session.ask_once(request).await {
            Ok(reply) => table.update(reply)?,
            Err(setback) => {
                table.is_stale = true;
                match setback {
                    Setback::Refused(refusal) if is_overtaken(&refusal) => sleep(SETTLING).await,
                    setback => session.endure(setback).await?,
                }
            }
        }
    }
    Ok(())
}

fn is_overtaken(refusal: &Refusal) -> bool {
    matches!(refusal.code.as_str(), "stale_ply" | "match_over")
}

/// Takes in the next news of the match. Nothing is lost if the wait is cancelled.
async fn hear(table: &mut Table, session: &mut Session) -> anyhow::Result<()> {
    if table.is_stale {
        *table = Table::new(session.ask(&table.request("join")).await?)?;
    } else if let Some(news) = session.listen().await {
        table.update(news)?;
    } else {
        table.is_stale = true;
    }
    Ok(())
}
