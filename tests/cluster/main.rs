//! Several nodes as one service, on the layout of `deploy/`. Each test starts its own PostgreSQL,
//! nats-server, nodes and nginx. The tests assert only that things happened, so that a slow machine
//! does not fail them. `benches/cluster` shows how long they took.

#![cfg(target_os = "linux")]

#[path = "../support/mod.rs"]
mod support;

/// Marks each function as a test that plain `cargo test` leaves out.
macro_rules! with_services {
    ($($test:item)*) => {$(
        #[test]
        #[ignore = "needs the servers and programs that .ci/cluster names: run that"]
        $test
    )*};
}

mod across;
mod classes;
mod connecting;
mod contests;
mod copying;
mod costs;
mod databases;
mod dates;
mod faults;
mod kit;
mod layout;
mod moderation;
mod play;
mod proxy;
mod starting;
mod stranded;

fn report(what: &str, took: std::time::Duration) {
    println!("timed: {what}: {} ms", took.as_millis());
}
