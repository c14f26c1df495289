//! Whoever is removed, shut out, banned or deleted is gone from every tournament.

use crate::classes::{attempt, come_back, enrol, of_class, pupil, set_tasks};
use crate::duels::paired;
use crate::support::*;
use crate::tournaments::{about, arena, entrants, get, round_robin, scores, walk_over};

fn delete(account: &mut Socket) {
    account.ok(json!({"type": "delete_account", "password": Socket::PASSWORD}));
}

/// A class's arena in play, with the teacher, the assignment and the arena's id.
fn class_arena(server: &Server) -> (Socket, Value, Value) {
    let mut teacher = server.guest();
    let set = set_tasks(&mut teacher, json!({}));
    let id =
        teacher.ok(with(arena(), json!({"class": set["class"]["class"]})))["tournament"].clone();
    teacher.ok(about("begin", &id));
    (teacher, set, id)
}

#[test]
fn a_removed_entrant_has_one_name_everywhere_and_opponents_keep_their_points() {
    let server = Server::start();
    let mut host = server.guest();
    let id = &host.ok(round_robin())["tournament"];
    let [mut ann, mut ben] = entrants(&server, id, ["Ann", "Ben"]);
    let leg = host.ok(about("begin", id))["boards"][0].clone();
    host.about("watch", &leg);
    walk_over(&mut ann, &mut ben);
    host.expect(json!({"type": "tournament", "status": "finished"}));
    host.unread.clear();
    let after = host.ok(with(about("remove", id), json!({"player": ben.id})));
    assert_eq!(scores(&after), json!([["Ann", 3, 1, 0]]));
    let live = host.expect(json!({"type": "match", "match": leg}));
    for shown in [get(&server, id, "/duels").json(), server.find(&leg), live] {
        let shown = shown.to_string();
        assert!(shown.contains("Removed player") && !shown.contains("Ben"), "{shown}");
    }
}

#[test]
fn a_removed_pupil_forfeits_and_is_neither_paired_nor_heard() {
    let server = Server::start();
    let (mut teacher, set, id) = class_arena(&server);
    let [(mut ann, _), (mut ben, him)] = ["Ann", "Ben"].map(|name| pupil(&server, &set, name));
    ann.ok(about("enter", &id));
    ben.ok(about("enter", &id));
    let leg = paired(&mut ben);
    assert_eq!(paired(&mut ann), leg);
    ben.about("join", &leg);
    let chat = json!({"type": "chat", "match": leg, "text": "Hello"});
    assert_eq!(ben.ok(chat.clone())["from"]["name"], "Ben");

    teacher.ok(of_class("remove_pupil", &set, json!({"pupil": him["id"]})));
    let view =
        ann.expect(json!({"type": "tournament", "playing": 0, "entrants": 1, "you": {"won": 1}}));
    assert_eq!(scores(&view), json!([["Ann", 3, 1, 0]]));
    let outside = ben.expect(json!({"type": "tournament", "class": null, "playing": 0}));
    assert_eq!((scores(&outside), &outside["you"]), (json!([["Pupil 1", 3, 1, 0]]), &Value::Null));
    ben.refused(chat, "not_allowed");
    ben.refused(about("enter", &id), "not_allowed");
    assert!(!ben.ok(json!({"type": "inbox"})).to_string().contains("Ann"));

    // The device is free for another pupil, who starts from nothing.
    ben.ok(enrol(&set, "Cat"));
    assert_has(&ben.ok(about("enter", &id))["you"], json!({"player": {"name": "Cat"}, "lost": 0}));
    assert_eq!(paired(&mut ben), paired(&mut ann));
}

#[test]
fn a_new_code_takes_the_place_from_the_device_and_keeps_it_for_the_pupil() {
    let server = Server::start();
    let (mut teacher, set, id) = class_arena(&server);
    let [(mut ann, _), (mut tablet, him)] = ["Ann", "Ben"].map(|name| pupil(&server, &set, name));
    let unfinished = attempt(&mut tablet, &set, 0);
    ann.ok(about("enter", &id));
    tablet.ok(about("enter", &id));
    let first = teacher.expect(json!({"type": "tournament", "playing": 1}))["boards"][0].clone();
    ann.ok(about("withdraw", &id));
    walk_over(&mut tablet, &mut ann);
    tablet.expect(json!({"type": "tournament", "you": {"points": 3}}));

    let changed =
        teacher.ok(of_class("change_pupil", &set, json!({"pupil": him["id"], "new_code": true})));
    tablet.expect(json!({"type": "tournament", "class": null}));
    assert_eq!(tablet.ok(about("follow", &id))["you"], Value::Null);
    assert_eq!(tablet.play(&unfinished, 0, json!({"multiple": 2}))["code"], "not_allowed");
    assert_eq!(ann.ok(about("enter", &id))["playing"], 0);

    let mut phone = server.guest();
    phone.ok(come_back(&changed["pupils"][1]));
    let back = phone.ok(about("enter", &id));
    assert_has(&back, json!({"entrants": 2, "you": {"points": 3, "player": {"name": "Ben"}}}));
    assert_eq!(paired(&mut phone), paired(&mut ann));
    let seats = teacher.about("watch", &first)["seats"].clone();
    let his = seats.as_array().unwrap().iter().find(|own| own["id"] == tablet.id);
    assert_eq!(his.unwrap()["name"], "Ben");
}

