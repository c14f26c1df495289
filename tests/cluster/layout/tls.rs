//! Certificates, made with openssl.

use super::process::Workplace;

/// One for 127.0.0.1, and the new authority that signed it.
pub struct Certificate(Workplace);

impl Certificate {
    pub fn new() -> Self {
        let place = Workplace::new();
        let request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2";
        place.run("openssl", &format!("{request} -subj /CN=Authority -keyout ca.key -out ca.pem"));
        let server = "-subj /CN=Server -keyout server.key -out server.pem -CA ca.pem -CAkey ca.key
                      -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:FALSE";
        place.run("openssl", &format!("{request} {server}"));
        Self(place)
    }

    pub fn authority(&self) -> String {
        self.0.path("ca.pem")
    }

    /// The paths of the certificate and its key.
    pub fn files(&self) -> [String; 2] {
        ["server.pem", "server.key"].map(|name| self.0.path(name))
    }
}
