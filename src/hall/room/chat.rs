//! A match's two chat rooms. Chat is never stored: it lasts while the match is in memory.

use std::collections::VecDeque;
use std::sync::Arc;

use super::Room;
use super::audience::seat_of;
use crate::catalogue::say;
use crate::hall::Client;
use crate::hall::bus::{News, Said};
use crate::protocol::{ChatLine, ChatRoom, Code, Message, Player, Problem, Text};
use crate::referee::Match;
use crate::rules::Seat;
use crate::store::new_id;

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

impl Room {
    pub(super) fn say(&mut self, client: &Arc<Client>, text: Arc<str>) -> Result<Text, Problem> {
        self.require_follower(client)?;
        let Player { id, name, account } =
            client.visitor().ok_or_else(Problem::unavailable)?.player();
        let seat = seat_of(client, &self.record.state);
        let said = Said { line: new_id(), player: id, name, account, seat, text };
        self.hall.tell_other_hosts(self.record.id, News::Chat(Box::new(said.clone())));
        Ok(self.relay(said, Some(client)))
    }

    /// Sends a line to its readers on this node, apart from `speaker`, and returns the message.
    pub(super) fn relay(&mut self, said: Said, speaker: Option<&Arc<Client>>) -> Text {
        let Said { line, player, name, account, seat, text } = said;
        let room = if seat.is_some() { ChatRoom::Players } else { ChatRoom::Spectators };
        let line = ChatLine { line, room, from: Player { id: player, name, account }, seat, text };
        let message = Message::Chat { id: self.record.id, line: line.clone() }.encode();
        if self.hall.settings.chat {
            let state = &self.record.state;
            self.audience.send_aside(&message, speaker, |reader| may_read(state, reader, room));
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
        if self.audience.includes(client) {
            return Ok(());
        }
        Err(Problem::new(Code::NotFollowing, say!("error.not_following")))
    }
}
