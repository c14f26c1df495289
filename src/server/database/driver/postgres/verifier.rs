//! Chooses which of rustls's checks a server's certificate must pass. Its own verifier always makes
//! them all, so it cannot serve `require` or `verify-ca`, or take a self-signed certificate.

use std::sync::Arc;

use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::client::{verify_server_cert_signed_by_trust_anchor, verify_server_name};
use rustls::crypto::{WebPkiSupportedAlgorithms, verify_tls13_signature_with_raw_key};
use rustls::pki_types::{CertificateDer, ServerName, SubjectPublicKeyInfoDer, UnixTime};
use rustls::server::ParsedCertificate;
use rustls::{
    CertificateError, DigitallySignedStruct, Error, OtherError, RootCertStore, SignatureScheme,
};
use webpki::Error::{CaUsedAsEndEntity, UnsupportedCertVersion};
use x509_cert::Certificate;
use x509_cert::der::Decode;
use x509_cert::der::oid::db::rfc4519::CN;
use x509_cert::ext::pkix::SubjectAltName;

#[derive(Debug)]
pub struct Verifier {
    /// Without any, the link is encrypted to whoever answers.
    pub trust: Option<Trust>,
    pub algorithms: WebPkiSupportedAlgorithms,
}

#[derive(Debug)]
pub struct Trust {
    certificates: Vec<CertificateDer<'static>>,
    authorities: RootCertStore,
    checks_name: bool,
}

impl Trust {
    pub fn new(certificates: Vec<CertificateDer<'static>>, checks_name: bool) -> Self {
        let mut authorities = RootCertStore::empty();
        authorities.add_parsable_certificates(certificates.clone());
        Self { certificates, authorities, checks_name }
    }
}

impl ServerCertVerifier for Verifier {
    fn verify_server_cert(
        &self,
        own: &CertificateDer,
        between: &[CertificateDer],
        name: &ServerName,
        _: &[u8],
        now: UnixTime,
    ) -> Result<ServerCertVerified, Error> {
        let Some(trust) = &self.trust else { return Ok(ServerCertVerified::assertion()) };
        let parsed = ParsedCertificate::try_from(own).map_err(in_plain_words)?;
        let (roots, all) = (&trust.authorities, self.algorithms.all);
        let is_own_root = trust.certificates.contains(own);
        match verify_server_cert_signed_by_trust_anchor(&parsed, roots, between, now, all) {
            // Its dates have been checked by then.
            Err(cause) if is_own_root && reason(&cause) == Some(&CaUsedAsEndEntity) => {}
            chain => chain.map_err(in_plain_words)?,
        }
        if trust.checks_name && !(is_own_root && has_only_common_name(own, name)) {
            verify_server_name(&parsed, name)?;
        }
        Ok(ServerCertVerified::assertion())
    }

    // Signatures are checked even with no trust, since channel binding rests on them.
    fn verify_tls12_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer,
        signed: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        let key = public_key(certificate)?;
        let key =
            webpki::RawPublicKeyEntity::try_from(&key).or(Err(CertificateError::BadEncoding))?;
        let schemes = self.algorithms.mapping.iter().filter(|(scheme, _)| *scheme == signed.scheme);
        (schemes.flat_map(|(_, algorithms)| *algorithms))
            .find(|algorithm| {
                key.verify_signature(**algorithm, message, signed.signature()).is_ok()
            })
            .map(|_| HandshakeSignatureValid::assertion())
            .ok_or(CertificateError::BadSignature.into())
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer,
        signed: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        let key = public_key(certificate)?;
        verify_tls13_signature_with_raw_key(message, &key, signed, &self.algorithms)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.algorithms.supported_schemes()
    }
}

/// Only webpki's parser for authorities reads X.509 version 1.
fn public_key(certificate: &CertificateDer) -> Result<SubjectPublicKeyInfoDer<'static>, Error> {
    let parsed = webpki::anchor_from_trusted_cert(certificate);
    Ok(webpki::spki_for_anchor(&parsed.or(Err(CertificateError::BadEncoding))?))
}

/// Whether it names this host as PostgreSQL's manual has one do, with no `subjectAltName`.
fn has_only_common_name(certificate: &CertificateDer, host: &ServerName) -> bool {
    let Ok(Certificate { tbs_certificate: certificate, .. }) = Certificate::from_der(certificate)
    else {
        return false;
    };
    let mut parts = certificate.subject.0.iter().flat_map(|part| part.0.iter());
    let name = parts.find(|part| part.oid == CN).map(|part| part.value.value());
    matches!(certificate.get::<SubjectAltName>(), Ok(None))
        && name.is_some_and(|name| name.eq_ignore_ascii_case(host.to_str().as_bytes()))
}

