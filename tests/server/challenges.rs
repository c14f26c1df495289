//! Challenges, and calling a waiting match off.

use crate::support::*;

fn challenge(player: &Socket, terms: Value) -> Value {
    with(json!({"type": "challenge", "player": player.id, "game": {"kind": "euclid"}}), terms)
}

#[test]
fn only_the_challenged_player_can_take_the_seat() {
    let mut server = Server::start();
    let (mut ann, mut ben) = (server.account("Ann"), server.account("Ben"));
    ben.inbox();
    let request = challenge(&ben, json!({"rated": true, "clock": clock(60_000, 0), "key": "k"}));
    let waiting = ann.ok(request.clone());
    assert_has(&waiting, json!({"status": "waiting", "challenged": {"id": ben.id, "name": "Ben"}}));
    let id = waiting["match"].clone();
    assert_eq!(ann.ok(request)["match"], id);
    let item = &ben.expect_inbox(&["challenge"], &id)[0];
    assert_has(item, json!({"you": null, "rated": true, "opponent": {"name": "Ann"}}));
    assert_eq!(ann.ok(json!({"type": "lobby"}))["open"], json!([]));
    assert_eq!(server.get("/api/matches?status=waiting").json()["matches"], json!([]));

    server.restart();
    let mut cat = server.account("Cat");
    for request in ["join", "decline", "cancel"] {
        assert_eq!(cat.about(request, &id)["code"], "not_allowed", "{request}");
    }
    let (mut ann, mut ben) = (server.again(&ann), server.again(&ben));
    assert_eq!(ann.about("decline", &id)["code"], "not_allowed");
    let begun = ben.about("join", &id);
    assert_eq!((&begun["status"], begun.get("challenged")), (&json!("playing"), None));
    assert_eq!(begun["seats"], server.find(&id)["seats"]);
    assert_eq!(ann.inbox()[0], json!(["started", id]));
    assert!(!ben.inbox().to_string().contains("challenge"));
    assert_eq!(ben.about("decline", &id)["code"], "already_started");

    ann.about("resign", &id);
    ann.about("rematch", &id);
    let next = ben.about("rematch", &id)["next"].clone();
    assert_has(&server.find(&next), json!({"status": "playing", "rated": true}));
}

#[test]
fn each_side_learns_who_called_a_challenge_off() {
    let server = Server::start();
    let (mut ann, mut ben) = (server.guest(), server.guest());
    let aborted = json!({"type": "state", "result": {"winner": null, "reason": "aborted"}});
    let id = ann.ok(challenge(&ben, json!({})))["match"].clone();
    assert_eq!(ben.inbox(), json!([["challenge", id]]));
    assert_has(&ann.about("cancel", &id), with(aborted.clone(), json!({"cause": "cancelled"})));
    ben.expect_inbox(&[], &id);
    assert_eq!(ann.inbox(), json!([]));

    let id = ann.ok(challenge(&ben, json!({})))["match"].clone();
    assert_has(&ben.about("decline", &id), with(aborted, json!({"cause": "declined"})));
    assert_eq!(ann.expect_inbox(&["ended"], &id)[0]["cause"], "declined");
    assert_eq!((ben.inbox(), &ben.about("join", &id)["code"]), (json!([]), &json!("match_over")));
}

#[test]
fn cancelling_as_the_friend_sits_down_is_never_a_loss() {
    let server = Server::start();
    for _ in 0..20 {
        let mut players = [server.guest(), server.guest()];
        let id = players[0].create(marathon(), json!({}))["match"].clone();
        let requests = players.iter_mut().zip(["cancel", "join"]);
        let codes = race(requests, |(player, request)| player.about(request, &id)["code"].clone());
        let stored = server.find(&id);
        match stored["cause"].as_str() {
            Some("cancelled") => assert_eq!(codes, [Value::Null, json!("match_over")]),
            _ => assert_eq!(
                (&codes[0], &stored["status"]),
                (&json!("already_started"), &json!("playing"))
            ),
        }
    }
}

#[test]
fn a_challenge_needs_another_player_who_can_accept_it() {
    let server = Server::start();
    let (mut ann, guest, mut gone) =
        (server.account("Ann"), server.guest(), server.account("Gone"));
    gone.ok(json!({"type": "delete_account", "password": Socket::PASSWORD}));
    ann.refused(challenge(&gone, json!({})), "no_such_player");
    ann.refused(challenge(&guest, json!({"player": "Ann"})), "no_such_player");
    ann.refused(challenge(&guest, json!({"player": ann.id})), "not_allowed");
    ann.refused(challenge(&guest, json!({"rated": true})), "cannot_be_rated");
    ann.refused(challenge(&guest, json!({"bot": "easy"})), "bad_message");
}

#[test]
fn pestering_is_limited_but_playing_is_not() {
    let mut server = Server::start();
    let (mut ann, mut ben) = (server.guest(), server.guest());
    for _ in 0..5 {
        let id = ann.ok(challenge(&ben, json!({})))["match"].clone();
        ben.ok(json!({"type": "join", "match": id}));
    }
    for key in ["a", "b", "c"] {
        let id = ann.ok(challenge(&ben, json!({"key": key})))["match"].clone();
        ann.about("cancel", &id);
    }
    server.restart();
    let mut ann = server.again(&ann);
    assert_eq!(ann.ask(challenge(&ben, json!({})))["limit"], "challenges_per_opponent");
    ann.ok(challenge(&ben, json!({"key": "c"})));
    let mut limits =
        (0..50).map(|_| ann.ask(challenge(&server.guest(), json!({})))["limit"].clone());
    assert_eq!(limits.position(|limit| limit == "challenges_per_player"), Some(37));
    server.database.execute("UPDATE challenges SET at = at - 600000");
    ann.ok(challenge(&ben, json!({})));

    // A new guest each time does not get round it.
    let mut limits =
        (0..100).map(|_| server.guest().ask(challenge(&ben, json!({})))["limit"].clone());
    assert!(limits.any(|limit| limit == "challenges_per_opponent_and_address"));
}
