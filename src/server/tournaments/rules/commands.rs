//! What entrants and the host may ask of a tournament.

use std::collections::BTreeMap;

use uuid::Uuid;

use super::{Entrant, Label, Tally, Tournament};
use crate::server::protocol::Participation::{Active, Away, Left, Paused, Removed};
use crate::server::protocol::{Format, Status};
use crate::server::time::Now;

/// Who wants to enter.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Entry {
    pub player: Uuid,
    pub label: Label,
    pub account: bool,
    pub engine: bool,
}

#[derive(Clone, Debug)]
pub enum Command {
    Enter(Entry),
    /// Enters in the place of another player who is the same person, and keeps their score.
    TakeOver(Entry, Uuid),
    /// Resumes an entrant who was away, and nobody who chose to pause.
    Return,
    Withdraw,
    /// With the scores of a league's exam, by player.
    Begin(BTreeMap<Uuid, u8>),
    End,
    CallOff,
    Remove(Uuid),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Refusal {
    Over,
    Full { most: usize },
    EntryClosed,
    NotStarted,
    TooFew,
    NameTaken,
    AccountRequired,
    NoEngines,
    OnlyEngines,
    Removed,
    DuelElsewhere,
    NotHost,
    NotEntered,
}

impl Format {
    pub fn most_entrants(self) -> usize {
        match self {
            Self::Arena => 4_000,
            Self::RoundRobin => 64,
        }
    }
}

impl Entrant {
    /// Takes them off the standings for good. Their opponents keep what they won.
    pub fn remove(&mut self) {
        (self.state, self.entry.label, self.entry.account) = (Removed, Label::default(), false);
    }

    pub fn withdraw(&mut self, status: Status, format: Format) {
        match (self.state, status, format) {
            (Removed, ..) | (_, Status::Finished, _) => {}
            (_, Status::Waiting, _) => *self = Self { state: Removed, ..Self::default() },
            (.., Format::Arena) => self.state = Paused,
            (.., Format::RoundRobin) => self.state = Left,
        }
    }
}

impl Tournament {
    /// A refusal changes nothing, and neither does asking for what is already so.
    pub fn obey(&mut self, asker: Uuid, command: &Command, now: Now) -> Result<(), Refusal> {
        use Command::*;
        let (status, number) = (self.status(), self.number_of(asker));
        match (command, status) {
            (Begin(_) | End | CallOff | Remove(_), _) if asker != self.terms.host => {
                return Err(Refusal::NotHost);
            }
            (Remove(player), _) => {
                let number = self.number_of(*player).ok_or(Refusal::NotEntered)?;
                self.entrants[number].remove();
            }
            (Return | Withdraw | End, Status::Finished) => {}
            (CallOff, Status::Finished) if self.phase.cancelled => {}
            (_, Status::Finished) => return Err(Refusal::Over),
            (Enter(entry), _) => self.enter(entry, now)?,
            (TakeOver(entry, from), _) => self.take_over(entry, *from, now)?,
            (Return, _) => {
                if let Some(number) = number.filter(|&own| self.entrants[own].state == Away) {
                    self.resume(number, now);
                }
            }
            (Withdraw, _) => {
                if let Some(number) = number {
                    self.entrants[number].withdraw(status, self.terms.format);
                }
            }
            (Begin(exams), Status::Waiting) => {
                if self.terms.seed.is_some() && !exams.is_empty() {
                    self.keep_examined(exams)?;
                }
                self.begin(now)?;
            }
            (Begin(_), Status::Playing) => {}
            (End, Status::Waiting) => return Err(Refusal::NotStarted),
            (End, Status::Playing) => {
                let closes_at = self.phase.closes_at.get_or_insert(now.service);
                *closes_at = now.service.min(*closes_at);
            }
            (CallOff, _) => self.finish(true, now),
        }
        Ok(())
    }

    fn enter(&mut self, entry: &Entry, now: Now) -> Result<(), Refusal> {
        if self.terms.rated && !entry.account {
            return Err(Refusal::AccountRequired);
        } else if entry.engine && !self.terms.engines {
            return Err(Refusal::NoEngines);
        } else if !entry.engine && self.terms.seed.is_some() {
            return Err(Refusal::OnlyEngines);
        }
        let own = self.number_of(entry.player);
        let is_taken = self.field().any(|other| {
            Some(other) != own && self.entrants[other].entry.label.skeleton == entry.label.skeleton
        });
        let Some(number) = own else { return self.admit(entry, is_taken, now) };
        match self.entrants[number].state {
            _ if self.entrants[number].banned => return Err(Refusal::Removed),
            Removed => return Err(Refusal::Removed),
            Left => return Err(Refusal::EntryClosed),
            Active if is_taken => return Err(Refusal::NameTaken),
            Active => {}
            Paused | Away => self.resume(number, now),
        }
        // Nobody is kept from resuming by a name.
        if !is_taken {
            self.entrants[number].entry = entry.clone();
        }
        Ok(())
    }

