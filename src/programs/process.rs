//! Running a program, so that nothing it starts is left behind.

use std::ffi::OsString;
use std::io;
use std::process::{ExitStatus, Stdio};

use tokio::process::{Child, ChildStdin, ChildStdout, Command};

/// A command line: the file to run, then its arguments.
#[derive(Clone)]
pub struct Program(Vec<OsString>);

impl Program {
    pub fn new(words: Vec<OsString>) -> Program {
        assert!(!words.is_empty(), "a command has a name");
        Program(words)
    }

    pub fn name(&self) -> String {
        self.0[0].to_string_lossy().into()
    }

    /// A shell command that gives the program one line of input.
    pub fn fed(&self, line: &str) -> String {
        let words: Vec<_> = self.0.iter().map(|word| word.to_string_lossy()).collect();
        let quoted = shlex::try_join(words.iter().map(AsRef::as_ref));
        format!("echo '{line}' | {}", quoted.expect("an argument holds no NUL"))
    }
}

/// A running program, which outlives neither this value nor our own process.
pub(super) struct Process {
    child: Child,
    group: Option<ProcessGroup>,
}

impl Process {
    /// Standard error is left as it is, so that it passes through.
    pub fn spawn(program: &Program) -> io::Result<(Process, ChildStdin, ChildStdout)> {
        let mut command = Command::new(&program.0[0]);
        command.args(&program.0[1..]).stdin(Stdio::piped()).stdout(Stdio::piped());
        let group = ProcessGroup::around(&mut command);
        let mut child = command.kill_on_drop(true).spawn()?;
        let (input, output) = child.stdin.take().zip(child.stdout.take()).expect("both are piped");
        Ok((Process { child, group }, input, output))
    }

    pub async fn wait(&mut self) -> Option<ExitStatus> {
        self.child.wait().await.ok()
    }

    pub async fn end(mut self) {
        drop(self.group);
        let _ = self.child.kill().await;
    }
}

/// A process group, which takes in whatever the program starts and is killed when dropped.
///
/// Its leader is a shell that waits on a pipe from our process, and kills the group when the pipe
/// closes. So even `kill -9` of Lastmove leaves nothing behind. And since the leader is reaped
/// last, the group's id cannot have passed to a stranger by the time that it is signalled.
#[cfg(unix)]
struct ProcessGroup(std::process::Child);

#[cfg(unix)]
impl ProcessGroup {
    /// A system without a shell gets no group, and only the program itself is ended.
    fn around(command: &mut Command) -> Option<ProcessGroup> {
        use std::os::unix::process::CommandExt;

        let mut shell = std::process::Command::new("/bin/sh");
        shell.args(["-c", "trap '' HUP INT QUIT TERM; read -r _; kill -s KILL 0"]).process_group(0);
        shell.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
        let leader = shell.spawn().ok()?;
        command.process_group(leader.id().cast_signed());
        Some(ProcessGroup(leader))
    }
}

#[cfg(unix)]
impl Drop for ProcessGroup {
    fn drop(&mut self) {
        use rustix::process::{Pid, Signal, kill_process_group};

        let _ = kill_process_group(Pid::from_child(&self.0), Signal::KILL);
        let _ = self.0.wait();
    }
}

#[cfg(not(unix))]
struct ProcessGroup;

#[cfg(not(unix))]
impl ProcessGroup {
    fn around(_: &mut Command) -> Option<ProcessGroup> {
        None
    }
}
