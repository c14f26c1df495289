//! The `lastmove` command.

fn main() -> std::process::ExitCode {
    lastmove::run_cli()
}
