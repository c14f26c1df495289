//! Names, accounts, and what an operator can do about them.

use crate::support::*;

fn credentials(request: &str, name: &str, password: &str) -> Value {
    json!({"type": request, "name": name, "password": password})
}

fn sign_in(server: &Server, name: &str, password: &str) -> Socket {
    let token = server.socket().ok(credentials("sign_in", name, password))["token"].clone();
    server.socket().hello(json!({"token": token}))
}

#[track_caller]
fn assert_signed_out(server: &Server, socket: &mut Socket, code: &str) {
    socket.expect(json!({"type": "signed_out"}));
    assert_eq!(socket.closed(), Some(1000));
    server.socket().refused(json!({"type": "hello", "token": socket.token}), code);
}

#[test]
fn a_new_name_reaches_the_opponent_and_the_players_other_tabs() {
    let server = Server::start();
    let mut table = Table::new(&server, marathon(), json!({}));
    let mut other_tab = server.again(&table.players[0]);
    let welcome = table.players[0].ok(json!({"type": "rename", "name": "Noor"}));
    assert_has(
        &welcome,
        json!({"player": {"id": other_tab.id, "name": "Noor"}, "token": other_tab.token}),
    );
    other_tab.expect(json!({"type": "welcome", "player": {"name": "Noor"}}));
    table.players[1].expect(json!({"type": "match", "seats": [{"name": "Noor"}, {}]}));
    table.players[1].ok(json!({"type": "rename", "name": "Noor"}));
}

#[test]
fn a_guest_registers_keeps_their_history_and_signs_in_elsewhere() {
    let server = Server::with_flags(&["--log", "trace"]);
    let mut table = Table::new(&server, marathon(), json!({}));
    let guest = &mut table.players[0];
    guest.refused(credentials("register", "Alice", "short"), "bad_password");
    let welcome = guest.ok(credentials("register", "Alice", Socket::PASSWORD));
    assert_has(&welcome, json!({"player": {"id": guest.id, "name": "Alice", "account": true}}));
    guest.refused(credentials("register", "Alison", Socket::PASSWORD), "already_registered");

    server.socket().refused(credentials("sign_in", "Alice", "wrong horse"), "wrong_password");
    server.socket().refused(credentials("sign_in", "Nobody\0", Socket::PASSWORD), "wrong_password");
    let mut elsewhere = sign_in(&server, "ALICE", Socket::PASSWORD);
    assert_has(
        &elsewhere.ok(json!({"type": "my_matches"})),
        json!({"matches": [{"match": table.id, "you": 0}]}),
    );

    // Neither the database's files nor the log hold a secret.
    let token = elsewhere.token.as_str().unwrap();
    let secrets = [Socket::PASSWORD.into(), token[32..].into(), hex::decode(&token[32..]).unwrap()];
    for file in std::fs::read_dir(server.database.folder.path()).unwrap() {
        let bytes = std::fs::read(file.unwrap().path()).unwrap();
        assert!(
            !secrets
                .iter()
                .any(|secret: &Vec<u8>| bytes.windows(secret.len()).any(|at| at == secret))
        );
    }
    assert_eq!(
        server.database.number("SELECT count(*) FROM players WHERE password LIKE '$argon2id$%'"),
        1
    );
}

#[test]
fn look_alikes_are_refused_and_a_guest_is_marked() {
    let server = Server::start();
    let mut bob = server.account("Bob");
    let racers = ["Alice", "AIice", "Аlice", "alice"].map(|name| (server.guest(), name));
    let replies = race(racers, |(mut guest, name)| {
        guest.ask(credentials("register", name, Socket::PASSWORD))
    });
    assert_eq!(replies.iter().filter(|reply| reply["code"] == "name_taken").count(), 3);
    bob.refused(json!({"type": "rename", "name": "ALICE"}), "name_taken");
    bob.refused(json!({"type": "rename", "name": "Perfect bot"}), "name_taken");

    let impostor = server.socket().hello(json!({"name": "Bob"}));
    let seats =
        server.find(&Table::between([bob, impostor], marathon(), json!({"seat": 0})).id)["seats"]
            .clone();
    assert_has(&seats, json!([{"name": "Bob", "account": true}, {"name": "Bob"}]));
    assert_eq!(seats[1].get("account"), None);
}

