//! `bot --forever`, among people.

use crate::running::{Running, TAKES_ONE, bot};
use crate::support::{
    Server, Socket, Value, clock, euclid, eventually, json, marathon, ring, until, with,
};

/// The engine, and its player's id once the lobby lists it.
fn resident(server: &Server, flags: &str, script: &str) -> (Running, Value) {
    let engine = bot(server, &format!("--forever --game euclid {flags}"), script);
    let listed = || server.socket().ok(json!({"type": "lobby"}))["engines"].get(0).cloned();
    (engine, eventually("the lobby lists it", listed)["player"]["id"].clone())
}

fn challenge(person: &mut Socket, engine: &Value, game: Value, terms: Value) -> Value {
    person.ok(with(json!({"type": "challenge", "player": engine, "game": game}), terms))["match"]
        .clone()
}

/// A marathon in which the engine has made the first move.
fn begin(person: &mut Socket, engine: &Value) -> Value {
    let id = challenge(person, engine, marathon(), json!({"seat": 1}));
    person.expect(json!({"match": id, "ply": 1}));
    id
}

fn take_one(person: &mut Socket, id: &Value, ply: u64) {
    assert_eq!(person.play(id, ply, json!({"multiple": 1}))["type"], "state");
    person.expect(json!({"match": id, "ply": ply + 2}));
}

#[test]
fn a_visitor_who_leaves_holds_nobody_up() {
    let server = Server::start();
    let (engine, player) = resident(&server, "--start 1000,1 --seat 1", TAKES_ONE);
    let mut leaver = server.guest();
    leaver.about("join", &engine.match_id(1));
    drop(leaver);
    let (mut next, open) = (server.guest(), engine.match_id(2));
    next.about("join", &open);
    crate::support::race(0..8, |_| {
        let mut person = server.guest();
        let id = begin(&mut person, &player);
        (1..20).step_by(2).for_each(|ply| take_one(&mut person, &id, ply));
    });
    take_one(&mut next, &open, 0);
    engine.signal("INT");
    engine.end().exited(130).printed("Score: 0 won, 10 lost, 1 aborted");
    until("it is unlisted", || next.ok(json!({"type": "lobby"}))["engines"] == json!([]));
}

#[test]
fn it_takes_rematches_and_duels_and_declines_the_other_game() {
    let server = Server::start();
    let (_engine, player) = resident(&server, "", TAKES_ONE);
    let mut person = server.guest();
    let other = challenge(&mut person, &player, ring(9, 2), json!({}));
    person.expect(json!({"match": other, "cause": "declined"}));

    let terms = json!({"duel": true, "clock": clock(600_000, 0), "difficulty": 1});
    let mut leg = challenge(&mut person, &player, json!({"kind": "euclid"}), terms);
    for number in [1, 2, 1] {
        let mut view = person.about("join", &leg);
        assert_eq!(view["duel"]["leg"], number);
        while view["status"] != "finished" {
            if view["turn"].is_u64() && view["turn"] == view["you"] {
                person.play(&leg, view["ply"].as_u64().unwrap(), json!({"multiple": 1}));
            }
            view = eventually("it is the person's turn", || {
                Some(person.about("join", &leg))
                    .filter(|own| own["turn"] == own["you"] || own["status"] == "finished")
            });
        }
        assert_eq!(view["result"]["reason"], "last_move");
        if number == 2 {
            person.about("rematch", &leg);
        }
        leg = eventually("another follows", || {
            let view = server.find(&leg);
            [&view["duel"]["next"], &view["rematch"]["next"]]
                .into_iter()
                .find(|id| id.is_string())
                .cloned()
        });
    }
}

#[test]
fn a_fault_costs_only_its_match() {
    let server = Server::start();
    let picky = r#"while read -r line; do case $line in *'[13,'*) exit 1;; esac; echo '{"multiple":1}'; done"#;
    let (engine, player) = resident(&server, "", picky);
    let mut person = server.guest();
    let sound = begin(&mut person, &player);
    let unlucky = challenge(&mut person, &player, euclid(13, 2), json!({"seat": 1}));
    person.expect(json!({"match": unlucky, "result": {"winner": 1, "reason": "resigned"}}));
    engine.await_message("crashed");
    take_one(&mut person, &sound, 1);
}

#[test]
fn it_comes_back_to_its_matches_after_either_side_restarts() {
    let mut server = Server::start();
    let keep = format!("--token-file {}", server.database.folder.path().join("token").display());
    let (first, player) = resident(&server, &keep, TAKES_ONE);
    let mut person = server.guest();
    let (id, ended) = (begin(&mut person, &player), begin(&mut person, &player));
    first.signal("KILL");
    first.end();
    person.play(&id, 1, json!({"multiple": 1}));
    person.about("resign", &ended);
    person.about("rematch", &ended);

    let (_second, same) = resident(&server, &keep, TAKES_ONE);
    assert_eq!(same, player);
    person.expect(json!({"match": id, "ply": 3}));
    until("the rematch is agreed", || server.find(&ended)["rematch"]["next"].is_string());

    server.kill();
    server.restart();
    let mut person = server.again(&person);
    person.about("join", &id);
    take_one(&mut person, &id, 3);
    begin(&mut person, &player);
    until("it is listed again", || {
        person.ok(json!({"type": "lobby"}))["engines"][0]["player"]["id"] == player
    });
}

#[test]
fn more_matches_than_tables_are_all_played() {
    let server = Server::unlimited();
    let (_engine, player) = resident(&server, "", TAKES_ONE);
    let mut early = server.guest();
    let oldest = begin(&mut early, &player);
    for _ in 0..120 {
        begin(&mut server.guest(), &player);
    }
    take_one(&mut early, &oldest, 1);
}
