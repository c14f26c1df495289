//! Each limit refuses quickly, and says which it is and when to try again.

use std::io::{Read, Write};
use std::net::TcpStream;

use tokio_tungstenite::tungstenite::Message;

use crate::support::*;

#[track_caller]
fn assert_limited(refusal: &Value, limit: &str) {
    assert_has(refusal, json!({"code": "rate_limited", "limit": limit}));
    assert!(refusal["retry_after_ms"].as_u64().unwrap() > 0);
    assert!(refusal["message"].as_str().unwrap().contains("Try again in"));
}

/// The first refusal, within a bounded number of tries.
#[track_caller]
fn first_refusal(tries: usize, mut attempt: impl FnMut() -> Value) -> Value {
    (0..tries).map(|_| attempt()).find(|reply| reply.get("code").is_some()).expect("a refusal")
}

#[test]
fn an_oversized_message_is_refused_even_without_rate_limits() {
    let server = Server::unlimited();
    let mut socket = server.socket();
    let padded = |bytes: usize| Message::text(format!("{:bytes$}", r#"{"type":"ping"}"#));
    socket.raw.send(padded(65_535)).unwrap();
    assert_eq!(socket.receive().unwrap()["type"], "pong");
    socket.raw.send(Message::text(" ".repeat(65_537))).unwrap();
    assert_eq!(socket.receive().unwrap()["code"], "too_large");
    assert_eq!(socket.closed(), Some(1009));
}

#[test]
fn a_flooding_socket_is_refused_and_then_closed() {
    let server = Server::start();
    let mut socket = server.socket();
    let mut refusals = Vec::new();
    for _ in 0..200 {
        if (0..500).any(|_| socket.raw.send(Message::text(r#"{"type":"ping"}"#)).is_err()) {
            break;
        }
        let replies: Vec<_> = (0..500).map_while(|_| socket.receive()).collect();
        refusals.extend(replies.into_iter().filter(|reply| reply["type"] == "error"));
    }
    assert_limited(&refusals[0], "requests_per_socket");
    assert_eq!(socket.closed(), Some(1008));
}

#[test]
fn new_guests_are_counted_by_the_address_that_a_named_proxy_reports() {
    let hello =
        |server: &Server, address: &str| server.socket_from(address).ask(json!({"type": "hello"}));
    let proxied = Server::with_flags(&["--trusted-proxy", "127.0.0.1"]);
    assert_limited(&first_refusal(3_000, || hello(&proxied, "127.0.1.1")), "guests_per_address");
    (0..20).for_each(|_| assert_eq!(hello(&proxied, "127.0.1.2")["type"], "welcome"));

    let (direct, mut claimed) = (Server::start(), 0..);
    let mut pretend = || claimed.next().map(|n| format!("127.1.{}.{}", n / 256, n % 256)).unwrap();
    assert_limited(&first_refusal(3_000, || hello(&direct, &pretend())), "guests_per_address");
}

#[test]
fn sockets_and_connections_from_one_address_are_limited() {
    rlimit::increase_nofile_limit(16_384).unwrap();
    let server = Server::start();
    let mut sockets: Vec<_> = (0..2_500).map(|_| server.socket()).collect();
    until("all are counted", || server.metric("lastmove_sockets") == 2_500.0);
    let mut refused = server.socket();
    assert_limited(&refused.receive().unwrap(), "sockets_per_address");
    assert_eq!(refused.closed(), Some(1013));
    sockets.pop();
    until("a place is free", || server.socket().try_ask(json!({"type": "ping"})).is_some());

    let _idle: Vec<_> = (0..5_510).map(|_| TcpStream::connect(server.address).unwrap()).collect();
    let response = server.get("/healthz");
    assert_eq!((response.status, response.header("retry-after")), (429, "10"));
    assert_limited(&response.json(), "connections_per_address");
}

#[test]
fn a_players_open_and_new_matches_are_limited() {
    let server = Server::start();
    let mut player = server.guest();
    let invite = |key: usize| json!({"type": "create", "game": marathon(), "key": key.to_string()});
    let ids: Vec<_> = (0..50).map(|key| player.ok(invite(key))["match"].clone()).collect();
    assert_limited(&player.ask(invite(50)), "open_matches_per_player");
    assert_eq!(player.ok(invite(7))["match"], ids[7], "a repeated request is no new match");
    player.about("resign", &ids[0]);
    player.ok(invite(50));

    let refusal = first_refusal(300, || {
        let created = player.ask(json!({"type": "create", "game": marathon(), "bot": "easy"}));
        player.about("unwatch", &created["match"]);
        created
    });
    assert_limited(&refusal, "matches_per_player");
}

#[test]
fn a_socket_follows_a_limited_number_of_unfinished_matches() {
    let server = Server::start();
    let mut creators = [(); 3].map(|()| server.guest());
    let ids: Vec<_> =
        (0..129).map(|n| creators[n % 3].create(marathon(), json!({}))["match"].clone()).collect();
    let mut watcher = server.socket();
    ids[..128].iter().for_each(|id| assert_eq!(watcher.about("watch", id)["type"], "match"));
    assert_limited(&watcher.about("watch", &ids[128]), "matches_per_socket");
    assert_eq!(watcher.about("watch", &ids[5])["type"], "match");
    creators[0].about("resign", &ids[0]);
    until("a finished match makes way", || watcher.about("watch", &ids[128])["type"] == "match");
}

#[test]
fn api_calls_are_limited_but_the_page_is_still_served() {
    let server = Server::start();
    let mut stream = TcpStream::connect(server.address).unwrap();
    let calls = "GET /api/matches/x HTTP/1.1\r\nhost: test\r\n\r\n".repeat(100);
    let limited = (0..300).find_map(|_| {
        stream.write_all(calls.as_bytes()).unwrap();
        let (mut answers, mut chunk) = (String::new(), [0; 16_384]);
        while answers.matches("HTTP/1.1 ").count() < 100 {
            let length = stream.read(&mut chunk).unwrap();
            assert_ne!(length, 0);
            answers += str::from_utf8(&chunk[..length]).unwrap();
        }
        answers
            .contains("429")
            .then_some(answers)
            .filter(|answers| answers.contains("api_calls_per_address"))
    });
    assert!(limited.unwrap().contains("retry-after: 1"));
    assert_eq!(server.get("/").status, 200);
}
