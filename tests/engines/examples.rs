//! The programs in `examples/`.

use std::path::Path;
use std::process::Command;

use crate::running::{Running, bot, examine};
use crate::support::{Server, Socket, Table, euclid, json};

const ENGINE: &str = "exec python3 examples/engine.py";

#[test]
#[ignore = "needs Python"]
fn the_python_engine_is_perfect_and_beats_the_perfect_bot() {
    examine("euclid --up-to 60", ENGINE).exited(0);
    examine("euclid --up-to 1000000000000000 --sample 2000", ENGINE).exited(0);
    examine("paint-chain --up-to 17", ENGINE).exited(0);
    examine("paint-chain --up-to 1000 --sample 200 --seed 1", ENGINE).exited(0);
    let server = Server::start();
    for game in ["euclid", "paint-chain"] {
        let flags = format!("--game {game} --matches 5");
        bot(&server, &format!("{flags} --against perfect"), ENGINE).end().printed("5 won, 0 lost");
    }
    for lost in ["--game euclid --start 24,15", "--start 12,2"] {
        let flags = format!("{lost} --seat 0 --against perfect");
        bot(&server, &flags, ENGINE).end().exited(0).printed("Lost to Perfect bot (last move)");
    }
}

#[test]
#[ignore = "needs Python"]
fn a_sample_catches_floating_point_and_a_missing_flush() {
    let engine = std::fs::read_to_string("examples/engine.py").unwrap();
    let flawed = |sound: &str, flaw: &str| {
        assert!(engine.contains(sound));
        let source = engine.replace(sound, flaw);
        format!("unset PYTHONUNBUFFERED; exec python3 -c {}", shlex::try_quote(&source).unwrap())
    };
    let rounding =
        flawed("small * (small - rest) > rest * rest", "small / rest > (1 + 5**0.5) / 2");
    examine("euclid --up-to 60", &rounding).exited(0);
    examine("euclid --up-to 1000000000000000 --sample 1000", &rounding).exited(1);
    let buffered = flawed(", flush=True", "");
    examine("euclid --up-to 5 --timeout 5", &buffered).exited(2).said("flush=True) in Python");
}

#[test]
#[ignore = "needs Python with websockets"]
fn the_python_client_beats_hard_and_reports_a_refusal() {
    let server = Server::start();
    let client = |game| {
        let arguments =
            ["examples/client.py", &format!("ws://{}/ws", server.address), "--game", game];
        Running::start(Command::new("python3").args(arguments)).end()
    };
    client("paint_chain").exited(0).printed("Won (last_move)");
    client("euclid").exited(0).printed("Won (last_move)");
    client("chess").exited(1).said("bad_game");
}

#[test]
#[ignore = "needs Node"]
fn the_spectator_follows_a_named_match_or_one_from_the_lobby() {
    let server = Server::start();
    let players = ["Ada", "Bo"].map(|name| server.socket().hello(json!({"name": name})));
    let mut table = Table::between(players, euclid(3, 2), json!({"seat": 0}));
    let watch = |id: Option<&str>| {
        let mut node = Command::new("node");
        node.args(["--experimental-websocket", "examples/spectator.js"]);
        Running::start(node.arg(format!("ws://{}/ws", server.address)).args(id))
    };
    let spectators = [watch(table.id.as_str()), watch(None)];
    spectators.iter().for_each(|spectator| drop(spectator.line_after("0: ")));
    table.take_one();
    table.play(json!({"multiple": 2}));
    for spectator in spectators {
        let shown = "Ada v Bo\n0: 3 and 2\n1: 1 and 2\n2: 1 and 0\nBo won (last_move)\n";
        assert_eq!(spectator.end().exited(0).out, shown);
    }
    watch(Some("nonsense")).end().exited(1).said("no match with that id");
}

#[test]
#[ignore = "needs `cargo build --example embed`"]
fn the_embedded_server_serves_a_match_and_keeps_it() {
    let database = crate::support::Database::sqlite();
    let program = Path::new(env!("CARGO_BIN_EXE_lastmove")).with_file_name("examples/embed");
    let club = Running::start(Command::new(program).arg(&database.location));
    let address = club.line_after("The club is open at http://").parse().unwrap();
    let players = [(); 2].map(|()| Socket::connect(address).hello(json!({})));
    let mut table = Table::between(players, euclid(1, 1), json!({}));
    table.take_one();
    let id = table.id.clone();
    drop(table);
    club.signal("INT");
    club.end().exited(0).printed("The club is closed");
    assert_eq!(Server::on(database, &[]).find(&id)["result"]["reason"], "last_move");
}
