//! The shape of requests and replies.

use tokio_tungstenite::tungstenite::Message;

use crate::support::*;

#[test]
fn a_malformed_request_is_refused_by_name_and_the_socket_stays_open() {
    let server = Server::start();
    let mut guest = server.guest();
    let create = |game: Value| json!({"type": "create", "game": game});
    let create_with = |terms| with(create(euclid(5, 3)), terms);
    for (request, code, named) in [
        (json!({}), "bad_message", "`type`"),
        (json!({"type": "dance"}), "bad_message", "dance"),
        (json!({"type": "ping", "colour": 1}), "bad_message", "colour"),
        (json!({"type": "hello"}), "bad_message", "already"),
        (json!({"type": "join"}), "bad_message", "match"),
        (json!({"type": "join", "match": "nonsense"}), "no_such_match", "no match"),
        (
            json!({"type": "watch", "match": "01890a5d-ac96-774b-bcce-b302099a8057"}),
            "no_such_match",
            "no match",
        ),
        (
            json!({"type": "move", "match": "x", "ply": "0", "move": {"start": 1}}),
            "bad_message",
            "ply",
        ),
        (
            json!({"type": "move", "match": "x", "ply": 0, "move": {"start": 1, "end": 2}}),
            "bad_message",
            "end",
        ),
        (json!({"type": "rename", "name": "\u{202E}"}), "bad_name", "U+202E"),
        (create(json!({"kind": "euclid", "size": 3})), "bad_message", "size"),
        (create(json!({"kind": "euclid", "beads": 3})), "bad_message", "beads"),
        (create(json!({"kind": "euclid", "piles": [1.5, 2]})), "bad_message", "whole"),
        (create(json!({"kind": "paint_chain", "beads": 3})), "bad_message", "paint"),
        (create(json!({"kind": "chess"})), "bad_game", "euclid"),
        (create(json!({"kind": "euclid", "piles": [-1, 2]})), "bad_game", ""),
        (create(json!({"kind": "euclid", "piles": [1e30, 2]})), "bad_game", ""),
        (create(euclid(0, 1)), "bad_game", ""),
        (create(euclid(10u64.pow(15) + 1, 1)), "bad_game", ""),
        (create(ring(1_001, 1)), "bad_game", ""),
        (create(ring(3, 4)), "bad_game", ""),
        (create_with(json!({"seat": 2})), "bad_message", "seat"),
        (create_with(json!({"bot": "grandmaster"})), "bad_message", "bot"),
        (create_with(json!({"key": "k".repeat(257)})), "bad_message", "key"),
        (create_with(json!({"clock": {"initial_ms": 9_000, "delay": 1}})), "bad_message", "delay"),
        (create_with(json!({"clock": clock(4_999, 0)})), "bad_clock", "5 seconds"),
        (create_with(json!({"clock": clock(10_800_001, 0)})), "bad_clock", "3 hours"),
        (
            create_with(json!({"clock": {"initial_ms": 9_000, "increment_ms": -1}})),
            "bad_clock",
            "add",
        ),
    ] {
        let message = guest.refused(request.clone(), code);
        assert!(message.contains(named), "{request}: {message}");
    }
    assert_eq!(server.database.number("SELECT count(*) FROM events"), 0);
}

#[test]
fn a_frame_that_is_no_request_gets_one_error() {
    let server = Server::start();
    let mut socket = server.socket();
    let deep = format!(r#"{{"type":"ping","a":{}1{}}}"#, "[".repeat(9), "]".repeat(9));
    let texts = ["", "{", "[]", "null", r#"{"type":"ping","ref":1.5}"#, &deep, &"[".repeat(50_000)];
    for frame in texts.map(Message::text).into_iter().chain([Message::binary(&b"{}"[..])]) {
        socket.raw.send(frame).unwrap();
        assert_eq!(socket.receive().unwrap()["code"], "bad_message");
    }
    socket.send(&json!({"type": "ping", "ref": "\"}é"}));
    assert_eq!(socket.receive().unwrap(), json!({"type": "pong", "ref": "\"}é"}));
}

#[test]
fn hello_comes_first_and_may_be_tried_again() {
    let server = Server::start();
    let mut socket = server.socket();
    socket.refused(json!({"type": "create", "game": euclid(5, 3)}), "hello_required");
    let known = server.guest().token.as_str().unwrap().to_owned();
    let forged = format!("{}{}", &known[..32], "0".repeat(known.len() - 32));
    for token in ["", "é", &"é".repeat(41), &forged] {
        socket.refused(json!({"type": "hello", "token": token}), "bad_token");
    }
    socket.refused(json!({"type": "hello", "name": " "}), "bad_name");
    let welcome = socket.ok(json!({"type": "hello", "name": "<b>Zoë</b>"}));
    assert_has(&welcome, json!({"protocol": 1, "player": {"name": "<b>Zoë</b>"}}));
}

#[test]
fn requests_sent_without_waiting_are_answered_in_order() {
    let server = Server::start();
    let id = server.guest().create(marathon(), json!({"seat": 1}))["match"].clone();
    let mut socket = server.socket();
    let step = json!({"type": "move", "match": id, "ply": 0, "move": {"multiple": 1}});
    let mut requests = vec![json!({"type": "hello"}), json!({"type": "join", "match": id})];
    requests.extend(std::iter::repeat_n(step, 100));
    requests.push(json!({"type": "resign", "match": id}));
    requests.push(json!({"type": "resign", "match": id, "politely": true}));
    requests.push(json!({"type": "chat", "match": id, "text": ""}));
    requests.push(json!({"type": "unwatch", "match": id}));
    for (index, request) in requests.iter().enumerate() {
        socket.send(&with(request.clone(), json!({"ref": index})));
    }
    let replies =
        std::iter::from_fn(|| socket.receive()).filter(|message| message["type"] != "presence");
    let kinds: Vec<_> = (replies.take(requests.len()).enumerate())
        .inspect(|(index, reply)| assert_eq!(reply["ref"], *index))
        .map(|(_, reply)| reply.get("code").unwrap_or(&reply["type"]).clone())
        .collect();
    assert_eq!(kinds[..4], ["welcome", "match", "state", "stale_ply"]);
    assert_eq!(kinds[102..], ["state", "bad_message", "bad_chat", "unwatched"]);
}

#[test]
fn a_follower_that_stops_reading_delays_nobody_and_is_caught_up() {
    let server = Server::unlimited();
    let mut stalled = server.socket();
    let mut tables = Vec::new();
    while server.metric("lastmove_followers_behind_total") == 0.0 {
        assert!(tables.len() < 40, "the follower never fell behind");
        let table = Table::new(&server, ring(1_000, 1), json!({}));
        // Many snapshots that it never reads fill the kernel's buffers and then the queue.
        (0..20).for_each(|_| stalled.send(&json!({"type": "watch", "match": table.id})));
        tables.push(table);
        let table = tables.last_mut().unwrap();
        (0..300).for_each(|start| drop(table.play(json!({"start": start}))));
    }
    let table = tables.last_mut().unwrap();
    let last = table.play(json!({"start": 999}));
    // The harness fails the test if a move is skipped without a `match` that includes it.
    stalled.expect(json!({"match": table.id, "ply": last["ply"], "position": last["position"]}));
}
