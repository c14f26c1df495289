//! A user's program that is told a position on one line, and answers with a move on another.

mod fault;
mod memory;

use std::process::Stdio;
use std::time::Duration;

use serde::Serialize;
use tempfile::TempDir;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::process::{ChildStdin, ChildStdout};
use tokio::time::{sleep, timeout};
use tokio_util::task::AbortOnDropHandle;

pub use self::fault::{Fault, FaultKind, Silence};
pub use self::memory::Memory;
use super::meter::Overrun;
use super::process::{Process, Program};
use super::run::read_ends;
use crate::rules::{Game, Move, Position, Seat};

/// How long an engine may think, unless the user or a clock says otherwise.
pub const THINKING_TIME: Duration = Duration::from_secs(10);
/// How long an engine gets to print its last words and exit.
const GRACE: Duration = Duration::from_secs(1);
const MAX_LINE_BYTES: usize = 4_096;

/// The line that an engine reads.
#[derive(Serialize)]
pub struct Question<'a> {
    game: Game,
    position: &'a Position,
    seat: Seat,
    clock: Option<QuestionClock>,
}

#[derive(Clone, Copy, Serialize)]
pub struct QuestionClock {
    pub remaining_ms: [i64; 2],
    pub running: Option<Seat>,
    pub increment_ms: u64,
}

impl<'a> Question<'a> {
    pub fn new(game: Game, position: &'a Position, clock: Option<QuestionClock>) -> Self {
        Self { game, position, seat: position.mover(), clock }
    }

    pub fn line(&self) -> String {
        serde_json::to_string(self).expect("a question has only string keys")
    }
}

/// A running engine. After a fault, or a question left unanswered, it is fit only to be stopped.
pub struct Engine {
    process: Process,
    /// Taken away to tell the engine that there is no more to come.
    input: Option<ChildStdin>,
    output: ChildStdout,
    /// The standard error of an engine in a league. Any other's passes through.
    said: Option<AbortOnDropHandle<Vec<u8>>>,
    /// What it has printed since the last line that was taken.
    unread: Vec<u8>,
    /// The latest line that it was sent.
    last_input: Option<String>,
    _folder: Option<TempDir>,
}

impl Engine {
    pub fn start(program: &Program) -> Result<Engine, Fault> {
        let started = program.new_folder().and_then(|folder| {
            Ok((
                Process::spawn(program, folder.as_ref().map(TempDir::path), Stdio::piped())?,
                folder,
            ))
        });
        let (mut process, _folder) = started.map_err(|cause| Fault {
            kind: FaultKind::Missing { program: program.name().into(), cause },
            input: None,
            said: String::new(),
        })?;
        let (input, Some(output), errors) = process.pipes() else { unreachable!("it is piped") };
        let said = errors.map(|pipe| {
            AbortOnDropHandle::new(tokio::spawn(async {
                let mut said = Vec::new();
                let _ = read_ends(pipe, &mut said).await;
                said
            }))
        });
        Ok(Engine { process, input, output, said, unread: Vec::new(), last_input: None, _folder })
    }

    /// The engine's move, which is legal.
    pub async fn ask(&mut self, question: &Question<'_>, limit: Duration) -> Result<Move, Fault> {
        let line = question.line();
        let sent = format!("{line}\n");
        let (is_first, meter) = (self.last_input.replace(line).is_none(), self.process.meter());
        let heard = tokio::select! {
            biased;
            line = self.exchange(&sent) => Ok(line),
            overrun = meter.overrun(limit, is_first) => Err(overrun),
        };
        let answer = match heard {
            Ok(Ok(line)) => self.check_answer(line, question.position).await,
            Ok(Err(cause)) => Err(cause),
            Err(overrun) => Err(self.explain_silence(limit, overrun).await),
        };
        answer.map_err(|cause| self.fault(cause))
    }

    /// Waits for an engine that has not been asked anything to print or to exit. Nothing is lost
    /// if the wait is cancelled.
    pub async fn misbehaves(&mut self) -> Fault {
        let cause = self.read_line().await.map_or_else(|cause| cause, FaultKind::Unasked);
        self.fault(cause)
    }

    /// Ends the engine's input, and checks that it has no move left over. If it has, its answers
    /// were out of step, and the latest may have been meant for an earlier position.
    pub async fn check_in_step(&mut self) -> Result<(), Fault> {
        match self.last_words().await {
            Some(line) if parse(&line).is_ok() => Err(self.fault(FaultKind::Unasked(line))),
            _ => Ok(()),
        }
    }

