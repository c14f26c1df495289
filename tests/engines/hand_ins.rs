//! Hand-ins as they really arrive, and the marks that come of them.

use std::io::{Cursor, Write};
use std::path::Path;

use zip::write::{SimpleFileOptions, ZipWriter};

use crate::judge::SOLVE;
use crate::running::{Running, folder_of, run_in, script, spreadsheet};
use crate::support::{Value, assert_has, json, lastmove};

const RULE_PY: &str = "def wins(b, a): return a == b or a * (a - b) > b * b\n";
const LOOP_PY: &str = "while (piles := sorted(map(int, input().split()))) != [0, 0]:
    print('Stan wins' if wins(*piles) else 'Ollie wins')
";
const RULE_C: &str =
    "int wins(long long a, long long b) { return a == b || a * (a - b) > b * b; }\n";
const LOOP_C: &str = r#"#include <stdio.h>
int main() {
    for (long long a, b; scanf("%lld %lld", &a, &b) == 2 && a;)
        puts((a > b ? wins(a, b) : wins(b, a)) ? "Stan wins" : "Ollie wins");
}
"#;
const RULE_JAVA: &str =
    "static boolean wins(long a, long b) { return a == b || a * (a - b) > b * b; }";
const LOOP_JAVA: &str = r#"public static void main(String[] words) {
    var in = new java.util.Scanner(System.in);
    for (long a, b; (a = in.nextLong()) + (b = in.nextLong()) > 0;)
        System.out.println(Rule.wins(Math.max(a, b), Math.min(a, b)) ? "Stan wins" : "Ollie wins");
}"#;

