//! The process that leads a program's process group, and kills the group if the program takes too
//! much or Lastmove goes away. Its standard input is a socket, on which it names the excess.
//!
//! The kernel's own limits would not do. They are for one process or for a whole user, root is
//! exempt from some, and a program that meets one fails without saying which.

use std::io::{self, ErrorKind, Read, Write};
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Stdio};
use std::time::Duration;

use nix::sys::signal::SigSet;
use rustix::process::{Pid, Signal, getpid, kill_process_group};

use super::usage::Usage;
use super::{WARDEN, ourselves};
use crate::tools::programs::limits::{Excess, Limits};

const BETWEEN_LOOKS: Duration = Duration::from_millis(15);

pub struct Warden {
    process: Child,
    line: UnixStream,
    limits: Limits,
    excess: Option<Excess>,
}

impl Warden {
    pub(super) fn start(folder: &Path, limits: Limits) -> io::Result<Warden> {
        let (line, far_end) = UnixStream::pair()?;
        line.set_nonblocking(true)?;
        far_end.set_read_timeout(Some(BETWEEN_LOOKS))?;
        let mut command = ourselves(WARDEN, limits, folder);
        command.stdin(OwnedFd::from(far_end)).stdout(Stdio::null()).stderr(Stdio::null());
        Ok(Warden { process: command.process_group(0).spawn()?, line, limits, excess: None })
    }

    pub fn group(&self) -> u32 {
        self.process.id()
    }

    /// Why it has stopped the program, if it has.
    pub fn excess(&mut self) -> Option<Excess> {
        let mut place = [0];
        if let Ok(1) = self.line.read(&mut place) {
            self.excess = self.limits.excess_numbered(place[0]);
        }
        self.excess
    }
}

impl Drop for Warden {
    /// It is reaped last, so the group's id cannot have passed to a stranger.
    fn drop(&mut self) {
        let _ = kill_process_group(Pid::from_child(&self.process), Signal::KILL);
        let _ = self.process.wait();
    }
}

/// The warden's own side. The current folder is the program's.
pub(super) fn watch(limits: Limits) {
    let _ = until_the_end(&limits);
    let _ = kill_process_group(getpid(), Signal::KILL);
}

fn until_the_end(limits: &Limits) -> io::Result<()> {
    // A hang-up, for one, reaches the whole group, and the program may ignore it.
    SigSet::all().thread_block()?;
    let mut line = UnixStream::from(io::stdin().as_fd().try_clone_to_owned()?);
    let mut usage = Usage::default();
    let is_quiet =
        |cause: io::Error| [ErrorKind::WouldBlock, ErrorKind::Interrupted].contains(&cause.kind());
    while line.read(&mut [0]).is_err_and(is_quiet) {
        if let Some(excess) = usage.look(limits)? {
            return line.write_all(&[excess as u8]);
        }
    }
    Ok(())
}
