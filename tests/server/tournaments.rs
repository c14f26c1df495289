//! Hosting, entering and playing tournaments, and what is left afterwards.

use crate::duels::{paired, play_leg};
use crate::support::*;

pub fn arena() -> Value {
    with(round_robin(), json!({"format": "arena", "duration_ms": 3_600_000}))
}

pub fn round_robin() -> Value {
    json!({"type": "host", "game": {"kind": "euclid"}, "format": "round_robin", "difficulty": 1, "clock": clock(600_000, 0)})
}

pub fn about(request: &str, tournament: &Value) -> Value {
    json!({"type": request, "tournament": tournament})
}

fn named(server: &Server, name: &str) -> Socket {
    server.socket().hello(json!({"name": name}))
}

pub fn entrants<const N: usize>(server: &Server, id: &Value, names: [&str; N]) -> [Socket; N] {
    names.map(|name| {
        let mut entrant = named(server, name);
        entrant.ok(about("enter", id));
        entrant
    })
}

pub fn get(server: &Server, id: &Value, rest: &str) -> Response {
    server.get(&format!("/api/tournaments/{}{rest}", id.as_str().unwrap()))
}

/// Each entrant's name, points, duels won and duels lost.
pub fn scores(view: &Value) -> Value {
    let score =
        |own: &Value| json!([own["player"]["name"], own["points"], own["won"], own["lost"]]);
    view["standings"].as_array().unwrap().iter().map(score).collect()
}

/// The loser resigns both legs.
pub fn walk_over(winner: &mut Socket, loser: &mut Socket) {
    for _ in 0..2 {
        let leg = paired(winner);
        assert_eq!(paired(loser), leg);
        loser.ok(json!({"type": "resign", "match": leg}));
    }
}

#[test]
fn an_arena_is_played_through_a_restart_to_standings_that_last() {
    let mut server = Server::start();
    let mut host = server.guest();
    let hosted = host.ok(with(arena(), json!({"title": " Year  9 ", "key": "k"})));
    assert_has(
        &hosted,
        json!({"type": "tournament", "status": "waiting", "title": "Year 9", "standings": []}),
    );
    let (id, code) = (&hosted["tournament"], &hosted["code"]);
    assert_eq!(&host.ok(with(arena(), json!({"key": "k"})))["tournament"], id);
    let [mut ann, mut ben] = entrants(&server, code, ["Ann", "Ben"]);
    ann.refused(about("begin", id), "not_allowed");
    host.ok(about("begin", id));
    let first = paired(&mut ann);
    assert_has(&server.find(&first), json!({"duel": {"tournament": id, "leg": 1}}));

    server.restart();
    let [mut host, mut ann, mut ben2] = [&host, &ann, &ben].map(|own| server.again(own));
    assert_eq!(paired(&mut ben), first);
    assert_has(&ann.ok(about("follow", id)), json!({"boards": [first], "you": {"match": first}}));
    assert_eq!(paired(&mut ann), first);
    ben2.ok(about("follow", id));
    assert_has(
        &host.ok(about("end", id)),
        json!({"status": "playing", "pairing": false, "remaining_ms": 0}),
    );
    let players = &mut [&mut ann, &mut ben2];
    let (_, slow) = play_leg(&server, players, &first, 60_000);
    let second = paired(players[0]);
    play_leg(&server, players, &second, 0);
    assert_eq!(players[0].about("rematch", &second)["code"], "no_rematch");

    let last = players[0].expect(json!({"type": "tournament", "status": "finished", "code": null}));
    let names = ["Ann", "Ben"];
    assert_eq!(scores(&last), json!([[names[1 - slow], 3, 1, 0], [names[slow], 1, 0, 1]]));
    assert!(players[0].unread.iter().all(|message| message["type"] != "paired"), "told twice");
    players[0].refused(about("follow", code), "no_such_tournament");
    players[0].refused(about("enter", id), "tournament_over");
    players[0].ok(json!({"type": "rename", "name": "Someone else"}));
    assert_eq!(get(&server, id, "").json()["standings"], last["standings"]);
    let duels =
        get(&server, id, &format!("/duels?player={}", players[0].id.as_str().unwrap())).json();
    assert_fits("DuelPage", &duels);
    assert_has(
        &duels,
        json!({"duels": [{"legs": [first, second], "result": {"winner": players[1 - slow].id, "by": "time"}}]}),
    );
    assert_has(
        &server.get("/api/tournaments?status=finished").json(),
        json!({"tournaments": [{"tournament": id, "entrants": 2}]}),
    );
}

