//! Mending an assignment, and what the teacher reads of it.

use crate::classes::*;
use crate::progress::{play_well, solutions};
use crate::support::*;

fn take(multiple: u64) -> Value {
    json!({"multiple": multiple})
}

fn position(a: u64, b: u64) -> Value {
    json!({"game": euclid(a, b), "seat": 0})
}

fn marks(teacher: &mut Socket, set: &Value) -> Value {
    teacher.ok(of_set("marks", set, json!({})))["pupils"][0]["tasks"].clone()
}

#[test]
fn a_task_that_is_kept_keeps_its_marks_and_its_try_wherever_it_moves() {
    let server = Server::start();
    let mut teacher = server.guest();
    let tasks = [position(21, 7), position(9, 4), position(25, 7)];
    let set = set_tasks(&mut teacher, json!({"tasks": tasks}));
    let (mut ann, her) = pupil(&server, &set, "Ann");
    let [solved, dropped, moved] = [0, 1, 2].map(|task| attempt(&mut ann, &set, task));
    play_well(&server, &mut ann, &solved);
    ann.ok(of_class("class", &set, json!({"follow": true})));

    let mend = |tasks: Value| of_set("change_assignment", &set, json!({"tasks": tasks}));
    ann.refused(mend(json!([tasks[0]])), "not_allowed");
    teacher.refused(mend(json!([])), "bad_message");
    teacher.refused(mend(json!([tasks[0], {"game": euclid(0, 3)}])), "bad_game");
    for _ in 0..2 {
        teacher.ok(mend(json!([tasks[2], position(10, 4), tasks[0]])));
    }
    let untried = json!({"tries": 0, "solved": false});
    assert_has(&marks(&mut teacher, &set), json!([{"match": moved}, untried, {"solved_on": 1}]));
    assert_eq!(server.database.number("SELECT count(*) FROM work"), 2);

    assert_eq!(attempt(&mut ann, &set, 0), moved);
    ann.about("hint", &moved);
    [&dropped, &moved].into_iter().for_each(|id| drop(play_well(&server, &mut ann, id)));
    let fresh = ann.ok(of_set("attempt", &set, json!({"task": 1})));
    assert_has(&fresh, json!({"game": euclid(10, 4), "ply": 0, "attempt": {"task": 1}}));
    let expected =
        json!([{"solved_on": 1, "hints": 1}, {"tries": 1, "solved": false}, {"solved": true}]);
    assert_has(&marks(&mut teacher, &set), expected);
    let tries = teacher.ok(of_set("tries", &set, json!({"task": 2, "pupil": her["id"]})));
    assert_has(&tries, json!({"tries": [{"match": solved}]}));
    ann.expect(json!({"type": "class", "assignments": [{"task_count": 3, "solved": 2}]}));

    teacher.ok(mend(json!([position(10, 4), tasks[0]])));
    ann.expect(json!({"type": "class", "assignments": [{"task_count": 2, "solved": 1}]}));
}

