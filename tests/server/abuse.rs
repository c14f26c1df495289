//! Staying up when clients misbehave or the machine runs short.

use std::io::Write;
use std::net::TcpStream;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};

use rlimit::Resource;
use tokio_tungstenite::tungstenite::Message;

use crate::classes::{attempt, of_class, of_set, pupil, set_tasks};
use crate::crowds::{fill_class, long_analysis};
use crate::support::*;

const MIB: u64 = 1024 * 1024;

/// Sets a limit of the running server, or with `None` lifts it.
fn cap(server: &Server, resource: Resource, limit: Option<u64>) {
    let (mut soft, mut hard) = (0, 0);
    rlimit::prlimit(server.pid() as i32, resource, None, Some((&mut soft, &mut hard))).unwrap();
    rlimit::prlimit(server.pid() as i32, resource, Some((limit.unwrap_or(hard), hard)), None)
        .unwrap();
}

fn peak_memory(server: &Server) -> u64 {
    let status = std::fs::read_to_string(format!("/proc/{}/status", server.pid())).unwrap();
    let line = status.lines().find(|line| line.starts_with("VmHWM")).unwrap();
    1024 * line.split_whitespace().nth(1).unwrap().parse::<u64>().unwrap()
}

#[test]
fn a_match_goes_on_under_a_memory_cap_beside_a_flood_a_stall_and_rubbish() {
    // Without rate limits, only the bounded queues stand between these clients and the memory.
    let server = Server::unlimited();
    let mut table = Table::new(&server, ring(1_000, 1), json!({}));
    let before = peak_memory(&server);
    cap(&server, Resource::DATA, Some(256 * MIB));
    let watch = Message::text(json!({"type": "watch", "match": table.id}).to_string());
    let over = AtomicBool::new(false);
    let going = |round: &usize| *round < 20_000 && !over.load(SeqCst);

    std::thread::scope(|scope| {
        scope.spawn(|| {
            let mut flooder = server.socket();
            for _ in (0..).take_while(going) {
                (0..100).for_each(|_| flooder.raw.write(watch.clone()).unwrap());
                flooder.raw.flush().unwrap();
                (0..100).for_each(|_| drop(flooder.raw.read().unwrap()));
            }
        });
        scope.spawn(|| {
            let mut deaf = server.socket();
            deaf.raw.get_ref().set_write_timeout(Some(std::time::Duration::from_secs(2))).unwrap();
            // The server stops reading from it, so a write soon blocks.
            assert!((0..2_000_000).any(|_| deaf.raw.send(watch.clone()).is_err()));
        });
        scope.spawn(|| {
            for round in (0..).take_while(going) {
                let mut vandal = server.socket();
                let rubbish: Vec<_> = (0..60_000).map(|byte| (byte * 31 + round) as u8).collect();
                let _ = vandal.raw.send(Message::text("[".repeat(60_000)));
                let _ = vandal.raw.get_mut().write_all(&rubbish);
            }
        });
        (0..300).for_each(|start| drop(table.play(json!({"start": start}))));
        over.store(true, SeqCst);
    });
    assert!(
        peak_memory(&server) < before + 48 * MIB,
        "{} grew to {}",
        before,
        peak_memory(&server)
    );
}

#[test]
fn no_guest_fills_the_memory_or_delays_another_class_with_answers_that_they_never_read() {
    let server = Server::start();
    let (mut hog, mut teacher) = (server.guest(), server.guest());
    let (set, last) = fill_class(&server, &mut hog, 500);
    let other = set_tasks(&mut teacher, json!({}));
    let (mut ann, _) = pupil(&server, &other, "Ann");
    let mut marks = Feed::follow(teacher, of_set("marks", &other, json!({})));
    let follow = of_set("marks", &set, json!({"follow": true}));

    let body = long_analysis().to_string();
    let head = "POST /api/analyse HTTP/1.1\r\nhost: test\r\ncontent-length";
    let analyses = format!("{head}: {}\r\n\r\n{body}", body.len()).repeat(4);
    let (mut deaf, mut unread) = (Vec::new(), Vec::new());
    let is_cut_off = || server.metric("lastmove_connections_evicted_total") > 0.0;
    // A busy machine falls behind, and then several rounds share one answer.
    for round in (0..90).take_while(|&round| round < 30 || !is_cut_off()) {
        // So that no two rounds share an answer.
        let name = json!({"pupil": last["id"], "name": format!("Renamed {round}")});
        hog.send(&of_class("change_pupil", &set, with(name, json!({"ref": round}))));
        // The hog's own socket may be the one that is cut off.
        if hog.try_expect(&json!({"ref": round})).is_none() {
            hog = server.again(&hog);
        }
        for _ in 0..5 {
            let mut socket = server.again(&hog);
            (0..4).for_each(|_| socket.send(&follow));
            deaf.push(socket);
        }
        unread.push(TcpStream::connect(server.address).unwrap());
        unread[round].write_all(analyses.as_bytes()).unwrap();

        let tried = attempt(&mut ann, &other, 0);
        ann.about("resign", &tried);
        marks.expect(json!({"pupils": [{"tasks": [{"match": tried, "playing": false}, {}, {}]}]}));
    }
    until("a connection is closed", is_cut_off);
    assert!(peak_memory(&server) < 256 * MIB, "it grew to {}", peak_memory(&server));
}

#[test]
fn a_full_disk_shows_nothing_uncommitted_and_play_resumes_after_it() {
    let server = Server::on(Database::sqlite(), &[]);
    let mut table = Table::new(&server, marathon(), json!({"clock": clock(600_000, 0)}));
    (0..2).for_each(|_| drop(table.take_one()));
    // No file may grow, or be written past its start.
    cap(&server, Resource::FSIZE, Some(1));

    let (id, [first, second]) = (table.id.clone(), &mut table.players);
    assert_eq!(first.play(&id, 2, json!({"multiple": 1}))["code"], "unavailable");
    server.socket().refused(json!({"type": "hello"}), "unavailable");
    until("the server is not ready", || server.get("/readyz").status == 503);
    second.expect(json!({"type": "match", "ply": 2, "clock": {"running": null}}));
    assert_eq!(server.get("/healthz").status, 200);
    assert_eq!(server.again(first).about("join", &id)["ply"], 2, "reading still works");
    let clocks = || server.find(&id)["clock"].clone();
    until("the clocks stand still", || {
        let before = clocks();
        std::thread::sleep(std::time::Duration::from_millis(500));
        clocks() == before
    });

    cap(&server, Resource::FSIZE, None);
    second.expect(json!({"type": "match", "ply": 2, "clock": {"running": 0}}));
    assert!(!second.unread.iter().any(|message| message["type"] == "state"));
    assert_eq!((table.take_one()["ply"].clone(), server.get("/readyz").status), (json!(3), 200));
}

#[test]
fn running_out_of_descriptors_stops_neither_play_nor_the_accept_loop() {
    let server = Server::on(Database::sqlite(), &[]);
    let mut table = Table::new(&server, marathon(), json!({}));
    cap(&server, Resource::NOFILE, Some(48));
    let crowd: Vec<_> = (0..100).map(|_| TcpStream::connect(server.address).unwrap()).collect();
    until("descriptors run out", || server.log().contains("cannot accept connections"));
    (0..50).for_each(|_| {
        std::thread::sleep(std::time::Duration::from_millis(20));
        table.take_one();
    });
    drop(crowd);
    assert_eq!(server.socket().about("watch", &table.id)["ply"], 50);
}
