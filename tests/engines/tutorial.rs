//! Follows docs/bots.md in an empty folder: saves its files, types its commands and compares what
//! they print. Only the server's port differs from the page.

use std::path::Path;
use std::process::Command;

use crate::running::Running;

const PAGE: &str = include_str!("../../docs/bots.md");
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

#[test]
#[ignore = "needs Python"]
fn the_steps_work_as_written() {
    let folder = tempfile::tempdir().unwrap();
    let examples = Path::new(env!("CARGO_MANIFEST_DIR")).join("examples");
    std::os::unix::fs::symlink(examples, folder.path().join("examples")).unwrap();
    let (mut server, mut transcript) = (None, String::new());
    for block in PAGE.split("```").skip(1).step_by(2) {
        let (label, body) = block.split_once('\n').unwrap();
        if let Some(file) = label.strip_prefix("python ") {
            std::fs::write(folder.path().join(file), body).unwrap();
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
            transcript += &ended.exited(shown.starts_with("Failed").into()).out;
        }
    }
    assert!(
        ["Failed", "Passed", "Won against Hard bot"].iter().all(|seen| transcript.contains(seen))
    );
}