#[test]
fn only_those_who_follow_are_paired_and_a_no_show_is_paused_until_they_return() {
    let server = Server::start();
    let mut host = server.guest();
    let id = &host.ok(arena())["tournament"];
    let [mut ann, mut ben, mut cat] = entrants(&server, id, ["Ann", "Ben", "Cat"]);
    ann.ok(about("unfollow", id));
    assert_has(
        &host.ok(about("begin", id)),
        json!({"standings": [{"state": "active"}, {}, {}], "playing": 1}),
    );
    let leg = paired(&mut ben);
    assert_eq!(paired(&mut cat), leg);
    let view = ben.about("join", &leg);
    if view["turn"] == view["you"] {
        ben.play(&leg, 0, json!({"multiple": 1}));
    }
    server.database.pass_time(40_000);
    cat.expect(json!({"type": "tournament", "playing": 0, "you": {"state": "away", "points": 0, "lost": 1}}));
    assert_has(
        &ben.ok(about("withdraw", id))["you"],
        json!({"state": "paused", "points": 3, "rank": 1}),
    );
    assert_eq!(ben.ok(about("follow", id))["you"]["state"], "paused");
    assert_eq!(cat.ok(about("follow", id))["you"]["state"], "active");
    let [mut dan] = entrants(&server, id, ["Dan"]);
    assert_eq!(paired(&mut dan), paired(&mut cat));
    ann.ok(about("follow", id));
    ben.ok(about("enter", id));
    assert_eq!(paired(&mut ann), paired(&mut ben));
}

#[test]
fn in_a_round_robin_everyone_meets_and_a_leaver_forfeits_the_rest() {
    let server = Server::start();
    let mut host = server.guest();
    let id = &host.ok(with(round_robin(), json!({"meetings": 2})))["tournament"];
    let [mut ann] = entrants(&server, id, ["Ann"]);
    host.refused(about("begin", id), "too_few_entrants");
    let [mut ben, mut cat, mut dan] = entrants(&server, id, ["Ben", "Cat", "Dan"]);
    assert_has(&dan.ok(about("withdraw", id)), json!({"entrants": 3}));
    assert_has(&host.ok(about("begin", id)), json!({"duels_left": 6}));
    dan.refused(about("enter", id), "already_started");
    assert_has(&cat.ok(about("withdraw", id)), json!({"duels_left": 2, "you": {"state": "left"}}));
    walk_over(&mut ann, &mut ben);
    walk_over(&mut ann, &mut ben);
    let last = host.expect(json!({"type": "tournament", "status": "finished"}));
    assert_eq!(scores(&last), json!([["Ann", 12, 4, 0], ["Ben", 6, 2, 2], ["Cat", 0, 0, 4]]));
    assert_eq!(get(&server, id, "/duels").json()["duels"].as_array().unwrap().len(), 6);
}

#[test]
fn whoever_played_ranks_above_whoever_did_not_and_the_level_share_a_rank() {
    let server = Server::start();
    let mut host = server.guest();
    let id = &host.ok(arena())["tournament"];
    for mut absent in entrants(&server, id, ["Cat", "Dan"]) {
        absent.ok(about("unfollow", id));
    }
    let [mut ann, mut ben] = entrants(&server, id, ["Ann", "Ben"]);
    host.ok(about("begin", id));
    let [mut eve, mut fay] = entrants(&server, id, ["Eve", "Fay"]);
    let unplayed = paired(&mut eve);
    host.ok(about("end", id));
    fay.about("forfeit", &unplayed);
    walk_over(&mut ann, &mut ben);
    let last = host.expect(json!({"type": "tournament", "status": "finished"}));
    let row = |name, rank, points, legs_played, legs_won| json!({"player": {"name": name}, "rank": rank, "points": points, "legs_played": legs_played, "legs_won": legs_won});
    assert_has(
        &last["standings"],
        json!([
            row("Ann", 1, 3, 2, 2),
            row("Eve", 2, 3, 0, 0),
            row("Ben", 3, 0, 2, 0),
            row("Cat", 4, 0, 0, 0),
            row("Dan", 4, 0, 0, 0),
            row("Fay", 4, 0, 0, 0)
        ]),
    );
}

