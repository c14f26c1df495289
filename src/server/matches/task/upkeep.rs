//! What a match does unasked: the bot's moves, waits, deadlines and presence.

use std::time::Duration;

use tokio::time::Instant;

use super::MatchTask;
use crate::rules::Seat;
use crate::server::database;
use crate::server::database::new_id;
use crate::server::matches::mailbox::Overview;
use crate::server::matches::referee::{Attendance, Command, Event, Match, Moment};
use crate::server::matches::store::Record;
use crate::server::matches::{rank, view};
use crate::server::protocol::{Message, Problem};
use crate::server::time::{Millis, Now};
use crate::solver;

const PRESENCE_PERIOD: Duration = Duration::from_secs(1);
/// Between the moves of two bots. It is under the sweep's grace, so other nodes leave them be.
const EXHIBITION_PACE: Millis = 1_100;

impl MatchTask {
    /// Does whatever is due, and returns when something next will be.
    pub(super) async fn keep_up(&mut self) -> Option<Instant> {
        let mut now = self.matches.node.clock.now();
        self.note_presence(now);
        self.note_lapse();
        self.retry_at.take_if(|at| *at <= Instant::now());
        let mut time_to_act = self.time_to_act(now);
        if self.retry_at.is_none() && (self.in_doubt || time_to_act == Some(0)) {
            // During an outage the match only waits, and leaves the probing to the pulse.
            let done = self.matches.node.database.is_writable()
                && Box::pin(self.act_unasked()).await.is_ok();
            if !done || self.in_doubt {
                self.doubt();
            }
            now = self.matches.node.clock.now();
            self.note_presence(now);
            time_to_act = self.time_to_act(now);
        }
        let after = |wait: Millis| Instant::now() + Duration::from_millis(wait as u64);
        let act_at = self.retry_at.or(time_to_act.map(after));
        act_at
            .into_iter()
            .chain(self.watch_wait(now.service).map(after))
            .chain(self.send_presence())
            .min()
    }

    /// How long until the bot moves, a wait begins or ends, or the clock ends the match. An expiry
    /// that is days away is left to the sweep.
    fn time_to_act(&self, now: Now) -> Option<Millis> {
        let state = &self.record.state;
        if self.gone().is_some() || (state.bot_on_turn().is_some() && state.bots() == 1) {
            return Some(0);
        } else if state.bot_on_turn().is_some() {
            let by_date = Moment::Wall(state.active_at + EXHIBITION_PACE);
            let in_memory = EXHIBITION_PACE - self.changed_at.elapsed().as_millis() as Millis;
            return Some(by_date.time_left(now).min(in_memory).max(0));
        } else if self.is_between_legs() {
            return state.next_leg_at(self.attendance(now)).map(|at| (at - now.service).max(0));
        } else if !state.is_on_the_clock() {
            return (self.whereabouts.cut_off != [None; 2]).then_some(0);
        }
        // The end of an outage brings a signal, so nothing need be tried until then.
        if self.matches.node.database.is_writable()
            && (self.whereabouts.cut_off != [None; 2]
                || matches!(state.decide(Command::Attend(self.attendance(now)), now), Ok(Some(_))))
        {
            return Some(0);
        }
        let host_is_late = state.host_is_late_at(self.absence()).map(Moment::Service);
        host_is_late.into_iter().chain(self.own_deadline()).map(|at| at.time_left(now)).min()
    }

    /// What must happen before `command`: a player's removal, a second leg, a wait, or the deadline.
    pub(super) fn event_due(&mut self, now: Now, command: Command) -> Option<Event> {
        self.note_lapse();
        let decide = |command| self.record.state.decide(command, now).ok().flatten();
        if let Some(seat) = self.gone() {
            return decide(Command::Remove { seat });
        }
        if self.is_between_legs() {
            let command = Command::Continue { next: new_id(), attendance: self.attendance(now) };
            return decide(command).filter(|_| self.matches.node.database.is_writable());
        }
        // A returning player is shown the match even while a wait cannot be stored.
        if self.matches.node.database.is_writable() {
            if let Some(event) = decide(Command::Attend(self.attendance(now))) {
                return Some(event);
            }
            self.whereabouts.cut_off = [None; 2];
        }
        let deadline = self.own_deadline().filter(|deadline| deadline.time_left(now) == 0)?;
        let arrived = match command {
            Command::Move { arrived, .. } => Some(arrived),
            _ => self.mailbox.first_move(),
        };
        if arrived.is_some_and(|service| deadline.time_left(Now { service, ..now }) > 0) {
            return None;
        }
        self.record.state.decide(Command::Expire(self.attendance(now)), now).ok()?
    }

