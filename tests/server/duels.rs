//! Duels: two legs, a secret start, and one result.

use crate::support::*;

pub fn duel(request: &str) -> Value {
    json!({"type": request, "game": {"kind": "euclid"}, "difficulty": 1, "duel": true, "clock": clock(600_000, 0)})
}

/// Has the players join a leg and play it perfectly, with `ms` passing before the favourite's first
/// move. Returns its last `state`, and the favourite's place in `players`.
pub fn play_leg(
    server: &Server,
    players: &mut [&mut Socket],
    id: &Value,
    ms: u64,
) -> (Value, usize) {
    // Rated seats are drawn when the second player sits down.
    players.iter_mut().for_each(|own| drop(own.about("join", id)));
    let seats = Vec::from_iter(players.iter_mut().map(|own| own.about("join", id)["you"].clone()));
    let (mut view, mut ms) = (server.find(id), Some(ms).filter(|&ms| ms > 0));
    let favourite = view["duel"]["favourite"].clone();
    while view["status"] == "playing" {
        if let Some(place) = seats.iter().position(|seat| *seat == view["turn"]) {
            if let Some(ms) = ms.take_if(|_| view["turn"] == favourite) {
                pass_time(server, id, ms);
            }
            let analysis =
                server.post("/api/analyse", &json!({"game": view["game"], "moves": view["moves"]}));
            let made = analysis.json()["hints"]["move"].clone();
            assert_eq!(
                players[place].play(id, view["ply"].as_u64().unwrap(), made)["type"],
                "state"
            );
        }
        view = server.find(id);
    }
    (view, seats.iter().position(|seat| *seat == favourite).unwrap_or(usize::MAX))
}

fn pass_time(server: &Server, id: &Value, ms: u64) {
    server.database.pass_time(ms);
    until("the time shows", || {
        let thought = server.find(id)["duel"]["thought_ms"].clone();
        (0..2).any(|seat| thought[seat].as_u64() >= Some(ms))
    });
}

/// The leg that a socket is sent to next.
pub fn paired(socket: &mut Socket) -> Value {
    socket.expect(json!({"type": "paired"}))["match"].clone()
}

fn whole(server: &Server, id: &Value) -> Value {
    let duel = server.get(&format!("/api/duels/{}", id.as_str().unwrap())).json();
    assert_fits("DuelView", &duel);
    duel
}

#[test]
fn a_split_duel_goes_to_the_faster_win_and_is_rated_once() {
    let server = Server::start();
    let (mut ann, mut ben, mut fan) =
        (server.account("Ann"), server.account("Ben"), server.socket());
    let first = ann.ok(with(duel("create"), json!({"rated": true})))["match"].clone();
    fan.about("watch", &first);
    let players = &mut [&mut ann, &mut ben];
    let (one, slow) = play_leg(&server, players, &first, 200_000);
    assert_has(&one, json!({"duel": {"id": first, "leg": 1, "result": null}}));
    // Up to a second of lag is refunded.
    assert!(
        one["duel"]["legs"][0]["time_ms"].as_u64() >= Some(199_000)
            && one.get("rating_changes").is_none()
    );
    assert_eq!(players[0].about("rematch", &first)["code"], "no_rematch");

    let second = paired(players[0]);
    assert_eq!(paired(players[1]), second);
    fan.expect(json!({"type": "next_leg", "match": first, "next": second}));
    assert_has(&whole(&server, &first), json!({"legs": [first, second], "result": null}));
    let (two, fast) = play_leg(&server, players, &second, 0);
    assert_ne!((fast, &two["game"]), (slow, &one["game"]));
    assert_has(
        &two["duel"],
        json!({"id": first, "leg": 2, "result": {"winner": two["duel"]["favourite"], "by": "time"}}),
    );
    assert_has(
        &whole(&server, &first),
        json!({"result": {"winner": players[fast].id, "by": "time"}}),
    );
    for (place, value) in [(fast, 1_662), (slow, 1_338)] {
        let profile = server.get(&format!("/api/players/{}", players[place].id.as_str().unwrap()));
        assert_has(
            &profile.json(),
            json!({"ratings": [{"matches": 1, "rating": {"value": value}}]}),
        );
    }

    players[0].about("rematch", &second);
    let again = server.find(&players[1].about("rematch", &second)["next"]);
    assert_has(
        &again,
        json!({"previous": second, "rated": true, "duel": {"id": again["match"], "leg": 1, "secret": false}}),
    );
    assert_eq!(again["score"][usize::from(again["seats"][1]["id"] == players[fast].id)], 1);
    assert!(fan.unread.iter().all(|message| message["type"] != "paired"));
}

#[test]
fn a_start_is_shown_nowhere_until_both_players_are_there() {
    let server = Server::start();
    let (mut ann, mut ben) = (server.guest(), server.guest());
    let terms = json!({"game": {"kind": "paint_chain"}, "player": ben.id});
    let created = ann.ok(with(duel("challenge"), terms));
    let id = &created["match"];
    let stand_in = json!({"game": ring(12, 3), "moves": [], "ply": 0, "turn": null, "position": {"ring": "............"}, "duel": {"secret": true, "favourite": null}});
    assert_has(&created, stand_in.clone());
    ann.about("unwatch", id);
    assert_has(
        &ben.ok(json!({"type": "inbox"})),
        json!({"items": [{"game": ring(12, 3), "duel": true}]}),
    );

    assert_has(&ben.about("join", id), with(stand_in.clone(), json!({"status": "playing"})));
    assert_has(&server.find(id), stand_in);
    assert_eq!(ben.play(id, 0, json!({"start": 0}))["code"], "not_started");
    assert_eq!(ann.inbox(), json!([["started", id]]));
    let begun = ann.about("join", id);
    assert!(begun["opening"].as_u64() >= Some(2) && begun["clock"]["running"] == begun["turn"]);
    ben.expect(json!({"type": "match", "game": begun["game"], "duel": {"secret": false}}));
}

