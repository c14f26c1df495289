//! `lastmove serve`.

use std::ffi::OsString;
use std::io::Write;
use std::net::{IpAddr, SocketAddr, ToSocketAddrs};
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use anstream::{AutoStream, ColorChoice};
use clap::builder::BoolishValueParser;
use futures_util::FutureExt;
use ipnet::IpNet;
use tracing_subscriber::filter::{EnvFilter, FilterExt, filter_fn};
use tracing_subscriber::prelude::*;

use super::database::Database;
use super::input::Input;
use super::signal;
use crate::server::builder::{Server, ServerBuilder};
use crate::server::web::nearby;

/// Serve the page and the games (the default command)
#[derive(clap::Args)]
#[command(after_help = "Examples:
  lastmove serve --listen 0.0.0.0:7070
  lastmove serve --database postgres://lastmove@db/lastmove --nats nats://bus:4222")]
pub(super) struct Args {
    /// The address to serve on; 0.0.0.0:7070 lets other devices in
    #[arg(long, env = "LASTMOVE_LISTEN", value_name = "ADDR", default_value = "127.0.0.1:7070")]
    #[arg(value_parser = address)]
    listen: SocketAddr,

    /// Open the page in this computer's browser
    #[arg(long, env = "LASTMOVE_OPEN", value_parser = BoolishValueParser::new())]
    open: bool,

    #[command(flatten)]
    database: Database,

    /// The NATS server that carries news between nodes
    #[arg(long, env = "LASTMOVE_NATS", value_name = "URL", hide_env_values = true)]
    nats: Option<String>,

    /// Require TLS to NATS, trusting the certificates in this PEM file
    #[arg(long, env = "LASTMOVE_NATS_CA", value_name = "FILE", requires = "nats")]
    nats_ca: Option<PathBuf>,

    /// Serve /metrics on this address; without it, they are served nowhere
    #[arg(long, env = "LASTMOVE_METRICS_LISTEN", value_name = "ADDR", value_parser = address)]
    metrics_listen: Option<SocketAddr>,

    /// Believe X-Forwarded-For from these addresses or networks, separated by commas
    #[arg(long, env = "LASTMOVE_TRUSTED_PROXY", value_name = "NETWORK", value_delimiter = ',')]
    #[arg(value_parser = network)]
    trusted_proxy: Vec<IpNet>,

    /// Where visitors find the page, for links' previews
    #[arg(long, env = "LASTMOVE_PUBLIC_URL", value_name = "URL")]
    public_url: Option<String>,

    /// The site's name, on the page and in links' previews
    #[arg(long, env = "LASTMOVE_SITE_NAME", value_name = "NAME")]
    site_name: Option<String>,

    /// How visitors can reach you, such as an email address or a URL
    #[arg(long, env = "LASTMOVE_CONTACT", value_name = "TEXT")]
    contact: Option<String>,

    /// A plain text file of house rules, for the page to show
    #[arg(long, env = "LASTMOVE_RULES_FILE", value_name = "FILE")]
    rules_file: Option<OsString>,

    /// Delete guests who stay away this long, and the matches that only they played
    #[arg(long, env = "LASTMOVE_RETENTION_DAYS", value_name = "DAYS")]
    #[arg(value_parser = clap::value_parser!(u32).range(1..))]
    retention_days: Option<u32>,

    /// Turn chat off
    #[arg(long, env = "LASTMOVE_NO_CHAT", value_parser = BoolishValueParser::new())]
    no_chat: bool,

    /// Lift the rate limits and quotas, for load tests; size limits stay
    #[arg(long, env = "LASTMOVE_NO_RATE_LIMITS", value_parser = BoolishValueParser::new())]
    no_rate_limits: bool,

    /// What to log to standard error: error, warn, info or debug
    #[arg(long, env = "LASTMOVE_LOG", value_name = "FILTER", default_value = "warn,lastmove=info")]
    log: String,
}

fn address(text: &str) -> Result<SocketAddr, String> {
    let found = text.to_socket_addrs().map_err(|cause| format!("{cause}; try 127.0.0.1:7070"))?;
    found.min_by_key(SocketAddr::is_ipv6).ok_or_else(|| "that name has no address".into())
}

fn network(text: &str) -> Result<IpNet, &'static str> {
    let single = |_| text.trim().parse().map(|address: IpAddr| address.into());
    text.trim()
        .parse()
        .or_else(single)
        .map_err(|_| "give an address, or a network such as 10.0.0.0/8")
}

