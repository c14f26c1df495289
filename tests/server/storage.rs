//! The bound on what a player and an address can store.

use tokio_tungstenite::tungstenite::Message;

use crate::duels::paired;
use crate::support::*;
use crate::tournaments::arena;

/// Spends by the length of its requests, which store next to nothing. Returns the last refusal.
fn spend_all(player: &mut Socket) -> Value {
    let mut ask = |bytes: usize| {
        let request = r#"{"type":"carry_over","ref":"spend"}"#;
        player.raw.send(Message::text(format!("{request:bytes$}"))).unwrap();
        player.expect(json!({"ref": "spend"}))
    };
    let mut refusal = |bytes| (0..200).map(|_| ask(bytes)).find(|reply| reply["type"] == "error");
    [60_000, 2_000, 0].map(|bytes| refusal(bytes).expect("a refusal"))[2].clone()
}

#[test]
fn a_player_and_then_an_address_can_begin_nothing_more_but_play_on() {
    let server = Server::start();
    let mut table = Table::new(&server, marathon(), json!({}));
    let mut over = Table::new(&server, marathon(), json!({}));
    over.resign(0);
    let tournament = table.players[0].ok(arena())["tournament"].clone();
    let enter = json!({"type": "enter", "tournament": tournament});
    table.players[0].ok(enter.clone());

    let refusal = spend_all(&mut table.players[0]);
    assert_has(&refusal, json!({"code": "rate_limited", "limit": "storage_per_player"}));
    assert!(refusal["retry_after_ms"].as_u64().unwrap() > 0);
    let create = json!({"type": "create", "game": marathon(), "bot": "easy"});
    assert_eq!(table.players[0].ask(create.clone())["limit"], "storage_per_player");
    table.players[1].ok(create.clone());
    table.players[1].ok(enter.clone());

    let limits = [(); 4].map(|()| spend_all(&mut server.guest())["limit"].clone());
    assert_eq!(limits[3], "storage_per_address");
    let padded = |request| with(request, json!({"key": "k".repeat(256)}));
    let class = json!({"type": "open_class", "title": "7b"});
    assert_eq!(server.guest().ask(create)["limit"], "storage_per_address");
    assert_eq!(over.players[0].about("rematch", &over.id)["limit"], "storage_per_address");
    // A little comes back all the time, so a small request is refused only when repeated.
    for request in [arena(), padded(class), json!({"type": "seek", "game": {"kind": "euclid"}})] {
        let mut guest = server.guest();
        until("it is refused", || guest.ask(request.clone())["limit"] == "storage_per_address");
    }
    until("an entry is refused", || {
        server.guest().ask(enter.clone())["limit"] == "storage_per_address"
    });

    (0..20).for_each(|_| drop(table.take_one()));
    table.players[0].ok(enter);
    table.players[0].ok(json!({"type": "begin", "tournament": tournament}));
    paired(&mut table.players[0]);
}

/// Asserts that the database grows by no more than `work` is charged, and prints both.
fn measure(what: &str, work: impl Fn(&Server, &mut Socket)) {
    let server = Server::on(Database::sqlite(), &["--no-rate-limits"]);
    let size = || server.database.number("SELECT sum(pgsize) FROM dbstat") as f64;
    let (mut guest, before) = (server.guest(), size());
    work(&server, &mut guest);
    let (stored, charged) =
        (size() - before, server.metric("lastmove_storage_charged_bytes_total"));
    println!("{what}: stored {stored}, charged {charged}, {:.2}", stored / charged);
    assert!(0.0 < stored && stored <= charged, "{what}: stored {stored}, charged {charged}");
}

