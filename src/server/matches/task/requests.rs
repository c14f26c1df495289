//! The requests that are about one match.

use std::sync::Arc;

use super::followers::{reader, seat_of};
use super::log::whole;
use super::{Line, MatchTask};
use crate::catalogue::say;
use crate::rules::{Move, Seat};
use crate::server::database::new_id;
use crate::server::matches::creation::pay_for_length;
use crate::server::matches::referee::{Command, Match, Refusal};
use crate::server::matches::store::{Person, Record, UNSHOWN};
use crate::server::matches::view;
use crate::server::node::{Client, Reply};
use crate::server::protocol::{Code, Message, Problem, Status, Text};
use crate::server::time::Millis;

pub enum MatchRequest {
    /// Follows a match for which the socket has already been found to have space.
    Created,
    Watch,
    Join,
    Unwatch,
    Move {
        ply: u64,
        made: Move,
        /// In service time.
        arrived: Millis,
    },
    Resign,
    Forfeit,
    Cancel,
    Abort,
    Decline,
    Rematch,
    DeclineRematch,
    Chat(Box<Line>),
    ChatHistory,
    /// Refused already, and queued only to keep its place among the socket's requests.
    Refuse(Box<Problem>),
}

impl MatchRequest {
    pub fn has_long_answer(&self) -> bool {
        matches!(self, Self::Created | Self::Watch | Self::Join | Self::ChatHistory)
    }
}

type Answer = Result<Text, Problem>;

impl MatchTask {
    pub(super) async fn answer(&mut self, reply: Reply, request: MatchRequest) {
        let client = &reply.client;
        if matches!(request, MatchRequest::Join) || seat_of(client, &self.record.state).is_some() {
            self.payer = Some(client.payer.clone());
        }
        if matches!(request, MatchRequest::Watch | MatchRequest::Join | MatchRequest::Move { .. }) {
            self.meet_newcomer(client).await;
        }
        let answer = match request {
            MatchRequest::Created => Box::pin(self.show(&reply)).await,
            MatchRequest::Watch => Box::pin(self.watch(&reply)).await,
            // The referee knows only the player who began a try, and not the pupil's others.
            MatchRequest::Join
                if self.record.state.task().is_some()
                    && seat_of(client, &self.record.state).is_some() =>
            {
                Box::pin(self.watch(&reply)).await
            }
            MatchRequest::Join => Box::pin(self.join(&reply)).await,
            MatchRequest::Unwatch => {
                self.unfollow(client);
                Ok(Message::Unwatched { id: self.record.id }.encode())
            }
            MatchRequest::Chat(line) => Box::pin(self.say(client, *line)).await,
            MatchRequest::ChatHistory => Box::pin(self.chat_history(client)).await,
            MatchRequest::Refuse(problem) => Err(*problem),
            MatchRequest::Move { .. } if self.is_shut_out(client) => {
                Err(Problem::not_allowed(say!("error.pupils_only")))
            }
            MatchRequest::Rematch if self.is_unrepeatable() => Err(Refusal::OpponentGone.into()),
            MatchRequest::Rematch
                if self.record.state.next.is_none() && self.is_blocked_by_opponent(client) =>
            {
                Err(Problem::blocked())
            }
            MatchRequest::Rematch if let Err(problem) = self.pay_for_rematch(client) => {
                Err(problem)
            }
            MatchRequest::Move { .. }
            | MatchRequest::Resign
            | MatchRequest::Forfeit
            | MatchRequest::Cancel
            | MatchRequest::Abort
            | MatchRequest::Decline
            | MatchRequest::Rematch
            | MatchRequest::DeclineRematch => {
                let command = |seat| match request {
                    MatchRequest::Move { ply, made, arrived } => {
                        Command::Move { seat, ply, made, lag: client.lag(), arrived }
                    }
                    MatchRequest::Forfeit => Command::Forfeit { seat },
                    MatchRequest::Abort => Command::Abort { seat },
                    MatchRequest::Cancel => Command::Cancel { seat },
                    MatchRequest::Decline => {
                        Command::Decline { player: client.player_id().unwrap_or_default() }
                    }
                    MatchRequest::Rematch => Command::Rematch { seat, next: new_id() },
                    MatchRequest::DeclineRematch => Command::DeclineRematch { seat },
                    _ => Command::Resign { seat },
                };
                let answer = self.play(&reply, command).await;
                if let (MatchRequest::Move { arrived, .. }, Err(problem)) = (request, &answer)
                    && problem.code == Code::Unavailable
                    && let Some(seat) = seat_of(client, &self.record.state)
                    && self.record.state.turn() == Some(seat)
                {
                    self.cut_off(seat, arrived);
                }
                answer
            }
        };
        reply.send(answer);
    }

    /// Whether it has a seat in a class's match, but no longer acts as the pupil.
    fn is_shut_out(&self, client: &Client) -> bool {
        let is_inside = match self.record.state.task() {
            Some(cell) => client.pupil_in(cell.class) == Some(cell.pupil),
            None => client.may_see(self.record.class()),
        };
        !is_inside && seat_of(client, &self.record.state).is_some()
    }

