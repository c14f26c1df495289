//! `judge`. `Running::end` checks each time that nothing is left running.

use std::path::Path;

use crate::running::{folder_of, run_in, script, spreadsheet};
use crate::support::{Value, assert_has, has, json, until};

/// A shell command that solves POJ 2348.
pub const SOLVE: &str = r#"awk '$1 {
  a = $1; b = $2; if (a < b) { a = $2; b = $1 }
  for (wins = 1; a != b && a < 2 * b; wins = !wins) { rest = a - b; a = b; b = rest }
  print (wins ? "Stan" : "Ollie") " wins"
}'"#;

/// Each program's name, verdict and failing input, where that does not depend on the machine.
const SOLUTIONS: &[(&str, &str, Option<&str>)] = &[
    ("hdu3980/forgets_large_paint.cpp", "wrong_answer", Some("1\n1 2\n")),
    ("hdu3980/guesses_a_pattern.py", "wrong_answer", Some("1\n6 2\n")),
    ("hdu3980/has_a_short_table.cpp", "wrong_answer", Some("1\n502 1\n")),
    ("hdu3980/keeps_the_table.cpp", "wrong_answer", Some("2\n3 1\n3 2\n")),
    ("hdu3980/leaves_out_the_case.cpp", "wrong_answer", Some("1\n1 1\n")),
    ("hdu3980/right.cpp", "accepted", None),
    ("hdu3980/right.py", "accepted", None),
    ("luogu-p1290/right.java", "accepted", None),
    ("luogu-p1290/waits_for_zeros.py", "crashed", Some("1\n1 1\n")),
    ("openjudge27623/has_other_words.cpp", "wrong_answer", Some("1 1\n0 0\n")),
    ("openjudge27623/right.rs", "accepted", None),
    ("poj2348/answers_the_end.py", "wrong_answer", Some("1 1\n0 0\n")),
    ("poj2348/assumes_an_order.cpp", "wrong_answer", Some("1 2\n0 0\n")),
    ("poj2348/divides_by_zero.py", "crashed", Some("1 1\n0 0\n")),
    ("poj2348/doubles_an_int.cpp", "wrong_answer", Some("1073741825 1073741824\n0 0\n")),
    ("poj2348/forgets_equal_piles.cpp", "wrong_answer", Some("1 1\n0 0\n")),
    ("poj2348/keeps_the_turn.cpp", "wrong_answer", Some("3 2\n1 1\n0 0\n")),
    ("poj2348/right.cpp", "accepted", None),
    ("poj2348/right_for_windows.c", "accepted", None),
    ("poj2348/rounds_the_ratio.cpp", "wrong_answer", Some("377 233\n0 0\n")),
    ("poj2348/squares_an_int.cpp", "wrong_answer", Some("65537 65536\n0 0\n")),
    ("poj2348/subtracts.py", "time_limit", None),
    ("poj2348/trusts_a_double.cpp", "wrong_answer", Some("165580141 102334155\n0 0\n")),
];

fn programs(report: Value) -> Vec<Value> {
    report["programs"].as_array().unwrap().clone()
}

#[test]
#[ignore = "needs Python and compilers"]
fn each_wrong_solution_is_caught_and_each_right_one_passes() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/solutions");
    let files = folder.read_dir().unwrap().flat_map(|own| own.unwrap().path().read_dir().unwrap());
    assert_eq!(files.count(), SOLUTIONS.len());
    for &(file, verdict, input) in SOLUTIONS {
        // Only the test of the limit sets a short one.
        let timeout = if verdict == "time_limit" { 1 } else { 20 };
        let (problem, _) = file.split_once('/').unwrap();
        let ended =
            run_in(&folder, &format!("judge {problem} --json --timeout {timeout} {file}")).end();
        let [judged] = &programs(ended.exited((verdict != "accepted").into()).json())[..] else {
            panic!()
        };
        let format_only = file.contains("leaves_out") || file.contains("other_words");
        assert_has(
            judged,
            json!({"program": file, "verdict": verdict, "format_only": format_only}),
        );
        assert!(input.is_none_or(|input| judged["input"] == input), "{judged}");
    }
}