fn zipped(files: &[(impl AsRef<str>, impl AsRef<[u8]>)]) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in files {
        zip.start_file(name.as_ref(), SimpleFileOptions::default().compression_level(Some(1)))
            .unwrap();
        zip.write_all(content.as_ref()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

fn marks(folder: impl AsRef<Path>, arguments: &str) -> Value {
    run_in(folder, &format!("judge poj2348 --json {arguments}")).end().json()["programs"].take()
}

/// Each student with their score.
fn scores(marks: &Value) -> Vec<String> {
    let line = |own: &Value| format!("{} {}", own["student"].as_str().unwrap(), own["score"]);
    marks.as_array().unwrap().iter().map(line).collect()
}

fn reason(marks: &Value, place: usize) -> &str {
    marks[place]["reason"].as_str().unwrap()
}

#[test]
fn each_download_gives_each_student_one_row() {
    let right = Vec::from(script(SOLVE));
    let own_zip = zipped(&[("work/run", &right[..]), ("__MACOSX/work/._run", b"\0")]);
    let moodle = [
        ("Ann Lee_1_assignsubmission_file/run", right.clone()),
        ("Ann Lee_1_assignsubmission_onlinetext/onlinetext.html", b"<p>Done</p>".into()),
        ("Ann Lee_2_assignsubmission_file_/essay.pdf", b"%PDF".into()),
        ("Zoe\u{308}_3_assignsubmission_file_work.zip", own_zip.clone()),
        ("王小明_4_assignsubmission_file/作业.zip", zipped(&[("inner.zip", &own_zip)])),
    ];
    let canvas = [
        ("leeann_11_901_run", right.clone()),
        ("leeann_11_90002_notes.docx", Vec::new()),
        ("wuzoe_LATE_12_90003_work-1.zip", own_zip.clone()),
    ];
    let folder = folder_of(&[
        ("moodle.zip", zipped(&moodle)),
        ("wrapped.zip", zipped(&moodle.map(|(name, bytes)| (format!("Week 1/{name}"), bytes)))),
        ("submissions.zip", zipped(&canvas)),
        ("classroom/euclid-1-ann/.git/HEAD", Vec::new()),
        ("classroom/euclid-1-ann/run", right.clone()),
        ("classroom/euclid-1-bo-x/.git/HEAD", Vec::new()),
        ("classroom/euclid-1-bo-x/README.md", Vec::new()),
        ("flat/ann", right.clone()),
        ("flat/ann.pdf", Vec::new()),
        ("flat/bo.zip", own_zip.clone()),
        ("flat/cy.rar", Vec::new()),
        ("flat/di.zip", own_zip[..40].into()),
        ("flat/ed.txt", b"print('Stan wins')".into()),
        ("flat/notes.txt", b"Due on Monday".into()),
        ("flat/Main.class", b"\xca\xfe\xba\xbe".into()),
    ]);
    let by_moodle = ["Ann Lee (1) 100", "Ann Lee (2) 0", "Zoë 100", "王小明 100"];
    for (given, expected) in [
        ("moodle.zip", &by_moodle[..]),
        ("wrapped.zip", &by_moodle),
        ("submissions.zip", &["leeann 100", "wuzoe 100"]),
        ("classroom", &["ann 100", "bo-x 0"]),
        ("flat", &["Main.class 0", "ann 100", "bo.zip 100", "cy.rar 0", "di.zip 0", "ed.txt 0"]),
    ] {
        assert_eq!(scores(&marks(&folder, &format!("--up-to 9 {given}"))), expected);
    }
    let flat = marks(&folder, "--up-to 9 flat");
    assert!(reason(&flat, 3).contains("only zip") && reason(&flat, 4).contains("not a whole zip"));
    assert_has(&flat[2], json!({"program": "bo.zip/work/run", "identical_to": ["ann"]}));
}

#[test]
fn folders_are_students_or_sections_and_a_doubt_stops_the_run() {
    let folders =
        |names: &str| folder_of(&Vec::from_iter(names.split(' ').map(|own| (own, script(SOLVE)))));
    for (names, rows) in [
        ("ann/v1 ann/v2 ann/v3 bo/final bo/draft bo/old", 2),
        ("ann/euclid ann/gcd ann/hello bo/euclid bo/gcd bo/hello", 2),
        ("ann/a ann/b ann/c bo/d cy/e", 3),
        ("mon/ann mon/bo mon/cy tue/ann tue/di tue/ed", 6),
    ] {
        let folder = folders(names);
        assert_eq!(scores(&marks(folder.path(), "--up-to 2 .")).len(), rows, "{names}");
    }
    let doubtful = folders("mon/ann mon/bo mon/cy late/di late/ed");
    run_in(&doubtful, "judge poj2348 .").end().exited(2).said("mon could be one student's");
    assert_eq!(scores(&marks(&doubtful, "--up-to 2 mon late")).len(), 5);
}

#[test]
#[ignore = "needs Python and a compiler"]
fn the_reason_is_about_the_students_own_work() {
    let folder = folder_of(&[
        ("ann/main.py", "if __name__ == '__main__': print('Hi, PyCharm')".into()),
        ("ann/euclid.py", "input(); 1 / 0".into()),
        ("bo.c", "#include <conio.h>\nint main() {}".into()),
        ("cy/main.py", "input()".into()),
        ("cy/old/euclid.py", format!("{RULE_PY}{LOOP_PY}")),
        ("di.py", format!("{RULE_PY}{LOOP_PY}    1 / 0")),
    ]);
    let judged = marks(&folder, "--up-to 9 .");
    assert_has(
        &judged,
        json!([
            {"program": "ann/euclid.py", "verdict": "crashed"},
            {"reason": "It does not compile."},
            {"score": 100, "choice": "Of 2 programs in the hand-in, old/euclid.py did best."},
            {"reason": "It crashed (exit status: 1)."},
        ]),
    );
    run_in(&folder, "judge poj2348 --up-to 9 .").end().printed("cy: Of 2 programs");
}

#[test]
fn a_zip_stays_in_its_folder_and_within_bounds() {
    let (right, zeros) = (Vec::from(script(SOLVE)), vec![0; 60 << 20]);
    let folder = folder_of(&[("tmp/.keep", "")]);
    let outside = folder.path().join("escaped");
    let mut linked = ZipWriter::new(Cursor::new(Vec::new()));
    linked
        .add_symlink("out", folder.path().to_str().unwrap(), SimpleFileOptions::default())
        .unwrap();
    for (name, content) in
        [("out/escaped", &right), ("../../escaped", &right), (outside.to_str().unwrap(), &right)]
    {
        linked.start_file(name, SimpleFileOptions::default()).unwrap();
        linked.write_all(content).unwrap();
    }
    let class = zipped(&[
        ("ann", right.clone()),
        ("bomb.zip", zipped(&["1", "2", "3", "4", "5"].map(|name| (name, &zeros)))),
        ("eve.zip", linked.finish().unwrap().into_inner()),
    ]);
    std::fs::write(folder.path().join("class.zip"), class).unwrap();
    let mut command = lastmove();
    command.args("judge poj2348 --json --up-to 9 class.zip".split(' ')).current_dir(&folder);
    let judged = Running::start(command.env("TMPDIR", folder.path().join("tmp"))).end().json();
    assert_eq!(scores(&judged["programs"])[..2], ["ann 100", "bomb.zip 0"]);
    assert!(reason(&judged["programs"], 1).contains("more than 256 MiB"));
    assert_eq!(
        [folder.path(), &folder.path().join("tmp")].map(|own| own.read_dir().unwrap().count()),
        [2, 1]
    );
}

#[test]
#[ignore = "needs Python, Node and compilers"]
fn a_project_is_built_as_its_own_tools_would() {
    let (whole_py, whole_c) = (format!("{RULE_PY}{LOOP_PY}"), format!("{RULE_C}{LOOP_C}"));
    let cells = ["%pip install nothing\n", RULE_PY, &format!("%%time\n{LOOP_PY}")];
    let cells = cells.map(
        |own| json!({"cell_type": "code", "source": Vec::from_iter(own.split_inclusive('\n'))}),
    );
    let words = json!({"cell_type": "markdown", "source": "It's solved."});
    let notebook = json!({"cells": [words, cells[0], cells[1], cells[2]]}).to_string();
    let node = "const all = require('fs').readFileSync('/dev/stdin', 'utf8').split(/\\s+/).map(BigInt);
        for (let [a, b] = all.splice(0, 2); a; [a, b] = all.splice(0, 2))
          console.log(require('./lib/my-rule')(...(a > b ? [a, b] : [b, a])) ? 'Stan wins' : 'Ollie wins');";
    let rust = r#"mod rule; fn main() { for line in std::io::stdin().lines() {
        let mut own = Vec::from_iter(line.unwrap().split(' ').map(|own| own.parse::<u64>().unwrap()));
        own.sort();
        if let [b, a] = own[..] && a > 0 { println!("{} wins", if rule::wins(a, b) { "Stan" } else { "Ollie" }) } } }"#;
    let files: Vec<(&str, Vec<u8>)> = vec![
        ("c/include/rule.h", "int wins(long long, long long);".into()),
        ("c/src/main.c", format!("#include <rule.h>\n{LOOP_C}").into()),
        ("c/src/rule.c", format!("/* int main() {{}} */\n{RULE_C}").into()),
        ("c/build/CMakeFiles/id.c", "int main() {}".into()),
        ("c/src/rule2.c", RULE_C.into()),
        ("c stray/a.cpp", format!("typedef long long __int64;\n{whole_c}").into()),
        ("c stray/old.cpp", "not yet".into()),
        ("cargo/Cargo.toml", "[package]\nedition = \"2024\"".into()),
        ("cargo/src/main.rs", rust.into()),
        (
            "cargo/src/rule.rs",
            "pub fn wins(a: u64, b: u64) -> bool { a == b || a * (a - b) > b * b }".into(),
        ),
        ("cargo/target/debug/build/x.rs", "fn main() {}".into()),
        ("coding.py", [b"# coding: gbk\n\xbd\xe1\xb9\xfb = 1\n", whole_py.as_bytes()].concat()),
        ("comment.py", [b"# Jos\xe9\n", whole_py.as_bytes()].concat()),
        ("data/main.py", format!("exec(open('rule.txt').read())\n{LOOP_PY}").into()),
        ("data/rule.txt", RULE_PY.into()),
        ("drafts/a.py", "input()".into()),
        ("drafts/b.py", "input()".into()),
        ("drafts/c.py", "input()".into()),
        ("drafts/d.py", "input()".into()),
        ("drafts/test.py", whole_py.clone().into()),
        ("environment/.venv/x.py", "input()".into()),
        ("environment/mine/lib/y.py", "input()".into()),
        ("environment/mine/pyvenv.cfg", Vec::new()),
        ("environment/run.py", "from game import solve".into()),
        ("environment/game/solve.py", whole_py.clone().into()),
        ("environment/test_run.py", "import run; input()".into()),
        (
            "java/src/org/ann/App.java",
            format!("package org.ann; public class App {{ {LOOP_JAVA} }}").into(),
        ),
        (
            "java/src/org/ann/Rule.java",
            format!("package org.ann; class Rule {{ {RULE_JAVA} }}").into(),
        ),
        (
            "misnamed.java",
            format!(
                "/*\npublic class Old {{}}\n*/ public class Rule {{ {RULE_JAVA} {LOOP_JAVA} }}"
            )
            .into(),
        ),
        ("node/index.js", node.into()),
        (
            "node/lib/my-rule.js",
            "module.exports = (a, b) => a === b || a * (a - b) > b * b;".into(),
        ),
        ("node/node_modules/x/index.js", "require('readline')".into()),
        ("notebook.ipynb", notebook.into()),
        ("pycharm/src/main.py", format!("from src.rule import wins\n{LOOP_PY}").into()),
        ("pycharm/src/rule.py", RULE_PY.into()),
        ("random.py", format!("import random\nrandom.seed(1)\n{whole_py}").into()),
    ];
    let folder = folder_of(&files);
    let library = folder.path().join("environment/mine/lib");
    (0..21_000)
        .for_each(|number| std::fs::write(library.join(format!("{number}.py")), "").unwrap());
    let judged = marks(&folder, ".");
    let students = "c,c stray,cargo,coding.py,comment.py,data,drafts,environment,java,misnamed.java,node,notebook.ipynb,pycharm,random.py";
    assert_eq!(
        scores(&judged),
        Vec::from_iter(students.split(',').map(|own| format!("{own} 100"))),
        "{judged}"
    );
    assert_eq!(scores(&marks(&folder, "java")), ["java 100"]);
    assert_eq!(scores(&marks(&folder, "data node")), ["data 100", "node 100"]);
}

