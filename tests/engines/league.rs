//! `league`. `Running::end` checks each time that nothing is left running.

use crate::running::{TAKES_ONE, folder_of, run_in, script, spreadsheet};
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
fn a_fault_forfeits_one_duel_and_is_named() {
    let once = format!("[ -e crashed ] || {{ read -r a; : >crashed; exit 1; }}; {PERFECT}");
    let folder = folder_of(&[
        ("bots/crashes", script("read -r a; echo my last words >&2; exit 3")),
        ("bots/hangs", script("trap '' TERM INT HUP; sleep 100 & wait")),
        ("bots/illegal", script(r#"while read -r a; do echo '{"multiple":0}'; done"#)),
        ("bots/once", script(&once)),
        ("bots/one/bot", script(PERFECT)),
        ("bots/two/src/main", script(TAKES_ONE)),
        ("bots/windows", script(PERFECT).replace('\n', "\r\n")),
    ]);
    let league = run_in(&folder, "league euclid --timeout 2 --json --csv table.csv bots").end();
    let view = league.exited(0).said("Projector: http://127.0.0.1:").json();
    assert_has(
        &view,
        json!({"type": "tournament", "status": "finished", "format": "round_robin", "entrants": 6}),
    );
    let standings = view["standings"].as_array().unwrap();
    assert!(
        standings
            .iter()
            .all(|own| own["won"].as_u64().unwrap() + own["lost"].as_u64().unwrap() == 5)
    );
    assert_has(named(&view["standings"], "one"), json!({"thrown": 0, "engine": true}));

    let league = &view["league"];
    assert_has(
        named(league, "one"),
        json!({"engine": "bots/one/bot", "fault": null, "mistake": null}),
    );
    assert_has(named(league, "two"), json!({"engine": "bots/two/src/main"}));
    assert_has(named(league, "once"), json!({"forfeits": 1, "fault": {"cause": "exited"}}));
    for (name, cause) in [("crashes", "exited"), ("hangs", "timeout"), ("illegal", "illegal_move")]
    {
        let lost = &named(&view["standings"], name)["lost"];
        assert_has(
            named(league, name),
            json!({"forfeits": lost, "fault": {"cause": cause, "link": null}}),
        );
    }
    assert!(named(league, "windows")["absent"].as_str().unwrap().contains("Windows line ends"));
    let rows = spreadsheet(&folder.path().join("table.csv"));
    assert_eq!(
        (rows.len(), &rows[7][1], &rows[7][8]),
        (8, &"windows".into(), &"does not start".into())
    );
    assert!(rows.iter().any(|row| row[1] == "hangs" && row[8].starts_with("hung (forfeited ")));
}

#[test]
fn a_broken_engine_that_wins_without_moving_is_named_too() {
    let folder = folder_of(&[("broken", script("read -r a; exit 3"))]);
    let league = run_in(&folder, "league euclid --timeout 20 broken broken").end().exited(0);
    league.printed("crashed (forfeited 1)").printed("crashed (when tried afterwards)");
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
    assert_has(&view["standings"][0], json!({"player": {"name": "best --fast"}, "thrown": 0}));

    let mistake = &view["league"][1]["mistake"];
    let leg = server.find(&mistake["link"].as_str().unwrap().rsplit('/').next().unwrap().into());
    let review = server.post("/api/analyse", &json!({"game": leg["game"], "moves": leg["moves"]}));
    let ply = mistake["moves"].as_array().unwrap().len();
    assert_has(
        &review.json()["review"][ply],
        json!({"move": mistake["move"], "verdict": "gave_it_away"}),
    );

    let text =
        run_in(&folder, &league).end().exited(0).printed("timid: the first win that it threw away");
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