#[test]
fn instructions_are_for_the_class_and_a_lesson_may_be_some_steps() {
    let server = Server::start();
    let mut teacher = server.guest();
    let terms = json!({"instructions": " Read <b>p. 4</b>.\r\n\r\nThen\tplay. ", "tasks": [{"lesson": "euclid", "steps": [3, 2, 3]}]});
    let set = set_tasks(&mut teacher, terms);
    let (mut ann, _) = pupil(&server, &set, "Ann");
    let read = of_set("assignment", &set, json!({}));
    let expected =
        json!({"instructions": "Read <b>p. 4</b>.\n\nThen play.", "tasks": [{"only": [2, 3]}]});
    assert_has(&ann.ok(read.clone()), expected);
    assert_eq!(server.guest().ok(read)["instructions"], Value::Null);

    for (step, is_solved) in solutions(&server, "euclid").into_iter().zip([false, false, true]) {
        ann.ok(with(step, json!({"assignment": set["assignment"], "task": 0})));
        assert_eq!(marks(&mut teacher, &set)[0]["solved"], is_solved);
    }
    let change = |fields| of_set("change_assignment", &set, fields);
    for (steps, expected) in [
        (json!([3, 4]), json!({"solved": false, "steps": [3]})),
        (json!([4]), json!({"solved": false, "tries": 0})),
        (json!([2]), json!({"solved": true, "solved_on": 1, "steps": [2]})),
    ] {
        teacher
            .ok(change(json!({"tasks": [position(25, 7), {"lesson": "euclid", "steps": steps}]})));
        assert_has(&marks(&mut teacher, &set)[1], expected);
    }
    teacher.ok(change(json!({"tasks": [position(25, 7), {"lesson": "euclid", "steps": [1]}]})));
    let opened_earlier = json!({"assignment": set["assignment"], "task": 4});
    ann.ok(with(solutions(&server, "euclid").remove(0), opened_earlier));
    assert_eq!(marks(&mut teacher, &set)[1]["solved"], true);
    for steps in [json!([]), json!([0]), json!([10])] {
        teacher.refused(
            change(json!({"tasks": [{"lesson": "euclid", "steps": steps}]})),
            "bad_message",
        );
    }
    teacher.refused(change(json!({"instructions": "x".repeat(2001)})), "bad_message");
    assert_has(
        &teacher.ok(change(json!({"hints": false}))),
        json!({"instructions": set["instructions"]}),
    );
    assert_eq!(teacher.ok(change(json!({"instructions": " "})))["instructions"], Value::Null);
}

