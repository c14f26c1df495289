//! `bot` through TLS, under a path, and over links and servers that fail.

use std::collections::VecDeque;
use std::net::SocketAddr;
use std::sync::{Arc, Mutex};

use rustls::pki_types::PrivateKeyDer;
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt};
use tokio::net::{TcpListener, TcpStream};
use tokio::runtime::Runtime;

use crate::bridge::WALKOVER;
use crate::puppet::{Puppet, Search};
use crate::running::{Running, TAKES_ONE, bot, with_engine};
use crate::support::{Server, assert_has, json};

/// Where a connection breaks, by the client's writes: 0 is the handshake and 1 is `hello`.
#[derive(Clone, Copy)]
enum Cut {
    /// The server never gets this write.
    Request(usize),
    /// The server answers this write, and the client never hears.
    Reply(usize),
}

/// Serves a server under `/games/`, until it is dropped.
struct Proxy {
    port: u16,
    /// One for each of the coming connections.
    cuts: Arc<Mutex<VecDeque<Cut>>>,
    _runtime: Runtime,
}

impl Proxy {
    fn start(server: &Server, tls: Option<rustls::ServerConfig>, cuts: &[Cut]) -> Proxy {
        let runtime = Runtime::new().unwrap();
        let listener = runtime.block_on(TcpListener::bind("127.0.0.1:0")).unwrap();
        let (port, server) = (listener.local_addr().unwrap().port(), server.address);
        let cuts = Arc::new(Mutex::new(VecDeque::from(cuts.to_vec())));
        let (left, tls) = (cuts.clone(), tls.map(Arc::new).map(tokio_rustls::TlsAcceptor::from));
        runtime.spawn(async move {
            while let Ok((client, _)) = listener.accept().await {
                let (cut, tls) = (left.lock().unwrap().pop_front(), tls.clone());
                tokio::spawn(async move {
                    match tls {
                        Some(tls) => relay(tls.accept(client).await?, server, cut).await,
                        None => relay(client, server, cut).await,
                    }
                });
            }
        });
        Proxy { port, cuts, _runtime: runtime }
    }
}

async fn relay(
    mut client: impl AsyncRead + AsyncWrite + Unpin,
    server: SocketAddr,
    cut: Option<Cut>,
) -> std::io::Result<()> {
    let (mut up, mut down, mut writes) = ([0; 4096], [0; 4096], 0);
    let length = client.read(&mut up).await?;
    let Some(head) = up[..length].strip_prefix(b"GET /games") else {
        return client.write_all(b"HTTP/1.1 404 Not Found\r\nContent-Length: 0\r\n\r\n").await;
    };
    let mut server = TcpStream::connect(server).await?;
    server.write_all(&[b"GET ", head].concat()).await?;
    loop {
        tokio::select! {
            length = client.read(&mut up) => {
                writes += 1;
                match (length?, cut) {
                    (0, _) => return Ok(()),
                    (_, Some(Cut::Request(at))) if at == writes => return Ok(()),
                    (length, _) => server.write_all(&up[..length]).await?,
                }
            }
            length = server.read(&mut down) => match (length?, cut) {
                (0, _) => return Ok(()),
                (_, Some(Cut::Reply(at))) if at == writes => return Ok(()),
                (length, _) => client.write_all(&down[..length]).await?,
            },
        }
    }
}

#[test]
fn every_scheme_works_under_a_path_and_the_certificate_is_checked() {
    let server = Server::start();
    let certify = |name: &str| {
        let made = rcgen::generate_simple_self_signed(["127.0.0.1".into()]).unwrap();
        let file = server.database.folder.path().join(name);
        std::fs::write(&file, made.cert.pem()).unwrap();
        (made, file)
    };
    let ((own, trusted), (_, unrelated)) = (certify("own.pem"), certify("unrelated.pem"));
    let key = PrivateKeyDer::Pkcs8(own.signing_key.serialize_der().into());
    #[allow(deprecated, reason = "the binary has only one provider, and this finds it")]
    let tls = rustls::ServerConfig::builder().with_no_client_auth();
    let tls = tls.with_single_cert(vec![own.cert.der().clone()], key).unwrap();
    let proxies = [Proxy::start(&server, Some(tls), &[]), Proxy::start(&server, None, &[])];
    let [secure, plain] = [0, 1].map(|which| format!("127.0.0.1:{}", proxies[which].port));
    let play = |url: String, roots| {
        let mut command = with_engine(&format!("bot --server {url} {WALKOVER}"), TAKES_ONE);
        Running::start(command.env("SSL_CERT_FILE", roots).env_remove("SSL_CERT_DIR")).end()
    };

    for (url, page) in [
        (format!("https://{secure}/games"), format!("https://{secure}")),
        (format!("wss://{secure}/games/ws"), format!("https://{secure}")),
        (format!("http://{plain}/games/"), format!("http://{plain}")),
        (format!("ws://{plain}/games"), format!("http://{plain}")),
    ] {
        let link = format!("Match 1: {page}/games/#/match/");
        play(url, &trusted).exited(0).printed(&link).printed("Score: 1 won");
    }
    play(format!("https://{secure}/games"), &unrelated).exited(1).said("certificate");
    play(format!("http://{plain}"), &trusted).exited(1).said("cannot connect").said("HTTP 404");
}

