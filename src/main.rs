//! The `lastmove` command.

// With thousands of sockets, the system's allocator takes a tenth of the server's time.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    lastmove::run_cli()
}
