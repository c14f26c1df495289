//! Where a database is, and how to say so without its password.

/// A mistyped scheme, or a connection string, must not become the name of a SQLite file.
pub fn is_url(location: &str) -> bool {
    location.contains("://")
        || location.starts_with("postgres:")
        || password_setting(location).is_some()
}

/// Where `password=` begins. A connection string may have spaces before the sign.
fn password_setting(location: &str) -> Option<usize> {
    let is_set =
        |&(at, name): &(usize, &str)| location[at + name.len()..].trim_start().starts_with('=');
    location.match_indices("password").find(is_set).map(|(at, _)| at)
}

/// A service's URL, fit for a message. Works on the text, since the URL may be malformed.
pub fn without_secrets(location: &str) -> String {
    if !is_url(location) && !location.contains('@') {
        return location.to_owned();
    }
    // A secret may itself hold `://`, `@` or `password=`, so only what lies after the last `@` and
    // before the first `password=` is known to be no part of one.
    let name = location.bytes().take_while(u8::is_ascii_alphabetic).count();
    let scheme = if location[name..].starts_with("://") { &location[..name + 3] } else { "" };
    let after_user = location.rfind('@').map(|at| at + 1);
    let password = password_setting(location);
    let between = after_user.unwrap_or(scheme.len())..password.unwrap_or(location.len());
    let between = location.get(between).filter(|text| password.is_none() || text.contains('?'));
    match (between.and_then(|text| text.split('?').next()), after_user) {
        (None, _) => format!("{scheme}***"),
        (Some(host), Some(_)) => format!("{scheme}***@{host}"),
        (Some(host), None) => format!("{scheme}{host}"),
    }
}
