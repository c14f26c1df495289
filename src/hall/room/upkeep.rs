//! What a match does unasked: the bot's moves, deadlines and presence.

use std::time::Duration;

use tokio::time::Instant;

use super::Room;
use super::directory::Summary;
use crate::hall::view;
use crate::protocol::{Message, Problem};
use crate::referee::{Command, Match, Millis, Moment, Status};
use crate::rules::Seat;
use crate::solver;
use crate::store::{self, Attendance, Crowd, Record, Shelf};

const PRESENCE_PERIOD: Duration = Duration::from_secs(1);
/// Between the moves of two bots. It is under the sweep's grace, so other nodes leave them be.
const EXHIBITION_PACE: Millis = 1_100;
/// The lobby carries every move of each match that it shows, so it leaves out marathons.
const MAX_PLY_IN_LOBBY: u32 = 200;

impl Room {
    /// Does whatever is due, and returns when something next will be.
    pub(super) async fn keep_up(&mut self) -> Option<Instant> {
        self.take_attendance();
        self.retry_at.take_if(|at| *at <= Instant::now());
        if self.retry_at.is_none() && (self.in_doubt || self.time_to_act() == Some(0)) {
            // During an outage the match only waits, and leaves the probing to the pulse.
            let done = self.hall.is_ready() && Box::pin(self.act_unasked()).await.is_ok();
            if !done || self.in_doubt {
                self.doubt();
            }
            self.take_attendance();
        }
        let after = |wait: Millis| Instant::now() + Duration::from_millis(wait as u64);
        let act_at = self.retry_at.or_else(|| self.time_to_act().map(after));
        act_at.into_iter().chain(self.send_presence()).min()
    }

    /// How long until the bot moves or the clock ends the match. An expiry that is days away is
    /// left to the sweep.
    fn time_to_act(&self) -> Option<Millis> {
        let state = &self.record.state;
        let at = match state.bot_on_turn() {
            Some(_) if state.bots() == 1 => return Some(0),
            Some(_) => Moment::Wall(state.active_at + EXHIBITION_PACE),
            None if state.is_on_the_clock() => state.deadline(self.absence())?.at,
            None => return None,
        };
        Some(at.time_left(self.hall.clock.now()))
    }

    async fn act_unasked(&mut self) -> Result<(), Problem> {
        // If another node moves for the bot first, the next bot's move has to wait its turn.
        let due_ply = (self.time_to_act() == Some(0)).then(|| self.record.state.ply());
        let command = |state: &Match| {
            let level = state.bot_on_turn().filter(|_| due_ply == Some(state.ply()));
            match level.and_then(|level| solver::choose(level, &state.position, &mut rand::rng())) {
                Some(made) => {
                    Command::Move { seat: state.turn(), ply: state.ply().into(), made, lag: 0 }
                }
                None => Command::Expire { absent_since: None },
            }
        };
        if let Some(event) = self.act(Instant::now(), command).await? {
            self.announce(&event, None);
        }
        Ok(())
    }

    /// The match's row says that something is due: does it, or corrects the row.
    pub(super) async fn answer_sweep(&mut self) -> store::Result<()> {
        self.take_attendance();
        let seq = self.record.state.seq;
        self.act_unasked().await.map_err(|_| store::Error::Down)?;
        let (state, now) = (&self.record.state, self.hall.clock.now());
        let due = state.due(self.absence().unwrap_or(now.service));
        if state.seq == seq && due.is_some_and(|due| due.time_left(now) > 0) {
            self.hall.store.postpone(self.record.id, seq, due).await?;
        }
        Ok(())
    }

    /// Notes who is here, for the absence rule, the lobby and other nodes.
    pub(super) fn take_attendance(&mut self) {
        let (state, crowd) = (&self.record.state, self.crowd());
        if state.is_on_the_clock() {
            let present = view::presence(state, crowd).seats;
            for seat in Seat::BOTH.map(Seat::index) {
                let since =
                    || self.absent_since[seat].unwrap_or_else(|| self.hall.clock.now().service);
                self.absent_since[seat] = (!present[seat]).then(since);
            }
        }
        let attendance = attendance(&self.record, self.audience.crowd());
        let before = self.door.set_summary(Summary {
            seq: state.seq,
            players: state.players(),
            finished: state.outcome.is_some(),
            on_the_clock: state.is_on_the_clock(),
            attendance,
            elsewhere: self.elsewhere,
        });
        if before.attendance != attendance && self.hall.is_shared() {
            self.hall.register.note(self.record.id, attendance);
        }
    }

    /// Sends `presence` if it has changed, or returns when it may.
    fn send_presence(&mut self) -> Option<Instant> {
        if !self.audience.presence_changed || self.audience.is_empty() {
            return None;
        }
        let now = Instant::now();
        let allowed = self.audience.presence_sent.map_or(now, |sent| sent + PRESENCE_PERIOD);
        if allowed > now {
            return Some(allowed);
        }
        let (Record { id, state, .. }, scene) = (&self.record, self.scene());
        let (presence, countdown) =
            (view::presence(state, scene.crowd), view::countdown(state, scene));
        self.audience.send(*id, &Message::Presence { id: *id, presence, countdown }.encode(), None);
        (self.audience.presence_changed, self.audience.presence_sent) = (false, Some(now));
        None
    }
}

fn attendance(Record { state, people, .. }: &Record, crowd: Crowd) -> Attendance {
    let has_player = crowd.seats.contains(&true);
    let shelf = match state.status() {
        _ if state.setup.private || state.ply() > MAX_PLY_IN_LOBBY => Shelf::Hidden,
        Status::Waiting if has_player => Shelf::Open,
        Status::Playing if has_player || state.bots() == 2 => Shelf::Live,
        _ => Shelf::Hidden,
    };
    if shelf != Shelf::Live {
        return Attendance { crowd, shelf, merit: 0 };
    }
    // People before bots, then a clock, then the crowd, then the ratings.
    let ratings: i32 = people.iter().flatten().filter_map(|p| Some(p.standing?.value)).sum();
    let merit = 100_000 * (2 - state.bots() as i32)
        + 50_000 * i32::from(state.clocks.is_some())
        + 500 * crowd.spectators.min(80) as i32
        + ratings.clamp(0, 9_000);
    Attendance { crowd, shelf, merit }
}
