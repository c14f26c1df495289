//! What the other processes in a warden's group are taking, as `/proc` shows it.

use std::fs;
use std::io::{self, ErrorKind};
use std::os::unix::fs::MetadataExt;

use nix::unistd::{Pid, getpgid, getpid};
use rustix::process::{getpriority_process, setpriority_process};
use walkdir::WalkDir;

use crate::tools::programs::limits::{Limit, Limits};

/// It ends with the id of the newest process or thread.
pub(super) const LOAD: &str = "/proc/loadavg";
/// The lines of a status that count as memory. Mapped files do not: the system can drop those.
const MEMORY: [&str; 4] = ["RssAnon:", "RssShmem:", "VmSwap:", "VmPTE:"];
/// Each step of niceness divides a thread's share of the processor by this.
const NICE_STEP: f64 = 1.25;

#[derive(Default)]
pub(super) struct Usage {
    processes: Vec<i32>,
    /// While this stays the same, nothing has been started and the program has been idle.
    signs: String,
    most_busy: usize,
}

impl Usage {
    pub fn look(&mut self, limits: &Limits) -> io::Result<Option<Limit>> {
        let most = |limit| limits.get(limit) as usize;
        // Most of a league's engines are waiting, and should cost next to nothing.
        let load = fs::read_to_string(LOAD)?;
        let mut signs = String::from(load.rsplit(' ').next().unwrap_or_default());
        signs.extend(self.processes.iter().map(|id| read(*id, "stat")));
        if signs == std::mem::replace(&mut self.signs, signs.clone()) {
            return Ok(None);
        }

        let us = getpid();
        let is_ours = |id: &i32| *id != us.as_raw() && getpgid(Some(Pid::from_raw(*id))) == Ok(us);
        self.processes =
            numbers("/proc")?.filter(is_ours).take(most(Limit::Processes) + 1).collect();
        if self.processes.len() > most(Limit::Processes) {
            return Ok(Some(Limit::Processes));
        }
        let (mut threads, mut memory, mut unnamed) = (Vec::new(), 0, 0);
        for process in &self.processes {
            let own = numbers(&format!("/proc/{process}/task")).into_iter().flatten();
            let own: Vec<_> = own.take(most(Limit::Threads) + 1).collect();
            // A thread that has ended shows neither, even if it is the first and others go on.
            if let Some((id, bytes)) = own.iter().find_map(|&id| Some((id, memory_bytes(id)?))) {
                memory += bytes;
                unnamed += deleted_bytes(id);
            }
            threads.extend(own);
        }
        Ok(if threads.len() > most(Limit::Threads) {
            Some(Limit::Threads)
        } else if memory > limits.bytes(Limit::Memory) {
            Some(Limit::Memory)
        } else if let Some(bytes) = folder_bytes(most(Limit::Files)) {
            self.share_the_processor(&threads);
            (bytes + unnamed > limits.bytes(Limit::Disk)).then_some(Limit::Disk)
        } else {
            Some(Limit::Files)
        })
    }

    /// However many threads a program keeps busy, together they get about the share of one.
    fn share_the_processor(&mut self, threads: &[i32]) {
        let is_busy = |id: &&i32| {
            let stat = read(**id, &format!("task/{id}/stat"));
            stat.rsplit_once(") ").is_some_and(|(_, state)| state.starts_with('R'))
        };
        let busy = threads.iter().filter(is_busy).count();
        self.most_busy = self.most_busy.max(busy);
        // A runtime's compiler or collector may run beside the program.
        if busy > 3 {
            let steps = (self.most_busy as f64).log(NICE_STEP) as i32;
            let niceness = getpriority_process(None).unwrap_or(0) + steps;
            for &id in threads {
                let _ = setpriority_process(rustix::process::Pid::from_raw(id), niceness);
            }
        }
    }
}

/// Empty if the process has gone.
fn read(id: i32, file: &str) -> String {
    String::from_utf8_lossy(&fs::read(format!("/proc/{id}/{file}")).unwrap_or_default()).into()
}

fn numbers(folder: &str) -> io::Result<impl Iterator<Item = i32> + use<>> {
    Ok(fs::read_dir(folder)?.flatten().filter_map(|own| own.file_name().to_str()?.parse().ok()))
}

fn memory_bytes(thread: i32) -> Option<u64> {
    let status = read(thread, "status");
    let lines = status.lines().filter(|line| MEMORY.iter().any(|name| line.starts_with(name)));
    let kibibytes = lines.filter_map(|line| line.split_whitespace().nth(1)?.parse::<u64>().ok());
    kibibytes.reduce(|sum, more| sum + more).map(|sum| sum << 10)
}

/// Of the files that it has deleted and holds open.
fn deleted_bytes(thread: i32) -> u64 {
    let open = fs::read_dir(format!("/proc/{thread}/fd")).into_iter().flatten().flatten();
    let files = open.flat_map(|entry| fs::metadata(entry.path()));
    files.filter(|about| about.is_file() && about.nlink() == 0).map(|about| about.len()).sum()
}

/// None if there are too many files, or they lie too deep to be counted.
fn folder_bytes(most: usize) -> Option<u64> {
    let mut bytes = 0;
    for (count, entry) in WalkDir::new(".").min_depth(1).into_iter().enumerate() {
        match entry.and_then(|entry| entry.metadata()) {
            _ if count == most => return None,
            Ok(about) => bytes += about.len(),
            Err(cause) if cause.io_error().is_some_and(has_changed) => {}
            Err(_) => return None,
        }
    }
    Some(bytes)
}

fn has_changed(cause: &io::Error) -> bool {
    [ErrorKind::NotFound, ErrorKind::NotADirectory].contains(&cause.kind())
}
