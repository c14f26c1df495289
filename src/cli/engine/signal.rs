//! Being asked to stop.

use std::io;
use std::process::ExitCode;

/// Listens from now on for Ctrl-C and SIGTERM, and gives the status that a shell expects after it.
#[cfg(unix)]
pub fn interruption() -> io::Result<impl Future<Output = ExitCode>> {
    use tokio::signal::unix::{SignalKind, signal};

    let mut interrupt = signal(SignalKind::interrupt())?;
    let mut terminate = signal(SignalKind::terminate())?;
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => ExitCode::from(130),
            _ = terminate.recv() => ExitCode::from(143),
        }
    })
}

#[cfg(not(unix))]
pub fn interruption() -> io::Result<impl Future<Output = ExitCode>> {
    Ok(async {
        let _ = tokio::signal::ctrl_c().await;
        ExitCode::from(130)
    })
}
