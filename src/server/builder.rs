//! The server, for embedding in another program.

use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;
use std::{fmt, io};

use ipnet::IpNet;
use tokio::net::TcpListener;

use crate::server::database::{OpenError, Role};
use crate::server::metrics::Metrics;
use crate::server::node::{Bus, BusError, BusSettings};
use crate::server::protocol::SiteDetails;
use crate::server::web::{Front, Proxies, Site};
use crate::server::wiring::{Services, Settings, open_store};
use crate::server::{database, web};

/// How long a node of a cluster fails `/readyz` before it stops listening, for the proxy to notice.
const DRAIN: Duration = Duration::from_millis(1_500);
/// How long connections get to finish at shutdown.
const LINGER: Duration = Duration::from_secs(5);

/// A Lastmove server that has its port and its database. It runs on the caller's tokio runtime.
///
/// ```
/// # #[tokio::main] async fn main() -> Result<(), Box<dyn std::error::Error>> {
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("lastmove.db").display().to_string();
/// let server = lastmove::Server::builder().listen(([127, 0, 0, 1], 0)).database(path).bind().await?;
/// println!("Open http://{}", server.local_addr());
/// # let until_stopped = async {};
/// server.run(until_stopped).await;
/// # Ok(()) }
/// ```
pub struct Server {
    site: Arc<Site>,
    public: (TcpListener, SocketAddr),
    metrics: Option<(TcpListener, SocketAddr)>,
    _stop_when_dropped: StopWhenDropped,
}

struct StopWhenDropped(Arc<Site>);

impl Drop for StopWhenDropped {
    fn drop(&mut self) {
        self.0.draining.cancel();
        self.0.stopping.cancel();
        self.0.services.node.tasks.stop();
    }
}

/// The settings of a [`Server`]. The defaults are those of `lastmove serve`.
#[must_use]
pub struct ServerBuilder {
    listen: SocketAddr,
    metrics_listen: Option<SocketAddr>,
    database: String,
    nats: Option<String>,
    nats_roots: Option<PathBuf>,
    proxies: Vec<(IpAddr, u8)>,
    public_url: Option<String>,
    details: SiteDetails,
    rate_limits: bool,
    chat: bool,
    retention: Option<Duration>,
}

/// Why a server could not start. The message names the cause, and never a password.
#[derive(Debug, thiserror::Error)]
#[error(transparent)]
pub struct StartError(Box<Cause>);

