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
}
