//! In place of `linux/`, on a system that has no sandbox.

use std::ffi::OsString;
use std::io;
use std::path::Path;
use std::process::{ExitCode, Stdio};

use super::Access;
use crate::tools::programs::limits::{Excess, Limits};

pub enum Warden {}

impl Warden {
    pub fn group(&self) -> u32 {
        match *self {}
    }

    pub fn excess(&mut self) -> Option<Excess> {
        match *self {}
    }
}

pub(super) fn check() -> Result<(), String> {
    Err("that takes Linux on x86-64 or ARM64".into())
}

pub(in crate::tools::programs) fn spawn(
    _: &[OsString],
    _: &Access,
    _: Limits,
    _: &Path,
    _: Stdio,
) -> io::Result<(tokio::process::Child, Warden)> {
    Err(io::ErrorKind::Unsupported.into())
}

pub fn take_over() -> Option<ExitCode> {
    None
}
