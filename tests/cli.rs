//! `solve`, `grundy` and `analyse`, through the real binary.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, Output, Stdio};

use lastmove::rules::{Game, Move};
use serde_json::{Value, json};

fn spawn(args: &str) -> Child {
    let mut command = Command::new(env!("CARGO_BIN_EXE_lastmove"));
    command.args(args.split_whitespace());
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
}

fn run(args: &str, input: impl AsRef<[u8]>) -> Output {
    let mut child = spawn(args);
    child.stdin.take().unwrap().write_all(input.as_ref()).unwrap();
    child.wait_with_output().unwrap()
}

#[track_caller]
fn results(args: &str, input: impl AsRef<[u8]>) -> String {
    let output = run(args, input);
    assert_eq!(String::from_utf8_lossy(&output.stderr), "");
    assert!(output.status.success());
    String::from_utf8(output.stdout).unwrap()
}

#[track_caller]
fn assert_refused(args: &str, input: impl AsRef<[u8]>, expected: &str) {
    let output = run(args, input);
    let message = String::from_utf8_lossy(&output.stderr);
    assert!(message.contains(expected), "{message:?} should contain {expected:?}");
    assert!(matches!(output.status.code(), Some(1 | 2)), "{:?}", output.status);
    assert_eq!(output.stdout, b"");
}

fn utf16(text: &str) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()
}

fn downloaded_match() -> Value {
    json!({
        "type": "match", "match": "0198c1f0-0000-7000-8000-000000000000", "seq": 4,
        "game": {"kind": "euclid", "piles": [25, 7]},
        "seats": [{"id": "a", "name": "Zoë\u{1b}[2J"}, {"name": "Perfect bot", "bot": "perfect"}],
        "you": null, "moves": [{"multiple": 3}, {"multiple": 1}],
        "status": "finished", "ply": 2, "turn": null, "position": {"piles": [4, 3]},
        "clock": null, "result": {"winner": 1, "reason": "resigned"},
    })
}

#[test]
fn the_judges_samples_are_solved() {
    let rings = results("solve paint-chain", "2\n3 1\n4 2\n");
    assert_eq!(rings, "Case #1: aekdycoin\nCase #2: abcdxyzk\n");
    assert_eq!(results("solve euclid -", "34 12\n15 24\n0 0\n"), "win\nlose\n");
}

#[test]
fn cases_at_the_limits_are_answered_in_their_order() {
    let rings = results("solve paint-chain", "5\n100000 100000\n2 5\n23 2\n100000 999\n25 2");
    let winners: Vec<_> = rings.lines().map(|line| line.ends_with("aekdycoin")).collect();
    assert_eq!(winners, [true, false, true, false, false]);
    let piles = "18446744073709551615 1\n18446744073709551615 18446744073709551614";
    assert_eq!(results("solve euclid", piles), "win\nlose\n");
}

#[test]
fn a_file_saved_on_windows_is_read() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("my cases.txt");
    std::fs::write(&path, utf16("2\r\n\r\n34,\u{a0}12\r\n15\t24")).unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_lastmove"));
    assert_eq!(
        command.args(["solve", "euclid"]).arg(path).output().unwrap().stdout,
        b"win\nlose\n"
    );
}

#[test]
fn a_file_that_is_not_in_utf_8_is_refused() {
    for command in ["solve euclid", "solve paint-chain", "analyse"] {
        assert_refused(command, b"1\n34 \x9612\n", "line 2 is not in UTF-8; save it as that");
    }
}

#[test]
fn a_line_that_is_passed_over_is_named() {
    let output = run("solve euclid", "Week 3 2027\npile 1, pile 2\n３４,12\n15,24\n");
    assert_eq!((output.status.code(), &output.stdout[..]), (Some(0), &b"win\nlose\n"[..]));
    let notes = String::from_utf8_lossy(&output.stderr);
    assert!(notes.contains("line 1: \"Week 3 2027\" is read as a title"), "{notes}");
    assert!(notes.contains("line 2: \"pile 1, pile 2\" is read as a title"), "{notes}");
}

#[test]
fn cases_after_the_closing_zeros_earn_a_note() {
    let output = run("solve euclid", "34 12\n0 0\n15 24\n");
    assert_eq!((output.status.code(), &output.stdout[..]), (Some(0), &b"win\n"[..]));
    assert!(String::from_utf8_lossy(&output.stderr).contains("line 3: everything after"));
}

