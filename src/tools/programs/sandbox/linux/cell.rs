//! The process that gives up its rights, and then becomes the program.
//!
//! Its standard error is at first a socket. That brings it the program's real standard error, and
//! takes back the reason if the program cannot be started. Otherwise it closes at the `exec`.

use std::ffi::OsString;
use std::io::{self, IoSlice, IoSliceMut, Read, Write};
use std::mem::MaybeUninit;
use std::os::fd::{AsFd, OwnedFd, RawFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;

use anyhow::{Context, ensure};
use landlock::{
    ABI, Access as _, AccessFs, CompatLevel, Compatible, PathBeneath, PathFd, Ruleset, RulesetAttr,
    RulesetCreatedAttr, RulesetStatus, Scope,
};
use rlimit::Resource;
use rustix::net::{
    RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, SendAncillaryBuffer,
    SendAncillaryMessage, SendFlags, recvmsg, sendmsg,
};
use rustix::thread::{CapabilitySet, CapabilitySets, set_capabilities};
use tokio::process::{Child, ChildStderr};

use super::super::{Access, FIXED_ENVIRONMENT};
use super::{CELL, calls, ourselves};
use crate::tools::programs::limits::{Limit, Limits};

const START_TIME: Duration = Duration::from_secs(60);
const OPEN_FILES: u64 = 256;
/// The first, of Linux 5.13. What later ones add for files and sockets, `calls` refuses anyway.
const LANDLOCK: ABI = ABI::V1;

/// Returns once the program is running, in this process group.
pub(super) fn start(
    words: &[OsString],
    access: &Access,
    limits: Limits,
    folder: &Path,
    input: Stdio,
    group: i32,
) -> io::Result<Child> {
    let ((mut line, far_end), (errors, errors_end)) = (UnixStream::pair()?, io::pipe()?);
    send(&line, errors_end.into())?;
    let mut command = ourselves(CELL, limits, folder);
    command.args(&access.readable).arg("--").args(words).process_group(group);
    command.env("PATH", std::env::join_paths(&access.commands).map_err(io::Error::other)?);
    command
        .env("HOME", folder)
        .env("TMPDIR", folder)
        .env("LANG", "C.UTF-8")
        .envs(FIXED_ENVIRONMENT);
    command.envs(access.packages.iter().map(|folder| ("PYTHONPATH", folder)));
    // Node does not start if it is refused the system's.
    command.env("OPENSSL_CONF", "/dev/null");
    command.stdin(input).stdout(Stdio::piped()).stderr(OwnedFd::from(far_end));
    let mut child = tokio::process::Command::from(command).kill_on_drop(true).spawn()?;

    let mut failure = String::new();
    line.set_read_timeout(Some(START_TIME))?;
    line.read_to_string(&mut failure)?;
    if !failure.is_empty() {
        let number = failure.parse().map(io::Error::from_raw_os_error);
        return Err(number.unwrap_or_else(|_| io::Error::other(failure)));
    }
    child.stderr = Some(ChildStderr::from_std(OwnedFd::from(errors).into())?);
    Ok(child)
}

/// Returns only if the program could not be started.
pub(super) fn enter(limits: &Limits, mut arguments: impl Iterator<Item = OsString>) {
    let readable = arguments.by_ref().take_while(|word| word != "--").map(PathBuf::from);
    let readable: Vec<_> = readable.collect();
    let prepare = || {
        close_inherited()?;
        let line = UnixStream::from(io::stderr().as_fd().try_clone_to_owned()?);
        let errors = receive(&line)?;
        set_limits(limits)?;
        lock(&readable, ".".as_ref())?;
        anyhow::Ok((line, errors))
    };
    let _ = match prepare() {
        Ok((mut line, errors)) => {
            let mut command = Command::new(arguments.next().unwrap_or_default());
            let cause = command.args(arguments).stderr(errors).exec();
            write!(line, "{}", cause.raw_os_error().unwrap_or(libc::EINVAL))
        }
        Err(cause) => write!(io::stderr(), "its sandbox could not be made: {cause:#}"),
    };
}

/// Binds this thread, and all that it starts, for good.
pub(super) fn lock(readable: &[PathBuf], folder: &Path) -> anyhow::Result<()> {
    let strict = || Ruleset::default().set_compatibility(CompatLevel::HardRequirement);
    let (mut all, read) = (AccessFs::from_all(LANDLOCK), AccessFs::from_read(LANDLOCK));
    // Without this right, of Linux 5.19, no file can be moved from one folder to another.
    if strict().handle_access(AccessFs::Refer).is_ok() {
        all |= AccessFs::Refer;
    }
    let mut rules = (strict().handle_access(all).ok())
        .context("that takes Linux 5.13 or later, with Landlock switched on")?;
    let guards_signals = strict().scope(Scope::Signal).is_ok();
    if guards_signals {
        rules = rules.scope(Scope::Signal)?;
    }
    let write = all & !(AccessFs::MakeChar | AccessFs::MakeBlock | AccessFs::MakeSock);
    let grants = readable.iter().map(|path| (path.as_path(), read));
    let mut rules = rules.create()?;
    for (path, rights) in grants.chain([(folder, write), ("/dev/null".as_ref(), write)]) {
        // What we cannot open, the program could not either.
        let Ok(opened) = PathFd::new(path) else { continue };
        let rights = if path.is_dir() { rights } else { rights & AccessFs::from_file(LANDLOCK) };
        rules = rules.add_rule(PathBeneath::new(opened, rights))?;
    }
    let status = rules.restrict_self()?;
    let is_whole = status.ruleset == RulesetStatus::FullyEnforced && status.no_new_privs;
    ensure!(is_whole, "Landlock is not fully enforced");

    // With no new privileges, not even root gets these back at the `exec`.
    let none = CapabilitySet::empty();
    set_capabilities(None, CapabilitySets { effective: none, permitted: none, inheritable: none })
        .context("capabilities cannot be dropped")?;
    calls::restrict(guards_signals).context("system calls cannot be filtered")
}

/// Whoever started Lastmove may have left files open for it, and Landlock checks only an opening.
fn close_inherited() -> io::Result<()> {
    let entries = std::fs::read_dir("/proc/self/fd")?.collect::<io::Result<Vec<_>>>()?;
    let open = entries.into_iter().filter_map(|entry| entry.file_name().to_str()?.parse().ok());
    for number in open.collect::<Vec<RawFd>>().into_iter().filter(|&number| number > 2) {
        // One of them was the listing itself.
        let _ = nix::unistd::close(number);
    }
    Ok(())
}

/// What the kernel can hold to between two of the warden's looks.
fn set_limits(limits: &Limits) -> io::Result<()> {
    let limits = [
        (Resource::FSIZE, limits.bytes(Limit::Disk)),
        (Resource::STACK, limits.bytes(Limit::Stack)),
        (Resource::NOFILE, OPEN_FILES),
        (Resource::CORE, 0),
    ];
    for (resource, most) in limits {
        let most = most.min(resource.get_hard()?);
        resource.set(most, most)?;
    }
    // If the machine runs out of memory first, the largest confined program is the one to go. Some
    // containers forbid the write.
    let _ = std::fs::write("/proc/self/oom_score_adj", "1000");
    Ok(())
}

fn send(line: &UnixStream, file: OwnedFd) -> io::Result<()> {
    let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(1))];
    let (files, mut extra) = ([file.as_fd()], SendAncillaryBuffer::new(&mut space));
    extra.push(SendAncillaryMessage::ScmRights(&files));
    sendmsg(line, &[IoSlice::new(&[0])], &mut extra, SendFlags::empty())?;
    Ok(())
}

fn receive(line: &UnixStream) -> anyhow::Result<OwnedFd> {
    let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(1))];
    let mut extra = RecvAncillaryBuffer::new(&mut space);
    recvmsg(line, &mut [IoSliceMut::new(&mut [0])], &mut extra, RecvFlags::CMSG_CLOEXEC)?;
    let file = extra.drain().find_map(|message| match message {
        RecvAncillaryMessage::ScmRights(mut files) => files.next(),
        _ => None,
    });
    file.context("no standard error was sent")
}
