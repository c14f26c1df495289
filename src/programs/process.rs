//! Running a program, so that nothing it starts is left behind.

use std::ffi::OsString;
use std::process::ExitStatus;

use tokio::process::{Child, ChildStderr, ChildStdin, ChildStdout, Command};

use super::start::{Hindrance, locate};

/// A command line: the file to run, then its arguments.
#[derive(Clone)]
pub struct Program {
    words: Vec<OsString>,
    /// Whether it is one of many, which share neither the terminal nor all the memory.
    pub(super) is_confined: bool,
}

impl Program {
    pub fn new(words: impl IntoIterator<Item = impl Into<OsString>>) -> Program {
        let words: Vec<_> = words.into_iter().map(Into::into).collect();
        assert!(!words.is_empty(), "a command has a name");
        Program { words, is_confined: false }
    }

    pub fn confined(self) -> Program {
        Program { is_confined: true, ..self }
    }

    pub fn name(&self) -> String {
        self.words[0].to_string_lossy().into()
    }

    /// Whether its first word names anything.
    pub fn exists(&self) -> bool {
        locate(&self.words[0]).is_some()
    }

    pub(super) fn words(&self) -> &[OsString] {
        &self.words
    }

    /// A shell command that gives the program one line of input.
    pub fn fed(&self, line: &str) -> String {
        let words: Vec<_> = self.words.iter().map(|word| word.to_string_lossy()).collect();
        let quoted = shlex::try_join(words.iter().map(AsRef::as_ref));
        format!("echo '{line}' | {}", quoted.expect("an argument holds no NUL"))
    }

    pub(super) fn command(&self) -> Command {
        let mut command = Command::new(&self.words[0]);
        command.args(&self.words[1..]);
        command
    }
}

/// A running program, which outlives neither this value nor our own process.
pub(super) struct Process {
    child: Child,
    group: Option<ProcessGroup>,
}

impl Process {
    /// Starts the program's [`Program::command`], once its streams have been chosen.
    pub fn spawn(program: &Program, mut command: Command) -> Result<Process, Hindrance> {
        Hindrance::foresee(program)?;
        let group = ProcessGroup::around(&mut command);
        let child = command.kill_on_drop(true).spawn();
        Ok(Process { child: child.map_err(|cause| Hindrance::explain(program, &cause))?, group })
    }

    pub fn pipes(&mut self) -> (Option<ChildStdin>, Option<ChildStdout>, Option<ChildStderr>) {
        (self.child.stdin.take(), self.child.stdout.take(), self.child.stderr.take())
    }

    /// Keeps a runaway from filling the memory or the disk that other programs share. Only Linux
    /// can set another process's limits.
    pub fn confine(&self) {
        #[cfg(target_os = "linux")]
        if let Some(id) = self.child.id() {
            use rlimit::Resource;

            let limits =
                [(Resource::DATA, 2 << 30), (Resource::FSIZE, 256 << 20), (Resource::CORE, 0)];
            for (resource, most) in limits {
                // It fails only if the program has gone, or has a lower limit already.
                let _ = rlimit::prlimit(id.cast_signed(), resource, Some((most, most)), None);
            }
        }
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
        use std::process::Stdio;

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
