//! A question to a class: who sees what, and when.

use crate::classes::*;
use crate::support::*;

fn about(request: &str, question: &Value) -> Value {
    json!({"type": request, "question": question["question"]})
}

fn answer(question: &Value, multiple: u64) -> Value {
    with(about("answer", question), json!({"move": {"multiple": multiple}}))
}

fn vote(multiple: u64, count: u32, wins: bool) -> Value {
    json!({"move": {"multiple": multiple}, "count": count, "wins": wins})
}

#[test]
fn a_class_votes_twice_and_sees_nothing_until_the_teacher_reveals_it() {
    let mut server = Server::start();
    let mut teacher = server.guest();
    let set = set_tasks(&mut teacher, json!({}));
    let follow = of_class("class", &set, json!({"follow": true}));
    let [mut ann, mut ben, mut cy] = ["Ann", "Ben", "Cy"].map(|name| pupil(&server, &set, name).0);
    [&mut teacher, &mut ann].into_iter().for_each(|own| drop(own.ok(follow.clone())));
    let ask = |key| of_class("ask", &set, json!({"game": euclid(25, 7), "key": key}));

    let first = teacher.ok(ask("a"));
    let id = json!({"type": "question", "question": first["question"]});
    assert_has(&first, json!({"stage": "voting", "round": 1, "answered": 0}));
    ann.expect(id.clone());
    for (player, multiple) in [(&mut ann, 1), (&mut ben, 3), (&mut cy, 2)] {
        player.ok(answer(&first, multiple));
    }
    let changed = ann.ok(answer(&first, 3));
    assert_has(&changed, json!({"answer": {"multiple": 3}, "answered": null, "winning_moves": []}));
    assert_eq!(changed.get("votes"), None);
    assert_has(&teacher.ok(ask("a")), with(id.clone(), json!({"answered": 3})));

    server.restart();
    let [mut teacher, mut ann, mut ben] = [&teacher, &ann, &ben].map(|own| server.again(own));
    assert_eq!(ben.ok(follow.clone())["question"], first["question"]);
    ben.expect(with(id.clone(), json!({"answer": {"multiple": 3}})));
    let votes = json!([vote(3, 2, false), vote(2, 1, true)]);
    assert_has(&teacher.ok(about("count_votes", &first)), json!({"votes": votes}));
    let counted = ben.expect(json!({"stage": "counted"}));
    assert_eq!((counted.get("votes"), &counted["winning_moves"]), (None, &json!([])));
    ann.refused(answer(&first, 2), "not_allowed");
    ann.ok(answer(&first, 3));

    let second = teacher.ok(ask("b"));
    assert_has(&ben.expect(json!({"round": 2})), json!({"answer": null, "earlier": []}));
    ann.refused(answer(&first, 2), "no_such_question");
    [&mut ann, &mut ben].into_iter().for_each(|own| drop(own.ok(answer(&second, 2))));
    let told = json!({"stage": "revealed", "votes": [vote(2, 2, true)], "earlier": votes, "winning_moves": [{"multiple": 2}]});
    let revealed = teacher.ok(about("reveal", &second));
    assert_has(&revealed, told.clone());
    assert!(!revealed.to_string().contains("Ann"));
    ben.expect(told.clone());
    assert_has(&teacher.ok(about("count_votes", &second)), told);

    assert_eq!(teacher.ok(of_class("end_question", &set, json!({})))["type"], "no_question");
    ben.expect(json!({"type": "no_question"}));
    ben.expect(json!({"type": "class", "question": null}));
}

#[test]
fn only_the_teacher_asks_and_only_pupils_answer_or_hear() {
    let server = Server::start();
    let mut teacher = server.guest();
    let set = set_tasks(&mut teacher, json!({}));
    let [(mut ann, her), (mut ben, _)] = ["Ann", "Ben"].map(|name| pupil(&server, &set, name));
    let mut outsider = server.guest();
    let follow = of_class("class", &set, json!({"follow": true}));
    [&mut ann, &mut outsider].into_iter().for_each(|own| drop(own.ok(follow.clone())));
    let ask = |fields| of_class("ask", &set, with(json!({"game": euclid(25, 7)}), fields));
    ann.refused(ask(json!({})), "not_allowed");
    teacher.refused(ask(json!({"game": {"kind": "euclid"}})), "bad_game");
    teacher.refused(ask(json!({"moves": [{"multiple": 4}]})), "illegal_move");
    teacher
        .refused(ask(json!({"game": euclid(21, 7), "moves": [{"multiple": 3}]})), "illegal_move");

    let asked = teacher.ok(ask(json!({})));
    ann.refused(answer(&asked, 4), "illegal_move");
    ann.refused(with(about("answer", &asked), json!({"move": {"start": 0}})), "illegal_move");
    ann.ok(answer(&asked, 3));
    for other in [&mut teacher, &mut outsider] {
        other.refused(answer(&asked, 2), "not_allowed");
    }
    for request in [
        about("reveal", &asked),
        about("count_votes", &asked),
        of_class("end_question", &set, json!({})),
    ] {
        ben.refused(request, "not_allowed");
    }
    teacher.ok(of_class("remove_pupil", &set, json!({"pupil": her["id"]})));
    ann.expect(json!({"type": "class_unfollowed"}));
    assert_eq!(teacher.ok(about("reveal", &asked))["votes"], json!([]));
    assert_eq!(outsider.ok(follow)["question"], Value::Null);
    ann.ok(json!({"type": "ping"}));
    assert!(outsider.unread.iter().all(|own| own["type"] != "question"), "{:?}", outsider.unread);
    assert!(ann.unread.iter().all(|own| own["stage"] != "revealed"), "{:?}", ann.unread);

    server.database.execute("UPDATE questions SET asked_at = asked_at - 3 * 3600000");
    teacher.refused(about("reveal", &asked), "no_such_question");
    teacher.ok(of_class("delete_class", &set, json!({})));
    assert_eq!(server.database.number("SELECT count(*) FROM questions"), 0);
}
