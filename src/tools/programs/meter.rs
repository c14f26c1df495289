//! A program's own time: what it spends on a processor, and what it spends waiting by its own
//! choice. The time for which other programs keep it from a processor is neither.

use std::time::{Duration, Instant};

use tokio::time::sleep;

/// What a time limit counts on this system.
pub const TIME_IS: &str = if cfg!(target_os = "linux") { "processor time" } else { "elapsed time" };
const BETWEEN_LOOKS: Duration = Duration::from_millis(100);
/// A program is late after this many limits and a minute, however it has hidden its work.
const MOST_LIMITS: u32 = 30;

/// How a limit was passed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Overrun {
    Working,
    Waiting,
    /// The system does not say.
    Elapsed,
}

/// Of a process group, without its leader, who is ours.
#[derive(Clone, Copy)]
pub(super) struct Meter(pub Option<u32>);

#[derive(Default)]
struct Reading {
    used: Duration,
    wants_a_processor: bool,
    /// Each living process, with a count that grows whenever it has waited for a child.
    family: Vec<(u32, String)>,
}

impl Meter {
    /// Ends once either kind of time has passed the limit. Unless it counts `from_the_start`, it
    /// begins at its first look, so that a prompt answer costs no look at all.
    pub async fn overrun(self, limit: Duration, from_the_start: bool) -> Overrun {
        let (began, pause) = (Instant::now(), BETWEEN_LOOKS.min(limit / 4));
        let (mut before, mut waited) = (from_the_start.then_some(Duration::ZERO), Duration::ZERO);
        let mut earlier = None;
        while began.elapsed() < MOST_LIMITS * limit + Duration::from_secs(60) {
            sleep(pause).await;
            let Some(Reading { used, wants_a_processor, family }) = self.0.and_then(read) else {
                sleep(limit.saturating_sub(began.elapsed())).await;
                break;
            };
            // A look takes time, and misses a child that comes and goes meanwhile. And a program that
            // has no process is not waiting: we are slow to start it, or to see it end.
            let is_still = !family.is_empty() && earlier.as_ref().is_none_or(|own| *own == family);
            waited += if is_still && !wants_a_processor { pause } else { Duration::ZERO };
            earlier = Some(family);
            if used.saturating_sub(*before.get_or_insert(used)) > limit {
                return Overrun::Working;
            } else if waited >= limit {
                return Overrun::Waiting;
            }
        }
        Overrun::Elapsed
    }
}

#[cfg(target_os = "linux")]
fn read(group: u32) -> Option<Reading> {
    use std::fs;
    use std::path::Path;

    /// The unit of the times in `/proc`.
    const TICK: Duration = Duration::from_millis(10);
    // From the state on. The name before it may hold anything.
    let status = |folder: &Path| {
        let bytes = fs::read(folder.join("stat")).unwrap_or_default();
        let text = String::from_utf8_lossy(&bytes);
        Vec::from_iter(text.rsplit(") ").next().unwrap_or_default().split(' ').map(String::from))
    };
    let (group, mut reading) = (group.to_string(), None::<Reading>);
    for process in fs::read_dir("/proc").ok()?.flatten() {
        let name = process.file_name();
        let is_process = name.as_encoded_bytes().iter().all(u8::is_ascii_digit);
        let fields = if is_process { status(&process.path()) } else { continue };
        if fields.get(2) != Some(&group) {
            continue;
        }
        let all = reading.get_or_insert_default();
        if name != *group {
            // Its own, and those of the children that it has waited for.
            all.used += TICK * fields.get(11..15)?.iter().flat_map(|own| own.parse::<u32>()).sum();
            if fields[0] != "Z" {
                all.family.push((name.to_str()?.parse().ok()?, fields[8].clone()));
            }
            let mut threads =
                process.path().join("task").read_dir().into_iter().flatten().flatten();
            all.wants_a_processor |=
                threads.any(|own| matches!(&*status(&own.path())[0], "R" | "D"));
        }
    }
    reading
}

#[cfg(not(target_os = "linux"))]
fn read(_: u32) -> Option<Reading> {
    None
}
