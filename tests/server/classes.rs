//! Classes: who may do what, and marks that can be trusted.

use crate::duels::paired;
use crate::progress::{play_well, solutions};
use crate::support::*;

/// Opens a class, and returns its assignment: a position, a puzzle and a lesson.
pub fn set_tasks(teacher: &mut Socket, terms: Value) -> Value {
    let class = teacher.ok(json!({"type": "open_class", "title": "Year 9"}))["class"].clone();
    let tasks = json!([
        {"game": euclid(25, 7), "moves": [], "seat": 0, "bot": "perfect"},
        {"puzzle": {"kind": "paint_chain", "difficulty": 1}},
        {"lesson": "paint_chain"},
    ]);
    teacher.ok(with(
        json!({"type": "assign", "class": class, "title": "Week 1", "tasks": tasks}),
        terms,
    ))
}

pub fn enrol(set: &Value, name: &str) -> Value {
    json!({"type": "enrol", "code": set["class"]["code"], "name": name})
}

/// With what they were told of themselves.
pub fn pupil(server: &Server, set: &Value, name: &str) -> (Socket, Value) {
    let mut player = server.guest();
    let you = player.ok(enrol(set, name))["you"].clone();
    (player, you)
}

pub fn of_class(request: &str, set: &Value, fields: Value) -> Value {
    with(json!({"type": request, "class": set["class"]["class"]}), fields)
}

pub fn of_set(request: &str, set: &Value, fields: Value) -> Value {
    with(json!({"type": request, "assignment": set["assignment"]}), fields)
}

pub fn attempt(player: &mut Socket, set: &Value, task: u8) -> Value {
    player.ok(of_set("attempt", set, json!({"task": task})))["match"].clone()
}

pub fn come_back(you: &Value) -> Value {
    json!({"type": "come_back", "code": you["code"]})
}

#[test]
fn the_marks_say_what_each_pupil_did_and_outlast_a_restart() {
    let mut server = Server::start();
    let mut teacher = server.account("Ms Rao");
    let set = set_tasks(&mut teacher, json!({}));
    let mut wall = server.again(&teacher);
    assert_eq!(wall.ok(of_set("marks", &set, json!({"follow": true})))["pupils"], json!([]));
    let [(mut ann, her), (mut ben, _)] = ["Ann", "=Ben"].map(|name| pupil(&server, &set, name));

    let first = attempt(&mut ann, &set, 0);
    assert_eq!(attempt(&mut ann, &set, 0), first, "an unfinished try is returned to");
    wall.expect(json!({"type": "marks", "pupils": [{"tasks": [{"match": first, "playing": true}, {}, {}]}, {}]}));
    ann.play(&first, 0, json!({"multiple": 3}));
    play_well(&server, &mut ann, &first);
    assert_eq!(ann.about("rematch", &first)["code"], "no_rematch");
    let second = attempt(&mut ann, &set, 0);
    (0..2).for_each(|_| assert_eq!(ann.about("hint", &second)["type"], "hinted"));
    play_well(&server, &mut ann, &second);
    let third = attempt(&mut ann, &set, 0);
    ann.about("hint", &third);
    ann.about("resign", &third);

    // A match that only looks like the task is not one.
    let forged = ann.create(euclid(4, 4), json!({"bot": "perfect", "seat": 0}));
    ann.play(&forged["match"], 0, json!({"multiple": 1}));

    let due_at = server.find(&third)["ended_at"].clone();
    teacher.ok(of_set("change_assignment", &set, json!({"due_at": due_at})));
    let in_lesson = |go| with(go, json!({"assignment": set["assignment"], "task": 2}));
    let slip = json!({"type": "solve", "lesson": "paint_chain", "step": 5, "answer": 0});
    for go in [slip.clone(), slip].into_iter().chain(solutions(&server, "paint_chain")) {
        ben.ok(in_lesson(go));
    }
    ben.refused(in_lesson(solutions(&server, "euclid").remove(0)), "bad_message");
    ben.refused(of_set("attempt", &set, json!({"task": 2})), "bad_message");
    ben.refused(of_set("attempt", &set, json!({"task": 3})), "bad_message");
    let puzzle = attempt(&mut ben, &set, 1);
    assert_has(
        &play_well(&server, &mut ben, &puzzle),
        json!({"game": set["tasks"][1]["game"], "private": true}),
    );

    let untried = json!({"tries": 0, "solved": false});
    let slipped = json!({"ply": 0, "move": {"multiple": 3}});
    let marks = json!({"type": "marks", "pupils": [
        {"name": "Ann", "tasks": [
            {"tries": 3, "solved": true, "solved_on": 2, "hints": 1, "late": false, "slip": slipped, "match": third},
            untried, untried,
        ]},
        {"name": "=Ben", "tasks": [
            untried,
            {"tries": 1, "solved_on": 1, "hints": 0, "late": true, "slip": null, "playing": false},
            {"tries": 2, "solved_on": 2, "late": true, "missed_steps": [5]},
        ]},
    ]});
    wall.expect(marks.clone());
    server.restart();
    let mut teacher = server.again(&teacher);
    assert_has(&teacher.ok(of_set("marks", &set, json!({}))), marks);
    let tries = teacher.ok(of_set("tries", &set, json!({"task": 0, "pupil": her["id"]})));
    let each = [(first, false), (second, true), (third, false)]
        .map(|(id, solved)| json!({"match": id, "solved": solved}));
    assert_has(&tries, json!({"tries": each}));

    let file = teacher.ok(of_set("export_marks", &set, json!({})))["text"].clone();
    let chinese = teacher.ok(of_set("export_marks", &set, json!({"lang": "zh"})))["text"].clone();
    assert!(chinese.as_str().unwrap().starts_with("\u{FEFF}姓名,"), "{chinese}");
    let rows = Vec::from_iter(file.as_str().unwrap().split("\r\n"));
    assert!(
        rows[0].starts_with(
            "\u{FEFF}name,tasks solved,task 1: Euclid position (25 and 7),task 1 tries,"
        ),
        "{file}"
    );
    assert_eq!(
        rows[1..],
        [
            "'=Ben,2,not tried,0,0,,,solved at the first try,1,0,late,,solved at try 2,2,0,late,step 5",
            "Ann,1,solved at try 2,3,1,,move 1,not tried,0,0,,,not tried,0,0,,",
            "",
        ]
    );
    let class = server.again(&ben).ok(of_class("class", &set, json!({})));
    assert_has(&class, json!({"assignments": [{"task_count": 3, "solved": 2}], "pupils": []}));
}

