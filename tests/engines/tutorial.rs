//! Follows a page of the docs in an empty folder: saves its files, types its commands and compares what
//! they print. Only the server's port differs from the page.

use std::path::Path;
use std::process::Command;

use crate::running::Running;

const ADDRESS_ON_PAGE: &str = "127.0.0.1:7070";

/// Whether a text is as the page shows it, where `…` stands for anything.
fn fits(text: &str, shown: &str) -> bool {
    let Some((before, after)) = shown.split_once('…') else { return text == shown };
    text.strip_prefix(before).is_some_and(|rest| {
        (0..=rest.len()).filter_map(|skipped| rest.get(skipped..)).any(|tail| fits(tail, after))
    })
}

fn type_in(folder: &Path, line: &str) -> Running {
    let binaries = Path::new(env!("CARGO_BIN_EXE_lastmove")).parent().unwrap();
    let path = format!("{}:{}", binaries.display(), std::env::var("PATH").unwrap());
    let mut shell = Command::new("sh");
    shell.current_dir(folder).env("PATH", path).env("LASTMOVE_LISTEN", "127.0.0.1:0");
    shell.env_remove("LASTMOVE_DATABASE").args(["-c", &format!("exec 2>&1; {line}")]);
    Running::start(&mut shell)
}

/// All that the steps printed, and the folder that they leave.
fn follow(page: &str) -> (String, tempfile::TempDir) {
    let folder = tempfile::tempdir().unwrap();
    let examples = Path::new(env!("CARGO_MANIFEST_DIR")).join("examples");
    std::os::unix::fs::symlink(examples, folder.path().join("examples")).unwrap();
    let (mut server, mut transcript) = (None, String::new());
    for block in page.split("```").skip(1).step_by(2) {
        let (label, body) = block.split_once('\n').unwrap();
        if let Some((_, file)) = label.split_once(' ') {
            let file = folder.path().join(file);
            std::fs::create_dir_all(file.parent().unwrap()).unwrap();
            std::fs::write(file, body).unwrap();
        }
        for step in body.split("$ ").skip(1).filter(|_| label == "console") {
            if step.starts_with("lastmove serve\n") {
                let running = type_in(folder.path(), "exec lastmove serve");
                server = Some((running.line_after("Lastmove is ready: open http://"), running));
                continue;
            }
            let step = match step.contains(ADDRESS_ON_PAGE) {
                true => step.replace(ADDRESS_ON_PAGE, &server.as_ref().expect("a server runs").0),
                false => step.into(),
            };
            let (line, shown) = step.split_once('\n').unwrap();
            let ended = type_in(folder.path(), line).end();
            assert!(fits(&ended.out, shown), "`{line}` printed:\n{}", ended.out);
            let fails = shown.starts_with("Failed") || shown.contains("wrong answer");
            transcript += &ended.exited(fails.into()).out;
        }
    }
    (transcript, folder)
}

#[test]
#[ignore = "needs Python and a C++ compiler"]
fn a_teacher_gets_marks_and_a_podium() {
    let (_, folder) = follow(include_str!("../../docs/programming.md"));
    let columns = |file: &str, count: usize| {
        let rows = crate::running::spreadsheet(&folder.path().join(file));
        Vec::from_iter(rows.iter().map(|row| row[..count].join(" ")))
    };
    assert_eq!(
        columns("marks.csv", 3),
        ["student id score", "Ann Lee 101 100", "Bo Chen 102 75", "Cy Diaz 103 50"]
    );
    let letter = folder.path().join("feedback/Bo Chen_102_assignsubmission_file_feedback.txt");
    assert!(std::fs::read_to_string(letter).unwrap().contains("377 233"));
    assert_eq!(
        columns("standings.csv", 2),
        ["rank name", "1 copy", "1 perfect", "3 rounded", "4 reckless"]
    );
}

#[test]
#[ignore = "needs Python"]
fn a_student_writes_a_bot() {
    let (transcript, _) = follow(include_str!("../../docs/bots.md"));
    assert!(
        ["Failed", "Passed", "Won against Hard bot"].iter().all(|seen| transcript.contains(seen))
    );
}
