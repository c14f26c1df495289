//! Signals from the operating system.

use std::io;
use std::process::ExitCode;

/// Listens from now on for Ctrl-C, SIGTERM and the closing of its terminal, and gives the status
/// that a shell expects after it.
#[cfg(unix)]
pub fn interruption() -> io::Result<impl Future<Output = ExitCode>> {
    use std::io::IsTerminal;

    use tokio::signal::unix::{SignalKind, signal};

    let mut interrupt = signal(SignalKind::interrupt())?;
    let mut terminate = signal(SignalKind::terminate())?;
    // Listening would undo `nohup`, which leaves neither of these on a terminal.
    let has_terminal = io::stdout().is_terminal() || io::stderr().is_terminal();
    let mut hang_up = has_terminal.then(|| signal(SignalKind::hangup())).transpose()?;
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => ExitCode::from(130),
            _ = terminate.recv() => ExitCode::from(143),
            Some(()) = async { hang_up.as_mut()?.recv().await } => ExitCode::from(129),
        }
    })
}

#[cfg(windows)]
pub fn interruption() -> io::Result<impl Future<Output = ExitCode>> {
    use tokio::signal::windows::{ctrl_c, ctrl_close, ctrl_shutdown};

    let (mut interrupt, mut close, mut shutdown) = (ctrl_c()?, ctrl_close()?, ctrl_shutdown()?);
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => ExitCode::from(130),
            _ = close.recv() => ExitCode::from(129),
            _ = shutdown.recv() => ExitCode::from(143),
        }
    })
}

/// With a handler, passing a limit on file size is a failed write and not the end of the process.
pub fn survive_file_size_limit() -> io::Result<()> {
    #[cfg(unix)]
    {
        use tokio::signal::unix::{SignalKind, signal};

        drop(signal(SignalKind::from_raw(rustix::process::Signal::XFSZ.as_raw()))?);
    }
    Ok(())
}
