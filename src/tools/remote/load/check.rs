//! What a socket is shown, held against the moves that were sent and the rules.

use std::cell::{Cell, OnceCell, RefCell};
use std::rc::Rc;

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Value;
use tokio::time::Instant;

use super::tally::{Hop, Tally};
use crate::rules::{Game, Move, Position, Seat};
use crate::solver::{self, Level};
use crate::tools::remote::MatchResult;

/// A `match` or a `state`.
#[derive(Deserialize)]
pub struct Shown<'a> {
    #[serde(rename = "match")]
    pub id: &'a str,
    seq: u64,
    status: Phase,
    ply: usize,
    turn: Option<Seat>,
    position: Value,
    result: Option<MatchResult>,
    #[serde(rename = "move")]
    made: Option<Move>,
    duel: Option<Leg>,
    // Only in a `match`.
    game: Option<Game>,
    pub you: Option<Seat>,
    moves: Option<Vec<Move>>,
}

#[derive(Deserialize)]
struct Leg {
    result: Option<IgnoredAny>,
}

#[derive(Clone, Copy, PartialEq, PartialOrd, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Phase {
    Waiting,
    Playing,
    Finished,
}

/// What the generator knows of a match, shared by the sockets that follow it.
pub struct KnownMatch {
    id: OnceCell<String>,
    game: Game,
    /// The creator's seat.
    pub host: Seat,
    bot: Option<Seat>,
    timed: bool,
    /// The players' moves, with when they were sent, and the bot's as they were first shown.
    moves: RefCell<Vec<(Move, Option<Instant>)>>,
    /// How many moves the server has shown to anyone.
    confirmed: Cell<usize>,
    pub move_in_flight: Cell<bool>,
    pub resigned: Cell<bool>,
    result: OnceCell<MatchResult>,
}

impl KnownMatch {
    pub fn new(game: Game, host: Seat, against_bot: bool, timed: bool) -> Self {
        let bot = against_bot.then(|| host.other());
        let (id, moves, confirmed, move_in_flight, resigned, result) = Default::default();
        Self { id, game, host, bot, timed, moves, confirmed, move_in_flight, resigned, result }
    }

    /// A leg that none of the generator's sockets has moved in.
    pub fn dealt(shown: &Shown) -> Option<Self> {
        let known = Self::new(shown.game?, shown.you?, false, true);
        known.moves.replace(shown.moves.as_ref()?.iter().map(|&made| (made, None)).collect());
        known.confirmed.set(shown.ply);
        Some(known)
    }

    /// Empty until the server has shown the match.
    pub fn id(&self) -> &str {
        self.id.get().map_or("", String::as_str)
    }
}

/// One socket's own view of a match.
pub struct Replay {
    pub known: Rc<KnownMatch>,
    seat: Option<Seat>,
    position: Position,
    ply: usize,
    seq: u64,
    /// `None` until the whole match has been shown.
    status: Option<Phase>,
    pub ended_duel: bool,
}

type Checked = Result<(), String>;

fn require(holds: bool, fault: &str) -> Checked {
    if holds { Ok(()) } else { Err(fault.into()) }
}

impl Replay {
    pub fn new(known: Rc<KnownMatch>, seat: Option<Seat>) -> Self {
        let position = known.game.start();
        Self { position, known, seat, ply: 0, seq: 0, status: None, ended_duel: false }
    }

    pub fn is_finished(&self) -> bool {
        self.status == Some(Phase::Finished)
    }

    pub fn is_open(&self) -> bool {
        self.status.is_some() && !self.is_finished()
    }

    pub fn is_on_turn(&self) -> bool {
        self.status == Some(Phase::Playing) && self.position.turn() == self.seat
    }

    pub fn is_behind(&self) -> bool {
        let known = &self.known;
        let bot_is_due = known.bot.is_some() && self.position.turn() == known.bot;
        self.is_open()
            && (self.ply < known.confirmed.get() || known.move_in_flight.get() || bot_is_due)
    }

    /// The move to send now, and its ply. After a refusal it is the same move, which may yet land.
    pub fn propose(&self) -> (usize, Move) {
        let mut moves = self.known.moves.borrow_mut();
        if moves.len() == self.ply {
            let made = solver::choose(Level::Easy, &self.position, &mut rand::rng());
            moves.push((made.expect("the seat on turn has a move"), Some(Instant::now())));
        }
        self.known.move_in_flight.set(self.known.confirmed.get() == self.ply);
        (self.ply, moves[self.ply].0)
    }

