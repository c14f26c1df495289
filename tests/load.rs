//! `lastmove load`, against a real server and against a go-between that lies.

mod support;

use std::io::{BufRead, BufReader};
use std::net::{SocketAddr, TcpListener};
use std::process::{Child, Stdio};

use futures_util::{SinkExt, StreamExt};
use support::*;
use tokio_tungstenite::tungstenite::Message;

fn start(address: SocketAddr, flags: &str) -> Child {
    let mut command = lastmove();
    command.args(["load", "--server", &format!("http://{address}")]).args(flags.split(' '));
    command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
}

struct Ran {
    code: Option<i32>,
    out: String,
    err: String,
}

fn finish(generator: Child) -> Ran {
    let output = generator.wait_with_output().unwrap();
    let [out, err] = [output.stdout, output.stderr].map(|text| String::from_utf8(text).unwrap());
    Ran { code: output.status.code(), out, err }
}

impl Ran {
    #[track_caller]
    fn report(&self, code: i32) -> Value {
        assert_eq!(self.code, Some(code), "{}{}", self.out, self.err);
        serde_json::from_str(&self.out).unwrap()
    }
}

/// Interrupts a long run once the server has seen enough, so that no test depends on speed.
fn run_until(server: &Server, flags: &str, enough: impl Fn() -> bool) -> Ran {
    let generator = start(server.address, &format!("{flags} --ramp-up 0 --duration 120"));
    until("the load has had its effect", enough);
    let interrupt = format!("kill -INT {}", generator.id());
    assert!(std::process::Command::new("sh").args(["-c", &interrupt]).status().unwrap().success());
    finish(generator)
}

#[test]
fn tables_play_match_after_match_and_leave_none_open() {
    let server = Server::unlimited();
    let flags = "--players 4 --bots 2 --spectators 5 --pace 10 --clock 60+1 --public --json";
    let report = run_until(&server, flags, || server.metric("lastmove_moves_total") > 500.0);
    let report = report.report(0);
    assert_has(&report, json!({"sockets": 11, "wrong_state": null, "stalled": 0}));
    assert_eq!(report["refusals"], json!({}));
    assert!(report["matches_finished"].as_u64().unwrap() > 4, "{report}");
    let moves = report["moves"].as_f64().unwrap();
    assert!(moves > 0.0 && moves <= server.metric("lastmove_moves_total"), "{report}");
    for path in ["opponent", "spectator", "bot", "generator"] {
        let figures = ["p50", "p90", "p99", "p99_9", "max"]
            .map(|name| report["latency_ms"][path][name].as_f64().unwrap());
        assert!(figures[0] > 0.0 && figures.is_sorted(), "{report}");
    }

    assert_eq!(server.database.number("SELECT count(*) FROM players"), 6);
    assert_eq!(server.database.number("SELECT count(*) FROM matches WHERE status < 2"), 0);
    let page = server.get("/api/matches?status=finished&limit=100").json();
    for kind in ["paint_chain", "euclid"] {
        let timed = json!({"game": {"kind": kind}, "time_control": clock(60_000, 1_000)});
        assert!(page["matches"].as_array().unwrap().iter().any(|one| has(one, &timed)), "{kind}");
    }
}

#[test]
fn a_run_stops_by_itself_and_its_matches_are_private() {
    let server = Server::unlimited();
    let flags = "--players 2 --game euclid --pace 0 --ramp-up 1 --duration 1";
    let ran = finish(start(server.address, flags));
    assert_eq!(ran.code, Some(0), "{}", ran.err);
    assert!(ran.out.starts_with("Sockets    2\nMoves  ") && ran.out.contains("all right"));
    assert!(server.database.number("SELECT count(*) FROM matches") > 0);
    assert_eq!(server.get("/api/matches").json()["matches"], json!([]));
}

#[test]
fn churn_abandons_every_stage_and_the_server_lets_go() {
    let server = Server::unlimited();
    let finished = || server.database.number("SELECT count(*) FROM matches WHERE status = 2");
    let report = run_until(&server, "--players 0 --churn 30 --json", || finished() >= 10).report(0);
    assert_eq!(report["abandoned"].as_object().unwrap().len(), 11, "{report}");
    assert_eq!(report["refusals"], json!({}));
    until("the sockets are gone", || server.metric("lastmove_sockets") == 0.0);
    // Timed matches stay until their clocks end them.
    server.database.pass_time(60_000);
    until("the matches are unloaded", || server.metric("lastmove_matches") == 0.0);
}

#[test]
fn an_arena_of_sixty_behind_one_address_meets_no_limit() {
    let server = Server::start();
    let is_busy = || server.database.number("SELECT count(*) FROM duels") >= 60;
    let report = run_until(&server, "--entrants 60 --pace 300 --json", is_busy).report(0);
    assert_has(&report, json!({"sockets": 61, "wrong_state": null, "stalled": 0}));
    assert_eq!(report["refusals"], json!({}));
    assert!(report["latency_ms"]["pairing"]["count"].as_u64() >= Some(120), "{report}");
    assert!(report["follower_bytes_per_second"].as_u64() > Some(0), "{report}");
    assert_eq!(server.database.number("SELECT count(*) FROM codes"), 0, "it is called off");
}