#[test]
#[ignore = "needs Python"]
fn a_score_counts_whole_groups_and_each_student_is_told_only_of_their_own() {
    let rounded = format!("def wins(b, a): return a == b or a / b > 1.618\n{LOOP_PY}");
    let folder = folder_of(&[
        ("class/Ann_1_assignsubmission_file/a.py", rounded.clone()),
        ("class/bo.py", format!("# By Bo\n{rounded}").replace('\n', " \r\n")),
        ("class/cy.py", format!("wins = max\n{LOOP_PY}")),
        ("class/di.py", format!("def wins(*_): pass\n{LOOP_PY}")),
    ]);
    for _ in 0..2 {
        let ended =
            run_in(folder.path().join("class"), "judge poj2348 --csv marks.csv --feedback back .")
                .end();
        ended
            .exited(1)
            .printed("Identical: Ann, bo.py\n")
            .printed("0 of 4 accepted")
            .printed("Python: Python 3");
    }
    let rows = spreadsheet(&folder.path().join("class/marks.csv"));
    assert_eq!(
        Vec::from_iter(rows.iter().map(|row| row[..10].join(" "))),
        [
            "student id score small medium large traps verdict format_only identical_to",
            "Ann 1 75 25 25 25 0 wrong_answer  bo.py",
            "bo.py  75 25 25 25 0 wrong_answer  Ann",
            "cy.py  0 0 0 0 0 wrong_answer  ",
            "di.py  0 0 0 0 0 wrong_answer  ",
        ]
    );
    let letter = folder.path().join("class/back/Ann_1_assignsubmission_file_feedback.txt");
    let letter = std::fs::read_to_string(letter).unwrap();
    assert!(
        letter.contains("75 of 100")
            && letter.contains("\n377 233\n0 0\n")
            && !letter.contains("bo.py")
    );
    run_in(&folder, "judge poj2348 --feedback class class")
        .end()
        .exited(2)
        .said("a folder of its own");
}

