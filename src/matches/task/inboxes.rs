//! What a match's events mean for its players' inboxes.

use super::MatchTask;
use crate::matches::items::your_turn;
use crate::referee::{Event, Outcome, Reason};
use crate::rules::Seat;
use crate::store::Record;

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
                state.waiting_until(self.matches.clock.now().service).is_some()
                    && state.turn() != Some(seat)
            }
            Event::Ended { outcome, .. } => {
                outcome.reason == Reason::Resigned && outcome.winner != Some(seat)
            }
            _ => false,
        })
    }

    /// A node that a player follows through hears of the event, and needs no other word.
    pub(super) fn touch_inboxes(&mut self, event: &Event, is_own: bool) {
        let (state, present) = (&self.record.state, self.presence().seats);
        let only_passes_turn =
            matches!(event, Event::Moved { outcome: None, .. }) && state.both_have_moved();
        self.turn_has_passed |= only_passes_turn;
        let players = state.players().map(|player| player.or(state.setup.challenged));
        for (player, is_present) in players.into_iter().zip(present) {
            match player.filter(|_| !matches!(event, Event::Waited { .. })) {
                Some(player) if is_own && !is_present => {
                    self.matches.inboxes.touch_everywhere(player)
                }
                Some(player) if !only_passes_turn => self.matches.inboxes.touch(player),
                _ => {}
            }
        }
    }

    /// Called once the followers have the move, so that the inbox never tells of it first.
    pub(super) fn pass_turn_in_inboxes(&mut self) {
        if !std::mem::take(&mut self.turn_has_passed) {
            return;
        }
        let record @ Record { id, state, .. } = &self.record;
        for (seat, player) in Seat::BOTH.into_iter().zip(state.players()) {
            let Some(player) = player else { continue };
            let item = || (state.turn() == Some(seat)).then(|| your_turn(player, record));
            self.matches.inboxes.pass_turn(player, *id, item);
        }
    }
}
