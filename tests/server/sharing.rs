//! What other sites may frame and read, and a tournament's highlights.

use crate::duels::{paired, play_leg};
use crate::support::*;
use crate::tournaments::{about, entrants, get, round_robin};

#[test]
fn only_the_embedded_pages_may_be_framed_and_they_make_no_guest() {
    let server = Server::start();
    let is_frameable = |path: &str| {
        let page = server.get(path);
        let policy = page.header("content-security-policy");
        assert!(policy.contains("script-src 'self'"), "{path}");
        assert_eq!(policy.contains("frame-ancestors"), page.header("x-frame-options") == "DENY");
        !policy.contains("frame-ancestors")
    };
    for path in ["/embed/channel", "/embed/match/1", "/embed/tournament/'&quot;"] {
        assert!(is_frameable(path), "{path}");
        assert!(!server.get(path).text().contains("'&quot;\""), "{path}");
    }
    for path in ["/", "/m/1", "/r/euclid/7/23", "/embed/account", "/embed/match/1/2", "/api/site"] {
        assert!(!is_frameable(path), "{path}");
    }
    assert_eq!(server.database.number("SELECT count(*) FROM players"), 0);
}

#[test]
fn any_site_may_read_every_answer_of_the_api() {
    let server = Server::start();
    for path in ["site", "schema", "matches/1", "nothing", "analyse", "rush/euclid", "qr?text=a"] {
        let answer = server.get(&format!("/api/{path}"));
        assert_eq!(answer.header("access-control-allow-origin"), "*", "{path}");
    }
    assert_eq!(server.get("/").header("access-control-allow-origin"), "");
    let asking = [("origin", "http://example.test"), ("access-control-request-method", "POST")];
    let allowed = server.request("OPTIONS", "/api/analyse", &asking, b"");
    assert_eq!((allowed.status, allowed.header("access-control-allow-origin")), (204, "*"));
    assert!(allowed.header("access-control-allow-headers").contains("content-type"));
}

#[test]
fn a_finished_tournament_has_highlights_without_anyone_who_is_banned() {
    let server = Server::start();
    let mut host = server.guest();
    let id = &host.ok(with(round_robin(), json!({"meetings": 2})))["tournament"];
    let [mut ann, mut ben] = entrants(&server, id, ["Ann", "Ben"]);
    host.ok(about("begin", id));
    let players = &mut [&mut ann, &mut ben];
    let highlights = || get(&server, id, "/highlights").json();
    let mut legs = Vec::new();
    for slowness in [60_000, 0] {
        legs.push(paired(players[0]));
        play_leg(&server, players, legs.last().unwrap(), slowness);
    }
    assert_eq!(highlights(), json!({"highlights": []}));

    // In the second duel, each leg's first decision is got wrong.
    let mut slips = Vec::new();
    for _ in 0..2 {
        let leg = paired(players[0]);
        let seats = players.each_mut().map(|own| own.about("join", &leg)["you"].clone());
        loop {
            let view = server.find(&leg);
            let line = json!({"game": view["game"], "moves": view["moves"]});
            let analysis = server.post("/api/analyse", &line).json();
            let mover = seats.iter().position(|seat| *seat == view["turn"]).unwrap();
            let (ply, most) =
                (view["ply"].as_u64().unwrap(), analysis["choices"].as_u64().unwrap());
            let best = analysis["hints"]["move"]["multiple"].as_u64().unwrap();
            players[mover].play(&leg, ply, json!({"multiple": (2 * most - 1 - best).max(1)}));
            if most > 1 {
                let mistake = if best == most { "took_one_fewer" } else { "took_the_most" };
                slips.push(
                    json!({"kind": "trap", "ply": ply, "mistake": mistake, "leg": {"match": leg}}),
                );
                players[mover].ok(json!({"type": "resign", "match": leg}));
                break;
            }
        }
    }
    players[0].expect(json!({"type": "tournament", "status": "finished"}));
    let found = highlights();
    assert_fits("Highlights", &found);
    let [fastest, closest, trap] = &found["highlights"].as_array().unwrap()[..] else {
        panic!("{found}")
    };
    assert_has(fastest, json!({"kind": "fastest_win", "leg": {"match": legs[1]}}));
    assert_has(closest, json!({"kind": "closest_duel", "leg": {"duel": {"leg": 2}}}));
    assert!(closest["gap_ms"].as_u64().unwrap() < 50_000, "the second duel was the closer");
    assert!(slips.iter().any(|slip| has(trap, slip)), "{trap}");

    server.operate(&["ban", players[0].id.as_str().unwrap()]).unwrap();
    until("their duels are left out", || highlights() == json!({"highlights": []}));
}
