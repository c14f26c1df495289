//! A match's two chat rooms. The players' is stored. The spectators' lasts while the match is in
//! memory. In a class's try or leg, both are for the class alone.

use std::collections::{HashSet, VecDeque};
use std::sync::Arc;

use uuid::Uuid;

use super::MatchTask;
use super::followers::seat_of;
use crate::catalogue::say;
use crate::rules::Seat;
use crate::server::database;
use crate::server::database::on_behalf_of;
use crate::server::matches::news::{News, Said};
use crate::server::matches::referee::Match;
use crate::server::matches::store::{LINES_PER_ROOM, StoredLine};
use crate::server::matches::view;
use crate::server::node::{Client, Identity};
use crate::server::protocol::{ChatLine, ChatRoom, Code, Message, Problem, Text};
use crate::server::time::Millis;

/// Something that a player may say.
pub struct Line {
    pub id: Uuid,
    pub text: Arc<str>,
}

/// The spectators' lines, each with its time on the wall.
pub type History = VecDeque<(Millis, ChatLine)>;

/// Spectators might give the game away, so the players hear them only once it is over.
fn may_read(state: &Match, reader: Option<Seat>, room: ChatRoom) -> bool {
    match room {
        ChatRoom::Players => reader.is_some(),
        ChatRoom::Spectators => reader.is_none() || state.outcome.is_some(),
    }
}

impl Said {
    fn view(self) -> ChatLine {
        let Self { line, player, name, account, seat, text } = self;
        let room = if seat.is_some() { ChatRoom::Players } else { ChatRoom::Spectators };
        ChatLine { line, room, from: view::player(player, &name, account), seat, text }
    }
}

impl MatchTask {
    pub(super) async fn say(&mut self, client: &Arc<Client>, line: Line) -> Result<Text, Problem> {
        self.require_follower(client)?;
        if self.is_blocked_by_opponent(client) {
            return Err(Problem::blocked());
        } else if !client.may_see(self.record.class()) {
            return Err(Problem::not_allowed(say!("error.class_chat")));
        }
        let Identity { id, name, account, .. } =
            client.caller().ok_or_else(Problem::unavailable)?.identity;
        let seat = seat_of(client, &self.record.state);
        // In a tournament, a player goes by the name that they entered under.
        let seated = seat.and_then(|seat| self.record.people[seat.index()].as_ref());
        let entered = seated.filter(|_| self.record.state.setup.tournament().is_some());
        let (name, account) =
            entered.map_or((name, account), |own| (own.name.clone(), own.account));
        let said = Said { line: line.id, player: id, name, account, seat, text: line.text };
        let is_new = match seat {
            Some(seat) => on_behalf_of(client.payer.bill(), self.store_line(seat, &said)).await?,
            None => self.chat.iter().all(|(_, old)| old.line != said.line),
        };
        if !is_new {
            return Ok(Message::Chat { id: self.record.id, line: said.view() }.encode());
        }
        self.publish(&News::Chat(Box::new(said.clone())));
        Ok(self.relay(said, Some(client)))
    }

    /// False if it was stored before.
    async fn store_line(&self, seat: Seat, said: &Said) -> Result<bool, Problem> {
        let listener = self.record.state.players()[seat.other().index()];
        let (number, text) = (self.matches.node.clock.now().wall, said.text.to_string());
        let line = StoredLine { line: said.line, number, player: said.player, text };
        Ok(self.matches.store.say(self.record.id, line, listener).await?)
    }

    /// Sends a line to its readers on this node, apart from `speaker`, and returns the message.
    pub(super) fn relay(&mut self, said: Said, speaker: Option<&Arc<Client>>) -> Text {
        let line = said.view();
        let message = Message::Chat { id: self.record.id, line: line.clone() }.encode();
        if self.matches.allows_chat {
            let (state, class) = (&self.record.state, self.record.class());
            self.followers.send_aside(&message, speaker, |reader, seat| {
                may_read(state, seat, line.room)
                    && reader.may_see(class)
                    && !reader.is_parted_from(line.from.id)
            });
            if line.room == ChatRoom::Spectators {
                if self.chat.len() == LINES_PER_ROOM as usize {
                    self.chat.pop_front();
                }
                self.chat.push_back((self.matches.node.clock.now().wall, line));
            }
        }
        message
    }

    pub(super) async fn chat_history(&self, client: &Arc<Client>) -> Result<Text, Problem> {
        self.require_follower(client)?;
        let mut lines = self.transcript(client).await?;
        lines.retain(|line| !client.is_parted_from(line.from.id));
        Ok(Message::ChatHistory { id: self.record.id, lines }.encode())
    }

    /// The lines in the rooms that are open to a socket, oldest first.
    pub(super) async fn transcript(&self, client: &Client) -> database::Result<Vec<ChatLine>> {
        let (state, reader) = (&self.record.state, seat_of(client, &self.record.state));
        let mut lines = Vec::new();
        if !client.may_see(self.record.class()) {
            return Ok(Vec::new());
        }
        if may_read(state, reader, ChatRoom::Spectators) && !self.chat.is_empty() {
            lines = self.spectators_lines().await?;
        }
        if may_read(state, reader, ChatRoom::Players) && self.matches.allows_chat {
            let stored = self.matches.store.chat(self.record.id).await?;
            lines.extend(stored.into_iter().filter_map(|line| self.as_said_here(line)));
        }
        lines.sort_by_key(|&(at, _)| at);
        Ok(lines.into_iter().map(|(_, line)| line).collect())
    }

    /// With their speakers' names of today, and without those who have been silenced.
    async fn spectators_lines(&self) -> database::Result<Vec<(Millis, ChatLine)>> {
        let speakers = HashSet::<_>::from_iter(self.chat.iter().map(|(_, line)| line.from.id));
        let speakers = self.matches.players.players(speakers.into_iter().collect()).await?;
        let as_today = |(at, line): &(Millis, ChatLine)| {
            let speaker =
                speakers.iter().find(|own| own.id == line.from.id && !own.is_silenced())?;
            Some((*at, ChatLine { from: speaker.shown(), ..line.clone() }))
        };
        Ok(self.chat.iter().filter_map(as_today).collect())
    }

    /// With the speaker's name of today, and their seat in this match.
    fn as_said_here(&self, stored: StoredLine) -> Option<(Millis, ChatLine)> {
        let StoredLine { line, number, player, text } = stored;
        let seat = self.record.state.seat_of(player)?;
        let person = self.record.people[seat.index()].as_ref()?;
        let (name, account) = (person.name.clone(), person.account);
        Some((
            number,
            Said { line, player, name, account, seat: Some(seat), text: text.into() }.view(),
        ))
    }

    fn require_follower(&self, client: &Arc<Client>) -> Result<(), Problem> {
        if self.followers.includes(client) {
            return Ok(());
        }
        Err(Problem::new(Code::NotFollowing, say!("error.not_following")))
    }
}