#[test]
fn bad_input_gives_its_cause_and_no_results() {
    assert_refused("solve euclid", "34 12\n15 x\n", "standard input: line 2: \"x\" is not a whole");
    assert_refused("solve paint-chain", "3\n3 1\n", "line 1: the count is 3, but 1 pair follows");
    assert_refused("solve euclid", "1,234\n5,678\n", "line 1: this could be a pair, or one number");
    assert_refused("solve euclid no-such-file", "", "cannot read no-such-file");
    assert_refused("grundy --paint 0 --up-to 5", "", "at least 1");
    assert_refused("grundy --paint 2 --up-to 100001", "", "0..=100000");
    assert_refused("analyse paint-chain 1001 2", "", "from 1 to 1,000 beads");
    assert_refused("analyse euclid 25 7 --moves 2,2", "", "move 2 is illegal. You can take 7");
    assert_refused("analyse euclid 25 7 --ply 1", "", "the moves end at 0");
    assert_refused("analyse match.json euclid 25 7", "", "not both");
    assert_refused("analyse", "", "it is empty");
    assert_refused("analyse", "{\n\"moves\": []}", "missing field `game` at line 2");
}

#[test]
fn grundy_lists_each_row_and_its_value() {
    assert_eq!(results("grundy --paint 2 --up-to 5", ""), "0 0\n1 0\n2 1\n3 1\n4 2\n5 0\n");
}

#[test]
fn a_closed_pipe_ends_the_command_quietly() {
    let mut child = spawn("grundy --paint 50000 --up-to 100000");
    let first = BufReader::new(child.stdout.take().unwrap()).lines().next();
    assert_eq!(first.unwrap().unwrap(), "0 0");
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), &output.stderr[..]), (Some(0), &b""[..]));
}

#[test]
fn a_match_and_its_moves_give_the_librarys_analysis() {
    let moves = [3, 1].map(|multiple| Move::Take { multiple });
    let analysis = lastmove::solver::analyse(Game::euclid([25, 7]).unwrap(), &moves).unwrap();
    let expected = serde_json::to_string(&analysis).unwrap() + "\n";
    let pasted = format!("{:#}", downloaded_match()).replace('\n', "\r\n").replace("  ", "\u{a0}");
    assert_eq!(results("analyse --json", downloaded_match().to_string()), expected);
    assert_eq!(results("analyse --json", utf16(&pasted)), expected);
    assert_eq!(results("analyse euclid 25 7 --moves 3,1 --json", ""), expected);
    assert_eq!(results("analyse --json euclid 25 7 --moves 3 1 1 --ply 2", ""), expected);
}

#[test]
fn a_review_names_the_players_and_the_losing_move() {
    let text = results("analyse", downloaded_match().to_string());
    assert!(text.contains("Seat 0: Zoë\u{fffd}[2J\n"), "{text}");
    assert!(text.contains("Result: seat 1 won (resigned)"), "{text}");
    assert!(text.contains("   1     0  take 3 times  GAVE IT AWAY"), "{text}");
}

/// Runs each `$ lastmove …` or `$ echo … | lastmove …` of these commands in the manual.
#[test]
fn the_manuals_examples_print_what_it_shows() {
    let mut checked = 0;
    for example in include_str!("../docs/cli.md").split("\n$ ").skip(1) {
        let (line, shown) = example.split_once('\n').unwrap();
        let Some((input, args)) = line.split_once("lastmove ") else { continue };
        if ["solve", "grundy", "analyse"].iter().any(|command| args.starts_with(command)) {
            let input = input.trim_start_matches("echo").trim_end_matches("| ");
            let shown = shown.split("```").next().unwrap();
            assert_eq!(results(args, input).trim_end(), shown.trim_end(), "{line}");
            checked += 1;
        }
    }
    assert!(checked >= 4);
}

#[test]
fn each_problem_is_answered_in_its_own_words() {
    for (problem, input, output) in [
        ("hdu3980", "2  3 1  1 2", "Case #1: aekdycoin\nCase #2: abcdxyzk\n"),
        ("openjudge27623", "34 12  15 24  0 0", "win\nlose\n"),
        ("poj2348", "34 12  15 24  0 0", "Stan wins\nOllie wins\n"),
        ("luogu-p1290", "2  25 7  24 15", "Stan wins\nOllie wins\n"),
    ] {
        assert_eq!(results(&format!("solve {problem}"), input), output);
    }
}

#[test]
fn a_paint_larger_than_the_ring_is_explained() {
    assert!(results("analyse paint-chain 1 2", "").contains("has no move, and so loses"));
    let json = results("analyse paint-chain 3 5000 --json", "");
    assert!(json.contains(r#""turn":null,"winner":1,"winning_moves":[]"#), "{json}");
    assert_refused("analyse paint-chain 1 2 --moves 0", "", "no more than the ring's 1");
    assert_refused("analyse paint-chain 0 2", "", "from 1 to 1,000 beads");
}
