//! One match, from taking the seat to the result.

use std::time::Duration;

use serde_json::{Value, json};
use tokio::time::{Instant, sleep, sleep_until};

use super::conversation::{Conversation, Setback};
use super::match_copy::MatchCopy;
use super::{Bridge, Halt, Update};
use crate::rules::Move;
use crate::tools::programs::engine::{Question, THINKING_TIME};
use crate::tools::remote::incoming::ServerError;

/// A match that is past its deadline refuses moves a moment before it shows its result.
const SETTLING: Duration = Duration::from_millis(50);

/// How a table plays, which depends on whether other matches are at stake.
#[derive(Clone, Copy)]
pub(super) struct Manner {
    /// If so, a fault costs only its match, and an engine that has gone is found out on its turn.
    pub survives_faults: bool,
    /// If so, a clock gives the engine no longer to think, and an untimed wait is not sat out.
    is_shared: bool,
}

impl Manner {
    pub const ALONE: Manner = Manner { survives_faults: false, is_shared: false };
    pub const ENTRANT: Manner = Manner { survives_faults: true, is_shared: false };
    pub const HOST: Manner = Manner { survives_faults: true, is_shared: true };
}

pub(super) fn join(id: &str) -> Value {
    json!({"type": "join", "match": id})
}

/// A shared engine's table also returns whenever an untimed match waits for the opponent.
pub(super) async fn to_the_end(
    copy: &mut MatchCopy,
    conversation: &mut Conversation<'_>,
    bridge: &Bridge<'_>,
    manner: Manner,
) -> Result<(), Halt> {
    while copy.result.is_none() {
        if copy.is_my_turn() {
            if let (ply, Some(made)) = (copy.ply, think(copy, conversation, bridge, manner).await?)
            {
                let MatchCopy { game, moves, position, .. } = &*copy;
                let link = bridge.link_to(copy);
                (bridge.observer)(Update::Chose { link, game: *game, moves, position, made });
                let mut request = copy.request("move");
                (request["ply"], request["move"]) = (ply.into(), json!(made));
                insist(copy, conversation, &request, |copy| copy.ply == ply).await?;
            }
        } else if manner.is_shared && copy.clock.is_none() {
            break;
        } else {
            tokio::select! {
                heard = hear(copy, conversation) => heard?,
                fault = bridge.thinker.misbehaves(), if !manner.survives_faults => {
                    return Err(fault.into());
                }
            }
        }
    }
    Ok(())
}

/// Resigns, and in a leg forfeits the duel unless it is to go on.
pub(super) async fn give_up(
    copy: &mut MatchCopy,
    conversation: &mut Conversation<'_>,
    goes_on: bool,
) -> anyhow::Result<()> {
    let request = copy.request(if copy.duel.is_some() && !goes_on { "forfeit" } else { "resign" });
    insist(copy, conversation, &request, |_| true).await
}

/// Waits for the leg after a match that has ended, if it has one.
pub(super) async fn second_leg(
    copy: &mut MatchCopy,
    conversation: &mut Conversation<'_>,
) -> anyhow::Result<Option<String>> {
    let is_known = |copy: &MatchCopy| {
        copy.duel.as_ref().is_none_or(|duel| duel.result.is_some() || duel.next.is_some())
    };
    until(copy, conversation, is_known).await?;
    Ok(copy.duel.as_ref().and_then(|duel| duel.next.clone()))
}

/// Waits for an offer after a match that has ended, and accepts it.
pub(super) async fn rematch(
    copy: &mut MatchCopy,
    conversation: &mut Conversation<'_>,
) -> anyhow::Result<Option<String>> {
    let is_offered = |copy: &MatchCopy| copy.rematch.offered_by == Some(copy.seat.other());
    while copy.rematch.next.is_none() {
        if is_offered(copy) {
            let reply = conversation.ask(&copy.request("rematch")).await?;
            copy.update(reply)?;
            // The request may have gone over a new socket, which does not follow the match.
            copy.is_stale = true;
        } else {
            hear(copy, conversation).await?;
        }
    }
    Ok(copy.rematch.next.clone())
}

/// Takes in the news of the match. Nothing is lost if the wait is cancelled.
pub(super) async fn until(
    copy: &mut MatchCopy,
    conversation: &mut Conversation<'_>,
    is_done: impl Fn(&MatchCopy) -> bool,
) -> anyhow::Result<()> {
    while !is_done(copy) {
        hear(copy, conversation).await?;
    }
    Ok(())
}

/// The engine's move, unless the match moves on without it. The socket is read meanwhile, which
/// keeps it alive.
async fn think(
    copy: &mut MatchCopy,
    conversation: &mut Conversation<'_>,
    bridge: &Bridge<'_>,
    manner: Manner,
) -> Result<Option<Move>, Halt> {
    let (ply, position, settings) = (copy.ply, copy.position.clone(), bridge.settings);
    let (game, question) = (copy.game, Question::new(copy.game, &position, copy.clock));
    let extra = if manner.is_shared { Duration::ZERO } else { time_on_clock(copy) };
    let thinking = async {
        let ready = Instant::now() + settings.pace;
        let made = match &settings.memory {
            Some(memory) => memory.ask(game, &position).await,
            None => {
                bridge
                    .thinker
                    .ask(&question, settings.timeout.unwrap_or(THINKING_TIME + extra))
                    .await
            }
        };
        if !settings.pace.is_zero() {
            sleep_until(ready).await;
        }
        made
    };
    tokio::select! {
        made = thinking => return Ok(Some(made?)),
        moved_on = until(copy, conversation, |copy| copy.ply != ply || copy.result.is_some()) => {
            moved_on?;
        }
    }
    if copy.result.as_ref().is_some_and(|result| result.reason == "timeout") {
        let command = settings.engine.fed(&question.line());
        bridge.note(format!("the engine ran out of time over: {command}"));
    }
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
    request: &Value,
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
pub(super) async fn hear(
    copy: &mut MatchCopy,
    conversation: &mut Conversation<'_>,
) -> anyhow::Result<()> {
    if copy.is_stale {
        *copy = MatchCopy::new(conversation.ask(&copy.request("join")).await?)?;
    } else if let Some(news) = conversation.listen().await {
        copy.update(news)?;
    } else {
        copy.is_stale = true;
    }
    Ok(())
}
