//! How much a confined program may take, together with all that it starts.

/// Of memory in use. A limit on addresses would stop the JVM, which reserves far more than it uses.
pub const MEMORY_BYTES: u64 = 2 << 30;
pub const PROCESSES: usize = 64;
/// Runtimes start a few threads for each core.
pub const THREADS: usize = 512;
pub const FILE_BYTES: u64 = 256 << 20;
pub const FILES: usize = 1_000;

/// Why a program was stopped, as words that follow "it".
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Excess {
    #[error("used more than {} GiB of memory, and was stopped", MEMORY_BYTES >> 30)]
    Memory,
    #[error("ran more than {PROCESSES} processes at once, and was stopped")]
    Processes,
    #[error("ran more than {THREADS} threads at once, and was stopped")]
    Threads,
    #[error("kept more than {FILES} files or {} MiB in them, and was stopped", FILE_BYTES >> 20)]
    Files,
}

impl Excess {
    pub(super) const ALL: [Excess; 4] =
        [Excess::Memory, Excess::Processes, Excess::Threads, Excess::Files];
}
