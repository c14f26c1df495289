//! The HTTP routes.

use std::io::Read;

use crate::support::*;

#[test]
fn lists_are_public_newest_first_and_paged() {
    let server = Server::start();
    let mut creator = server.guest();
    let mut create = |terms| {
        // Ids from one millisecond are in no particular order.
        std::thread::sleep(std::time::Duration::from_millis(2));
        creator.create(marathon(), terms)["match"].clone()
    };
    let mut waiting: Vec<_> = (0..45).map(|_| create(json!({}))).collect();
    let playing = create(json!({"bot": "easy", "seat": 0}));
    create(json!({"private": true}));
    waiting.reverse();

    let all_of = |query: &str| {
        let (mut ids, mut cursor) = (Vec::new(), String::new());
        loop {
            let page = server.get(&format!("/api/matches?{query}{cursor}")).json();
            assert_fits("MatchPage", &page);
            ids.extend(
                page["matches"].as_array().unwrap().iter().map(|listed| listed["match"].clone()),
            );
            let Some(next) = page["next"].as_str() else { return ids };
            cursor = format!("&cursor={next}");
        }
    };
    assert_eq!(all_of("status=waiting"), waiting);
    assert_eq!(json!(all_of("status=playing")), json!([playing]));
    assert_eq!(all_of("status=finished").len(), 0);
    assert_eq!(all_of("limit=7"), [&[playing][..], &waiting].concat());
    assert_eq!(all_of(&format!("status=waiting&player={}", creator.id.as_str().unwrap())), waiting);
}

#[test]
fn a_match_can_be_downloaded_and_analysed() {
    let server = Server::start();
    let mut table = Table::new(&server, euclid(25, 7), json!({}));
    table.take_one();
    let download = server.get(&format!("/api/matches/{}?download", table.id.as_str().unwrap()));
    assert!(download.header("content-disposition").starts_with("attachment; filename=\"lastmove-"));
    let saved = download.json();
    assert_fits("Message", &saved);
    assert_has(&saved, json!({"type": "match", "you": null, "presence": {"seats": [true, true]}}));

    let analysis = server
        .post("/api/analyse", &json!({"game": saved["game"], "moves": saved["moves"]}))
        .json();
    assert_fits("Analysis", &analysis);
    let review = json!([{"verdict": "gave_it_away"}]);
    assert_has(
        &analysis,
        json!({"turn": 1, "winner": 1, "winning_moves": [{"multiple": 1}], "review": review}),
    );
    let over =
        server.post("/api/analyse", &json!({"game": ring(3, 2), "moves": [{"start": 2}]})).json();
    assert_has(
        &over,
        json!({"position": {"ring": "0.0"}, "turn": null, "winner": 0, "winning_moves": []}),
    );
}

#[test]
fn puzzles_charts_and_deals_fit_the_schema() {
    let server = Server::start();
    for kind in ["euclid", "paint_chain"] {
        let get = |path: String| server.get(&path).json();
        let puzzle = get(format!("/api/puzzles/{kind}?difficulty=2"));
        assert_fits("Puzzle", &puzzle);
        assert_eq!(
            get(format!("/api/puzzles/{kind}?difficulty=2&seed={}", puzzle["seed"])),
            puzzle
        );
        assert_fits("Puzzle", &get(format!("/api/puzzles/{kind}/daily")));
        assert_fits("Chart", &get(format!("/api/charts/{kind}")));
        assert_fits("Deal", &get(format!("/api/deal/{kind}")));
    }
    assert!(server.get("/api/qr?text=http%3A%2F%2Flocalhost").text().contains("<svg"));
    assert!(server.get("/api/schema").json()["$defs"]["Request"].is_object());
}

#[test]
fn every_error_is_json_with_a_fitting_status() {
    let server = Server::start();
    let analyse = |body: Value| server.post("/api/analyse", &body);
    let illegal =
        analyse(json!({"game": euclid(25, 7), "moves": [{"multiple": 1}, {"multiple": 3}]}));
    assert_eq!(illegal.json()["index"], 1);
    for (response, status, code) in [
        (illegal, 400, "illegal_move"),
        (analyse(json!({"game": {"kind": "euclid"}})), 400, "bad_game"),
        (analyse(json!({"game": ring(1_001, 2)})), 400, "bad_game"),
        (analyse(json!({"game": ring(9, 2), "depth": 3})), 400, "bad_message"),
        (analyse(json!(" ".repeat(66_000))), 413, "too_large"),
        (server.request("POST", "/api/analyse", &[], b"\xff"), 400, "bad_message"),
        (server.get("/api/analyse"), 405, "method_not_allowed"),
        (server.get("/api/matches/%FF"), 404, "no_such_match"),
        (server.get("/api/matches/01890a5d-ac96-774b-bcce-b302099a8057"), 404, "no_such_match"),
        (server.get("/api/matches?status=paused"), 400, "bad_message"),
        (server.get("/api/matches?cursor=x"), 400, "bad_message"),
        (server.get("/api/matches?limit=101"), 400, "bad_message"),
        (server.get("/api/players/no%00body"), 404, "no_such_player"),
        (server.get("/api/leaderboard/chess"), 400, "bad_game"),
        (server.get("/api/puzzles/euclid?difficulty=99"), 400, "bad_message"),
        (server.get("/ws"), 400, "bad_message"),
        (server.get("/static/../Cargo.toml"), 404, "not_found"),
        (server.get("/nowhere"), 404, "not_found"),
    ] {
        assert_fits("Problem", &response.json());
        assert_eq!((response.status, response.json()["code"].as_str()), (status, Some(code)));
    }
}