#[test]
fn only_the_teacher_reads_marks_or_changes_a_class() {
    let server = Server::start();
    let mut teacher = server.guest();
    let set = set_tasks(&mut teacher, json!({}));
    let [(_, her), (ben, _)] = ["Ann", "Ben"].map(|name| pupil(&server, &set, name));
    let mut colleague = server.guest();
    let elsewhere = set_tasks(&mut colleague, json!({}));
    let before = teacher.ok(of_class("class", &set, json!({})));
    let arena = with(crate::tournaments::arena(), json!({"class": set["class"]["class"]}));
    for mut other in [ben, server.again(&colleague)] {
        for request in [
            of_class("change_class", &set, json!({"title": "Mine", "open": false})),
            of_class("delete_class", &set, json!({})),
            of_class("change_pupil", &set, json!({"pupil": her["id"], "new_code": true})),
            of_class("remove_pupil", &set, json!({"pupil": her["id"]})),
            of_class("assign", &set, json!({"title": "T", "tasks": [{"lesson": "euclid"}]})),
            of_set("change_assignment", &set, json!({"hints": false})),
            of_set("delete_assignment", &set, json!({})),
            of_set("marks", &set, json!({"follow": true})),
            of_set("export_marks", &set, json!({})),
            of_set("tries", &set, json!({"task": 0, "pupil": her["id"]})),
            arena.clone(),
        ] {
            other.refused(request, "not_allowed");
        }
        for request in [of_class("class", &set, json!({})), of_set("assignment", &set, json!({}))] {
            let shown = other.ok(request).to_string();
            assert!(!shown.contains("Ann") && !shown.contains(her["code"].as_str().unwrap()));
        }
        other.refused(json!({"type": "come_back", "code": her["id"]}), "no_such_pupil");
    }
    colleague.refused(of_set("attempt", &set, json!({"task": 0})), "not_allowed");
    colleague.refused(
        of_class("change_pupil", &elsewhere, json!({"pupil": her["id"], "name": "X"})),
        "no_such_pupil",
    );
    colleague.ok(of_class("remove_pupil", &elsewhere, json!({"pupil": her["id"]})));
    assert_eq!(colleague.ok(of_class("class", &set, json!({})))["assignments"], json!([]));
    let after = teacher.ok(of_class("class", &set, json!({})));
    assert_eq!(with(after, json!({"ref": 0})), with(before, json!({"ref": 0})));
}