#[test]
fn changing_the_password_signs_out_everyone_else() {
    let server = Server::start();
    let mut here = server.account("Alice");
    let mut there = sign_in(&server, "Alice", Socket::PASSWORD);
    let change =
        |old| json!({"type": "change_password", "password": old, "new_password": "battery staple"});
    here.refused(change("wrong horse"), "wrong_password");
    server.guest().refused(change(Socket::PASSWORD), "account_required");
    here.ok(change(Socket::PASSWORD));
    assert_signed_out(&server, &mut there, "bad_token");
    server.socket().refused(credentials("sign_in", "Alice", Socket::PASSWORD), "wrong_password");
    assert_eq!(sign_in(&server, "Alice", "battery staple").id, server.again(&here).id);
}

#[test]
fn signing_out_ends_one_token_or_all() {
    let server = Server::start();
    let mut first = server.account("Alice");
    let [mut second, mut third] = [(); 2].map(|()| sign_in(&server, "Alice", Socket::PASSWORD));
    first.send(&json!({"type": "sign_out"}));
    assert_signed_out(&server, &mut first, "bad_token");
    server.again(&second).ok(json!({"type": "sign_out", "everywhere": true}));
    assert_signed_out(&server, &mut second, "bad_token");
    assert_signed_out(&server, &mut third, "bad_token");
}

#[test]
fn a_deleted_account_leaves_its_matches_and_frees_its_name() {
    let server = Server::start();
    let players = [server.account("Alice"), server.account("Bob")];
    let mut table = Table::between(players, json!({"kind": "euclid"}), json!({"rated": true}));
    table.resign(0);
    let name = server.find(&table.id)["seats"][0]["name"].as_str().unwrap().to_owned();
    table.players[0]
        .refused(json!({"type": "delete_account", "password": "wrong horse"}), "wrong_password");
    table.players[0].send(&json!({"type": "delete_account", "password": Socket::PASSWORD}));
    assert_signed_out(&server, &mut table.players[0], "bad_token");
    table.players[1]
        .expect(json!({"type": "match", "seats": [{"name": "Deleted player"}, {"account": true}]}));
    assert_has(
        &server.get("/api/leaderboard/euclid").json(),
        json!({"leaders": [{"player": {"id": table.players[1].id}}]}),
    );
    assert_ne!(server.account(&name).id, table.players[0].id);
}

#[test]
fn guessing_passwords_is_limited() {
    let server = Server::start();
    server.account("Alice");
    let guess = |_| server.socket().ask(credentials("sign_in", "Alice", "wrong horse"));
    let refusal = (0..30).map(guess).find(|reply| reply["code"] != "wrong_password").unwrap();
    assert_has(
        &refusal,
        json!({"code": "rate_limited", "limit": "attempts_per_account_and_address"}),
    );
    assert!(refusal["retry_after_ms"].as_u64().unwrap() > 0);
}

#[test]
fn an_operator_resets_a_password_bans_and_removes_a_name_on_a_running_server() {
    let server = Server::start();
    let mut alice = server.account("Alice");
    let report = server.operate(&["reset-password", "alice"]).unwrap();
    assert_signed_out(&server, &mut alice, "bad_token");
    let password = report.split_whitespace().last().unwrap();
    let mut alice = sign_in(&server, "Alice", password);

    server.operate(&["ban", "Alice"]).unwrap();
    assert_signed_out(&server, &mut alice, "banned");
    server.socket().refused(credentials("sign_in", "Alice", password), "banned");
    server.operate(&["unban", "Alice"]).unwrap();

    let rude = server.socket().hello(json!({"name": "Rude word"}));
    let mut table = Table::between([server.again(&alice), rude], marathon(), json!({"seat": 0}));
    let id = table.players[1].id.as_str().unwrap().to_owned();
    let report = server.operate(&["remove-name", &id]).unwrap();
    let name = report.trim().strip_prefix("Rude word is now ").unwrap();
    table.players[0].expect(json!({"type": "match", "seats": [{}, {"name": name}]}));

    assert!(server.operate(&["reset-password", &id]).unwrap_err().contains("guest"));
    assert!(server.operate(&["ban", "Nobody"]).unwrap_err().contains("no account is named"));
}
