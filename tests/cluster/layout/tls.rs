//! Certificates, made with openssl.

use super::process::Workplace;

const NEW_KEY: &str = "-newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes";

/// A server's, and the new authority that signed it.
pub struct Certificate(Workplace);

impl Certificate {
    /// For 127.0.0.1.
    pub fn new() -> Self {
        let certificate = Self::authority_alone();
        let server = "-subj /CN=Server -keyout server.key -out server.pem -CA ca.pem -CAkey ca.key
                      -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:FALSE";
        certificate.0.run("openssl", &format!("req -x509 -days 2 {NEW_KEY} {server}"));
        certificate
    }

    /// For db.test, as PostgreSQL's manual makes one.
    pub fn self_signed() -> Self {
        Self::self_signed_as("-subj /CN=db.test")
    }

    /// With these options of openssl for its names.
    pub fn self_signed_as(names: &str) -> Self {
        let certificate = Self::authority_alone();
        let server = format!("{names} -keyout server.key -out server.pem");
        certificate
            .0
            .run("openssl", &format!("req -x509 -days 2 -newkey rsa:2048 -nodes {server}"));
        certificate
    }

    pub fn of_version_one() -> Self {
        let certificate = Self::authority_alone();
        certificate.issue("server");
        certificate
    }

    fn authority_alone() -> Self {
        let (place, files) = (Workplace::new(), "-keyout ca.key -out ca.pem");
        place.run("openssl", &format!("req -x509 -days 2 {NEW_KEY} -subj /CN=Authority {files}"));
        Self(place)
    }

    /// A certificate for this name, and its key. With no extensions, OpenSSL 3.0 writes version 1.
    pub fn issue(&self, name: &str) -> [String; 2] {
        let request = format!("req {NEW_KEY} -subj /CN={name} -keyout {name}.key -out request");
        self.0.run("openssl", &request);
        let signing = "x509 -req -in request -days 2 -CA ca.pem -CAkey ca.key";
        self.0.run("openssl", &format!("{signing} -out {name}.pem"));
        ["pem", "key"].map(|ending| self.0.path(&format!("{name}.{ending}")))
    }

    pub fn authority(&self) -> String {
        self.0.path("ca.pem")
    }

    /// The paths of the certificate and its key.
    pub fn files(&self) -> [String; 2] {
        ["server.pem", "server.key"].map(|name| self.0.path(name))
    }
}