    /// Whether a player has gone before a rematch was agreed.
    fn is_unrepeatable(&self) -> bool {
        let Record { state, people, .. } = &self.record;
        state.outcome.is_some()
            && state.next.is_none()
            && people.iter().flatten().any(|own| own.is_gone)
    }

    /// Whether a seated player has blocked the other, or is blocked by them.
    pub(super) fn is_blocked_by_opponent(&self, client: &Client) -> bool {
        let state = &self.record.state;
        let opponent =
            seat_of(client, state).and_then(|seat| state.players()[seat.other().index()]);
        opponent.is_some_and(|opponent| client.is_parted_from(opponent))
    }

    /// Only an offer can be refused, so that nobody can spend a willing opponent's allowance.
    fn pay_for_rematch(&self, client: &Client) -> Result<(), Problem> {
        let state = &self.record.state;
        if state.next.is_some() || state.rematch_offered_by.is_some() {
            return Ok(());
        }
        client.payer.may_store().and_then(|()| pay_for_length(&client.payer, &state.setup))
    }

    async fn play(
        &mut self,
        Reply { client, received, .. }: &Reply,
        command: impl Fn(Option<Seat>) -> Command,
    ) -> Answer {
        let event = self.act(*received, |state: &Match| command(seat_of(client, state))).await?;
        let announced = event.and_then(|event| self.announce(&event, Some(client)));
        if self.followers.take_behind(client) {
            let whole = view::whole(&self.record, self.conditions(), reader(client, &self.record));
            client.tell(&Message::Match(Box::new(whole)));
        }
        // Only a repeated rematch request changes nothing and is not refused.
        Ok(announced.unwrap_or_else(|| self.rematch_message()))
    }

    async fn watch(&mut self, reply: &Reply) -> Answer {
        self.matches.make_space(&reply.client, Some(self.record.id))?;
        self.show(reply).await
    }

    async fn show(&mut self, Reply { client, received, .. }: &Reply) -> Answer {
        if self.in_doubt || self.may_be_behind(*received) {
            self.sync().await?;
        }
        self.follow(client);
        self.end_wait(client).await;
        Ok(self.whole_for(client))
    }

    async fn join(&mut self, Reply { client, received, .. }: &Reply) -> Answer {
        self.matches.make_space(client, Some(self.record.id))?;
        let who = client.caller().ok_or_else(Problem::unavailable)?;
        let (player, engine, account) = (who.id(), who.engine, who.identity.account);
        let mut seated = self.record.state.players().into_iter().flatten();
        if self.record.state.status() == Status::Waiting
            && seated.any(|host| who.blocks.parts_from(host))
        {
            return Err(Problem::blocked());
        }
        if self.record.state.is_secret {
            Box::pin(self.read_head()).await?;
        }
        let (swap, host_present) = (rand::random(), self.presence().seats.contains(&true));
        let command = |_: &Match| Command::Join { player, engine, account, swap, host_present };
        let seated = self.act(*received, command).await?;
        if seated.is_some() {
            self.introduce(client, Person::unrated(who.identity.name, account)).await;
        }
        self.follow(client);
        if let Some(event) = seated {
            self.announce(&event, Some(client));
        }
        self.end_wait(client).await;
        Ok(self.whole_for(client))
    }

    /// Names the player who has just sat down. Only an account's rating has to be read.
    async fn introduce(&mut self, client: &Client, person: Person) {
        let (id, state, account) = (self.record.id, &self.record.state, person.account);
        if let Some(seat) = seat_of(client, state) {
            self.record.people[seat.index()] = Some(person);
        }
        if account && let Ok(people) = self.matches.store.people(id, state).await {
            self.record.people = people;
        }
    }

    fn follow(&mut self, client: &Arc<Client>) {
        let seat = seat_of(client, &self.record.state);
        if client.follow(self.record.id, self.record.state.moves.len()) {
            self.followers.add(client, seat);
        }
        if seat.is_some() && self.record.state.clocks.is_some() {
            client.request_lag();
        }
        // A client that reads the reply and asks elsewhere must find itself present.
        self.note_presence(self.matches.node.clock.now());
    }

    pub(super) fn unfollow(&mut self, client: &Arc<Client>) {
        client.unfollow(self.record.id);
        self.followers.remove(client);
        let state = &self.record.state;
        let seat = seat_of(client, state).filter(|_| state.turn().is_some());
        self.is_unseen |= seat.is_some();
        let is_on_turn = seat.is_some() && seat == state.turn();
        if let Some(player) = client.player_id().filter(|_| is_on_turn) {
            // The turn was left for the match itself to tell of.
            self.matches.node.database.changes.publish_here(UNSHOWN, player);
        }
        self.note_presence(self.matches.node.clock.now());
    }

    fn whole_for(&self, client: &Client) -> Text {
        whole(&self.record, self.conditions(), reader(client, &self.record))
    }
}