#[test]
fn nothing_stores_more_than_it_is_charged() {
    let ones = |count| vec![json!({"multiple": 1}); count];
    measure("timed moves", |server, _| {
        let terms = json!({"clock": clock(10_800_000, 600_000)});
        let mut table = Table::new(server, euclid(600, 1), terms);
        (0..600).for_each(|_| drop(table.take_one()));
    });
    measure("short matches with keys", |_, guest| {
        for n in 0..100 {
            let terms = json!({"bot": "easy", "seat": 0, "key": format!("{n:256}")});
            let id = guest.create(euclid(2, 1), terms)["match"].clone();
            guest.about("resign", &id);
        }
    });
    measure("rematches", |_, guest| {
        let mut id = guest.create(euclid(3, 2), json!({"bot": "easy"}))["match"].clone();
        for _ in 0..100 {
            guest.about("resign", &id);
            id = guest.about("rematch", &id)["next"].clone();
            guest.about("join", &id);
        }
    });
    measure("chat", |server, _| {
        let Table { id, players: [mut player, _], .. } =
            Table::new(server, euclid(3, 2), json!({}));
        let line = json!({"type": "chat", "match": id, "text": "私".repeat(150)});
        (0..50).for_each(|_| drop(player.ok(line.clone())));
    });
    measure("accounts", |server, _| {
        (0..5).for_each(|n| drop(server.account(&format!("{n}{}", "\u{FDFA}".repeat(23)))));
    });
    measure("assignments", |_, guest| {
        let class = guest.ok(json!({"type": "open_class", "title": "7b"}))["class"].clone();
        let long = json!({"game": marathon(), "moves": ones(100)});
        for task in [long, json!({"puzzle": {"kind": "paint_chain", "difficulty": 3}})] {
            let tasks = vec![task; 30];
            guest.ok(json!({"type": "assign", "class": class, "title": "Week", "tasks": tasks}));
        }
    });
    measure("a pupil's tries", |server, guest| {
        let class = guest.ok(json!({"type": "open_class", "title": "7b"}));
        let tasks = vec![json!({"lesson": "paint_chain"}); 30];
        let set = guest.ok(
            json!({"type": "assign", "class": class["class"], "title": "Week", "tasks": tasks}),
        );
        let mut pupil = server.guest();
        pupil.ok(json!({"type": "enrol", "code": class["code"], "name": "Ann"}));
        for n in 0..90 {
            let go =
                json!({"type": "solve", "lesson": "paint_chain", "step": 5, "answer": 1_000 + n});
            pupil.ok(with(go, json!({"assignment": set["assignment"], "task": n % 30})));
        }
    });
    measure("a round robin that everyone leaves", |server, host| {
        let terms = json!({"type": "host", "game": {"kind": "euclid"}, "format": "round_robin", "meetings": 20, "clock": clock(600_000, 0)});
        let id = host.ok(terms)["tournament"].clone();
        let about = |request| json!({"type": request, "tournament": id});
        let mut field = [(); 12].map(|()| server.guest());
        for request in ["enter", "unfollow"] {
            field.iter_mut().for_each(|own| drop(own.ok(about(request))));
        }
        host.ok(about("begin"));
        field.iter_mut().for_each(|own| drop(own.ok(about("withdraw"))));
        until("it ends", || host.ok(about("follow"))["status"] == "finished");
    });
    measure("duels", |server, host| {
        let terms = json!({"type": "host", "game": {"kind": "euclid"}, "format": "round_robin", "meetings": 8, "engines": true, "clock": clock(600_000, 0)});
        let id = host.ok(terms)["tournament"].clone();
        let about = |request| json!({"type": request, "tournament": id});
        let mut field = [(); 2].map(|()| server.socket().hello(json!({"engine": true})));
        field.iter_mut().for_each(|own| drop(own.ok(about("enter"))));
        host.ok(about("begin"));
        for _ in 0..16 {
            let [leg, _] = field.each_mut().map(paired);
            let [mut view, _] = field.each_mut().map(|own| own.about("join", &leg));
            let first = view["you"].as_u64().unwrap();
            while let Some(turn) = view["turn"].as_u64() {
                let ply = view["ply"].as_u64().unwrap();
                view = field[usize::from(turn != first)].play(&leg, ply, json!({"multiple": 1}));
            }
        }
        until("it ends", || host.ok(about("follow"))["status"] == "finished");
    });
}
