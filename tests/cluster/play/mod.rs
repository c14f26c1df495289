//! Continuous play through the proxy, and the checker that judges it afterwards.

mod checker;
mod line;
mod person;
mod standings;

use std::net::SocketAddr;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

pub use checker::{Fault, Transcript, check};
use person::{Habit, Person};

use crate::support::*;

/// Long enough for several reconnections that each meet a frozen node.
const RECOVERY: Duration = Duration::from_secs(90);

/// The host and the id of an arena that outlasts any test. The checker knows only Euclid.
pub fn host_arena(server: &Server, terms: Value) -> (Socket, Value) {
    let arena = json!({
        "type": "host", "format": "arena", "duration_ms": 3_600_000,
        "game": {"kind": "euclid"}, "difficulty": 2, "clock": clock(60_000, 0),
    });
    let mut host = server.guest();
    let id = host.ok(with(arena, terms))["tournament"].clone();
    (host, id)
}

/// The stored tournament with this id or code.
pub fn tournament(server: &Server, id: &Value) -> Value {
    server.get(&format!("/api/tournaments/{}", id.as_str().unwrap())).json()
}

/// People who play, seek and watch until they are stopped.
#[derive(Default)]
pub struct Crowd {
    people: Vec<JoinHandle<Transcript>>,
    /// For each person who plays without pause, how many of their moves have been accepted.
    moves: Vec<Arc<AtomicU64>>,
    stop: Arc<AtomicBool>,
}

impl Crowd {
    pub fn gather(home: &Server, proxy: SocketAddr) -> Self {
        let (rings, piles) = (json!({"kind": "paint_chain"}), json!({"kind": "euclid"}));
        let seek = |game: &Value, terms| with(json!({"type": "seek", "game": game}), terms);
        let bot = |game: &Value, terms| {
            with(json!({"type": "create", "game": game, "bot": "medium"}), terms)
        };
        let rated = seek(&piles, json!({"rated": true, "clock": clock(60_000, 1_000)}));
        let habits = [
            vec![Habit::Plays(rated); 4],
            vec![Habit::Plays(seek(&rings, json!({}))); 2],
            vec![
                Habit::Plays(bot(&piles, json!({}))),
                Habit::Plays(bot(&rings, json!({"clock": clock(60_000, 0)}))),
                Habit::LosesOnTime(bot(&ring(60, 1), json!({"clock": clock(5_000, 0)}))),
                Habit::Watches,
            ],
        ];
        let mut crowd = Self::default();
        for (number, habit) in habits.concat().into_iter().enumerate() {
            let token = match &habit {
                Habit::Plays(wish) if wish["rated"] == true => {
                    home.account(&format!("Regular {}", char::from(b'A' + number as u8))).token
                }
                _ => home.guest().token,
            };
            crowd.add(habit, proxy, token);
        }
        crowd.play(5);
        crowd
    }

    /// Eight accounts that have entered a tournament.
    pub fn enter(home: &Server, proxy: SocketAddr, tournament: &Value) -> Self {
        let mut crowd = Self::default();
        for name in ["Ada", "Bea", "Cyd", "Dov", "Eve", "Fay", "Gus", "Hal"] {
            let mut account = home.account(name);
            account.ok(json!({"type": "enter", "tournament": tournament}));
            crowd.add(Habit::Competes(tournament.clone()), proxy, account.token);
        }
        crowd
    }

    fn add(&mut self, habit: Habit, proxy: SocketAddr, token: Value) {
        let moves = Arc::<AtomicU64>::default();
        if let Habit::Plays(_) | Habit::Competes(_) = habit {
            self.moves.push(moves.clone());
        }
        let (person, stop) = (Person::new(habit, proxy, token, moves), self.stop.clone());
        self.people.push(std::thread::spawn(move || person.live(&stop)));
    }

    /// Waits until every player has made this many more moves, and returns how long that took.
    #[track_caller]
    pub fn play(&self, moves: u64) -> Duration {
        let count = || Vec::from_iter(self.moves.iter().map(|count| count.load(Relaxed)));
        let (began, before) = (Instant::now(), count());
        while count().iter().zip(&before).any(|(now, before)| now - before < moves) {
            assert!(!self.people.iter().any(JoinHandle::is_finished), "a client has failed");
            assert!(began.elapsed() < RECOVERY, "play is stuck: {before:?}, then {:?}", count());
            std::thread::sleep(Duration::from_millis(10));
        }
        began.elapsed()
    }

    /// Stops everyone, and returns what each sent and was shown.
    pub fn disperse(mut self) -> Vec<Transcript> {
        self.stop.store(true, Relaxed);
        self.people.drain(..).map(|person| person.join().unwrap()).collect()
    }
}

impl Drop for Crowd {
    fn drop(&mut self) {
        self.stop.store(true, Relaxed);
        self.people.drain(..).for_each(|person| drop(person.join()));
    }
}