#[test]
fn an_accounts_new_name_reaches_the_standings_and_an_alias_stays() {
    let server = Server::start();
    let (mut host, mut ann) = (server.guest(), server.account("Ann"));
    let [own, alias, taken] = [(); 3].map(|()| host.ok(arena())["tournament"].clone());
    ann.ok(about("enter", &own));
    ann.ok(with(about("enter", &alias), json!({"name": "Zed"})));
    ann.ok(about("enter", &taken));
    entrants(&server, &taken, ["Anna"]);
    ann.ok(json!({"type": "rename", "name": "Anna"}));
    assert_eq!(
        scores(&get(&server, &taken, "").json()),
        json!([["Ann", 0, 0, 0], ["Anna", 0, 0, 0]])
    );
    host.expect(
        json!({"tournament": own, "standings": [{"player": {"name": "Anna", "account": true}}]}),
    );
    assert_eq!(scores(&get(&server, &alias, "").json()), json!([["Zed", 0, 0, 0]]));
}

#[test]
fn a_guest_who_signs_in_brings_their_places_and_classes() {
    let server = Server::start();
    let (mut guest, mut account, mut host) =
        (server.guest(), server.account("Ann"), server.guest());
    let class = guest.ok(json!({"type": "open_class", "title": "9B"}))["class"].clone();
    let [hosted, id] = [&mut guest, &mut host].map(|own| own.ok(arena())["tournament"].clone());
    guest.ok(with(about("enter", &id), json!({"name": "Zed"})));
    let [mut ben] = entrants(&server, &id, ["Ben"]);
    host.ok(about("begin", &id));
    ben.ok(about("withdraw", &id));
    let leg = paired(&mut ben);
    ben.about("forfeit", &leg);
    guest.expect(json!({"you": {"won": 1}}));

    let to = |other: &Socket| json!({"type": "hand_over", "token": other.token});
    guest.refused(to(&host), "not_allowed");
    account.refused(to(&account), "not_allowed");
    guest.refused(json!({"type": "hand_over", "token": "x"}), "bad_token");
    for twin in [&mut guest, &mut account] {
        twin.ok(about("enter", &hosted));
    }
    guest.ok(to(&account));
    assert_eq!(scores(&get(&server, &hosted, "").json()), json!([["Ann", 0, 0, 0]]));
    assert_has(
        &account.ok(about("follow", &id))["you"],
        json!({"points": 3, "player": {"name": "Zed"}}),
    );
    assert_eq!(guest.ok(about("follow", &id))["you"], Value::Null);
    assert!(server.find(&leg)["seats"].to_string().contains("Zed"));
    guest.refused(about("begin", &hosted), "not_allowed");
    account.ok(about("begin", &hosted));
    assert_eq!(account.ok(json!({"type": "class", "class": class}))["teaching"], true);
}

#[test]
fn a_rated_tournament_takes_accounts_and_engines_come_only_where_allowed() {
    let server = Server::start();
    let (mut host, mut engine) = (server.guest(), server.socket().hello(json!({"engine": true})));
    engine.refused(about("enter", &host.ok(arena())["tournament"]), "not_allowed");
    let open = host.ok(with(arena(), json!({"engines": true})));
    assert_has(&engine.ok(about("enter", &open["tournament"])), json!({"you": {"engine": true}}));
    host.refused(with(arena(), json!({"engines": true, "rated": true})), "cannot_be_rated");

    let id = &host.ok(with(round_robin(), json!({"rated": true, "private": true})))["tournament"];
    host.refused(about("enter", id), "account_required");
    let (mut ann, mut ben) = (server.account("Ann"), server.account("Ben"));
    ann.ok(about("enter", id));
    ben.ok(about("enter", id));
    host.ok(about("begin", id));
    walk_over(&mut ann, &mut ben);
    host.expect(json!({"tournament": id, "status": "finished"}));
    assert_eq!(server.database.number("SELECT count(*) FROM rating_changes"), 2);
    assert_eq!(server.get("/api/matches").json()["matches"], json!([]));
    assert_eq!(server.get("/api/tournaments?status=finished").json()["tournaments"], json!([]));
    assert_has(
        &ben.ok(json!({"type": "my_tournaments"})),
        json!({"tournaments": [{"tournament": id}]}),
    );

    ben.ok(json!({"type": "delete_account", "password": Socket::PASSWORD}));
    host.expect(json!({"standings": [{}, {"player": {"name": "Deleted player"}, "lost": 1}]}));
}

