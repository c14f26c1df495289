//! nginx, with the configuration and the health check that are deployed.

use std::net::SocketAddr;
use std::path::Path;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread::JoinHandle;
use std::time::Duration;

use super::free_address;
use super::process::{Process, Workplace};
use crate::support::{DEADLINE, Server};

pub struct Proxy {
    pub address: SocketAddr,
    /// The check ends when the sender is dropped.
    health_check: Option<(mpsc::Sender<()>, JoinHandle<()>)>,
    _process: Process,
    _place: Workplace,
}

impl Proxy {
    pub fn before(nodes: &[Server]) -> Self {
        let deployed = Path::new(env!("CARGO_MANIFEST_DIR")).join("deploy/nginx");
        let read = |name| std::fs::read_to_string(deployed.join(name)).unwrap();
        let (place, address) = (Workplace::new(), free_address());
        let servers = read("nodes.conf");
        let servers = servers.lines().filter(|line| line.starts_with("server "));
        let servers = servers.zip(nodes.iter().cycle()).map(|(line, node)| {
            line.replace(line.split(' ').nth(1).unwrap(), &node.address.to_string())
        });
        place.write("nodes.conf", &servers.collect::<String>());
        place.write("listen.conf", &format!("listen {address};"));
        let configuration = place.write("nginx.conf", &read("nginx.conf"));

        let mut nginx = place.command("nginx");
        nginx.args(["-e", "stderr", "-p", &place.path(""), "-c", &configuration]);
        let mut process = place.spawn(nginx, "TERM");
        process.until_ready(|_| Path::new(&place.path("nginx.pid")).exists());
        let (sender, stop) = mpsc::channel();
        let checking = std::thread::spawn(move || {
            while stop.recv_timeout(Duration::from_secs(1)) == Err(RecvTimeoutError::Timeout) {
                status(address, "/healthz");
            }
        });
        Self { address, health_check: Some((sender, checking)), _process: process, _place: place }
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

/// The status of a GET, or `None` if nothing answers.
pub fn status(address: SocketAddr, path: &str) -> Option<u16> {
    let config = ureq::config::Config::builder().http_status_as_error(false).proxy(None);
    let agent = config.timeout_global(Some(DEADLINE)).build().new_agent();
    let response = agent.get(format!("http://{address}{path}")).call();
    response.ok().map(|response| response.status().as_u16())
}
