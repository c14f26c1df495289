//! One match, from taking the seat to the result.

use std::time::Duration;

use tokio::time::sleep;

use super::conversation::{Conversation, Setback};
use super::match_copy::MatchCopy;
use super::{Halt, Settings};
use crate::programs::engine::{Engine, Question, THINKING_TIME};
use crate::remote::incoming::ServerError;
use crate::rules::Move;

/// A match that is past its deadline refuses moves a moment before it shows its result.
const SETTLING: Duration = Duration::from_millis(50);

pub(super) async fn to_the_end(
    copy: &mut MatchCopy,
    conversation: &mut Conversation<'_>,
    engine: &mut Engine,
    settings: &Settings,
) -> Result<(), Halt> {
    while copy.result.is_none() {
        if !copy.is_my_turn() {
            tokio::select! {
                heard = hear(copy, conversation) => heard?,
                fault = engine.misbehaves() => return Err(fault.into()),
            }
        } else if let (ply, Some(made)) =
            (copy.ply, think(copy, conversation, engine, settings).await?)
        {
            let mut request = copy.request("move");
            (request["ply"], request["move"]) = (ply.into(), serde_json::json!(made));
            insist(copy, conversation, &request, |copy| copy.ply == ply).await?;
        }
    }
    Ok(())
}

pub(super) async fn resign(
    copy: &mut MatchCopy,
    conversation: &mut Conversation<'_>,
) -> anyhow::Result<()> {
    insist(copy, conversation, &copy.request("resign"), |_| true).await
}

/// The engine's move, unless the match moves on without it. The socket is read meanwhile, which
/// keeps it alive.
async fn think(
    copy: &mut MatchCopy,
    conversation: &mut Conversation<'_>,
    engine: &mut Engine,
    settings: &Settings,
) -> Result<Option<Move>, Halt> {
    let (ply, position) = (copy.ply, copy.position.clone());
    let question = Question::new(copy.game, &position, copy.clock);
    let limit = settings.timeout.unwrap_or_else(|| THINKING_TIME + time_on_clock(copy));
    let moved_on = async {
        while copy.ply == ply && copy.result.is_none() {
            hear(copy, conversation).await?;
        }
        anyhow::Ok(())
    };
    tokio::select! {
        made = engine.ask(&question, limit) => return Ok(Some(made?)),
        moved_on = moved_on => moved_on?,
    }
    if copy.result.as_ref().is_some_and(|result| result.reason == "timeout") {
        let command = settings.engine.fed(&question.line());
        conversation.note(format!("the engine ran out of time over: {command}"));
    }
    // A new engine, so that the late answer is not taken for the next one.
    std::mem::replace(engine, Engine::start(&settings.engine)?).stop().await;
    Ok(None)
}

fn time_on_clock(copy: &MatchCopy) -> Duration {
    let running = copy.clock.filter(|clock| clock.running.is_some());
    let millis = running.and_then(|clock| clock.remaining_ms[copy.seat.index()].try_into().ok());
    Duration::from_millis(millis.unwrap_or(0))
}

/// Sends a request for as long as the match goes on and still `needs` it. After any doubt the match
/// is read afresh, which shows whether the request landed.
async fn insist(
    copy: &mut MatchCopy,
    conversation: &mut Conversation<'_>,
    request: &serde_json::Value,
    needs: impl Fn(&MatchCopy) -> bool,
) -> anyhow::Result<()> {
    while copy.result.is_none() && needs(copy) {
        if copy.is_stale {
            hear(copy, conversation).await?;
            continue;
        }
        match conversation.ask_once(request).await {
            Ok(reply) => copy.update(reply)?,
            Err(setback) => {
                copy.is_stale = true;
                match setback {
                    Setback::Refused(refusal) if is_overtaken(&refusal) => sleep(SETTLING).await,
                    setback => conversation.endure(setback).await?,
                }
            }
        }
    }
    Ok(())
}

fn is_overtaken(refusal: &ServerError) -> bool {
    matches!(refusal.code.as_str(), "stale_ply" | "match_over")
}

/// Takes in the next news of the match. Nothing is lost if the wait is cancelled.
async fn hear(copy: &mut MatchCopy, conversation: &mut Conversation<'_>) -> anyhow::Result<()> {
    if copy.is_stale {
        *copy = MatchCopy::new(conversation.ask(&copy.request("join")).await?)?;
    } else if let Some(news) = conversation.listen().await {
        copy.update(news)?;
    } else {
        copy.is_stale = true;
    }
    Ok(())
}
