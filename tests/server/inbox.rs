//! Where a player is wanted.

use rand::prelude::*;

use crate::support::*;

/// Another socket of the same player, which follows only the inbox.
fn elsewhere(server: &Server, player: &Socket) -> Socket {
    let mut socket = server.again(player);
    socket.inbox();
    socket
}

fn dismiss(item: &Value) -> Value {
    json!({"type": "dismiss", "id": item["id"]})
}

#[test]
fn a_host_who_is_elsewhere_hears_of_the_start_and_of_each_turn() {
    let server = Server::start();
    let (mut host, mut friend) = (server.guest(), server.socket().hello(json!({"name": "Ben"})));
    assert_eq!(host.inbox(), json!([]));
    let id = host.create(marathon(), json!({"seat": 1, "private": true}))["match"].clone();
    host.about("unwatch", &id);

    // The inbox is no presence.
    assert_eq!(friend.about("join", &id)["presence"]["seats"], json!([true, false]));
    let items = host.expect_inbox(&["started"], &id);
    assert_has(&items[0], json!({"you": 1, "opponent": {"name": "Ben"}, "game": marathon()}));
    assert_eq!(friend.inbox(), json!([["your_turn", id]]));

    friend.play(&id, 0, json!({"multiple": 1}));
    friend.expect_inbox(&[], &id);
    host.expect_inbox(&["started", "your_turn"], &id);
    host.play(&id, 1, json!({"multiple": 1}));
    host.expect_inbox(&[], &id);
    friend.expect_inbox(&["your_turn"], &id);
}

#[test]
fn a_move_leaves_the_inbox_as_a_fresh_read_finds_it() {
    let server = Server::start();
    let ann = server.guest();
    let table = |_| Table::between([server.again(&ann), server.guest()], marathon(), json!({}));
    let mut tables = [0, 1, 2].map(table);
    tables[1].players[1].ok(json!({"type": "chat", "match": tables[1].id, "text": "Hello"}));
    let mut follower = elsewhere(&server, &ann);
    for which in [1, 1, 1, 0, 2, 1, 0, 2, 0, 1, 2, 2, 0, 1] {
        tables[which].take_one();
        let mut reader = server.again(&ann);
        // A later page is only read, and this cursor is above every id.
        let cursor = format!("{0}.{0}", "f".repeat(32));
        let read = reader.ok(json!({"type": "inbox", "cursor": cursor}));
        let sent = follower.expect(json!({"type": "inbox", "items": read["items"]}));
        assert_eq!(sent["items"], read["items"]);
        follower.unread.clear();
    }
}

#[test]
fn whatever_happens_a_followed_inbox_is_what_a_fresh_read_finds() {
    let server = Server::unlimited();
    let cursor = format!("{0}.{0}", "f".repeat(32));
    for seed in 0..6 {
        println!("seed {seed}");
        let (mut rng, mut ben) = (StdRng::seed_from_u64(seed), server.guest());
        let mut ann = Feed::follow(server.guest(), json!({"type": "inbox"}));
        let (mut reader, mut other_tab) = (server.again(&ann.socket), None);
        let (mut matches, mut followed) = (Vec::<Value>::new(), Vec::new());
        for _ in 0..120 {
            let id = matches.choose(&mut rng).cloned().unwrap_or_default();
            match if matches.is_empty() { 0 } else { rng.random_range(0..20) } {
                0 | 1 if matches.len() < 3 => {
                    let terms = json!({"seat": rng.random_range(0..2)});
                    let id = ann.socket.create(euclid(233, 144), terms)["match"].clone();
                    ben.about("join", &id);
                    followed.push(id.clone());
                    matches.push(id);
                }
                2 => drop(ben.ok(json!({"type": "chat", "match": id, "text": "Hello"}))),
                3 if rng.random() => drop(ben.about("resign", &id)),
                4 if followed.contains(&id) => {
                    ann.socket.about("unwatch", &id);
                    followed.retain(|own| *own != id);
                }
                4 | 5 if !followed.contains(&id) => {
                    ann.socket.about("watch", &id);
                    followed.push(id);
                }
                6 | 7 if other_tab.take().is_none() => {
                    other_tab = Some(Feed::follow(server.again(&reader), json!({"type": "inbox"})));
                }
                8..=10 => {
                    let item = format!("started.{}.0", id.as_str().unwrap().replace('-', ""));
                    let (request, read) = (
                        json!({"type": "dismiss", "id": item}),
                        json!({"type": "inbox", "cursor": cursor}),
                    );
                    if rng.random() {
                        ann.view["items"] = ann.socket.ok(request)["items"].clone();
                        ann.socket.unread.retain(|news| news["type"] != "changes");
                    } else {
                        assert_eq!(reader.ok(request)["items"], reader.ok(read)["items"]);
                    }
                }
                _ => {
                    let now = ben.about("watch", &id);
                    let mover = if now["turn"] == now["you"] { &mut ben } else { &mut ann.socket };
                    mover.play(&id, now["ply"].as_u64().unwrap(), json!({"multiple": 1}));
                }
            }
            matches.retain(|id| server.find(id)["status"] == "playing");
            let items = reader.ok(json!({"type": "inbox", "cursor": cursor}))["items"].clone();
            other_tab.iter_mut().for_each(|tab| tab.until(|view| view["items"] == items));
            let elsewhere = |items: &Value| {
                let is_seen =
                    |own: &Value| own["kind"] == "your_turn" && followed.contains(&own["match"]);
                Vec::from_iter(
                    items.as_array().unwrap().iter().filter(|own| !is_seen(own)).cloned(),
                )
            };
            ann.until(|view| elsewhere(&view["items"]) == elsewhere(&items));
        }
    }
}

