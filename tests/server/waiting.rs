//! A player is charged only for time in which they could have moved.

use super::clocks::{remaining, running};
use crate::support::*;

/// Long enough to be sure that the node has read the time again.
fn pass_time(server: &Server, id: &Value, ms: u64) {
    let left = || {
        let view = server.find(id);
        view["clock"]["waiting_ms"].as_u64().unwrap_or(0) + remaining(&view, 0)
    };
    let before = left();
    server.database.pass_time(ms);
    until("the server notices", || left() + ms <= before + 1);
}

/// A running match whose players a node on PostgreSQL has had time to record as present.
fn attended(server: &Server, initial_ms: u64) -> Table {
    let table = running(server, initial_ms, 0);
    let both = "SELECT count(*) FROM presence WHERE body LIKE '%[true,true]%'";
    until("they are on record", || {
        !server.database.is_postgres() || server.database.number(both) == 1
    });
    table
}

fn await_wait(server: &Server, id: &Value) -> Value {
    // In a cluster it is whoever looks first that finds the node dead.
    let mut spectator = server.socket();
    eventually("the clock waits", || {
        Some(spectator.about("watch", id)).filter(|view| view["clock"]["waiting_ms"].is_u64())
    })
}

#[test]
fn after_a_crash_or_a_stop_each_clock_waits_for_its_player() {
    for signal in ["KILL", "TERM"] {
        let mut server = Server::start();
        let table = attended(&server, 60_000);
        server.signal(signal);
        server.wait();
        server.restart();
        let held = await_wait(&server, &table.id);
        assert_eq!(held["clock"]["running"], Value::Null);
        pass_time(&server, &table.id, 4_000);
        assert_eq!(remaining(&server.find(&table.id), 0), remaining(&held, 0));

        // The move comes first, as from a page that had it waiting.
        let moved = server.again(&table.players[0]).play(&table.id, 2, json!({"multiple": 1}));
        assert_has(
            &moved,
            json!({"clock": {"running": null, "remaining_ms": [remaining(&held, 0), 60_000]}}),
        );
        let back = server.again(&table.players[1]).about("join", &table.id);
        assert_eq!((&back["clock"]["running"], back["clock"].get("waiting_ms")), (&json!(1), None));
    }
}

#[test]
fn a_wait_runs_out_and_the_followers_are_told() {
    let mut server = Server::start();
    let table = attended(&server, 600_000);
    server.restart();
    let held = await_wait(&server, &table.id);
    let mut opponent = server.again(&table.players[1]);
    opponent.about("join", &table.id);
    server.database.pass_time(20_000);
    let resumed = opponent.expect(json!({"type": "match", "clock": {"running": 0}}));
    assert!(remaining(&resumed, 0) <= remaining(&held, 0) - 5_000, "{resumed}");
    server.database.pass_time(300_000);
    opponent.expect(json!({"result": {"winner": 1, "reason": "abandoned"}}));
}

#[test]
fn cutting_ones_own_link_gains_no_time() {
    let server = Server::start();
    let Table { id, players: [first, mut second], .. } = running(&server, 600_000, 0);
    let token = first.token.clone();
    drop(first);
    second.expect(json!({"type": "presence", "seats": [false, true]}));
    pass_time(&server, &id, 10_000);
    let moved = server.socket().hello(json!({"token": token})).play(&id, 2, json!({"multiple": 1}));
    assert!(remaining(&moved, 0) <= 590_000, "{moved}");
}

#[test]
fn an_absent_host_is_waited_for_and_the_guest_need_not_wait() {
    for host_returns in [true, false] {
        let server = Server::start();
        let (mut host, mut guest) = (server.guest(), server.guest());
        let terms = json!({"seat": 0, "clock": clock(600_000, 5_000)});
        let id = host.create(marathon(), terms)["match"].clone();
        host.about("unwatch", &id);
        guest.about("join", &id);
        let waiting = guest.expect(json!({"type": "match", "status": "playing"}));
        assert!(waiting["countdown"]["in_ms"].as_u64().unwrap() > 300_000, "{waiting}");
        pass_time(&server, &id, 200_000);
        if host_returns {
            let left = host.about("join", &id)["countdown"]["in_ms"].as_u64().unwrap();
            assert!((10_000..=30_000).contains(&left), "{left}");
            assert_eq!(guest.about("abort", &id)["code"], "already_started");
            assert_eq!(host.play(&id, 0, json!({"multiple": 1}))["ply"], 1);
        } else {
            assert_eq!(
                guest.about("abort", &id)["result"],
                json!({"winner": null, "reason": "aborted"})
            );
            assert_eq!((host.inbox(), guest.inbox()), (json!([["ended", id]]), json!([])));
        }
    }
}

