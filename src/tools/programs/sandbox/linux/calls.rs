//! The system calls that a confined program may make.
//!
//! Landlock leaves much open: a file's mode, owner and times, most sockets, other processes' limits
//! and priorities, keyrings, shared memory and io_uring. So only the calls listed here exist. Any
//! other fails as on a kernel that lacks it, which libraries are ready for.

use std::collections::BTreeMap;

use libc::*;
use seccompiler::SeccompCmpOp::{Eq, MaskedEq, Ne};
use seccompiler::{
    BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition, SeccompFilter,
    SeccompRule,
};

#[rustfmt::skip]
const ALLOWED: &[c_long] = &[
    // Files, whose paths Landlock checks
    SYS_openat, SYS_close, SYS_close_range, SYS_read, SYS_readv, SYS_pread64, SYS_preadv,
    SYS_preadv2, SYS_write, SYS_writev, SYS_pwrite64, SYS_pwritev, SYS_pwritev2, SYS_lseek,
    SYS_fstat, SYS_newfstatat, SYS_statx, SYS_statfs, SYS_fstatfs, SYS_faccessat, SYS_faccessat2,
    SYS_readlinkat, SYS_getdents64, SYS_getcwd, SYS_chdir, SYS_fchdir, SYS_mkdirat, SYS_mknodat,
    SYS_unlinkat, SYS_renameat2, SYS_linkat, SYS_symlinkat, SYS_ftruncate, SYS_fsync, SYS_fdatasync,
    SYS_flock, SYS_fcntl, SYS_dup, SYS_dup3, SYS_umask,
    // Pipes, and waiting for them
    SYS_pipe2, SYS_socketpair, SYS_sendto, SYS_recvfrom, SYS_sendmsg, SYS_recvmsg, SYS_shutdown,
    SYS_getsockname, SYS_getpeername, SYS_getsockopt, SYS_ppoll, SYS_pselect6, SYS_epoll_create1,
    SYS_epoll_ctl, SYS_epoll_pwait, SYS_eventfd2,
    // Memory
    SYS_brk, SYS_mmap, SYS_munmap, SYS_mremap, SYS_mprotect, SYS_madvise, SYS_msync, SYS_mincore,
    SYS_membarrier,
    // Processes and threads
    SYS_clone, SYS_execve, SYS_execveat, SYS_exit, SYS_exit_group, SYS_wait4, SYS_waitid, SYS_futex,
    SYS_set_tid_address, SYS_set_robust_list, SYS_rseq, SYS_sched_yield, SYS_sched_getaffinity,
    SYS_sched_getparam, SYS_sched_getscheduler, SYS_sched_get_priority_min,
    SYS_sched_get_priority_max, SYS_getpriority, SYS_prlimit64, SYS_getrusage, SYS_getcpu,
    SYS_getpid, SYS_getppid, SYS_gettid, SYS_getpgid, SYS_getsid, SYS_uname, SYS_sysinfo,
    SYS_getrandom,
    // Users. Without capabilities, a process can only become who it is, as `posix_spawn` may ask.
    SYS_getuid, SYS_geteuid, SYS_getresuid, SYS_getgid, SYS_getegid, SYS_getresgid, SYS_getgroups,
    SYS_capget, SYS_setuid, SYS_setgid, SYS_setresuid, SYS_setresgid,
    // Signals
    SYS_kill, SYS_tkill, SYS_tgkill, SYS_rt_sigaction, SYS_rt_sigprocmask, SYS_rt_sigreturn,
    SYS_rt_sigpending, SYS_rt_sigsuspend, SYS_rt_sigtimedwait, SYS_sigaltstack, SYS_signalfd4,
    SYS_restart_syscall,
    // Time
    SYS_clock_gettime, SYS_clock_getres, SYS_clock_nanosleep, SYS_nanosleep, SYS_gettimeofday,
    SYS_times, SYS_getitimer, SYS_setitimer, SYS_timer_create, SYS_timer_settime, SYS_timer_gettime,
    SYS_timer_delete, SYS_timerfd_create, SYS_timerfd_settime, SYS_timerfd_gettime,
];

/// Older forms of the same.
#[cfg(target_arch = "x86_64")]
#[rustfmt::skip]
const ALLOWED_HERE: &[c_long] = &[
    SYS_open, SYS_creat, SYS_stat, SYS_lstat, SYS_access, SYS_readlink, SYS_getdents, SYS_mkdir,
    SYS_mknod, SYS_rmdir, SYS_unlink, SYS_rename, SYS_renameat, SYS_link, SYS_symlink, SYS_dup2,
    SYS_pipe, SYS_poll, SYS_select, SYS_epoll_create, SYS_epoll_wait, SYS_fork, SYS_vfork,
    SYS_arch_prctl, SYS_getrlimit, SYS_setrlimit, SYS_getpgrp, SYS_pause, SYS_alarm, SYS_time,
];
/// `renameat`, `getrlimit` and `setrlimit`, which `libc` does not name on every target.
#[cfg(target_arch = "aarch64")]
const ALLOWED_HERE: &[c_long] = &[38, 163, 164];

/// These are refused aloud, so that the program's error says why. It cannot leave its process
/// group, and so one signal ends all that it has started.
#[rustfmt::skip]
const REFUSED: &[c_long] = &[
    SYS_socket, SYS_setsid, SYS_setpgid, SYS_fchmod, SYS_fchmodat, SYS_fchown, SYS_fchownat,
    #[cfg(target_arch = "x86_64")] SYS_chmod,
    #[cfg(target_arch = "x86_64")] SYS_chown,
];

