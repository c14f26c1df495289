//! With the default limits, a whole school fits, and one greedy user spoils nothing for another.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::SeqCst;

use tokio_tungstenite::tungstenite::Message;

use crate::classes::{attempt, come_back, enrol, of_class, of_set, pupil, set_tasks};
use crate::duels::paired;
use crate::support::*;
use crate::tournaments::{about, arena};

/// An assignment of 30 tasks in a class of so many, with its last pupil.
pub fn fill_class(server: &Server, teacher: &mut Socket, pupils: usize) -> (Value, Value) {
    let class = teacher.ok(json!({"type": "open_class", "title": "Full"}))["class"].clone();
    let tasks = vec![json!({"game": euclid(25, 7)}); 30];
    let set = teacher.ok(json!({"type": "assign", "class": class, "title": "All", "tasks": tasks}));
    let last = (0..pupils).fold(Value::Null, |_, n| pupil(server, &set, &format!("P {n}")).1);
    (set, last)
}

pub fn long_analysis() -> Value {
    let moves = Value::from_iter((0..400).map(|start| json!({"start": start})));
    json!({"game": ring(1_000, 1), "moves": moves})
}

#[test]
fn a_school_of_a_thousand_behind_one_address_gets_into_an_arena() {
    rlimit::increase_nofile_limit(8_192).unwrap();
    let server = Server::start();
    let mut host = server.guest();
    let hosted = host.ok(arena());
    let (id, code) = (&hosted["tournament"], &hosted["code"]);
    // They do not read while others enter, and so answer no ping.
    let speak = |room: &mut Vec<Socket>| {
        room.iter_mut().for_each(|own| drop(own.ok(json!({"type": "ping"}))));
    };
    let mut rooms = race(0..20, |room| {
        let mut seated = Vec::new();
        for desk in 0..50 {
            if desk == 25 {
                speak(&mut seated);
            }
            let mut pupil = server.guest();
            for feed in ["lobby", "inbox"] {
                pupil.ok(json!({"type": feed, "changes": true}));
            }
            pupil.ok(json!({"type": "my_matches"}));
            if desk % 2 == 0 && room < 2 {
                pupil.refused(about("follow", &json!("000000")), "no_such_tournament");
            }
            pupil.ok(with(about("follow", code), json!({"top": 1, "changes": true})));
            pupil.ok(with(about("enter", id), json!({"name": format!("Pupil {room}-{desk}")})));
            pupil.ok(json!({"type": "leave_lobby"}));
            seated.push(pupil);
        }
        seated
    });
    race(&mut rooms, speak);
    assert_eq!(server.again(&host).ok(about("begin", id))["entrants"], 1_000);
    race(&mut rooms, |room| {
        for pupil in room {
            let leg = paired(pupil);
            pupil.ok(json!({"type": "watch", "match": leg}));
        }
    });
    assert!(!server.metrics().text().contains("rate_limited"));
}

#[test]
fn a_large_class_is_hidden_at_once_and_erased_in_slices_that_outlast_a_restart() {
    let mut server = Server::start();
    let mut teacher = server.guest();
    let (set, last) = fill_class(&server, &mut teacher, 300);
    let (mut ann, _) = pupil(&server, &set, "Ann");
    attempt(&mut ann, &set, 0);
    for _ in 1..40 {
        teacher.ok(of_class(
            "assign",
            &set,
            json!({"title": "More", "tasks": [{"lesson": "euclid"}]}),
        ));
    }
    server.database.execute(
        "WITH RECURSIVE tasks (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM tasks WHERE n < 8)
         INSERT INTO work (class, assignment, pupil, task, mark, tries)
         SELECT w.class, a.id, p.id, n, mark, tries FROM work w, assignments a, pupils p, tasks",
    );
    let mut table = Table::new(&server, marathon(), json!({}));
    teacher.ok(of_class("delete_class", &set, json!({})));
    teacher.refused(of_class("class", &set, json!({})), "no_such_class");
    ann.refused(of_set("assignment", &set, json!({})), "no_such_assignment");
    for request in [enrol(&set, "Ben"), come_back(&last)] {
        assert_eq!(server.guest().ask(request)["type"], "error");
    }
    assert_eq!(ann.ok(json!({"type": "my_classes"}))["classes"], json!([]));
    table.take_one();

    server.kill();
    let rows = |table| server.database.number(&format!("SELECT count(*) FROM {table}"));
    let left = rows("work");
    assert!(left > 0, "a move was played meanwhile");
    server.restart();
    let rows = |table| server.database.number(&format!("SELECT count(*) FROM {table}"));
    for below in (0..4).rev().map(|quarters| quarters * left / 4) {
        until("more is erased", || rows("work") <= below);
    }
    until("it is done", || rows("chores") == 0);
    assert_eq!(["pupils", "members", "assignments", "codes"].map(rows), [0; 4]);
}

