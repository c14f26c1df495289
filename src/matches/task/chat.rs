//! A match's two chat rooms. Chat is never stored: it lasts while the match is in memory.

use std::collections::VecDeque;
use std::sync::Arc;

use super::MatchTask;
use super::followers::seat_of;
use crate::catalogue::say;
use crate::matches::news::{News, Said};
use crate::matches::view;
use crate::node::Client;
use crate::protocol::{ChatLine, ChatRoom, Code, Message, Problem, Text};
use crate::referee::Match;
use crate::rules::Seat;
use crate::store::{Identity, new_id};

const LINES_PER_ROOM: usize = 50;

#[derive(Default)]
pub struct History(VecDeque<ChatLine>);

impl History {
    fn push(&mut self, line: ChatLine) {
        let same_room = |other: &ChatLine| other.room == line.room;
        if self.0.iter().filter(|other| same_room(other)).count() >= LINES_PER_ROOM {
            self.0.iter().position(same_room).and_then(|oldest| self.0.remove(oldest));
        }
        self.0.push_back(line);
    }
}

/// Spectators might give the game away, so the players hear them only once it is over.
fn may_read(state: &Match, reader: Option<Seat>, room: ChatRoom) -> bool {
    match room {
        ChatRoom::Players => reader.is_some(),
        ChatRoom::Spectators => reader.is_none() || state.outcome.is_some(),
    }
}

impl MatchTask {
    pub(super) fn say(&mut self, client: &Arc<Client>, text: Arc<str>) -> Result<Text, Problem> {
        self.require_follower(client)?;
        let Identity { id, name, account, .. } =
            client.caller().ok_or_else(Problem::unavailable)?.identity;
        let seat = seat_of(client, &self.record.state);
        let said = Said { line: new_id(), player: id, name, account, seat, text };
        self.publish(&News::Chat(Box::new(said.clone())));
        Ok(self.relay(said, Some(client)))
    }

    /// Sends a line to its readers on this node, apart from `speaker`, and returns the message.
    pub(super) fn relay(&mut self, said: Said, speaker: Option<&Arc<Client>>) -> Text {
        let Said { line, player, name, account, seat, text } = said;
        let room = if seat.is_some() { ChatRoom::Players } else { ChatRoom::Spectators };
        let line = ChatLine { line, room, from: view::player(player, &name, account), seat, text };
        let message = Message::Chat { id: self.record.id, line: line.clone() }.encode();
        if self.matches.relays_chat {
            let state = &self.record.state;
            self.followers.send_aside(&message, speaker, |reader| may_read(state, reader, room));
            self.chat.push(line);
        }
        message
    }

    pub(super) fn chat_history(&self, client: &Arc<Client>) -> Result<Text, Problem> {
        self.require_follower(client)?;
        let (state, reader) = (&self.record.state, seat_of(client, &self.record.state));
        let lines = self.chat.0.iter().filter(|line| may_read(state, reader, line.room));
        Ok(Message::ChatHistory { id: self.record.id, lines: lines.cloned().collect() }.encode())
    }

    fn require_follower(&self, client: &Arc<Client>) -> Result<(), Problem> {
        if self.followers.includes(client) {
            return Ok(());
        }
        Err(Problem::new(Code::NotFollowing, say!("error.not_following")))
    }
}
