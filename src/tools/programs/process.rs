//! Running a program, so that nothing it starts is left behind.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{ExitStatus, Stdio};
use std::sync::Arc;

use tempfile::TempDir;
use tokio::process::{Child, ChildStderr, ChildStdin, ChildStdout, Command};

use super::building::Workshop;
use super::limits::{Excess, Limits};
use super::meter::Meter;
use super::sandbox::{self, Access, Tool, Warden};
use super::start::{SpawnError, check_format, locate};

/// A command line: the file to run, then its arguments.
#[derive(Clone)]
pub struct Program {
    pub(super) words: Vec<OsString>,
    /// If it is one of many, which share neither the terminal nor all the memory.
    pub(super) limits: Option<Limits>,
    /// All that it may read, if it is confined.
    pub(super) access: Option<Arc<Access>>,
    /// Without one, it runs in the current folder.
    pub(super) home: Option<Arc<Home>>,
}

/// What the new folder holds in which a program runs.
pub(super) struct Home {
    /// Each file, and its name there.
    pub data: Vec<[PathBuf; 2]>,
    /// Where the program itself is, if that is temporary.
    pub _copy: Option<TempDir>,
}

impl Program {
    pub fn new(words: impl IntoIterator<Item = impl Into<OsString>>) -> Program {
        let words: Vec<_> = words.into_iter().map(Into::into).collect();
        assert!(!words.is_empty(), "a command has a name");
        Program { words, limits: None, access: None, home: None }
    }

    /// As one of many. In a sandbox it may read these tools, and `own`, whose paths are canonical.
    pub(super) fn within(
        self,
        workshop: &Workshop,
        tools: &[Tool],
        own: &[PathBuf],
        limits: Limits,
    ) -> Program {
        let access = workshop.sandbox.as_ref().map(|sandbox| Arc::new(sandbox.access(tools, own)));
        Program { limits: Some(limits), access, ..self }
    }

    pub(super) fn limits(&self) -> Limits {
        self.limits.unwrap_or_else(|| Limits::new(&[]))
    }

    pub(super) fn new_folder(&self) -> Result<Option<TempDir>, SpawnError> {
        let Some(home) = &self.home else { return Ok(None) };
        let folder = temporary_folder().map_err(|cause| SpawnError::ours(&cause))?;
        for [file, name] in &home.data {
            let to = folder.path().join(name);
            // Of two that would have one name, the program finds the nearer to its project's top.
            if !to.exists() && to.parent().is_some_and(|own| fs::create_dir_all(own).is_ok()) {
                fs::copy(file, to).map_err(|cause| SpawnError::ours(&cause))?;
            }
        }
        Ok(Some(folder))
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
    TempDir::with_prefix_in("lastmove-", dunce::canonicalize(all)?)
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
                sandbox::spawn(&program.words, access, program.limits(), folder, input)
                    .map_err(explain)?;
            return Ok(Process { child, group: None, warden: Some(warden) });
        }
        let mut command = Command::new(&program.words[0]);
        command.args(&program.words[1..]).stdin(input).stdout(Stdio::piped());
        if let Some(folder) = folder {
            command.current_dir(folder);
        }
        if program.limits.is_some() {
            command.stderr(Stdio::piped()).envs(sandbox::FIXED_ENVIRONMENT);
        }
        let group = ProcessGroup::around(&mut command);
        let child = command.kill_on_drop(true).spawn().map_err(explain)?;
        let process = Process { child, group, warden: None };
        if let Some(limits) = &program.limits {
            process.limit(limits);
        }
        Ok(process)
    }

    pub fn pipes(&mut self) -> (Option<ChildStdin>, Option<ChildStdout>, Option<ChildStderr>) {
        (self.child.stdin.take(), self.child.stdout.take(), self.child.stderr.take())
    }

    /// Outside the sandbox, keeps a runaway from filling the memory or the disk that other programs
    /// share. Only Linux can set another process's limits.
    #[cfg_attr(not(target_os = "linux"), allow(unused_variables))]
    fn limit(&self, limits: &Limits) {
        #[cfg(target_os = "linux")]
        if let Some(id) = self.child.id() {
            use rlimit::Resource;

            use super::limits::Limit;

            let sizes = [
                (Resource::DATA, Limit::Memory),
                (Resource::FSIZE, Limit::Disk),
                (Resource::STACK, Limit::Stack),
            ];
            let sizes = sizes.map(|(resource, limit)| (resource, limits.bytes(limit)));
            for (resource, most) in sizes.into_iter().chain([(Resource::CORE, 0)]) {
                // It fails only if the program has gone, or has a lower limit already.
                let _ = rlimit::prlimit(id.cast_signed(), resource, Some((most, most)), None);
            }
        }
    }

    pub fn meter(&self) -> Meter {
        Meter(
            self.warden
                .as_ref()
                .map(Warden::group)
                .or(self.group.as_ref().and_then(ProcessGroup::id)),
        )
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

    fn id(&self) -> Option<u32> {
        Some(self.0.id())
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

    fn id(&self) -> Option<u32> {
        None
    }
}
