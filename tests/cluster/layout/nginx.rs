//! nginx, with the configuration and the health check that are deployed.

use std::net::SocketAddr;
use std::path::Path;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread::JoinHandle;
use std::time::Duration;

use super::process::{Process, Workplace};
use super::{Certificate, deployed, free_address};
use crate::support::{DEADLINE, Server};

pub struct Proxy {
    pub address: SocketAddr,
    /// Where Compose's health check asks.
    pub checked: SocketAddr,
    /// The check ends when the sender is dropped.
    health_check: Option<(mpsc::Sender<()>, JoinHandle<()>)>,
    pub process: Process,
    _place: Workplace,
}

impl Proxy {
    pub fn before(nodes: &[Server]) -> Self {
        Self::start(&Vec::from_iter(nodes.iter().map(|node| node.address)), None)
    }

    /// With a certificate, it is set up for TLS as `listen.conf` says.
    pub fn start(nodes: &[SocketAddr], certificate: Option<&Certificate>) -> Self {
        let (place, address, inner) = (Workplace::new(), free_address(), free_address());
        let read = |name| {
            let text = deployed(name).replace("listen 8080", "listen 127.0.0.1:8080");
            let text = text.replace("127.0.0.1:8080", &address.to_string());
            text.replace("127.0.0.1:8081", &inner.to_string())
        };
        let servers = read("nginx/nodes.conf");
        let servers = servers.lines().filter(|line| line.starts_with("server "));
        let servers = servers
            .zip(nodes.iter().cycle())
            .map(|(line, node)| line.replace(line.split(' ').nth(1).unwrap(), &node.to_string()));
        place.write("nodes.conf", &servers.collect::<String>());
        let mut listen = read("nginx/listen.conf");
        if let Some(certificate) = certificate {
            let instead = listen.lines().filter(|line| !line.starts_with("# "));
            listen = instead.filter_map(|line| line.strip_prefix('#')).collect();
            for (name, file) in ["certificate.pem", "key.pem"].iter().zip(certificate.files()) {
                place.write(name, &std::fs::read_to_string(file).unwrap());
            }
        }
        place.write("listen.conf", &listen);
        let process = run(&place, &read("nginx/nginx.conf"));

        let compose = read("docker-compose.yml");
        let (check, _) = compose.rsplit_once("/healthz").unwrap();
        let checked = check.rsplit_once("http://").unwrap().1.parse().unwrap();
        let (sender, stop) = mpsc::channel();
        let checking = std::thread::spawn(move || {
            while stop.recv_timeout(Duration::from_secs(1)) == Err(RecvTimeoutError::Timeout) {
                status(checked, "/healthz");
            }
        });
        Self { address, checked, health_check: Some((sender, checking)), process, _place: place }
    }
}

impl Drop for Proxy {
    fn drop(&mut self) {
        if let Some((sender, checking)) = self.health_check.take() {
            drop(sender);
            let _ = checking.join();
        }
    }
}

/// nginx with the locations that `docs/deploying.md` gives, which serve `/games/`.
pub struct Recipe {
    pub address: SocketAddr,
    _process: Process,
    _place: Workplace,
}

impl Recipe {
    /// Leaves out the lines that hold any of `forgotten`.
    pub fn before(server: &Server, forgotten: &[&str]) -> Self {
        let (_, recipe) =
            include_str!("../../../docs/deploying.md").split_once("```nginx").unwrap();
        let lines = recipe.split_inclusive('\n').take_while(|line| !line.starts_with("```"));
        let lines = lines.filter(|line| !forgotten.iter().any(|words| line.contains(words)));
        let recipe =
            String::from_iter(lines).replace("127.0.0.1:7070", &server.address.to_string());
        let (place, address) = (Workplace::new(), free_address());
        let folders = ["client_body", "proxy", "fastcgi", "scgi", "uwsgi"];
        let folders = folders.map(|name| format!("{name}_temp_path {name};")).concat();
        let http = format!("access_log off; {folders} server {{ listen {address}; {recipe} }}");
        let process =
            run(&place, &format!("daemon off; pid nginx.pid; events {{}} http {{ {http} }}"));
        Self { address, _process: process, _place: place }
    }
}

fn run(place: &Workplace, configuration: &str) -> Process {
    // nginx opens its standard error again, as a container lets it.
    place.write("log", "");
    let file = place.write("nginx.conf", configuration);
    let mut nginx = place.command("nginx");
    nginx.args(["-e", "stderr", "-p", &place.path(""), "-c", &file]);
    let mut process = place.spawn(nginx, "TERM");
    process.until_ready(|_| Path::new(&place.path("nginx.pid")).exists());
    process
}

/// The status of a GET, or `None` if nothing answers.
pub fn status(address: SocketAddr, path: &str) -> Option<u16> {
    let config = ureq::config::Config::builder().http_status_as_error(false).proxy(None);
    let agent = config.timeout_global(Some(DEADLINE)).build().new_agent();
    let response = agent.get(format!("http://{address}{path}")).call();
    response.ok().map(|response| response.status().as_u16())
}