    /// The seat of a player who can never come back to this unfinished match.
    fn gone(&self) -> Option<Seat> {
        let Record { state, people, .. } = &self.record;
        let is_gone = |seat: &Seat| people[seat.index()].as_ref().is_some_and(|own| own.is_gone);
        Seat::BOTH.into_iter().find(is_gone).filter(|_| state.outcome.is_none())
    }

    /// Tells the followers when a wait has run out, which no event does. Returns when it will.
    fn watch_wait(&mut self, now: Millis) -> Option<Millis> {
        self.record.state.clocks?;
        let left = self.record.state.waiting_until(now).map(|until| until - now);
        let has_run_out = self.shown_waiting && self.record.state.has_waited_in_vain(now);
        self.shown_waiting = left.is_some();
        if has_run_out {
            self.send_whole(None);
        }
        left
    }

    async fn act_unasked(&mut self) -> Result<(), Problem> {
        // If another node moves for the bot first, the next bot's move has to wait its turn.
        let now = self.matches.node.clock.now();
        let due_ply = (self.time_to_act(now) == Some(0)).then(|| self.record.state.ply());
        let arrived = now.service;
        let command = |state: &Match| {
            let level = state.bot_on_turn().filter(|_| due_ply == Some(state.ply()));
            match level.and_then(|level| solver::choose(level, &state.position, &mut rand::rng())) {
                Some(made) => {
                    let (seat, ply) = (state.turn(), state.ply().into());
                    Command::Move { seat, ply, made, lag: 0, arrived }
                }
                // It asks for nothing, which leaves whatever is due before any command.
                None => Command::Attend(Attendance::default()),
            }
        };
        if let Some(event) = self.act(Instant::now(), command).await? {
            self.announce(&event, None);
        }
        Ok(())
    }

    /// The match's summary says that something is due: does it, or corrects the summary.
    pub(super) async fn answer_sweep(&mut self) -> database::Result<()> {
        self.note_presence(self.matches.node.clock.now());
        let seq = self.record.state.seq;
        if self.record.state.clocks.is_none() {
            // It may be due because a player has gone, and leave memory before it hears of that.
            self.reload_people().await?;
        }
        self.act_unasked().await.map_err(|_| database::Error::Down)?;
        let (state, now) = (&self.record.state, self.matches.node.clock.now());
        let due = state.due(self.absence().unwrap_or(now.service)).map(|due| due.as_of(now));
        if state.seq == seq && due.is_some_and(|due| due.time_left(now) > 0) {
            self.matches.store.postpone(self.record.id, seq, due).await?;
        }
        Ok(())
    }

    /// Notes who is here, for the absence rule, the lobby and other nodes.
    pub(super) fn note_presence(&mut self, now: Now) {
        let (state, presence) = (&self.record.state, self.presence());
        if state.is_on_the_clock() {
            let present = view::presence(state, presence).seats;
            for seat in Seat::BOTH.map(Seat::index) {
                let since = &mut self.whereabouts.absent_since[seat];
                *since = (!present[seat]).then_some(since.unwrap_or(now.service));
            }
        }
        let is_lively = rank::is_lively(state, now.wall);
        let here = rank::report(&self.record, self.followers.presence(), is_lively);
        let before = self.mailbox.set_overview(Overview {
            seq: state.seq,
            players: state.players().map(|player| player.or(state.setup.challenged)),
            class: self.record.class(),
            finished: state.outcome.is_some(),
            on_the_clock: state.is_on_the_clock(),
            here,
            elsewhere: self.whereabouts.elsewhere,
            lost: self.whereabouts.lost,
            lively_from: is_lively.then_some(state.active_at),
        });
        if before.here != here {
            here.publish(self.record.id, &self.matches.node.presence);
        }
    }

    /// Sends `presence` if it has changed, or returns when it may.
    fn send_presence(&mut self) -> Option<Instant> {
        if !self.followers.presence_changed || self.followers.is_empty() {
            return None;
        }
        let now = Instant::now();
        let allowed = self.followers.presence_sent.map_or(now, |sent| sent + PRESENCE_PERIOD);
        if allowed > now {
            return Some(allowed);
        }
        let (Record { id, state, .. }, conditions) = (&self.record, self.conditions());
        let (presence, countdown) =
            (view::presence(state, conditions.presence), view::countdown(state, conditions));
        self.followers.send(
            *id,
            &Message::Presence { id: *id, presence, countdown }.encode(),
            None,
        );
        (self.followers.presence_changed, self.followers.presence_sent) = (false, Some(now));
        None
    }
}