#[test]
fn lost_requests_and_lost_replies_neither_lose_nor_repeat_anything() {
    let (server, puppet, mut search) = (Server::start(), Puppet::new(), Search::default());
    // Write 2 is `create` until that is answered, and then `join`. Write 3 is a move.
    let creating = [Cut::Request(2), Cut::Reply(2), Cut::Reply(1)];
    let playing = [Cut::Request(3), Cut::Reply(2), Cut::Reply(3), Cut::Reply(3), Cut::Request(4)];
    let proxy = Proxy::start(&server, None, &[&creating[..], &playing].concat());
    let arguments = format!(
        "bot --server http://127.0.0.1:{}/games --game euclid --start 233,89 --seat 0 --against perfect",
        proxy.port
    );
    let bridge = Running::start(&mut with_engine(&arguments, &puppet.script));
    let id = bridge.match_id(1);
    let (ended, turns) = puppet.play(bridge, |turn| search.best(turn));

    assert_eq!(
        ended.exited(0).printed("Score: 1 won").err.matches("lost the connection").count(),
        7
    );
    assert!(proxy.cuts.lock().unwrap().is_empty());
    assert_eq!(server.database.number("SELECT count(*) FROM matches"), 1);
    let stored = server.find(&id);
    let own_moves: Vec<_> =
        stored["moves"].as_array().unwrap().iter().step_by(2).cloned().collect();
    assert_eq!(own_moves, turns.iter().map(|turn| search.best(turn)).collect::<Vec<_>>());
}

#[test]
fn a_match_goes_on_through_restarts_whoever_is_to_move() {
    let (mut server, puppet) = (Server::start(), Puppet::new());
    let bridge = bot(&server, "--game euclid --start 100,1 --seat 0 --timeout 90", &puppet.script);
    let (id, take) = (bridge.match_id(1), |multiple: u64| json!({"multiple": multiple}));
    let person = server.guest();
    let sit = |server: &Server| {
        let mut socket = server.again(&person);
        let shown = socket.about("join", &id);
        (socket, shown)
    };
    let reply_to = |server: &Server, ply: u64| {
        let (mut socket, shown) = sit(server);
        if shown["ply"] != ply {
            socket.expect(json!({"ply": ply}));
        }
        assert_eq!(socket.play(&id, ply, take(1))["ply"], ply + 1);
    };
    let await_turn = |pile: u64| assert_eq!(puppet.turn()["position"], json!({"piles": [pile, 1]}));

    // While it waits for an opponent, and then while the engine thinks.
    server.restart();
    sit(&server);
    await_turn(100);
    server.restart();
    puppet.answer(take(10));
    reply_to(&server, 1);

    // The engine answers while the server is away, after a clean stop.
    await_turn(89);
    server.signal("TERM");
    server.wait();
    puppet.answer(take(20));
    server.restart();
    crate::support::until("the move lands", || server.find(&id)["ply"] == 3);

    // The opponent moves before the bridge is back.
    bridge.signal("STOP");
    server.restart();
    reply_to(&server, 3);
    bridge.signal("CONT");
    await_turn(68);
    puppet.answer(take(68));

    bridge.end().exited(0).printed("Score: 1 won, 0 lost").said("connected again");
    assert_has(&server.find(&id), json!({"moves": ([10, 1, 20, 1, 68].map(take))}));
}

#[test]
fn it_gives_up_on_a_server_that_stays_away() {
    let server = Server::start();
    // The proxy keeps its port, so the bridge cannot wander into another test's server.
    let proxy = Proxy::start(&server, None, &[]);
    let arguments = format!("bot --server ws://127.0.0.1:{}/games --patience 1", proxy.port);
    let bridge = Running::start(&mut with_engine(&arguments, TAKES_ONE));
    bridge.match_id(1);
    proxy.cuts.lock().unwrap().extend([Cut::Request(1); 100]);
    server.signal("TERM");
    bridge.end().exited(1).said("gave up on http://").said("could not resign");
}
