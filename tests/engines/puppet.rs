//! An engine whose answers the test chooses, and a search that shares nothing with the solver.

use std::collections::HashMap;
use std::fs::File;
use std::io::{BufRead, BufReader, Write};
use std::process::Command;
use std::sync::mpsc::{Receiver, RecvTimeoutError, channel};
use std::time::Duration;

use tempfile::TempDir;

use crate::running::{Ended, Running};
use crate::support::{DEADLINE, Value, json};

/// The engine is a shell script that passes lines to and from the test through named pipes.
pub struct Puppet {
    pub script: String,
    turns: Receiver<Value>,
    answers: File,
    _folder: TempDir,
}

impl Puppet {
    pub fn new() -> Puppet {
        let folder = TempDir::new().unwrap();
        let paths = ["turns", "answers"].map(|name| folder.path().join(name));
        assert!(Command::new("mkfifo").args(&paths).status().unwrap().success());
        let script = format!(
            r#"exec 3>{:?} 4<{:?}; while read -r turn; do echo "$turn" >&3; read -r made <&4; echo "$made"; done"#,
            paths[0], paths[1]
        );
        // Opened both ways, so that opening does not wait for the engine.
        let [lines, answers] =
            paths.map(|path| File::options().read(true).write(true).open(path).unwrap());
        let (sender, turns) = channel();
        std::thread::spawn(move || {
            let mut lines = BufReader::new(lines).lines();
            lines.try_for_each(|line| sender.send(serde_json::from_str(&line.unwrap()).unwrap()))
        });
        Puppet { script, turns, answers, _folder: folder }
    }

    #[track_caller]
    pub fn turn(&self) -> Value {
        self.turns.recv_timeout(DEADLINE).expect("the engine is given a turn")
    }

    pub fn answer(&self, made: Value) {
        (&self.answers).write_all(format!("{made}\n").as_bytes()).unwrap();
    }

    /// Answers every turn until the command ends, and returns the turns too.
    pub fn play(
        self,
        running: Running,
        mut strategy: impl FnMut(&Value) -> Value,
    ) -> (Ended, Vec<Value>) {
        let ending = std::thread::spawn(|| running.end());
        let mut turns = Vec::new();
        while !ending.is_finished() {
            match self.turns.recv_timeout(Duration::from_millis(20)) {
                Ok(turn) => {
                    self.answer(strategy(&turn));
                    turns.push(turn);
                }
                Err(cause) => assert_eq!(cause, RecvTimeoutError::Timeout),
            }
        }
        (ending.join().unwrap(), turns)
    }
}

#[derive(Clone, PartialEq, Eq, Hash)]
enum Board {
    Ring { free: Vec<bool>, paint: usize },
    Piles { small: u64, large: u64 },
}

impl Board {
    fn of(turn: &Value) -> Board {
        if let Some(ring) = turn["position"]["ring"].as_str() {
            let paint = turn["game"]["paint"].as_u64().unwrap() as usize;
            return Board::Ring { free: ring.chars().map(|bead| bead == '.').collect(), paint };
        }
        let [a, b] = [0, 1].map(|pile| turn["position"]["piles"][pile].as_u64().unwrap());
        Board::piles(a, b)
    }

    fn piles(a: u64, b: u64) -> Board {
        Board::Piles { small: a.min(b), large: a.max(b) }
    }

    fn moves(&self) -> Vec<(Value, Board)> {
        match *self {
            Board::Piles { small, large } => (1..=large.checked_div(small).unwrap_or(0))
                .map(|times| {
                    (json!({"multiple": times}), Board::piles(small, large - times * small))
                })
                .collect(),
            Board::Ring { ref free, paint } => (0..free.len())
                .filter_map(|start| {
                    let (mut left, beads) = (free.clone(), free.len());
                    let fits =
                        (start..start + paint).all(|at| std::mem::take(&mut left[at % beads]));
                    fits.then(|| (json!({"start": start}), Board::Ring { free: left, paint }))
                })
                .collect(),
        }
    }
}

#[derive(Default)]
pub struct Search(HashMap<Board, bool>);

impl Search {
    /// The legal moves that win, or those that lose.
    pub fn moves(&mut self, turn: &Value, winning: bool) -> Vec<Value> {
        let moves = Board::of(turn).moves().into_iter();
        moves.filter(|(_, after)| self.mover_wins(after) != winning).map(|(made, _)| made).collect()
    }

    pub fn best(&mut self, turn: &Value) -> Value {
        self.moves(turn, true).pop().or_else(|| self.moves(turn, false).pop()).unwrap()
    }

    fn mover_wins(&mut self, board: &Board) -> bool {
        if let Some(&known) = self.0.get(board) {
            return known;
        }
        let wins = board.moves().iter().any(|(_, after)| !self.mover_wins(after));
        self.0.insert(board.clone(), wins);
        wins
    }
}
