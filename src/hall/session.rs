//! One socket's conversation: reads each request and passes it to whoever answers it.

use std::sync::Arc;

use futures_util::future::BoxFuture;
use uuid::Uuid;

use super::client::{Reply, Visitor};
use super::limits::SocketRate;
use super::room::{Ask, Letter};
use super::{Address, Client, Farewell, Hall, Limits, text};
use crate::catalogue::say;
use crate::protocol::{About, Code, Message, Play, Problem, Request, Say, match_named};

/// A socket is closed when it has been refused this many more times than it has been served.
const MAX_STRIKES: u32 = 1_000;

/// A request that has to finish before the socket's next one begins.
pub type Work = BoxFuture<'static, ()>;

/// Whom a request is from.
#[derive(Clone)]
pub(super) struct Caller {
    pub hall: Arc<Hall>,
    pub client: Arc<Client>,
    pub address: Address,
}

pub struct Session {
    caller: Caller,
    rate: SocketRate,
    strikes: u32,
}

impl Session {
    pub fn new(hall: Arc<Hall>, address: Address) -> Self {
        let (client, rate) = (Client::new(hall.metrics.clone()), hall.limits.for_socket());
        Self { caller: Caller { hall, client, address }, rate, strikes: 0 }
    }

    pub fn client(&self) -> &Arc<Client> {
        &self.caller.client
    }

    /// Answers a frame, or starts to.
    pub fn receive(&mut self, frame: &str) -> Option<Work> {
        let (reference, request) = Request::parse(frame);
        let reply = Reply::new(self.client().clone(), reference);
        match self.count_frame().and(request) {
            Ok(request) => self.caller.dispatch(request, frame, reply),
            Err(problem) => self.caller.refuse(frame, reply, problem),
        }
    }

    /// Answers a frame that is not a request at all.
    pub fn reject(&mut self, problem: Problem) {
        let problem = self.count_frame().err().unwrap_or(problem);
        Reply::new(self.client().clone(), None).send(Err(problem));
    }

    /// Counts a frame of any kind against the rate limits.
    pub fn count_frame(&mut self) -> Result<(), Problem> {
        let Caller { hall, client, address } = &self.caller;
        let own = self.rate.check();
        // Only its own excess: a neighbour's flood must not get this socket closed.
        self.strikes = if own.is_ok() { self.strikes.saturating_sub(1) } else { self.strikes + 1 };
        if self.strikes > MAX_STRIKES {
            client.dismiss(Farewell::Flooding);
        }
        own.and_then(|()| hall.limits.requests.check(*address))
    }

    /// Asks for the matches whose news was skipped, now that the socket is reading again.
    pub fn catch_up(&self) {
        for id in self.client().take_missed() {
            self.caller.hall.rooms.notify(id, Letter::CatchUp(self.client().clone()));
        }
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        let Caller { hall, client, .. } = &self.caller;
        for id in client.depart() {
            hall.rooms.notify(id, Letter::Leave(client.clone()));
        }
        hall.players.remove(client);
        hall.lobby.leave(client);
        hall.seeks.note_departure();
    }
}

fn done(reply: Reply, answer: Result<Message, Problem>) -> Option<Work> {
    reply.with(answer);
    None
}

fn later(
    reply: Reply,
    answer: impl Future<Output = Result<Message, Problem>> + Send + 'static,
) -> Option<Work> {
    Some(Box::pin(async move { reply.with(answer.await) }))
}