#[test]
fn a_name_belongs_to_one_class_and_a_code_brings_a_pupil_back() {
    let server = Server::start();
    let mut teacher = server.guest();
    let [set, other] = [(); 2].map(|()| set_tasks(&mut teacher, json!({"hints": false})));
    let twins = ["Aisha", "aisha", " Ａｉｓｈａ"].map(|name| (server.guest(), name));
    let tried = race(twins, |(mut own, name)| (own.ask(enrol(&set, name)), own));
    let (mut enrolled, refused): (Vec<_>, Vec<_>) =
        tried.into_iter().partition(|own| own.0["type"] == "enrolled");
    assert!(refused.len() == 2 && refused.iter().all(|own| own.0["code"] == "name_taken"));
    let (told, mut tablet) = enrolled.remove(0);
    let her = &told["you"];
    assert_eq!(&tablet.ok(enrol(&set, "Aisha"))["you"], her);
    tablet.refused(enrol(&set, "Ben"), "not_allowed");
    tablet.ok(enrol(&other, "Aisha K"));
    assert_has(
        &tablet.ok(json!({"type": "my_classes"})),
        json!({"classes": [{"you": {"name": "Aisha K"}}, {"you": her}]}),
    );
    let left = attempt(&mut tablet, &set, 0);
    assert_eq!(tablet.about("hint", &left)["code"], "not_allowed");
    let profile = server.get(&format!("/api/players/{}", tablet.id.as_str().unwrap())).json();
    assert!(!json!([server.find(&left), profile]).to_string().contains("sha"));

    teacher.ok(of_class("change_class", &set, json!({"open": false})));
    let mut phone = server.guest();
    phone.refused(enrol(&set, "Aisha"), "class_closed");
    let code = her["code"].as_str().unwrap().to_lowercase();
    let typed = json!({"code": format!(" {}-{} ", &code[..4], &code[4..])});
    assert_eq!(&phone.ok(come_back(&typed))["you"], her);
    let won = attempt(&mut phone, &set, 0);
    play_well(&server, &mut phone, &won);
    assert_has(
        &tablet.ok(of_set("assignment", &set, json!({}))),
        json!({"marks": [{"solved_on": 1}, {}, {}]}),
    );

    tablet.ok(of_class("class", &set, json!({"follow": true})));
    teacher.ok(of_class("change_pupil", &set, json!({"pupil": her["id"], "name": "Aisha M"})));
    tablet.expect(json!({"type": "class", "you": {"name": "Aisha M"}}));
    let changed =
        teacher.ok(of_class("change_pupil", &set, json!({"pupil": her["id"], "new_code": true})));
    tablet.expect(json!({"type": "class_unfollowed"}));
    phone.refused(come_back(her), "no_such_pupil");
    phone.refused(of_set("attempt", &set, json!({"task": 0})), "not_allowed");
    phone.ok(come_back(&changed["pupils"][0]));
    teacher.ok(of_class("change_class", &set, json!({"archived": true})));
    phone.refused(of_set("attempt", &set, json!({"task": 0})), "class_closed");

    // A try that ends after its pupil has gone leaves nothing behind.
    teacher.ok(of_class("remove_pupil", &set, json!({"pupil": her["id"]})));
    tablet.about("resign", &left);
    assert_eq!(server.database.number("SELECT count(*) FROM work"), 0);
}

#[test]
fn a_pupil_has_one_place_in_a_tournament_whatever_their_device() {
    let server = Server::start();
    let mut teacher = server.guest();
    let set = set_tasks(&mut teacher, json!({}));
    let [(mut ann, _), (mut phone, him)] = ["Ann", "Ben"].map(|name| pupil(&server, &set, name));
    let mut tablet = server.guest();
    tablet.ok(come_back(&him));
    let arena = with(crate::tournaments::arena(), json!({"class": set["class"]["class"]}));
    let id = teacher.ok(arena)["tournament"].clone();
    let about = |request| json!({"type": request, "tournament": id});
    ann.ok(about("enter"));
    tablet.ok(about("enter"));
    assert_has(&phone.ok(about("enter")), json!({"entrants": 2, "you": {"state": "active"}}));

    teacher.ok(about("begin"));
    let leg = paired(&mut phone);
    tablet.refused(about("enter"), "already_started");
    ann.ok(about("withdraw"));
    ann.about("forfeit", &leg);
    phone.expect(json!({"type": "tournament", "you": {"won": 1}}));
    let moved = tablet.ok(about("enter"));
    assert_has(&moved, json!({"entrants": 2, "you": {"points": 3, "player": {"name": "Ben"}}}));
    assert_eq!(phone.ok(about("follow"))["you"], Value::Null);
    let [id, player] = [&id, &tablet.id].map(|own| own.as_str().unwrap());
    let duels = server.get(&format!("/api/tournaments/{id}/duels?player={player}")).json();
    assert_has(&duels, json!({"duels": [{"result": {"winner": player}}]}));

    teacher.ok(with(about("remove"), json!({"player": player})));
    phone.refused(about("enter"), "not_allowed");
    assert_has(&tablet.ok(about("follow")), json!({"entrants": 1, "you": {"state": "removed"}}));
}

