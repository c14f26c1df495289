//! Arbitrary and nearly valid input, from fixed seeds. `ARBITRARY_SEEDS` asks for more, up to 1,999.

mod mangle;
mod routes;
mod sockets;

use mangle::Mangler;

use crate::support::*;

/// Runs `attempt` for each seed, while a match beside it goes on.
fn for_each_seed(usual: u64, mut attempt: impl FnMut(&Server, &mut Mangler)) {
    let seeds = std::env::var("ARBITRARY_SEEDS").map_or(usual, |seeds| seeds.parse().unwrap());
    let server = Server::with_flags(&["--no-rate-limits", "--trusted-proxy", "127.0.0.1"]);
    let mut beside = Table::new(&server, marathon(), json!({}));
    for seed in 0..seeds {
        println!("seed {seed}");
        attempt(&server, &mut Mangler::new(seed));
        beside.take_one();
    }
    drop(beside);
    until("every socket is let go", || server.metric("lastmove_sockets") == 0.0);
    assert_eq!(server.metric("lastmove_refusals_total{code=\"unavailable\"}"), 0.0);
    let log = server.log();
    assert!(!log.contains("panicked") && !log.contains("ERROR"), "{log}");
}
