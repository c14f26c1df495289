//! What a match's players have seen of its events, and what they must be told of.

use super::MatchTask;
use crate::rules::Seat;
use crate::server::matches::referee::Event;
use crate::server::matches::store::Record;
use crate::server::protocol::{Outcome, Reason};

impl MatchTask {
    /// The seats that need no notice, should this event end the match. A link can be dead and seem
    /// alive, so presence is trusted only for a last move, which a player is waiting for.
    pub(super) fn aware_of(&self, event: &Event) -> [bool; 2] {
        let (Record { state, people, .. }, present) = (&self.record, self.presence().seats);
        Seat::BOTH.map(|seat| match *event {
            _ if people[seat.index()].as_ref().is_some_and(|own| own.is_gone) => true,
            Event::Moved { .. } => present[seat.index()] || state.turn() == Some(seat),
            // Only the player who is kept waiting can abort during a wait.
            Event::Ended { outcome: Outcome { winner: None, .. }, cause: None, .. } => {
                state.waiting_until(self.matches.node.clock.now().service).is_some()
                    && state.turn() != Some(seat)
            }
            Event::Ended { outcome, .. } => {
                outcome.reason == Reason::Resigned && outcome.winner != Some(seat)
            }
            _ => false,
        })
    }

    /// Called once the followers have the news, so that nothing else tells of it first.
    pub(super) fn show_watcher(&mut self) {
        if std::mem::take(&mut self.is_unseen) {
            self.are_turns_wanted = self.matches.watcher.see(&self.record);
        }
    }
}
