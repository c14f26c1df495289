//! What must hold of each parser, whatever its input. The programs in `fuzz/` call these.

use std::net::IpAddr;

use axum::http::{HeaderMap, HeaderName, HeaderValue};

use crate::server::database::{hosts_in, place_of};
use crate::server::matches::{Event, Match, encoding};
use crate::server::node::{Outgoing, Token};
use crate::server::players::text;
use crate::server::protocol::{AnalyseRequest, Code, Message, Request, parse_body};
use crate::server::web::Proxies;
pub use crate::tools::cli::fuzzing::{case_file, match_file};

/// A frame or a body is read or refused briefly, and its `ref` cannot break the reply.
pub fn request(input: &[u8]) {
    let _ = parse_body(input).map(|request: AnalyseRequest| request.game.check());
    let Ok(frame) = str::from_utf8(input) else { return };
    let (reference, request) = Request::parse(frame);
    match request {
        Ok(Request::Create(terms)) => drop(terms.game.check()),
        Ok(_) => {}
        Err(problem) => assert!(problem.code == Code::BadMessage && problem.message.len() <= 2_000),
    }
    if let Some(reference) = reference {
        let read = |json| serde_json::from_str::<serde_json::Value>(json).expect("it is JSON");
        let reply =
            Outgoing::from(Message::Pong.encode()).with("ref", reference.json()).to_string();
        assert_eq!(read(&reply), serde_json::json!({"type": "pong", "ref": read(frame)["ref"]}));
    }
}

/// A token has one spelling, but for case.
pub fn token(input: &[u8]) {
    let text = String::from_utf8_lossy(input);
    if let Ok(token) = text.parse::<Token>() {
        assert_eq!(token.to_string(), text.to_ascii_lowercase());
    }
}

/// Accepted text is short, visible and settled, and an account is found in either case.
pub fn name_and_chat(input: &[u8]) {
    let given = String::from_utf8_lossy(input);
    if let Ok(line) = text::chat(&given) {
        assert!((1..=200).contains(&line.chars().count()));
        assert!(line.trim() == line && !line.contains(char::is_control));
        assert_eq!(text::chat(&line).ok(), Some(line));
    }
    if let Ok(account) = text::account_name(&given) {
        assert!(!account.skeleton.is_empty() && account.name.chars().count() <= 24);
        for spelling in [account.name.to_lowercase(), account.name.to_uppercase()] {
            if let Ok(other) = text::name(&spelling) {
                assert_eq!(other.skeleton, account.skeleton, "{:?} and {spelling:?}", account.name);
            }
        }
    }
}

/// A log, with a byte for the length before each event, is replayed or refused.
pub fn events(mut input: &[u8]) {
    let (mut events, mut kind) = (Vec::new(), None);
    while let [length, rest @ ..] = input
        && let Some((body, later)) = rest.split_at_checked((*length).into())
        && let Ok(event) = encoding::decode(body, kind)
    {
        let again = encoding::decode(&encoding::encode(&event), kind);
        assert_eq!(again.ok().as_ref(), Some(&event));
        if let Event::Created { setup, .. } = &event {
            kind = Some(setup.game.kind());
        }
        events.push(event);
        input = later;
    }
    if let Some(Ok(mut state)) = events.first().map(Match::begin) {
        let _ = events[1..].iter().try_for_each(|event| state.apply(event));
    }
}

/// Nothing that a client writes in `X-Forwarded-For`, one header to a line, changes who it is.
pub fn forwarded_for(input: &[u8]) {
    let proxies = Proxies(vec!["127.0.0.0/30".parse().expect("a network")]);
    let (proxy, client) = (IpAddr::from([127, 0, 0, 1]), IpAddr::from([127, 0, 0, 9]));
    let headers = |text: &[u8]| -> Option<HeaderMap> {
        let lines = text.split(|&byte| byte == b'\n').map(HeaderValue::from_bytes);
        lines.map(|line| Some((HeaderName::from_static("x-forwarded-for"), line.ok()?))).collect()
    };
    let Some(sent) = headers(input) else { return };
    proxies.client(proxy, &sent);
    assert_eq!(proxies.client(client, &sent).0, client);
    for added in [", 127.0.0.9", "\n127.0.0.9"] {
        let passed_on = headers(&[input, added.as_bytes()].concat()).expect("still headers");
        assert_eq!(proxies.client(proxy, &passed_on).0, client);
    }
}

/// A password stays out of messages, whatever else it holds. A space marks where its core goes.
pub fn redaction(input: &[u8]) {
    const CORE: &str = "\u{1F511}";
    let given = String::from_utf8_lossy(input).replace(CORE, "");
    place_of(&given);
    let _ = hosts_in(&given);
    // A string that goes on to name a host has it shown, as any other does.
    let given = given.replace("host", "");
    let (before, after) = given.split_once(' ').unwrap_or((&given, ""));
    let secret = [before, CORE, after].concat();
    for location in [
        format!("postgres://me:{secret}@db/games"),
        format!("postgres://me@db/games?password={secret}"),
        format!("postgres://me:{secret}@db/games?password={secret}"),
        format!("postgres://me@db/games?pass%77ord={secret}"),
        format!("postgres://db?oauth_client_secret={secret}"),
        format!("host=db password={secret}"),
        format!("host=db sslpassword = '{secret}' user=me"),
        format!("host=db pwd={secret}"),
    ] {
        let shown = place_of(&location);
        assert!(!shown.contains(CORE), "{location:?} is shown as {shown:?}");
        let refusal = hosts_in(&location).err().unwrap_or_default();
        assert!(!refusal.contains(CORE), "{location:?} is refused with {refusal:?}");
    }
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use super::*;

    #[test]
    fn redaction_keeps_the_place() {
        for (location, shown) in [
            ("games.db", "games.db"),
            ("postgres://me:pw@db/games?sslmode=verify-full", "db:5432"),
            ("postgres://a:1,b:2/games?password=pw", "a:1,b:2"),
            ("postgres://me:pw/games", "***"),
            ("postgres://me:p@w/x@db/games", "***"),
            (r"sslkey = 'a \' b' host=db password=p\ w", "db:5432"),
        ] {
            assert_eq!(place_of(location), shown);
        }
    }

    proptest::proptest! {
        #[test]
        fn no_run_of_signs_shows_a_password(
            input in r"([ @:/?&=,;#'\\%\[\]\ta1]|://|password|host=|user=|port=){0,10}"
        ) {
            redaction(input.as_bytes());
        }
    }

    /// The seeds include every input that has ever broken a parser.
    #[test]
    fn every_seed_passes() {
        let check_all = |target: &str, check: fn(&[u8])| {
            let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("fuzz/seeds").join(target);
            for seed in folder.read_dir().unwrap() {
                let seed = seed.unwrap().path();
                println!("{}", seed.display());
                check(&std::fs::read(seed).unwrap());
            }
        };
        check_all("request", request);
        check_all("token", token);
        check_all("name_and_chat", name_and_chat);
        check_all("events", events);
        check_all("forwarded_for", forwarded_for);
        check_all("redaction", redaction);
        check_all("case_file", case_file);
        check_all("match_file", match_file);
    }
}