#[test]
fn programs_that_know_nothing_of_duels_are_not_led_into_one() {
    let server = Server::start();
    let (mut ann, mut ben, mut cat) = (server.guest(), server.guest(), server.guest());
    let id = ann.ok(duel("create"))["match"].clone();
    ann.ok(duel("seek"));
    ben.ok(with(duel("seek"), json!({"duel": null})));
    let lobby = json!({"open": [], "open_duels": [{"match": id}], "seeks": [{}, {"duel": true}]});
    assert_has(&cat.ok(json!({"type": "lobby"})), lobby);
    assert_eq!(server.get("/api/matches?status=waiting").json()["matches"], json!([]));
    cat.ok(duel("seek"));
    assert_has(&server.find(&paired(&mut ann)), json!({"duel": {"leg": 1, "secret": false}}));
}

#[test]
fn a_duel_against_a_bot_goes_on_after_a_restart_between_its_legs() {
    let mut server = Server::start();
    let mut ann = server.guest();
    let first = ann.ok(with(duel("create"), json!({"bot": "perfect"})))["match"].clone();
    play_leg(&server, &mut [&mut ann], &first, 0);
    server.restart();
    let mut ann = server.again(&ann);
    let known = ann.about("join", &first)["duel"]["next"].clone();
    let second = if known.is_null() { paired(&mut ann) } else { known };
    play_leg(&server, &mut [&mut ann], &second, 0);
    assert_has(&whole(&server, &first), json!({"legs": [first, second], "result": {"by": "time"}}));
    assert_eq!(server.database.number("SELECT count(*) FROM matches"), 2);
}

#[test]
fn leaving_forfeits_a_duel_that_has_begun_and_voids_one_that_has_not() {
    let server = Server::start();
    let (mut ann, mut ben) = (server.account("Ann"), server.account("Ben"));
    let rated = with(duel("create"), json!({"rated": true}));
    let void = ann.ok(rated.clone())["match"].clone();
    ben.about("join", &void);
    assert_has(&ben.about("resign", &void), json!({"result": {"reason": "aborted"}}));
    assert_has(
        &whole(&server, &void),
        json!({"legs": [void], "result": {"winner": null, "by": "forfeit"}}),
    );
    assert_eq!(server.database.number("SELECT count(*) FROM rating_changes"), 0);

    let first = ann.ok(rated)["match"].clone();
    play_leg(&server, &mut [&mut ann, &mut ben], &first, 0);
    let second = paired(&mut ann);
    let view = ann.about("join", &second);
    if view["turn"] == view["you"] {
        ann.play(&second, 0, json!({"multiple": 1}));
    }
    server.database.pass_time(310_000);
    ann.expect(json!({"type": "state", "match": second, "result": {"reason": "abandoned"}}));
    assert_has(&whole(&server, &first), json!({"result": {"winner": ann.id, "by": "forfeit"}}));
    assert_eq!(ben.inbox(), json!([["ended", second], ["ended", void]]));
    assert_eq!(server.database.number("SELECT count(*) FROM rating_changes"), 2);
}

#[test]
fn a_duel_needs_a_clock_and_a_dealt_start() {
    let server = Server::start();
    let mut ann = server.guest();
    for request in ["create", "seek"] {
        ann.refused(with(duel(request), json!({"clock": null})), "bad_clock");
    }
    ann.refused(with(duel("create"), json!({"seat": 0})), "bad_message");
    ann.refused(
        with(duel("create"), json!({"game": euclid(25, 7), "difficulty": null})),
        "bad_message",
    );
    let single = ann.create(marathon(), json!({}));
    assert_eq!(
        server.get(&format!("/api/duels/{}", single["match"].as_str().unwrap())).status,
        404
    );
}

#[test]
fn forfeit_gives_up_the_duel_even_after_winning_its_first_leg() {
    let server = Server::start();
    // Two engines, so that the second leg follows at once.
    let [mut ann, mut ben] = [0; 2].map(|_| server.socket().hello(json!({"engine": true})));
    let first = ann.ok(duel("create"))["match"].clone();
    let players = &mut [&mut ann, &mut ben];
    let (_, leader) = play_leg(&server, players, &first, 0);
    let second = paired(players[leader]);
    assert_eq!(server.guest().about("forfeit", &second)["code"], "not_seated");
    assert_eq!(players[leader].about("forfeit", &second)["result"]["reason"], "abandoned");
    assert_eq!(players[1 - leader].about("forfeit", &second)["code"], "match_over");
    let result = json!({"winner": players[1 - leader].id, "by": "forfeit"});
    assert_has(&whole(&server, &first)["result"], result);

    let mut single = Table::new(&server, marathon(), json!({}));
    let resigned = json!({"winner": 1, "reason": "resigned"});
    assert_eq!(single.players[0].about("forfeit", &single.id)["result"], resigned);
}
