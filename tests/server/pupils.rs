//! A pupil is one person on every device, and a roster lists them before they come.

use crate::classes::*;
use crate::progress::{best_play, play_well, solutions};
use crate::support::*;

fn device(server: &Server, you: &Value) -> Socket {
    let mut player = server.guest();
    player.ok(come_back(you));
    player
}

fn progress(player: &mut Socket) -> Value {
    player.ok(json!({"type": "progress"}))
}

fn add(set: &Value, names: Value) -> Value {
    of_class("add_pupils", set, json!({"names": names}))
}

#[test]
fn a_try_is_its_pupils_on_any_device_and_nobody_elses() {
    let mut server = Server::start();
    let mut teacher = server.guest();
    let set = set_tasks(&mut teacher, json!({}));
    let [(mut tablet, ann), (mut ben, him)] = ["Ann", "Ben"].map(|name| pupil(&server, &set, name));
    let id = attempt(&mut tablet, &set, 0);
    tablet.play(&id, 0, json!({"multiple": 2}));
    tablet.expect(json!({"type": "state", "ply": 2}));
    let next = json!({"type": "move", "match": id, "ply": 2, "move": {"multiple": 1}});
    for other in [&mut ben, &mut teacher] {
        assert_eq!(other.about("watch", &id)["you"], Value::Null);
        other.refused(next.clone(), "not_seated");
    }

    server.restart();
    let mut phone = server.guest();
    assert_eq!(phone.about("watch", &id)["you"], Value::Null);
    phone.ok(come_back(&ann));
    phone.expect(json!({"type": "match", "match": id, "you": 0}));
    let again = phone.ok(of_set("attempt", &set, json!({"task": 0})));
    assert_has(&again, json!({"match": id, "you": 0, "ply": 2}));
    assert_eq!(phone.about("hint", &id)["type"], "hinted");

    // The player who began it now acts as another pupil.
    let (mut teacher, mut tablet) = (server.again(&teacher), server.again(&tablet));
    let renew = json!({"pupil": ann["id"], "new_code": true});
    let renewed = teacher.ok(of_class("change_pupil", &set, renew))["pupils"][0].clone();
    until("the code is withdrawn", || phone.about("watch", &id)["you"].is_null());
    tablet.ok(come_back(&him));
    tablet.refused(next, "not_allowed");

    play_well(&server, &mut device(&server, &renewed), &id);
    let marks = teacher.ok(of_set("marks", &set, json!({})));
    assert_has(&marks["pupils"][0]["tasks"][0], json!({"tries": 1, "solved_on": 1, "hints": 1}));
}

#[test]
fn lessons_ladder_and_streak_follow_the_pupil_and_outlast_a_new_code() {
    let server = Server::start();
    let mut teacher = server.guest();
    let set = set_tasks(&mut teacher, json!({}));
    let [(mut tablet, ann), (mut ben, _)] = ["Ann", "Ben"].map(|name| pupil(&server, &set, name));
    let mut phone = device(&server, &ann);
    for (number, step) in solutions(&server, "euclid").into_iter().enumerate() {
        [&mut tablet, &mut phone][usize::from(number >= 3)].ok(step);
    }
    for seed in 0..4 {
        let start = server.get(&format!("/api/puzzles/euclid?difficulty=2&seed={seed}")).json();
        let puzzle = json!({"kind": "euclid", "difficulty": 2, "seed": seed});
        let go = json!({"type": "solve", "puzzle": puzzle, "moves": best_play(&server, &start)});
        assert_eq!([&mut tablet, &mut phone][seed % 2].ok(go.clone())["counted"], true);
        assert_eq!([&mut phone, &mut tablet][seed % 2].ok(go)["counted"], false);
    }
    for (player, rung) in [(&mut tablet, 1), (&mut phone, 2)] {
        let climb = player.ok(json!({"type": "climb", "game": {"kind": "euclid"}}));
        assert_eq!(climb["rung"], rung);
        play_well(&server, player, &climb["match"]);
    }
    let euclid = json!({"rung": 2, "steps": Vec::from_iter(1..=9)});
    let whole = json!({"games": [{"rung": 0}, euclid], "streak": {"current": 4, "best": 4}});
    [&mut tablet, &mut phone].into_iter().for_each(|own| assert_has(&progress(own), whole.clone()));
    assert_has(&progress(&mut ben), json!({"games": [{}, {"rung": 0, "steps": []}]}));

    let about = json!({"pupil": ann["id"]});
    let renew = with(about.clone(), json!({"new_code": true}));
    let renewed = teacher.ok(of_class("change_pupil", &set, renew))["pupils"][0].clone();
    assert_has(&progress(&mut device(&server, &renewed)), whole);
    teacher.ok(of_class("remove_pupil", &set, about));
    let strays = "SELECT count(*) FROM progress WHERE player NOT IN (SELECT id FROM players)";
    assert_eq!(server.database.number(strays), 0);
}

