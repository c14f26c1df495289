//! Hosting a round robin for engines.

use std::collections::HashMap;
use std::time::Duration;

use anyhow::Context;
use serde_json::{Value, json};
use tokio::time::timeout;

use super::conversation::Conversation;
use super::login::Login;
use super::new_key;
use super::table::PARTING;
use crate::rules::Kind;
use crate::server::protocol::TimeControl;
use crate::tools::remote::ServerUrl;
use crate::tools::remote::incoming::{Incoming, Tournament};

pub struct Terms {
    pub kind: Kind,
    pub difficulty: u8,
    pub clock: TimeControl,
    pub meetings: u8,
    pub seed: u32,
}

pub struct Host {
    conversation: Conversation<'static>,
    pub id: String,
}

impl Host {
    pub async fn open(
        server: &ServerUrl,
        Terms { kind, difficulty, clock, meetings, seed }: Terms,
        patience: Duration,
    ) -> anyhow::Result<Host> {
        let login = Login::load(Some("League".into()), None)?;
        let mut conversation = Conversation::new(server.clone(), login, patience, &|_| ());
        conversation.open().await?;
        let request = json!({
                   "type": "host",
                   "game": {"kind": kind},
                   "format": "round_robin",
                   "meetings": meetings,
                   "difficulty": difficulty,
                   "clock": clock,
                   "engines": true,
        // Its entrants have students' names.
        "private": true,
                   "seed": seed,
                   "key": new_key(),
               });
        let hosted = conversation.ask(&request).await.and_then(Tournament::of);
        Ok(Host { id: hosted.context("cannot host the tournament")?.id, conversation })
    }

    /// Keeps the socket alive. It never ends.
    pub async fn idle(&mut self) {
        while self.conversation.listen().await.is_some() {}
        std::future::pending().await
    }

    /// Begins it with each named engine's exam, and returns the `tournament` object once it has finished.
    pub async fn run(
        &mut self,
        exams: &HashMap<&str, u8>,
        observe: impl Fn(&Tournament),
    ) -> anyhow::Result<(Tournament, Value)> {
        let field =
            Tournament::of(self.conversation.ask(&self.request("follow")).await?)?.standings;
        let scores = field
            .iter()
            .filter_map(|own| Some((own.player.id.as_ref()?, exams.get(&*own.player.name)?)));
        let mut begin = self.request("begin");
        begin["exams"] = json!(scores.collect::<HashMap<_, _>>());
        self.conversation.ask(&begin).await.context("cannot begin")?;
        loop {
            let mut news = Some(self.conversation.ask(&self.request("follow")).await?);
            while let Some(message) = news {
                if let Incoming::Tournament(view) = message {
                    observe(&view);
                    if view.is_finished() {
                        return Ok((*view, self.conversation.last_message()));
                    }
                }
                news = self.conversation.listen().await;
            }
        }
    }

    /// Calls the tournament off, unless it has finished.
    pub async fn leave(mut self) {
        let request = self.request("call_off");
        let _ = timeout(PARTING, self.conversation.ask(&request)).await;
        self.conversation.close().await;
    }

    fn request(&self, name: &str) -> Value {
        json!({"type": name, "tournament": self.id})
    }
}
