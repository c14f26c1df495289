//! From a URL to connection settings. `sslmode` and `sslrootcert` mean what they do to libpq.

use std::sync::Arc;
use std::time::Duration;

use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::crypto::{WebPkiSupportedAlgorithms, verify_tls12_signature, verify_tls13_signature};
use rustls::pki_types::{CertificateDer, ServerName, UnixTime, pem::PemObject};
use rustls::{ClientConfig, DigitallySignedStruct, RootCertStore, SignatureScheme};
use tokio_postgres::{Config, config::SslMode};
use tokio_postgres_rustls::MakeRustlsConnect;
use url::Url;

use crate::store::error::with_causes;

/// A frozen node loses its locks sooner than others give up waiting for them.
const SESSION_OPTIONS: &str = "-c idle_in_transaction_session_timeout=1200 -c lock_timeout=1800 \
                               -c statement_timeout=10000 -c synchronous_commit=on -c jit=off";

pub fn parse(url: &str) -> Result<(Config, MakeRustlsConnect), String> {
    let mut url = Url::parse(url).map_err(|cause| format!("the URL is malformed ({cause})"))?;
    if !matches!(url.scheme(), "postgres" | "postgresql") {
        return Err("give the path of a SQLite file, or a URL that starts with postgres://".into());
    }
    let setting =
        |name| url.query_pairs().find(|pair| pair.0 == name).map(|pair| pair.1.to_string());
    let (mode, root_file) = (setting("sslmode"), setting("sslrootcert"));
    // tokio-postgres knows neither `sslrootcert` nor the modes that verify.
    let ours = |pair: &&str| pair.starts_with("sslmode=") || pair.starts_with("sslrootcert=");
    let rest: Vec<_> = url.query().unwrap_or_default().split('&').filter(|p| !ours(p)).collect();
    let rest = rest.join("&");
    url.set_query(Some(rest.as_str()).filter(|rest| !rest.is_empty()));

    let (mode, verify) = match mode.as_deref().unwrap_or("prefer") {
        "disable" => (SslMode::Disable, false),
        "prefer" => (SslMode::Prefer, root_file.is_some()),
        "require" => (SslMode::Require, root_file.is_some()),
        "verify-full" => (SslMode::Require, true),
        _ => return Err("sslmode is one of disable, prefer, require and verify-full".into()),
    };
    let mut config: Config = url.as_str().parse().map_err(|cause| with_causes(&cause))?;
    let options = format!("{SESSION_OPTIONS} {}", config.get_options().unwrap_or_default());
    config.ssl_mode(mode).options(options).connect_timeout(Duration::from_secs(3));
    config.keepalives_idle(Duration::from_secs(30));
    if config.get_application_name().is_none() {
        config.application_name("lastmove node");
    }
    Ok((config, MakeRustlsConnect::new(tls(verify, root_file.as_deref())?)))
}

fn tls(verify: bool, root_file: Option<&str>) -> Result<ClientConfig, String> {
    #[allow(deprecated, reason = "the post-quantum provider is a much longer C build")]
    let provider = Arc::new(rustls::crypto::ring::default_provider());
    let any_server = Arc::new(AnyServer(provider.signature_verification_algorithms));
    let builder = ClientConfig::builder_with_provider(provider)
        .with_safe_default_protocol_versions()
        .map_err(|cause| cause.to_string())?;
    if !verify {
        return Ok(builder
            .dangerous()
            .with_custom_certificate_verifier(any_server)
            .with_no_client_auth());
    }
    let certificates = match root_file {
        None | Some("system") => rustls_native_certs::load_native_certs().certs,
        Some(file) => CertificateDer::pem_file_iter(file)
            .and_then(Iterator::collect)
            .map_err(|cause| format!("cannot read the sslrootcert file {file}: {cause}"))?,
    };
    let mut roots = RootCertStore::empty();
    roots.add_parsable_certificates(certificates);
    Ok(builder.with_root_certificates(roots).with_no_client_auth())
}

/// Encrypts without asking who the server is, as `prefer` and `require` do in libpq.
#[derive(Debug)]
struct AnyServer(WebPkiSupportedAlgorithms);

impl ServerCertVerifier for AnyServer {
    fn verify_server_cert(
        &self,
        _: &CertificateDer,
        _: &[CertificateDer],
        _: &ServerName,
        _: &[u8],
        _: UnixTime,
    ) -> Result<ServerCertVerified, rustls::Error> {
        Ok(ServerCertVerified::assertion())
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        verify_tls12_signature(message, certificate, signature, &self.0)
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        verify_tls13_signature(message, certificate, signature, &self.0)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.0.supported_schemes()
    }
}
