//! An engine's process, which outlives neither this value nor this program.

use std::io;
use std::process::{ExitStatus, Stdio};

use tokio::process::{Child, ChildStdin, ChildStdout, Command};

use super::Program;

pub(super) struct Process {
    child: Child,
    group: Option<Group>,
}

impl Process {
    /// Standard error is left as it is, so that it passes through.
    pub fn spawn(program: &Program) -> io::Result<(Process, ChildStdin, ChildStdout)> {
        let mut command = Command::new(&program.words[0]);
        command.args(&program.words[1..]).stdin(Stdio::piped()).stdout(Stdio::piped());
        let group = Group::around(&mut command);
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

/// A process group, which takes in whatever the engine starts and is killed when dropped.
///
/// Its leader is a shell that waits on a pipe from this program, and kills the group when the pipe
/// closes. So even `kill -9` of this program leaves nothing behind. And since the leader is reaped
/// last, the group's id cannot have passed to a stranger by the time that it is signalled.
#[cfg(unix)]
struct Group(std::process::Child);

#[cfg(unix)]
impl Group {
    /// A system without a shell gets no group, and only the engine itself is ended.
    fn around(engine: &mut Command) -> Option<Group> {
        use std::os::unix::process::CommandExt;

        let mut shell = std::process::Command::new("/bin/sh");
        shell.args(["-c", "trap '' HUP INT QUIT TERM; read -r _; kill -s KILL 0"]).process_group(0);
        shell.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
        let leader = shell.spawn().ok()?;
        engine.process_group(leader.id().cast_signed());
        Some(Group(leader))
    }
}

#[cfg(unix)]
impl Drop for Group {
    fn drop(&mut self) {
        use rustix::process::{Pid, Signal, kill_process_group};

        let _ = kill_process_group(Pid::from_child(&self.0), Signal::KILL);
        let _ = self.0.wait();
    }
}

#[cfg(not(unix))]
struct Group;

#[cfg(not(unix))]
impl Group {
    fn around(_: &mut Command) -> Option<Group> {
        None
    }
}
