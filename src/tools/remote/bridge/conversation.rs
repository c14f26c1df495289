//! A conversation with the server that outlasts its sockets. Any wait here may be cancelled.

use std::time::Duration;

use anyhow::{Context, anyhow, bail};
use serde_json::{Value, json};
use tokio::time::{Instant, sleep};

use super::login::Login;
use super::{Observer, Update};
use crate::text::printable;
use crate::tools::remote::ServerUrl;
use crate::tools::remote::incoming::{Incoming, Received, ServerError};
use crate::tools::remote::link::{Link, LinkError};

const SHORTEST_PAUSE: Duration = Duration::from_millis(100);
const LONGEST_PAUSE: Duration = Duration::from_secs(2);

/// Why a request got no good reply. Unless it was refused for good, it may still have landed.
#[derive(Debug, thiserror::Error)]
pub(super) enum Setback {
    #[error(transparent)]
    Lost(#[from] LinkError),
    #[error(transparent)]
    Refused(ServerError),
}

impl Setback {
    /// Whether the same request may yet succeed.
    pub fn may_pass(&self) -> bool {
        !matches!(self, Setback::Refused(refusal) if refusal.retry_after().is_none())
    }
}

pub(super) struct Conversation<'a> {
    observer: Observer<'a>,
    server: ServerUrl,
    login: Login,
    /// A socket whose `hello` has been answered.
    link: Option<Link>,
    last_reference: u64,
    patience: Duration,
    /// When the present run of setbacks began.
    troubled_since: Option<Instant>,
    has_met_a_limit: bool,
}

impl<'a> Conversation<'a> {
    pub fn new(
        server: ServerUrl,
        login: Login,
        patience: Duration,
        observer: Observer<'a>,
    ) -> Self {
        Conversation {
            server,
            login,
            observer,
            link: None,
            last_reference: 0,
            patience,
            troubled_since: None,
            has_met_a_limit: false,
        }
    }

    /// Another conversation as the same player. It connects when first used, and makes no remarks.
    pub fn sibling(&self) -> Self {
        Conversation::new(self.server.clone(), self.login.clone(), self.patience, &|_| ())
    }

    pub fn is_connected(&self) -> bool {
        self.link.is_some()
    }

    /// The whole of the message that was just received, with the fields that this client ignores.
    pub fn last_message(&self) -> Value {
        let text = self.link.as_ref().map_or("", |link| &link.last_received);
        serde_json::from_str(text).unwrap_or_default()
    }

    /// The first connection is tried only once, since a mistyped address will not get better.
    pub async fn open(&mut self) -> anyhow::Result<()> {
        let was_returning = self.login.is_returning();
        let (mut name, token) = loop {
            match self.connect().await {
                Ok(Incoming::Welcome { player, token }) => break (player.name, token),
                Ok(_) => bail!("{} is not a Lastmove server", self.server),
                Err(Setback::Lost(cause)) => bail!("cannot connect to {}: {cause}", self.server),
                Err(refused) => self.endure(refused).await?,
            }
        };
        self.login.remember(token)?;
        if let Some(wanted) = self.login.name.take_if(|wanted| was_returning && *wanted != name) {
            let rename = json!({"type": "rename", "name": wanted});
            self.ask(&rename).await.context("cannot change the name")?;
            name = wanted;
        }
        self.note(format!("playing as {}", printable(&name)));
        Ok(())
    }

    /// Sends a request until it is answered, so it has to be one that is safe to repeat.
    pub async fn ask(&mut self, request: &Value) -> anyhow::Result<Incoming> {
        loop {
            let attempt = async {
                if self.link.is_none() {
                    self.connect().await?;
                    self.note("connected again".into());
                }
                self.ask_once(request).await
            };
            match attempt.await {
                Ok(reply) => return Ok(reply),
                Err(setback) => self.endure(setback).await?,
            }
        }
    }

    /// Sends a request over the present socket. News that comes before the reply is dropped: the
    /// reply is newer.
    pub async fn ask_once(&mut self, request: &Value) -> Result<Incoming, Setback> {
        self.last_reference += 1;
        let link = self.link.as_mut().ok_or(LinkError::Closed)?;
        let reply = exchange(link, request, self.last_reference).await;
        match &reply {
            Ok(_) => self.troubled_since = None,
            Err(Setback::Lost(cause)) => self.lose_link(cause),
            Err(Setback::Refused(_)) => {}
        }
        reply
    }

    /// The next message, or `None` if the socket is lost, and with it the following of any match.
    pub async fn listen(&mut self) -> Option<Incoming> {
        let received = self.link.as_mut()?.receive().await;
        received.inspect_err(|cause| self.lose_link(cause)).ok().map(|received| received.message)
    }

    /// Waits until it is worth trying again, or fails if it never will be.
    pub async fn endure(&mut self, setback: Setback) -> anyhow::Result<()> {
        let endured = self.troubled_since.get_or_insert_with(Instant::now).elapsed();
        let pause = match &setback {
            // Spread out, so that a class of bots does not come back in step.
            Setback::Lost(_) => {
                endured.clamp(SHORTEST_PAUSE, LONGEST_PAUSE).mul_f64(rand::random_range(0.5..1.0))
            }
            Setback::Refused(refusal) => {
                let Some(pause) = refusal.retry_after() else { return Err(self.explain(refusal)) };
                if !std::mem::replace(&mut self.has_met_a_limit, true) {
                    self.note(format!("waiting, and will whenever the server asks: {refusal}"));
                }
                pause
            }
        };
        if endured >= self.patience {
            bail!("gave up on {} after {:?}: {setback}", self.server, self.patience);
        }
        sleep(pause.min(self.patience)).await;
        Ok(())
    }

    pub fn note(&self, remark: String) {
        (self.observer)(Update::Note(remark));
    }

    pub async fn close(self) {
        if let Some(link) = self.link {
            link.close().await;
        }
    }

    async fn connect(&mut self) -> Result<Incoming, Setback> {
        let mut link = Link::connect(&self.server).await?;
        let welcome = exchange(&mut link, &self.login.hello(), 0).await?;
        self.link = Some(link);
        Ok(welcome)
    }

    fn lose_link(&mut self, cause: &LinkError) {
        self.link = None;
        self.note(format!("lost the connection: {cause}"));
    }

    fn explain(&self, refusal: &ServerError) -> anyhow::Error {
        match (refusal.code.as_str(), &self.login.file) {
            ("bad_token", Some(file)) => {
                anyhow!("{refusal} To play as someone new, delete {}.", file.display())
            }
            ("name_taken", None) => {
                anyhow!(
                    "{refusal} An engine keeps its place over a restart only with --token-file."
                )
            }
            _ => anyhow!("{refusal}"),
        }
    }
}

async fn exchange(link: &mut Link, request: &Value, number: u64) -> Result<Incoming, Setback> {
    let mut request = request.clone();
    request["ref"] = number.into();
    link.send(&request).await?;
    loop {
        let Received { reference, message } = link.receive().await?;
        match message {
            // An error without a `ref` says why the whole socket is refused.
            Incoming::Error(refusal) if reference.is_none_or(|own| own == number) => {
                return Err(Setback::Refused(refusal));
            }
            reply if reference == Some(number) => return Ok(reply),
            _ => {}
        }
    }
}