#[test]
fn each_pupils_first_slip_is_counted_at_once_although_the_try_is_unfinished() {
    let mut server = Server::start();
    let mut teacher = server.guest();
    let tasks = json!([position(25, 7), position(21, 7), {"lesson": "euclid"}]);
    let set = set_tasks(&mut teacher, json!({"tasks": tasks}));
    teacher.ok(of_set("marks", &set, json!({"follow": true})));
    let mut pupils = ["A", "B", "C", "D", "E", "F"].map(|name| pupil(&server, &set, name));
    for ((player, _), multiple) in pupils.iter_mut().zip([3, 3, 1, 2, 3, 3]) {
        let id = attempt(player, &set, 0);
        player.play(&id, 0, take(multiple));
    }
    let slips = [Some(3), Some(3), Some(1), None, Some(3), Some(3)].map(|made| {
        let slip = made.map(|multiple| json!({"ply": 0, "move": take(multiple)}));
        json!({"tasks": [{"playing": true, "slip": slip}, {}, {}]})
    });
    teacher.expect(json!({"type": "marks", "pupils": slips}));
    let file = teacher.ok(of_set("export_marks", &set, json!({})))["text"].clone();
    assert!(file.as_str().unwrap().contains("\r\nA,0,not solved,1,0,,move 1,"), "{file}");

    // A second slip, one after solving and a removed pupil's do not count.
    for (index, multiple) in [(0, 1), (3, 3)] {
        let player = &mut pupils[index].0;
        let first = attempt(player, &set, 0);
        play_well(&server, player, &first);
        let second = attempt(player, &set, 0);
        player.play(&second, 0, take(multiple));
    }
    teacher.ok(of_class("remove_pupil", &set, json!({"pupil": pupils[5].1["id"]})));
    let step = &server.get("/api/lessons/euclid").json()["steps"][1];
    let most =
        server.post("/api/analyse", &json!({"game": step["game"]})).json()["choices"].clone();
    let greedy =
        json!({"type": "solve", "lesson": "euclid", "step": 2, "moves": [{"multiple": most}]});
    pupils[1].0.ok(with(greedy, json!({"assignment": set["assignment"], "task": 2})));

    let mistakes = of_set("mistakes", &set, json!({}));
    pupils[0].0.refused(mistakes.clone(), "not_allowed");
    let expected = json!({"type": "mistakes", "tasks": [
        [
            {"moves": [], "move": take(3), "pupils": 3, "alike": 3, "mistake": "took_the_most", "best": take(2)},
            {"moves": [], "move": take(1), "pupils": 1, "alike": 1, "mistake": "took_too_few"},
        ],
        [],
        [{"game": step["game"], "step": 2, "pupils": 1, "mistake": "took_the_most"}],
    ]});
    assert_has(&teacher.ok(mistakes.clone()), expected.clone());

    // As format 2 stored them.
    server.kill();
    for multiple in [1, 3] {
        let moves = format!(r#""moves":[{{"multiple":{multiple}}}]"#);
        server.database.execute(&format!(
            r#"UPDATE work SET tries = replace(tries, '{moves}', '"moves":[]') WHERE task = 0"#
        ));
    }
    server.restart();
    assert_has(&server.again(&teacher).ok(mistakes), expected);
}

#[test]
fn the_gradebook_and_every_export_go_by_name_and_hold_no_formula() {
    let server = Server::start();
    let mut teacher = server.guest();
    let first = set_tasks(&mut teacher, json!({"tasks": [position(21, 7), position(9, 4)]}));
    let later =
        json!({"title": "Week 2", "tasks": [{"puzzle": {"kind": "euclid", "difficulty": 1}}]});
    let second = teacher.ok(of_class("assign", &first, later));
    let mut pupils = ["Zoë", "émile", "Ann;=1+1;"].map(|name| pupil(&server, &first, name));
    for (index, set, task) in [(0, &first, 0), (0, &first, 1), (0, &second, 0), (1, &second, 0)] {
        let id = attempt(&mut pupils[index].0, set, task);
        play_well(&server, &mut pupils[index].0, &id);
    }
    attempt(&mut pupils[2].0, &first, 0);

    let book = json!({
        "assignments": [{"title": "Week 1", "task_count": 2}, {"title": "Week 2", "task_count": 1}],
        "pupils": [
            {"name": "Ann;=1+1;", "solved": [0, 0]},
            {"name": "émile", "solved": [0, 1]},
            {"name": "Zoë", "solved": [2, 1]},
        ],
    });
    assert_has(&teacher.ok(of_class("gradebook", &first, json!({}))), book);
    let about = json!({"pupil": pupils[1].1["id"]});
    let term = json!({"name": "émile", "assignments": [
        {"title": "Week 2", "marks": [{"solved": true}]},
        {"title": "Week 1", "marks": [{"tries": 0}, {"tries": 0}]},
    ]});
    assert_has(&teacher.ok(of_class("pupil_work", &first, about.clone())), term);
    for (request, fields) in
        [("gradebook", json!({})), ("export_gradebook", json!({})), ("pupil_work", about)]
    {
        pupils[1].0.refused(of_class(request, &first, fields), "not_allowed");
    }

    let mut starts = |fields| {
        let file = teacher.ok(of_set("export_marks", &second, fields))["text"].clone();
        let start = |line: &str| Vec::from_iter(line.split(',').take(3)).join(",");
        Vec::from_iter(file.as_str().unwrap().lines().map(start))
    };
    let rows = [
        "\u{FEFF}name,tasks solved,task 1: Euclid puzzle (difficulty 1)",
        "\"Ann;'=1+1;\",0,\"not tried\"",
        "émile,1,solved at the first try",
        "Zoë,1,solved at the first try",
    ];
    assert_eq!(starts(json!({})), rows);
    assert_eq!(starts(json!({"order": [pupils[0].1["id"]]})), [0, 3, 1, 2].map(|row| rows[row]));
}

#[test]
fn any_titles_make_a_workbook() {
    let server = Server::start();
    let mut teacher = server.guest();
    let set = set_tasks(&mut teacher, json!({}));
    for title in
        ["week 1", "History", "Gradebook", "'[*?]'", "a/b\\c:d", &"😀".repeat(60), &"😀".repeat(59)]
    {
        teacher.ok(of_class("assign", &set, json!({"title": title, "tasks": [position(9, 4)]})));
    }
    let file = teacher.ok(of_class("export_gradebook", &set, json!({})));
    assert!(file["data"].as_str().unwrap().starts_with("UEsDB"), "a zip file begins so");
    let unknown = json!({"assignment": set["class"]["class"]});
    teacher.refused(of_class("export_gradebook", &set, unknown), "no_such_assignment");
}