#[test]
fn a_dismissed_turn_is_gone_from_every_socket_until_the_next() {
    let server = Server::start();
    let mut table = Table::new(&server, marathon(), json!({}));
    let [mut phone, mut laptop] = [(); 2].map(|()| elsewhere(&server, &table.players[0]));
    let first = phone.ok(json!({"type": "inbox"}))["items"].clone();
    assert_has(&phone.ok(dismiss(&first[0])), json!({"items": [{"kind": "your_turn"}]}));
    assert_eq!(phone.ok(dismiss(&first[1]))["items"], json!([]));
    laptop.expect_inbox(&[], &table.id);

    table.take_one();
    table.take_one();
    laptop.expect_inbox(&["your_turn"], &table.id);
    assert_has(&phone.ok(dismiss(&first[1])), json!({"items": [{"kind": "your_turn"}]}));
    phone.refused(json!({"type": "dismiss", "id": "everything"}), "bad_message");
    phone.refused(json!({"type": "inbox", "cursor": "2"}), "bad_message");
}

#[test]
fn what_happened_while_a_player_was_away_is_kept_over_a_restart() {
    let mut server = Server::start();
    let mut table = Table::new(&server, marathon(), json!({}));
    let id = table.id.clone();
    table.players[0].about("unwatch", &id);
    table.players[1].ok(json!({"type": "chat", "match": id, "text": "Are you there?"}));
    table.resign(1);
    table.players[1].about("rematch", &id);
    assert_eq!(table.players[1].inbox(), json!([]), "one's own acts are no news");
    server.restart();

    let [mut back, mut other] = table.players.each_ref().map(|player| server.again(player));
    assert_eq!(back.inbox(), json!([["chat", id], ["rematch", id], ["ended", id]]));
    let items = back.ok(json!({"type": "inbox"}))["items"].clone();
    assert_has(&items[2], json!({"you": 0, "result": {"winner": 0, "reason": "resigned"}}));
    other.ok(dismiss(&items[2]));
    back.ok(dismiss(&items[0]));
    assert_eq!(
        back.inbox(),
        json!([["rematch", id], ["ended", id]]),
        "only its owner dismisses it"
    );
    back.ok(dismiss(&items[2]));

    other.inbox();
    let next = back.about("rematch", &id)["next"].clone();
    other.expect_inbox(&["started", "your_turn"], &next);
    assert_eq!(back.inbox(), json!([["started", next]]));
}

