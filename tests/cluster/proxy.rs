//! The deployed proxy configuration, before nodes with the deployed flags.

use std::net::{Ipv4Addr, SocketAddr};
use std::process::Command;

use crate::layout::*;
use crate::support::*;

/// A socket from another loopback address, as another household's would be.
fn socket_from(source: Ipv4Addr, proxy: SocketAddr) -> Socket {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_io().build().unwrap();
    let stream = runtime.block_on(async {
        let socket = tokio::net::TcpSocket::new_v4()?;
        socket.bind((source, 0).into())?;
        socket.connect(proxy).await?.into_std()
    });
    let stream = stream.unwrap();
    stream.set_nonblocking(false).unwrap();
    Socket::over(stream, format!("ws://{proxy}/ws")).unwrap()
}

const DEPLOYED: [&str; 4] = ["--trusted-proxy", "127.0.0.1", "--metrics-listen", "127.0.0.1:0"];

with_services! {
    fn the_proxy_shares_one_clients_sockets_among_the_nodes() {
        let cluster = Cluster::start(3);
        let proxy = Proxy::before(&cluster.nodes);
        let _sockets = [(); 30].map(|()| Socket::connect(proxy.address).hello(json!({})));
        assert!(cluster.nodes.iter().all(|node| node.metric("lastmove_sockets") >= 2.0));
    }

    fn the_proxy_keeps_metrics_private_and_clients_apart() {
        let cluster = Cluster::with_flags(1, &DEPLOYED);
        let proxy = Proxy::before(&cluster.nodes);
        for (path, expected) in [("/readyz", 200), ("/metrics", 404), ("/static/old/main.js", 404)] {
            assert_eq!(status(proxy.address, path), Some(expected), "{path}");
        }
        let hello = |host| socket_from([127, 0, 0, host].into(), proxy.address).ask(json!({"type": "hello"}));
        assert!((0..1_000).any(|_| hello(2)["code"] == "rate_limited"));
        assert_eq!(hello(3)["type"], "welcome");
    }

    fn two_browsers_finish_a_match_through_the_proxy() {
        let cluster = Cluster::with_flags(3, &DEPLOYED);
        let proxy = Proxy::before(&cluster.nodes);
        let mut playwright = Command::new("npx");
        playwright.args(["--no", "--", "playwright", "test", "--grep", "@proxy"]);
        playwright.env("LASTMOVE_URL", format!("http://{}", proxy.address));
        let passed = playwright.status().expect("npx runs").success();
        assert!(passed, "the browser test failed; it needs Chromium and `npm ci`");
        assert_eq!(cluster.database.number("SELECT count(*) FROM matches WHERE status = 2"), 1);
    }
}