#[test]
fn a_class_has_a_tournament_of_its_own_and_deleting_it_erases_the_names() {
    let server = Server::start();
    let mut teacher = server.account("Ms Rao");
    let set = set_tasks(&mut teacher, json!({}));
    let [(mut ann, _), (mut ben, him)] = ["Ann", "Ben"].map(|name| pupil(&server, &set, name));
    attempt(&mut ann, &set, 0);
    ann.ok(of_class("class", &set, json!({"follow": true})));
    let hosted =
        teacher.ok(with(crate::tournaments::arena(), json!({"class": set["class"]["class"]})));
    assert_has(&hosted, json!({"code": null, "private": true}));
    let about = |request| json!({"type": request, "tournament": hosted["tournament"]});
    ann.expect(json!({"type": "class", "tournament": hosted["tournament"]}));
    server.guest().refused(about("enter"), "not_allowed");
    ann.ok(with(about("enter"), json!({"name": "Zed"})));
    ben.ok(about("enter"));
    teacher.ok(about("begin"));
    let leg = paired(&mut ann);
    assert!(ben.about("watch", &leg)["seats"].to_string().contains("Ann"));
    let names = |first, second| json!({"standings": [{"player": {"name": first}}, {"player": {"name": second}}]});
    teacher.ok(of_class("change_pupil", &set, json!({"pupil": him["id"], "name": "Ben B"})));
    ann.expect(names("Ann", "Ben B"));

    teacher.ok(json!({"type": "delete_account", "password": Socket::PASSWORD}));
    ann.expect(with(names("Pupil 1", "Pupil 2"), json!({"cancelled": true, "playing": 0})));
    ann.expect(json!({"type": "class_unfollowed"}));
    until("the leg ends", || server.find(&leg)["cause"] == "player_gone");
    assert_eq!(server.database.number("SELECT count(*) FROM entrants WHERE name <> ''"), 0);
    ann.refused(of_set("assignment", &set, json!({})), "no_such_assignment");
    for table in ["classes", "pupils", "members", "assignments", "work", "codes"] {
        assert_eq!(server.database.number(&format!("SELECT count(*) FROM {table}")), 0, "{table}");
    }
}

#[test]
fn a_double_click_makes_one_of_each_and_bad_tasks_are_refused() {
    let server = Server::start();
    let mut teacher = server.guest();
    let twice = |of: &Socket, request: Value, field: &str| {
        let made = race([server.again(of), server.again(of)], |mut own| own.ok(request.clone()));
        assert_eq!(made[0][field], made[1][field]);
        made[0].clone()
    };
    let class = twice(&teacher, json!({"type": "open_class", "title": "9B", "key": "k"}), "class");
    let assign = |tasks| json!({"type": "assign", "class": class["code"], "title": "T", "tasks": tasks, "key": "k"});
    for (tasks, code) in [
        (json!([]), "bad_message"),
        (json!([{"game": {"kind": "euclid"}}]), "bad_game"),
        (json!([{"game": euclid(25, 7), "moves": [{"multiple": 4}]}]), "illegal_move"),
        (json!([{"game": euclid(21, 7), "moves": [{"multiple": 3}]}]), "illegal_move"),
        (json!([{"lesson": "euclid", "bot": "easy"}]), "bad_message"),
        (json!([{"puzzle": {"kind": "euclid", "difficulty": 6}}]), "bad_message"),
    ] {
        teacher.refused(assign(tasks), code);
    }
    teacher.refused(json!({"type": "open_class", "title": " "}), "bad_name");
    let set = twice(&teacher, assign(json!([{"game": euclid(31, 22)}])), "assignment");
    assert_has(&set, json!({"tasks": [{"kind": "position", "seat": 1, "bot": "perfect"}]}));
    let (ann, _) = pupil(&server, &set, "Ann");
    twice(&ann, of_set("attempt", &set, json!({"task": 0})), "match");
    assert_eq!(teacher.ok(of_set("delete_assignment", &set, json!({})))["assignments"], json!([]));
    assert_eq!(teacher.ok(of_class("delete_class", &set, json!({})))["classes"], json!([]));
}
