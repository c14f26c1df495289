//! Reports, and what moderators and the operator see and do.

use crate::support::*;
use crate::tournaments::arena;

pub fn named(server: &Server, name: &str) -> Socket {
    server.socket().hello(json!({"name": name}))
}

pub fn order(action: &str, player: &Socket) -> Value {
    json!({"type": "moderate", "action": action, "player": player.id})
}

fn say(speaker: &mut Socket, id: &Value, text: &str) -> Value {
    speaker.ok(json!({"type": "chat", "match": id, "text": text}))["line"].clone()
}

fn report(player: &Socket, fields: Value) -> Value {
    with(json!({"type": "report", "player": player.id}), fields)
}

fn players(moderator: &mut Socket, query: Value) -> Value {
    moderator.ok(with(json!({"type": "players"}), query))["players"].clone()
}

fn reported(moderator: &mut Socket) -> Value {
    players(moderator, json!({"only": "reported"}))
}

fn names(moderator: &mut Socket, query: Value) -> Value {
    let found = players(moderator, query);
    found.as_array().unwrap().iter().map(|own| own["player"]["name"].clone()).collect()
}

#[test]
fn only_a_moderator_may_ask_and_only_the_operator_may_touch_a_moderator() {
    let server = Server::start();
    let (mut mod_one, mod_two) = (server.moderator("One"), server.moderator("Two"));
    let (victim, mut former) = (named(&server, "Victim"), server.moderator("Former"));
    server.operate(&["demote", "Former"]).unwrap();

    let schema = server.get("/api/schema").json();
    let actions = schema["$defs"]["Action"]["enum"].as_array().unwrap();
    let orders = |player| {
        let order = move |action: &Value| {
            with(order(action.as_str().unwrap(), player), json!({"name": "Victim"}))
        };
        actions.iter().map(order)
    };
    let mut requests = Vec::from_iter(orders(&victim));
    requests.extend(["players", "actions", "site_status"].map(|name| json!({"type": name})));
    requests.extend(
        ["reported", "online", "restricted", "moderators"]
            .map(|only| json!({"type": "players", "only": only})),
    );
    requests.push(json!({"type": "players", "name": "Victim"}));
    let (mut guest, mut account, mut stranger) =
        (server.guest(), server.account("Plain"), server.socket());
    for request in requests {
        for caller in [&mut guest, &mut account, &mut former] {
            caller.refused(request.clone(), "not_allowed");
        }
        stranger.refused(request, "hello_required");
    }

    for request in
        orders(&mod_two).filter(|own| own["action"] != "dismiss" && own["action"] != "allow_name")
    {
        mod_one.refused(request, "not_allowed");
    }
    for action in ["promote", "demote", "reset_password"] {
        mod_one.refused(order(action, &account), "not_allowed");
    }
    mod_one.refused(order("dismiss", &mod_one), "not_allowed");
    assert!(
        server
            .operate(&["promote", guest.id.as_str().unwrap()])
            .unwrap_err()
            .contains("is a guest")
    );
    let record = mod_one.ok(json!({"type": "actions"}));
    let by_operator = ["demote", "promote", "promote", "promote"]
        .map(|action| json!({"action": action, "moderator": null}));
    assert_has(&record, json!({"actions": by_operator, "next": null}));
}