#[test]
#[ignore = "needs Python and compilers"]
fn source_is_judged_as_it_was_saved() {
    let cpp = include_str!("../solutions/poj2348/right.cpp");
    let utf16 = format!("\u{feff}{}", cpp.replace('\n', "\r\n"));
    let folder = folder_of(&[
        ("-o.CPP", Vec::from_iter(utf16.encode_utf16().flat_map(u16::to_le_bytes))),
        ("gbk.cpp.txt", [b"// \xc5\xb7\xbc\xb8\xc0\xef\xb5\xc3\n", cpp.as_bytes()].concat()),
        ("pasted from a page.cc", cpp.replace("  ", "\u{a0} ").into()),
        ("x1.cpp", b"int main() { retrun 0; }".into()),
        ("x2.py", b"print 'win'".into()),
        ("x3.c", b" \r\n".into()),
    ]);
    let ended = run_in(&folder, "judge poj2348 --json --timeout 20 .").end().exited(1);
    let judged = programs(ended.json());
    assert!(judged[..3].iter().all(|own| own["verdict"] == "accepted"), "{judged:?}");
    assert!(judged[3..].iter().all(|own| own["verdict"] == "compile_error"), "{judged:?}");
    assert!(judged[3]["stderr"].as_str().unwrap().contains("x1.cpp:1:"), "{judged:?}");
    assert_eq!(judged[5]["reason"], "The file is empty.");
    assert_eq!(folder.path().read_dir().unwrap().count(), 6);
}

#[test]
#[ignore = "needs Python"]
fn every_student_has_one_row_and_unread_text_is_never_hidden() {
    let helper = "import math\ndef wins(b, a): return a == b or a * (a - b) > b * b\n";
    let main = |end: &str| {
        "while (piles := sorted(map(int, input().split()))) != [0, 0]:\n".to_owned()
            + "    print('Stan wins' if wins(*piles) else 'Ollie wins', end='"
            + end
    };
    let (whole, gbk) = (format!("{helper}{}", main("")), b"# coding: gbk\n# \xbd\xe1\xb9\xfb\n");
    let folder = folder_of(&[
        ("ann/helper.py", Vec::from(helper)),
        ("ann/main.py", format!("from helper import wins\n{}", main("\\n')")).into()),
        ("bo/essay.docx", Vec::new()),
        ("comment.py", [gbk, whole.as_bytes(), b"\\n')"].concat()),
        ("full stop.py", [gbk, whole.as_bytes(), b"\xa1\xa3\\n')"].concat()),
        ("math.py", b"\xbd\xe1\xb9\xfb = 1".into()),
    ]);
    let report = run_in(&folder, "judge poj2348 --json --timeout 20 .").end().exited(1).json();
    let expected = json!([
        {"program": "ann/main.py", "verdict": "accepted"},
        {"program": "bo", "verdict": "no_program", "score": 0},
        {"program": "comment.py", "verdict": "accepted"},
        {"program": "full stop.py", "verdict": "wrong_answer", "format_only": true},
        {"program": "math.py", "verdict": "compile_error"},
    ]);
    assert_has(&report["programs"], expected);
    assert!(report["programs"][4]["reason"].as_str().unwrap().contains("save it as UTF-8"));
    assert_eq!(folder.path().join("ann").read_dir().unwrap().count(), 2);
}

#[test]
fn no_program_spoils_anothers_result() {
    let folder = folder_of(&[
        (
            "=cmd()",
            script(&format!("sleep 100 & echo junk >left-behind; {SOLVE} | sed 's/$/ \r/'")),
        ),
        ("exits 3", script(&format!("{SOLVE}; echo oops >&2; exit 3"))),
        ("floods", script("yes")),
        ("hangs", script("trap '' TERM INT HUP; yes >&2 & sleep 100")),
        ("lower case", script(&format!("{SOLVE} | tr SO so"))),
        ("lower case and wrong", script(&format!("sed 's/^9 8$/9 9/' | {SOLVE} | tr SO so"))),
        ("notes.txt", "Not a program".into()),
        ("one/.hidden", script("exit 1")),
        ("one/windows", script(SOLVE).replace('\n', "\r\n")),
    ]);
    let ended = run_in(&folder, "judge POJ2348 --json --timeout 3 --csv marks.csv .").end();
    let report = ended.exited(1).said("skipping notes.txt").json();
    let expected = json!([
        {"program": "=cmd()", "verdict": "accepted", "input": null, "reason": null},
        {"verdict": "crashed", "stderr": "oops\n", "input": "1 1\n0 0\n", "got": "Stan wins\n"},
        {"verdict": "wrong_answer", "reason": "It printed more than 1 MiB, and was stopped."},
        {"verdict": "time_limit", "input": "34 12\n0 0\n", "expected": "Stan wins\n", "got": ""},
        {"verdict": "wrong_answer", "format_only": true},
        {"verdict": "wrong_answer", "format_only": false, "input": "9 8\n0 0\n"},
        {"program": "one/windows", "verdict": "crashed", "input": null},
    ]);
    assert!(has(&report["programs"], &expected), "{:.3000}", report.to_string());
    assert!(report["programs"][6]["reason"].as_str().unwrap().contains("Windows line ends"));
    assert!(!folder.path().join("left-behind").exists());

    let rows = spreadsheet(&folder.path().join("marks.csv"));
    assert_eq!((rows.len(), &*rows[1][0], &*rows[1][7]), (8, "'=cmd()", "accepted"));
    assert!(rows.concat().iter().all(|cell| cell.len() < 32_767));
}