/// `F_SETOWN_EX`
const SET_OWNER: c_int = 15;

/// For each call, the cases that a filter matches. With none, it matches the call always.
struct Cases(BTreeMap<c_long, Vec<SeccompRule>>);

/// `guards_signals` is whether Landlock keeps signals within the sandbox, as it does from Linux 6.12.
pub(super) fn restrict(guards_signals: bool) -> anyhow::Result<()> {
    let error = |number: c_int| SeccompAction::Errno(number.cast_unsigned());
    let refusing = refused(guards_signals).compile(SeccompAction::Allow, error(EACCES))?;
    let allowing = allowed().compile(error(ENOSYS), SeccompAction::Allow)?;
    // A call must pass both, and gets the later one's error.
    seccompiler::apply_filter(&allowing)?;
    Ok(seccompiler::apply_filter(&refusing)?)
}

fn allowed() -> Cases {
    let mut cases = Cases::always(ALLOWED.iter().chain(ALLOWED_HERE));
    for request in [TCGETS, TIOCGWINSZ, FIONREAD, FIONBIO, FIOCLEX, FIONCLEX] {
        cases.add(SYS_ioctl, 1, Eq, request as c_int);
    }
    for option in [PR_SET_NAME, PR_GET_NAME, PR_SET_NO_NEW_PRIVS] {
        cases.add(SYS_prctl, 0, Eq, option);
    }
    // For the second filter. One more could only take rights away.
    cases.add(SYS_seccomp, 1, Eq, 0);
    cases
}

fn refused(guards_signals: bool) -> Cases {
    let mut cases = Cases::always(REFUSED);
    let bits = |mask: c_int| MaskedEq(mask as u64);
    cases.add(SYS_prlimit64, 0, Ne, 0);
    cases.add(SYS_clone, 0, bits(CLONE_NEWUSER), CLONE_NEWUSER);
    cases.add(SYS_clone, 0, bits(CLONE_PARENT), CLONE_PARENT);
    // Such memory can be kept without counting as the process's.
    cases.add(SYS_mmap, 3, bits(MAP_SHARED | MAP_ANONYMOUS), MAP_SHARED | MAP_ANONYMOUS);
    // Either end of a pair of these can send to any socket that has a name.
    cases.add(SYS_socketpair, 0, Ne, AF_UNIX);
    for kind in [SOCK_DGRAM, SOCK_RAW] {
        cases.add(SYS_socketpair, 1, bits(0xf), kind);
    }
    // An owner is sent signals, and a lease keeps others from opening the file.
    for command in [F_SETOWN, SET_OWNER, F_SETLEASE] {
        cases.add(SYS_fcntl, 1, Eq, command);
    }
    // Opening for reading can empty a file, and the mode that is neither is not checked at all.
    for (call, flags) in [
        (SYS_openat, 2),
        #[cfg(target_arch = "x86_64")]
        (SYS_open, 1),
    ] {
        cases.add(call, flags, bits(3 | O_TRUNC), O_RDONLY | O_TRUNC);
        cases.add(call, flags, bits(3), 3);
    }
    // A folder that its owner cannot list could be neither measured nor cleared away.
    for right in [0o400, 0o100] {
        for (call, mode) in [
            (SYS_mkdirat, 2),
            #[cfg(target_arch = "x86_64")]
            (SYS_mkdir, 1),
        ] {
            cases.add(call, mode, bits(right), 0);
        }
        cases.add(SYS_umask, 0, bits(right), right);
    }
    if !guards_signals {
        // Only the first process can then be signalled, which is enough for `abort` and `raise`.
        for call in [SYS_kill, SYS_tkill, SYS_tgkill] {
            cases.add(call, 0, Ne, std::process::id().cast_signed());
        }
    }
    cases
}

impl Cases {
    fn always<'a>(calls: impl IntoIterator<Item = &'a c_long>) -> Cases {
        Cases(calls.into_iter().map(|&call| (call, Vec::new())).collect())
    }

    fn add(&mut self, call: c_long, argument: u8, test: SeccompCmpOp, value: c_int) {
        let value = value.cast_unsigned().into();
        let condition = SeccompCondition::new(argument, SeccompCmpArgLen::Dword, test, value);
        let case = condition.and_then(|condition| SeccompRule::new(vec![condition]));
        self.0.entry(call).or_default().push(case.expect("a call has six arguments"));
    }

    fn compile(self, others: SeccompAction, these: SeccompAction) -> anyhow::Result<BpfProgram> {
        let processor = std::env::consts::ARCH.try_into()?;
        Ok(SeccompFilter::new(self.0, others, these, processor)?.try_into()?)
    }
}

#[cfg(test)]
mod tests {
    use std::process::{Command, Stdio};

    use rustix::io::Errno;
    use rustix::process::{Pid, getpid, test_kill_process};

    #[test]
    fn without_landlock_for_signals_a_program_can_signal_only_itself() {
        let mut other = Command::new("cat").stdin(Stdio::piped()).spawn().unwrap();
        let id = Pid::from_child(&other);
        let confined = std::thread::spawn(move || {
            super::restrict(false).unwrap();
            [id, getpid()].map(test_kill_process)
        });
        assert_eq!(confined.join().unwrap(), [Err(Errno::ACCESS), Ok(())]);
        assert!(other.wait().unwrap().success());
    }
}