#[test]
fn a_report_keeps_what_the_server_saw_whatever_its_subject_does_next() {
    let mut server = Server::start();
    let moderator = server.moderator("Mo");
    let pair = [named(&server, "Ann"), server.account("Mallory")];
    let Table { id, players: [mut ann, mut mallory], .. } =
        Table::between(pair, marathon(), json!({"seat": 0}));
    let own = say(&mut ann, &id, "Good luck");
    let rude = say(&mut mallory, &id, "You <b>fool</b>");
    say(&mut mallory, &id, "Only joking");

    ann.refused(report(&mallory, json!({"match": id, "line": own})), "not_found");
    server.guest().refused(report(&mallory, json!({"match": id, "line": rude})), "not_found");
    ann.refused(report(&mallory, json!({"line": rude})), "bad_message");
    ann.refused(report(&ann, json!({})), "not_allowed");
    ann.refused(report(&mallory, json!({"note": "x".repeat(501)})), "bad_message");
    ann.ok(json!({"type": "block", "player": mallory.id}));
    for _ in 0..2 {
        ann.ok(report(&mallory, json!({"match": id, "line": rude, "note": " Not\nnice\u{0} "})));
    }
    mallory.ok(json!({"type": "delete_account", "password": Socket::PASSWORD}));

    server.restart();
    let lines = json!([{"player": ann.id, "text": "Good luck"}, {"player": mallory.id, "text": "You <b>fool</b>", "reported": true}, {"text": "Only joking", "reported": false}]);
    let kept = json!({"reporter": {"name": "Ann"}, "names": ["Mallory"], "lines": lines, "note": "Not nice\u{FFFD}"});
    assert_has(
        &reported(&mut server.again(&moderator)),
        json!([{"open_reports": 1, "reports": [kept]}]),
    );
    let shown = server.operate(&["list", "--only", "reported"]).unwrap();
    assert!(
        shown.contains("they said: You <b>fool</b>") && shown.contains("name: Mallory"),
        "{shown}"
    );
    assert!(!server.log().contains("fool") && !server.log().contains("Mallory"));
}

#[test]
fn dismissing_closes_only_what_was_shown_and_a_flood_meets_a_limit() {
    let server = Server::start();
    let (mut moderator, mut ann, pest) = (server.moderator("Mo"), server.guest(), server.guest());
    for note in 0..20 {
        ann.ok(report(&pest, json!({"note": note.to_string()})));
    }
    assert_eq!(ann.ask(report(&pest, json!({})))["limit"], "reports_per_player");
    let shown = reported(&mut moderator)[0]["reports"].clone();
    assert_eq!(shown.as_array().unwrap().len(), 10);
    moderator.ok(with(order("dismiss", &pest), json!({"through": shown[9]["id"]})));
    assert_has(&reported(&mut moderator), json!([{"open_reports": 10}]));
    moderator.ok(with(order("mute", &pest), json!({"through": shown[9]["id"]})));
    assert_has(&reported(&mut moderator), json!([{"muted": true, "open_reports": 10}]));
    server.operate(&["dismiss", pest.id.as_str().unwrap()]).unwrap();
    assert_eq!(reported(&mut moderator), json!([]));
    assert_eq!(players(&mut moderator, json!({"name": pest.id}))[0]["reports"][0]["closed"], true);
}

#[test]
fn a_closed_report_can_be_made_again_and_a_mistyped_removal_closes_none() {
    let server = Server::start();
    let (mut moderator, mut ann, pest) =
        (server.moderator("Mo"), server.guest(), named(&server, "Rude"));
    for _ in 0..2 {
        ann.ok(report(&pest, json!({})));
        let mistyped = server.operate(&["remove-name", pest.id.as_str().unwrap(), "Rdue"]);
        assert!(mistyped.unwrap_err().contains("has not used"));
        assert_has(&reported(&mut moderator), json!([{"open_reports": 1}]));
        moderator.ok(order("dismiss", &pest));
    }
}

