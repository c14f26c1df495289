//! The deployed proxy configuration, before nodes with the deployed flags.

use std::io::{BufRead, BufReader, Write};
use std::net::{Ipv4Addr, SocketAddr, TcpListener, TcpStream};
use std::process::Command;
use std::sync::mpsc;
use std::time::Duration;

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

/// `lastmove bot`, for one match with an engine that always takes the least.
fn bridge(url: &str) -> Command {
    let mut bridge = lastmove();
    bridge.args(["bot", "--server", url, "--game", "euclid", "--against", "perfect", "--"]);
    bridge.args(["sh", "-c", r#"while read -r _; do echo '{"multiple":1}'; done"#]);
    bridge
}

/// Plays a match to its end, trusting only the authority in this file.
pub fn play_through(url: &str, authority: &str) {
    let mut bridge = bridge(url);
    let output =
        bridge.env("SSL_CERT_FILE", authority).env_remove("SSL_CERT_DIR").output().unwrap();
    let printed = String::from_utf8_lossy(&output.stdout);
    assert!(output.status.success() && printed.contains("Score: "), "{output:?}");
}

/// A link to a node that holds each API call for longer than a page may take, and reports it.
fn slow_link(node: SocketAddr) -> (SocketAddr, mpsc::Receiver<()>) {
    let (listener, (report, calls)) = (TcpListener::bind("127.0.0.1:0").unwrap(), mpsc::channel());
    let address = listener.local_addr().unwrap();
    let carry = move |mut near: TcpStream| {
        let lines = BufReader::new(&near).lines().map_while(Result::ok);
        let head = Vec::from_iter(lines.take_while(|line| !line.is_empty())).join("\r\n");
        if head.starts_with("GET /api/") && report.send(()).is_ok() {
            std::thread::sleep(Duration::from_millis(6_500));
        }
        let mut far = TcpStream::connect(node)?;
        write!(far, "{head}\r\n\r\n")?;
        std::io::copy(&mut far, &mut near)
    };
    std::thread::spawn(move || {
        for near in listener.incoming().flatten() {
            let carry = carry.clone();
            std::thread::spawn(move || carry(near));
        }
    });
    (address, calls)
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
        assert!((0..3_000).any(|_| hello(2)["code"] == "rate_limited"));
        assert_eq!(hello(3)["type"], "welcome");
    }

    fn with_tls_the_health_check_still_passes() {
        let (node, certificate) = (Server::start(), Certificate::new());
        let proxy = Proxy::start(&[node.address], Some(&certificate));
        assert_eq!(status(proxy.checked, "/healthz"), Some(200));
        play_through(&format!("https://{}", proxy.address), &certificate.authority());
    }

    fn a_slow_call_is_sent_once() {
        let node = Server::start();
        let (link, calls) = slow_link(node.address);
        let proxy = Proxy::start(&[link], None);
        assert_eq!(status(proxy.address, "/api/deal/euclid"), Some(200));
        assert_eq!(calls.try_iter().count(), 1);
    }

    fn the_proxy_logs_a_dead_node_but_no_private_id() {
        let mut node = Server::start();
        let id = node.guest().create(marathon(), json!({"private": true}))["match"].clone();
        let (id, proxy) = (id.as_str().unwrap(), Proxy::start(&[node.address], None));
        assert_eq!(status(proxy.address, "/metrics"), Some(404));
        node.kill();
        for route in ["api/matches", "m"] {
            assert_eq!(status(proxy.address, &format!("/{route}/{id}")), Some(502));
        }
        let failure = format!("a node failed: {}", node.address);
        until("both are logged", || proxy.process.log().matches(&failure).count() == 2);
        assert!(!proxy.process.log().contains(id), "{}", proxy.process.log());
    }

    fn the_documented_recipe_serves_all_but_the_metrics() {
        let server = Server::with_flags(&["--trusted-proxy", "127.0.0.1"]);
        let nginx = Recipe::before(&server, &[]);
        for path in ["/games/metrics", "/games//metrics", "/games/%6detrics?a"] {
            assert_eq!(status(nginx.address, path), Some(404), "{path}");
        }
        play_through(&format!("http://{}/games/", nginx.address), "");
        assert!(!server.log().contains("WARN"), "{}", server.log());
    }

    fn the_log_and_the_bridge_name_what_a_recipe_has_left_out() {
        for forgotten in [&["Upgrade"][..], &["Connection"], &["Upgrade", "Connection", "1.1"]] {
            let server = Server::start();
            let nginx = Recipe::before(&server, forgotten);
            let bridge = bridge(&format!("http://{}/games/", nginx.address)).output().unwrap();
            for said in [String::from_utf8(bridge.stderr).unwrap(), server.log()] {
                assert!(said.contains("the Upgrade and Connection headers"), "{said}");
            }
            assert!(server.log().contains("name it with --trusted-proxy"));
        }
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