#[test]
fn a_deleted_accounts_long_history_is_all_erased() {
    let server = Server::start();
    let accounts = ["Ann", "Ben"].map(|name| server.account(name));
    let terms = json!({"seat": 0});
    let Table { id, players: [mut ann, _ben], .. } = Table::between(accounts, marathon(), terms);
    ann.ok(json!({"type": "chat", "match": id, "text": "Hello"}));
    // The ids of guests stand in for those of her old matches.
    (0..250).for_each(|_| drop(server.guest()));
    server.database.execute(
        "INSERT INTO notices SELECT player, id, 0, seen_at FROM chat, players;
         INSERT INTO rating_changes SELECT player, 'euclid', id, row_number() OVER (), 1500, 0, 1510, 0
           FROM chat, players;
         INSERT INTO chat SELECT id, line, 1, player, said FROM chat, players",
    );
    ann.ok(json!({"type": "delete_account", "password": Socket::PASSWORD}));
    let rows = |of| server.database.number(&format!("SELECT count(*) FROM {of}"));
    until("it is done", || rows("chores") == 0);
    let left = [
        "chat",
        "notices WHERE match_id IN (SELECT id FROM players)",
        "rating_changes WHERE new_value <> 10",
    ];
    assert_eq!((left.map(rows), rows("rating_changes")), ([0; 3], 252));
}

#[test]
fn one_addresss_analyses_keep_no_other_waiting_behind_them_all() {
    let server = Server::with_flags(&["--trusted-proxy", "127.0.0.1"]);
    let ask = |address, body: &Value| {
        let from = [("x-forwarded-for", address)];
        server.request("POST", "/api/analyse", &from, body.to_string().as_bytes()).status
    };
    let (answered, long) = (AtomicUsize::new(0), long_analysis());
    std::thread::scope(|scope| {
        scope.spawn(|| {
            race(0..300, |_| {
                ask("127.0.1.1", &long);
                answered.fetch_add(1, SeqCst);
            })
        });
        until("they are queued", || server.metric("lastmove_connections") > 200.0);
        let before = answered.load(SeqCst);
        assert_eq!(ask("127.0.1.2", &json!({"game": euclid(25, 7)})), 200);
        let ahead = answered.load(SeqCst) - before;
        assert!(ahead < 50, "{ahead} went first");
    });
}

#[test]
fn what_guests_spend_of_an_addresss_limits_leaves_its_pupils_theirs() {
    let server = Server::start();
    let mut teacher = server.guest();
    let set = set_tasks(&mut teacher, json!({}));
    let mut pupils = Vec::from_iter((0..30).map(|n| pupil(&server, &set, &format!("P {n}"))));
    let accepted = |socket: &mut Socket, request: &Value| {
        (0..200).take_while(|_| socket.ask(request.clone())["code"] != "rate_limited").count()
    };

    // One device, as many guests as it likes.
    let (mut guesses, mut reports) = (0, 0);
    let padded = format!("{:60000}", r#"{"type":"carry_over","ref":"long"}"#);
    for _ in 0..40 {
        let mut pest = server.guest();
        guesses += accepted(&mut pest, &about("follow", &json!("000000")));
        reports += accepted(&mut pest, &json!({"type": "report", "player": teacher.id}));
        for _ in 0..5 {
            pest.raw.send(Message::text(padded.clone())).unwrap();
            pest.expect(json!({"ref": "long"}));
        }
    }
    assert!(guesses <= 120 && reports <= 310, "{guesses} guesses and {reports} reports");
    assert!(server.metric("lastmove_storage_charged_bytes_total") < 1e6, "little was stored");

    let code = teacher.ok(arena())["code"].clone();
    for (player, you) in &mut pupils {
        attempt(player, &set, 0);
        player.ok(about("follow", &code));
        player.ok(json!({"type": "report", "player": teacher.id}));
        server.guest().ok(come_back(you));
    }
    pupil(&server, &set, "Newcomer");
}
