//! What the lobby offers to watch, and who gets its places.

use crate::support::*;

fn ids(section: &Value) -> Vec<Value> {
    section.as_array().unwrap().iter().map(|view| view["match"].clone()).collect()
}

fn exhibit() -> Value {
    json!({"type": "exhibit", "game": {"kind": "paint_chain"}, "bots": ["easy", "easy"]})
}

#[test]
fn one_guest_cannot_crowd_others_out() {
    let server = Server::start();
    let (mut host, mut learner, mut hog) = (server.guest(), server.guest(), server.guest());
    let against_bot = json!({"bot": "easy", "seat": 0});
    let invitation = host.create(marathon(), json!({}))["match"].clone();
    let lesson = learner.create(marathon(), against_bot.clone())["match"].clone();
    for _ in 0..40 {
        hog.create(marathon(), json!({}));
        hog.create(marathon(), against_bot.clone());
    }
    let lobby = server.socket().ok(json!({"type": "lobby"}));
    let (open, live) = (ids(&lobby["open"]), ids(&lobby["live"]));
    assert_eq!(
        (open.len(), open.last(), live.len(), live.last()),
        (30, Some(&invitation), 12, Some(&lesson))
    );

    let replies = [(); 3].map(|()| hog.ask(exhibit())["limit"].clone());
    assert_eq!(replies, [Value::Null, Value::Null, json!("exhibitions_per_player")]);
    host.ok(exhibit());
}

#[test]
fn a_match_with_moves_ranks_above_one_without() {
    let server = Server::start();
    let (mut keen, mut idle, mut browser) = (server.guest(), server.guest(), server.socket());
    let played = keen.create(marathon(), json!({"bot": "easy", "seat": 0}))["match"].clone();
    let terms = json!({"bot": "easy", "seat": 0, "clock": clock(600_000, 0)});
    let untouched = idle.create(marathon(), terms)["match"].clone();
    assert_eq!(
        ids(&browser.ok(json!({"type": "lobby"}))["live"]),
        [untouched.clone(), played.clone()]
    );
    keen.about("unwatch", &played);
    let played = keen.create(ring(40, 1), json!({"bot": "easy", "seat": 0}))["match"].clone();
    keen.play(&played, 0, json!({"start": 0}));
    browser.expect(json!({"live": [{"match": played}, {"match": untouched}]}));
}

#[test]
fn the_lobby_says_which_public_match_finished_last() {
    let server = Server::start();
    let mut browser = server.socket();
    assert_eq!(browser.ok(json!({"type": "lobby"}))["last_finished"], Value::Null);
    let mut public = Table::new(&server, marathon(), json!({}));
    public.resign(0);
    Table::new(&server, marathon(), json!({"private": true})).resign(0);
    let open = public.players[0].create(marathon(), json!({}))["match"].clone();
    browser.expect(json!({"open": [{"match": open}], "last_finished": public.id}));
}
