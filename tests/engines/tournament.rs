//! `bot --tournament`.

use crate::league::PERFECT;
use crate::running::{Running, bot};
use crate::support::{Server, Socket, Value, assert_has, clock, json, with};

fn host(server: &Server, terms: Value) -> (Socket, Value) {
    let mut host = server.guest();
    let base = json!({"type": "host", "game": {"kind": "euclid"}, "clock": clock(600_000, 0), "engines": true});
    let view = host.ok(with(base, terms));
    (host, view)
}

fn enter(server: &Server, named: &str, name: &str, script: &str) -> Running {
    let engine = bot(server, &format!("--tournament {named} --name {name}"), script);
    engine.line_after("Tournament: ");
    engine
}

#[test]
fn engines_enter_by_code_or_link_and_play_to_the_end() {
    let server = Server::start();
    let (mut host, view) = host(&server, json!({"format": "round_robin"}));
    let (id, code) = (view["tournament"].as_str().unwrap(), view["code"].as_str().unwrap());
    let sound = enter(&server, code, "Sound", PERFECT);
    let broken =
        enter(&server, &server.url(&format!("/#/tournament/{id}")), "Broken", "read -r a; exit 1");
    let twin = bot(&server, &format!("--tournament {id} --name sound"), PERFECT);
    twin.end().exited(1).said("cannot enter the tournament").said("--token-file");
    // One that dies before the start leaves the field, so that it can be mended.
    bot(&server, &format!("--tournament {id}"), "exit 1").end().exited(2).said("crashed");
    assert_eq!(host.ok(json!({"type": "begin", "tournament": id}))["entrants"], 2);
    sound.end().exited(0).printed("Place: 1 of 2, points: 3\nScore: 1 won, 0 lost");
    broken.end().exited(2).said("crashed").printed("Place: 2 of 2, points: 0");
}

#[test]
fn in_an_arena_it_comes_back_after_a_forfeit_but_not_for_ever() {
    let server = Server::start();
    let (mut host, view) = host(&server, json!({"format": "arena", "duration_ms": 3_600_000}));
    let id = view["tournament"].as_str().unwrap();
    let sound = enter(&server, id, "Sound", PERFECT);
    let broken = enter(&server, id, "Broken", "read -r a; exit 1");
    host.ok(json!({"type": "begin", "tournament": id}));
    broken.end().exited(1).said("3 duels in a row");
    host.expect(json!({"standings": [{"won": 3}, {"lost": 3, "state": "paused"}]}));
    sound.signal("INT");
    sound.end().exited(130);
    let view = server.get(&format!("/api/tournaments/{id}")).json();
    assert_has(&view, json!({"standings": [{"state": "paused"}, {}]}));
}

#[test]
fn it_is_told_when_engines_may_not_enter() {
    let server = Server::start();
    let (_, view) = host(&server, json!({"format": "round_robin", "engines": false}));
    let flags = format!("--tournament {}", view["code"].as_str().unwrap());
    bot(&server, &flags, PERFECT)
        .end()
        .exited(1)
        .said("cannot enter the tournament")
        .said("Engines may not");
}
