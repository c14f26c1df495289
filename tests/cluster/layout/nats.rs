//! A nats-server that wants a password.

use std::net::SocketAddr;

use super::process::{Process, Workplace};
use super::{Certificate, free_address};

pub struct Nats {
    pub process: Process,
    pub address: SocketAddr,
    place: Workplace,
}

impl Nats {
    /// With a certificate, it takes only TLS. Its user has just the subjects that the docs ask for.
    pub fn start(certificate: Option<&Certificate>) -> Self {
        Self::permitting(certificate, "publish: \"lastmove.>\", subscribe: \"lastmove.>\"")
    }

    pub fn permitting(certificate: Option<&Certificate>, permissions: &str) -> Self {
        let (place, address) = (Workplace::new(), free_address());
        let mut settings = format!("listen: {address}\n");
        let user =
            format!("user: lastmove, password: \"bus/secret\", permissions: {{ {permissions} }}");
        settings += &format!("authorization {{ users: [{{ {user} }}], timeout: 30 }}\n");
        if let Some([file, key]) = certificate.map(Certificate::files) {
            settings += &format!("tls {{ cert_file: {file:?}, key_file: {key:?}, timeout: 30 }}");
        }
        place.write("nats.conf", &settings);
        Self { process: launch(&place), address, place }
    }

    pub fn url(&self) -> String {
        format!("nats://lastmove:bus%2Fsecret@{}", self.address)
    }

    /// Starts it again, once it has been killed.
    pub fn revive(&mut self) {
        self.process = launch(&self.place);
    }
}

fn launch(place: &Workplace) -> Process {
    let mut command = place.command("nats-server");
    command.args(["--config", "nats.conf"]);
    let mut process = place.spawn(command, "KILL");
    process.until_ready(|log| log.contains("Server is ready"));
    process
}