#[test]
fn meeting_a_limit_names_the_flag_that_lifts_it() {
    let server = Server::start();
    let is_refused = |_| server.socket().ask(json!({"type": "hello"}))["type"] == "error";
    assert!((0..3_000).any(is_refused), "the address has used up its guests");
    let refused = || server.metric("lastmove_refusals_total{code=\"rate_limited\"}") >= 11.0;
    let ran = run_until(&server, "--players 20 --pace 60000 --json", refused);
    assert!(ran.report(0)["refusals"]["rate_limited"].as_u64().unwrap() >= 5);
    assert!(ran.err.contains("--no-rate-limits"), "{}", ran.err);
}

/// A generator that has begun to measure.
fn measuring(server: &Server, duration: u32) -> Child {
    let flags = format!("--players 2 --pace 0 --ramp-up 0 --duration {duration} --json");
    let mut generator = start(server.address, &flags);
    let mut notes = BufReader::new(generator.stderr.as_mut().unwrap()).lines();
    assert!(notes.any(|line| line.unwrap().starts_with("Measuring")));
    generator
}

#[test]
fn a_server_that_hangs_does_not_hang_the_run() {
    let server = Server::unlimited();
    let generator = measuring(&server, 5);
    server.signal("STOP");
    assert!(finish(generator).report(1)["stalled"].as_u64().unwrap() > 0);
}

#[test]
fn a_server_that_dies_ends_the_run() {
    let mut server = Server::unlimited();
    let generator = measuring(&server, 120);
    server.kill();
    let report = finish(generator).report(1);
    let dropped = report["dropped"].as_object().unwrap().values().flat_map(Value::as_u64);
    assert_eq!((dropped.sum::<u64>(), &report["sockets"]), (2, &json!(0)));
    assert!(report["seconds"].as_f64().unwrap() < 120.0);
}

#[test]
fn bad_settings_are_refused_with_the_reason() {
    let not_a_server = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = not_a_server.local_addr().unwrap();
    std::thread::spawn(move || drop(not_a_server.accept()));
    for (flags, reason) in [
        ("--players 3", "pairs"),
        ("--players 0", "give some --players"),
        ("--players 0 --spectators 1", "spectators need"),
        ("--clock soon", "whole seconds"),
        ("--game chess", "paint-chain or euclid"),
        ("--duration 0", "--duration"),
        ("--players 2", "cannot reach"),
    ] {
        let ran = finish(start(address, flags));
        assert!(ran.code != Some(0) && ran.err.contains(reason), "{flags}: {}", ran.err);
    }
}

/// Changes a `state` on its way to a spectator. A null one is not delivered.
type Lie = fn(&mut Value);

async fn relay(client: tokio::net::TcpStream, server: SocketAddr, lie: Lie) -> Option<()> {
    let mut client = tokio_tungstenite::accept_async(client).await.ok()?;
    let (mut server, _) =
        tokio_tungstenite::connect_async(format!("ws://{server}/ws")).await.ok()?;
    let mut is_spectator = true;
    loop {
        tokio::select! {
            frame = client.next() => server.send(frame?.ok()?).await.ok()?,
            frame = server.next() => {
                let Message::Text(text) = frame?.ok()? else { continue };
                let mut message: Value = serde_json::from_str(&text).unwrap();
                is_spectator &= message["type"] != "welcome";
                if is_spectator && message["type"] == "state" {
                    lie(&mut message);
                }
                if !message.is_null() {
                    client.send(Message::text(message.to_string())).await.ok()?;
                }
            }
        }
    }
}

fn run_through(server: &Server, lie: Lie, duration: u32) -> Ran {
    let runtime = tokio::runtime::Runtime::new().unwrap();
    let listener = runtime.block_on(tokio::net::TcpListener::bind("127.0.0.1:0")).unwrap();
    let (address, server) = (listener.local_addr().unwrap(), server.address);
    runtime.spawn(async move {
        while let Ok((client, _)) = listener.accept().await {
            tokio::spawn(relay(client, server, lie));
        }
    });
    let table = "--players 2 --spectators 1 --game euclid --pace 20 --ramp-up 0";
    finish(start(address, &format!("{table} --duration {duration} --json")))
}

fn replace_if(holds: bool, value: &mut Value, with: Value) {
    if holds {
        *value = with;
    }
}

#[test]
fn every_kind_of_lie_is_caught() {
    let server = Server::unlimited();
    run_through(&server, |state| state["a_later_field"] = json!([1]), 1).report(0);

    let lies: [(Lie, &str); 10] = [
        (|state| state["position"]["piles"][0] = json!(999), "the position should be"),
        (|state| state["turn"] = json!(0), "the turn is wrong"),
        (|state| state["seq"] = json!(0), "seq went down"),
        (|state| replace_if(state["ply"] == 3, &mut state["ply"], json!(1)), "ply went down"),
        (|state| replace_if(state["ply"] == 2, state, Value::Null), "a move was missed"),
        (|state| state["move"] = json!({"multiple": 77}), "nobody made the move"),
        (|state| state["match"] = json!("elsewhere"), "another match"),
        (|state| state["result"] = Value::Null, "the status and the result disagree"),
        (|state| state["status"] = json!(7), "unreadable"),
        (
            |state| {
                if let Some(winner) = state["result"]["winner"].as_u64() {
                    state["result"]["winner"] = json!(1 - winner);
                }
            },
            "the result is wrong",
        ),
    ];
    for (lie, fault) in lies {
        let ran = run_through(&server, lie, 60);
        assert!(ran.report(1)["wrong_state"].as_str().unwrap().contains(fault), "{}", ran.out);
        assert!(ran.err.contains(fault), "{}", ran.err);
    }
}