#[test]
fn names_that_only_look_alike_are_two_pupils_in_a_class_and_its_tournament() {
    let server = Server::start();
    let mut teacher = server.guest();
    let set = set_tasks(&mut teacher, json!({}));
    let names = ["Ian", "Lan", "Amy", "Arny", "Li Na", "Lina"];
    let mut pupils = names.map(|name| pupil(&server, &set, name));
    for twin in ["IAN", " amy ", "Ｌａｎ", "li  na"] {
        server.guest().refused(enrol(&set, twin), "name_taken");
    }
    let arena = with(crate::tournaments::arena(), json!({"class": set["class"]["class"]}));
    let id = teacher.ok(arena)["tournament"].clone();
    for (player, _) in &mut pupils {
        player.ok(crate::tournaments::about("enter", &id));
    }
    teacher.ok(of_class("remove_pupil", &set, json!({"pupil": pupils[0].1["id"]})));
    let left = names[1..].iter().map(|name| json!({"player": {"name": name}}));
    teacher.expect(json!({"type": "tournament", "standings": Vec::from_iter(left)}));
}

#[test]
fn a_pupil_of_the_second_release_keeps_their_name_and_takes_no_look_alikes() {
    let database = Fixture::load("0.2.0", Database::new()).database;
    database.execute("UPDATE pupils SET name = 'Ian', skeleton = 'lan'");
    let server = Server::on(database, &[]);
    let mended = "SELECT count(*) FROM pupils WHERE skeleton = 'ian'";
    until("the name is compared by its spelling", || server.database.number(mended) == 1);
}

#[test]
fn a_roster_is_added_whole_or_not_at_all_and_shuts_strangers_out() {
    let server = Server::start();
    let mut teacher = server.guest();
    let set = set_tasks(&mut teacher, json!({}));
    let (mut early, _) = pupil(&server, &set, "Ann");
    early.refused(add(&set, json!(["Zed"])), "not_allowed");
    teacher.refused(add(&set, json!([])), "bad_message");
    let crowd = Vec::from_iter((0..500).map(|number| format!("Pupil {number}")));
    teacher.refused(add(&set, json!(crowd)), "class_full");
    for (names, code, index) in [
        (json!(["Ben", "Cy", "ben"]), "name_taken", 2),
        (json!(["Ben", "ANN"]), "name_taken", 1),
        (json!(["Ben", " ", "Cy"]), "bad_name", 1),
        (json!(["x".repeat(49)]), "bad_name", 0),
    ] {
        assert_has(&teacher.ask(add(&set, names)), json!({"code": code, "index": index}));
    }
    assert_has(
        &teacher.ok(of_class("class", &set, json!({}))),
        json!({"open": true, "pupils": [{}]}),
    );

    let long = "María Fernanda Rodríguez de la Fuente";
    let roster = with(add(&set, json!(["Ben", long])), json!({"key": "k"}));
    let listed = teacher.ok(roster.clone());
    let come = |all: [bool; 3]| json!({"pupils": all.map(|has| json!({"has_come": has}))});
    assert_has(&listed, with(come([true, false, false]), json!({"open": false})));
    assert_eq!(teacher.ok(roster)["pupils"], listed["pupils"]);
    server.guest().refused(enrol(&set, "Stranger"), "class_closed");

    teacher.ok(of_class("class", &set, json!({"follow": true})));
    assert_eq!(server.guest().ok(come_back(&listed["pupils"][2]))["you"]["name"], long);
    teacher.expect(come([true, false, true]));
    teacher.ok(of_class("change_class", &set, json!({"open": true})));
    assert_eq!(teacher.ok(add(&set, json!(["Dev"])))["open"], true);
    server.guest().refused(enrol(&set, "Ben"), "name_taken");
}
