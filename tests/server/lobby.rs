//! Finding an opponent, and one's own matches.

use std::collections::HashMap;

use crate::support::*;

fn seek(terms: Value) -> Value {
    with(json!({"type": "seek", "game": {"kind": "euclid"}}), terms)
}

fn standing_seeks(server: &Server) -> i64 {
    server.database.number("SELECT count(*) FROM seeks")
}

#[test]
fn the_lobby_lists_public_matches_while_someone_attends() {
    let server = Server::start();
    let mut browser = server.socket();
    assert_has(
        &browser.ask(json!({"type": "lobby"})),
        json!({"open": [], "live": [], "seeks": []}),
    );

    let (mut creator, mut shy) = (server.guest(), server.guest());
    shy.create(marathon(), json!({"private": true}));
    let id = creator.create(marathon(), json!({"seat": 0}))["match"].clone();
    browser.expect(json!({"open": [{"match": id}]}));
    creator.about("unwatch", &id);
    browser.expect(json!({"open": []}));

    creator.about("join", &id);
    let against_bot = shy.create(marathon(), json!({"bot": "easy", "seat": 0}))["match"].clone();
    shy.about("join", &id);
    creator.play(&id, 0, json!({"multiple": 1}));
    browser.expect(json!({"open": [], "live": [{"match": id, "ply": 1}, {"match": against_bot}]}));
    creator.about("resign", &id);
    browser.unread.clear();
    browser.expect(json!({"live": [{"match": against_bot}]}));
    assert_eq!(browser.ask(json!({"type": "leave_lobby"}))["type"], "lobby_left");
}

#[test]
fn only_seekers_who_want_the_same_are_paired() {
    let server = Server::start();
    let timed = json!({"clock": clock(60_000, 0)});
    let mut waiting = server.guest();
    assert_eq!(waiting.ask(seek(timed.clone()))["type"], "seeking");
    let engine = || server.socket().hello(json!({"engine": true}));
    let mut misfits = [
        (server.guest(), seek(json!({}))),
        (server.guest(), seek(json!({"clock": clock(60_000, 1_000)}))),
        (server.guest(), seek(with(timed.clone(), json!({"game": {"kind": "paint_chain"}})))),
        (server.account("Rated"), seek(with(timed.clone(), json!({"rated": true})))),
        (engine(), seek(timed.clone())),
    ];
    misfits.iter_mut().for_each(|(socket, request)| drop(socket.ok(request.clone())));
    assert_eq!(standing_seeks(&server), 6);
    assert_eq!(server.socket().ask(json!({"type": "lobby"}))["seeks"].as_array().unwrap().len(), 5);

    let mut fitting = server.guest();
    fitting.ok(seek(timed.clone()));
    let paired = fitting.expect(json!({"type": "paired"}));
    waiting.expect(paired.clone());
    let joined = waiting.about("join", &paired["match"]);
    assert_has(
        &joined,
        json!({"status": "playing", "time_control": clock(60_000, 0), "rated": false}),
    );

    let mut other_engine = engine();
    other_engine.ok(seek(timed));
    let between_engines = server.find(&other_engine.expect(json!({"type": "paired"}))["match"]);
    assert_has(&between_engines, json!({"seats": [{"engine": true}, {"engine": true}]}));
}

#[test]
fn a_player_has_one_seek_which_ends_with_its_socket() {
    let server = Server::start();
    let mut first_tab = server.guest();
    let mut second_tab = server.again(&first_tab);
    first_tab.refused(seek(json!({"game": euclid(5, 3)})), "bad_game");
    first_tab.refused(seek(json!({"rated": true})), "account_required");
    first_tab.ok(seek(json!({})));
    second_tab.ok(seek(json!({})));
    first_tab.expect(json!({"type": "seek_ended"}));
    assert_eq!(
        (standing_seeks(&server), server.database.number("SELECT count(*) FROM matches")),
        (1, 0)
    );

    assert_eq!(second_tab.ask(json!({"type": "unseek"}))["type"], "seek_ended");
    assert_eq!(standing_seeks(&server), 0);
    second_tab.ok(seek(json!({})));
    drop(second_tab);
    until("the seek ends", || standing_seeks(&server) == 0);
}

#[test]
fn many_seekers_at_once_are_each_paired_once() {
    let server = Server::start();
    let pairings = race((0..40).map(|_| server.guest()), |mut seeker| {
        seeker.ok(seek(json!({})));
        let id = seeker.expect(json!({"type": "paired"}))["match"].clone();
        (id.to_string(), seeker.about("watch", &id)["you"].as_u64().unwrap())
    });
    let mut seats = HashMap::<_, Vec<_>>::new();
    pairings.into_iter().for_each(|(id, seat)| seats.entry(id).or_default().push(seat));
    assert!(seats.values().all(|seats| seats.len() == 2 && seats[0] != seats[1]));
    assert_eq!(server.database.number("SELECT count(*) FROM matches"), 20);
    until("no seek is left", || standing_seeks(&server) == 0);
}

#[test]
fn a_player_can_list_their_own_matches_private_ones_too() {
    let server = Server::start();
    let mut table = Table::new(&server, marathon(), json!({"private": true}));
    table.take_one();
    let mine = |player: &mut Socket, finished: bool| {
        player.ok(json!({"type": "my_matches", "finished": finished}))
    };
    let expected = json!({"matches": [{"match": table.id, "you": 1, "turn": 1}], "next": null});
    assert_has(&mine(&mut table.players[1], false), expected);
    table.resign(0);
    assert_eq!(mine(&mut table.players[1], false)["matches"], json!([]));
    assert_has(&mine(&mut table.players[1], true), json!({"matches": [{"match": table.id}]}));
    let public =
        server.get(&format!("/api/matches?player={}", table.players[1].id.as_str().unwrap()));
    assert_eq!(public.json()["matches"], json!([]));
}

#[test]
fn an_engine_is_listed_once_for_as_long_as_it_resides() {
    let server = Server::start();
    let (mut visitor, reside) =
        (server.socket(), json!({"type": "reside", "game": {"kind": "euclid"}}));
    visitor.ok(json!({"type": "lobby"}));
    server.guest().refused(reside.clone(), "not_allowed");
    let mut engine = server.socket().hello(json!({"engine": true, "name": "Robby"}));
    let mut twin = server.socket().hello(json!({"engine": true, "token": engine.token}));
    engine.ok(reside.clone());
    twin.ok(reside);
    visitor.expect(
        json!({"engines": [{"player": {"id": engine.id, "name": "Robby"}, "kind": "euclid"}]}),
    );
    engine.ok(json!({"type": "rename", "name": "Marvin"}));
    drop(engine);
    visitor.expect(json!({"engines": [{"player": {"name": "Marvin"}}]}));
    visitor.unread.clear();
    drop(twin);
    visitor.expect(json!({"engines": []}));
}
