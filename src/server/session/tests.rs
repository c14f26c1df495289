//! What cannot be arranged from outside the process.

use std::future::poll_fn;
use std::net::IpAddr;
use std::task::{Poll, Wake, Waker};

use serde_json::{Value, json};

use super::*;
use crate::server::database::Role;
use crate::server::node::Bus;
use crate::server::wiring::{Settings, open_store};

async fn ask(session: &mut Session, request: Value) -> Value {
    if let Some(work) = session.receive(&request.to_string()) {
        work.await;
    }
    loop {
        let next = poll_fn(|cx| {
            session.client().next_message(cx.waker()).map_or(Poll::Pending, Poll::Ready)
        });
        let message: Value = serde_json::from_str(&next.await.to_string()).unwrap();
        if message["type"] != "presence" {
            return message;
        }
    }
}

/// Panics in whichever task next sends its client something.
struct Tripwire;

impl Wake for Tripwire {
    fn wake(self: Arc<Self>) {
        panic!("tripped on purpose");
    }
}

#[tokio::test]
async fn a_panic_in_one_match_affects_no_other_and_loses_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("test.db").display().to_string();
    let store = open_store(&path, Role::Server, Arc::default()).await.unwrap();
    let settings = Settings { chat: true, rate_limits: true, retention: None, build: "test" };
    let services = Services::start(store, Bus::default(), settings, Arc::default()).await.unwrap();
    let payer = || {
        Payer::new(
            services.node.budget.clone(),
            IpAddr::from([127, 0, 0, 1]).into(),
            Arc::default(),
        )
    };
    let connect = || Session::new(services.clone(), payer());
    let (mut unlucky, mut spectator, mut neighbour) = (connect(), connect(), connect());
    let mut ids = Vec::new();
    for player in [&mut unlucky, &mut neighbour] {
        ask(player, json!({"type": "hello"})).await;
        let create = json!({"type": "create", "game": {"kind": "euclid", "piles": [9, 2]}, "bot": "easy", "seat": 0});
        ids.push(ask(player, create).await["match"].clone());
    }
    ask(&mut spectator, json!({"type": "watch", "match": ids[0]})).await;
    while spectator.client().next_message(&Waker::from(Arc::new(Tripwire))).is_some() {}

    let step = |id| json!({"type": "move", "match": id, "ply": 0, "move": {"multiple": 1}});
    assert_eq!(ask(&mut unlucky, step(&ids[0])).await["code"], "unavailable");
    assert_eq!(services.node.metrics.panics.get(), 1);
    assert_eq!(unlucky.client().close_reason(), Some(CloseReason::Reconnect));

    assert_eq!(ask(&mut neighbour, step(&ids[1])).await["ply"], 1);
    let reloaded = ask(&mut connect(), json!({"type": "watch", "match": ids[0]})).await;
    assert_eq!(reloaded["moves"][0], json!({"multiple": 1}));
}
