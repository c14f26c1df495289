//! A command that runs while the test goes on.

use std::io::{BufRead, BufReader, Read, Write};
use std::os::unix::process::ExitStatusExt;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::{Arc, Mutex};
use std::thread::JoinHandle;

use tempfile::TempDir;

use crate::support::{DEADLINE, Server, Value, eventually, lastmove, until, within};

/// An engine that is legal in Euclid, and plays a marathon to its end.
pub const TAKES_ONE: &str = r#"while read -r line; do echo '{"multiple":1}'; done"#;

/// The binary with these arguments, and a shell script for its engine.
pub fn with_engine(arguments: &str, script: &str) -> Command {
    let mut command = lastmove();
    command.args(arguments.split_whitespace()).args(["--", "sh", "-c", script]);
    command
}

pub fn bot(server: &Server, flags: &str, script: &str) -> Running {
    Running::start(&mut with_engine(&format!("bot --server {} {flags}", server.url("")), script))
}

pub fn examine(arguments: &str, script: &str) -> Ended {
    Running::start(&mut with_engine(&format!("examine {arguments}"), script)).end()
}

/// A folder of files. Those that begin with `#!` may be run.
pub fn folder_of(files: &[(impl AsRef<Path>, impl AsRef<[u8]>)]) -> TempDir {
    let folder = TempDir::new().unwrap();
    for (name, content) in files {
        let file = folder.path().join(name);
        std::fs::create_dir_all(file.parent().unwrap()).unwrap();
        // Written by another process, since one that forks meanwhile would keep the file busy.
        let mode = if content.as_ref().starts_with(b"#!") { "755" } else { "644" };
        let mut writer = Command::new("sh");
        writer.args(["-c", r#"cat >"$0" && chmod "$1" "$0""#]).arg(file).arg(mode);
        let mut writer = writer.stdin(Stdio::piped()).spawn().unwrap();
        writer.stdin.take().unwrap().write_all(content.as_ref()).unwrap();
        assert!(writer.wait().unwrap().success());
    }
    folder
}

pub fn script(body: &str) -> String {
    format!("#!/bin/sh\n{body}\n")
}

/// Runs the binary in a folder, with arguments as a shell would split them.
pub fn run_in(folder: impl AsRef<Path>, arguments: &str) -> Running {
    Running::start(lastmove().current_dir(folder).args(shlex::split(arguments).unwrap()))
}

pub fn spreadsheet(file: &Path) -> Vec<Vec<String>> {
    let text = std::fs::read_to_string(file).unwrap();
    let mut reader = csv::ReaderBuilder::new();
    let rows =
        reader.has_headers(false).from_reader(text.strip_prefix('\u{feff}').unwrap().as_bytes());
    rows.into_deserialize().map(Result::unwrap).collect()
}

struct Stream {
    text: Arc<Mutex<String>>,
    reader: JoinHandle<()>,
}

impl Stream {
    fn collect(pipe: impl Read + Send + 'static) -> Stream {
        let text = Arc::<Mutex<String>>::default();
        let shared = text.clone();
        let reader = std::thread::spawn(move || {
            for line in BufReader::new(pipe).lines() {
                *shared.lock().unwrap() += &(line.unwrap() + "\n");
            }
        });
        Stream { text, reader }
    }

    fn text(&self) -> String {
        self.text.lock().unwrap().clone()
    }
}

/// Killed when dropped.
pub struct Running {
    process: Child,
    out: Stream,
    err: Stream,
}

#[derive(Debug)]
pub struct Ended {
    /// The exit status, or minus the signal that ended it.
    pub status: i32,
    pub out: String,
    pub err: String,
}

impl Running {
    pub fn start(command: &mut Command) -> Running {
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut process = command.spawn().unwrap();
        let out = Stream::collect(process.stdout.take().unwrap());
        let err = Stream::collect(process.stderr.take().unwrap());
        Running { process, out, err }
    }

    /// The rest of the first line of output that begins so.
    #[track_caller]
    pub fn line_after(&self, beginning: &str) -> String {
        eventually(&format!("it prints {beginning:?}"), || {
            self.out.text().lines().find_map(|line| line.strip_prefix(beginning).map(String::from))
        })
    }

    #[track_caller]
    pub fn await_message(&self, part: &str) {
        until(&format!("it says {part:?}"), || self.err.text().contains(part));
    }

    /// The id in the link to a bridge's match, counted from 1.
    #[track_caller]
    pub fn match_id(&self, number: u32) -> Value {
        self.line_after(&format!("Match {number}: ")).split_once("/#/match/").unwrap().1.into()
    }

    pub fn signal(&self, name: &str) {
        let kill = format!("kill -{name} {}", self.process.id());
        assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
    }

    /// Waits for the exit, and checks that no process is left behind: an engine and whatever it
    /// starts all hold standard error open.
    #[track_caller]
    pub fn end(mut self) -> Ended {
        // A command may compile and mark a whole class.
        let status = within(5 * DEADLINE, "it exits", || self.process.try_wait().unwrap());
        let streams = [&self.out, &self.err];
        until("all that it started has ended", || streams.iter().all(|s| s.reader.is_finished()));
        let status = status.code().unwrap_or_else(|| -status.signal().unwrap());
        Ended { status, out: self.out.text(), err: self.err.text() }
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
        if std::thread::panicking() {
            eprintln!("it printed:\n{}{}", self.out.text(), self.err.text());
        }
    }
}

impl Ended {
    #[track_caller]
    pub fn exited(self, status: i32) -> Self {
        assert_eq!(self.status, status, "{self:#?}");
        self
    }

    #[track_caller]
    pub fn printed(self, part: &str) -> Self {
        assert!(self.out.contains(part), "no {part:?} in:\n{}", self.out);
        self
    }

    #[track_caller]
    pub fn said(self, part: &str) -> Self {
        assert!(self.err.contains(part), "no {part:?} in:\n{}", self.err);
        self
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.out).unwrap_or_else(|_| panic!("not JSON: {self:#?}"))
    }
}
