//! libpq's two ways of writing settings: a URL, and `name=value` words.
//!
//! No error quotes the text, since any part of a malformed one may be a piece of its password.

use percent_encoding::percent_decode_str;

/// Names and values, in order. A password need not be UTF-8.
pub type Pairs = Vec<(String, Vec<u8>)>;

pub fn parse(text: &str) -> Result<Pairs, String> {
    let text = text.trim();
    match text.split_once("://").filter(|(scheme, _)| !scheme.contains('=')) {
        Some((scheme, rest)) if ["postgres", "postgresql"].contains(&&*scheme.to_lowercase()) => {
            url(&rest.replace(['\t', '\r', '\n'], ""))
                .map_err(|cause| format!("the URL is malformed ({cause})"))
        }
        None if text.split_once('=').is_some_and(|(name, _)| !name.contains(':')) => {
            words(text).map_err(|cause| format!("the connection string is malformed ({cause})"))
        }
        _ => Err("give the path of a SQLite file, or a URL that starts with postgres://".into()),
    }
}

fn url(text: &str) -> Result<Pairs, &'static str> {
    let (user, rest) = split_user(text)?;
    let (rest, query) = rest.split_once('?').unwrap_or((rest, ""));
    let (places, database) = rest.split_once('/').unwrap_or((rest, ""));
    let (user, password) = user.split_once(':').unwrap_or((user, ""));
    let (mut hosts, mut ports): (Vec<_>, Vec<_>) = places.split(',').map(split_port).unzip();
    if !ports.iter().all(|port| port.is_empty() || port.parse::<u16>().is_ok()) {
        return Err("a port is not a number; in a password, write / as %2F");
    }
    let query = query.split('&').filter(|pair| !pair.is_empty()).map(|pair| pair.split_once('='));
    let query: Vec<_> = query.collect::<Option<_>>().ok_or("a setting has no =")?;

    // In libpq a second `host` replaces the first. Release 0.1.0 added it to the list.
    let all = |name| Vec::from_iter(query.iter().filter(|pair| pair.0 == name).map(|pair| pair.1));
    if hosts == [""] {
        hosts.clear();
    }
    if !all("port").is_empty() && (hosts.is_empty() || all("host").is_empty()) {
        ports.clear();
    }
    let [hosts, ports, addresses] = [(hosts, "host"), (ports, "port"), (Vec::new(), "hostaddr")]
        .map(|(first, name)| [first, all(name)].concat().join(","));
    let lists = [("host", &*hosts), ("port", &*ports), ("hostaddr", &*addresses)];

    let parts = [("user", user), ("password", password), ("dbname", database)];
    let parts = lists.into_iter().chain(parts).filter(|(_, value)| !value.is_empty());
    let others = query.iter().copied().filter(|pair| lists.iter().all(|list| list.0 != pair.0));
    let decode = |(name, value)| {
        (percent_decode_str(name).decode_utf8_lossy().into(), percent_decode_str(value).collect())
    };
    Ok(parts.chain(others).map(decode).collect())
}

/// A password may hold a bare `?` or `@`, and so may the query.
fn split_user(text: &str) -> Result<(&str, &str), &'static str> {
    let (head, path) = text.split_once('/').unwrap_or((text, ""));
    let is_in_query = |at: usize| head[..at].split(':').next().is_some_and(|it| it.contains('?'));
    let Some(first) = head.find('@').filter(|&at| !is_in_query(at)) else {
        let is_cut = !head.contains('?') && path.split('?').next().unwrap_or(path).contains('@');
        return if is_cut { Err("in a password, write / as %2F") } else { Ok(("", text)) };
    };
    let end = head[first..].find('?').map_or(head.len(), |length| first + length);
    let last = head[..end].rfind('@').unwrap_or(first);
    Ok((&text[..last], &text[last + 1..]))
}

fn split_port(place: &str) -> (&str, &str) {
    match place.strip_prefix('[').and_then(|place| place.split_once(']')) {
        Some((host, port)) => (host, port.strip_prefix(':').unwrap_or(port)),
        None => place.split_once(':').unwrap_or((place, "")),
    }
}

fn words(mut text: &str) -> Result<Pairs, &'static str> {
    let mut pairs = Vec::new();
    while !text.is_empty() {
        let pair = text.split_once('=').map(|(name, rest)| (name.trim_end(), rest.trim_start()));
        let (name, rest) = pair
            .filter(|(name, _)| !name.contains(char::is_whitespace))
            .ok_or("a word has no =; put a value with spaces in single quotes")?;
        let quoted = rest.strip_prefix('\'');
        let (mut letters, mut value) = (quoted.unwrap_or(rest).chars(), String::new());
        loop {
            match (letters.next(), quoted) {
                (Some('\\'), _) => value.extend(letters.next()),
                (Some('\''), Some(_)) | (None, None) => break,
                (Some(letter), None) if letter.is_ascii_whitespace() => break,
                (Some(letter), _) => value.push(letter),
                (None, Some(_)) => return Err("a quote is not closed"),
            }
        }
        pairs.push((name.into(), value.into()));
        text = letters.as_str().trim_start();
    }
    Ok(pairs)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shown(text: &str) -> String {
        let show = |(name, value): &(String, Vec<u8>)| format!("{name}={}", value.escape_ascii());
        Vec::from_iter(parse(text).unwrap().iter().map(show)).join("|")
    }

    #[test]
    fn both_forms_read_as_in_libpq() {
        for (text, pairs) in [
            ("postgresql://", ""),
            ("postgres://a:1,[::1]:2,c/d", "host=a,::1,c|port=1,2,|dbname=d"),
            ("postgres://me@/d?host=/run/pg", "host=/run/pg|user=me|dbname=d"),
            ("postgres://%2Frun%2Fpg:7/d", "host=/run/pg|port=7|dbname=d"),
            ("postgres://a:1/d?port=2", "host=a|port=2|dbname=d"),
            ("postgres://me:a?b#c:d@h", "host=h|user=me|password=a?b#c:d"),
            ("postgres://me@h?password=a@b+c", "host=h|user=me|password=a@b+c"),
            ("postgres://h/?ssl%6Dode=require&", "host=h|sslmode=require"),
            (r"host = a  password='b \\ c://d'user=e\ f", r"host=a|password=b \\ c://d|user=e f"),
            ("dbname='' host=a", "dbname=|host=a"),
        ] {
            assert_eq!(shown(text), pairs, "{text}");
        }
    }

    #[test]
    fn what_only_the_first_release_took_still_reads() {
        for (text, pairs) in [
            (" POSTGRES://h/d\n", "host=h|dbname=d"),
            ("postgres://me@x:a@b@h/d@e", "host=h|user=me@x|password=a@b|dbname=d@e"),
            ("postgres://me:%ff100%@h", r"host=h|user=me|password=\xff100%"),
            ("postgres:///d?host=a&host=b&port=1&port=2", "host=a,b|port=1,2|dbname=d"),
            ("postgres://a/d?host=b&port=2", "host=a,b|port=,2|dbname=d"),
            ("postgres://a:1/d?host=b", "host=a,b|port=1|dbname=d"),
        ] {
            assert_eq!(shown(text), pairs, "{text}");
        }
    }

    #[test]
    fn a_password_that_would_be_read_as_something_else_is_malformed() {
        for text in ["postgres://me:12/34@h/d", "postgres://me:a/?@h", "password=a b", "host='a"] {
            assert!(parse(text).unwrap_err().contains("malformed"), "{text}");
        }
    }
}