fn reason(error: &Error) -> Option<&webpki::Error> {
    let Error::InvalidCertificate(CertificateError::Other(cause)) = error else { return None };
    cause.0.downcast_ref()
}

fn in_plain_words(error: Error) -> Error {
    let words = match reason(&error) {
        Some(UnsupportedCertVersion) => {
            "the server's certificate is of X.509 version 1; issue it again with a subjectAltName"
        }
        Some(CaUsedAsEndEntity) => {
            "the server's certificate is self-signed or an authority's, and is not in the root file"
        }
        _ => return error,
    };
    OtherError(Arc::new(std::io::Error::other(words))).into()
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use rcgen::{CertificateParams, KeyPair, date_time_ymd};
    use rustls::crypto::CryptoProvider;
    use rustls::pki_types::PrivateKeyDer;
    use rustls::sign::{CertifiedKey, SingleCertAndKey};
    use rustls::{ClientConfig, ServerConfig};
    use tokio_rustls::{TlsAcceptor, TlsConnector};

    use super::*;

    #[allow(deprecated)]
    fn provider() -> Arc<CryptoProvider> {
        rustls::crypto::ring::default_provider().into()
    }

    fn verifier(trust: Option<Trust>) -> Verifier {
        Verifier { trust, algorithms: provider().signature_verification_algorithms }
    }

    /// For the 2020s. Its common name is `common.test`.
    fn self_signed(key: &KeyPair, names: &[&str]) -> CertificateDer<'static> {
        let names = Vec::from_iter(names.iter().map(ToString::to_string));
        let mut params = CertificateParams::new(names).unwrap();
        params.distinguished_name.push(rcgen::DnType::CommonName, "common.test");
        (params.not_before, params.not_after) =
            (date_time_ymd(2020, 1, 1), date_time_ymd(2030, 1, 1));
        params.is_ca = rcgen::IsCa::Ca(rcgen::BasicConstraints::Unconstrained);
        params.self_signed(key).unwrap().into()
    }

    #[test]
    fn a_listed_certificate_still_needs_its_dates_and_its_name() {
        let passes = |names: &[&str], host: &str, year: u64| {
            let own = self_signed(&KeyPair::generate().unwrap(), names);
            let now = UnixTime::since_unix_epoch(Duration::from_hours((year - 1970) * 8_766));
            (verifier(Some(Trust::new(vec![own.clone()], true))))
                .verify_server_cert(&own, &[], &host.try_into().unwrap(), &[], now)
                .is_ok()
        };
        assert!(passes(&[], "common.test", 2025) && passes(&["db.test"], "db.test", 2025));
        assert!(!passes(&[], "db.test", 2025) && !passes(&["db.test"], "common.test", 2025));
        assert!(!passes(&[], "common.test", 2019) && !passes(&[], "common.test", 2031));
    }

    #[tokio::test]
    async fn a_server_must_hold_its_certificates_key() {
        let [own, other] = [(); 2].map(|()| KeyPair::generate().unwrap());
        for version in rustls::ALL_VERSIONS {
            for (key, is_own) in [(&own, true), (&other, false)] {
                let key = PrivateKeyDer::try_from(key.serialize_der()).unwrap();
                let key = provider().key_provider.load_private_key(key).unwrap();
                let identity = CertifiedKey::new(vec![self_signed(&own, &[])], key);
                let server = ServerConfig::builder_with_provider(provider())
                    .with_protocol_versions(&[version])
                    .unwrap()
                    .with_no_client_auth()
                    .with_cert_resolver(Arc::new(SingleCertAndKey::from(identity)));
                let client = ClientConfig::builder_with_provider(provider())
                    .with_safe_default_protocol_versions()
                    .unwrap()
                    .dangerous()
                    .with_custom_certificate_verifier(Arc::new(verifier(None)))
                    .with_no_client_auth();
                let (near, far) = tokio::io::duplex(1 << 16);
                let name = "db.test".try_into().unwrap();
                let (connected, _) = tokio::join!(
                    TlsConnector::from(Arc::new(client)).connect(name, near),
                    TlsAcceptor::from(Arc::new(server)).accept(far),
                );
                assert_eq!(connected.is_ok(), is_own, "{version:?}");
            }
        }
    }
}
