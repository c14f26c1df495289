//! A block ends chat, challenges and pairings both ways, outside tournaments.

use crate::duels::paired;
use crate::support::*;
use crate::tournaments::arena;

fn about(request: &str, other: &Socket) -> Value {
    json!({"type": request, "player": other.id})
}

fn challenge(other: &Socket) -> Value {
    with(about("challenge", other), json!({"game": marathon()}))
}

fn say(id: &Value, text: &str) -> Value {
    json!({"type": "chat", "match": id, "text": text})
}

#[test]
fn a_block_ends_chat_challenges_seats_and_rematches_both_ways_and_outlasts_a_restart() {
    let mut server = Server::start();
    let Table { id, players: [mut ann, mut pest], .. } = Table::new(&server, marathon(), json!({}));
    pest.ok(say(&id, "Hurry up"));
    let asked = pest.ok(challenge(&ann))["match"].clone();
    assert_eq!(
        ann.inbox()
            .as_array()
            .unwrap()
            .iter()
            .filter(|item| item[0] == "challenge" || item[0] == "chat")
            .count(),
        2
    );

    assert_has(&ann.ok(about("block", &pest)), json!({"players": [{"id": pest.id}]}));
    ann.expect(json!({"type": "welcome", "blocked": [pest.id]}));
    assert!(ann.inbox().as_array().unwrap().iter().all(|item| item[1] == id && item[0] != "chat"));
    assert_has(&ann.about("chat_history", &id), json!({"lines": []}));
    ann.refused(json!({"type": "join", "match": asked}), "blocked");
    pest.refused(say(&id, "Hello?"), "blocked");
    assert!(pest.unread.iter().all(|message| message["type"] != "welcome"));
    // The match itself goes on.
    assert_eq!(ann.play(&id, 0, json!({"multiple": 1}))["type"], "state");
    pest.about("resign", &id);

    server.restart();
    let mut both = [server.again(&ann), server.again(&pest)];
    for _ in 0..2 {
        let [one, other] = &mut both;
        one.about("watch", &id);
        one.refused(say(&id, "Hello?"), "blocked");
        one.refused(challenge(other), "blocked");
        one.refused(json!({"type": "rematch", "match": id}), "blocked");
        let open = other.create(marathon(), json!({}))["match"].clone();
        one.refused(json!({"type": "join", "match": open}), "blocked");
        both.reverse();
    }

    let [ann, pest] = &mut both;
    assert_has(&pest.ok(about("unblock", ann)), json!({"players": []}));
    pest.refused(challenge(ann), "blocked");
    assert_has(&ann.ok(about("unblock", pest)), json!({"players": []}));
    pest.ok(challenge(ann));
    ann.refused(json!({"type": "block", "player": ann.id}), "not_allowed");
    ann.refused(json!({"type": "block", "player": id}), "no_such_player");
}

#[test]
fn a_blocked_spectator_is_heard_by_the_others_alone() {
    let server = Server::start();
    let table = Table::new(&server, marathon(), json!({}));
    let [mut ann, mut ben, mut pest] = [(); 3].map(|()| server.guest());
    for spectator in [&mut ann, &mut ben, &mut pest] {
        spectator.about("watch", &table.id);
    }
    ann.ok(about("block", &pest));
    pest.ok(say(&table.id, "Boo"));
    ben.expect(json!({"type": "chat", "text": "Boo"}));
    ben.ok(say(&table.id, "Hush"));
    assert_eq!(ann.expect(json!({"type": "chat"}))["text"], "Hush");
    assert_has(&ann.about("chat_history", &table.id), json!({"lines": [{"text": "Hush"}]}));
}

#[test]
fn seekers_who_are_parted_wait_for_others_but_a_tournament_pairs_them() {
    let server = Server::start();
    let [mut ann, mut pest, mut ben, mut cy] = [(); 4].map(|()| server.guest());
    ann.ok(about("block", &pest));
    for seeker in [&mut ann, &mut pest, &mut ben, &mut cy] {
        seeker.ok(json!({"type": "seek", "game": {"kind": "euclid"}}));
    }
    let found =
        [&mut ann, &mut pest, &mut ben, &mut cy].map(|own| own.expect(json!({"type": "paired"})));
    assert_eq!((&found[0], &found[1]), (&found[2], &found[3]));

    let id = ben.ok(arena())["tournament"].clone();
    for entrant in [&mut ann, &mut pest] {
        entrant.ok(json!({"type": "enter", "tournament": id}));
    }
    ben.ok(json!({"type": "begin", "tournament": id}));
    let leg = paired(&mut ann);
    assert_eq!(paired(&mut pest), leg);
    pest.about("watch", &leg);
    pest.refused(say(&leg, "Found you"), "blocked");
}
