//! Running a program once, from its input to its end, within limits.

use std::io::{self, Seek, Write};
use std::path::Path;
use std::process::ExitStatus;
use std::time::{Duration, Instant};

use tokio::io::{AsyncRead, AsyncReadExt};
use tokio::time::timeout;

use super::limits::{Excess, Limit};
use super::meter::Overrun;
use super::process::{Process, Program};
use super::start::SpawnError;

/// Of standard error, this much is kept from each end.
const KEPT_ERROR_BYTES: usize = 8_192;
/// How long to go on reading once the program has gone. Only a process that has left its group can
/// still hold the pipes.
const LAST_WORDS: Duration = Duration::from_secs(1);

#[derive(Clone)]
pub struct Run {
    pub ending: Ending,
    pub out: String,
    pub err: String,
    pub took: Duration,
    /// Whether it has read any of its input.
    pub has_read: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Ending {
    Exited(ExitStatus),
    Late(Overrun),
    Flooded(Excess),
    Stopped(Excess),
}

/// The program runs in `folder`, so that the files it leaves are cleared away with that.
pub async fn run(
    program: &Program,
    folder: &Path,
    input: &str,
    limit: Duration,
) -> Result<Run, SpawnError> {
    // A file, as at a judge: some programs ask for its size or map it.
    let both = as_file(input, folder).and_then(|file| Ok((file.try_clone()?, file)));
    let (mut shared, file) = both.map_err(|cause| SpawnError::ours(&cause))?;
    let (mut process, limits) =
        (Process::spawn(program, Some(folder), file.into())?, program.limits());
    let (began, mut out, mut err) = (Instant::now(), Vec::new(), Vec::new());
    let (_, Some(stdout), Some(stderr)) = process.pipes() else { unreachable!("both are piped") };

    let (ending, took) = {
        let mut reading = std::pin::pin!(async {
            let all = async {
                let mut bounded = stdout.take(limits.bytes(Limit::Output) + 1);
                while let Ok(1..) = bounded.read_buf(&mut out).await {}
                if bounded.limit() == 0 {
                    Err(Ending::Flooded(limits.excess(Limit::Output)))
                } else {
                    Ok(())
                }
            };
            tokio::try_join!(all, read_ends(stderr, &mut err)).err()
        });
        let (mut is_read, mut waiting) =
            (false, std::pin::pin!(process.meter().overrun(limit, true)));
        let ending = loop {
            tokio::select! {
                biased;
                flooded = &mut reading, if !is_read => {
                    is_read = true;
                    if let Some(ending) = flooded { break ending }
                }
                status = process.wait() => break status.map_or(Ending::Late(Overrun::Elapsed), Ending::Exited),
                overrun = &mut waiting => break Ending::Late(overrun),
            }
        };
        let (took, stopped) = (began.elapsed(), process.excess().map(Ending::Stopped));
        process.end().await;
        let rest = if is_read { None } else { timeout(LAST_WORDS, reading).await.ok().flatten() };
        (stopped.or(rest).unwrap_or(ending), took)
    };
    let text = |bytes: &[u8]| encoding_rs::UTF_8.decode(bytes).0.into_owned();
    let has_read = shared.stream_position().is_ok_and(|place| place > 0);
    Ok(Run { ending, out: text(&out), err: text(&err), took, has_read })
}

fn as_file(text: &str, folder: &Path) -> io::Result<std::fs::File> {
    let mut file = tempfile::tempfile_in(folder)?;
    file.write_all(text.as_bytes())?;
    file.rewind()?;
    Ok(file)
}

/// A compiler says what matters first, and a crash last.
pub(super) async fn read_ends(
    mut pipe: impl AsyncRead + Unpin,
    kept: &mut Vec<u8>,
) -> Result<(), Ending> {
    while let Ok(1..) = pipe.read_buf(kept).await {
        if kept.len() > 8 * KEPT_ERROR_BYTES {
            kept.drain(KEPT_ERROR_BYTES..kept.len() - KEPT_ERROR_BYTES);
        }
    }
    Ok(())
}

/// What an exit status means to the program's author, as words that follow "it".
pub fn ending(status: ExitStatus) -> String {
    #[cfg(unix)]
    if let Some(signal) = std::os::unix::process::ExitStatusExt::signal(&status) {
        use rustix::process::Signal;

        let cause = match Signal::from_named_raw(signal) {
            Some(Signal::SEGV | Signal::BUS) => {
                ": it used memory that is not its own, as by an index out of range or too deep a \
                 recursion"
            }
            Some(Signal::FPE) => ": it divided by zero",
            Some(Signal::ABORT) => ": it failed an assertion, or threw what nothing caught",
            Some(Signal::ILL | Signal::TRAP) => ": often a function that ends without its `return`",
            Some(Signal::XFSZ) => ": it wrote too large a file",
            Some(Signal::KILL) => ": something killed it, perhaps for taking too much memory",
            _ => "",
        };
        return format!("crashed ({status}){cause}");
    }
    format!("crashed ({status})")
}