#[test]
fn a_ping_and_a_move_do_not_wait_behind_a_sign_in() {
    let server = Server::start();
    server.account("Ann");
    let Table { id, players: [mut player, _other], .. } =
        Table::new(&server, marathon(), json!({}));
    let requests = [
        json!({"type": "sign_in", "name": "Ann", "password": Socket::PASSWORD}),
        json!({"type": "chat_history", "match": id}),
        json!({"type": "rename", "name": "Ben"}),
        json!({"type": "move", "match": id, "ply": 7, "move": {"multiple": 1}}),
        json!({"type": "ping"}),
    ];
    // The sign-in cannot finish while its account's row is held.
    let holding = server.database.hold("UPDATE players SET seen_at = 1 WHERE account IS NOT NULL");
    for (n, request) in requests.into_iter().enumerate() {
        player.send(&with(request, json!({"ref": n})));
    }
    player.expect(json!({"type": "pong"}));
    // A refusal shows that the move was heard, and needs no commit.
    player.expect(json!({"code": "stale_ply", "ref": 3}));
    assert!(player.unread.iter().all(|early| early["ref"] != 0 && early["ref"] != 2));
    drop(holding);
    player.expect(json!({"type": "welcome", "ref": 2}));
    assert!(player.unread.iter().any(|earlier| earlier["type"] == "signed_in"));
}

#[test]
fn requests_sent_just_before_hanging_up_are_still_done() {
    let server = Server::start();
    server.account("Ann");
    let Table { id, players: [mut player, mut other], .. } =
        Table::new(&server, marathon(), json!({}));
    player.send(&json!({"type": "sign_in", "name": "Ann", "password": Socket::PASSWORD}));
    player.send(&json!({"type": "resign", "match": id}));
    player.raw.close(None).unwrap();
    other.expect(json!({"type": "state", "result": {"reason": "resigned"}}));
}

#[test]
fn a_slow_commit_is_charged_to_nobody() {
    const SLOW: u64 = 1_200;
    let server = Server::start();
    let mut tables = [(); 2].map(|()| running(&server, 600_000, 0));
    let began = std::time::Instant::now();
    let before = tables.each_ref().map(|table| remaining(&server.find(&table.id), 0));
    // It takes each match's next place in the log, and is never committed.
    let holding = server.database.hold(
        "INSERT INTO events SELECT match_id, seq + 1, body FROM events WHERE true
         ON CONFLICT DO NOTHING",
    );
    for Table { id, players, .. } in &mut tables {
        players[0].send(&json!({"type": "move", "match": id, "ply": 2, "move": {"multiple": 1}}));
    }
    std::thread::sleep(std::time::Duration::from_millis(SLOW));
    drop(holding);
    for (Table { id, players, .. }, before) in tables.iter_mut().zip(before) {
        players[1].expect(json!({"match": id, "ply": 3}));
        let state = players[1].play(id, 3, json!({"multiple": 1}));
        let charged = before.saturating_sub(remaining(&state, 0)) + 600_000 - remaining(&state, 1);
        let could_move = began.elapsed().as_millis() as u64 - SLOW;
        assert!(charged <= could_move + 300, "{charged} ms of {could_move}");
    }
}

#[test]
fn a_server_that_starts_unable_to_store_shows_the_match_and_waits_once_it_can() {
    let mut server = Server::start();
    let table = attended(&server, 60_000);
    server.kill();
    server.database.execute("UPDATE service SET advanced_at = advanced_at - 60000");
    server.database.execute(match server.database.is_postgres() {
        true => "ALTER TABLE service ADD CONSTRAINT held CHECK (false) NOT VALID",
        false => {
            "CREATE TRIGGER held BEFORE UPDATE ON service BEGIN SELECT raise(ABORT, 'held'); END"
        }
    });
    server.restart();
    assert_eq!((server.get("/readyz").status, &server.find(&table.id)["ply"]), (503, &json!(2)));
    server.database.execute(match server.database.is_postgres() {
        true => "ALTER TABLE service DROP CONSTRAINT held",
        false => "DROP TRIGGER held",
    });
    await_wait(&server, &table.id);
}

#[test]
fn a_crash_in_the_last_second_does_not_lose_on_time() {
    let mut server = Server::start();
    let table = attended(&server, 600_000);
    let left = remaining(&server.find(&table.id), 0);
    server.kill();
    // As if it had crashed with 1.2 s left, and been down for an hour.
    server.database.pass_time(left - 1_200);
    if server.database.is_postgres() {
        let sql = "UPDATE nodes SET renewed_at = renewed_at - 3600000,
                                    renewed_service = (SELECT elapsed FROM service)";
        server.database.execute(sql);
    }
    server.restart();
    server.again(&table.players[1]).about("join", &table.id);
    std::thread::sleep(std::time::Duration::from_millis(1_500));
    assert_eq!(
        server.again(&table.players[0]).play(&table.id, 2, json!({"multiple": 1}))["ply"],
        3
    );
}