impl Caller {
    fn dispatch(&self, request: Request, frame: &str, reply: Reply) -> Option<Work> {
        let me = || self.clone();
        match (request, self.client.visitor()) {
            (Request::Ping(_), _) => done(reply, Ok(Message::Pong)),
            (Request::Watch(About { id }), _) => self.ask(&id, reply, |_| Ok(Ask::Watch)),
            (Request::Unwatch(About { id }), _) => self.ask(&id, reply, |_| Ok(Ask::Unwatch)),
            (Request::ChatHistory(About { id }), _) => {
                self.ask(&id, reply, |_| Ok(Ask::ChatHistory))
            }
            (Request::Lobby(_), _) => Some(Box::pin(me().enter_lobby(reply))),
            (Request::LeaveLobby(_), _) => {
                self.hall.lobby.leave(&self.client);
                done(reply, Ok(Message::LobbyLeft))
            }
            (Request::SignIn(credentials), _) => later(reply, me().sign_in(credentials)),
            (Request::Hello(hello), None) => later(reply, me().hello(hello)),
            (Request::Hello(_), Some(_)) => {
                done(reply, Err(Problem::bad_message(say!("error.second_hello"))))
            }
            (_, None) => self.refuse(
                frame,
                reply,
                Problem::new(Code::HelloRequired, say!("error.hello_required")),
            ),

            (Request::Join(About { id }), Some(_)) => self.ask(&id, reply, |_| Ok(Ask::Join)),
            (Request::Move(Play { id, ply, made }), Some(_)) => {
                self.ask(&id, reply, |_| Ok(Ask::Move { ply, made }))
            }
            (Request::Resign(About { id }), Some(_)) => self.ask(&id, reply, |_| Ok(Ask::Resign)),
            (Request::Rematch(About { id }), Some(who)) => self.ask(&id, reply, |hall| {
                hall.limits.new_match(who.id(), self.address).map(|()| Ask::Rematch)
            }),
            (Request::DeclineRematch(About { id }), Some(_)) => {
                self.ask(&id, reply, |_| Ok(Ask::DeclineRematch))
            }
            (Request::Chat(Say { id, text }), Some(who)) => {
                self.ask(&id, reply, |hall| hall.check_chat(&who, &text).map(Ask::Chat))
            }

            (Request::Create(terms), Some(who)) => Some(Box::pin(me().create(who, terms, reply))),
            (Request::Exhibit(terms), Some(who)) => Some(Box::pin(me().exhibit(who, terms, reply))),
            (Request::Seek(wish), Some(who)) => Some(Box::pin(me().seek(who, wish, reply))),
            (Request::Unseek(_), Some(who)) => later(reply, me().unseek(who)),
            (Request::MyMatches(query), Some(who)) => later(reply, me().my_matches(who, query)),
            (Request::Rename(to), Some(who)) => later(reply, me().rename(who, to.name)),
            (Request::Register(account), Some(who)) => later(reply, me().register(who, account)),
            (Request::ChangePassword(to), Some(who)) => later(reply, me().change_password(who, to)),
            (Request::SignOut(how), Some(who)) => later(reply, me().sign_out(who, how)),
            (Request::DeleteAccount(proof), Some(who)) => {
                later(reply, me().delete_account(who, proof.password))
            }
        }
    }

    fn refuse(&self, frame: &str, mut reply: Reply, problem: Problem) -> Option<Work> {
        reply.about = match_named(frame);
        self.hall.rooms.refuse(reply, problem);
        None
    }

    /// Queues a request at its match.
    fn ask(
        &self,
        id: &str,
        mut reply: Reply,
        ask: impl FnOnce(&Hall) -> Result<Ask, Problem>,
    ) -> Option<Work> {
        let Ok(id) = id.parse() else { return done(reply, Err(Problem::no_such_match())) };
        reply.about = Some(id);
        match ask(&self.hall) {
            Ok(ask) => self.hall.post(id, None, reply, ask),
            Err(problem) => self.hall.rooms.refuse(reply, problem),
        }
        None
    }
}

impl Hall {
    fn check_chat(&self, who: &Visitor, said: &str) -> Result<Arc<str>, Problem> {
        if !self.settings.chat {
            return Err(Problem::new(Code::ChatOff, say!("error.chat_off")));
        }
        let said = text::chat(said)?;
        self.limits.chat.check(who.id()).map(|()| said.into())
    }

    /// Checks that a socket may follow one more match. At the limit it stops following its oldest
    /// finished one, so that a program can play on and on without sending `unwatch`.
    pub(super) fn make_room(&self, client: &Arc<Client>, id: Option<Uuid>) -> Result<(), Problem> {
        let most = self.limits.followed_matches();
        if client.following_besides(id) < most {
            return Ok(());
        }
        let is_over = |other: &Uuid| self.rooms.summary(*other).is_none_or(|room| room.finished);
        let Some(oldest) = client.following().into_iter().find(is_over) else {
            let reason = say!("limit.matches_per_socket", most);
            return Err(Problem::limited("matches_per_socket", reason, Limits::WHEN_FULL));
        };
        client.unfollow(oldest);
        self.rooms.notify(oldest, Letter::Leave(client.clone()));
        Ok(())
    }
}
