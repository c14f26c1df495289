//! The threads that commands run on.

use std::cell::Cell;
use std::io;
use std::time::{Duration, Instant};

use tokio::runtime::{Builder, Runtime};

/// A thread that has been woken this many times running, each within `BRIEF`, is busy.
const BUSY_AFTER: u8 = 16;
const BRIEF: Duration = Duration::from_micros(200);
const REST: Duration = Duration::from_micros(500);
/// Less work than this after a rest means that few are talking, whom resting only keeps waiting.
const WORTH_A_REST: Duration = Duration::from_micros(100);

thread_local! {
    static PARKED_AT: Cell<Instant> = Cell::new(Instant::now());
    static WOKEN_AT: Cell<Instant> = Cell::new(Instant::now());
    static BRIEF_PARKS: Cell<u8> = const { Cell::new(0) };
}

pub fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

pub fn on_every_core() -> io::Result<Runtime> {
    if cores() > 1 { Runtime::new() } else { on_one_thread() }
}

/// Sockets and matches get half of the cores, since the database and the kernel need the rest.
/// Where that is one, a runtime that cannot hand work between threads is much cheaper.
pub fn for_serving() -> io::Result<Runtime> {
    if cores() / 2 > 1 {
        return Builder::new_multi_thread().worker_threads(cores() / 2).enable_all().build();
    }
    let mut builder = Builder::new_current_thread();
    builder.enable_all().on_thread_park(rest_if_busy).on_thread_unpark(note_waking).build()
}

pub fn on_one_thread() -> io::Result<Runtime> {
    Builder::new_current_thread().enable_all().build()
}

/// Being woken for each message costs more than reading it. After a rest, several are waiting.
fn rest_if_busy() {
    if BRIEF_PARKS.get() > BUSY_AFTER && WOKEN_AT.get().elapsed() < WORTH_A_REST {
        BRIEF_PARKS.set(0);
    } else if BRIEF_PARKS.get() >= BUSY_AFTER {
        std::thread::sleep(REST);
    }
    PARKED_AT.set(Instant::now());
}

fn note_waking() {
    WOKEN_AT.set(Instant::now());
    let was_brief = WOKEN_AT.get() - PARKED_AT.get() < BRIEF;
    BRIEF_PARKS.set(if was_brief { BRIEF_PARKS.get().saturating_add(1) } else { 0 });
}