#[test]
fn muting_or_banning_withdraws_both_rooms_lines_and_is_recorded_once() {
    for (action, undo) in [("mute", "unmute"), ("ban", "unban")] {
        let server = Server::start();
        let mut moderator = server.moderator("Mo");
        let Table { id, players: [mut ann, mut pest], .. } =
            Table::new(&server, marathon(), json!({}));
        let (watched, mut ben) = (Table::new(&server, marathon(), json!({})), server.guest());
        let at = ben.ok(json!({"type": "redactions"}))["at"].clone();
        for spectator in [&mut ben, &mut pest] {
            spectator.about("watch", &watched.id);
        }
        say(&mut pest, &id, "Rude");
        let hosted = pest.ok(arena())["tournament"].clone();
        ann.ok(json!({"type": "enter", "tournament": hosted}));
        let line = say(&mut pest, &watched.id, "Ruder");
        ben.ok(report(&pest, json!({"match": watched.id, "line": line})));

        for _ in 0..2 {
            let done = moderator.ok(with(order(action, &pest), json!({"reason": "Insults"})));
            assert_has(
                &done,
                json!({"players": [{"open_reports": 0, "reports": [{"closed": true}]}]}),
            );
        }
        let redacted = json!({"type": "redactions", "players": [{"player": {"id": pest.id}, "silenced": true, "renamed": false, "banned": action == "ban"}]});
        ben.expect(redacted.clone());
        assert_has(&server.again(&ben).ok(json!({"type": "redactions", "since": at})), redacted);
        assert_has(&ann.about("chat_history", &id), json!({"lines": []}));
        assert_has(&ben.about("chat_history", &watched.id), json!({"lines": []}));
        // A client that did not ask is sent nothing new.
        assert!(ann.unread.iter().all(|message| message["type"] != "redactions"));
        if action == "mute" {
            pest.expect(json!({"type": "welcome", "muted": true}));
            pest.refused(json!({"type": "chat", "match": id, "text": "Hm"}), "muted");
            pest.refused(json!({"type": "rename", "name": "Hm"}), "muted");
            pest.refused(json!({"type": "enter", "tournament": hosted, "name": "Hm"}), "muted");
            pest.refused(with(arena(), json!({"title": "Hm"})), "muted");
        } else {
            ann.expect(json!({"type": "tournament", "status": "finished", "cancelled": true, "code": null}));
            pest.expect(json!({"type": "signed_out", "reason": "banned"}));
            assert_eq!(
                server.get(&format!("/api/players/{}", pest.id.as_str().unwrap())).json()["gone"],
                true
            );
        }
        assert_has(
            &players(&mut moderator, json!({"only": "restricted"})),
            json!([{"player": {"id": pest.id}}]),
        );

        let player = pest.id.as_str().unwrap();
        server.operate(&[undo, player]).unwrap();
        let mut back = server.again(&pest);
        back.about("watch", &id);
        say(&mut back, &id, "Sorry");
        let record = json!([{"action": undo, "moderator": null}, {"action": action, "moderator": {"name": "Mo"}, "reason": "Insults"}, {}]);
        assert_has(&moderator.ok(json!({"type": "actions"})), json!({"actions": record}));
        assert!(server.operate(&["record"]).unwrap().contains("Insults"));
        let lines = [
            format!("action={action} player={player} by={}", moderator.id.as_str().unwrap()),
            format!("action={undo} player={player} by=operator"),
        ];
        until("both are logged, once", || {
            lines.iter().all(|line| server.log().matches(line).count() == 1)
        });
    }
}

#[test]
fn players_are_found_by_any_part_of_any_name_that_they_use() {
    let server = Server::start();
    let mut moderator = server.moderator("Mo");
    let (_exact, _longer, mut nameless) =
        (named(&server, "Admin"), named(&server, "АDMIN 100% rude"), server.guest());
    let offline = named(&server, "Gone");
    let id = moderator.ok(arena())["tournament"].clone();
    nameless.ok(json!({"type": "enter", "tournament": id, "name": "Zebra"}));
    let stock = players(&mut moderator, json!({"name": nameless.id}))[0]["player"]["name"].clone();

    assert_eq!(
        names(&mut moderator, json!({"name": " admin"})),
        json!(["Admin", "АDMIN 100% rude"])
    );
    assert_eq!(names(&mut moderator, json!({"name": "%"})), json!(["АDMIN 100% rude"]));
    assert_eq!(names(&mut moderator, json!({"name": "_"})), json!([]));
    for name in [json!("zeb"), stock.clone()] {
        assert_has(
            &players(&mut moderator, json!({"name": name})),
            json!([{"player": {"name": stock}, "names": ["Zebra"]}]),
        );
    }
    assert_eq!(names(&mut moderator, json!({"only": "moderators"})), json!(["Mo"]));
    let found = server.operate(&["find", "ZEBRA"]).unwrap();
    assert!(found.contains(nameless.id.as_str().unwrap()) && found.contains("guest"), "{found}");
    assert!(server.operate(&["list", "--limit", "2"]).unwrap().contains("There are more"));

    drop(offline);
    until("the one who left is not listed", || {
        names(&mut moderator, json!({"only": "online"})).as_array().unwrap().len() == 4
    });
    let _crowd = [(); 20].map(|()| server.guest());
    let first = moderator.ok(json!({"type": "players"}));
    let rest = moderator.ok(json!({"type": "players", "cursor": first["next"]}));
    assert_has(
        &rest,
        json!({"players": [{}, {}, {}, {}, {"player": {"name": "Mo"}}], "next": null}),
    );
}

