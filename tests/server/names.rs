//! Removing a name, changing one's own, and comparing names after the Unicode tables have changed.

use crate::moderation::{named, order};
use crate::support::*;
use crate::tournaments::arena;

fn removal(player: &Socket, name: &str) -> Value {
    with(order("remove_name", player), json!({"name": name}))
}

fn credentials(request: &str, name: &str, password: &str) -> Value {
    json!({"type": request, "name": name, "password": password})
}

fn signs_in_as(server: &Server, name: &str, password: &str) -> Value {
    server.socket().ok(credentials("sign_in", name, password))["player"]["id"].clone()
}

#[test]
fn a_removed_name_goes_from_everywhere_and_cannot_be_taken_again() {
    const RUDE: &str = "Admin fool";
    let server = Server::start();
    let (mut moderator, mut rude, mut twin) =
        (server.moderator("Mo"), named(&server, RUDE), named(&server, "ADMIN  FOOL"));
    let mut played =
        Table::between([server.again(&rude), server.guest()], marathon(), json!({"seat": 0}));
    played.players[0].ok(json!({"type": "chat", "match": played.id, "text": "Hello"}));
    let watched = Table::new(&server, marathon(), json!({}));
    rude.about("watch", &watched.id);
    rude.ok(json!({"type": "chat", "match": watched.id, "text": "Hello"}));
    let hosted = rude.ok(with(arena(), json!({"title": RUDE})))["tournament"].clone();
    let mut alias = named(&server, "Plain");
    alias.ok(json!({"type": "enter", "tournament": hosted, "name": RUDE}));
    let class = moderator.ok(json!({"type": "open_class", "title": "9B"}));
    rude.ok(json!({"type": "enrol", "code": class["code"], "name": RUDE}));
    let mut visitor = server.guest();
    visitor.ok(json!({"type": "redactions"}));

    moderator.ok(removal(&rude, RUDE));
    let told = rude.expect(json!({"type": "welcome", "name_removed": true}));
    assert_eq!(told["player"]["stock_name"]["key"], "name.guest");
    twin.expect(json!({"type": "welcome", "name_removed": true}));
    assert_eq!(
        visitor.expect(json!({"type": "redactions"}))["players"].as_array().unwrap().len(),
        3
    );
    played.players[1]
        .expect(json!({"type": "match", "seats": [{"name": told["player"]["name"]}, {}]}));
    alias.expect(
        json!({"type": "tournament", "title": null, "standings": [{"player": {"name": "Plain"}}]}),
    );
    visitor.about("watch", &watched.id);
    let chats = [
        visitor.about("chat_history", &watched.id),
        played.players[1].about("chat_history", &played.id),
    ];
    chats.iter().for_each(|chat| assert_has(chat, json!({"lines": [{"from": told["player"]}]})));
    let rude_id = rude.id.clone();
    let (player, tournament) = (rude_id.as_str().unwrap(), hosted.as_str().unwrap());
    let paths = [
        "/api/matches".into(),
        "/api/tournaments".into(),
        format!("/api/players/{player}"),
        format!("/t/{tournament}"),
        format!("/api/tournaments/{tournament}/standings.csv"),
    ];
    for path in paths {
        let answer = server.get(&path);
        assert!(answer.status == 200 && !answer.text().contains(RUDE), "{path}");
    }
    assert!(
        !moderator.ok(json!({"type": "class", "class": class["class"]})).to_string().contains(RUDE)
    );

    // With a Cyrillic letter, and zeros.
    let disguised = "аdminf00l";
    server.socket().refused(json!({"type": "hello", "name": disguised}), "name_taken");
    for request in [
        json!({"type": "rename", "name": disguised}),
        credentials("register", disguised, Socket::PASSWORD),
        json!({"type": "enter", "tournament": hosted, "name": disguised}),
        json!({"type": "enrol", "code": class["code"], "name": disguised}),
        with(arena(), json!({"title": disguised})),
    ] {
        assert!(twin.refused(request, "name_taken").contains("moderator"));
    }

    assert_eq!(
        server.socket().ok(json!({"type": "hello", "token": rude.token}))["name_removed"],
        true
    );
    assert_eq!(rude.ok(json!({"type": "rename", "name": "Reformed"})).get("name_removed"), None);
    server.operate(&["allow-name", player, RUDE]).unwrap();
    twin.ok(json!({"type": "rename", "name": RUDE}));
    assert!(
        server.operate(&["allow-name", player, RUDE]).unwrap_err().contains("not a removed name")
    );
}

