//! `examine`, with engines that keep to the protocol.

use std::io::Write;
use std::process::{Command, Stdio};

use crate::puppet::{Puppet, Search};
use crate::running::{Ended, Running, TAKES_ONE, examine, with_engine};
use crate::support::{Value, assert_has, euclid, json, lastmove, ring};

/// Examines an engine that is perfect, except where `errs` and it has a losing move to make.
fn sit(arguments: &str, errs: impl Fn(&Value) -> bool) -> (Ended, Vec<Value>) {
    let (puppet, mut search) = (Puppet::new(), Search::default());
    let running = Running::start(&mut with_engine(&format!("examine {arguments}"), &puppet.script));
    puppet.play(running, |turn| {
        let blunder = search.moves(turn, false).pop().filter(|_| errs(turn));
        blunder.unwrap_or_else(|| search.moves(turn, true).pop().expect("the position is won"))
    })
}

/// The lengths of a ring's runs of unpainted beads, in ascending order.
fn rows(turn: &Value) -> Vec<usize> {
    let ring = turn["position"]["ring"].as_str().unwrap();
    let (tail, head) = ring.split_at(ring.find(['0', '1']).unwrap_or(0));
    let mut rows: Vec<_> = [head, tail].concat().split(['0', '1']).map(str::len).collect();
    rows.retain(|&row| row > 0);
    rows.sort_unstable();
    rows
}

#[test]
fn a_perfect_engine_is_given_every_won_pair_of_piles_and_passes() {
    let (ended, turns) = sit("euclid --up-to 25", |_| false);
    let mut search = Search::default();
    let pairs = (1..=25).flat_map(|a| (1..=25).map(move |b| json!({"piles": [a, b]})));
    let won: Vec<_> =
        pairs.filter(|piles| !search.moves(&json!({"position": piles}), true).is_empty()).collect();
    assert_eq!(turns.len(), won.len());
    assert!(won.iter().all(|piles| turns.iter().any(|turn| turn["position"] == *piles)));
    let first =
        json!({"game": euclid(1, 1), "position": {"piles": [1, 1]}, "seat": 0, "clock": null});
    assert_eq!(turns[0], first);
    assert_eq!(ended.err, "");
    ended.exited(0).printed(&format!("Passed: the engine kept all {} wins up to 25.", won.len()));
}

#[test]
fn a_perfect_engine_passes_on_rings_and_meets_rows_that_wrap() {
    let (ended, turns) = sit("paint-chain --up-to 11 --json", |_| false);
    let report = json!({
        "verdict": "passed", "kind": "paint_chain", "up_to": 11, "sample": null,
        "passed": turns.len(), "mistake": null, "fault": null,
    });
    assert_eq!(ended.exited(0).json(), report);
    let rings = turns.iter().map(|turn| turn["position"]["ring"].as_str().unwrap());
    let wrapping = rings.filter(|r| r.starts_with('.') && r.ends_with('.') && r.contains('0'));
    assert!(wrapping.count() > turns.len() / 10);
}

#[test]
fn the_one_wrong_pair_of_piles_is_found_drawn_and_explained() {
    let (ended, _) = sit("euclid --up-to 40", |turn| turn["position"]["piles"] == json!([7, 25]));
    ended
        .exited(1)
        .printed("Euclid: piles of 7 and 25\n\n   7 = [ 7 ]\n  25 = [ 7 ][ 7 ][ 7 ] + 4\n")
        .printed("The engine's move: take 3 times\nWinning moves:     take twice\n")
        .printed("Taking 2 × 7 wins")
        .printed(r#"echo '{"game":{"kind":"euclid","piles":[7,25]},"position":{"piles":[7,25]},"#);
}

#[test]
fn the_one_wrong_ring_is_found_drawn_and_explained() {
    let errs = |turn: &Value| turn["game"] == ring(12, 2) && rows(turn) == [2, 6];
    let (ended, turns) = sit("paint-chain --up-to 13 --json", errs);
    let (report, last) = (ended.exited(1).json(), turns.last().unwrap());
    assert!(errs(last));
    let (mistake, mut search) = (&report["mistake"], Search::default());
    assert_has(&report, json!({"verdict": "wrong", "passed": turns.len() - 1, "fault": null}));
    assert_eq!(mistake["position"], last["position"]);
    assert_eq!(mistake["winning_moves"], json!(search.moves(last, true)));
    assert_eq!(mistake["move"], search.moves(last, false).pop().unwrap());
    assert_eq!(serde_json::from_str::<Value>(mistake["input"].as_str().unwrap()).unwrap(), *last);

    let mut analyse = lastmove();
    analyse.args(["analyse", "--json"]).stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut analyse = analyse.spawn().unwrap();
    write!(analyse.stdin.take().unwrap(), "{mistake}").unwrap();
    let analysis: Value =
        serde_json::from_slice(&analyse.wait_with_output().unwrap().stdout).unwrap();
    assert_eq!(analysis["position"], mistake["position"]);

    let (ended, _) = sit("paint-chain --up-to 12", errs);
    ended.exited(1).printed(mistake["reason"].as_str().unwrap()).printed(
        "Paint Chain: a ring of 12, painting 2 a move

  bead       0  1  2  3  4  5  6  7  8  9 10 11
  ring       .  .  .  .  .  0  0  .  .  1  1  .
  engine     x                                x
  wins from  ^     ^

The engine's move: paint from 11
Winning moves:     paint from 0, 2
",
    );
}

#[test]
fn the_smallest_mistake_comes_first_and_its_command_repeats_it() {
    let ended = examine("euclid --up-to 100", TAKES_ONE).exited(1).printed("piles of 2 and 1");
    let again = ended.out.lines().last().unwrap();
    Running::start(Command::new("sh").args(["-c", again])).end().printed("{\"multiple\":1}\n");
}

#[test]
fn a_seed_sets_the_sample() {
    let draw = |seed| {
        let (ended, turns) =
            sit(&format!("euclid --up-to 99 --sample 40 --seed {seed} --json"), |_| false);
        assert_has(
            &ended.exited(0).json(),
            json!({"passed": 40, "sample": {"count": 40, "seed": seed}}),
        );
        turns
    };
    assert_eq!(draw(1), draw(1));
    assert_ne!(draw(1), draw(2));
}

#[test]
fn a_size_that_cannot_finish_is_refused_before_the_engine_starts() {
    for arguments in [
        "paint-chain --up-to 30",
        "paint-chain --up-to 1000",
        "paint-chain --up-to 1001 --sample 1",
        "euclid --up-to 1000000000000000",
        "euclid --up-to 18446744073709551615",
        "euclid --up-to 5 --seed 1",
    ] {
        let ended = examine(arguments, "echo started >&2").exited(2).said("--sample");
        assert!(ended.out.is_empty() && !ended.err.contains("started"), "{ended:?}");
    }
}

#[test]
fn the_verdict_stands_when_nobody_reads_the_report() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let status = with_engine("examine euclid --up-to 5", TAKES_ONE).stdout(writer).status();
    assert_eq!(status.unwrap().code(), Some(1));
}

#[test]
fn standard_error_passes_through_and_windows_line_ends_will_do() {
    let script =
        r#"while read -r line; do echo thinking >&2; printf '{"multiple":1}\r\n'; done; echo bye"#;
    assert_eq!(examine("euclid --up-to 1", script).exited(0).err, "thinking\n");
}