    pub fn check(&mut self, shown: Shown, tally: &mut Tally) -> Checked {
        let known = &self.known;
        require(known.id.get_or_init(|| shown.id.into()) == shown.id, "it is another match")?;
        require(shown.seq >= self.seq, "seq went down")?;
        require(shown.ply >= self.ply, "ply went down")?;
        require(Some(shown.status) >= self.status, "the status went back")?;
        if shown.ply > self.ply {
            require(shown.seq > self.seq, "a move left seq as it was")?;
            require(!self.is_finished(), "a move came after the end")?;
        }
        match (&shown.moves, shown.made) {
            (Some(moves), _) => {
                require(shown.game == Some(known.game), "the start is wrong")?;
                require(shown.you == self.seat, "the seat is wrong")?;
                self.catch_up(0, moves, tally)?;
            }
            (None, _) if self.status.is_none() => return Err("no `match` came first".into()),
            (None, Some(made)) if (1..=self.ply + 1).contains(&shown.ply) => {
                self.catch_up(shown.ply - 1, &[made], tally)?;
            }
            (None, _) => require(shown.ply == self.ply, "a move was missed")?,
        }
        require(shown.ply == self.ply, "the ply is wrong")?;
        let position = serde_json::to_value(&self.position).expect("a position is JSON");
        if shown.position != position {
            return Err(format!("the position should be {position}"));
        }
        let turn = self.position.turn().filter(|_| shown.status == Phase::Playing);
        require(shown.turn == turn, "the turn is wrong")?;
        require(shown.status != Phase::Waiting || self.ply == 0, "the status is wrong")?;
        (self.seq, self.status) = (shown.seq, Some(shown.status));
        self.ended_duel = shown.duel.is_some_and(|leg| leg.result.is_some());
        self.check_result(shown.result, tally)
    }

    /// Plays those of `moves` that are new. The first is the move at `first_ply`.
    fn catch_up(&mut self, first_ply: usize, moves: &[Move], tally: &mut Tally) -> Checked {
        let known = &self.known;
        let mut sent_moves = known.moves.borrow_mut();
        for (ply, &made) in (first_ply..).zip(moves) {
            let mover = Seat::BOTH[ply % 2];
            let by_bot = known.bot == Some(mover);
            if by_bot && ply == sent_moves.len() {
                sent_moves.push((made, None));
            }
            let sent = sent_moves.get(ply).filter(|sent| sent.0 == made);
            let sent = sent.ok_or_else(|| format!("nobody made the move at ply {ply}"))?.1;
            if ply < self.ply {
                continue;
            }
            self.position.play(made).map_err(|cause| format!("a move is illegal: {cause}"))?;
            self.ply += 1;
            if known.confirmed.get() == ply {
                known.confirmed.set(self.ply);
                known.move_in_flight.set(false);
                tally.moves += u64::from(tally.window.is_open());
            }
            let (hop, sent) = match self.seat {
                None => (Hop::Spectator, sent),
                Some(_) if by_bot => {
                    (Hop::Bot, sent_moves[..ply].last().and_then(|before| before.1))
                }
                Some(seat) => (Hop::Opponent, sent.filter(|_| seat != mover)),
            };
            // Moves from before the socket came are history, not deliveries.
            if let Some(sent) = sent.filter(|_| self.status.is_some()) {
                tally.time(hop, sent);
            }
        }
        Ok(())
    }

    fn check_result(&self, result: Option<MatchResult>, tally: &mut Tally) -> Checked {
        let (known, winner) = (&self.known, self.position.winner());
        tally.states += 1;
        require(result.is_some() == self.is_finished(), "the status and the result disagree")?;
        let Some(result) = result else { return require(winner.is_none(), "the game is over") };
        let fits = match result.reason.as_str() {
            "last_move" => winner.is_some() && result.winner == winner,
            _ if winner.is_some() => false,
            "resigned" => known.resigned.get() && result.winner == Some(known.host.other()),
            "aborted" => (known.timed || known.resigned.get()) && result.winner.is_none(),
            "timeout" | "abandoned" => {
                known.timed && result.winner == Some(self.position.mover().other())
            }
            // A later server may know other endings.
            _ => true,
        };
        require(fits, "the result is wrong")?;
        let first = known.result.get_or_init(|| {
            tally.matches += u64::from(tally.window.is_open());
            result.clone()
        });
        require((first.winner, &first.reason) == (result.winner, &result.reason), "two results")
    }
}
