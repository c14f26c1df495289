//! Requests and frames.

use std::collections::BTreeSet;
use std::io::Write;
use std::net::Shutdown;

use rand::RngExt;
use tokio_tungstenite::tungstenite::Message;
use tokio_tungstenite::tungstenite::protocol::frame::Frame;
use tokio_tungstenite::tungstenite::protocol::frame::coding::{Data, OpCode};

use super::{Mangler, for_each_seed};
use crate::support::*;

/// A valid request of every type, about these subjects where it needs one.
fn requests(
    [id, arena, class, set]: [&Value; 4],
    ply: u64,
    account: &str,
    token: &Value,
) -> Vec<Value> {
    let (kind, time, password) = (json!({"kind": "euclid"}), clock(60_000, 0), Socket::PASSWORD);
    let about = [
        "join",
        "watch",
        "unwatch",
        "resign",
        "rematch",
        "decline_rematch",
        "chat_history",
        "cancel",
        "abort",
        "forfeit",
        "decline",
        "hint",
    ];
    let commands = ["follow", "unfollow", "enter", "withdraw", "begin", "end", "call_off"];
    let bare = ["unseek", "lobby", "leave_lobby", "ping", "inbox", "my_tournaments"];
    let play = json!({"type": "move", "match": id, "ply": ply, "move": {"multiple": 1}});
    let mut requests = vec![
        json!({"type": "hello", "name": "Zoë", "engine": false}),
        json!({"type": "hello", "token": token}),
        json!({"type": "lobby", "changes": true}),
        json!({"type": "create", "game": euclid(25, 7), "seat": 0, "bot": "perfect", "key": "k"}),
        json!({"type": "create", "game": ring(23, 2), "moves": [{"start": 22}]}),
        json!({"type": "create", "game": kind, "clock": time, "rated": true, "private": true}),
        json!({"type": "challenge", "player": id, "game": kind, "clock": time, "key": "c"}),
        json!({"type": "inbox", "cursor": format!("{0}.{0}", id.as_str().unwrap())}),
        json!({"type": "dismiss", "id": format!("your_turn.{}.1", id.as_str().unwrap())}),
        json!({"type": "chat", "match": id, "text": "Again", "key": "k"}),
        json!({"type": "create", "game": {"kind": "paint_chain"}, "difficulty": 2}),
        json!({"type": "reside", "game": kind}),
        json!({"type": "exhibit", "game": kind, "bots": ["easy", "hard"]}),
        json!({"type": "seek", "game": kind, "clock": time, "rated": false}),
        json!({"type": "chat", "match": id, "text": "Good luck"}),
        json!({"type": "my_matches", "finished": false, "cursor": id}),
        json!({"type": "my_matches", "order": "ended", "started": true}),
        json!({"type": "create", "game": kind, "clock": time, "duel": true, "bot": "easy"}),
        json!({"type": "seek", "game": kind, "clock": time, "duel": true, "difficulty": 1}),
        json!({"type": "host", "game": kind, "clock": time, "format": "arena", "duration_ms": 20_000}),
        json!({"type": "host", "game": kind, "clock": time, "format": "round_robin", "meetings": 2, "title": "T"}),
        json!({"type": "host", "game": kind, "clock": time, "format": "round_robin", "engines": true, "seed": 7}),
        json!({"type": "begin", "tournament": arena, "exams": {id.as_str().unwrap(): 100}}),
        json!({"type": "enter", "tournament": arena, "name": "Ada", "key": "e"}),
        json!({"type": "follow", "tournament": arena, "top": 3}),
        json!({"type": "remove", "tournament": arena, "player": id}),
        json!({"type": "rename", "name": "Ada"}),
        json!({"type": "register", "name": account, "password": password}),
        json!({"type": "sign_in", "name": account, "password": password}),
        json!({"type": "change_password", "password": password, "new_password": password}),
        json!({"type": "delete_account", "password": password}),
        json!({"type": "sign_out", "everywhere": false}),
    ];
    requests.extend(vec![play; 4]);
    requests.extend(about.map(|name| json!({"type": name, "match": id})));
    requests.extend(commands.map(|name| json!({"type": name, "tournament": arena})));
    let puzzle = json!({"kind": "euclid", "difficulty": 1, "seed": 7});
    let tasks = json!([{"game": euclid(25, 7), "seat": 0, "bot": "easy"}, {"puzzle": puzzle}]);
    requests.extend([
        json!({"type": "open_class", "title": "9B", "key": "k"}),
        json!({"type": "class", "class": class, "follow": true}),
        json!({"type": "change_class", "class": class, "title": "9C", "open": true, "archived": false}),
        json!({"type": "delete_class", "class": id}),
        json!({"type": "change_pupil", "class": class, "pupil": id, "name": "Al", "new_code": true}),
        json!({"type": "remove_pupil", "class": class, "pupil": id}),
        json!({"type": "enrol", "code": class, "name": "Ada"}),
        json!({"type": "recognise", "pupils": [{"id": id, "code": "BCDF2345"}]}),
        json!({"type": "hand_over", "token": token}),
        json!({"type": "come_back", "code": "BCDF-GHJK"}),
        json!({"type": "assign", "class": class, "title": "T", "tasks": tasks, "due_at": 1, "hints": false}),
        json!({"type": "assignment", "assignment": set}),
        json!({"type": "change_assignment", "assignment": set, "due_at": 0, "hints": true, "instructions": "Go", "tasks": tasks}),
        json!({"type": "delete_assignment", "assignment": id}),
        json!({"type": "attempt", "assignment": set, "task": 0}),
        json!({"type": "marks", "assignment": set, "follow": true}),
        json!({"type": "export_marks", "assignment": set}),
        json!({"type": "add_pupils", "class": class, "names": ["Al", "Bo"], "key": "k"}),
        json!({"type": "mistakes", "assignment": set}),
        json!({"type": "gradebook", "class": class}),
        json!({"type": "pupil_work", "class": class, "pupil": id}),
        json!({"type": "export_gradebook", "class": class, "assignment": set, "lang": "zh", "order": [id]}),
        json!({"type": "ask", "class": class, "game": euclid(25, 7), "moves": [], "key": "k"}),
        json!({"type": "answer", "question": id, "move": {"multiple": 1}}),
        json!({"type": "count_votes", "question": id}),
        json!({"type": "reveal", "question": id}),
        json!({"type": "end_question", "class": class}),
        json!({"type": "tries", "assignment": set, "task": 0, "pupil": id}),
        json!({"type": "climb", "game": kind, "rung": 1}),
        json!({"type": "solve", "puzzle": puzzle, "moves": [{"multiple": 1}], "hints": [0]}),
        json!({"type": "solve", "lesson": "paint_chain", "step": 5, "answer": 2, "assignment": set, "task": 2}),
        json!({"type": "rush", "game": kind, "seed": 7, "answers": [{"multiple": 1}, {"start": 3}]}),
json!({"type": "carry_over", "streak": {"current": 2, "best": 3}, "solved": [puzzle], "lessons": [{"kind": "euclid", "steps": [1]}]}),
    ]);
    requests.extend([
        json!({"type": "report", "player": id, "match": id, "line": id, "note": "Rude", "key": "k"}),
        json!({"type": "block", "player": id}),
        json!({"type": "unblock", "player": id}),
        json!({"type": "blocks"}),
        json!({"type": "redactions", "since": 1}),
        json!({"type": "players", "only": "online", "cursor": 20}),
        json!({"type": "players", "name": "ad"}),
        json!({"type": "moderate", "player": id, "action": "remove_name", "name": "N", "reason": "R"}),
        json!({"type": "actions", "cursor": id}),
        json!({"type": "site_status"}),
    ]);
    requests.extend(["my_classes", "unfollow_class", "progress"].map(|name| json!({"type": name})));
    requests.extend(bare.map(|name| json!({"type": name})));
    requests
}

