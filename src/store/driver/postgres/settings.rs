//! Every setting of libpq 18, from the connection string or else the environment. One that we
//! cannot honour is refused by name.

use std::collections::HashMap;

use super::syntax;

#[derive(Clone, Copy)]
enum Takes {
    Anything,
    OneOf(&'static [&'static str]),
    Nothing,
}
use Takes::{Anything, Nothing, OneOf};

/// The name, the environment variable and the values that we take.
const SETTINGS: &[(&str, &str, Takes)] = &[
    ("host", "PGHOST", Anything),
    ("hostaddr", "PGHOSTADDR", Anything),
    ("port", "PGPORT", Anything),
    ("dbname", "PGDATABASE", Anything),
    ("user", "PGUSER", Anything),
    ("password", "PGPASSWORD", Anything),
    ("options", "PGOPTIONS", Anything),
    ("application_name", "PGAPPNAME", Anything),
    ("fallback_application_name", "", Anything),
    ("connect_timeout", "PGCONNECT_TIMEOUT", Anything),
    ("tcp_user_timeout", "", Anything),
    ("keepalives", "", Anything),
    ("keepalives_idle", "", Anything),
    ("keepalives_interval", "", Anything),
    ("keepalives_count", "", Anything),
    // Release 0.1.0's name for the last.
    ("keepalives_retries", "", Anything),
    ("target_session_attrs", "PGTARGETSESSIONATTRS", OneOf(&["any", "read-write", "primary"])),
    ("load_balance_hosts", "PGLOADBALANCEHOSTS", OneOf(&["disable", "random"])),
    ("channel_binding", "PGCHANNELBINDING", OneOf(&["disable", "prefer", "require"])),
    ("sslmode", "PGSSLMODE", OneOf(SSL_MODES)),
    ("sslnegotiation", "PGSSLNEGOTIATION", OneOf(&["postgres", "direct"])),
    ("sslrootcert", "PGSSLROOTCERT", Anything),
    ("sslcert", "PGSSLCERT", Anything),
    ("sslkey", "PGSSLKEY", Anything),
    ("sslcertmode", "PGSSLCERTMODE", OneOf(&["disable", "allow"])),
    ("sslsni", "PGSSLSNI", OneOf(&["0", "1"])),
    ("ssl_min_protocol_version", "PGSSLMINPROTOCOLVERSION", OneOf(TLS_VERSIONS)),
    ("ssl_max_protocol_version", "PGSSLMAXPROTOCOLVERSION", OneOf(&["TLSv1.2", "TLSv1.3"])),
    // With these values, these ask for nothing that we do not do anyway.
    ("gssencmode", "PGGSSENCMODE", OneOf(&["disable", "prefer"])),
    ("requiressl", "PGREQUIRESSL", OneOf(&["0"])),
    ("replication", "", OneOf(&["0", "false", "off", "no"])),
    ("min_protocol_version", "PGMINPROTOCOLVERSION", OneOf(&["3.0"])),
    ("max_protocol_version", "PGMAXPROTOCOLVERSION", OneOf(&["3.0", "3.2", "latest"])),
    ("client_encoding", "PGCLIENTENCODING", Anything),
    ("sslcompression", "PGSSLCOMPRESSION", Anything),
    // These matter only if the server asks for GSSAPI or a missing password, which then fails.
    ("krbsrvname", "PGKRBSRVNAME", Anything),
    ("gsslib", "PGGSSLIB", Anything),
    ("gssdelegation", "PGGSSDELEGATION", Anything),
    ("passfile", "PGPASSFILE", Anything),
    // Refused.
    ("service", "PGSERVICE", Nothing),
    ("require_auth", "PGREQUIREAUTH", Nothing),
    ("requirepeer", "PGREQUIREPEER", Nothing),
    ("sslcrl", "PGSSLCRL", Nothing),
    ("sslcrldir", "PGSSLCRLDIR", Nothing),
    ("sslpassword", "", Nothing),
    ("sslkeylogfile", "", Nothing),
    ("ssl", "", Nothing),
    ("scram_client_key", "", Nothing),
    ("scram_server_key", "", Nothing),
    ("oauth_issuer", "", Nothing),
    ("oauth_client_id", "", Nothing),
    ("oauth_client_secret", "", Nothing),
    ("oauth_scope", "", Nothing),
];
const SSL_MODES: &[&str] = &["disable", "allow", "prefer", "require", "verify-ca", "verify-full"];
const TLS_VERSIONS: &[&str] = &["TLSv1", "TLSv1.1", "TLSv1.2", "TLSv1.3"];

pub fn is_setting(name: &str) -> bool {
    SETTINGS.iter().any(|setting| setting.0 == name)
}

pub struct Settings(HashMap<String, Vec<u8>>);

impl Settings {
    pub fn read(location: &str) -> Result<Self, String> {
        let pairs = syntax::parse(location)?;
        if let Some((name, _)) = pairs.iter().find(|(name, _)| !is_setting(name)) {
            // It may be a piece of a password whose spaces or signs were not escaped.
            let (before, after) = location.rsplit_once(&format!("{name}=")).unwrap_or(("", "@"));
            let before = before.to_lowercase();
            let follows_secret = ["pass", "secret", "_key"].iter().any(|it| before.contains(it));
            let is_word = name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
            return Err(match follows_secret || after.contains('@') || !is_word {
                true => "a setting is unknown, or the password needs quoting or escaping".into(),
                false => format!("there is no setting called {name:?}"),
            });
        }
        let mut values = HashMap::from_iter(pairs);
        for &(name, variable, takes) in SETTINGS {
            if let Some(value) = values.get(name) {
                check(name, name, value, takes)?;
            } else if let Some(value) = std::env::var_os(variable).filter(|it| !it.is_empty()) {
                check(name, variable, value.as_encoded_bytes(), takes)?;
                values.insert(name.into(), value.into_encoded_bytes());
            }
        }
        values.retain(|_, value| !value.is_empty());
        Ok(Self(values))
    }

    pub fn get(&self, name: &str) -> Option<&str> {
        debug_assert!(is_setting(name));
        str::from_utf8(self.0.get(name)?).ok()
    }

    pub fn list(&self, name: &str) -> Vec<&str> {
        self.get(name).map_or_else(Vec::new, |list| list.split(',').collect())
    }

    pub fn password(&self) -> Option<&[u8]> {
        self.0.get("password").map(Vec::as_slice)
    }
}

fn check(name: &str, given_as: &str, value: &[u8], takes: Takes) -> Result<(), String> {
    if name == "password" {
        return Ok(());
    }
    let value = str::from_utf8(value).map_err(|_| format!("{given_as} is not UTF-8"))?;
    // The server's errors quote such values.
    let holds_secret = value.to_lowercase().contains("password=") || value.contains("://");
    match takes {
        OneOf(values) if !values.contains(&value) => {
            Err(format!("in Lastmove, {given_as} is one of: {}", values.join(", ")))
        }
        Nothing if !value.is_empty() => Err(format!("Lastmove does not support {given_as}")),
        _ if holds_secret && !matches!(name, "options" | "application_name") => {
            Err(format!("{given_as} is malformed (it runs on into a password or a URL)"))
        }
        _ => Ok(()),
    }
}
