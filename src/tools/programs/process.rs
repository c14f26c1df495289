//! Running a program, so that nothing it starts is left behind.

use std::ffi::OsString;
use std::path::Path;
use std::process::{ExitStatus, Stdio};
use std::sync::Arc;

use tempfile::TempDir;
use tokio::process::{Child, ChildStderr, ChildStdin, ChildStdout, Command};

use super::sandbox::{self, Access, Excess, Warden};
use super::start::{SpawnError, check_format, locate};

/// A command line: the file to run, then its arguments.
#[derive(Clone)]
pub struct Program {
    words: Vec<OsString>,
    /// Whether it is one of many, which share neither the terminal nor all the memory.
    is_one_of_many: bool,
    /// All that it may read, if it is confined.
    pub(super) access: Option<Arc<Access>>,
    /// Where an engine runs, if not in the current folder.
    pub(super) folder: Option<Arc<TempDir>>,
}

impl Program {
    pub fn new(words: impl IntoIterator<Item = impl Into<OsString>>) -> Program {
        let words: Vec<_> = words.into_iter().map(Into::into).collect();
        assert!(!words.is_empty(), "a command has a name");
        Program { words, is_one_of_many: false, access: None, folder: None }
    }

    pub(super) fn confined(self, access: Option<Access>) -> Program {
        Program { access: access.map(Arc::new), ..self }
    }

    /// As one of a league's engines. If it is confined, it gets a folder for the whole league.
    pub fn in_a_league(self) -> std::io::Result<Program> {
        let folder = self.access.as_ref().map(|_| temporary_folder().map(Arc::new)).transpose()?;
        Ok(Program { is_one_of_many: true, folder, ..self })
    }

    pub fn is_confined(&self) -> bool {
        self.access.is_some()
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
}

/// Its path is canonical, as the sandbox needs.
pub(super) fn temporary_folder() -> std::io::Result<TempDir> {
    let all = std::env::temp_dir();
    TempDir::with_prefix_in("lastmove-", if cfg!(unix) { all.canonicalize()? } else { all })
}

/// A running program, which outlives neither this value nor our own process.
pub(super) struct Process {
    child: Child,
    group: Option<ProcessGroup>,
    /// In place of the group, if it is confined.
    warden: Option<Warden>,
}

impl Process {
    /// Its standard output is piped. So is its standard error, unless it is a lone engine, which has
    /// no folder. A confined program needs one, and can write nowhere else.
    pub fn spawn(
        program: &Program,
        folder: Option<&Path>,
        input: Stdio,
    ) -> Result<Process, SpawnError> {
        SpawnError::foresee(program)?;
        let explain = |cause| SpawnError::explain(program, &cause);
        if let Some(access) = &program.access {
            let folder = folder.expect("a confined program has a folder");
            check_format(program.words[0].as_ref()).map_err(explain)?;
            let (child, warden) =
                sandbox::spawn(&program.words, access, folder, input).map_err(explain)?;
            return Ok(Process { child, group: None, warden: Some(warden) });
        }
        let mut command = Command::new(&program.words[0]);
        command.args(&program.words[1..]).stdin(input).stdout(Stdio::piped());
        if let Some(folder) = folder {
            command.current_dir(folder);
        }
        let is_one_of_many = program.is_one_of_many || folder.is_some();
        if is_one_of_many {
            command.stderr(Stdio::piped());
        }
        let group = ProcessGroup::around(&mut command);
        let child = command.kill_on_drop(true).spawn().map_err(explain)?;
        let process = Process { child, group, warden: None };
        if is_one_of_many {
            process.limit();
        }
        Ok(process)
    }

    pub fn pipes(&mut self) -> (Option<ChildStdin>, Option<ChildStdout>, Option<ChildStderr>) {
        (self.child.stdin.take(), self.child.stdout.take(), self.child.stderr.take())
    }

    /// Outside the sandbox, keeps a runaway from filling the memory or the disk that other programs
    /// share. Only Linux can set another process's limits.
    fn limit(&self) {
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

    /// Why the sandbox has stopped it, if it has.
    pub fn excess(&mut self) -> Option<Excess> {
        self.warden.as_mut()?.excess()
    }

    pub async fn end(mut self) {
        drop((self.group, self.warden));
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
