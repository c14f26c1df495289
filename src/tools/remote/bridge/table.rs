//! A socket at which the engine plays, one match at a time.

use std::time::Duration;

use anyhow::Context;
use serde_json::Value;
use tokio::time::timeout;

use super::conversation::Conversation;
use super::match_copy::MatchCopy;
use super::play::{self, Manner};
use super::{Bridge, Halt, Update};

/// How long a resignation may hold up the exit.
pub(super) const PARTING: Duration = Duration::from_secs(5);

pub(super) struct Table<'a> {
    pub bridge: &'a Bridge<'a>,
    pub conversation: Conversation<'a>,
    /// The match in hand.
    pub copy: Option<MatchCopy>,
}

impl<'a> Table<'a> {
    pub fn new(bridge: &'a Bridge<'a>, conversation: Conversation<'a>) -> Self {
        Table { bridge, conversation, copy: None }
    }

    /// Sends a `create` or a `join`, and takes the match in hand.
    pub async fn sit(&mut self, request: &Value) -> anyhow::Result<&mut MatchCopy> {
        let whole = self.conversation.ask(request).await.context("cannot start the match")?;
        Ok(self.copy.insert(MatchCopy::new(whole)?))
    }

    /// Plays the match in hand, and tells its result if it ends.
    pub async fn play(&mut self, manner: Manner) -> Result<(), Halt> {
        let (bridge, conversation) = (self.bridge, &mut self.conversation);
        let copy = self.copy.as_mut().expect("a match is in hand");
        match play::to_the_end(copy, conversation, bridge, manner).await {
            Err(Halt::Engine(fault)) if manner.survives_faults => {
                (bridge.observer)(Update::Faulted { link: bridge.link_to(copy), fault });
                play::give_up(copy, conversation, bridge.settings.memory.is_some()).await?;
                copy.has_faulted = true;
            }
            played => played?,
        }
        bridge.tell_result(copy);
        Ok(())
    }

    /// As [`Table::play`], and then the second leg if it was a duel's first.
    pub async fn play_through(&mut self, manner: Manner) -> Result<(), Halt> {
        loop {
            let copy = self.copy.as_mut().expect("a match is in hand");
            self.bridge.tell_beginning(copy);
            if copy.is_waiting() {
                self.conversation.note("waiting for an opponent, who can use that link".into());
            }
            self.play(manner).await?;
            let copy = self.copy.as_mut().expect("a match is in hand");
            let Some(next) = play::second_leg(copy, &mut self.conversation).await? else {
                return Ok(());
            };
            self.move_to(&next).await?;
        }
    }

    /// Leaves a match that has ended for the one that follows it.
    pub async fn move_to(&mut self, id: &str) -> anyhow::Result<&mut MatchCopy> {
        self.rise().await;
        self.sit(&play::join(id)).await
    }

    /// Stops following the match in hand, so that the opponent does not wait for a rematch. A lost
    /// socket has the same effect.
    pub async fn rise(&mut self) {
        if let Some(copy) = self.copy.take() {
            let _ = self.conversation.ask_once(&copy.request("unwatch")).await;
        }
    }

    /// Gives up the match in hand, if it goes on, so that no opponent is left waiting.
    pub async fn resign(&mut self) {
        if let Some(mut copy) = self.copy.take().filter(|copy| copy.result.is_none()) {
            let _ = timeout(PARTING, play::give_up(&mut copy, &mut self.conversation, false)).await;
            if copy.result.is_none() {
                self.conversation.note("could not resign, so the match goes on".into());
            }
            self.bridge.tell_result(&copy);
        }
    }

    pub async fn leave(mut self) {
        self.resign().await;
        self.conversation.close().await;
    }
}