#[test]
#[ignore = "needs Python and compilers"]
fn a_toolchain_is_tried_first_and_can_be_changed() {
    let newer = format!("template <class T> concept Any = true;\n{RULE_C}{LOOP_C}");
    let folder = folder_of(&[
        (
            "a.py",
            format!("held = b'x' * (200 << 20)\nimport time; time.sleep(0.2)\n{RULE_PY}{LOOP_PY}"),
        ),
        ("b.cpp", newer),
        ("stubs/python3", script("echo Get it from the Store >&2; exit 9")),
    ]);
    let real = std::process::Command::new("python3")
        .args(["-c", "import sys; print(end=sys.executable)"])
        .output();
    let with_stubs = |arguments: &str| {
        let mut command = lastmove();
        command
            .args(arguments.split(' '))
            .current_dir(&folder)
            .env("PATH", folder.path().join("stubs"));
        Running::start(&mut command).end()
    };
    assert_eq!(
        with_stubs("judge poj2348 a.py").exited(2).said("Python does not work").said("Store").out,
        ""
    );
    with_stubs("judge poj2348 b.cpp").exited(2).said("there is no g++");
    let real = String::from_utf8(real.unwrap().stdout).unwrap();
    std::os::unix::fs::symlink(real, folder.path().join("stubs/python")).unwrap();
    with_stubs("judge poj2348 --up-to 9 a.py").exited(0);

    let run =
        |arguments: &str| run_in(&folder, &format!("judge poj2348 --up-to 9 {arguments}")).end();
    run("b.cpp").exited(1).printed("compile error").printed("-std=gnu++17");
    run("--flags cpp=-std=gnu++20 b.cpp").exited(0).printed("-std=gnu++20");
    run("--flags cpp=-std=none b.cpp").exited(2).said("C++ does not work");
    run("--limit memory=100 a.py").exited(1).printed("more than 100 MiB of memory");
    run("--limit memory=lots a.py").exited(2).said("memory=2048");
}

