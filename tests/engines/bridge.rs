//! `bot`, with sound engines and a sound network.

use std::os::unix::fs::PermissionsExt;

use crate::puppet::{Puppet, Search};
use crate::running::{TAKES_ONE, bot};
use crate::support::{Server, Value, assert_has, clock, euclid, json, marathon, ring, until};

/// A match that the engine wins with its only move.
pub const WALKOVER: &str = "--game euclid --start 1,1 --seat 0 --against easy";

#[test]
fn it_challenges_a_level_many_times_and_keeps_the_score() {
    let (server, puppet, mut search) = (Server::start(), Puppet::new(), Search::default());
    let bridge =
        bot(&server, "--game euclid --against hard --matches 5 --name Robby", &puppet.script);
    let (ended, _) = puppet.play(bridge, |turn| search.best(turn));
    let lines: Vec<_> = ended.out.lines().collect();
    assert_eq!((ended.status, lines.len(), lines[10]), (0, 11, "Score: 5 won, 0 lost"));
    for (number, pair) in (1..).zip(lines.chunks_exact(2)) {
        let id = pair[0].strip_prefix(&format!("Match {number}: {}", server.url("/#/match/")));
        let stored = server.find(&id.unwrap().into());
        let seat = &stored["seats"][stored["result"]["winner"].as_u64().unwrap() as usize];
        assert_has(seat, json!({"name": "Robby", "engine": true}));
        assert_eq!(pair[1], "  Won against Hard bot (last move)");
    }
}

#[test]
fn it_waits_in_the_lobby_for_one_opponent_after_another() {
    let server = Server::start();
    let bridge = bot(&server, "--game euclid --start 3,2 --seat 1 --forever", TAKES_ONE);
    let mut person = server.guest();
    for number in 1..=2 {
        let id = bridge.match_id(number);
        until("the lobby lists it", || {
            let listed = json!({"open": [{"match": id, "seats": [null, {"engine": true}]}]});
            crate::support::has(&person.ok(json!({"type": "lobby"})), &listed)
        });
        person.about("join", &id);
        person.play(&id, 0, json!({"multiple": 1}));
        person.expect(json!({"match": id, "ply": 2}));
        person.play(&id, 2, json!({"multiple": 1}));
    }
    let unplayed = bridge.match_id(3);
    bridge.signal("INT");
    bridge.end().exited(130).printed("Score: 0 won, 2 lost, 1 aborted\n");
    assert_eq!(server.find(&unplayed)["result"]["reason"], "aborted");
}

#[test]
fn it_joins_by_link_and_passes_the_position_seat_and_clock() {
    let (server, puppet) = (Server::start(), Puppet::new());
    let mut person = server.guest();
    let terms = json!({"seat": 0, "clock": clock(600_000, 2_000), "moves": [{"start": 11}]});
    let id = person.create(ring(12, 2), terms)["match"].clone();
    let link = server.url(&format!("/#/match/{}", id.as_str().unwrap()));
    let bridge = bot(&server, &format!("--join {link}"), &puppet.script);

    let clocks =
        json!({"remaining_ms": [600_000, 600_000], "running": null, "increment_ms": 2_000});
    let position = json!({"ring": "0..........0"});
    assert_eq!(
        puppet.turn(),
        json!({"game": ring(12, 2), "position": position, "seat": 1, "clock": clocks})
    );
    puppet.answer(json!({"start": 1}));
    person.expect(json!({"ply": 2}));
    person.play(&id, 2, json!({"start": 3}));
    assert_has(
        &puppet.turn(),
        json!({"position": {"ring": "01100......0"}, "clock": {"running": 1}}),
    );

    person.about("resign", &id);
    bridge.end().exited(0).printed("(resigned)\nScore: 1 won, 0 lost\n");
}

#[test]
fn two_engines_play_each_other() {
    let server = Server::start();
    let host = bot(&server, "--game euclid --start 51,1 --seat 0 --private", TAKES_ONE);
    let id = host.match_id(1);
    let guest = bot(&server, &format!("--join {}", id.as_str().unwrap()), TAKES_ONE);
    host.end().exited(0).printed("Score: 1 won, 0 lost");
    guest.end().exited(0).printed("Score: 0 won, 1 lost");
    assert_has(&server.find(&id), json!({"ply": 51, "private": true}));
}

#[test]
fn an_answer_that_comes_too_late_is_not_played_in_the_next_match() {
    let server = Server::start();
    let marker = server.database.folder.path().join("asked");
    // The first turn is answered, illegally, only when more input comes or the input ends.
    let script = format!(
        r#"if ! [ -e {marker:?} ]; then read -r a; : >{marker:?}; read -r a; echo '{{"multiple":0}}'; fi; {TAKES_ONE}"#
    );
    let bridge =
        bot(&server, "--game euclid --start 1,1 --seat 0 --matches 2 --timeout 90", &script);
    let mut person = server.guest();
    person.about("join", &bridge.match_id(1));
    until("the engine is thinking", || marker.exists());
    person.about("resign", &bridge.match_id(1));
    person.about("join", &bridge.match_id(2));
    bridge.end().exited(0).printed("(last move)\nScore: 2 won, 0 lost\n");
}

