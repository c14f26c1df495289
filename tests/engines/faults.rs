//! Engines that break the protocol. `Running::end` checks each time that nothing is left running.

use crate::running::{Running, TAKES_ONE, bot, examine, with_engine};
use crate::support::{Server, assert_has, json, lastmove, marathon};

struct Faulty {
    script: &'static str,
    cause: &'static str,
    /// Parts of the message.
    says: &'static [&'static str],
}

const FAULTY: &[Faulty] = &[
    Faulty {
        script: "read -r line; echo my last words >&2; exit 3",
        cause: "exited",
        says: &["my last words", "crashed (exit status: 3)"],
    },
    Faulty { script: "read -r line; kill -s KILL $$", cause: "exited", says: &["SIGKILL"] },
    Faulty {
        script: "sleep 100 & read -r line; printf '{\"mul'; exit 4",
        cause: "exited",
        says: &["exit status: 4", "`{\"mul`"],
    },
    Faulty {
        script: r#"read -r line; echo '{"multiple":1}'"#,
        cause: "exited",
        says: &["exited while it was still needed", "line after line"],
    },
    Faulty {
        script: "read -r line; exec >&-; sleep 100",
        cause: "exited",
        says: &["closed its output"],
    },
    Faulty {
        script: "trap '' TERM INT HUP; sh -c 'sleep 100; :' & sleep 100",
        cause: "timeout",
        says: &["did not answer within 3s", "--timeout"],
    },
    Faulty {
        // Like most programs, sed holds back what it writes to a pipe.
        script: r#"exec sed 's/.*/{"multiple":1}/'"#,
        cause: "unflushed",
        says: &["flush each answer", r#"`{"multiple":1}`"#],
    },
    Faulty {
        script: r#"while read -r line; do printf '{"multiple":1}'; done"#,
        cause: "unflushed",
        says: &["newline", r#"`{"multiple":1}`"#],
    },
    Faulty {
        script: r#"read -r line; yes '{"multiple":1}' 2>&-"#,
        cause: "flood",
        says: &["more lines than it was asked for", r#"`{"multiple":1}`"#],
    },
    Faulty {
        script: r"read -r line; yes ab 2>&- | tr -d '\n'",
        cause: "flood",
        says: &["more than 4096 bytes", "`ababab", "ab…`"],
    },
    Faulty {
        script: r"read -r line; printf 'I \033[2J\377think\n'; sleep 100",
        cause: "not_a_move",
        says: &["it is not JSON", "`I \u{fffd}[2J\u{fffd}think`"],
    },
    Faulty {
        script: r#"read -r line; echo "{'multiple': 1}""#,
        cause: "not_a_move",
        says: &["double quotes", "`{'multiple': 1}`"],
    },
    Faulty {
        script: r#"read -r line; echo '{"multiple":1.0}'"#,
        cause: "not_a_move",
        says: &["must be whole", r#"`{"multiple":1.0}`"#],
    },
    Faulty {
        script: r#"read -r line; echo '{"multiple":0}'"#,
        cause: "illegal_move",
        says: &["at least once", r#"`{"multiple":0}`"#],
    },
    Faulty {
        script: r#"read -r line; echo '{"start":0}'"#,
        cause: "illegal_move",
        says: &["This is Euclid", r#"`{"start":0}`"#],
    },
];

impl Faulty {
    /// Only a test of the limit sets a short one.
    fn timeout(&self) -> u32 {
        if ["timeout", "unflushed"].contains(&self.cause) { 3 } else { 20 }
    }
}

#[test]
fn the_examiner_names_each_fault_and_exits_2() {
    crate::support::race(FAULTY, |faulty| {
        let arguments = format!("euclid --up-to 9 --json --timeout {}", faulty.timeout());
        let ended = examine(&arguments, faulty.script).exited(2).said(r#"echo '{"game":"#);
        let report = faulty.says.iter().fold(ended, |ended, part| ended.said(part)).json();
        assert_has(&report, json!({"verdict": "fault", "fault": {"cause": faulty.cause}}));
    });
}

#[test]
fn the_bridge_names_each_fault_and_resigns() {
    let server = Server::start();
    crate::support::race(FAULTY, |faulty| {
        let mut person = server.guest();
        let id = person.create(marathon(), json!({"seat": 0}))["match"].clone();
        let flags = format!("--join {} --timeout {}", id.as_str().unwrap(), faulty.timeout());
        let bridge = bot(&server, &flags, faulty.script);
        person.expect(json!({"status": "playing"}));
        person.play(&id, 0, json!({"multiple": 1}));
        person.expect(json!({"result": {"winner": 0, "reason": "resigned"}}));
        let ended = bridge.end().exited(2).printed("(resigned)\nScore: 0 won, 1 lost\n");
        faulty.says.iter().fold(ended, |ended, part| ended.said(part));
    });
}

#[test]
fn a_missing_engine_is_named_and_takes_no_seat() {
    let server = Server::start();
    let not_a_program = concat!(env!("CARGO_MANIFEST_DIR"), "/LICENSE");
    for command in ["examine euclid --up-to 5".into(), format!("bot --server {}", server.url(""))] {
        for (program, advice) in [("no-such-engine", "./name"), (not_a_program, "executable")] {
            Running::start(lastmove().args(command.split(' ')).args(["--", program]))
                .end()
                .exited(2)
                .said(&format!("cannot start the engine {program:?}"))
                .said(advice);
        }
    }
    assert_eq!(server.database.number("SELECT count(*) FROM matches"), 0);
}

#[test]
fn an_engine_that_dies_in_the_lobby_has_its_match_withdrawn() {
    let server = Server::start();
    let bridge = bot(&server, "--forever", "exit 1");
    let id = bridge.match_id(1);
    bridge.end().exited(2).said("crashed").printed("Score: 0 won, 0 lost, 1 aborted");
    assert_eq!(server.find(&id)["result"]["reason"], "aborted");
}

#[test]
fn a_late_second_line_is_a_fault_and_not_a_wrong_move() {
    let script = r#"read -r a; echo '{"multiple":1}'; read -r a; echo '{"multiple":1}'; read -r a; echo '{"multiple":2}'"#;
    examine("euclid --up-to 9", script).exited(2).said("more lines").said(r#"`{"multiple":2}`"#);
}

#[test]
fn helpers_of_a_sound_engine_are_ended_too() {
    examine("euclid --up-to 1", &format!("sleep 100 & {TAKES_ONE}")).exited(0);
}

const STUBBORN: &str =
    "trap '' TERM INT HUP; sh -c 'sleep 100; :' & read -r a; echo asked >&2; wait";

#[test]
fn no_signal_leaves_an_engine_or_its_children_behind() {
    let server = Server::start();
    crate::support::race([("INT", 130), ("TERM", 143), ("KILL", -9)], |(signal, status)| {
        let examiner =
            Running::start(&mut with_engine("examine euclid --up-to 5 --timeout 90", STUBBORN));
        let bridge = bot(&server, "--against easy --seat 0 --timeout 90", STUBBORN);
        let id = bridge.match_id(1);
        for running in [examiner, bridge] {
            running.await_message("asked");
            running.signal(signal);
            running.end().exited(status);
        }
        let resigned = json!({"winner": 1, "reason": "resigned"});
        assert_eq!(
            server.find(&id)["result"],
            if signal == "KILL" { json!(null) } else { resigned }
        );
    });
}
