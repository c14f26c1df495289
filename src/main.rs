//! The `lastmove` command.

// With thousands of sockets, the system's allocator takes a tenth of the server's time. Huge pages
// are off, since they cost each thread megabytes and saved no time that could be measured.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    lastmove::run_cli()
}
