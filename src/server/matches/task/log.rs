//! Adding to a match's log, keeping up with it, and announcing what it says.

use std::sync::Arc;

use tokio::time::Instant;

use super::MatchTask;
use crate::server::database;
use crate::server::database::on_behalf_of;
use crate::server::matches::making::{Plan, make};
use crate::server::matches::news::News;
use crate::server::matches::referee::{Command, Event, Match};
use crate::server::matches::store::{Appended, Head, MOVED, People, Record, Tail};
use crate::server::matches::view;
use crate::server::matches::view::{Conditions, Reader};
use crate::server::node::{Client, Payer};
use crate::server::protocol::{Message, Problem, Text};
use crate::server::time::Now;

pub fn whole(record: &Record, conditions: Conditions, reader: Reader) -> Text {
    Message::Match(Box::new(view::whole(record, conditions, reader))).encode()
}

impl MatchTask {
    /// Has the referee decide a command, and stores and applies the event. The caller announces
    /// it. `command` is asked again whenever the match turns out to have moved on.
    pub(super) async fn act(
        &mut self,
        asked_at: Instant,
        command: impl Fn(&Match) -> Command,
    ) -> Result<Option<Event>, Problem> {
        if self.in_doubt {
            Box::pin(self.recover()).await?;
        }
        let mut has_asked_others = !self.matches.node.database.is_shared();
        loop {
            let (now, command) = (self.now().await?, command(&self.record.state));
            if let Some(event) = self.event_due(now, command) {
                let is_here = self.record.state.turn().is_none_or(|seat| self.is_here(seat));
                if matches!(event, Event::Ended { .. }) && !is_here && !has_asked_others {
                    // The player may have just come back through another node, or lost theirs.
                    Box::pin(self.read_head()).await?;
                    has_asked_others = true;
                } else if Box::pin(self.commit(&event, now)).await? {
                    self.announce(&event, None);
                }
                continue;
            }
            match self.record.state.decide(command, now) {
                Ok(Some(event)) if self.commit(&event, now).await? => return Ok(Some(event)),
                Ok(Some(_)) => {}
                _ if self.may_be_behind(asked_at) => Box::pin(self.sync()).await?,
                unchanged => return Ok(unchanged?),
            }
        }
    }

    /// Whether another node may have stored an event before `asked_at` that this one has not read.
    pub(super) fn may_be_behind(&self, asked_at: Instant) -> bool {
        self.matches.node.database.is_shared() && self.read_at < asked_at
    }

    async fn now(&self) -> database::Result<Now> {
        let state = &self.record.state;
        match state.clocks {
            Some(_) if self.matches.node.database.is_writable() => {
                self.matches.node.clock.fresh().await
            }
            // Nothing can be stored, but a returning player can still be shown the match.
            _ => Ok(self.matches.node.clock.now()),
        }
    }

    /// True if the event is stored and applied. False if another came first, in which case the
    /// record has been brought up to date.
    pub(super) async fn commit(&mut self, event: &Event, now: Now) -> database::Result<bool> {
        let Record { id, state, .. } = &self.record;
        let sequel = match *event {
            Event::RematchAgreed { next, .. } => {
                let attended = self.attendance(now).present == [true; 2];
                Some(Plan::Rematch { previous: *id, played: state, next, attended })
            }
            Event::Continued { next } => {
                state.second_leg(*id).map(|setup| Plan::SecondLeg { setup, next })
            }
            _ => None,
        };
        let sequel = sequel.and_then(|plan| make(plan, now).ok()).map(Box::new);
        let aware = self.aware_of(event);
        let bill = self.payer.as_ref().and_then(Payer::bill);
        let appended =
            on_behalf_of(bill, self.matches.store.append(*id, state, event, sequel, aware)).await;
        match appended.inspect_err(|_| self.doubt())? {
            Appended::Beaten => Box::pin(self.sync()).await.map(|()| false),
            Appended::Stored(people) => {
                self.apply(event, people.map(|people| *people))?;
                self.begin_turn(event);
                if matches!(event, Event::Moved { outcome: None, .. }) {
                    self.matches.node.database.publish_later(MOVED, self.record.id);
                }
                self.matches.node.metrics.moves.inc_by(matches!(event, Event::Moved { .. }).into());
                self.publish(&News::Seq(self.record.state.seq));
                Ok(true)
            }
        }
    }