#[test]
fn two_entrants_cannot_share_a_name_even_by_entering_at_once() {
    let server = Server::start();
    let mut host = server.guest();
    let id = &host.ok(arena())["tournament"];
    let twins = ["Ann", "ann", "A n n", "Аnn"].map(|name| named(&server, name));
    let answers = race(twins, |mut own| own.ask(about("enter", id))["code"] == "name_taken");
    assert_eq!(answers.iter().filter(|&&is_taken| is_taken).count(), 3);
    let mut late = named(&server, "Ann");
    let entered = late.ok(with(about("enter", id), json!({"name": "Ann B"})));
    assert_has(&entered, json!({"entrants": 2, "you": {"player": {"name": "Ann B"}}}));

    let removal = with(about("remove", id), json!({"player": late.id}));
    late.refused(removal.clone(), "not_allowed");
    assert_has(&host.ok(removal), json!({"entrants": 1}));
    late.expect(json!({"you": {"state": "removed"}}));
    late.refused(with(about("enter", id), json!({"name": "Zed"})), "not_allowed");
    assert_has(&host.ok(about("call_off", id)), json!({"status": "finished", "cancelled": true}));
    assert_eq!(server.get("/api/tournaments?status=finished").json()["tournaments"], json!([]));
}

#[test]
fn an_entry_has_its_own_name_which_is_no_accounts() {
    let server = Server::start();
    let (mut ann, mut ben) = (server.account("Ann"), named(&server, "Ben"));
    let rated = &ann.ok(with(arena(), json!({"rated": true})))["tournament"];
    let own = ann.ok(with(about("enter", rated), json!({"name": "Zed"})));
    assert_has(&own["you"]["player"], json!({"name": "Ann", "account": true}));

    let id = &ann.ok(arena())["tournament"];
    for (entrant, name) in [(&mut ann, "Zed"), (&mut ben, "Ben B")] {
        entrant.ok(with(about("enter", id), json!({"name": name})));
        assert_eq!(
            entrant.ok(about("enter", id))["you"]["player"],
            json!({"id": entrant.id, "name": name})
        );
    }
    ann.ok(about("begin", id));
    let seats = server.find(&paired(&mut ben))["seats"].clone();
    assert!(seats.as_array().unwrap().contains(&json!({"id": ann.id, "name": "Zed"})), "{seats}");
    assert_eq!(server.again(&ben).ok(about("follow", id))["you"]["player"]["name"], "Ben B");
}

#[test]
fn a_large_field_is_paged_and_its_spreadsheet_keeps_names_as_text() {
    let server = Server::unlimited();
    let id = &server.guest().ok(arena())["tournament"];
    entrants(&server, id, ["=1+1", "@Ann, \"A\"", "007", "李雷", "-"]);
    // Some of these are given the same name by the server.
    (0..300).for_each(|_| drop(server.guest().ok(about("enter", id))));
    let page = get(&server, id, "").json();
    assert_fits("Message", &page);
    assert_eq!((page["standings"].as_array().unwrap().len(), &page["next"]), (100, &json!("100")));
    assert_has(
        &get(&server, id, "?cursor=304").json(),
        json!({"standings": [{"rank": 305}], "next": null}),
    );
    let few = server.socket().ok(with(about("follow", id), json!({"top": 1})));
    assert_has(&few, json!({"standings": [{"rank": 1}], "entrants": 305}));

    let file = get(&server, id, "/standings.csv");
    assert_eq!(file.header("content-type"), "text/csv; charset=utf-8");
    let rows = file.text().strip_prefix('\u{FEFF}').expect("a byte-order mark");
    let rows = csv::Reader::from_reader(rows.as_bytes()).into_records();
    let names = Vec::from_iter(rows.map(|row| row.unwrap()[1].to_owned()));
    assert_eq!(names[..5], ["'=1+1", "'@Ann, \"A\"", "'007", "李雷", "'-"]);
    assert_eq!(std::collections::HashSet::<_>::from_iter(&names).len(), 305);
}

#[test]
fn a_code_is_read_as_people_type_it_and_cannot_be_guessed() {
    let server = Server::start();
    let code = server.guest().ok(arena())["code"].as_str().unwrap().to_owned();
    let digits_from = |zero| code.bytes().flat_map(move |own| (zero..).nth((own - b'0').into()));
    let (mut ann, mut pest) = (server.guest(), server.guest());
    for typed in [
        format!(" {} {}\n", &code[..3], &code[3..]),
        format!("{}-{}", &code[..3], &code[3..]),
        digits_from('０').collect(),
        digits_from('០').collect(),
    ] {
        (0..50).for_each(|_| drop(ann.ok(about("follow", &json!(typed)))));
    }
    let (right, wrong) = (about("follow", &json!(code)), about("follow", &json!("000000")));
    let guess = |socket: &mut Socket| {
        (0..200).take_while(|_| socket.ask(wrong.clone())["code"] == "no_such_tournament").count()
    };
    assert!((20..25).contains(&guess(&mut pest)));
    pest.refused(right.clone(), "rate_limited");
    ann.ok(right);
    // However many guests and connections it uses, an address has about as many guesses.
    let others: usize =
        (0..40).map(|_| guess(&mut server.guest()) + guess(&mut server.socket())).sum();
    assert!((65..100).contains(&others), "{others}");
    assert_eq!(server.get("/api/tournaments/000000").status, 429);
}

