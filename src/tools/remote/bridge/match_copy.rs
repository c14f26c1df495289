//! The bridge's copy of a match.

use anyhow::{Context, bail};
use serde_json::{Value, json};

use crate::rules::{Game, Move, Position, Seat};
use crate::text::printable;
use crate::tools::programs::engine::QuestionClock;
use crate::tools::remote::incoming::{Incoming, Leg, MatchResult, Rematch, Situation, WholeMatch};

pub(super) struct MatchCopy {
    pub id: String,
    pub game: Game,
    pub seat: Seat,
    pub opponent: Option<String>,
    /// Whether the seat was taken by an engine.
    pub is_engines: bool,
    pub moves: Vec<Move>,
    pub position: Position,
    pub ply: usize,
    pub clock: Option<QuestionClock>,
    pub result: Option<MatchResult>,
    pub duel: Option<Leg>,
    pub rematch: Rematch,
    /// Whether a fault of the engine has cost it this match.
    pub has_faulted: bool,
    /// Whether news may have been missed, so that the match has to be joined again.
    pub is_stale: bool,
    turn: Option<Seat>,
    increment_ms: u64,
}

impl MatchCopy {
    /// From the reply to `create` or `join`.
    pub fn new(reply: Incoming) -> anyhow::Result<MatchCopy> {
        let Incoming::Match(whole) = reply else { bail!("the server did not send the match") };
        let WholeMatch { id, game, seats, you, moves, time_control, rematch, situation } = *whole;
        let seat = you.context("the server gave this player no seat")?;
        let mut position = game.start();
        for &made in &moves {
            position.play(made).context("the server sent a match that breaks the rules")?;
        }
        let mut copy = MatchCopy {
            id: printable(&id),
            game,
            seat,
            opponent: seats[seat.other().index()].as_ref().map(|player| printable(&player.name)),
            is_engines: seats[seat.index()].as_ref().is_some_and(|player| player.engine),
            moves,
            position,
            ply: 0,
            clock: None,
            result: None,
            duel: None,
            rematch,
            has_faulted: false,
            is_stale: false,
            turn: None,
            increment_ms: time_control.map_or(0, |control| control.increment_ms),
        };
        copy.advance(situation);
        Ok(copy)
    }

    pub fn is_waiting(&self) -> bool {
        self.turn.is_none() && self.result.is_none()
    }

    pub fn is_my_turn(&self) -> bool {
        self.turn == Some(self.seat)
    }

    /// A request whose only field is this match.
    pub fn request(&self, name: &str) -> Value {
        json!({"type": name, "match": self.id})
    }

    /// Takes in any message. Those about other things change nothing.
    pub fn update(&mut self, reply: Incoming) -> anyhow::Result<()> {
        match reply {
            Incoming::Match(ref whole) if whole.id == self.id => *self = MatchCopy::new(reply)?,
            Incoming::State { id, made, situation } if id == self.id => {
                if situation.ply == self.ply || self.follows(made, situation.ply) {
                    self.advance(situation);
                } else {
                    self.is_stale = true;
                }
            }
            Incoming::NextLeg { id, next } if id == self.id => {
                self.duel.iter_mut().for_each(|duel| duel.next = Some(next.clone()));
            }
            Incoming::Rematch { id, rematch } if id == self.id => self.rematch = rematch,
            _ => {}
        }
        Ok(())
    }

    /// Plays a move if it is the very next one.
    fn follows(&mut self, made: Option<Move>, ply: usize) -> bool {
        let next = made.filter(|&made| ply == self.ply + 1 && self.position.play(made).is_ok());
        self.moves.extend(next);
        next.is_some()
    }

    fn advance(&mut self, Situation { ply, turn, clock, result, duel }: Situation) {
        (self.ply, self.turn, self.result, self.duel) = (ply, turn, result, duel);
        self.clock = clock.map(|clock| QuestionClock {
            remaining_ms: clock.remaining_ms,
            running: clock.running,
            increment_ms: self.increment_ms,
        });
    }
}