#[test]
#[ignore = "needs a compiler"]
fn a_file_in_place_of_the_input_or_the_output_is_named() {
    let opening =
        |line: &str| RULE_C.to_owned() + &LOOP_C.replace("main() {", &format!("main() {{\n{line}"));
    let folder = folder_of(&[
        ("a.cpp", opening(r#"freopen("in.txt", "r", stdin);"#)),
        ("b.cpp", opening(r#"freopen("out.txt", "w", stdout);"#)),
        (
            "c.cpp",
            opening("#ifndef ONLINE_JUDGE\nfreopen(\"in\", \"r\", stdin);\n#endif")
                .replace("Stan", "Stanley"),
        ),
    ]);
    let judged = marks(&folder, "--up-to 9 .");
    assert!(
        reason(&judged, 0).contains("never its standard input. Take out a.cpp, line 4: freopen")
    );
    assert!(reason(&judged, 1).contains("not to its standard output. Take out b.cpp, line 4"));
    assert!(!reason(&judged, 2).contains("freopen"));
}

#[test]
#[cfg(target_os = "linux")]
fn time_spent_waiting_for_a_processor_is_not_the_programs() {
    // It shares one processor with twelve others, which stop by themselves.
    let works = "until [ $(cut -d ' ' -f 14 /proc/$$/stat) -ge 15 ]; do i=0; while [ $i -lt 3000 ]; do i=$((i + 1)); done; done";
    let folder = folder_of(&[
        ("starved", script(&format!("{works}; {SOLVE}"))),
        ("sleeps", script("sleep 100")),
    ]);
    let line = r#"for n in $(seq 12); do timeout 60 sh -c 'while [ ! -e done ]; do :; done' & done
        "$0" judge poj2348 --json --no-sandbox --timeout 1 --up-to 2 starved sleeps; : >done; wait"#;
    let status = std::fs::read_to_string("/proc/self/status").unwrap();
    let allowed = status.split_once("Cpus_allowed_list:").unwrap().1.trim();
    let processor = allowed.split(|c: char| !c.is_ascii_digit()).next().unwrap();
    let mut shell = std::process::Command::new("taskset");
    shell
        .args(["-c", processor, "sh", "-c", line, env!("CARGO_BIN_EXE_lastmove")])
        .current_dir(&folder);
    let judged = Running::start(&mut shell).end().json()["programs"].take();
    assert_has(&judged, json!([{"verdict": "accepted"}, {"verdict": "time_limit"}]));
    assert!(reason(&judged, 1).contains("slept or waited"));
}
