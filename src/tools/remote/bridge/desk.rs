//! A resident's own socket: it keeps the engine listed in the lobby, and knows its inbox.

use std::rc::Rc;
use std::time::Duration;

use serde_json::{Value, json};
use tokio::time::timeout;

use super::conversation::{Conversation, Setback};
use crate::rules::Kind;
use crate::tools::remote::incoming::{Incoming, Item};

/// The longest wait for news. The server pushes only the first page, so a longer inbox is read
/// again after this long.
const GLANCE: Duration = Duration::from_secs(2);
/// More than a player's unfinished matches can fill.
const MOST_PAGES: usize = 20;

pub(super) struct Desk<'a> {
    conversation: Conversation<'a>,
    /// The game for which to be listed, if any.
    listed: Option<Kind>,
    items: Rc<[Item]>,
    /// Whether `items` is the whole inbox, and every change to it will be heard.
    is_current: bool,
    is_long: bool,
}

impl<'a> Desk<'a> {
    pub fn new(conversation: Conversation<'a>, listed: Option<Kind>) -> Self {
        Desk { conversation, listed, items: Rc::new([]), is_current: false, is_long: false }
    }

    /// The inbox, the newest first, once it has changed or a moment has passed.
    pub async fn items(&mut self) -> anyhow::Result<Rc<[Item]>> {
        if self.is_current {
            match timeout(GLANCE, self.conversation.listen()).await {
                Ok(Some(Incoming::Inbox { items, next: None })) => self.items = items.into(),
                Ok(Some(Incoming::Inbox { .. }) | None) => self.is_current = false,
                _ => self.is_current = !self.is_long,
            }
        }
        while !self.is_current {
            if !self.conversation.is_connected() {
                self.conversation.ask(&json!({"type": "ping"})).await?;
            }
            match self.read().await {
                Ok(()) => self.is_current = true,
                // A server from before the inbox. The engine still waits in its lobby.
                Err(Setback::Refused(own)) if own.code == "bad_message" => self.is_current = true,
                Err(setback) => self.conversation.endure(setback).await?,
            }
        }
        Ok(self.items.clone())
    }

    /// Sends a request. False if it is worth sending again.
    pub async fn tell(&mut self, request: Value) -> bool {
        // News that comes before the reply is lost.
        self.is_current = false;
        match self.conversation.ask_once(&request).await {
            Err(setback) if setback.may_pass() => {
                let _ = self.conversation.endure(setback).await;
                false
            }
            _ => true,
        }
    }

    pub async fn close(self) {
        self.conversation.close().await;
    }

    async fn read(&mut self) -> Result<(), Setback> {
        if let Some(kind) = self.listed {
            self.conversation.ask_once(&json!({"type": "reside", "game": {"kind": kind}})).await?;
        }
        let (mut all, mut cursor) = (Vec::new(), None);
        for page in 0..MOST_PAGES {
            let reply =
                self.conversation.ask_once(&json!({"type": "inbox", "cursor": cursor})).await?;
            let Incoming::Inbox { items, next } = reply else { break };
            all.extend(items);
            (self.is_long, cursor) = (page > 0, next);
            if cursor.is_none() {
                break;
            }
        }
        self.items = all.into();
        Ok(())
    }
}
