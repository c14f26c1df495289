//! A blocking WebSocket client.

use std::collections::{HashMap, VecDeque};
use std::net::{SocketAddr, TcpStream};
use std::time::Instant;

use tokio_tungstenite::tungstenite::{self, Message, WebSocket};

use super::{DEADLINE, Server, Value, assert_fits, has, json, with};

pub struct Socket {
    pub raw: WebSocket<TcpStream>,
    /// The player's id and token, after `hello`.
    pub id: Value,
    pub token: Value,
    /// Messages that arrived while something else was awaited, oldest first.
    pub unread: VecDeque<Value>,
    /// Set once the server has closed the socket.
    pub close_code: Option<u16>,
    next_ref: u64,
    /// The last `seq` and `ply` shown of each match.
    shown: HashMap<String, (u64, u64)>,
}

impl Socket {
    pub const PASSWORD: &str = "correct horse";

    pub fn connect(address: SocketAddr) -> Self {
        Self::try_connect(address).expect("the server takes a WebSocket")
    }

    pub fn try_connect(address: SocketAddr) -> Option<Self> {
        Self::over(TcpStream::connect(address).ok()?, format!("ws://{address}/ws"))
    }

    /// Shakes hands over a stream that the test has prepared.
    pub fn over(
        stream: TcpStream,
        request: impl tungstenite::client::IntoClientRequest,
    ) -> Option<Self> {
        stream.set_read_timeout(stream.read_timeout().unwrap().or(Some(DEADLINE))).unwrap();
        stream.set_write_timeout(Some(DEADLINE)).unwrap();
        stream.set_nodelay(true).unwrap();
        let config = tungstenite::protocol::WebSocketConfig::default().read_buffer_size(4_096);
        let (raw, _) =
            tungstenite::client::client_with_config(request, stream, Some(config)).ok()?;
        let (id, token, unread, shown) = Default::default();
        Some(Self { raw, id, token, unread, close_code: None, next_ref: 0, shown })
    }

    #[track_caller]
    pub fn hello(mut self, fields: Value) -> Self {
        let welcome = self.ok(with(json!({"type": "hello"}), fields));
        (self.id, self.token) = (welcome["player"]["id"].clone(), welcome["token"].clone());
        self
    }

    pub fn send(&mut self, request: &Value) {
        self.raw.send(Message::text(request.to_string())).unwrap();
    }

    /// The next message from the wire, or `None` once the socket is closed or has been silent for
    /// too long. Checks the promises about `seq` and missed moves.
    pub fn receive(&mut self) -> Option<Value> {
        let began = Instant::now();
        let message: Value = loop {
            match self.raw.read() {
                Ok(Message::Text(text)) => break serde_json::from_str(&text).unwrap(),
                Ok(Message::Close(frame)) => self.close_code = frame.map(|frame| frame.code.into()),
                Ok(_) if began.elapsed() < DEADLINE => {}
                Err(tungstenite::Error::Io(cause))
                    if cause.kind() == std::io::ErrorKind::Interrupted => {}
                _ => return None,
            }
        };
        assert_fits("Message", &message);
        let id = message["match"].to_string();
        if message["type"] == "unwatched" {
            self.shown.remove(&id);
        } else if let (Some(seq), Some(ply)) = (message["seq"].as_u64(), message["ply"].as_u64()) {
            let is_whole = message["type"] == "match";
            if let Some(&(last_seq, last_ply)) = self.shown.get(&id) {
                assert!(seq >= last_seq, "seq went down from {last_seq}: {message}");
                assert!(
                    is_whole || ply <= last_ply + 1,
                    "missed a move after ply {last_ply}: {message}"
                );
            }
            if is_whole || self.shown.contains_key(&id) {
                self.shown.insert(id, (seq, ply));
            }
        }
        Some(message)
    }

    /// The first message, already here or yet to come, that has the fields of `pattern`.
    pub fn try_expect(&mut self, pattern: &Value) -> Option<Value> {
        if let Some(index) = self.unread.iter().position(|message| has(message, pattern)) {
            return self.unread.remove(index);
        }
        let began = Instant::now();
        while began.elapsed() < DEADLINE {
            let message = self.receive()?;
            if has(&message, pattern) {
                return Some(message);
            }
            self.unread.push_back(message);
        }
        None
    }

    #[track_caller]
    pub fn expect(&mut self, pattern: Value) -> Value {
        let found = self.try_expect(&pattern);
        found.unwrap_or_else(|| panic!("no {pattern} came; the last was {:?}", self.unread.back()))
    }