    /// However long an event took to store or to hear of, its turn begins only now.
    fn begin_turn(&mut self, event: &Event) {
        if self.record.state.clocks.is_some() && !matches!(event, Event::Waited { .. }) {
            self.record.state.shown(self.matches.node.clock.now().service);
        }
    }

    fn apply(&mut self, event: &Event, people: Option<People>) -> database::Result<()> {
        let Record { state, people: known, .. } = &mut self.record;
        let were_seated = state.players();
        let only_passes_turn =
            matches!(event, Event::Moved { outcome: None, .. }) && state.both_have_moved();
        self.is_unseen |= self.are_turns_wanted || !only_passes_turn;
        state.apply(event)?;
        self.changed_at = Instant::now();
        if let Event::Seated { .. } = event {
            // A rated match may have moved its creator to the other seat.
            if were_seated
                .iter()
                .zip(state.players())
                .any(|(old, new)| old.is_some() && *old != new)
            {
                known.reverse();
            }
            self.whereabouts.absent_since = [None; 2];
            self.followers.reseat(state);
        }
        if let Some(people) = people {
            *known = people;
        }
        Ok(())
    }

    /// Applies and announces the events that others have stored.
    pub(super) async fn sync(&mut self) -> database::Result<()> {
        let began = Instant::now();
        let tail = self.matches.store.tail(self.record.id, &self.record.state).await;
        self.unreadable = matches!(tail, Err(database::Error::UnreadableMatch(_)));
        let Tail { events, people } = tail.inspect_err(|_| self.doubt())?;
        for event in events {
            self.apply(&event, people.clone())?;
            if self.record.state.turn().is_some_and(|seat| self.is_here(seat)) {
                self.begin_turn(&event);
            }

            self.announce(&event, None);
        }
        self.read_at = began;
        Ok(())
    }

    /// Finds out what became of a commit that failed or took too long.
    pub(super) async fn recover(&mut self) -> database::Result<()> {
        // While nothing can be stored, what can be read is the best there is.
        let settled = self.matches.node.database.settle().await.is_ok();
        self.sync().await?;
        self.reload_people().await?;
        self.in_doubt = !settled;
        Ok(())
    }

    pub(super) async fn read_head(&mut self) -> database::Result<()> {
        for head in self.matches.store.heads(vec![self.record.id]).await? {
            self.meet(head).await?;
        }
        Ok(())
    }

    pub(super) async fn meet(&mut self, head: Head) -> database::Result<()> {
        let before = self.presence();
        (self.whereabouts.elsewhere, self.whereabouts.lost) = (head.elsewhere, head.cut_off);
        self.followers.presence_changed |= self.presence() != before;
        if head.seq > self.record.state.seq { self.sync().await } else { Ok(()) }
    }

    pub(super) async fn reload_people(&mut self) -> database::Result<()> {
        let people = self.matches.store.people(self.record.id, &self.record.state).await?;
        if people != self.record.people {
            self.record.people = people;
            self.send_whole(None);
            // The watcher may have seen a move meanwhile, with an old name.
            self.is_unseen = true;
        }
        Ok(())
    }

    /// Tells the followers of an event that has just been applied. Returns the message, which
    /// `asker` has not been sent.
    pub(super) fn announce(&mut self, event: &Event, asker: Option<&Arc<Client>>) -> Option<Text> {
        let state = |made| {
            let progress = view::progress(&self.record, self.conditions());
            Message::State { id: self.record.id, made, progress }.encode()
        };
        let text = match *event {
            Event::Created { .. }
            | Event::Seated { .. }
            | Event::Began { .. }
            | Event::Waited { .. } => {
                self.send_whole(asker);
                return None;
            }
            Event::Continued { next } => {
                let text = Message::NextLeg { id: self.record.id, next }.encode();
                self.followers.send(self.record.id, &text, None);
                self.followers.players().for_each(|client| client.tell_paired(next));
                return None;
            }
            Event::Moved { made, .. } => state(Some(made)),
            Event::Ended { .. } => state(None),
            _ => self.rematch_message(),
        };
        self.followers.send(self.record.id, &text, asker);
        Some(text)
    }

    pub(super) fn rematch_message(&self) -> Text {
        Message::Rematch { id: self.record.id, rematch: view::rematch(&self.record.state) }.encode()
    }

    pub(super) fn send_whole(&mut self, except: Option<&Arc<Client>>) {
        let (record, conditions) = (&self.record, self.conditions());
        self.followers.send_whole(record, except, |reader| whole(record, conditions, reader));
        self.followers.presence_changed = false;
    }
}
