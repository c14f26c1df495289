use crate::support::*;

fn say(id: &Value, text: &str) -> Value {
    json!({"type": "chat", "match": id, "text": text})
}

#[test]
fn players_hear_the_spectators_only_after_the_end() {
    let server = Server::start();
    let mut table = Table::new(&server, marathon(), json!({}));
    let (id, mut kibitzer, mut listener) = (table.id.clone(), server.guest(), server.socket());
    kibitzer.refused(say(&id, "hello"), "not_following");
    kibitzer.about("watch", &id);
    listener.about("watch", &id);

    assert_has(&kibitzer.ok(say(&id, "take two!")), json!({"room": "spectators", "seat": null}));
    table.players[0].ok(say(&id, "<i>حظا سعيدا</i>"));
    let greeting = json!({"room": "players", "seat": 0, "text": "<i>حظا سعيدا</i>"});
    // The hint was sent first, so it would have come first.
    assert_has(&table.players[1].expect(json!({"type": "chat"})), greeting.clone());
    assert_has(&table.players[1].about("chat_history", &id), json!({"lines": [greeting]}));
    listener.expect(json!({"type": "chat", "text": "take two!"}));
    assert_has(&listener.about("chat_history", &id), json!({"lines": [{"text": "take two!"}]}));
    assert!(!listener.unread.iter().any(|message| message["room"] == "players"));

    table.resign(0);
    assert_has(
        &table.players[1].about("chat_history", &id),
        json!({"lines": [{"text": "take two!"}, {}]}),
    );
    kibitzer.ok(say(&id, "well played"));
    table.players[1].expect(json!({"type": "chat", "text": "well played"}));
}

#[test]
fn a_line_keeps_the_invisible_characters_that_it_needs() {
    let server = Server::start();
    let Table { id, players: [mut talker, mut hearer], .. } =
        Table::new(&server, marathon(), json!({}));
    let line = "លេង\u{200B}ទៀត 🏴\u{E0067}\u{E0062}\u{E0073}\u{E0063}\u{E0074}\u{E007F}";
    talker.ok(say(&id, &format!("\u{200E}{line}\u{200B}")));
    hearer.expect(json!({"type": "chat", "text": line}));
}

#[test]
fn bad_text_and_floods_are_refused() {
    let server = Server::start();
    let Table { id, players: [mut talker, _], .. } = Table::new(&server, marathon(), json!({}));
    for text in ["\u{200B}", "\u{202E}", &"x".repeat(201), &format!("a{}", "\u{301}".repeat(200))] {
        talker.refused(say(&id, text), "bad_chat");
    }
    let refusal =
        (0..100).map(|_| talker.ask(say(&id, "hi"))).find(|reply| reply["type"] == "error");
    assert_has(&refusal.unwrap(), json!({"code": "rate_limited", "limit": "chat_per_player"}));
}

#[test]
fn a_school_can_turn_chat_off() {
    let server = Server::with_flags(&["--no-chat"]);
    assert_eq!(server.socket().ask(json!({"type": "hello"}))["chat"], false);
    let mut table = Table::new(&server, marathon(), json!({}));
    table.players[0].refused(say(&table.id, "hi"), "chat_off");
}

#[test]
fn the_players_room_outlives_a_restart_and_goes_along_to_each_rematch() {
    let mut server = Server::start();
    let mut table = Table::new(&server, marathon(), json!({}));
    let first = table.id.clone();
    table.players[1].about("unwatch", &first);
    let keyed = with(say(&first, "Anyone there?"), json!({"key": "k"}));
    let line = table.players[0].ok(keyed.clone())["line"].clone();
    assert_eq!(table.players[0].ok(keyed)["line"], line);
    server.restart();

    let [mut ann, mut ben] = table.players.each_ref().map(|player| server.again(player));
    let mut id = first.clone();
    for _ in 0..3 {
        ann.about("resign", &id);
        ann.about("rematch", &id);
        id = ben.about("rematch", &id)["next"].clone();
    }
    ann.ok(json!({"type": "rename", "name": "Ann"}));
    ben.about("join", &id);
    ben.ok(say(&id, "Yes"));
    ann.about("join", &id);
    ann.ok(with(say(&id, "Good"), json!({"key": "k"})));
    let lines = json!([{"line": line, "seat": 1, "from": {"name": "Ann"}}, {"text": "Yes", "seat": 0}, {"text": "Good"}]);
    until("every line is there", || has(&ben.about("chat_history", &id)["lines"], &lines));
    let mut spectator = server.socket();
    spectator.about("watch", &id);
    assert_eq!(spectator.about("chat_history", &id)["lines"], json!([]));
}

#[test]
fn a_room_keeps_its_last_fifty_lines_and_none_of_a_deleted_account() {
    let server = Server::unlimited();
    let players = [server.account("Ann"), server.guest()];
    let Table { id, players: [mut ann, mut ben], .. } =
        Table::between(players, marathon(), json!({"seat": 0}));
    (0..60).for_each(|n| drop(ann.ok(say(&id, &n.to_string()))));
    let lines = Value::from_iter((10..60).map(|n| json!({"text": n.to_string()})));
    assert_has(&ben.about("chat_history", &id)["lines"], lines);
    ann.ok(json!({"type": "delete_account", "password": Socket::PASSWORD}));
    assert_eq!(server.database.number("SELECT count(*) FROM chat"), 0);
}
