//! HTTP requests.

use std::collections::BTreeSet;
use std::io::{Read, Write};
use std::net::{Shutdown, TcpStream};
use std::time::Duration;

use percent_encoding::{NON_ALPHANUMERIC, percent_encode};

use super::{Mangler, for_each_seed};
use crate::support::*;

/// Each route, with `<…>` round the parts that vary, and what a success must fit.
const ROUTES: &[(&str, Option<&str>)] = &[
    ("/api/matches?status=<playing>&limit=<5>&cursor=<MATCH>", Some("MatchPage")),
    ("/api/matches?order=<ended>&started=<true>&cursor=<9>.<MATCH>", Some("MatchPage")),
    ("/api/matches?<player>=<PLAYER>", Some("MatchPage")),
    ("/api/matches?<limit>=<100>", Some("MatchPage")),
    ("/api/matches/<MATCH>?<download>", Some("Message")),
    ("/api/duels/<DUEL>", Some("DuelView")),
    ("/api/tournaments?status=<waiting>&cursor=<MATCH>", Some("TournamentPage")),
    ("/api/tournaments/<ARENA>?cursor=<100>", Some("Message")),
    ("/api/tournaments/<ARENA>/duels?player=<PLAYER>", Some("DuelPage")),
    ("/api/tournaments/<ARENA>/standings.csv?lang=<zh>", None),
    ("/m/<MATCH>?lang=<zh>", None),
    ("/t/<ARENA>?<lang>=zh", None),
    ("/p/<euclid>/<3>/<7>", None),
    ("/manifest.json", None),
    ("/api/players/<PLAYER>", Some("Profile")),
    ("/api/leaderboard/<euclid>", Some("Leaderboard")),
    ("/api/analyse", Some("Analysis")),
    ("/api/deal/<paint_chain>", Some("Deal")),
    ("/api/deal/<paint_chain>?difficulty=<3>", Some("Deal")),
    ("/api/puzzles/<euclid>?difficulty=<3>&seed=<7>", Some("Puzzle")),
    ("/api/puzzles/<paint_chain>/daily", Some("Puzzle")),
    ("/api/lessons/<paint_chain>", Some("Lesson")),
    ("/api/charts/<euclid>", Some("Chart")),
    ("/api/problems", Some("ExerciseList")),
    ("/api/problems/<hdu3980>/input.txt", None),
    ("/api/problems/<poj2348>/check", Some("CheckedOutput")),
    ("/api/site", Some("SiteDetails")),
    ("/api/qr?text=<hello>", None),
    ("/api/schema", None),
    ("/static/<BUILD>/<protocol.schema.json>", None),
    ("/?<a>", None),
    ("/healthz", None),
    ("/readyz", None),
    ("/metrics", None),
    ("/ws", None),
    ("/<nothing>/<here>", None),
];
const HEADERS: &[(&str, &str)] = &[
    ("accept-encoding", "br, gzip;q=0.5"),
    ("if-none-match", "W/\"1\""),
    ("x-forwarded-for", "127.0.0.7:80, [::1]"),
    ("content-type", "application/json"),
    ("sec-websocket-version", "13"),
    ("range", "bytes=5-1"),
];

fn fill(mangler: &mut Mangler, route: &str) -> String {
    let parts = route.split(['<', '>']).enumerate().map(|(index, part)| {
        if index % 2 == 0 || mangler.one_in(2) {
            return part.to_owned();
        }
        let odd = if mangler.one_in(6) { mangler.bytes(8) } else { mangler.word(part).into() };
        percent_encode(&odd, NON_ALPHANUMERIC).to_string()
    });
    parts.collect()
}

fn game_to_analyse(mangler: &mut Mangler) -> Vec<u8> {
    let mut body = mangler.pick(&[
        json!({"game": euclid(25, 7), "moves": [{"multiple": 2}, {"multiple": 1}]}),
        json!({"game": ring(23, 2), "moves": [{"start": 22}, {"start": 7}]}),
    ]);
    (0..mangler.pick(&[0, 1, 1, 2])).for_each(|_| mangler.value(&mut body));
    let mut bytes = body.to_string().into_bytes();
    if mangler.one_in(5) {
        mangler.encoded(&mut bytes);
    }
    bytes
}

fn header(mangler: &mut Mangler) -> (&'static str, String) {
    let (name, value) = mangler.pick(HEADERS);
    let mut value = value.into();
    mangler.encoded(&mut value);
    (name, value.into_iter().filter(u8::is_ascii_graphic).map(char::from).collect())
}

