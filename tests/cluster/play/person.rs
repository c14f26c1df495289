//! One client. It asks again only after a lost socket or `unavailable`, as the protocol says to,
//! so news that a node fails to send leaves it stuck, and the test fails.

use std::collections::HashMap;
use std::net::SocketAddr;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::thread::sleep;
use std::time::{Duration, Instant};

use rand::seq::IteratorRandom;

use super::Transcript;
use super::line::{Line, Lost};
use crate::support::*;

const THINKING: Duration = Duration::from_millis(25);
/// At most. It is long enough for faults to land within legs, and not only between them.
const THINKING_IN_A_LEG: Duration = Duration::from_millis(500);
const BACK_OFF: Duration = Duration::from_millis(150);
/// How long an opponent has to turn up. One whose node died while pairing may never know to.
const NO_SHOW: Duration = Duration::from_secs(8);
/// Refusals that honest play can meet: the match moved on, or the service is down.
const EXPECTED: [&str; 3] = ["stale_ply", "match_over", "unavailable"];

#[derive(Clone)]
pub enum Habit {
    /// Sends this `seek` or `create` whenever it has no match.
    Plays(Value),
    /// Likewise, but makes only its first move.
    LosesOnTime(Value),
    /// Follows the lobby, and the best match in it.
    Watches,
    /// Follows this tournament, having entered it, and plays each leg that it is sent to.
    Competes(Value),
}

/// A match that has not been seen to end.
struct Ongoing {
    /// The last `match` message, with every later `state` laid over it.
    view: Value,
    /// The last ply at which this socket moved.
    answered: Option<u64>,
    joined_at: Instant,
}

pub struct Person {
    habit: Habit,
    proxy: SocketAddr,
    token: Value,
    moves: Arc<AtomicU64>,
    transcript: Transcript,
    matches: HashMap<Value, Ongoing>,
    /// Whether a match is on its way, so that no other need be asked for.
    expecting: bool,
    outbox: Vec<Value>,
}

impl Person {
    pub fn new(habit: Habit, proxy: SocketAddr, token: Value, moves: Arc<AtomicU64>) -> Self {
        let (transcript, matches, outbox) = Default::default();
        Self { habit, proxy, token, moves, transcript, matches, expecting: false, outbox }
    }

    pub fn live(mut self, stop: &AtomicBool) -> Transcript {
        while !stop.load(Relaxed) {
            if self.visit(stop).is_err() {
                sleep(BACK_OFF);
            }
        }
        self.transcript
    }

    /// The life of one socket.
    fn visit(&mut self, stop: &AtomicBool) -> Result<(), Lost> {
        let mut line = Line::open(self.proxy)?;
        self.matches.clear();
        self.expecting = true;
        self.outbox = vec![json!({"type": "hello", "token": self.token, "ref": "hello"})];
        while !stop.load(Relaxed) {
            for request in self.outbox.drain(..) {
                self.transcript.sent.push(request.clone());
                line.send(&request)?;
            }
            let message = line.receive()?;
            self.transcript.shown.push(message.clone());
            self.hear(message)?;
            self.act();
        }
        Ok(())
    }

    fn hear(&mut self, message: Value) -> Result<(), Lost> {
        let id = message["match"].clone();
        match message["type"].as_str().unwrap() {
            "error" => return self.refused(&message),
            "welcome" => self.find_bearings(),
            "matches" => {
                let own = message["matches"].as_array().unwrap();
                own.iter().for_each(|view| self.ask("join", &view["match"]));
                self.expecting = !own.is_empty();
            }
            "paired" => self.ask("join", &id),
            "seek_ended" if message["ref"].is_null() => self.expecting = false,
            "rematch" if message["next"].is_string() => {
                self.ask("unwatch", &id);
                if !matches!(self.habit, Habit::Watches) {
                    self.ask("join", &message["next"]);
                }
            }
            "lobby" if self.matches.is_empty() && message["live"][0].is_object() => {
                self.ask("watch", &message["live"][0]["match"]);
            }
            "match" => {
                self.expecting = false;
                let new = || Ongoing { view: json!({}), answered: None, joined_at: Instant::now() };
                self.matches.entry(id.clone()).or_insert_with(new);
                self.update(&id, message);
            }
            "state" => {
                self.moves.fetch_add((message["ref"] == "move").into(), Relaxed);
                self.update(&id, message);
            }
            _ => {}
        }
        Ok(())
    }

