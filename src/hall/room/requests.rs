//! The requests that are about one match.

use std::sync::Arc;

use super::Room;
use super::audience::seat_of;
use super::log::snapshot;
use crate::hall::client::Reply;
use crate::hall::{Client, view};
use crate::protocol::{Message, Problem, Text};
use crate::referee::{Command, Match};
use crate::rules::{Move, Seat};
use crate::store::{Person, new_id};

pub enum Ask {
    /// Follows a match for which the socket has already been found to have room.
    Created,
    Watch,
    Join,
    Unwatch,
    Move {
        ply: u64,
        made: Move,
    },
    Resign,
    Rematch,
    DeclineRematch,
    Chat(Arc<str>),
    ChatHistory,
    /// Refused already, and queued only to keep its place among the socket's requests.
    Refuse(Box<Problem>),
}

type Answer = Result<Text, Problem>;

impl Room {
    pub(super) async fn answer(&mut self, reply: Reply, ask: Ask) {
        let client = &reply.client;
        let answer = match ask {
            Ask::Created => Box::pin(self.show(&reply)).await,
            Ask::Watch => Box::pin(self.watch(&reply)).await,
            Ask::Join => Box::pin(self.join(&reply)).await,
            Ask::Unwatch => {
                self.unfollow(client);
                Ok(Message::Unwatched { id: self.record.id }.encode())
            }
            Ask::Chat(text) => self.say(client, text),
            Ask::ChatHistory => self.chat_history(client),
            Ask::Refuse(problem) => Err(*problem),
            Ask::Move { .. } | Ask::Resign | Ask::Rematch | Ask::DeclineRematch => {
                let command = |seat| match ask {
                    Ask::Move { ply, made } => Command::Move { seat, ply, made, lag: client.lag() },
                    Ask::Rematch => Command::Rematch { seat, next: new_id() },
                    Ask::DeclineRematch => Command::DeclineRematch { seat },
                    _ => Command::Resign { seat },
                };
                Box::pin(self.play(&reply, command)).await
            }
        };
        reply.send(answer);
    }

    async fn play(
        &mut self,
        Reply { client, received, .. }: &Reply,
        command: impl Fn(Option<Seat>) -> Command,
    ) -> Answer {
        let event = self.act(*received, |state: &Match| command(seat_of(client, state))).await?;
        let announced = event.and_then(|event| self.announce(&event, Some(client)));
        if self.audience.take_behind(client) {
            let you = seat_of(client, &self.record.state);
            client.tell(&Message::Match(Box::new(view::whole(&self.record, self.scene(), you))));
        }
        // Only a repeated rematch request changes nothing and is not refused.
        Ok(announced.unwrap_or_else(|| self.rematch_message()))
    }

    async fn watch(&mut self, reply: &Reply) -> Answer {
        self.hall.make_room(&reply.client, Some(self.record.id))?;
        self.show(reply).await
    }

    async fn show(&mut self, Reply { client, received, .. }: &Reply) -> Answer {
        if self.in_doubt || self.may_be_behind(*received) {
            self.sync().await?;
        }
        self.follow(client);
        Ok(self.snapshot_for(client))
    }

    async fn join(&mut self, Reply { client, received, .. }: &Reply) -> Answer {
        self.hall.make_room(client, Some(self.record.id))?;
        let who = client.visitor().ok_or_else(Problem::unavailable)?;
        let (player, engine, account) = (who.id(), who.engine, who.identity.account);
        let seated = self
            .act(*received, |_| Command::Join { player, engine, account, swap: rand::random() })
            .await?;
        if seated.is_some() {
            self.introduce(client, Person::unrated(who.identity.name, account)).await;
        }
        self.follow(client);
        if let Some(event) = seated {
            self.announce(&event, Some(client));
        }
        Ok(self.snapshot_for(client))
    }

    /// Names the player who has just sat down. Only an account's rating has to be read.
    async fn introduce(&mut self, client: &Client, person: Person) {
        let (id, state, account) = (self.record.id, &self.record.state, person.account);
        if let Some(seat) = seat_of(client, state) {
            self.record.people[seat.index()] = Some(person);
        }
        if account && let Ok(people) = self.hall.store.people(id, state).await {
            self.record.people = people;
        }
    }

    fn follow(&mut self, client: &Arc<Client>) {
        let seat = seat_of(client, &self.record.state);
        if client.follow(self.record.id) {
            self.audience.add(client, seat);
        }
        if seat.is_some() && self.record.state.clocks.is_some() {
            client.request_lag();
        }
        // A client that reads the reply and asks elsewhere must find itself present.
        self.take_attendance();
    }

    pub(super) fn unfollow(&mut self, client: &Arc<Client>) {
        client.unfollow(self.record.id);
        self.audience.remove(client);
        self.take_attendance();
    }

    fn snapshot_for(&self, client: &Client) -> Text {
        snapshot(&self.record, self.scene(), seat_of(client, &self.record.state))
    }
}