    fn take_over(&mut self, entry: &Entry, from: Uuid, now: Now) -> Result<(), Refusal> {
        let number = self.number_of(from).ok_or(Refusal::NotEntered)?;
        let entrant = &mut self.entrants[number];
        // A seat in a match cannot change hands.
        if entrant.playing.is_some() && entrant.state != Removed {
            return Err(Refusal::DuelElsewhere);
        }
        entrant.entry.player = entry.player;
        self.enter(entry, now).inspect_err(|_| self.entrants[number].entry.player = from)
    }

    fn admit(&mut self, entry: &Entry, is_taken: bool, now: Now) -> Result<(), Refusal> {
        let most = self.terms.format.most_entrants();
        let vacant = self.vacant_number();
        if self.terms.format == Format::RoundRobin && self.status() == Status::Playing {
            return Err(Refusal::EntryClosed);
        }
        if self.field().count() >= most || (vacant.is_none() && self.entrants.len() >= 2 * most) {
            return Err(Refusal::Full { most });
        } else if is_taken {
            return Err(Refusal::NameTaken);
        }
        let entrant = Entrant { entry: entry.clone(), free_at: now.service, ..Entrant::default() };
        match vacant {
            Some(number) => self.entrants[number] = entrant,
            None => self.entrants.push(entrant),
        }
        Ok(())
    }

    /// Those who were removed keep their numbers, so that they cannot come back. Once there are
    /// too many, the earliest who never had a duel is forgotten.
    fn vacant_number(&self) -> Option<usize> {
        let is_crowded = self.entrants.len() >= 2 * self.terms.format.most_entrants();
        let is_spare = |own: &Entrant| {
            own.state == Removed && own.tally == Tally::default() && own.playing.is_none()
        };
        (self.entrants.iter().enumerate())
            .filter(|(_, own)| own.entry.player.is_nil() || (is_crowded && is_spare(own)))
            .min_by_key(|(_, own)| own.free_at)
            .map(|(number, _)| number)
    }

    fn resume(&mut self, number: usize, now: Now) {
        let entrant = &mut self.entrants[number];
        (entrant.state, entrant.free_at) = (Active, entrant.free_at.max(now.service));
    }

    /// The room is shown a league's code, and a stranger's engine must not change anyone's mark.
    fn keep_examined(&mut self, exams: &BTreeMap<Uuid, u8>) -> Result<(), Refusal> {
        let exam_of = |own: &Entrant| exams.get(&own.entry.player).copied();
        let (examined, strangers): (Vec<_>, Vec<_>) =
            self.field().partition(|&own| exam_of(&self.entrants[own]).is_some());
        if examined.len() < 2 {
            return Err(Refusal::TooFew);
        }
        strangers.into_iter().for_each(|own| self.entrants[own].remove());
        self.entrants.iter_mut().for_each(|own| own.exam = exam_of(own));
        Ok(())
    }

    pub(super) fn begin(&mut self, now: Now) -> Result<(), Refusal> {
        if let Some(meetings) = self.terms.meetings {
            if self.field().count() < 2 {
                return Err(Refusal::TooFew);
            }
            // Those who are gone already count as met, and so have nothing to forfeit.
            let is_gone = Vec::from_iter(self.entrants.iter().map(|own| !own.has_standing()));
            for (number, entrant) in self.entrants.iter_mut().enumerate() {
                let is_met = |other: usize| other == number || is_gone[number] || is_gone[other];
                entrant.met = (0..is_gone.len()).map(|n| meetings * u8::from(is_met(n))).collect();
                entrant.free_at = now.service;
            }
        }
        self.phase.began_at = Some(now.wall);
        self.phase.closes_at = self.terms.duration.map(|duration| now.service + duration);
        Ok(())
    }

    pub(super) fn finish(&mut self, cancelled: bool, now: Now) {
        (self.phase.ended_at, self.phase.cancelled) = (Some(now.wall), cancelled);
        self.entrants.iter_mut().for_each(|entrant| entrant.playing = None);
    }
}
