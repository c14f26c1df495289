//! Nothing that was shown is lost.

use std::sync::atomic::{AtomicU64, Ordering::SeqCst};

use crate::support::*;

#[test]
fn every_shown_move_survives_kill_9_in_mid_play() {
    let mut server = Server::unlimited();
    let mut tables: Vec<_> = (0..8).map(|_| Table::new(&server, marathon(), json!({}))).collect();
    for _ in 0..3 {
        let made = &AtomicU64::new(0);
        std::thread::scope(|scope| {
            for Table { id, players, ply } in &mut tables {
                scope.spawn(move || {
                    let step = |ply| json!({"type": "move", "match": id, "ply": ply, "move": {"multiple": 1}});
                    while *ply < 1_900
                        && let Some(state) = players[*ply as usize % 2].try_ask(step(*ply))
                    {
                        *ply = state["ply"].as_u64().unwrap();
                        made.fetch_add(1, SeqCst);
                    }
                });
            }
            until("play is under way", || made.load(SeqCst) > 200);
            server.kill();
        });
        server.restart();
        for Table { id, players, ply } in &mut tables {
            *players = players.each_ref().map(|player| server.again(player));
            let stored = players
                .each_mut()
                .map(|player| player.about("join", id)["ply"].as_u64().unwrap())[0];
            // The move in flight may have landed unseen.
            assert!(stored == *ply || stored == *ply + 1, "shown {ply}, stored {stored}");
            *ply = stored;
        }
    }
}

#[test]
fn every_bot_whose_turn_it_was_moves_unprompted_after_a_restart() {
    let mut server = Server::unlimited();
    // Has the database refuse the bots' moves, so that all 50 are on turn at the kill.
    server.database.refuse_events("seq = 2");
    let mut player = server.guest();
    let mut create = |key: usize| {
        let terms = json!({"type": "create", "game": marathon(), "bot": "perfect", "seat": 1, "key": key.to_string()});
        // It may share a commit with a refused move, and fail with it.
        eventually("a match is made", || player.ask(terms.clone()).get("match").cloned())
    };
    let ids: Vec<_> = (0..50).map(&mut create).collect();
    assert!(
        !player.unread.iter().any(|message| message["type"] == "state"),
        "shown before it was stored"
    );
    server.kill();
    server.database.accept_events();
    assert_eq!(server.database.number("SELECT count(*) FROM events"), 50);

    server.restart();
    until("every bot has moved", || ids.iter().all(|id| server.find(id)["ply"] == 1));
    until("the matches leave memory", || server.metric("lastmove_matches") == 0.0);
}

#[test]
fn a_lone_move_is_one_commit() {
    let server = Server::start();
    let mut table = Table::new(&server, marathon(), json!({}));
    let commits = || server.metric("lastmove_commit_seconds_count");
    let before = commits();
    (0..20).for_each(|_| drop(table.take_one()));
    // The server also tidies up once as it starts, and again every 30 s.
    assert!((20.0..=22.0).contains(&(commits() - before)));
}

#[test]
#[ignore = "needs python3"]
fn closing_its_terminal_stops_the_server_cleanly_unless_it_ran_under_nohup() {
    let script = r#"
import os, pty, signal, sys, time, urllib.request
signal.alarm(30)
child, terminal = pty.fork()
if child == 0:
    os.execvp(sys.argv[1], sys.argv[1:])
open("nohup.out", "a").close()
said = b""
while b"other devices" not in said:
    time.sleep(0.02)
    if sys.argv[1] == "nohup":
        said = open("nohup.out", "rb").read()
    else:
        said += os.read(terminal, 1000)
os.close(terminal)
if sys.argv[1] == "nohup":
    os.kill(child, signal.SIGHUP)
    address = said.split(b"open ")[1].split()[0].decode()
    urllib.request.build_opener(urllib.request.ProxyHandler({})).open(address + "/readyz")
    os.kill(child, signal.SIGKILL)
print(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]))
"#;
    for (starter, ending) in [("env", "0\n"), ("nohup", "-9\n")] {
        let folder = tempfile::tempdir().unwrap();
        let mut python = std::process::Command::new("python3");
        python.args(["-c", script, starter]).arg(lastmove().get_program());
        let output =
            python.args(["--listen", "127.0.0.1:0"]).current_dir(&folder).output().unwrap();
        assert_eq!(String::from_utf8_lossy(&output.stdout), ending, "{output:?}");
    }
}

#[test]
fn a_signal_stops_the_server_cleanly() {
    for signal in ["TERM", "INT"] {
        let mut server = Server::on(Database::sqlite(), &[]);
        let mut table = Table::new(&server, marathon(), json!({}));
        table.take_one();
        server.signal(signal);
        assert_eq!(table.players.each_mut().map(Socket::closed), [Some(1012); 2]);
        assert!(server.wait().success());
        let log = std::fs::metadata(format!("{}-wal", server.database.location));
        assert_eq!(log.map_or(0, |log| log.len()), 0, "the database is one file");
        server.restart();
        assert_eq!(server.find(&table.id)["ply"], 1);
    }
}