#[test]
fn the_page_is_guarded_compressed_and_never_stale() {
    let server = Server::start();
    let page = server.get("/");
    assert!(
        page.header("content-security-policy")
            .starts_with("default-src 'none'; script-src 'self';")
    );
    assert_eq!(
        [page.header("x-content-type-options"), page.header("cache-control")],
        ["nosniff", "no-cache"]
    );
    assert_eq!(page.header("set-cookie"), "");
    assert_eq!(
        server.request("GET", "/", &[("if-none-match", page.header("etag"))], b"").status,
        304
    );

    let build = server.socket().ask(json!({"type": "hello"}))["build"].as_str().unwrap().to_owned();
    let script =
        page.text().split('"').find(|part| part.starts_with("static/") && part.ends_with(".js"));
    let path = format!("/{}", script.unwrap());
    let (plain, packed) =
        (server.get(&path), server.request("GET", &path, &[("accept-encoding", "br, gzip")], b""));
    assert!(plain.header("cache-control").contains("immutable"));
    assert!(plain.header("content-type").starts_with("text/javascript"));
    let mut unpacked = Vec::new();
    flate2::read::GzDecoder::new(&packed.bytes[..]).read_to_end(&mut unpacked).unwrap();
    assert_eq!(unpacked, plain.bytes);
    assert_eq!(server.get(&path.replace(&build, "000000000000")).status, 404);
}

#[test]
fn probes_and_metrics_answer() {
    let server = Server::start();
    assert_eq!((server.get("/healthz").status, server.get("/readyz").status), (200, 200));
    let mut table = Table::new(&server, marathon(), json!({}));
    table.take_one();
    table.players[0].play(&table.id, 0, json!({"multiple": 1}));
    let metrics = server.metrics();
    assert!(metrics.header("content-type").starts_with("application/openmetrics-text"));
    assert!(metrics.text().ends_with("# EOF\n"));
    for (name, value) in [
        ("sockets", 2.0),
        ("matches", 1.0),
        ("moves_total", 1.0),
        (r#"refusals_total{code="stale_ply"}"#, 1.0),
    ] {
        assert_eq!(server.metric(&format!("lastmove_{name}")), value, "{name}");
    }
    assert!(server.metric("lastmove_commit_batch_size_sum") >= 5.0);
}

#[test]
fn metrics_are_never_on_the_public_address() {
    let (database, mut by_default) = (Database::new(), lastmove());
    by_default.args(["serve", "--listen", "127.0.0.1:0", "--database", &database.location]);
    for server in [Server::exactly(by_default, database), Server::start()] {
        assert_eq!(server.get("/metrics").status, 404);
    }
}

#[test]
fn a_refused_websocket_version_is_told_the_one_that_is_spoken() {
    let headers = [
        ("connection", "upgrade"),
        ("upgrade", "websocket"),
        ("sec-websocket-key", "AAAAAAAAAAAAAAAAAAAAAA=="),
        ("sec-websocket-version", "8"),
    ];
    let refusal = Server::start().request("GET", "/ws", &headers, b"");
    assert_eq!((refusal.status, refusal.header("sec-websocket-version")), (400, "13"));
    assert_eq!(refusal.json()["code"], "bad_message");
}

#[test]
fn a_page_of_very_long_matches_ends_early() {
    let server = Server::start();
    let (mut creator, moves) = (server.guest(), vec![json!({"multiple": 1}); 1_500]);
    (0..7).for_each(|_| drop(creator.create(marathon(), json!({"moves": moves}))));
    let first = server.get("/api/matches").json();
    let rest =
        server.get(&format!("/api/matches?cursor={}", first["next"].as_str().unwrap())).json();
    assert_eq!([first, rest].map(|page| page["matches"].as_array().unwrap().len()), [5, 2]);
}
