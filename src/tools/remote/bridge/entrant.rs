//! Playing in a tournament, from entering it to its end.

use anyhow::{Context, anyhow};
use serde_json::json;
use tokio::time::timeout;

use super::play::{self, Manner};
use super::table::{PARTING, Table};
use super::{Halt, Update};
use crate::tools::remote::incoming::{Incoming, Tournament};

/// An engine that fails every duel of an arena would only hand out points.
const MOST_FAULTS_IN_A_ROW: u32 = 3;

pub(super) async fn compete(mut table: Table<'_>, named: &str) -> Result<(), Halt> {
    let (closing, mut entered) = (table.bridge.closing, None);
    let played = closing.run_until_cancelled(play_all(&mut table, named, &mut entered)).await;
    if let Some(id) = entered {
        // First, so that it is not paired again.
        let withdraw = json!({"type": "withdraw", "tournament": id});
        let _ = timeout(PARTING, table.conversation.ask(&withdraw)).await;
    }
    table.leave().await;
    played.unwrap_or(Ok(()))
}

/// `entered` holds the tournament's id for as long as there is anything to withdraw from.
async fn play_all(
    table: &mut Table<'_>,
    named: &str,
    entered: &mut Option<String>,
) -> Result<(), Halt> {
    let bridge = table.bridge;
    let reply = table.conversation.ask(&json!({"type": "enter", "tournament": named})).await;
    let id = reply.and_then(Tournament::of).context("cannot enter the tournament")?.id;
    *entered = Some(id.clone());
    (bridge.observer)(Update::Entered { link: bridge.settings.server.link_to_tournament(&id) });

    let (mut played, mut faults) = (Vec::new(), 0);
    loop {
        // This also brings back an entrant whom a forfeit has paused.
        let follow = json!({"type": "follow", "tournament": id, "top": 0});
        let mut view = Tournament::of(table.conversation.ask(&follow).await?)?;
        let leg = loop {
            let own = view.you.as_ref().filter(|own| !["left", "removed"].contains(&&*own.state));
            if view.is_finished() || own.is_none() {
                *entered = None;
                let own =
                    own.ok_or_else(|| anyhow!("the engine is no longer in the tournament"))?;
                let place = (!view.cancelled).then_some(own);
                (bridge.observer)(Update::Placed { place, entrants: view.entrants });
                return Ok(());
            }
            if let Some(leg) = own.and_then(|own| own.leg.clone()).filter(|l| !played.contains(l)) {
                break Some(leg);
            }
            if view.is_away() {
                break None;
            }
            // Whoever is still waiting can mend an engine that has gone, and enter again.
            let is_watched = view.status == "waiting" && bridge.settings.memory.is_none();
            let news = tokio::select! {
                news = table.conversation.listen() => news,
                fault = bridge.thinker.misbehaves(), if is_watched => return Err(fault.into()),
            };
            match news {
                Some(Incoming::Paired { id }) if !played.contains(&id) => break Some(id),
                Some(Incoming::Tournament(newer)) => view = *newer,
                Some(_) => {}
                None => break None,
            }
        };
        let Some(leg) = leg else { continue };
        table.sit(&play::join(&leg)).await?;
        table.play_through(Manner::ENTRANT).await?;
        let last = table.copy.as_ref().expect("a match is in hand");
        played = [leg, last.id.clone()]
            .into_iter()
            .chain(last.duel.as_ref().map(|d| d.id.clone()))
            .collect();
        faults = if last.has_faulted { faults + 1 } else { 0 };
        table.rise().await;
        if faults == MOST_FAULTS_IN_A_ROW && view.format == "arena" {
            return Err(
                anyhow!("the engine failed in {faults} duels in a row, so it withdraws").into()
            );
        }
    }
}