#[test]
fn an_engine_that_hangs_on_the_clock_loses_on_time_and_is_told() {
    let server = Server::start();
    let script = r#"read -r a; echo '{"multiple":1}'; sleep 100"#;
    bot(&server, "--game euclid --start 34,21 --seat 0 --against easy --clock 5", script)
        .end()
        .exited(0)
        .printed("Lost to Easy bot (timeout)")
        .said("the engine ran out of time over: echo '{");
}

#[test]
fn a_token_file_keeps_the_player_and_stays_secret() {
    let server = Server::start();
    let file = server.database.folder.path().join("bot.token");
    let seat = |name: &str| -> Value {
        let bridge =
            bot(&server, &format!("{WALKOVER} --token-file {} {name}", file.display()), TAKES_ONE);
        let id = bridge.match_id(1);
        let (ended, token) = (bridge.end().exited(0), std::fs::read_to_string(&file).unwrap());
        assert!(!format!("{ended:?}").contains(token.trim()));
        server.find(&id)["seats"][0].clone()
    };
    let first = seat("--name Robby");
    assert_eq!(file.metadata().unwrap().permissions().mode() & 0o777, 0o600);
    assert_eq!(seat(""), first);
    assert_has(&seat("--name Marvin"), json!({"id": first["id"], "name": "Marvin"}));

    for (content, complaint) in [("stale", "delete"), ("import sys", "other than a token")] {
        std::fs::write(&file, content).unwrap();
        let flags = format!("--token-file {}", file.display());
        bot(&server, &flags, TAKES_ONE).end().exited(1).said(complaint).said("bot.token");
        assert_eq!(std::fs::read_to_string(&file).unwrap(), content);
    }
}

#[test]
fn a_bridge_that_was_killed_returns_to_its_seat() {
    let server = Server::start();
    let keep = format!("--token-file {}", server.database.folder.path().join("token").display());
    let first = bot(&server, &format!("{WALKOVER} {keep} --timeout 90"), "sleep 100");
    let id = first.match_id(1);
    first.signal("KILL");
    first.end();
    let second = bot(&server, &format!("--join {} {keep}", id.as_str().unwrap()), TAKES_ONE);
    second.end().exited(0).printed("Score: 1 won, 0 lost");
}

#[test]
fn it_waits_out_the_rate_limit() {
    let server = Server::start();
    let file = server.database.folder.path().join("token");
    let mut same_player = server.guest();
    std::fs::write(&file, same_player.token.as_str().unwrap()).unwrap();
    let create = json!({"type": "create", "game": euclid(1, 1), "bot": "easy", "seat": 1});
    assert!((0..1_000).any(|_| same_player.ask(create.clone())["code"] == "rate_limited"));
    bot(&server, &format!("{WALKOVER} --matches 5 --token-file {}", file.display()), TAKES_ONE)
        .end()
        .exited(0)
        .printed("Score: 5 won, 0 lost");
}

#[test]
fn refusals_give_the_reason() {
    let server = Server::start();
    let full = crate::support::Table::new(&server, marathon(), json!({}));
    for (flags, status, reason) in [
        ("--join nonsense".into(), 1, "no match with that id"),
        (format!("--join {}", full.id.as_str().unwrap()), 1, "cannot start the match"),
        (format!("--name {}", "n".repeat(99)), 1, "24"),
        ("--start 3,4".into(), 1, "no more than the ring's 3"),
        ("--clock 1".into(), 2, "--clock"),
        ("--join x --against easy".into(), 2, "cannot be used with"),
    ] {
        assert_eq!(bot(&server, &flags, TAKES_ONE).end().exited(status).said(reason).out, "");
    }
}

#[test]
fn quick_pairing_never_gives_a_person_an_engine() {
    let server = Server::start();
    let bridge = bot(&server, "--game euclid", TAKES_ONE);
    let waiting = bridge.match_id(1);
    let seek = json!({"type": "seek", "game": {"kind": "euclid"}});
    let mut engine = server.socket().hello(json!({"engine": true}));
    engine.ok(seek.clone());
    let mut people = [server.guest(), server.guest()];
    people.iter_mut().for_each(|person| drop(person.ok(seek.clone())));
    let [one, other] = people.map(|mut person| person.expect(json!({"type": "paired"})));
    assert_eq!(one, other);
    assert_eq!(server.find(&waiting)["status"], "waiting");
}
