//! Where a database is, and how to say so without its password.

use super::driver::postgres::is_setting;

/// Whether this names a server, by a URL or by `name=value` words, and not a SQLite file. A mistyped
/// one must not become the name of a file.
pub fn is_url(location: &str) -> bool {
    location.contains("://")
        || location.starts_with("postgres:")
        || password_setting(location).is_some()
        || (!location.starts_with(['.', '/']) && has_setting(location))
}

fn has_setting(location: &str) -> bool {
    location.match_indices('=').any(|(at, _)| {
        let mut words = location[..at].trim_end().rsplit(|c: char| c.is_whitespace() || c == ';');
        words.next().is_some_and(|name| is_setting(&name.to_lowercase()))
    })
}

/// Where `password=` begins. A connection string may have spaces before the sign.
fn password_setting(location: &str) -> Option<usize> {
    let is_set =
        |&(at, name): &(usize, &str)| location[at + name.len()..].trim_start().starts_with('=');
    location.to_ascii_lowercase().match_indices("password").find(is_set).map(|(at, _)| at)
}

/// A service's URL or connection string, fit for a message. Works on the text, since it may be
/// malformed.
pub fn without_secrets(location: &str) -> String {
    if !is_url(location) && !location.contains('@') {
        return location.to_owned();
    }
    let name = location.bytes().take_while(u8::is_ascii_alphabetic).count();
    let scheme = if location[name..].starts_with("://") { &location[..name + 3] } else { "" };
    if scheme.is_empty() && location.contains('=') {
        return harmless_words(location);
    }
    // A secret may itself hold `://`, `@` or `password=`, so only what lies after the last `@` and
    // before the first setting is known to be no part of one.
    let after_user = location.rfind('@').map(|at| at + 1);
    let in_query = location.find('?').and_then(|at| Some(at + location[at..].find('=')?));
    let setting = in_query.into_iter().chain(password_setting(location)).min();
    let between = after_user.unwrap_or(scheme.len())..setting.unwrap_or(location.len());
    let between = location.get(between).filter(|text| setting.is_none() || text.contains('?'));
    match (between.and_then(|text| text.split('?').next()), after_user) {
        (None, _) => format!("{scheme}***"),
        (Some(host), Some(_)) => format!("{scheme}***@{host}"),
        (Some(host), None) if lacks_host(host) => format!("{scheme}***"),
        (Some(host), None) => format!("{scheme}{host}"),
    }
}

/// Whether what should be a port is none, as in `user:password/database`.
fn lacks_host(place: &str) -> bool {
    let after = place.split_once(':').filter(|(host, _)| !host.contains('['));
    after.is_some_and(|(_, port)| {
        !port.chars().take_while(|c| !",/".contains(*c)).all(|c| c.is_ascii_digit())
    })
}

/// The words up to the first that might be a secret, or the start of one.
fn harmless_words(location: &str) -> String {
    let is_plain = |c: char| c.is_alphanumeric() || "._-/,".contains(c);
    let is_harmless = |word: &&str| {
        word.split_once('=').is_some_and(|(name, value)| {
            matches!(name, "host" | "hostaddr" | "port" | "dbname" | "user")
                && value.chars().all(is_plain)
        })
    };
    let mut words = Vec::from_iter(location.split_whitespace().take_while(is_harmless));
    if words.len() < location.split_whitespace().count() {
        words.push("***");
    }
    words.join(" ")
}
