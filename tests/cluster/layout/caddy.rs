//! Caddy, with the deployed Caddyfile and an authority of its own.

use std::process::Command;

use super::process::{Process, Workplace};
use super::{deployed, free_address};
use crate::support::{Server, until};

/// Keeps it to one loopback port, away from the system's trust store and from any ACME server.
const ALONE: &str = "{
    admin off
    local_certs
    skip_install_trust
    auto_https disable_redirects
    default_bind 127.0.0.1
";

pub struct Caddy {
    pub url: String,
    pub process: Process,
    place: Workplace,
}

impl Caddy {
    /// `listen` is the address that the Caddyfile must be sending to, and `server` stands in for it.
    pub fn before(server: &Server, listen: &str) -> Self {
        let (place, url) = (Workplace::new(), format!("https://{}", free_address()));
        let file = deployed("Caddyfile");
        assert!(file.contains(listen) && file.contains("games.example.org"));
        let file = file.replace(listen, &server.address.to_string());
        let file = file.replace("games.example.org", &url).replacen("{\n", ALONE, 1);
        let mut command = place.command("caddy");
        command.args(["run", "--config", &place.write("Caddyfile", &file)]);
        command.env_clear().env("HOME", place.path(""));
        let mut process = place.spawn(command, "KILL");
        process.until_ready(|log| log.contains("serving initial configuration"));
        let caddy = Self { url, process, place };
        until("it has a certificate", || caddy.curl("/healthz", &[]) == "ok\n200\n");
        caddy
    }

    pub fn authority(&self) -> String {
        self.place.path(".local/share/caddy/pki/authorities/local/root.crt")
    }

    /// The body and then the status of each request that curl makes of `path`.
    pub fn curl(&self, path: &str, flags: &[&str]) -> String {
        let mut curl = Command::new("curl");
        curl.args(["--noproxy", "*", "--max-time", "30", "--write-out", "%{http_code}\n"]);
        curl.args(["--cacert", &self.authority(), &format!("{}{path}", self.url)]).args(flags);
        String::from_utf8(curl.output().expect("curl runs").stdout).unwrap()
    }
}
