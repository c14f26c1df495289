//! The hosts to try. Each gets a configuration of its own, so that a node can stay with one.

use std::net::IpAddr;
use std::time::Duration;

use rand::seq::SliceRandom;
use tokio_postgres::Config;
use tokio_postgres::config::{self, LoadBalanceHosts, SslMode, TargetSessionAttrs};
use tokio_postgres_rustls::MakeRustlsConnect;

use super::settings::Settings;
use super::tls;

/// For a TCP connection, and for the whole of signing in when there are other hosts to try.
const BRIEF: Duration = Duration::from_secs(3);
/// For signing in to an only host, which may have to be woken first.
const LONG: Duration = Duration::from_secs(10);
const KEEPALIVE: Duration = Duration::from_secs(30);

pub struct Plan {
    pub hosts: Vec<Host>,
    pub tls: MakeRustlsConnect,
    /// For each address.
    pub timeout: Duration,
    pub shuffles: bool,
    pub must_write: bool,
}

pub struct Host {
    /// A name, an address or a socket's folder.
    pub name: String,
    pub address: Option<IpAddr>,
    pub port: u16,
    pub config: Config,
    /// What to try if the server's `pg_hba.conf` turns the first way down.
    pub second_way: Option<SslMode>,
}

impl Host {
    pub fn is_socket(&self) -> bool {
        self.address.is_none() && self.name.starts_with('/')
    }
}

impl std::fmt::Display for Host {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "{}:{}", self.name, self.port)
    }
}

pub fn plan(location: &str) -> Result<Plan, String> {
    let settings = Settings::read(location)?;
    let (given, mut hosts) = (&settings.config, hosts(&settings)?);
    let mode = if hosts.iter().all(Host::is_socket) { "disable" } else { tls::mode(&settings)? };
    for host in &mut hosts {
        let (first_way, second_way) = match if host.is_socket() { "disable" } else { mode } {
            "disable" => (SslMode::Disable, None),
            "allow" => (SslMode::Disable, Some(SslMode::Require)),
            "prefer" => (SslMode::Prefer, Some(SslMode::Disable)),
            _ => (SslMode::Require, None),
        };
        host.config.ssl_mode(first_way);
        host.second_way = second_way;
    }
    let shuffles = given.get_load_balance_hosts() == LoadBalanceHosts::Random;
    if shuffles {
        hosts.shuffle(&mut rand::rng());
    }
    let has_choice = hosts.len() > 1;
    let must_write = match given.get_target_session_attrs() {
        TargetSessionAttrs::Any => has_choice,
        TargetSessionAttrs::ReadWrite => true,
        _ => return Err("a node has to write, so target_session_attrs cannot be read-only".into()),
    };
    let timeout = *given.get_connect_timeout().unwrap_or(if has_choice { &BRIEF } else { &LONG });
    let tls = MakeRustlsConnect::new(tls::config(&settings, mode)?);
    Ok(Plan { hosts, tls, timeout, shuffles, must_write })
}

pub fn hosts(Settings { config: given, is_url, .. }: &Settings) -> Result<Vec<Host>, String> {
    let (names, addresses) = (given.get_hosts(), given.get_hostaddrs());
    let count = names.len().max(addresses.len());
    // A port in a URL's query is for all its hosts.
    let ports = match given.get_ports() {
        [.., last] if *is_url && given.get_ports().len() == count + 1 => std::slice::from_ref(last),
        ports => ports,
    };
    if count == 0 {
        return Err("give a host, or a socket's folder such as host=/var/run/postgresql".into());
    } else if [names.len(), addresses.len()].iter().any(|length| ![0, count].contains(length))
        || ![0, 1, count].contains(&ports.len())
    {
        return Err("the lists of host, hostaddr and port differ in length".into());
    }
    let host = |index: usize| {
        let address = addresses.get(index).copied();
        let name = match names.get(index) {
            Some(config::Host::Tcp(name)) => name.clone(),
            #[cfg(unix)]
            Some(config::Host::Unix(folder)) if address.is_none() => folder.display().to_string(),
            _ => address.iter().map(IpAddr::to_string).collect(),
        };
        let (port, mut config) =
            (*ports.get(index).or(ports.first()).unwrap_or(&5432), without_hosts(given));
        config.host(&name).port(port);
        Host { name, address, port, config, second_way: None }
    };
    Ok((0..count).map(host).collect())
}

/// The library has no way to take a host off.
fn without_hosts(given: &Config) -> Config {
    let mut own = Config::new();
    given.get_user().map(|user| own.user(user));
    given.get_password().map(|password| own.password(password));
    given.get_dbname().map(|name| own.dbname(name));
    given.get_options().map(|options| own.options(options));
    given.get_tcp_user_timeout().map(|&timeout| own.tcp_user_timeout(timeout));
    given.get_keepalives_interval().map(|interval| own.keepalives_interval(interval));
    given.get_keepalives_retries().map(|retries| own.keepalives_retries(retries));
    own.application_name(given.get_application_name().unwrap_or("lastmove node"))
        .connect_timeout(*given.get_connect_timeout().unwrap_or(&BRIEF))
        .channel_binding(given.get_channel_binding())
        .ssl_negotiation(given.get_ssl_negotiation())
        .keepalives(given.get_keepalives())
        .keepalives_idle(given.get_keepalives_idle().min(KEEPALIVE));
    own
}