#[test]
fn a_new_code_in_a_duel_forfeits_it_under_the_pupils_name() {
    let server = Server::start();
    let (mut teacher, set, id) = class_arena(&server);
    let [(mut ann, _), (mut ben, him)] = ["Ann", "Ben"].map(|name| pupil(&server, &set, name));
    ann.ok(about("enter", &id));
    ben.ok(about("enter", &id));
    let leg = paired(&mut ann);
    ann.about("join", &leg);
    teacher.ok(of_class("change_pupil", &set, json!({"pupil": him["id"], "new_code": true})));
    let view = ann.expect(json!({"type": "tournament", "playing": 0, "you": {"won": 1}}));
    assert_eq!(scores(&view), json!([["Ann", 3, 1, 0], ["Ben", 0, 0, 1]]));
    assert!(ann.about("watch", &leg)["seats"].to_string().contains("Ben"));
}

#[test]
fn deleting_a_class_calls_off_its_tournaments() {
    let server = Server::start();
    let (mut teacher, set, playing) = class_arena(&server);
    let terms = json!({"class": set["class"]["class"], "title": "Year 9"});
    let waiting = teacher.ok(with(arena(), terms))["tournament"].clone();
    teacher.ok(of_class("delete_class", &set, json!({})));
    for id in [playing, waiting] {
        teacher.expect(json!({"tournament": id, "status": "finished", "cancelled": true}));
    }
    assert_eq!(server.database.number("SELECT count(title) FROM tournaments"), 0);
}

#[test]
fn a_banned_player_has_no_standing_for_as_long_as_the_ban_lasts() {
    let server = Server::start();
    let (mut host, mut moderator) = (server.guest(), server.moderator("Owl"));
    let [past, live, coming] =
        [round_robin(), arena(), arena()].map(|terms| host.ok(terms)["tournament"].clone());
    let [mut ann, mut ben] = entrants(&server, &past, ["Ann", "Ben"]);
    host.ok(about("begin", &past));
    walk_over(&mut ann, &mut ben);
    host.expect(json!({"tournament": past, "status": "finished"}));
    ann.ok(about("enter", &coming));
    ann.ok(about("enter", &live));
    ben.ok(about("enter", &live));
    host.ok(about("begin", &live));

    let measure = |action| json!({"type": "moderate", "player": ann.id, "action": action});
    moderator.ok(measure("ban"));
    ben.expect(json!({"tournament": live, "entrants": 1, "playing": 0, "you": {"won": 1}}));
    assert_has(
        &get(&server, &past, "").json(),
        json!({"entrants": 1, "standings": [{"rank": 1, "lost": 1}]}),
    );
    assert_has(&get(&server, &coming, "").json(), json!({"entrants": 0, "standings": []}));
    moderator.ok(measure("unban"));
    assert_eq!(
        scores(&get(&server, &past, "").json()),
        json!([["Ann", 3, 1, 0], ["Ben", 0, 0, 1]])
    );
    assert_eq!(server.again(&ann).ok(about("enter", &live))["you"]["state"], "active");
}

#[test]
fn a_deleted_account_leaves_nothing_waiting_for_it() {
    let server = Server::start();
    let (mut host, mut cat) = (server.guest(), server.account("Cat"));
    let own = cat.ok(arena())["tournament"].clone();
    let [begun, coming] = [(); 2].map(|()| host.ok(round_robin())["tournament"].clone());
    cat.ok(about("enter", &begun));
    cat.ok(about("unfollow", &begun));
    cat.ok(about("enter", &coming));
    let [mut ann, mut ben] = entrants(&server, &begun, ["Ann", "Ben"]);
    host.ok(about("begin", &begun));
    delete(&mut cat);
    assert_has(&get(&server, &own, "").json(), json!({"cancelled": true, "code": null}));
    assert_eq!(get(&server, &coming, "").json()["entrants"], 0);
    host.expect(json!({"tournament": begun, "duels_left": 1}));
    walk_over(&mut ann, &mut ben);
    let last = host.expect(json!({"tournament": begun, "status": "finished"}));
    assert_eq!(scores(&last), json!([["Ann", 6, 2, 0], ["Ben", 3, 1, 1]]));
}