#[test]
fn an_account_still_signs_in_by_a_removed_name_and_keeps_one_that_was_taken_from_an_impostor() {
    let server = Server::start();
    let (mut moderator, rude) = (server.moderator("Mo"), server.account("Rude"));
    let report = server.operate(&["remove-name", "rude"]).unwrap();
    let neutral = report.trim().strip_prefix("Rude is now ").unwrap();
    for name in ["Rude", neutral] {
        assert_eq!(signs_in_as(&server, name, Socket::PASSWORD), rude.id);
    }
    assert_eq!(server.get("/api/players/Rude").status, 404);
    assert!(server.operate(&["find", "rud"]).unwrap().contains(neutral));
    server.operate(&["allow-name", "Rude", "Rude"]).unwrap();
    assert_eq!(server.get("/api/players/Rude").json()["player"]["id"], rude.id);

    let (mut alice, mut impostor) = (server.account("Alice"), named(&server, "Alice"));
    moderator.ok(removal(&impostor, "Alice"));
    impostor.expect(json!({"type": "welcome", "name_removed": true}));
    assert_eq!(server.get("/api/players/Alice").json()["player"]["id"], alice.id);
    let id = moderator.ok(arena())["tournament"].clone();
    alice.ok(json!({"type": "enter", "tournament": id, "name": "Alice"}));
}

#[test]
fn an_account_changes_its_own_name_but_not_to_a_bots_in_any_language() {
    let server = Server::start();
    let (mut ann, _ben) = (server.account("Ann"), server.account("Ben"));
    for taken in ["BEN", "Perfect bot", "完美电脑", "游客 1234"] {
        ann.refused(json!({"type": "rename", "name": taken}), "name_taken");
    }
    ann.ok(json!({"type": "rename", "name": "Anna"}));
    assert_eq!(signs_in_as(&server, "anna", Socket::PASSWORD), ann.id);
    server.socket().refused(credentials("sign_in", "Ann", Socket::PASSWORD), "wrong_password");
    server.account("Ann");
}

#[test]
fn skeletons_from_other_unicode_tables_are_mended_and_lock_nobody_out() {
    let mut server = Server::start();
    let (masha, thor, rude) =
        (server.account("Маша"), server.account("Þór"), named(&server, "Þurs"));
    let mut teacher = server.moderator("Mo");
    let code = teacher.ok(json!({"type": "open_class", "title": "9B"}))["code"].clone();
    named(&server, "Даша").ok(json!({"type": "enrol", "code": code, "name": "Даша"}));
    teacher.ok(removal(&rude, "Þurs"));
    server.database.execute(
        "UPDATE players SET skeleton = 'old' || skeleton, account = 'old' || account;
         UPDATE pupils SET skeleton = 'old'; UPDATE removed_names SET skeleton = 'old'",
    );
    // What an older server allowed meanwhile.
    let mut stranger = server.guest();
    stranger.ok(credentials("register", "маша", "another password"));

    for _ in 0..2 {
        server.restart();
        assert_eq!(signs_in_as(&server, "ÞÓR", Socket::PASSWORD), thor.id);
        assert_eq!(signs_in_as(&server, "Маша", Socket::PASSWORD), masha.id);
        assert_eq!(signs_in_as(&server, "Маша", "another password"), stranger.id);
        for name in ["Þór", "МАША", "Þurs"] {
            server.guest().refused(credentials("register", name, Socket::PASSWORD), "name_taken");
        }
        let stale = "SELECT (SELECT count(*) FROM players WHERE skeleton LIKE 'old%') + (SELECT count(*) FROM pupils WHERE skeleton = 'old')";
        until("the rest are mended", || server.database.number(stale) == 0);
        server
            .guest()
            .refused(json!({"type": "enrol", "code": code, "name": "даша"}), "name_taken");
        assert!(server.operate(&["find", "даш"]).unwrap().contains("Даша"));
    }
}
