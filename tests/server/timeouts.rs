//! What the server does about silence. It runs within the test here, so that time can be skipped.

use std::io::{ErrorKind, Read, Write};
use std::net::{Ipv4Addr, SocketAddr, TcpStream};
use std::thread::JoinHandle;
use std::time::Duration;

use lastmove::ServerBuilder;
use tokio::runtime::Handle;
use tokio::sync::oneshot;
use tokio_tungstenite::tungstenite::Message;

use crate::support::*;

struct Hurried {
    address: SocketAddr,
    runtime: Handle,
    running: Option<(oneshot::Sender<()>, JoinHandle<()>)>,
    _database: Database,
}

impl Hurried {
    fn start(settings: ServerBuilder) -> Self {
        let database = Database::new();
        let settings = settings.listen((Ipv4Addr::LOCALHOST, 0)).database(&database.location);
        let own = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
        let server = own.block_on(settings.bind()).unwrap();
        let (address, runtime) = (server.local_addr(), own.handle().clone());
        let (stop, stopped) = oneshot::channel();
        let thread =
            std::thread::spawn(move || own.block_on(server.run(async { drop(stopped.await) })));
        Self { address, runtime, running: Some((stop, thread)), _database: database }
    }

    fn skip(&self, seconds: u64) {
        let skipping = self.runtime.spawn(async move {
            tokio::time::pause();
            tokio::time::advance(Duration::from_secs(seconds)).await;
            tokio::time::resume();
        });
        self.runtime.block_on(skipping).unwrap();
    }

    fn connect(&self, sent: &str) -> TcpStream {
        let mut stream = TcpStream::connect(self.address).unwrap();
        stream.set_read_timeout(Some(DEADLINE)).unwrap();
        stream.write_all(sent.as_bytes()).unwrap();
        stream
    }

    /// Skips time until the server hangs up, and gives what it said and after how many seconds.
    fn await_end(&self, mut stream: TcpStream) -> (String, u64) {
        stream.set_nonblocking(true).unwrap();
        let (mut said, mut seconds) = (Vec::new(), 0);
        until("the server hangs up", || match stream.read_to_end(&mut said) {
            Err(cause) if cause.kind() == ErrorKind::WouldBlock => {
                assert!(seconds < 300, "the server never hung up");
                seconds += 1;
                self.skip(1);
                false
            }
            ended => ended.map(|_| true).unwrap(),
        });
        (String::from_utf8(said).unwrap(), seconds)
    }
}

impl Drop for Hurried {
    fn drop(&mut self) {
        let (stop, thread) = self.running.take().unwrap();
        drop(stop);
        thread.join().unwrap();
    }
}

#[test]
fn heartbeats_end_a_silent_link_and_keep_a_quiet_one() {
    let server = Hurried::start(lastmove::Server::builder());
    let guests = [(); 2].map(|()| Socket::connect(server.address).hello(json!({})));
    let Table { players: [mut quiet, mut silent], .. } =
        Table::between(guests, marathon(), json!({}));
    let away = json!({"type": "presence", "seats": [true, false]});
    // This socket only answers pings, for twice as long as the other lasts.
    let mut is_told = false;
    for _ in 0..6 {
        server.skip(10);
        loop {
            match quiet.raw.read().unwrap() {
                Message::Ping(_) => break quiet.raw.flush().unwrap(),
                Message::Text(text) => is_told |= has(&serde_json::from_str(&text).unwrap(), &away),
                other => panic!("{other:?}"),
            }
        }
    }
    assert!(is_told || quiet.try_expect(&away).is_some());
    assert_eq!(quiet.ask(json!({"type": "ping"}))["type"], "pong");
    assert_eq!(silent.try_ask(json!({"type": "ping"})), None);
}

#[test]
fn slow_and_silent_handshakes_are_cut_off() {
    let server = Hurried::start(lastmove::Server::builder());
    let half_a_body = "POST /api/analyse HTTP/1.1\r\nhost: test\r\ncontent-length: 99\r\n\r\n{";
    let huge_header = format!("GET / HTTP/1.1\r\ncookie: {}", "x".repeat(32 * 1024));
    let answers = ["", "GET /ws HTTP/1.1\r\nhost: te", half_a_body, &huge_header[..32 * 1024]]
        .map(|sent| server.await_end(server.connect(sent)));
    assert!(answers.iter().all(|(_, seconds)| *seconds < 60), "{answers:?}");
    assert!(answers[2].0.starts_with("HTTP/1.1 408") && answers[2].0.contains("too_slow"));
    assert!(answers[3].0.starts_with("HTTP/1.1 431"));
}

#[test]
fn a_named_proxys_idle_connection_outlasts_a_visitors() {
    let idle_for = |settings| {
        let server = Hurried::start(settings);
        let stream = server.connect("HEAD /healthz HTTP/1.1\r\nhost: test\r\n\r\n");
        stream.peek(&mut [0]).unwrap();
        let (answer, seconds) = server.await_end(stream);
        assert!(answer.starts_with("HTTP/1.1 200"));
        seconds
    };
    let settings = lastmove::Server::builder;
    assert!(idle_for(settings()) < 60);
    // Proxies keep an idle connection for up to two minutes.
    assert!(idle_for(settings().trusted_proxy(Ipv4Addr::LOCALHOST.into(), 32)) > 120);
}
