//! What the server does for a proxy, and says of one that is set up wrongly.

use std::net::TcpStream;

use tokio_tungstenite::tungstenite::client::IntoClientRequest;

use crate::support::*;

const NAMED: [&str; 2] = ["--trusted-proxy", "127.0.0.1"];
const FORWARDED: (&str, &str) = ("x-forwarded-for", "127.0.1.1");
const WHY: &str = "limit.shared_by_proxy";

fn is_explained(refusal: &Value) -> bool {
    assert_eq!(refusal["code"], "rate_limited", "{refusal}");
    refusal["sentences"].as_array().unwrap().iter().any(|sentence| sentence["key"] == WHY)
}

fn forwarded_socket(server: &Server) -> Socket {
    let mut request = format!("ws://{}/ws", server.address).into_client_request().unwrap();
    request.headers_mut().insert(FORWARDED.0, FORWARDED.1.parse().unwrap());
    Socket::over(TcpStream::connect(server.address).unwrap(), request).unwrap()
}

#[test]
fn a_dropped_upgrade_is_logged_once() {
    let server = Server::start();
    let said = || server.log().matches("pass on the Upgrade and Connection headers").count();
    assert_eq!((server.get("/ws").status, said()), (400, 0), "nothing says that it was a socket");
    let left = [("sec-websocket-key", "dGhlIHNhbXBsZSBub25jZQ=="), ("sec-websocket-version", "13")];
    for _ in 0..20 {
        assert_eq!((server.request("GET", "/ws", &left, b"").status, said()), (400, 1));
    }
}

#[test]
fn a_limit_that_is_shared_through_a_proxy_is_explained_and_logged_once() {
    for (flags, header, unbelieved) in [
        (&NAMED[..], FORWARDED, None),
        (&[], ("accept", "*/*"), None),
        (&[], FORWARDED, Some("127.0.0.1")),
        (&NAMED, ("x-real-ip", "127.0.1.1"), Some("127.0.0.1")),
        (&NAMED, ("x-forwarded-for", "127.0.1.1, 127.0.2.2"), Some("127.0.2.2")),
    ] {
        let server = Server::with_flags(flags);
        let guess = |_| server.request("GET", "/api/tournaments/100001", &[header], b"");
        let refusal = (0..200).map(guess).find(|answer| answer.status == 429).expect("a refusal");
        assert_eq!(is_explained(&refusal.json()), unbelieved.is_some(), "{header:?}");
        let log = server.log();
        let warned = log.lines().filter_map(|line| line.split_once(" forwards addresses"));
        let named = warned.map(|(before, _)| before.rsplit(' ').next().unwrap());
        assert_eq!(Vec::from_iter(named), Vec::from_iter(unbelieved), "{log}");
    }
}

#[test]
fn a_socket_is_told_of_the_proxy_only_at_an_addresss_limit() {
    rlimit::increase_nofile_limit(8_192).unwrap();
    let server = Server::start();
    let mut player = forwarded_socket(&server).hello(json!({}));
    let mut first_refusal = |request: Value| {
        let mut replies = (0..200).map(|_| player.ask(request.clone()));
        replies.find(|reply| reply["code"] == "rate_limited").expect("a refusal")
    };
    assert!(!is_explained(&first_refusal(json!({"type": "rename", "name": "Ada"}))));

    let hello = |_| forwarded_socket(&server).ask(json!({"type": "hello"}));
    assert!(is_explained(&(0..3_000).map(hello).find(|reply| reply["type"] == "error").unwrap()));

    // Claiming to be a proxy gains no limits of one's own.
    until("only the player is left", || server.metric("lastmove_sockets") == 1.0);
    let _crowd = Vec::from_iter((0..2_499).map(|_| server.socket()));
    until("all are counted", || server.metric("lastmove_sockets") == 2_500.0);
    assert!(is_explained(&forwarded_socket(&server).receive().unwrap()));
}