#[test]
fn the_status_and_the_log_say_how_the_site_is_used() {
    let mut server = Server::start();
    let mut moderator = server.moderator("Mo");
    let mut table = Table::new(&server, marathon(), json!({}));
    moderator.create(marathon(), json!({}));
    table.players[0].ok(report(&moderator, json!({})));
    let status = moderator.ok(json!({"type": "site_status"}));
    assert_has(&status, json!({"online": 3, "open_reports": 1, "backed_up_at": null}));
    assert!(status["database_bytes"].as_u64().unwrap() > 100_000);
    let days = status["matches_by_day"].as_array().unwrap();
    assert_eq!((days.len(), days.iter().flat_map(Value::as_u64).sum::<u64>()), (7, 1));

    server.restart();
    until("activity is logged", || server.log().contains("moves=0 open_reports=1"));
}

#[test]
fn the_operator_names_the_site_and_gives_its_rules_in_a_file_however_it_was_saved() {
    let mut server = Server::start();
    assert_eq!(
        server.get("/api/site").json(),
        json!({"name": null, "contact": null, "rules": null})
    );
    let (unnamed, database) = (server.get("/").header("etag").to_owned(), server.database.clone());
    server.kill();

    let file = database.folder.path().join("rules.txt");
    let saved = "\u{feff}Be kind.\r\n\r\n请友善。\r\n".encode_utf16().flat_map(u16::to_le_bytes);
    std::fs::write(&file, Vec::from_iter(saved)).unwrap();
    let name = "Al's \"{head}\" <club>";
    let flags = [
        "--site-name",
        name,
        "--contact",
        "al@example.org",
        "--rules-file",
        file.to_str().unwrap(),
    ];
    let server = Server::on(database, &flags);
    let details = server.get("/api/site").json();
    assert_fits("SiteDetails", &details);
    assert_eq!(
        details,
        json!({"name": name, "contact": "al@example.org", "rules": "Be kind.\n\n请友善。"})
    );
    assert_eq!(server.get("/manifest.json").json()["name"], name);
    let escaped = "Al's &quot;{head}&quot; &lt;club&gt;";
    let page = server.request("GET", "/", &[("if-none-match", &unnamed)], b"");
    assert!(
        page.text().contains(&format!("<title>{escaped}</title>"))
            && page.text().contains(&format!("data-site=\"{escaped}\""))
    );
    assert_eq!(
        server.request("GET", "/", &[("if-none-match", page.header("etag"))], b"").status,
        304
    );
    assert!(
        server
            .get("/p/euclid/1/1")
            .text()
            .contains(&format!("og:site_name\" content=\"{escaped}\""))
    );

    std::fs::write(file.with_file_name("latin.txt"), b"Don\x92t be rude").unwrap();
    for (flag, value, cause) in [
        ("--site-name", &*"x".repeat(41), "at most 40"),
        ("--rules-file", "latin.txt", "latin.txt: line 1 is not in UTF-8"),
        ("--rules-file", "absent.txt", "cannot read absent.txt"),
    ] {
        let mut command = lastmove();
        command.current_dir(server.database.folder.path()).args([
            "serve",
            "--listen",
            "127.0.0.1:0",
            flag,
            value,
        ]);
        let error = String::from_utf8(command.output().unwrap().stderr).unwrap();
        assert!(error.contains(cause), "{error}");
    }
}
