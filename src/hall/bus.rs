//! NATS, which carries news between nodes. It only speeds news up: whatever it loses, apart from
//! chat, is found in the database within a second.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use async_nats::{ConnectOptions, Event, connection::State};
use futures_util::{FutureExt, StreamExt};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use tokio_util::task::AbortOnDropHandle;
use url::Url;
use uuid::Uuid;

use super::Hall;
use crate::metrics::Metrics;
use crate::rules::Seat;
use crate::store::without_secrets;

/// About one match, for the nodes that have it in memory. Nodes of different versions share the
/// bus during an upgrade, so one that cannot be read is ignored.
#[derive(Serialize, Deserialize)]
pub enum News {
    /// The log has reached this `seq`.
    Seq(u32),
    Attendance,
    Chat(Box<Said>),
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Said {
    pub line: Uuid,
    pub player: Uuid,
    pub name: Arc<str>,
    pub account: bool,
    pub seat: Option<Seat>,
    pub text: Arc<str>,
}

/// For every node: rows of this kind have changed.
#[derive(Serialize, Deserialize)]
pub enum Notice {
    Seeks,
    Players,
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

pub struct Bus {
    client: async_nats::Client,
    prefix: String,
    metrics: Arc<Metrics>,
}

/// Stops listening when dropped.
pub type Listener = AbortOnDropHandle<()>;

impl Bus {
    /// `service` keeps apart the deployments that share one NATS.
    pub async fn connect(
        settings: &BusSettings,
        service: Uuid,
        metrics: Arc<Metrics>,
    ) -> Result<Self, BusError> {
        let client = connect(settings).await;
        let client =
            client.map_err(|cause| BusError { place: without_secrets(&settings.urls), cause })?;
        Ok(Self { client, prefix: format!("lastmove.{}", service.simple()), metrics })
    }

    /// `about` is a match, or `None` for every node. Never waits.
    pub fn publish(&self, about: Option<Uuid>, message: &impl Serialize) {
        if self.client.connection_state() != State::Connected {
            return;
        }
        let payload = serde_json::to_vec(message).expect("news has only string keys");
        let publish = self.client.publish(self.subject(about), payload.into());
        if let Some(Ok(())) = tokio::task::unconstrained(publish).now_or_never() {
            self.metrics.bus_sent.inc();
        }
    }

    pub fn listen<T: DeserializeOwned>(
        &self,
        about: Option<Uuid>,
        hear: impl Fn(T) + Send + 'static,
    ) -> Listener {
        let (client, subject) = (self.client.clone(), self.subject(about));
        let received = self.metrics.bus_received.clone();
        AbortOnDropHandle::new(tokio::spawn(async move {
            let Ok(mut messages) = client.subscribe(subject).await else { return };
            while let Some(message) = messages.next().await {
                received.inc();
                serde_json::from_slice(&message.payload).into_iter().for_each(&hear);
            }
        }))
    }

    fn subject(&self, about: Option<Uuid>) -> String {
        match about {
            Some(id) => format!("{}.match.{}", self.prefix, id.simple()),
            None => format!("{}.all", self.prefix),
        }
    }
}

async fn connect(settings: &BusSettings) -> Result<async_nats::Client, String> {
    let mut options = ConnectOptions::new()
        .name("lastmove")
        .no_echo()
        .subscription_capacity(1_024)
        .ping_interval(Duration::from_secs(5))
        .reconnect_delay_callback(|attempts| Duration::from_millis(50 * attempts.min(10) as u64))
        .event_callback(|event| async move {
            match event {
                Event::Connected => tracing::info!("connected to NATS"),
                Event::Disconnected => tracing::warn!("lost NATS; news between nodes is slower"),
                event => tracing::debug!(%event, "NATS"),
            }
        });
    if let Some(path) = &settings.root_certificates {
        // The library's own error does not name the file.
        std::fs::File::open(path).map_err(|cause| format!("{}: {cause}", path.display()))?;
        options = options.add_root_certificates(path.clone()).require_tls(true);
    }
    let mut servers = Vec::new();
    for url in settings.urls.split(',') {
        let mut url =
            Url::parse(url.trim()).map_err(|cause| format!("the URL is malformed ({cause})"))?;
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

impl Hall {
    pub(super) fn tell_other_hosts(&self, id: Uuid, news: News) {
        self.bus.iter().for_each(|bus| bus.publish(Some(id), &news));
    }

    pub(super) fn tell_all_nodes(&self, notice: Notice) {
        self.bus.iter().for_each(|bus| bus.publish(None, &notice));
    }
}