    /// Gives the engine a moment to exit by itself, then ends it and whatever it has started.
    pub async fn stop(mut self) {
        self.input = None;
        let _ = timeout(GRACE, self.process.wait()).await;
        self.end().await;
    }

    /// Ends it at once, and returns what it has said on standard error, if that was kept.
    pub async fn end(self) -> String {
        self.process.end().await;
        let Some(said) = self.said else { return String::new() };
        let said = timeout(GRACE, said).await.ok().and_then(Result::ok).unwrap_or_default();
        String::from_utf8_lossy(&said).into()
    }

    fn fault(&self, kind: FaultKind) -> Fault {
        Fault { kind, input: self.last_input.clone(), said: String::new() }
    }

    async fn exchange(&mut self, question: &str) -> Result<String, FaultKind> {
        if let Some(input) = &mut self.input {
            // This fails if the engine has exited, which reading will explain better.
            let _ = input.write_all(question.as_bytes()).await;
        }
        self.read_line().await
    }

    async fn check_answer(&mut self, line: String, position: &Position) -> Result<Move, FaultKind> {
        let made = match parse(&line) {
            Ok(made) => made,
            Err(problem) => return Err(FaultKind::Rubbish { line, problem }),
        };
        if !self.unread.is_empty() {
            return Err(FaultKind::Unasked(self.first_unread()));
        }
        if let Err(illegal) = position.check(made) {
            self.check_in_step().await.map_err(|fault| fault.kind)?;
            return Err(FaultKind::Illegal { line, illegal });
        }
        Ok(made)
    }

    async fn read_line(&mut self) -> Result<String, FaultKind> {
        loop {
            let end = self.unread.iter().take(MAX_LINE_BYTES + 1).position(|&byte| byte == b'\n');
            if let Some(end) = end {
                let line = self.first_unread();
                self.unread.drain(..=end);
                return Ok(line);
            }
            if self.unread.len() > MAX_LINE_BYTES {
                return Err(FaultKind::Endless(self.first_unread()));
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
            let excess = self.process.excess();
            return Err(FaultKind::Exited { status, excess, unfinished: self.unfinished() });
        }
    }

    /// A buffered answer comes out when the engine's input ends, which tells it from a hang.
    async fn explain_silence(&mut self, limit: Duration, overrun: Overrun) -> FaultKind {
        if let Some(line) = self.unfinished() {
            return FaultKind::NoNewline { line, limit };
        }
        let doing = if self.has_yet_to_read() {
            Silence::Starting
        } else if overrun == Overrun::Working || self.line_within(GRACE).await.is_some() {
            Silence::Thinking
        } else if let Some(line) = self.last_words().await {
            return FaultKind::Unflushed { line, limit };
        } else {
            Silence::Unknown
        };
        FaultKind::Silent { limit, doing }
    }

    #[cfg(unix)]
    fn has_yet_to_read(&self) -> bool {
        self.input
            .as_ref()
            .is_some_and(|pipe| rustix::io::ioctl_fionread(pipe).is_ok_and(|left| left > 0))
    }

    #[cfg(not(unix))]
    fn has_yet_to_read(&self) -> bool {
        false
    }

    async fn last_words(&mut self) -> Option<String> {
        self.input = None;
        self.line_within(GRACE / 2).await.or_else(|| self.unfinished())
    }

    async fn line_within(&mut self, limit: Duration) -> Option<String> {
        let meter = self.process.meter();
        tokio::select! {
            line = self.read_line() => line.ok(),
            _ = meter.overrun(limit, false) => None,
        }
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
        Ok(serde_json::Value::Object(fields)) if fields.values().any(|value| value.is_f64()) => {
            Err("its number must be whole, with no decimal point".into())
        }
        Ok(object @ serde_json::Value::Object(_)) => {
            serde_json::from_value(object).map_err(|cause| cause.to_string())
        }
        Ok(_) => Err("it is not a JSON object".into()),
        Err(_) if line.trim().is_empty() => Err("it is empty".into()),
        Err(_) if line.contains('\0') => Err("it is UTF-16, and must be UTF-8".into()),
        Err(cause) if cause.is_eof() => Err("its JSON must be complete on one line".into()),
        Err(_) if line.rfind('{').is_some_and(|at| at > 0 && parse(&line[at..]).is_ok()) => {
            Err("there is other text before the move, such as a prompt".into())
        }
        Err(_) if line.starts_with("{'") => Err("JSON needs double quotes".into()),
        Err(_) => Err("it is not JSON".into()),
    }
}
