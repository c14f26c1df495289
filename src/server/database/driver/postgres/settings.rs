//! A connection string and the `PG` variables. tokio-postgres reads them, and refuses a setting
//! that it does not know. Only the settings about certificates, which it lacks, are taken out first.

use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use tokio_postgres::Config;

use crate::server::database::error::with_causes;

const OURS: [&str; 4] = ["sslmode", "sslrootcert", "sslcert", "sslkey"];

/// Each stands in for a setting that the string leaves out. The library refuses those of the
/// second paragraph, so a safeguard that was asked for is never passed over.
const VARIABLES: [(&str, &str); 27] = [
    ("host", "PGHOST"),
    ("hostaddr", "PGHOSTADDR"),
    ("port", "PGPORT"),
    ("dbname", "PGDATABASE"),
    ("user", "PGUSER"),
    ("password", "PGPASSWORD"),
    ("options", "PGOPTIONS"),
    ("application_name", "PGAPPNAME"),
    ("connect_timeout", "PGCONNECT_TIMEOUT"),
    ("target_session_attrs", "PGTARGETSESSIONATTRS"),
    ("load_balance_hosts", "PGLOADBALANCEHOSTS"),
    ("channel_binding", "PGCHANNELBINDING"),
    ("sslnegotiation", "PGSSLNEGOTIATION"),
    ("sslmode", "PGSSLMODE"),
    ("sslrootcert", "PGSSLROOTCERT"),
    ("sslcert", "PGSSLCERT"),
    ("sslkey", "PGSSLKEY"),
    //
    ("gssencmode", "PGGSSENCMODE"),
    ("min_protocol_version", "PGMINPROTOCOLVERSION"),
    ("require_auth", "PGREQUIREAUTH"),
    ("requirepeer", "PGREQUIREPEER"),
    ("requiressl", "PGREQUIRESSL"),
    ("service", "PGSERVICE"),
    ("ssl_min_protocol_version", "PGSSLMINPROTOCOLVERSION"),
    ("sslcertmode", "PGSSLCERTMODE"),
    ("sslcrl", "PGSSLCRL"),
    ("sslcrldir", "PGSSLCRLDIR"),
];

pub struct Settings {
    pub config: Config,
    pub is_url: bool,
    /// By their places in [`OURS`].
    ours: [Option<String>; 4],
}

impl Settings {
    pub fn read(location: &str) -> Result<Self, String> {
        let mut text = Text::split(location.trim())?;
        let given = text.parse()?;
        for (name, variable) in VARIABLES {
            let is_given = match name {
                "host" => !given.get_hosts().is_empty(),
                // The library gives 5432 to a URL's host that has no port.
                "port" => given.get_ports().iter().any(|port| location.contains(&port.to_string())),
                "dbname" => given.get_dbname().is_some(),
                "user" => given.get_user().is_some(),
                "password" => given.get_password().is_some(),
                _ => text.pairs.iter().any(|pair| pair.0 == name),
            };
            if let Ok(value) = std::env::var(variable)
                && !(is_given || value.is_empty())
            {
                text.add(name, &value);
                text.parse().map_err(|_| format!("Lastmove does not support this {variable}"))?;
            }
        }
        let [mode, roots, certificate, key] = OURS.map(|name| text.value(name));
        Ok(Self {
            config: text.parse()?,
            is_url: text.url.is_some(),
            ours: [mode?, roots?, certificate?, key?],
        })
    }

    pub fn get(&self, name: &str) -> Option<&str> {
        self.ours[OURS.iter().position(|&own| own == name)?].as_deref()
    }
}

/// A connection string, cut into its settings. Their values are still quoted or escaped.
struct Text<'a> {
    /// Up to its query, unless the string is `name=value` words.
    url: Option<&'a str>,
    pairs: Vec<(&'a str, String)>,
}

impl<'a> Text<'a> {
    fn split(text: &'a str) -> Result<Self, String> {
        if !["postgres://", "postgresql://"].iter().any(|scheme| text.starts_with(scheme)) {
            let advice = "it is malformed; give the path of a SQLite file after ./, a URL that \
                          starts with postgres://, or name=value words";
            return Ok(Self { url: None, pairs: words(text).ok_or(advice)? });
        }
        // The library ends the password at the first @, and would take the rest for the host.
        let (user, rest) = text.split_at(text.find('@').map_or(0, |at| at + 1));
        let (place, query) = rest.split_once('?').unwrap_or((rest, ""));
        if rest.contains('@') || user.split(':').nth(1).is_some_and(|name| name.contains('?')) {
            return Err(
                "the URL is malformed; write an @ as %40, but for the one before the host".into()
            );
        }
        let pair = |pair: &'a str| pair.split_once('=').map(|(name, value)| (name, value.into()));
        let pairs = query.split_terminator('&').map(pair).collect::<Option<_>>();
        let pairs = pairs.ok_or("the URL is malformed; a setting has no =")?;
        Ok(Self { url: Some(&text[..user.len() + place.len()]), pairs })
    }

    fn add(&mut self, name: &'static str, value: &str) {
        let escaped = match self.url {
            Some(_) => utf8_percent_encode(value, NON_ALPHANUMERIC).to_string(),
            None => format!("'{}'", value.replace('\\', r"\\").replace('\'', r"\'")),
        };
        self.pairs.push((name, escaped));
    }

    fn parse(&self) -> Result<Config, String> {
        let theirs = self.pairs.iter().filter(|pair| !OURS.contains(&pair.0));
        let theirs = Vec::from_iter(theirs.map(|(name, value)| format!("{name}={value}")));
        let text = match self.url {
            Some(url) => format!("{url}?{}", theirs.join("&")),
            None => theirs.join(" "),
        };
        text.parse().map_err(|cause| match with_causes(&cause) {
            // The name may be the end of a password.
            cause if cause.contains("unknown") && text.contains("pass") => {
                "a setting is unknown, or the password needs quoting or escaping".into()
            }
            cause => format!("it is malformed ({cause})"),
        })
    }

    /// The library reads it, under the name of a setting that takes any text.
    fn value(&self, name: &str) -> Result<Option<String>, String> {
        let Some((_, value)) = self.pairs.iter().rfind(|pair| pair.0 == name) else {
            return Ok(None);
        };
        let alone = Self { url: self.url, pairs: vec![("options", value.clone())] };
        Ok(alone.parse()?.get_options().map(Into::into))
    }
}

fn words(mut text: &str) -> Option<Vec<(&str, String)>> {
    let mut pairs = Vec::new();
    while !text.is_empty() {
        let (name, rest) = text.split_once('=').map(|(name, rest)| (name.trim(), rest.trim()))?;
        let (is_quoted, mut is_escaped) = (rest.starts_with('\''), false);
        let end = rest.char_indices().skip(is_quoted.into()).find(|&(_, sign)| {
            let is_end = !is_escaped && if is_quoted { sign == '\'' } else { sign.is_whitespace() };
            is_escaped = !is_escaped && sign == '\\';
            is_end
        });
        let (value, rest) =
            rest.split_at(end.map_or(rest.len(), |(at, _)| at + usize::from(is_quoted)));
        // A value that was left out would take the password for its own, and errors quote those.
        if !is_name(name) || (name != "password" && value.contains("password=")) {
            return None;
        }
        pairs.push((name, value.into()));
        text = rest.trim_start();
    }
    Some(pairs)
}

pub fn is_name(word: &str) -> bool {
    !word.is_empty() && word.chars().all(|sign| sign.is_ascii_alphabetic() || sign == '_')
}