/// The next message that answers something, or `None` if the socket closes first.
fn next_reply(socket: &mut Socket) -> Option<Value> {
    std::iter::from_fn(|| socket.receive())
        .find(|message| message.get("ref").is_some() || message["type"] == "error")
}

/// Reads the one reply to `frame`, and shows with a `ping` that no second one came before it.
#[track_caller]
fn only_reply(socket: &mut Socket, frame: &str) -> Value {
    let reply = next_reply(socket).unwrap_or_else(|| panic!("no reply to {frame}"));
    let sent: Value = serde_json::from_str(frame).unwrap_or_default();
    match reply.get("ref") {
        Some(reference) => assert_eq!(reference, &sent["ref"], "{frame} got {reply}"),
        None => assert_eq!(reply["code"], "bad_message", "{frame} got {reply}"),
    }
    assert_ne!(reply["code"], "unavailable", "{frame}");
    if reply["type"] == "signed_out" {
        assert_eq!(next_reply(socket), None, "after {frame}");
    } else {
        socket.send(&json!({"type": "ping", "ref": "after"}));
        let pong = json!({"type": "pong", "ref": "after"});
        assert_eq!(next_reply(socket), Some(pong), "after {frame}");
    }
    reply
}

/// A request with up to two things changed. If it is still an object, it has a `ref`.
fn spoil(mangler: &mut Mangler, request: &Value, reference: u64) -> String {
    loop {
        let mut request = with(request.clone(), json!({"ref": reference}));
        (0..mangler.pick(&[0, 1, 1, 2])).for_each(|_| mangler.value(&mut request));
        let mut bytes = request.to_string().into_bytes();
        if mangler.one_in(8) {
            mangler.encoded(&mut bytes);
        }
        let frame = String::from_utf8_lossy(&bytes).into_owned();
        let sent: Value = serde_json::from_str(&frame).unwrap_or_default();
        if !(sent.is_object() && sent["ref"].is_null()) {
            return frame;
        }
    }
}

