//! A class whose teacher and pupils are on different nodes.

use crate::layout::*;
use crate::support::*;

with_services! {
    fn marks_reach_the_teacher_through_any_node_without_the_bus() {
        let mut cluster = Cluster::start(3);
        let mut teacher = cluster.nodes[0].guest();
        let class = teacher.ok(json!({"type": "open_class", "title": "9B"}));
        let tasks = json!([{"game": euclid(21, 7)}]);
        let set = json!({"type": "assign", "class": class["class"], "title": "T", "tasks": tasks});
        let set = teacher.ok(set)["assignment"].clone();
        teacher.ok(json!({"type": "marks", "assignment": set, "follow": true}));
        let marks = json!({"type": "marks", "assignment": set});
        let mut wall = Feed::follow(cluster.nodes[2].again(&teacher), marks);
        cluster.nats.process.kill();

        let pupils = ["A", "B", "C", "D", "a", "b", "c", "d"].map(|name| {
            (cluster.nodes[1 + usize::from(name > "Z")].guest(), name)
        });
        let enrolled = race(pupils, |(mut pupil, name)| {
            let enrol = json!({"type": "enrol", "code": class["code"], "name": name});
            if pupil.ask(enrol)["code"] == "name_taken" {
                return 0;
            }
            let made = pupil.ok(json!({"type": "attempt", "assignment": set, "task": 0}));
            pupil.play(&made["match"], 0, json!({"multiple": 3}));
            1
        });
        assert_eq!(enrolled.iter().sum::<u32>(), 4);
        cluster.nodes[1].kill();
        let solved = json!({"tasks": [{"tries": 1, "solved": true}]});
        let all = json!({"type": "marks", "pupils": vec![solved; 4]});
        teacher.expect(all.clone());
        wall.expect(all);
    }

    fn a_try_and_a_question_go_on_through_any_node_without_the_bus() {
        let mut cluster = Cluster::start(3);
        let mut teacher = cluster.nodes[0].guest();
        let class = teacher.ok(json!({"type": "open_class", "title": "9B"}))["class"].clone();
        let of_class = |request, fields| with(json!({"type": request, "class": class}), fields);
        let names = Vec::from_iter((0..8).map(|number| format!("Pupil {number}")));
        let roster = teacher.ok(of_class("add_pupils", json!({"names": names})))["pupils"].clone();
        let terms = json!({"title": "T", "tasks": [{"game": euclid(25, 7)}]});
        let set = teacher.ok(of_class("assign", terms))["assignment"].clone();
        let follow = of_class("class", json!({"follow": true}));
        teacher.ok(follow.clone());
        let device = |node: &Server, number: usize| {
            let mut player = node.guest();
            player.ok(json!({"type": "come_back", "code": roster[number]["code"]}));
            player.ok(follow.clone());
            player
        };
        let pupils = Vec::from_iter((0..8).map(|own| (device(&cluster.nodes[1 + own % 2], own), own)));
        let (mut tablet, mut phone) = (device(&cluster.nodes[1], 0), device(&cluster.nodes[2], 0));
        cluster.nats.process.kill();

        let attempt = json!({"type": "attempt", "assignment": set, "task": 0});
        let id = tablet.ok(attempt.clone())["match"].clone();
        assert_has(&phone.ok(attempt), json!({"match": id, "you": 0}));
        phone.play(&id, 0, json!({"multiple": 3}));
        tablet.expect(json!({"match": id, "ply": 2}));
        let slips = teacher.ok(json!({"type": "mistakes", "assignment": set}));
        assert_has(&slips, json!({"tasks": [[{"move": {"multiple": 3}, "pupils": 1}]]}));

        let id = teacher.ok(of_class("ask", json!({"game": euclid(25, 7)})))["question"].clone();
        race(pupils, |(mut pupil, number)| {
            pupil.expect(json!({"type": "question", "question": id}));
            pupil.ok(json!({"type": "answer", "question": id, "move": {"multiple": 2 + number / 5}}));
        });
        teacher.expect(json!({"type": "question", "answered": 8}));
        cluster.nodes[0].kill();
        cluster.nodes[1].again(&teacher).ok(json!({"type": "reveal", "question": id}));
        phone.expect(json!({"votes": [{"count": 5, "wins": true}, {"count": 3, "wins": false}]}));
    }
}
