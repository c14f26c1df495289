//! From libpq's settings to what tokio-postgres needs to reach each host.

use std::net::IpAddr;
use std::time::Duration;

use rand::seq::SliceRandom;
use tokio_postgres::{Config, config::SslMode};
use tokio_postgres_rustls::MakeRustlsConnect;

use super::settings::Settings;
use super::tls;
use crate::store::error::with_causes;

/// For a TCP connection, and for the whole of signing in when there are other hosts to try.
const BRIEF: Duration = Duration::from_secs(3);
/// For signing in to an only host, which may have to be woken first.
const LONG: Duration = Duration::from_secs(10);

/// Settings that tokio-postgres reads as libpq does, by libpq's name and its own.
const PASSED_ON: [(&str, &str); 14] = [
    ("user", "user"),
    ("dbname", "dbname"),
    ("options", "options"),
    ("fallback_application_name", "application_name"),
    ("application_name", "application_name"),
    ("channel_binding", "channel_binding"),
    ("sslnegotiation", "sslnegotiation"),
    ("connect_timeout", "connect_timeout"),
    ("tcp_user_timeout", "tcp_user_timeout"),
    ("keepalives", "keepalives"),
    ("keepalives_idle", "keepalives_idle"),
    ("keepalives_interval", "keepalives_interval"),
    ("keepalives_retries", "keepalives_retries"),
    ("keepalives_count", "keepalives_retries"),
];

pub struct Plan {
    pub hosts: Vec<Host>,
    pub tls: MakeRustlsConnect,
    /// For each address.
    pub patience: Duration,
    pub shuffles: bool,
    pub must_write: bool,
}

pub struct Host {
    /// Its place in the list as given, from 1.
    pub number: usize,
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

pub fn plan(location: &str) -> Result<Plan, String> {
    let settings = Settings::read(location)?;
    let mut config = common(&settings)?;
    let timeout = config.get_connect_timeout().copied();
    config.connect_timeout(timeout.unwrap_or(BRIEF));

    let mut hosts = hosts(&settings, &config)?;
    // As in libpq, a local socket has no TLS.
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
    let shuffles = settings.get("load_balance_hosts") == Some("random");
    if shuffles {
        hosts.shuffle(&mut rand::rng());
    }
    let has_choice = hosts.len() > 1;
    Ok(Plan {
        hosts,
        tls: MakeRustlsConnect::new(tls::config(&settings, mode)?),
        patience: timeout.unwrap_or(if has_choice { BRIEF } else { LONG }),
        shuffles,
        must_write: has_choice
            || settings.get("target_session_attrs").is_some_and(|it| it != "any"),
    })
}

fn common(settings: &Settings) -> Result<Config, String> {
    let mut text = "application_name='lastmove node' keepalives_idle=30".to_owned();
    for (name, known_as) in PASSED_ON {
        if let Some(value) = settings.get(name) {
            text += &format!(" {known_as}='{}'", value.replace('\\', r"\\").replace('\'', r"\'"));
        }
    }
    let mut config: Config = text.parse().map_err(|cause| with_causes(&cause))?;
    if let Some(password) = settings.password() {
        config.password(password);
    }
    Ok(config)
}

fn hosts(settings: &Settings, config: &Config) -> Result<Vec<Host>, String> {
    let [names, addresses, ports] = ["host", "hostaddr", "port"].map(|name| settings.list(name));
    let count = names.len().max(addresses.len()).max(1);
    let fits = |list: &[&str]| list.is_empty() || list.len() == count;
    if !fits(&names) || !fits(&addresses) || !(fits(&ports) || ports.len() == 1) {
        return Err("the lists of host, hostaddr and port differ in length".into());
    }
    let host = |index: usize| {
        let [name, address, port] = [&names, &addresses, &ports]
            .map(|list| list.get(index).or(list.first()).copied().filter(|it| !it.is_empty()));
        // libpq's default socket depends on how it was built.
        let name = (name.filter(|name| address.is_none() || !name.starts_with('/')).or(address))
            .ok_or("give a host, or a socket's folder such as host=/var/run/postgresql")?;
        if name.starts_with('@') {
            return Err("Lastmove does not support a host that is an abstract socket");
        }
        let address = address.map(str::parse).transpose().or(Err("hostaddr is not an address"))?;
        let port =
            port.map_or(Ok(5432), |port| port.trim().parse()).or(Err("port is not a number"))?;
        let mut config = config.clone();
        config.host(name).port(port);
        Ok(Host { number: index + 1, name: name.into(), address, port, config, second_way: None })
    };
    Ok((0..count).map(host).collect::<Result<_, _>>()?)
}