#[test]
fn the_requests_cover_every_type() {
    let schema: Value =
        serde_json::from_str(include_str!("../../../client/protocol.schema.json")).unwrap();
    let shapes = schema["$defs"]["Request"]["oneOf"].as_array().unwrap().iter();
    let published = shapes.map(|shape| shape["properties"]["type"]["const"].to_string());
    let requests = requests([&json!(uuid::Uuid::nil()); 4], 0, "Ada", &json!("token"));
    requests.iter().for_each(|request| assert_fits("Request", request));
    let covered = requests.iter().map(|request| request["type"].to_string());
    assert_eq!(covered.collect::<BTreeSet<_>>(), published.collect());
}

#[test]
fn every_nearly_valid_request_gets_exactly_one_reply() {
    let (mut outcomes, mut accounts) = (BTreeSet::new(), 0..);
    for_each_seed(16, |server, mangler| {
        let terms = mangler.pick(&[json!({}), json!({"clock": clock(60_000, 1_000)})]);
        let Table { id, players: [mut first, second], .. } = Table::new(server, marathon(), terms);
        let arena = first.ok(crate::tournaments::arena())["tournament"].clone();
        let set = crate::classes::set_tasks(&mut first, json!({}));
        let (class, set) = (set["class"]["class"].clone(), set["assignment"].clone());
        let (token, account) = (first.token.clone(), format!("Ada {}", accounts.next().unwrap()));
        let (mut sockets, mut ply) = ([first, second, server.socket()], 0);
        mangler.known.extend([&id, &token].map(|text| text.as_str().unwrap().to_owned()));
        for reference in 100..300 {
            let request =
                mangler.pick(&requests([&id, &arena, &class, &set], ply, &account, &token));
            let frame = spoil(mangler, &request, reference);
            let socket = &mut sockets[mangler.rng.random_range(0..3)];
            socket.raw.send(Message::text(&frame)).unwrap();
            let reply = only_reply(socket, &frame);

            outcomes.insert(reply.get("code").unwrap_or(&reply["type"]).to_string());
            mangler.known.extend(reply["match"].as_str().map(String::from));
            ply = reply["ply"].as_u64().filter(|_| reply["match"] == id).unwrap_or(ply);
            if reply["type"] == "signed_out" {
                // That may have closed the player's other socket too.
                sockets = [server.guest(), server.guest(), server.socket()];
            }
        }
    });
    assert!(outcomes.len() >= 28, "too few requests got past the parser: {outcomes:?}");
}

#[test]
fn a_request_may_come_in_any_fragments() {
    for_each_seed(40, |server, mangler| {
        let frame = spoil(mangler, &json!({"type": "hello", "name": "李雷 Zoë"}), 1);
        let (mut socket, mut rest, mut kind) = (server.socket(), frame.as_bytes(), Data::Text);
        loop {
            let piece = rest.split_off(..mangler.rng.random_range(0..=rest.len())).unwrap();
            let piece = Frame::message(piece.to_vec(), OpCode::Data(kind), rest.is_empty());
            socket.raw.send(Message::Frame(piece)).unwrap();
            if rest.is_empty() {
                break;
            }
            socket.raw.send(Message::Ping(mangler.bytes(125).into())).unwrap();
            kind = Data::Continue;
        }
        only_reply(&mut socket, &frame);
    });
}

/// A frame that may be wrong in its flags, opcode, mask, length or content.
fn raw_frame(mangler: &mut Mangler) -> Vec<u8> {
    let request = br#"{"type":"ping"}"#.to_vec();
    let payload = if mangler.one_in(2) { mangler.bytes(125) } else { request };
    let any = mangler.rng.random();
    let first = mangler.pick(&[0x81, 0x81, 0x82, 0x01, 0x00, 0x80, 0x88, 0x89, 0x8A, any]);
    let length = match mangler.rng.random_range(0..10) {
        0 => [&[0xFF][..], &mangler.pick(&[0, 65_537, 1 << 63, u64::MAX]).to_be_bytes()].concat(),
        1 => mangler.bytes(3),
        _ => vec![0x80 | payload.len() as u8],
    };
    // A mask of zeros leaves the payload as it is.
    [vec![first], length, vec![0; 4], payload].concat()
}

#[test]
fn raw_frames_harm_only_their_own_socket() {
    let mut close_codes = BTreeSet::new();
    for_each_seed(30, |server, mangler| {
        for _ in 0..8 {
            let mut socket = server.socket();
            let frames: Vec<u8> = (0..4).flat_map(|_| raw_frame(mangler)).collect();
            let mut stream = socket.raw.get_ref();
            // The server may hang up first.
            let _ = stream.write_all(&frames).and_then(|()| stream.shutdown(Shutdown::Write));
            close_codes.extend(socket.closed());
            for reply in &socket.unread {
                let code = reply.get("code").unwrap_or(&reply["type"]).as_str().unwrap();
                assert!(["pong", "bad_message", "too_large"].contains(&code), "{reply}");
            }
        }
    });
    assert!(close_codes.is_superset(&[1002, 1007, 1009].into()), "{close_codes:?}");
}
