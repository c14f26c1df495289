//! `lastmove completions`.

use std::io::{self, Write};
use std::process::ExitCode;

use clap::CommandFactory;
use clap_complete::Shell;

/// Print a script that teaches a shell to complete these commands
#[derive(clap::Args)]
#[command(after_help = "Examples:
  lastmove completions bash > ~/.local/share/bash-completion/completions/lastmove
  lastmove completions fish > ~/.config/fish/completions/lastmove.fish")]
pub(super) struct Args {
    /// The shell that will read the script
    shell: Shell,
}

pub(super) fn run(args: Args) -> anyhow::Result<ExitCode> {
    // The generator panics if a write fails, so it writes to memory.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut super::Cli::command(), "lastmove", &mut script);
    io::stdout().write_all(&script)?;
    Ok(ExitCode::SUCCESS)
}
