//! What the `ssl` settings ask of a connection, and the files that they name.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustls::client::WantsClientCert;
use rustls::crypto::CryptoProvider;
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use rustls::sign::{CertifiedKey, SingleCertAndKey};
use rustls::{ClientConfig, ConfigBuilder};
use tokio_postgres::config::SslNegotiation;

use super::settings::Settings;
use super::verifier::{Trust, Verifier};

const MODES: [&str; 6] = ["disable", "allow", "prefer", "require", "verify-ca", "verify-full"];

/// The `sslmode` in force.
pub fn mode(settings: &Settings) -> Result<&str, String> {
    let mode = match (settings.get("sslmode"), settings.get("sslrootcert")) {
        (Some("disable"), Some("system")) => {
            return Err("sslrootcert=system cannot go with sslmode=disable".into());
        }
        // Anyone can get a certificate from a public authority, so only the name proves anything.
        (_, Some("system")) => "verify-full",
        (mode, _) => mode.unwrap_or("prefer"),
    };
    if !MODES.contains(&mode) {
        return Err(format!("sslmode is one of: {}", MODES.join(", ")));
    }
    if settings.config.get_ssl_negotiation() == SslNegotiation::Direct && !insists(mode) {
        return Err("sslnegotiation=direct needs sslmode=require or stronger".into());
    }
    Ok(mode)
}

fn insists(mode: &str) -> bool {
    !matches!(mode, "disable" | "allow" | "prefer")
}

pub fn config(settings: &Settings, mode: &str) -> Result<ClientConfig, String> {
    let provider = provider();
    let (trust, identity) = match mode {
        "disable" => (None, None),
        _ => (trust(settings, mode)?, identity(settings, &provider)?),
    };
    let builder = builder(trust)?;
    let mut config = match identity {
        Some(key) => builder.with_client_cert_resolver(Arc::new(SingleCertAndKey::from(key))),
        None => builder.with_no_client_auth(),
    };

    if settings.config.get_ssl_negotiation() == SslNegotiation::Direct {
        config.alpn_protocols = vec![b"postgresql".into()];
    }
    Ok(config)
}

/// What `verify-full` with this root file asks, so that one file serves for NATS too.
pub fn trusting(roots: &Path) -> Result<ClientConfig, String> {
    let trust = Trust::new(certificates("root", roots)?, true);
    Ok(builder(Some(trust))?.with_no_client_auth())
}

#[allow(deprecated, reason = "the post-quantum provider is a much longer C build")]
fn provider() -> Arc<CryptoProvider> {
    Arc::new(rustls::crypto::ring::default_provider())
}

fn builder(trust: Option<Trust>) -> Result<ConfigBuilder<ClientConfig, WantsClientCert>, String> {
    let provider = provider();
    let verifier = Verifier { trust, algorithms: provider.signature_verification_algorithms };
    let builder =
        ClientConfig::builder_with_provider(provider).with_safe_default_protocol_versions();
    let builder = builder.map_err(|cause| cause.to_string())?;
    Ok(builder.dangerous().with_custom_certificate_verifier(Arc::new(verifier)))
}

fn trust(settings: &Settings, mode: &str) -> Result<Option<Trust>, String> {
    // Under a weaker mode, libpq connects whether or not the certificate passes.
    let usual = || usual_file("root.crt").filter(|_| insists(mode));
    let roots = match (settings.get("sslrootcert").map(PathBuf::from).or_else(usual), mode) {
        (Some(file), _) if file != Path::new("system") => certificates("sslrootcert", &file)?,
        (_, "verify-full") => rustls_native_certs::load_native_certs().certs,
        (_, "verify-ca") => return Err("sslmode=verify-ca needs sslrootcert".into()),
        _ => return Ok(None),
    };
    match usual_file("root.crl") {
        Some(file) => Err(format!("Lastmove cannot check revocations in {}", file.display())),
        None => Ok(Some(Trust::new(roots, mode == "verify-full"))),
    }
}

fn identity(
    settings: &Settings,
    provider: &CryptoProvider,
) -> Result<Option<CertifiedKey>, String> {
    let file = |name, usual| settings.get(name).map(PathBuf::from).or_else(|| usual_file(usual));

    let Some(chain) = file("sslcert", "postgresql.crt") else {
        return Ok(None);
    };
    let missing = || format!("the sslcert file {} needs an sslkey", chain.display());
    let key = file("sslkey", "postgresql.key").ok_or_else(missing)?;
    let unusable = |cause: String| format!("cannot use the sslkey file {}: {cause}", key.display());
    #[cfg(unix)]
    if let Ok(about) = key.metadata() {
        use std::os::unix::fs::MetadataExt;
        if about.mode() & if about.uid() == 0 { 0o037 } else { 0o077 } != 0 {
            return Err(unusable("others have access to it; chmod it to 600".into()));
        }
    }
    let key = PrivateKeyDer::from_pem_file(&key)
        .map_err(|cause| unusable(format!("it must be PEM, and not encrypted ({cause})")))?;
    let key = provider.key_provider.load_private_key(key);
    let key = key.map_err(|cause| unusable(cause.to_string()))?;
    // Not `from_der`, which refuses certificates of X.509 version 1.
    Ok(Some(CertifiedKey::new(certificates("sslcert", &chain)?, key)))
}

fn certificates(setting: &str, file: &Path) -> Result<Vec<CertificateDer<'static>>, String> {
    let cause = match CertificateDer::pem_file_iter(file)
        .and_then(Iterator::collect::<Result<Vec<_>, _>>)
    {
        Ok(found) if !found.is_empty() => return Ok(found),
        Ok(_) => "it holds no PEM certificate".into(),
        Err(cause) => cause.to_string(),
    };
    Err(format!("cannot read the {setting} file {}: {cause}", file.display()))
}

/// One of the files that libpq reads unasked, if it exists.
fn usual_file(name: &str) -> Option<PathBuf> {
    let folder = match cfg!(windows) {
        true => PathBuf::from(std::env::var_os("APPDATA")?).join("postgresql"),
        false => std::env::home_dir()?.join(".postgresql"),
    };
    Some(folder.join(name)).filter(|file| file.exists())
}