#[test]
fn every_route_answers_or_refuses_in_json() {
    let mut served = BTreeSet::new();
    for_each_seed(48, |server, mangler| {
        let mut socket = server.socket();
        let welcome = socket.ok(json!({"type": "hello"}));
        let made = socket.create(marathon(), json!({"bot": "easy", "seat": 0}));
        let [id, player, build] = [&made["match"], &welcome["player"]["id"], &welcome["build"]]
            .map(|text| text.as_str().unwrap());
        mangler.known.extend([id, player].map(String::from));
        let duel = socket.ok(crate::duels::duel("create"))["match"].clone();
        let arena = socket.ok(crate::tournaments::arena())["tournament"].clone();
        let [duel, arena] = [&duel, &arena].map(|text| text.as_str().unwrap());

        let analyses = [("/api/analyse", Some("Analysis")); 5];
        for &(route, shape) in ROUTES.iter().chain(&analyses) {
            let real = route.replace("MATCH", id).replace("PLAYER", player).replace("BUILD", build);
            let real = real.replace("DUEL", duel).replace("ARENA", arena);
            let (path, (name, value)) = (fill(mangler, &real), header(mangler));
            let (method, body) = match route {
                _ if mangler.one_in(10) => (mangler.pick(&["POST", "DELETE", "OPTIONS"]), vec![]),
                "/api/analyse" => ("POST", game_to_analyse(mangler)),
                _ if route.ends_with("check") => {
                    let output = mangler.word("Stan wins\nOllie wins\n");
                    ("POST", json!({"output": output}).to_string().into())
                }
                _ => ("GET", vec![]),
            };
            let response = server.request(method, &path, &[(name, &value)], &body);
            if response.status == 200 {
                served.insert(route);
                shape.inspect(|shape| assert_fits(shape, &response.json()));
            } else {
                let request = format!("{method} {path} {}", String::from_utf8_lossy(&body));
                assert!((400..500).contains(&response.status), "{request}: {}", response.text());
                if response.text().starts_with("<!doctype html>") {
                    // A link is for people, whom the page tells what is wrong.
                    assert!(["/m/", "/t/", "/p/"].contains(&&path[..3]), "{request}");
                    continue;
                }
                assert_eq!(response.header("content-type"), "application/json", "{request}");
                assert_fits("Problem", &response.json());
            }
        }
    });
    let never: Vec<_> = ROUTES.iter().map(|row| row.0).filter(|r| !served.contains(r)).collect();
    assert_eq!(
        never,
        ["/metrics", "/ws", "/<nothing>/<here>"],
        "each real route must sometimes succeed"
    );
}

/// All that the server says to these bytes, before it closes the connection.
fn exchange(server: &Server, bytes: &[u8]) -> Vec<u8> {
    let mut stream = TcpStream::connect(server.address).unwrap();
    stream.write_all(bytes).unwrap();
    // Hanging up cancels a request, so a whole one gets a moment to be answered.
    stream.set_read_timeout(Some(Duration::from_millis(40))).unwrap();
    let _ = (stream.peek(&mut [0]), stream.shutdown(Shutdown::Write));
    stream.set_read_timeout(Some(DEADLINE)).unwrap();
    let mut answer = Vec::new();
    if let Err(cause) = stream.read_to_end(&mut answer) {
        assert_eq!(cause.kind(), std::io::ErrorKind::ConnectionReset);
    }
    answer
}

#[test]
fn broken_http_harms_only_its_own_connection() {
    let body = json!({"game": euclid(25, 7)}).to_string();
    let (post, length) = ("POST /api/analyse HTTP/1.1\r\nHost: a\r\n", body.len());
    let requests = [
        format!("{post}Content-Length: {length}\r\n\r\n{body}"),
        format!("{post}Transfer-Encoding: chunked\r\n\r\n{length:x}\r\n{body}\r\n0\r\n\r\n"),
        "GET /api/matches?limit=1 HTTP/1.1\r\nHost: a\r\nX-Forwarded-For: ::1\r\n\r\n".into(),
        "GET /ws HTTP/1.1\r\nHost: a\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n\
         Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n"
            .into(),
    ];
    let mut statuses = BTreeSet::new();
    for_each_seed(20, |server, mangler| {
        for request in requests.iter().cycle().take(16) {
            let mut request = request.clone().into_bytes();
            mangler.encoded(&mut request);
            // A connection that is past saving gets no answer.
            if let Some(status) = exchange(server, &request).get(9..12) {
                let status: u16 = str::from_utf8(status).unwrap().parse().unwrap();
                assert!(status < 500, "{status} for {}", String::from_utf8_lossy(&request));
                statuses.insert(status);
            }
        }
    });
    assert!(statuses.contains(&400), "{statuses:?}");
}
