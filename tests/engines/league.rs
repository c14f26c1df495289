//! `league`. `Running::end` checks each time that nothing is left running.

use crate::running::{Running, TAKES_ONE, folder_of, run_in, script, spreadsheet};
use crate::support::{Server, Value, assert_has, json, until};

/// Perfect in Euclid, for the piles that are dealt.
pub const PERFECT: &str = r#"while read -r line; do
  piles=${line##*\"piles\":\[}; piles=${piles%%\]*}; a=${piles%,*}; b=${piles#*,}
  [ $a -lt $b ] && { c=$a; a=$b; b=$c; }
  most=$((a / b)); rest=$((a % b))
  echo "{\"multiple\":$((most - (most > 1 && rest > 0 && b * (b - rest) > rest * rest)))}"
done"#;

fn named<'a>(list: &'a Value, name: &str) -> &'a Value {
    let mut all = list.as_array().unwrap().iter();
    all.find(|own| own["name"] == name || own["player"]["name"] == name).unwrap()
}

#[test]
fn a_fault_forfeits_one_leg_and_is_named() {
    let once = format!("head -n 1 | {{ {PERFECT}; }}");
    let folder = folder_of(&[
        ("bots/crashes", script("read -r a; echo my last words >&2; exit 3")),
        ("bots/hangs", script("trap '' TERM INT HUP; sleep 100 & wait")),
        ("bots/illegal", script(r#"while read -r a; do echo '{"multiple":0}'; done"#)),
        ("bots/once", script(&once)),
        ("bots/one/bot", script(PERFECT)),
        ("bots/two/src/main", script(TAKES_ONE)),
        ("bots/windows", script(PERFECT).replace('\n', "\r\n")),
    ]);
    let league =
        run_in(&folder, "league euclid --timeout 2 --up-to 99999 --json --csv table.csv bots")
            .end();
    let view = league.exited(0).said("Projector: http://127.0.0.1:").json();
    assert_has(
        &view,
        json!({"type": "tournament", "status": "finished", "format": "round_robin", "entrants": 6}),
    );
    let standings = view["standings"].as_array().unwrap();
    let duels = |own: &Value| ["won", "drawn", "lost"].map(|name| own[name].as_u64().unwrap());
    assert!(standings.iter().all(|own| duels(own).iter().sum::<u64>() == 5));
    assert_has(named(&view["standings"], "one"), json!({"thrown": 0, "engine": true}));

    let league = &view["league"];
    assert_has(
        named(league, "one"),
        json!({"engine": "bots/one/bot", "fault": null, "mistake": null}),
    );
    assert_has(named(league, "two"), json!({"engine": "bots/two/src/main"}));
    assert_has(
        named(league, "once"),
        json!({"forfeits": 0, "exam": 0, "fault": {"cause": "exited"}}),
    );
    for (name, cause) in [("crashes", "exited"), ("hangs", "timeout"), ("illegal", "illegal_move")]
    {
        assert_has(
            named(&view["standings"], name),
            json!({"rank": 4, "exam": 0, "drawn": 2, "lost": 3}),
        );
        assert_has(
            named(league, name),
            json!({"forfeits": 8, "fault": {"cause": cause, "link": null}}),
        );
    }
    assert!(named(league, "windows")["absent"].as_str().unwrap().contains("Windows line ends"));
    let rows = spreadsheet(&folder.path().join("table.csv"));
    assert_eq!(
        (rows.len(), &rows[7][1], &rows[7][9]),
        (8, &"windows".into(), &"does not start".into())
    );
    assert!(rows.iter().any(|row| row[1] == "hangs" && row[9].starts_with("hung (forfeited ")));
}

#[test]
#[ignore = "needs Python"]
fn the_table_is_a_function_of_the_programs_and_the_seed() {
    let bot = |leaves_a_win: &str| {
        format!(
            "import json, random, sys
for line in sys.stdin:
    small, large = sorted(json.loads(line)['position']['piles'])
    most, rest = divmod(large, small)
    print(json.dumps({{'multiple': most - (most > 1 and rest > 0 and {leaves_a_win})}}), flush=True)"
        )
    };
    let (exact, seeded) =
        (bot("small * (small - rest) > rest * rest"), bot("random.random() < 0.5"));
    let folder = folder_of(&[
        ("bots/ann.py", exact.clone()),
        ("bots/bo/bot.py", "exec(open('book.txt').read())".into()),
        ("bots/bo/book.txt", exact.clone()),
        ("bots/copy.py", exact),
        ("bots/dead.py", "print('Hello')".into()),
        ("bots/deaf.py", "print('Hi')".into()),
        ("bots/dice.py", format!("import random; random.seed(1)\n{seeded}")),
        ("bots/die.py", format!("import random; random.seed(1)\n{seeded}")),
        ("bots/rounded.py", bot("small / rest > 1.618")),
    ]);
    let run = |flags: &str| {
        run_in(&folder, &format!("league euclid --meetings 2 {flags} bots")).end().exited(0)
    };
    let view = run("--json --csv first.csv").json();
    let places = view["standings"].as_array().unwrap().iter();
    let places = Vec::from_iter(
        places.map(|own| format!("{} {} {}", own["rank"], own["player"]["name"], own["exam"])),
    );

    let expected = r#"1 "ann" 100,1 "bo" 100,1 "copy" 100,4 "rounded" 25,5 "dice" 0,5 "die" 0,7 "dead" 0,7 "deaf" 0"#;
    assert_eq!(places.join(","), expected);
    run("--csv second.csv").printed("rounded.py: a win that it threw away in the exam's");
    let table = |name: &str| spreadsheet(&folder.path().join(name));
    assert_eq!(table("first.csv"), table("second.csv"));
    let ranks =
        view["standings"].as_array().unwrap().iter().map(|own| own["player"]["name"].clone());
    assert!(ranks.eq(table("first.csv")[1..].iter().map(|row| json!(row[1]))));
}

#[test]
fn a_slow_engine_is_not_told_to_flush() {
    let folder = folder_of(&[
        ("buffers", script(&format!("{TAKES_ONE} | tail -n 1"))),
        ("starts", script(&format!("sleep 2.7; {TAKES_ONE}"))),
        ("thinks", script(r#"while read -r a; do sleep 1.4; echo '{"multiple":1}'; done"#)),
    ]);
    let view = run_in(&folder, "league euclid --timeout 1 --json .").end().exited(0).json();
    let faults =
        ["unflushed", "timeout", "timeout"].map(|cause| json!({"fault": {"cause": cause}}));
    assert_has(&view["league"], json!(faults));
}

#[test]
fn forty_engines_play_with_the_open_files_that_a_mac_allows() {
    let bots = Vec::from_iter(
        (0..40).map(|own| (format!("bot{own}"), script(&format!("# {own}\n{TAKES_ONE}")))),
    );
    let folder = folder_of(&bots);
    let mut shell = std::process::Command::new("sh");
    let line = r#"ulimit -n 256; exec "$0" league euclid --json --difficulty 1 ."#;
    shell.args(["-c", line, env!("CARGO_BIN_EXE_lastmove")]).current_dir(&folder);
    let view = Running::start(&mut shell).end().exited(0).json();
    assert_has(&view["standings"], json!(vec![json!({"rank": 1, "points": 78, "drawn": 39}); 40]));
}

#[test]
fn on_a_server_it_is_an_ordinary_tournament_whose_thrown_wins_can_be_replayed() {
    let server = Server::start();
    let folder = folder_of(&[("best.sh", PERFECT), ("timid", &script(TAKES_ONE))]);
    // The timid one would have to find five winning moves in a row, five times over.
    let flags = format!("--server {} --difficulty 5 --meetings 5 --timeout 20", server.url(""));
    let league = format!("league euclid {flags} 'sh best.sh --fast' timid");
    let view = run_in(&folder, &format!("{league} --json")).end().exited(0).json();
    let stored = server.get(&format!("/api/tournaments/{}", view["tournament"].as_str().unwrap()));
    assert_eq!(stored.json()["standings"], view["standings"]);
    for list in ["/api/tournaments?status=finished", "/api/matches?status=finished"] {
        let listed = server.get(list);
        assert!(listed.status == 200 && !listed.text().contains("timid"), "{list}");
    }
    assert_has(&view["standings"][0], json!({"player": {"name": "best --fast"}, "thrown": 0}));

    let mistake = &view["league"][1]["mistake"];
    let leg = server.find(&mistake["link"].as_str().unwrap().rsplit('/').next().unwrap().into());
    let review = server.post("/api/analyse", &json!({"game": leg["game"], "moves": leg["moves"]}));
    let ply = mistake["moves"].as_array().unwrap().len();
    assert_has(
        &review.json()["review"][ply],
        json!({"move": mistake["move"], "verdict": "gave_it_away"}),
    );

    let text = run_in(&folder, &league)
        .end()
        .exited(0)
        .printed("timid: a win that it threw away in a duel");
    text.printed(&format!("Match     {}", server.url("/#/match/")))
        .printed("\n1     best --fast  ");
}

#[test]
fn a_paced_league_outlasts_a_restart_and_is_called_off_by_a_signal() {
    let mut server = Server::start();
    let folder = folder_of(&[("a", script(PERFECT))]);
    let flags = format!("--server {} --pace 0.05 --meetings 20 --timeout 20", server.url(""));
    let league = run_in(&folder, &format!("league euclid {flags} a a"));
    let link = league.line_after("Projector: ");
    let path = format!("/api/tournaments/{}", link.rsplit('/').nth(1).unwrap());
    let left = |server: &Server| server.get(&path).json()["duels_left"].as_u64().unwrap_or(20);
    until("a duel is played", || left(&server) < 20);
    server.kill();
    server.restart();
    let before = left(&server);
    until("two more are played", || left(&server) + 2 <= before);
    league.signal("INT");
    league.end().exited(130).said("called off");
    let names = json!({"cancelled": true, "clock": {"increment_ms": 1_050}, "entrants": 2});
    assert_has(&server.get(&path).json(), names);
}

#[test]
fn a_wrong_call_exits_2() {
    let folder = folder_of(&[("a", script(PERFECT)), ("b", "#!/no/such/shell".into())]);
    for (arguments, reason) in [
        ("a", "2 to 64 engines, and this has 1"),
        ("a missing.py", "\"missing.py\" is not a file, a folder or a command"),
        ("a b", "names /no/such/shell"),
        ("a 'sh typo.sh'", "there is no file typo.sh"),
        ("a \"sh 'a\"", "a quote is not closed"),
    ] {
        assert_eq!(
            run_in(&folder, &format!("league euclid {arguments}")).end().exited(2).said(reason).out,
            ""
        );
    }
}
