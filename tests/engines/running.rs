//! A command that runs while the test goes on.

use std::io::{BufRead, BufReader, Read};
use std::os::unix::process::ExitStatusExt;
use std::process::{Child, Command, Stdio};
use std::sync::{Arc, Mutex};
use std::thread::JoinHandle;

use crate::support::{Server, Value, eventually, lastmove, until};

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
        let status = eventually("it exits", || self.process.try_wait().unwrap());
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
