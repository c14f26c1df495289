//! Deals by difficulty.

use crate::support::*;

fn ring_at(request: &str, difficulty: impl Into<Value>) -> Value {
    json!({"type": request, "game": {"kind": "paint_chain"}, "difficulty": difficulty.into()})
}

#[track_caller]
fn assert_in_mid_game(view: &Value) {
    assert!(view["opening"].as_u64().unwrap() >= 2, "{view}");
}

#[test]
fn a_deal_can_be_looked_at_and_then_played() {
    let server = Server::start();
    assert_eq!(server.get("/api/deal/paint_chain").json().get("moves"), None);
    assert_eq!(server.get("/api/deal/euclid?difficulty=5").json()["moves"], json!([]));
    let deal = server.get("/api/deal/paint_chain?difficulty=1").json();
    assert_fits("Deal", &deal);
    let created = server.guest().ok(with(json!({"type": "create"}), deal.clone()));
    assert_has(&created, deal);
    assert_in_mid_game(&created);
}

#[test]
fn against_a_bot_the_player_gets_the_seat_that_wins_the_dealt_position() {
    let server = Server::start();
    let mut player = server.guest();
    for difficulty in (1..=5).cycle().take(20) {
        let view = player.ok(with(ring_at("create", difficulty), json!({"bot": "perfect"})));
        assert_in_mid_game(&view);
        let analysis =
            server.post("/api/analyse", &json!({"game": view["game"], "moves": view["moves"]}));
        assert_eq!(analysis.json()["winner"], view["you"], "{view}");
    }
}

#[test]
fn every_way_of_asking_for_a_dealt_match_takes_a_difficulty() {
    let server = Server::start();
    let (mut ann, mut ben, mut cat) =
        (server.account("Ann"), server.account("Ben"), server.guest());
    assert_in_mid_game(&ann.ok(with(ring_at("create", 3), json!({"rated": true}))));
    assert_in_mid_game(&ann.ok(with(ring_at("challenge", 3), json!({"player": ben.id}))));
    assert_in_mid_game(&ann.ok(with(ring_at("exhibit", 3), json!({"bots": ["easy", "hard"]}))));

    ann.ok(ring_at("seek", 2));
    cat.ok(ring_at("seek", Value::Null));
    assert_has(&cat.ok(json!({"type": "lobby"})), json!({"seeks": [{}, {"difficulty": 2}]}));
    ben.ok(ring_at("seek", 4));
    assert_eq!(server.database.number("SELECT count(*) FROM seeks WHERE match_id IS NULL"), 3);
    ben.ok(ring_at("seek", 2));
    assert_in_mid_game(&server.find(&ann.expect(json!({"type": "paired"}))["match"]));
}

#[test]
fn a_difficulty_is_from_one_to_five_and_only_for_a_dealt_start() {
    let server = Server::start();
    let mut player = server.guest();
    for difficulty in [0, 6, 257] {
        for request in ["create", "seek"] {
            assert!(player.refused(ring_at(request, difficulty), "bad_message").contains("1 to 5"));
        }
        let refusal = server.get(&format!("/api/deal/euclid?difficulty={difficulty}"));
        assert_eq!((refusal.status, refusal.text().contains("1 to 5")), (400, true));
    }
    player.refused(with(ring_at("create", 1), json!({"game": ring(23, 3)})), "bad_game");
    player.refused(with(ring_at("create", 1), json!({"moves": [{"start": 0}]})), "bad_message");
}
