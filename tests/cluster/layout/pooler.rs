//! PgBouncer, with its default settings.

use std::net::SocketAddr;

use super::process::{Process, Workplace};
use super::{Postgres, free_address};

pub struct Pooler {
    pub address: SocketAddr,
    _process: Process,
    _place: Workplace,
}

impl Pooler {
    pub fn start(postgres: &Postgres, mode: &str) -> Self {
        let (place, address) = (Workplace::new(), free_address());
        place.write("users", "\"postgres\" \"\"\n");
        let settings = format!(
            "[databases]\n* = host=127.0.0.1 port={}\n[pgbouncer]\npool_mode = {mode}
             listen_addr = 127.0.0.1\nlisten_port = {}\nunix_socket_dir =
             auth_type = trust\nauth_file = users\n",
            postgres.address.port(),
            address.port()
        );
        let mut command = place.command("pgbouncer");
        command.arg(place.write("pgbouncer.ini", &settings));
        let mut process = place.spawn(command, "KILL");
        process.until_ready(|log| log.contains("process up"));
        Self { address, _process: process, _place: place }
    }
}
