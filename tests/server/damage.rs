//! What this version cannot read, being damaged or from a newer one, spoils nothing else.

use crate::support::*;

/// The first byte of an event names its variant, and there is none with this number.
const FROM_THE_FUTURE: &str = "7f0102";

fn id_in_sql(database: &Database, id: &Value) -> String {
    let digits = id.as_str().unwrap().replace('-', "");
    if database.is_postgres() { format!("'{digits}'") } else { format!("x'{digits}'") }
}

fn bytes_in_sql(database: &Database, hex: &str) -> String {
    if database.is_postgres() { format!("'\\x{hex}'") } else { format!("x'{hex}'") }
}

#[test]
fn an_unreadable_match_alone_is_left_out_and_is_logged_once() {
    let mut server = Server::start();
    let database = server.database.clone();
    let [garbage, future] = ["02", FROM_THE_FUTURE].map(|hex| bytes_in_sql(&database, hex));
    let damages = [
        format!("UPDATE events SET body = {garbage} WHERE seq = 3 AND match_id ="),
        format!("UPDATE events SET body = {future} WHERE seq = 1 AND match_id ="),
        "DELETE FROM events WHERE seq = 3 AND match_id =".into(),
        "DELETE FROM events WHERE match_id =".into(),
        "DELETE FROM events WHERE seq > 1 AND match_id =".into(),
    ];
    let host = server.guest();
    let play = || {
        let players = [server.again(&host), server.guest()];
        let mut table = Table::between(players, marathon(), json!({"seat": 0}));
        table.take_one();
        table.take_one();
        table
    };
    let (sound, broken) = (play(), damages.each_ref().map(|_| play()));
    for (damage, table) in damages.iter().zip(&broken) {
        database.execute(&format!("{damage} {}", id_in_sql(&database, &table.id)));
    }

    let only_sound = json!([{"match": sound.id}]);

    let by_player = format!("player={}", host.id.as_str().unwrap());
    for query in ["", "status=playing", &by_player] {
        assert_has(
            &server.get(&format!("/api/matches?{query}")).json()["matches"],
            only_sound.clone(),
        );
    }
    assert_has(
        &server.again(&host).ok(json!({"type": "my_matches"}))["matches"],
        only_sound.clone(),
    );
    for id in broken.iter().map(|table| table.id.as_str().unwrap()) {
        assert_eq!(server.log().matches(id).count(), 1, "{}", server.log());
        assert_eq!(server.get(&format!("/api/matches/{id}")).status, 500);
    }

    server.restart();
    let mut back = server.again(&host);
    for table in broken.iter().chain([&sound]) {
        back.about("watch", &table.id);
    }
    assert_has(&back.ok(json!({"type": "lobby"}))["live"], only_sound);
    for table in &broken {
        assert_eq!(server.find(&table.id)["code"], "damaged_match");
        let refusal = server
            .again(&host)
            .refused(json!({"type": "join", "match": table.id}), "damaged_match");
        assert!(refusal.contains("damaged"), "{refusal}");
    }
    assert_eq!(server.again(&host).play(&sound.id, 2, json!({"multiple": 1}))["ply"], 3);
}

#[test]
fn an_unreadable_player_spoils_only_their_own_matches() {
    let server = Server::start();
    let [sound, broken] = [(); 2].map(|()| Table::new(&server, marathon(), json!({})));
    let player = id_in_sql(&server.database, &broken.players[0].id);
    server.database.execute(&format!("UPDATE players SET guest_number = -1 WHERE id = {player}"));
    assert_has(&server.get("/api/matches").json()["matches"], json!([{"match": sound.id}]));
    assert!(server.log().contains(broken.id.as_str().unwrap()), "{}", server.log());
}

#[test]
fn unreadable_exhibitions_give_up_their_places() {
    let mut server = Server::start();
    let exhibit =
        json!({"type": "exhibit", "game": {"kind": "paint_chain"}, "bots": ["easy", "easy"]});
    (0..6).for_each(|_| drop(server.guest().ok(exhibit.clone())));
    server.kill();
    server.database.execute("DELETE FROM events; UPDATE matches SET due_wall = due_wall - 61000");
    server.restart();
    server.guest().ok(exhibit);
}

#[test]
fn followers_are_sent_elsewhere_when_a_newer_node_adds_to_their_match() {
    let server = Server::start();
    let Table { id, players: [mut first, mut second], .. } =
        Table::new(&server, marathon(), json!({}));
    let (key, body) =
        (id_in_sql(&server.database, &id), bytes_in_sql(&server.database, FROM_THE_FUTURE));
    server.database.execute(&format!("INSERT INTO events VALUES ({key}, 3, {body})"));
    // On PostgreSQL the node may find the event by itself, before the move.
    let step = json!({"type": "move", "match": id, "ply": 0, "move": {"multiple": 1}});
    assert!(first.try_ask(step).is_none_or(|reply| reply["type"] == "error"));
    assert_eq!(second.closed(), Some(1012));
    server.again(&second).refused(json!({"type": "join", "match": id}), "damaged_match");
}

#[test]
fn columns_and_games_that_a_newer_version_adds_are_passed_over() {
    let server = Server::start();
    let tables = "players tokens events matches seats ratings rating_changes seeks nodes service";
    let presence = server.database.is_postgres().then_some("presence");
    for table in tables.split(' ').chain(presence) {
        server.database.execute(&format!("ALTER TABLE {table} ADD COLUMN later TEXT"));
    }
    let mut seekers = [server.guest(), server.guest()];
    seekers[0].ok(json!({"type": "seek", "game": {"kind": "euclid"}}));
    server.database.execute("UPDATE seeks SET kind = 'nim'");
    seekers[1].ok(json!({"type": "seek", "game": {"kind": "paint_chain"}}));
    let lobby = server.socket().ok(json!({"type": "lobby"}));
    assert_has(&lobby["seeks"], json!([{"kind": "paint_chain"}]));

    let accounts = [server.account("Ada"), server.account("Ben")];
    let mut table = Table::between(accounts, json!({"kind": "euclid"}), json!({"rated": true}));
    assert!(table.resign(0)["rating_changes"].is_array());
    assert_has(
        &server.get("/api/matches?order=ended").json()["matches"],
        json!([{"match": table.id}]),
    );
}

#[test]
fn a_job_that_keeps_failing_is_named_once_and_so_is_its_recovery() {
    let server = Server::start();
    server.database.execute("ALTER TABLE matches RENAME COLUMN due_wall TO mislaid");
    let lines = |words: &str| {
        server
            .log()
            .lines()
            .filter(|line| line.contains(words) && line.contains("matches::"))
            .count()
    };
    until("the sweep is named", || lines("a job is failing") > 0);
    server.database.execute("ALTER TABLE matches RENAME COLUMN mislaid TO due_wall");
    until("it recovers", || lines("a job works again") > 0);
    assert_eq!(lines("a job is failing"), 1);
}