#[test]
fn one_with_a_set_time_begins_although_nobody_follows_it() {
    let mut server = Server::start();
    let mut host = server.guest();
    let tomorrow = std::time::UNIX_EPOCH.elapsed().unwrap().as_millis() as u64 + 86_400_000;
    let id = &host.ok(with(arena(), json!({"starts_at": tomorrow})))["tournament"];
    server.database.execute("UPDATE tournaments SET starts_at = created_at, due_wall = created_at");
    server.restart();
    until("it begins", || get(&server, id, "").json()["status"] == "playing");
    server.database.pass_time(3_600_000);
    until("it ends", || get(&server, id, "").json()["status"] == "finished");
    assert_eq!(server.database.number("SELECT count(*) FROM codes"), 0);
}

#[test]
fn bad_terms_and_too_many_tournaments_are_refused_with_the_reason() {
    let server = Server::start();
    let mut host = server.guest();
    for (terms, code, reason) in [
        (json!({"duration_ms": 19_999}), "bad_message", "20 seconds"),
        (json!({"duration_ms": null}), "bad_message", "20 seconds"),
        (json!({"meetings": 2}), "bad_message", "round robin"),
        (
            json!({"format": "round_robin", "duration_ms": null, "meetings": 21}),
            "bad_message",
            "20 times",
        ),
        (json!({"starts_at": 1}), "bad_message", "future"),
        (json!({"title": "x".repeat(61)}), "bad_name", "60"),
        (json!({"game": euclid(25, 7)}), "bad_game", "kind"),
    ] {
        let message = host.refused(with(arena(), terms), code);
        assert!(message.contains(reason), "{message}");
    }
    let hosted = Vec::from_iter((0..10).map(|_| host.ok(arena())));
    assert!(host.refused(arena(), "rate_limited").contains("10 unfinished"));
    host.ok(about("call_off", &hosted[0]["code"]));
    host.ok(arena());
}

#[test]
fn a_league_gives_every_leg_one_start_and_ranks_by_the_exam_and_then_by_points() {
    let mut server = Server::start();
    let mut host = server.guest();
    host.refused(with(round_robin(), json!({"seed": 1})), "bad_message");
    host.refused(with(arena(), json!({"engines": true, "seed": 1})), "bad_message");
    let mut starts = Vec::new();
    for (seed, exams, ranks) in [(1, [75, 100], [1, 2]), (1, [50, 50], [1, 1]), (2, [0, 0], [1, 1])]
    {
        let league = with(round_robin(), json!({"engines": true, "seed": seed}));
        let id = &host.ok(league)["tournament"];
        let [mut ann, mut ben] =
            ["Ann", "Ben"].map(|name| server.socket().hello(json!({"name": name, "engine": true})));
        ann.ok(about("enter", id));
        ben.ok(about("enter", id));
        // Nobody in the audience gets a part in it.
        server.guest().refused(about("enter", id), "not_allowed");
        server.socket().hello(json!({"engine": true})).ok(about("enter", id));
        let [first, second] = [&ann, &ben].map(|own| own.id.as_str().unwrap());
        host.refused(with(about("begin", id), json!({"exams": {first: 101}})), "bad_message");
        host.refused(with(about("begin", id), json!({"exams": {first: 1}})), "too_few_entrants");
        host.ok(with(about("begin", id), json!({"exams": {first: exams[0], second: exams[1]}})));
        let mut last = Value::Null;
        for _ in 0..2 {
            let leg = paired(&mut ann);
            last = play_leg(&server, &mut [&mut ann, &mut ben], &leg, 0).0;
            starts.push(last["game"].clone());
        }
        assert_has(&last, json!({"duel": {"result": {"winner": null, "by": "draw"}}}));
        host.expect(json!({"tournament": id, "status": "finished"}));

        server.restart();
        host = server.again(&host);
        let row = |at: usize| json!({"rank": ranks[at], "exam": exams[1 - at], "points": 2, "drawn": 1, "lost": 0});
        assert_has(&get(&server, id, "").json()["standings"], json!([row(0), row(1)]));
    }
    assert!(starts[..4].iter().all(|own| *own == starts[0]), "{starts:?}");
    assert!(starts[4] == starts[5] && starts[4] != starts[0], "{starts:?}");
}
