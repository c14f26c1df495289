//! The sandbox on Linux. Our own executable is started twice for each program: as its cell, which
//! locks itself in and then becomes the program, and as its warden, which watches from outside.
//!
//! A thread of ours could not be the cell. The program could signal that thread, and so kill us,
//! and would already be running by the time that its limits were set.
//!
//! The cell closes inherited files, applies Landlock, drops its capabilities and keeps only the
//! system calls in `calls.rs`. The warden leads the process group, which the program cannot leave.
//! Every 15 ms it adds up the group's memory, processes and files. It kills the group if that
//! passes a limit, or if its socket to Lastmove closes.

mod calls;
mod cell;
mod usage;
mod warden;

use std::ffi::OsString;
use std::io;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Command, ExitCode, Stdio};

pub use self::warden::Warden;
use super::Access;
use crate::tools::programs::limits::Limits;

/// The names under which we are started.
const CELL: &str = "lastmove-cell";
const WARDEN: &str = "lastmove-warden";

/// Tries every lock on a thread, which takes them with it when it ends.
pub(super) fn check() -> Result<(), String> {
    let own = std::fs::read_link("/proc/self").ok();
    if own != Some(std::process::id().to_string().into()) || std::fs::read(usage::LOAD).is_err() {
        return Err("that takes /proc, which is missing or hidden".into());
    }
    let trial = std::thread::spawn(|| cell::lock(&[], &std::env::temp_dir()));
    trial.join().expect("it does not panic").map_err(|cause| format!("{cause:#}"))
}

/// Starts a command in `folder`, the only place where it may write. Its standard output and error
/// are piped. Dropping the warden ends it, and all that it has started.
pub(in crate::tools::programs) fn spawn(
    words: &[OsString],
    access: &Access,
    limits: Limits,
    folder: &Path,
    input: Stdio,
) -> io::Result<(tokio::process::Child, Warden)> {
    let warden = Warden::start(folder, limits)?;
    Ok((cell::start(words, access, limits, folder, input, warden.group().cast_signed())?, warden))
}

/// Does a cell's or a warden's work, if this process was started as one.
pub fn take_over() -> Option<ExitCode> {
    let mut arguments = std::env::args_os();
    let name = arguments.next().filter(|own| own == CELL || own == WARDEN)?;
    let limits = Limits::from_word(&arguments.next()?)?;
    if name == CELL {
        cell::enter(&limits, arguments)
    } else {
        warden::watch(limits)
    }
    Some(ExitCode::FAILURE)
}

fn ourselves(name: &str, limits: Limits, folder: &Path) -> Command {
    let mut command = Command::new("/proc/self/exe");
    command.arg0(name).arg(limits.to_word()).env_clear().current_dir(folder);
    command
}