#[test]
fn a_withdrawn_offer_goes_and_a_newer_line_outlives_an_older_dismissal() {
    let server = Server::start();
    let mut table = Table::new(&server, euclid(4, 2), json!({}));
    let (id, mut listener) = (table.id.clone(), elsewhere(&server, &table.players[1]));
    table.play(json!({"multiple": 2}));
    table.players[0].about("rematch", &id);
    // The last move was made before its opponent's eyes.
    listener.expect_inbox(&["rematch"], &id);
    table.players[0].about("decline_rematch", &id);
    listener.expect_inbox(&[], &id);

    let say = json!({"type": "chat", "match": id, "text": "Bye"});
    table.players[0].ok(say.clone());
    let older = listener.expect_inbox(&["chat"], &id);
    table.players[0].ok(say);
    assert_has(&listener.ok(dismiss(&older[0])), json!({"items": [{"kind": "chat"}]}));
}

#[test]
fn a_last_move_is_told_to_an_absent_opponent() {
    let server = Server::start();
    let Table { id, players: [mut first, mut second], .. } =
        Table::new(&server, euclid(4, 2), json!({}));
    second.about("unwatch", &id);
    second.inbox();
    first.play(&id, 0, json!({"multiple": 2}));
    assert_eq!(second.expect_inbox(&["ended"], &id)[0]["result"]["reason"], "last_move");
}

#[test]
fn a_seeker_whose_socket_has_dropped_finds_the_match() {
    let server = Server::start();
    let seek = json!({"type": "seek", "game": {"kind": "euclid"}, "clock": clock(60_000, 0)});
    let (mut first, mut second) = (server.guest(), server.guest());
    let mut other_tab = elsewhere(&server, &first);
    first.ok(seek.clone());
    second.ok(seek);
    let id = second.expect(json!({"type": "paired"}))["match"].clone();
    drop(first);
    assert_has(
        &other_tab.expect(json!({"type": "inbox"}))["items"][0],
        json!({"kind": "started", "match": id}),
    );
}

#[test]
fn every_turn_is_found_however_many_matches_there_are() {
    let server = Server::unlimited();
    let mut player = server.guest();
    let mut made = Vec::from_iter((0..230).map(|n| {
        let terms = json!({"bot": "easy", "seat": 0, "private": n % 2 == 0});
        player.create(marathon(), terms)["match"].to_string()
    }));
    let mut rival = server.guest();
    let challenge = json!({"type": "challenge", "player": player.id, "game": marathon()});
    made.push(rival.ok(challenge)["match"].to_string());

    let (mut found, mut cursor, mut pages) = (Vec::new(), Value::Null, 0);
    while pages == 0 || !cursor.is_null() {
        let page = player.ok(json!({"type": "inbox", "cursor": cursor}));
        found
            .extend(page["items"].as_array().unwrap().iter().map(|item| item["match"].to_string()));
        (cursor, pages) = (page["next"].clone(), pages + 1);
    }
    made.sort_by(|a, b| b.cmp(a));
    assert_eq!((found, pages), (made, 3));
}

#[test]
fn old_notices_are_forgotten() {
    let mut server = Server::start();
    let mut table = Table::new(&server, marathon(), json!({}));
    table.players[1].ok(json!({"type": "chat", "match": table.id, "text": "Bye"}));
    server.database.execute("UPDATE notices SET at = at - 2600000000");
    table.resign(1);
    server.restart();
    until("one is left", || {
        server.again(&table.players[0]).inbox() == json!([["ended", table.id]])
    });
}

#[test]
fn an_item_follows_its_senders_name_and_goes_with_them() {
    let server = Server::start();
    let players = [server.account("Ann"), server.guest()];
    let mut table = Table::between(players, marathon(), json!({"seat": 0}));
    table.players[0].ok(json!({"type": "chat", "match": table.id, "text": "Bye"}));
    table.resign(0);
    table.players[0].about("rematch", &table.id);
    let Table { id, players: [mut ann, mut ben], .. } = table;
    ben.inbox();
    ann.ok(json!({"type": "rename", "name": "Anna"}));
    assert_eq!(ben.expect_inbox(&["chat", "rematch", "ended"], &id)[0]["opponent"]["name"], "Anna");
    ann.ok(json!({"type": "delete_account", "password": Socket::PASSWORD}));
    ben.expect_inbox(&["ended"], &id);
}
