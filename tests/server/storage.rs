//! Storage is charged as it is used.

use crate::duels::paired;
use crate::support::*;

/// Asserts that `work` is charged what the database grows by, or a few times that at most.
fn measure(what: &str, work: impl Fn(&Server, &mut Socket)) {
    let server = Server::on(Database::sqlite(), &["--no-rate-limits"]);
    let size = || server.database.number("SELECT sum(pgsize) FROM dbstat") as f64;
    let (mut guest, before) = (server.guest(), size());
    work(&server, &mut guest);
    let (stored, charged) =
        (size() - before, server.metric("lastmove_storage_charged_bytes_total"));
    println!("{what}: stored {stored}, charged {charged}, {:.2}", stored / charged);
    assert!(
        stored <= charged && charged <= 5.0 * stored,
        "{what}: stored {stored}, charged {charged}"
    );
}

#[test]
fn what_is_charged_covers_what_is_stored_and_little_more() {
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