    fn refused(&mut self, error: &Value) -> Result<(), Lost> {
        assert!(EXPECTED.iter().any(|code| error["code"] == *code), "refused: {error}");
        if error["code"] != "unavailable" {
            return Ok(());
        }
        if error["ref"] == "hello" {
            return Err(Lost);
        }
        sleep(BACK_OFF);
        // The socket is kept, so that the node has to recover the matches in its memory.
        let is_resendable = |request: &&Value| request["ref"] == error["ref"];
        let same_match = |request: &&Value| request["match"] == error["match"];
        let mut sent = self.transcript.sent.iter().rev();
        match sent.find(|request| is_resendable(request) && same_match(request)) {
            Some(request) if error["match"].is_string() => self.outbox.push(request.clone()),
            _ if error["ref"] == "unseek" => {}
            _ => self.find_bearings(),
        }
        Ok(())
    }

    /// Finds out what became of whatever was last asked for.
    fn find_bearings(&mut self) {
        self.expecting = true;
        let requests = match self.habit {
            Habit::Competes(ref id) => {
                let follow = json!({"type": "follow", "ref": "follow", "tournament": id});
                return self.outbox.push(follow);
            }
            Habit::Watches => &["lobby"][..],
            _ => &["unseek", "my_matches"],
        };
        self.outbox.extend(requests.iter().map(|name| json!({"type": name, "ref": name})));
    }

    fn update(&mut self, id: &Value, message: Value) {
        let Some(ongoing) = self.matches.get_mut(id) else { return };
        ongoing.view = with(ongoing.view.take(), message);
        if ongoing.view["status"] == "finished" {
            // Both players draw the same lot from the id.
            let lot = id.as_str().unwrap().ends_with(['0', '1', '2', '3']);
            let view = &ongoing.view;
            let may_ask =
                view["you"].is_u64() && view["rematch"]["next"].is_null() && view["duel"].is_null();
            self.matches.remove(id);
            self.ask(if lot && may_ask { "rematch" } else { "unwatch" }, id);
        }
    }

    fn act(&mut self) {
        match &self.habit {
            Habit::Watches => return,
            Habit::Competes(_) => {}
            Habit::Plays(wish) | Habit::LosesOnTime(wish) => {
                if self.matches.is_empty() && !std::mem::replace(&mut self.expecting, true) {
                    self.outbox.push(with(wish.clone(), json!({"ref": "wish"})));
                }
            }
        }
        for (id, Ongoing { view, answered, joined_at }) in &mut self.matches {
            let ply = view["ply"].as_u64().unwrap();
            let dawdles = ply >= 2 && matches!(self.habit, Habit::LosesOnTime(_));
            let is_leg = view["duel"].is_object();
            if view["turn"] == view["you"] && *answered < Some(ply) && !dawdles {
                sleep(if is_leg { THINKING_IN_A_LEG.mul_f64(rand::random()) } else { THINKING });
                *answered = Some(ply);
                let fields = json!({"match": id, "ply": ply, "move": any_move(view)});
                self.outbox.push(with(json!({"type": "move", "ref": "move"}), fields));
            } else if ply < 2 && !is_leg && joined_at.elapsed() > NO_SHOW {
                *joined_at = Instant::now();
                self.outbox.push(json!({"type": "resign", "ref": "resign", "match": id}));
            }
        }
    }

    fn ask(&mut self, request: &str, id: &Value) {
        self.outbox.push(json!({"type": request, "ref": request, "match": id}));
    }
}

fn any_move(view: &Value) -> Value {
    if let Some(ring) = view["position"]["ring"].as_str() {
        let (paint, twice) = (view["game"]["paint"].as_u64().unwrap() as usize, ring.repeat(2));
        let starts = (0..ring.len()).filter(|&at| twice[at..].starts_with(&".".repeat(paint)));
        return json!({"start": starts.choose(&mut rand::rng())});
    }
    let [a, b] = [0, 1].map(|pile| view["position"]["piles"][pile].as_u64().unwrap());
    json!({"multiple": rand::random_range(1..=a.max(b) / a.min(b))})
}
