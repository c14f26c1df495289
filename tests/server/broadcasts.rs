//! What following the lobby costs: its changes, its size, and the buffers that it goes through.

use rand::{RngExt, SeedableRng, rngs::StdRng};
use tokio_tungstenite::tungstenite::Message;

use crate::support::*;

const LISTS: [&str; 3] = ["open", "open_duels", "live"];

fn by_changes() -> Value {
    json!({"type": "lobby", "changes": true})
}

fn apply(lobby: &mut Value, changes: &Value) {
    for (field, new) in changes.as_object().unwrap() {
        let old = lobby[field].clone();
        let entry = |entry: &Value| match entry.as_u64().or(entry["was"].as_u64()) {
            Some(place) if entry.is_number() => old[place as usize].clone(),
            Some(place) => with(old[place as usize].clone(), entry.clone()),
            None => entry.clone(),
        };
        lobby[field] = match new.as_array().filter(|_| LISTS.contains(&&**field)) {
            Some(entries) => entries.iter().map(entry).collect(),
            None => new.clone(),
        };
    }
}

/// The part of a lobby that its changes keep current.
fn kept(lobby: &Value) -> Value {
    let fields = ["match", "game", "seats", "ply", "turn", "position", "presence"];
    let matches = |list| lobby[list].as_array().unwrap().iter();
    let lists = LISTS.map(|list| Vec::from_iter(matches(list).map(|own| fields.map(|f| &own[f]))));
    json!([lists, lobby["seeks"], lobby["engines"], lobby["last_finished"]])
}

/// A guest with as many of the largest matches as the lobby has places.
fn hog(server: &Server) -> Socket {
    let mut hog = server.guest();
    let moves = Vec::from_iter((0..200).map(|start| json!({"start": start + 700})));
    for bot in [vec![Value::Null; 30], vec![json!("easy"); 12]].concat() {
        hog.create(ring(1_000, 1), json!({"moves": moves, "bot": bot, "seat": 0}));
    }
    hog
}

#[test]
fn the_changes_add_up_to_the_whole_lobby() {
    let (server, mut rng) = (Server::unlimited(), StdRng::seed_from_u64(1));
    let (mut follower, mut visitor) = (server.socket(), server.socket());
    let mut lobby = follower.ok(by_changes());
    let (mut tables, mut hosts) = (Vec::new(), Vec::new());
    for round in 0..6 {
        for _ in 0..5 {
            tables.push(Table::new(&server, marathon(), json!({})));
            let mut host = server.guest();
            let terms = json!({"duel": rng.random::<bool>(), "clock": clock(600_000, 0)});
            host.create(json!({"kind": "euclid"}), terms);
            hosts.push(host);
        }
        tables.iter_mut().filter(|_| rng.random()).for_each(|table| drop(table.take_one()));
        tables.swap_remove(rng.random_range(0..tables.len())).resign(0);
        hosts.swap_remove(rng.random_range(0..hosts.len()));
        hosts[0].ok(json!({"type": "seek", "game": {"kind": "euclid"}}));
        visitor.about("watch", &tables.last().unwrap().id);
        let name = format!("Round {round}");
        tables.last_mut().unwrap().players[0].ok(json!({"type": "rename", "name": name}));
        until("they agree on this round", || {
            follower.ok(json!({"type": "ping"}));
            follower.unread.drain(..).for_each(|changes| apply(&mut lobby, &changes));
            let whole = kept(&visitor.ok(json!({"type": "lobby"})));
            whole == kept(&lobby) && whole.to_string().contains(&name)
        });
    }
}

#[test]
fn a_running_clock_is_no_change_and_a_move_is_a_small_one() {
    let server = Server::start();
    let mut table = Table::new(&server, marathon(), json!({"clock": clock(600_000, 0)}));
    table.take_one();
    table.take_one();
    let [mut follower, mut released, mut visitor] = [(); 3].map(|()| server.socket());
    follower.ok(by_changes());
    released.ok(json!({"type": "lobby"}));
    let mut clocks = || visitor.ok(json!({"type": "lobby"}))["live"][0]["clock"].clone();
    for _ in 0..3 {
        let before = clocks();
        until("the lobby is worked out again", || clocks() != before);
    }

    let position = table.take_one()["position"].clone();
    let moved = json!({"was": 0, "ply": 3, "turn": 1, "position": position});
    assert_eq!(follower.receive().unwrap(), json!({"type": "lobby_changes", "live": [moved]}));
    assert_has(&released.receive().unwrap(), json!({"type": "lobby", "live": [{"ply": 3}]}));
}

#[test]
fn large_matches_make_way_for_ordinary_ones() {
    let server = Server::unlimited();
    let mut host = server.guest();
    let ordinary = [json!({}), json!({"bot": "easy", "seat": 0})]
        .map(|terms| host.create(marathon(), terms)["match"].clone());
    let _hog = hog(&server);
    let lobby = server.socket().ok(json!({"type": "lobby"}));
    assert!(lobby.to_string().len() < 48 * 1024);
    for (list, id) in ["open", "live"].into_iter().zip(ordinary) {
        let list = lobby[list].as_array().unwrap();
        assert!(list.len() > 3 && list.last().unwrap()["match"] == id);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_socket_keeps_no_copy_of_what_it_was_sent() {
    rlimit::increase_nofile_limit(8_192).unwrap();
    let server = Server::unlimited();
    let resident_kib = || {
        let status = std::fs::read_to_string(format!("/proc/{}/status", server.pid())).unwrap();
        let (_, rest) = status.split_once("RssAnon:").unwrap();
        rest.split_whitespace().next().unwrap().parse::<usize>().unwrap()
    };
    let _hog = hog(&server);
    let size = server.socket().ok(json!({"type": "lobby"})).to_string().len();
    let mut followers = Vec::from_iter((0..800).map(|_| server.socket()));
    let before = resident_kib();
    for follower in &mut followers {
        follower.send(&json!({"type": "lobby"}));
        assert!(follower.raw.read().unwrap().len() > 40_000);
    }
    let growth = resident_kib().saturating_sub(before);
    assert!(growth * 1024 < followers.len() * size / 3, "it grew by {growth} KiB");
}

#[test]
fn a_pong_never_splits_a_message_that_is_half_written() {
    let server = Server::unlimited();
    let _hog = hog(&server);
    let mut slow = server.socket();
    // More than the kernel will hold, so that most are written in pieces.
    for number in 0..100 {
        slow.send(&json!({"type": "lobby"}));
        slow.raw.send(Message::Ping(vec![number].into())).unwrap();
    }
    let (mut lobbies, mut last_pong) = (0, 0);
    while lobbies < 100 || last_pong < 99 {
        match slow.raw.read().unwrap() {
            Message::Text(text) => {
                assert_eq!(serde_json::from_str::<Value>(&text).unwrap()["type"], "lobby");
                lobbies += 1;
            }
            Message::Pong(number) => last_pong = number[0],
            _ => {}
        }
    }
}
