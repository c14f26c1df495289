//! NATS, which carries news between nodes. It only speeds news up: whatever it loses, apart from
//! spectators' chat, is found in the database within a second.

use std::future::{Ready, ready};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use async_nats::connection::State;
use async_nats::{ConnectOptions, Event};
use futures_util::{FutureExt, StreamExt};
use serde::Serialize;
use serde::de::DeserializeOwned;
use tokio_util::task::AbortOnDropHandle;
use url::Url;
use uuid::Uuid;

use super::{Seldom, Tasks};
use crate::server::database::trusting;
use crate::server::metrics::Metrics;

/// What a message is about. Only the nodes that listen to a channel are sent it.
#[derive(Clone, Copy)]
pub enum Channel {
    /// One match or tournament, or another subject of presence.
    About(Uuid),
    Changes,
    Readiness,
}

pub struct BusSettings {
    /// One URL, or several with commas between.
    pub urls: String,
    /// Certificates to trust in place of the system's.
    pub root_certificates: Option<PathBuf>,
}

#[derive(Debug, thiserror::Error)]
#[error("cannot use NATS at {place}: {cause}")]
pub struct BusError {
    place: String,
    cause: String,
}

/// The default is no bus at all, on which nothing is sent or heard.
#[derive(Clone, Default)]
pub struct Bus(Option<Arc<Nats>>);

struct Nats {
    client: async_nats::Client,
    prefix: String,
    metrics: Arc<Metrics>,
}

/// Stops listening when dropped.
pub type Listening = AbortOnDropHandle<()>;

impl Bus {
    /// `service` keeps apart the deployments that share one NATS.
    pub async fn connect(
        settings: &BusSettings,
        service: Uuid,
        metrics: Arc<Metrics>,
    ) -> Result<Self, BusError> {
        let client = connect(settings).await;
        let client = client.map_err(|cause| BusError { place: place_of(&settings.urls), cause })?;
        let prefix = format!("lastmove.{}", service.simple());
        Ok(Self(Some(Arc::new(Nats { client, prefix, metrics }))))
    }

    pub fn exists(&self) -> bool {
        self.0.is_some()
    }

    /// Tells the other nodes. Never waits.
    pub fn publish(&self, channel: Channel, message: &impl Serialize) {
        let is_up = |nats: &&Arc<Nats>| nats.client.connection_state() == State::Connected;
        let Some(nats) = self.0.as_ref().filter(is_up) else { return };
        let payload = serde_json::to_vec(message).expect("news has only string keys");
        let publish = nats.client.publish(nats.subject(channel), payload.into());
        if let Some(Ok(())) = tokio::task::unconstrained(publish).now_or_never() {
            nats.metrics.bus_sent.inc();
        }
    }

    /// Nodes of different versions share the bus during an upgrade, so a message that cannot be
    /// read is ignored.
    pub fn listen<T: DeserializeOwned>(
        &self,
        channel: Channel,
        hear: impl Fn(T) + Send + 'static,
    ) -> Option<Listening> {
        let nats = self.0.clone()?;
        Some(AbortOnDropHandle::new(tokio::spawn(async move {
            let Ok(mut messages) = nats.client.subscribe(nats.subject(channel)).await else {
                return;
            };
            while let Some(message) = messages.next().await {
                nats.metrics.bus_received.inc();
                serde_json::from_slice(&message.payload).into_iter().for_each(&hear);
            }
        })))
    }

    /// Listens until this node stops.
    pub fn keep_listening<T: DeserializeOwned>(
        &self,
        channel: Channel,
        tasks: &Tasks,
        hear: impl Fn(T) + Send + 'static,
    ) {
        if let Some(subscription) = self.listen(channel, hear) {
            tasks.until_stopped(subscription);
        }
    }
}

impl Nats {
    fn subject(&self, channel: Channel) -> String {
        match channel {
            Channel::About(id) => format!("{}.about.{}", self.prefix, id.simple()),
            Channel::Changes => format!("{}.changes", self.prefix),
            Channel::Readiness => format!("{}.readiness", self.prefix),
        }
    }
}

/// Logs what happens to the link. A refusal comes again with every message, so each kind of trouble
/// gets a few lines and then one a minute.
fn reporter() -> impl Fn(Event) -> Ready<()> {
    let kinds = <[Seldom; 3]>::default();
    move |event| {
        let [refusal, link, slow] =
            kinds.each_ref().map(|kind| || kind.is_due(10, Duration::from_mins(1)));
        match event {
            Event::Connected => tracing::info!("connected to NATS"),
            Event::Disconnected => tracing::warn!("lost NATS; news between nodes is slower"),
            Event::ServerError(cause) if refusal() => tracing::error!(
                %cause,
                "NATS refused this node, so chat may not cross nodes; its user must be free to \
                 publish and subscribe to lastmove.>"
            ),
            Event::ClientError(cause) if link() => {
                tracing::warn!(%cause, "cannot reach NATS")
            }
            Event::SlowConsumer(_) if slow() => {
                tracing::warn!("this node fell behind NATS, and may have missed chat")
            }
            event => tracing::debug!(%event, "NATS"),
        }
        ready(())
    }
}

/// With an @ past its host, the host is a piece of a password.
fn parse(url: &str) -> Result<Url, String> {
    let url = Url::parse(url.trim()).map_err(|cause| format!("the URL is malformed ({cause})"))?;
    match url[url::Position::BeforePath..].contains('@') {
        true => Err("the URL is malformed; escape the signs in its password".into()),
        false => Ok(url),
    }
}

fn place_of(urls: &str) -> String {
    let host = |url| {
        parse(url).map(|url| url[url::Position::BeforeHost..url::Position::AfterPort].to_owned())
    };
    urls.split(',')
        .map(host)
        .collect::<Result<Vec<_>, _>>()
        .map_or("***".into(), |all| all.join(","))
}

async fn connect(settings: &BusSettings) -> Result<async_nats::Client, String> {
    let mut options = ConnectOptions::new()
        .name("lastmove")
        .no_echo()
        .subscription_capacity(1_024)
        .ping_interval(Duration::from_secs(5))
        .reconnect_delay_callback(|attempts| Duration::from_millis(50 * attempts.min(10) as u64))
        .event_callback(reporter());
    if let Some(path) = &settings.root_certificates {
        // The library's own check refuses a self-signed certificate as its own root.
        options = options.tls_client_config(trusting(path)?).require_tls(true);
    }
    let mut servers = Vec::new();
    for url in settings.urls.split(',') {
        let mut url = parse(url)?;
        if !matches!(url.scheme(), "nats" | "tls") {
            return Err("the URL must start with nats:// or tls://".into());
        }
        let decode =
            |text| percent_encoding::percent_decode_str(text).decode_utf8_lossy().into_owned();
        options = match (url.username(), url.password()) {
            ("", None) => options,
            (token, None) => options.token(decode(token)),
            (user, Some(password)) => options.user_and_password(decode(user), decode(password)),
        };
        // The library logs the addresses that it is given.
        let _ = (url.set_password(None), url.set_username(""));
        servers.push(url.to_string());
    }
    let connecting = tokio::time::timeout(Duration::from_secs(10), options.connect(servers));
    connecting.await.map_err(|_| "it did not answer in time")?.map_err(|cause| cause.to_string())
}