    /// The reply to a request, or `None` if the socket closes first.
    pub fn try_ask(&mut self, request: Value) -> Option<Value> {
        self.next_ref += 1;
        let reference = json!({"ref": self.next_ref});
        let request = with(request, reference.clone());
        self.raw.send(Message::text(request.to_string())).ok()?;
        let reply = self.try_expect(&reference)?;
        if reply["type"] != "error" {
            assert_fits("Request", &request);
        }
        Some(reply)
    }

    #[track_caller]
    pub fn ask(&mut self, request: Value) -> Value {
        self.try_ask(request).expect("a reply")
    }

    /// The reply to a request that must succeed.
    #[track_caller]
    pub fn ok(&mut self, request: Value) -> Value {
        let reply = self.ask(request.clone());
        assert_ne!(reply["type"], "error", "{request} got {reply}");
        reply
    }

    /// The message of the error that a request must get.
    #[track_caller]
    pub fn refused(&mut self, request: Value, code: &str) -> String {
        let reply = self.ask(request.clone());
        assert_eq!(reply["code"], code, "{request} got {reply}");
        reply["message"].as_str().unwrap().into()
    }

    /// Sends a request whose only field is a match, such as `join`, and returns any reply.
    #[track_caller]
    pub fn about(&mut self, request: &str, id: &Value) -> Value {
        self.ask(json!({"type": request, "match": id}))
    }

    #[track_caller]
    pub fn create(&mut self, game: Value, terms: Value) -> Value {
        self.ok(with(json!({"type": "create", "game": game}), terms))
    }

    /// Sends a move, and returns any reply.
    #[track_caller]
    pub fn play(&mut self, id: &Value, ply: u64, made: Value) -> Value {
        self.ask(json!({"type": "move", "match": id, "ply": ply, "move": made}))
    }

    /// Asks for the inbox, and gives each item's kind and match.
    #[track_caller]
    pub fn inbox(&mut self) -> Value {
        let page = self.ok(json!({"type": "inbox"}));
        self.unread.retain(|message| message["type"] != "inbox");
        page["items"]
            .as_array()
            .unwrap()
            .iter()
            .map(|item| json!([item["kind"], item["match"]]))
            .collect()
    }

    /// Waits to be sent an inbox with just these kinds of item about one match, and gives them.
    #[track_caller]
    pub fn expect_inbox(&mut self, kinds: &[&str], id: &Value) -> Value {
        let items = Value::from_iter(kinds.iter().map(|kind| json!({"kind": kind, "match": id})));
        let page = self.expect(json!({"type": "inbox", "items": items}));
        self.unread.retain(|message| message["type"] != "inbox");
        page["items"].clone()
    }

    /// Reads until the server closes the socket, and returns its close code.
    pub fn closed(&mut self) -> Option<u16> {
        while let Some(message) = self.receive() {
            self.unread.push_back(message);
        }
        self.close_code
    }
}

/// Two players in a match.
pub struct Table {
    pub id: Value,
    /// By seat.
    pub players: [Socket; 2],
    pub ply: u64,
}

impl Table {
    pub fn new(server: &Server, game: Value, terms: Value) -> Self {
        Self::between([server.guest(), server.guest()], game, with(json!({"seat": 0}), terms))
    }

    /// The first creates and the second joins; they end up in whichever seats they are given.
    pub fn between(mut players: [Socket; 2], game: Value, terms: Value) -> Self {
        let id = players[0].create(game, terms)["match"].clone();
        let joined = players[1].ok(json!({"type": "join", "match": id}));
        players[0].expect(json!({"type": "match", "match": id, "status": "playing"}));
        if joined["you"] == 0 {
            players.reverse();
        }
        Self { id, players, ply: joined["ply"].as_u64().unwrap() }
    }

    /// Makes a legal move for the seat on turn, and returns the state that both players see.
    #[track_caller]
    pub fn play(&mut self, made: Value) -> Value {
        let seat = self.ply as usize % 2;
        let state = self.players[seat].play(&self.id, self.ply, made);
        self.ply += 1;
        let shown = json!({"type": "state", "match": self.id, "ply": self.ply, "position": state["position"]});
        assert!(has(&state, &shown), "{state}");
        self.players[1 - seat].expect(shown);
        state
    }

    #[track_caller]
    pub fn take_one(&mut self) -> Value {
        self.play(json!({"multiple": 1}))
    }

    #[track_caller]
    pub fn resign(&mut self, seat: usize) -> Value {
        self.players[seat].ok(json!({"type": "resign", "match": self.id}))
    }
}