#[derive(Debug, thiserror::Error)]
enum Cause {
    #[error(
        "cannot listen on {0}: the port is in use; stop the other program or choose another port"
    )]
    PortBusy(SocketAddr),
    #[error("cannot listen on {0}: {1}")]
    Listen(SocketAddr, io::Error),
    #[error("{0}/{1} is not a network")]
    Proxy(IpAddr, u8),
    #[error("the public URL must be the page's whole address, such as https://example.org/games/")]
    PublicUrl,
    #[error("{0} can have at most {1} characters")]
    TooLong(&'static str, usize),
    #[error("NATS joins nodes that share a PostgreSQL database, so it is of no use with SQLite")]
    BusWithoutCluster,
    #[error(transparent)]
    Open(#[from] OpenError),
    #[error("cannot read the database: {0}")]
    Read(database::Error),
    #[error(transparent)]
    Bus(#[from] BusError),
}

impl ServerBuilder {
    /// The address to serve on; port 0 picks a free one. The default is `127.0.0.1:7070`.
    pub fn listen(self, address: impl Into<SocketAddr>) -> Self {
        Self { listen: address.into(), ..self }
    }

    /// The path of a SQLite file, or a `postgres://` URL. The default is `lastmove.db`.
    pub fn database(self, path_or_url: impl Into<String>) -> Self {
        Self { database: path_or_url.into(), ..self }
    }

    /// The NATS server that carries news between the nodes of a PostgreSQL database.
    pub fn nats(self, url: impl Into<String>) -> Self {
        Self { nats: Some(url.into()), ..self }
    }

    /// Requires TLS to NATS, trusting the certificates in this PEM file.
    pub fn nats_root_certificates(self, path: impl Into<PathBuf>) -> Self {
        Self { nats_roots: Some(path.into()), ..self }
    }

    /// Serves `/metrics` on this address. By default it is served nowhere.
    pub fn metrics_listen(self, address: impl Into<SocketAddr>) -> Self {
        Self { metrics_listen: Some(address.into()), ..self }
    }

    /// Believes `X-Forwarded-For` from this network. May be called more than once.
    pub fn trusted_proxy(mut self, network: IpAddr, prefix_length: u8) -> Self {
        self.proxies.push((network, prefix_length));
        self
    }

    /// The address at which visitors find the page, for links' previews. The default is the host
    /// that a request names.
    pub fn public_url(self, url: impl Into<String>) -> Self {
        Self { public_url: Some(url.into()), ..self }
    }

    /// The name that the page and links' previews give the site, of up to 40 characters.
    pub fn site_name(mut self, name: impl Into<String>) -> Self {
        self.details.name = Some(name.into());
        self
    }

    /// How to reach the operator, such as an email address or a URL, in up to 200 characters.
    pub fn contact(mut self, contact: impl Into<String>) -> Self {
        self.details.contact = Some(contact.into());
        self
    }

    /// Plain text of up to 10,000 characters, which the page shows in place of its own rules.
    pub fn house_rules(mut self, rules: impl Into<String>) -> Self {
        self.details.rules = Some(rules.into());
        self
    }

    /// Whether rate limits and quotas apply, as they do by default. Size limits always do.
    pub fn rate_limits(self, enforced: bool) -> Self {
        Self { rate_limits: enforced, ..self }
    }

    /// Whether players and spectators may chat, as they may by default.
    pub fn chat(self, allowed: bool) -> Self {
        Self { chat: allowed, ..self }
    }

    /// Deletes guests who stay away this long, and the matches that only such guests played. By
    /// default nothing is deleted.
    pub fn retention(self, period: Duration) -> Self {
        Self { retention: Some(period), ..self }
    }

    /// Takes the port, opens the database and brings its schema up to date.
    pub async fn bind(self) -> Result<Server, StartError> {
        self.start().await.map_err(|cause| StartError(Box::new(cause)))
    }

    async fn start(self) -> Result<Server, Cause> {
        let network = |&(ip, length)| IpNet::new(ip, length).map_err(|_| Cause::Proxy(ip, length));
        let proxies = Proxies(self.proxies.iter().map(network).collect::<Result<_, _>>()?);
        if self.nats.is_some() && !database::is_url(&self.database) {
            return Err(Cause::BusWithoutCluster);
        }
        let public_url = self.public_url.as_deref().map(page_address).transpose()?;
        let front = Front::new(SiteDetails {
            name: detail(self.details.name, "the site's name", 40)?,
            contact: detail(self.details.contact, "the contact", 200)?,
            rules: detail(self.details.rules, "the house rules", 10_000)?,
        });
        let public = listen(self.listen)?;
        let private = self.metrics_listen.map(listen).transpose()?;

        let metrics = Arc::<Metrics>::default();
        let store = open_store(&self.database, Role::Server, metrics.clone()).await?;
        let mut bus = Bus::default();
        if let Some(urls) = self.nats {
            let service = store.database.service_id().await.map_err(Cause::Read)?;
            let settings = BusSettings { urls, root_certificates: self.nats_roots };
            bus = Bus::connect(&settings, service, metrics.clone()).await?;
        }
        let Self { chat, rate_limits, retention, .. } = self;
        let settings = Settings { chat, rate_limits, retention, build: web::build() };
        let services = Services::start(store, bus, settings, metrics).await.map_err(Cause::Read)?;
        let site = Arc::new(Site {
            draining: services.readiness.draining.clone(),
            services,
            bound: public.1,
            proxies,
            front,
            warnings: Default::default(),
            public_url,
            stopping: Default::default(),
            connections: Default::default(),
        });
        Ok(Server {
            _stop_when_dropped: StopWhenDropped(site.clone()),
            site,
            public,
            metrics: private,
        })
    }
}

/// One that is blank counts as not given.
fn detail(text: Option<String>, what: &'static str, most: usize) -> Result<Option<String>, Cause> {
    let text = crate::text::tidy(&text.unwrap_or_default()).trim().to_owned();
    if text.chars().count() > most {
        return Err(Cause::TooLong(what, most));
    }
    Ok(Some(text).filter(|text| !text.is_empty()))
}

fn page_address(text: &str) -> Result<String, Cause> {
    let url = url::Url::parse(text).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
    let url = url.ok_or(Cause::PublicUrl)?;
    Ok(format!("{}{}/", url.origin().ascii_serialization(), url.path().trim_end_matches('/')))
}

fn listen(address: SocketAddr) -> Result<(TcpListener, SocketAddr), Cause> {
    let bound =
        web::bind(address).and_then(|listener| listener.local_addr().map(|at| (listener, at)));
    bound.map_err(|cause| match cause.kind() {
        io::ErrorKind::AddrInUse => Cause::PortBusy(address),
        _ => Cause::Listen(address, cause),
    })
}

impl Server {
    /// The default settings, to be changed and then bound.
    pub fn builder() -> ServerBuilder {
        ServerBuilder {
            listen: (Ipv4Addr::LOCALHOST, 7070).into(),
            metrics_listen: None,
            database: "lastmove.db".into(),
            nats: None,
            nats_roots: None,
            proxies: Vec::new(),
            public_url: None,
            details: SiteDetails::default(),
            rate_limits: true,
            chat: true,
            retention: None,
        }
    }

    /// The address that the page and the WebSocket are served on.
    pub fn local_addr(&self) -> SocketAddr {
        self.public.1
    }

    /// The address that [`ServerBuilder::metrics_listen`] took. Without that setting it is the
    /// public address, which answers `/healthz` and `/readyz` but not `/metrics`.
    pub fn metrics_addr(&self) -> SocketAddr {
        self.metrics.as_ref().unwrap_or(&self.public).1
    }

    /// Serves until `shutdown` resolves. Then it answers the requests that it has read, tells its
    /// clients to reconnect, and closes the database.
    pub async fn run(self, shutdown: impl Future<Output = ()>) {
        let Self { site, public, metrics, _stop_when_dropped } = self;
        let routes = web::public_routes(&site);
        site.connections.spawn(web::serve(site.clone(), public.0, routes));
        if let Some((listener, _)) = metrics {
            site.connections.spawn(web::serve(site.clone(), listener, web::metrics_routes(&site)));
        }
        shutdown.await;
        // Nobody can connect to a node that is stopping. Other nodes, if there are any, keep the time.
        site.services.node.clock.time.halt();
        site.draining.cancel();
        if site.services.node.database.is_shared() {
            tokio::time::sleep(DRAIN).await;
        }
        site.stopping.cancel();
        site.connections.close();
        let _ = tokio::time::timeout(LINGER, site.connections.wait()).await;
        site.services.close().await;
    }
}

// By hand, since the settings hold passwords.
impl fmt::Debug for ServerBuilder {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("ServerBuilder").field("listen", &self.listen).finish_non_exhaustive()
    }
}

impl fmt::Debug for Server {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Server").field("local_addr", &self.local_addr()).finish_non_exhaustive()
    }
}
