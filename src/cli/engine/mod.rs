//! A user's program that is told a position on one line, and answers with a move on another.

mod args;
mod fault;
mod process;

use std::time::Duration;

use serde::Serialize;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::process::{ChildStdin, ChildStdout};
use tokio::time::{sleep, timeout};

pub(super) use self::args::{GameName, Program, seconds};
use self::fault::Cause;
pub(super) use self::fault::Fault;
use self::process::Process;
use crate::rules::{Game, Move, Position, Seat};

/// How long an engine may think, unless the user or a clock says otherwise.
pub(super) const THINKING_TIME: Duration = Duration::from_secs(10);
/// How long an engine gets to print its last words and exit.
const GRACE: Duration = Duration::from_secs(1);
const MAX_LINE_BYTES: usize = 4_096;

/// The line that an engine reads.
#[derive(Serialize)]
pub(super) struct Turn<'a> {
    game: Game,
    position: &'a Position,
    seat: Seat,
    clock: Option<TurnClock>,
}

#[derive(Clone, Copy, Serialize)]
pub(super) struct TurnClock {
    pub remaining_ms: [i64; 2],
    pub running: Option<Seat>,
    pub increment_ms: u64,
}

impl<'a> Turn<'a> {
    pub fn new(game: Game, position: &'a Position, clock: Option<TurnClock>) -> Self {
        Self { game, position, seat: position.mover(), clock }
    }

    pub fn line(&self) -> String {
        serde_json::to_string(self).expect("a turn has only string keys")
    }
}

/// A running engine. After a fault, or a question left unanswered, it is fit only to be stopped.
pub(super) struct Engine {
    process: Process,
    /// Taken away to tell the engine that there is no more to come.
    input: Option<ChildStdin>,
    output: ChildStdout,
    /// What it has printed since the last line that was taken.
    unread: Vec<u8>,
    /// The latest line that it was sent.
    question: Option<String>,
}

impl Engine {
    pub fn start(program: &Program) -> Result<Engine, Fault> {
        let (process, input, output) = Process::spawn(program).map_err(|error| Fault {
            cause: Cause::Missing { program: program.name(), error },
            input: None,
        })?;
        Ok(Engine { process, input: Some(input), output, unread: Vec::new(), question: None })
    }

    /// The engine's move, which is legal.
    pub async fn ask(&mut self, turn: &Turn<'_>, limit: Duration) -> Result<Move, Fault> {
        let question = turn.line();
        let sent = format!("{question}\n");
        self.question = Some(question);
        let answer = match timeout(limit, self.exchange(&sent)).await {
            Ok(Ok(line)) => self.judge(line, turn.position).await,
            Ok(Err(cause)) => Err(cause),
            Err(_) => Err(self.explain_silence(limit).await),
        };
        answer.map_err(|cause| self.fault(cause))
    }

    /// Waits for an engine that has not been asked anything to print or to exit. Nothing is lost
    /// if the wait is cancelled.
    pub async fn misbehaves(&mut self) -> Fault {
        let cause = self.read_line().await.map_or_else(|cause| cause, Cause::Unasked);
        self.fault(cause)
    }

    /// Ends the engine's input, and checks that it has no move left over. If it has, its answers
    /// were out of step, and the latest may have been meant for an earlier position.
    pub async fn check_in_step(&mut self) -> Result<(), Fault> {
        match self.last_words().await {
            Some(line) if parse(&line).is_ok() => Err(self.fault(Cause::Unasked(line))),
            _ => Ok(()),
        }
    }

    /// Gives the engine a moment to exit by itself, then ends it and whatever it has started.
    pub async fn stop(mut self) {
        self.input = None;
        let _ = timeout(GRACE, self.process.wait()).await;
        self.process.end().await;
    }

    fn fault(&self, cause: Cause) -> Fault {
        Fault { cause, input: self.question.clone() }
    }

    async fn exchange(&mut self, question: &str) -> Result<String, Cause> {
        if let Some(input) = &mut self.input {
            // This fails if the engine has exited, which reading will explain better.
            let _ = input.write_all(question.as_bytes()).await;
        }
        self.read_line().await
    }

    async fn judge(&mut self, line: String, position: &Position) -> Result<Move, Cause> {
        let made = match parse(&line) {
            Ok(made) => made,
            Err(problem) => return Err(Cause::Rubbish { line, problem }),
        };
        if !self.unread.is_empty() {
            return Err(Cause::Unasked(self.first_unread()));
        }
        if let Err(illegal) = position.check(made) {
            self.check_in_step().await.map_err(|fault| fault.cause)?;
            return Err(Cause::Illegal { line, illegal });
        }
        Ok(made)
    }

    async fn read_line(&mut self) -> Result<String, Cause> {
        loop {
            let end = self.unread.iter().take(MAX_LINE_BYTES + 1).position(|&byte| byte == b'\n');
            if let Some(end) = end {
                let line = self.first_unread();
                self.unread.drain(..=end);
                return Ok(line);
            }
            if self.unread.len() > MAX_LINE_BYTES {
                return Err(Cause::Endless(self.first_unread()));
            }
            self.unread.reserve(MAX_LINE_BYTES);
            // A program that the engine started may hold the pipe open after the engine has gone.
            let gone = async {
                self.process.wait().await;
                sleep(GRACE).await;
            };
            tokio::select! {
                biased;
                read = self.output.read_buf(&mut self.unread) => if let Ok(1..) = read { continue },
                () = gone => {}
            }
            let status = timeout(GRACE, self.process.wait()).await.ok().flatten();
            return Err(Cause::Exited { status, unfinished: self.unfinished() });
        }
    }

    /// A buffered answer comes out when the engine's input ends, which tells it from a hang.
    async fn explain_silence(&mut self, limit: Duration) -> Cause {
        if let Some(line) = self.unfinished() {
            return Cause::NoNewline { line, limit };
        }
        match self.last_words().await {
            Some(line) => Cause::Unflushed { line, limit },
            None => Cause::Silent { limit },
        }
    }

    async fn last_words(&mut self) -> Option<String> {
        self.input = None;
        let line = timeout(GRACE, self.read_line()).await;
        line.ok().and_then(Result::ok).or_else(|| self.unfinished())
    }

    fn unfinished(&self) -> Option<String> {
        (!self.unread.is_empty()).then(|| self.first_unread())
    }

    fn first_unread(&self) -> String {
        let line = self.unread.split(|&byte| byte == b'\n').next().unwrap_or_default();
        let line = String::from_utf8_lossy(&line[..line.len().min(MAX_LINE_BYTES)]);
        // Windows programs add both of these.
        line.trim_start_matches('\u{feff}').trim_end_matches('\r').into()
    }
}

fn parse(line: &str) -> Result<Move, String> {
    match serde_json::from_str(line) {
        Ok(object @ serde_json::Value::Object(_)) => {
            serde_json::from_value(object).map_err(|cause| cause.to_string())
        }
        Ok(_) => Err("it is not a JSON object".into()),
        Err(_) if line.trim().is_empty() => Err("it is empty".into()),
        Err(_) if line.starts_with("{'") => Err("JSON needs double quotes".into()),
        Err(_) => Err("it is not JSON".into()),
    }
}