#[test]
fn a_script_that_lost_its_permission_is_run_and_up_to_is_kept() {
    let strict = format!("cat >in; grep -q '[0-9][0-9][0-9]' in && exit 1; {SOLVE} in");
    let folder = folder_of(&[("small", script(&strict))]);
    std::fs::set_permissions(
        folder.path().join("small"),
        std::os::unix::fs::PermissionsExt::from_mode(0o644),
    )
    .unwrap();
    run_in(&folder, "judge poj2348 --timeout 20 --up-to 99 small")
        .end()
        .exited(0)
        .printed("100    accepted");
    run_in(&folder, "judge poj2348 --timeout 20 --up-to 100 small")
        .end()
        .exited(1)
        .printed("small: crashed");
}

#[test]
fn a_wrong_call_exits_2_and_loses_nothing() {
    let folder = folder_of(&[
        ("a.py", "pass"),
        ("empty/notes.md", ""),
        ("all.zip", ""),
        ("all.rar", ""),
        ("old.csv", "kept"),
    ]);
    for (arguments, reason) in [
        ("poj1000 a.py", "poj2348"),
        ("poj2348 --csv old.csv a.py missing.py", "cannot read missing.py"),
        ("poj2348 empty", "no program in empty"),
        ("poj2348 all.zip", "not a whole zip"),
        ("poj2348 all.rar", "unpack it"),
        ("hdu3980 --up-to 1001 a.py", "at most 1000"),
        ("poj2348 --csv a.py a.py", "would overwrite a.py"),
        ("poj2348 --csv nowhere/marks.csv a.py", "cannot write nowhere/marks.csv"),
    ] {
        assert_eq!(
            run_in(&folder, &format!("judge {arguments}")).end().exited(2).said(reason).out,
            ""
        );
    }
    let read = |file| std::fs::read_to_string(folder.path().join(file)).unwrap();
    assert_eq!([read("a.py"), read("old.csv")], ["pass", "kept"]);
    run_in(&folder, "judge --help").end().exited(0).printed("--no-sandbox");
}

#[test]
fn no_signal_leaves_an_unconfined_program_behind() {
    for (signal, status) in [("INT", 130), ("TERM", 143), ("KILL", -9)] {
        // It holds a pipe open, so reading that to its end shows that it has gone.
        let waits =
            r#"exec 3>"$(dirname "$0")/pipe"; trap '' TERM INT HUP; pwd >&3; sleep 100 & wait"#;
        let folder = folder_of(&[("waits", script(waits))]);
        let pipe = folder.path().join("pipe");
        assert!(std::process::Command::new("mkfifo").arg(&pipe).status().unwrap().success());
        let judge = run_in(&folder, "judge poj2348 --no-sandbox --timeout 90 waits");
        let mut lines =
            std::io::BufRead::lines(std::io::BufReader::new(std::fs::File::open(pipe).unwrap()));
        let scratch = lines.next().unwrap().unwrap();
        let reader = std::thread::spawn(|| lines.count());
        judge.signal(signal);
        judge.end().exited(status);
        until("it has gone", || reader.is_finished());
        assert_eq!(std::fs::remove_dir_all(scratch).is_ok(), signal == "KILL");
    }
}