pub(super) fn run(args: Args) -> anyhow::Result<ExitCode> {
    start_logging(&args.log)?;
    if let Err(cause) = rlimit::increase_nofile_limit(u64::MAX) {
        tracing::warn!(%cause, "cannot raise the limit on open files");
    }
    super::runtime::for_serving()?.block_on(async {
        signal::survive_file_size_limit()?;
        // Listens before the start, so that a signal during it is not lost.
        let stop = signal::interruption()?.map(|_| tracing::info!("stopping"));
        let public_url = args.public_url.clone().filter(|url| !url.is_empty());
        let is_opened = args.open;
        let server = settings(args)?.bind().await?;
        // Whether anyone reads this is no reason to stop serving.
        let _ = std::io::stdout().write_all(banner(&server, public_url).as_bytes());
        if is_opened {
            open(own_url(&server));
        }
        server.run(stop).await;
        tracing::info!("stopped");
        Ok(ExitCode::SUCCESS)
    })
}

fn settings(args: Args) -> anyhow::Result<ServerBuilder> {
    let mut server = Server::builder().listen(args.listen).database(args.database.location);
    server = server.chat(!args.no_chat).rate_limits(!args.no_rate_limits);
    if let Some(url) = args.nats.filter(|url| !url.is_empty()) {
        server = server.nats(url);
    }
    if let Some(path) = args.nats_ca {
        server = server.nats_root_certificates(path);
    }
    if let Some(address) = args.metrics_listen {
        server = server.metrics_listen(address);
    }
    if let Some(url) = args.public_url.filter(|url| !url.is_empty()) {
        server = server.public_url(url);
    }
    server = server.site_name(args.site_name.unwrap_or_default());
    server = server.contact(args.contact.unwrap_or_default());
    if let Some(path) = args.rules_file.filter(|path| !path.is_empty()) {
        let Input { text, .. } = Input::read(Some(path.as_ref()))?;
        server = server.house_rules(text);
    }
    if let Some(days) = args.retention_days {
        server = server.retention(Duration::from_hours(24) * days);
    }
    let trust =
        |server: ServerBuilder, net: IpNet| server.trusted_proxy(net.addr(), net.prefix_len());
    Ok(args.trusted_proxy.into_iter().fold(server, trust))
}

fn start_logging(filter: &str) -> anyhow::Result<()> {
    let wanted = EnvFilter::try_new(filter).map_err(|cause| anyhow::anyhow!("--log: {cause}"))?;
    // Below `info`, libraries log payloads, which hold tokens and passwords.
    // The NATS client only repeats what the bus reports.
    let safe = filter_fn(|line| {
        let is_from = |name| line.target().starts_with(name);
        is_from("lastmove") || (*line.level() <= tracing::Level::INFO && !is_from("async_nats"))
    });
    // As in clap's messages, this obeys NO_COLOR, and knows what a Windows console needs.
    let is_coloured = AutoStream::choice(&std::io::stderr()) != ColorChoice::Never;
    let lines = tracing_subscriber::fmt::layer().with_writer(anstream::stderr);
    let lines = lines.with_ansi(is_coloured).log_internal_errors(false);
    // `try_init` would also bridge the `log` crate, whose calls on every frame cost 4% of a move.
    let subscriber = tracing_subscriber::registry().with(lines.with_filter(wanted.and(safe)));
    Ok(tracing::subscriber::set_global_default(subscriber)?)
}

/// A browser knows its user by the address, so this is one that stays the same on every network.
fn own_url(server: &Server) -> String {
    let mut own = server.local_addr();
    if own.ip().is_unspecified() {
        own.set_ip([127, 0, 0, 1].into());
    }
    format!("http://{own}")
}

/// On a thread of its own, since a browser in the terminal does not return.
fn open(url: String) {
    std::thread::spawn(move || {
        if let Err(cause) = webbrowser::open(&url) {
            let _ =
                writeln!(std::io::stdout(), "No browser could be opened ({cause}): go to {url}");
        }
    });
}

fn banner(server: &Server, public_url: Option<String>) -> String {
    let bound = server.local_addr();
    let mut banner = format!("Lastmove is ready: open {}\n", own_url(server));
    if let Some(url) = public_url {
        banner += &format!("Visitors open {url}\n");
    } else if nearby::is_in_a_container() {
        banner += "In a container, use the host's address and the port that it publishes\n";
    } else if bound.ip().is_loopback() {
        let flag = format!("--listen 0.0.0.0:{}", bound.port());
        banner += &format!("To let other devices in, start it with {flag}\n");
    } else {
        for address in nearby::addresses(bound) {
            banner += &format!("On other devices, open http://{address}\n");
        }
    }
    if server.metrics_addr() != bound {
        banner += &format!("Metrics are at http://{}/metrics\n", server.metrics_addr());
    }
    banner
}
