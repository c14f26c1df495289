//! Which service answers which request.

use std::sync::Arc;

use futures_util::TryFutureExt;
use uuid::Uuid;

use super::{Session, Work};
use crate::catalogue::say;
use crate::server::database::on_behalf_of;
use crate::server::matches::{Mail, MatchRequest, Signal};
use crate::server::node::{Caller, Client, Following, Reply};
use crate::server::protocol::QuestionStage::{Counted, Revealed};
use crate::server::protocol::{
    About, AboutTournament, Code, FollowLobby, FollowRedactions, Hello, Message, Play, Problem,
    Request, match_named,
};
use crate::server::tournaments::Command;
use crate::server::wiring::Services;

type Answer = Result<Message, Problem>;

/// Starts work that is given the services. It is the answer, or with `=>` it sends one itself, or
/// with `class` or `question` it changes a class or its question, which is then the answer.
macro_rules! work {
    ($session:ident, $all:ident, $reply:ident => $work:expr) => {{
        let $all = $session.services.clone();
        Some($session.bill(async move { $work.await }))
    }};
    ($session:ident, $all:ident, $reply:ident, class $change:expr) => {
        work!($session, $all, $reply => async {
            match $change.await {
                Ok(id) => $all.classes.show(id, $reply, Following::AsBefore, false).await,
                Err(problem) => $reply.send(Err(problem)),
            }
        })
    };
    ($session:ident, $all:ident, $reply:ident, question $change:expr) => {
        work!($session, $all, $reply => async {
            match $change.await {
                Ok(class) => $all.classes.show_question(class, $reply).await,
                Err(problem) => $reply.send(Err(problem)),
            }
        })
    };
    ($session:ident, $all:ident, $reply:ident, $answer:expr) => {
        work!($session, $all, $reply => async { $reply.with($answer.await) })
    };
}

impl Session {
    pub(super) fn dispatch(&self, request: Request, frame: &str, reply: Reply) -> Option<Work> {
        use Request::*;
        let (services, client) = (&self.services, &self.client);
        let own = || client.clone();
        let request = match request {
            Move(Play { id, ply, made }) if client.player_id().is_some() => {
                let arrived = services.node.clock.now().service;
                return self.post(&id, reply, Ok(MatchRequest::Move { ply, made, arrived }));
            }
            other => other,
        };
        match (request, client.caller()) {
            (Ping(_), _) => done(reply, Ok(Message::Pong)),
            (Watch(About { id }), _) => self.post(&id, reply, Ok(MatchRequest::Watch)),
            (Unwatch(About { id }), _) => self.post(&id, reply, Ok(MatchRequest::Unwatch)),
            (ChatHistory(About { id }), _) => self.post(&id, reply, Ok(MatchRequest::ChatHistory)),
            (Lobby(FollowLobby { changes }), _) => {
                let how = Following::asked(changes);
                work!(self, all, reply => all.lobby.ask(Uuid::nil(), reply, how, None))
            }
            (LeaveLobby(_), _) => {
                crate::server::lobby::Lobby::leave(client);
                done(reply, Ok(Message::LobbyLeft))
            }
            (Follow(it), _) => work!(self, all, reply => all.tournaments.follow(it, reply)),
            (Unfollow(it), _) => {
                work!(self, all, reply => all.tournaments.unfollow(it.tournament, reply))
            }
            (SignIn(it), _) => {
                let client = own();
                work!(self, all, reply, all.accounts.sign_in(&client, it))
            }
            (Hello(it), None) => {
                let client = own();
                work!(self, all, reply, all.greet(&client, it))
            }
            (Hello(_), Some(_)) => {
                done(reply, Err(Problem::bad_message(say!("error.second_hello"))))
            }
            (_, None) => self.refuse(
                frame,
                reply,
                Problem::new(Code::HelloRequired, say!("error.hello_required")),
            ),

            (request, Some(who)) => self.dispatch_for(who, request, reply),
        }
    }

    fn dispatch_for(&self, who: Caller, request: Request, reply: Reply) -> Option<Work> {
        use Request::*;
        let (services, client) = (&self.services, self.client.clone());
        match request {
            Join(About { id }) => self.post(&id, reply, Ok(MatchRequest::Join)),
            Cancel(About { id }) => self.post(&id, reply, Ok(MatchRequest::Cancel)),
            Abort(About { id }) => self.post(&id, reply, Ok(MatchRequest::Abort)),
            Decline(About { id }) => self.post(&id, reply, Ok(MatchRequest::Decline)),
            Resign(About { id }) => self.post(&id, reply, Ok(MatchRequest::Resign)),
            Forfeit(About { id }) => self.post(&id, reply, Ok(MatchRequest::Forfeit)),
            Rematch(About { id }) => self.post(&id, reply, Ok(MatchRequest::Rematch)),
            DeclineRematch(About { id }) => self.post(&id, reply, Ok(MatchRequest::DeclineRematch)),
            Chat(said) => {
                let line = services.matches.check_line(&who, &said);
                self.post(&said.id, reply, line.map(|line| MatchRequest::Chat(line.into())))
            }
            Create(it) => work!(self, all, reply => all.matches.create(who, it, reply)),
            Challenge(it) => work!(self, all, reply => all.matches.challenge(who, it, reply)),
            Exhibit(it) => work!(self, all, reply => all.matches.exhibit(who, it, reply)),
            MyMatches(it) => {
                work!(self, all, reply, all.matches.own(&who, it).map_ok(Message::Matches))
            }

            Seek(it) => work!(self, all, reply => all.seeks.seek(who, it, reply)),
            Unseek(_) => work!(self, all, reply, all.seeks.unseek(&client, who)),
            Reside(it) => done(reply, services.lobby.source.residents.enter(&client, &who, it)),

            Inbox(it) => work!(self, all, reply => all.inbox.open(who.id(), it, reply)),
            Dismiss(it) => work!(self, all, reply => all.inbox.dismiss(who.id(), it.id, reply)),

            Host(it) => work!(self, all, reply => all.tournaments.host(who, it, reply)),
            Enter(it) => work!(self, all, reply => all.tournaments.enter(who, it, reply)),
            Remove(it) => work!(self, all, reply => all.tournaments.remove(it, reply)),
            Withdraw(it) => self.command(it, Command::Withdraw, reply),
            Begin(it) => work!(self, all, reply => all.tournaments.begin(it, reply)),
            End(it) => self.command(it, Command::End, reply),
            CallOff(it) => self.command(it, Command::CallOff, reply),
            MyTournaments(it) => work!(
                self,
                all,
                reply,
                all.tournaments.own(&who, it.cursor).map_ok(Message::Tournaments)
            ),

            OpenClass(it) => work!(self, all, reply, class all.classes.open(who, it)),
            Class(it) => work!(self, all, reply => all.classes.read(it, reply)),
            MyClasses(_) => work!(self, all, reply, all.classes.list(who)),
            UnfollowClass(_) => {
                services.classes.unfollow(&client);
                done(reply, Ok(Message::ClassUnfollowed))
            }
            ChangeClass(it) => work!(self, all, reply, class all.classes.amend(&client, who, it)),
            DeleteClass(it) => work!(self, all, reply, all.classes.delete(&client, who, it.class)),
            AddPupils(it) => {
                work!(self, all, reply, class all.classes.add_pupils(&client, who, it))
            }
            ChangePupil(it) => {
                work!(self, all, reply, class all.classes.amend_pupil(&client, who, it))
            }
            RemovePupil(it) => {
                work!(self, all, reply, class all.classes.remove_pupil(&client, who, it))
            }
            Enrol(it) => work!(self, all, reply, all.classes.enrol(&client, who, it)),
            ComeBack(it) => work!(self, all, reply, all.classes.come_back(&client, who, it.code)),
            Recognise(it) => work!(self, all, reply, all.classes.recognise(who, it)),
            Assign(it) => work!(self, all, reply, all.classes.assign(&client, who, it)),
            Assignment(it) => work!(self, all, reply, all.classes.assignment(who, it.assignment)),
            ChangeAssignment(it) => work!(self, all, reply, all.classes.amend_assignment(who, it)),
            DeleteAssignment(it) => {
                work!(self, all, reply, class all.classes.delete_assignment(who, it.assignment))
            }
            Attempt(it) => work!(self, all, reply => all.classes.attempt(who, it, reply)),
            Marks(it) => work!(self, all, reply => all.classes.marks(who, it, reply)),
            ExportMarks(it) => work!(self, all, reply, all.classes.export(who, it)),
            Tries(it) => work!(self, all, reply, all.classes.tries(who, it)),
            Mistakes(it) => work!(self, all, reply, all.classes.mistakes(who, it.assignment)),
            Gradebook(it) => work!(self, all, reply, all.classes.gradebook(&client, who, it.class)),
            PupilWork(it) => work!(self, all, reply, all.classes.pupil_work(&client, who, it)),
            ExportGradebook(it) => work!(self, all, reply, all.classes.workbook(&client, who, it)),
            Ask(it) => work!(self, all, reply, question all.classes.ask(&client, who, it)),
            Answer(it) => work!(self, all, reply, question all.classes.answer(who, it)),
            CountVotes(it) => {
                work!(self, all, reply, question all.classes.advance(who, it.question, Counted))
            }
            Reveal(it) => {
                work!(self, all, reply, question all.classes.advance(who, it.question, Revealed))
            }
            EndQuestion(it) => {
                work!(self, all, reply, question all.classes.end_question(&client, who, it.class))
            }
            Hint(it) => work!(self, all, reply, all.classes.hint(who, it.id)),
            Solve(it) => work!(self, all, reply, all.classes.solve(who, it)),

            Progress(_) => work!(self, all, reply, all.training.read(who.id())),
            Rush(it) => work!(self, all, reply, all.training.rush(who.id(), it)),
            CarryOver(it) => work!(self, all, reply, all.training.carry_over(who.id(), it)),
            Climb(it) => work!(self, all, reply => all.training.climb(who, it, reply)),

            Report(it) => work!(self, all, reply, all.moderation.report(client, who, it)),
            Block(it) => work!(self, all, reply, all.moderation.block(who, it.player, true)),
            Unblock(it) => work!(self, all, reply, all.moderation.block(who, it.player, false)),
            Blocks(_) => work!(self, all, reply, all.moderation.blocks(who)),
            Redactions(FollowRedactions { since }) => {
                let (key, how) = (Uuid::nil(), Following::ByChanges);
                work!(self, all, reply => all.redactions.ask(key, reply, how, Some(since)))
            }
            Players(it) => work!(self, all, reply, all.moderation.players(who, it)),
            Moderate(it) => work!(self, all, reply, all.moderation.act(who, it)),
            Actions(it) => work!(self, all, reply, all.moderation.actions(who, it.cursor)),
            SiteStatus(_) => work!(self, all, reply, all.moderation.status(who)),

            Rename(it) => work!(self, all, reply, all.accounts.rename(&client, who, it.name)),
            Register(it) => work!(self, all, reply, all.accounts.register(&client, who, it)),
            HandOver(it) => work!(self, all, reply, all.accounts.hand_over(who, it.token)),
            ChangePassword(it) => {
                work!(self, all, reply, all.accounts.change_password(&client, who, it))
            }
            SignOut(it) => work!(self, all, reply, all.accounts.sign_out(&client, who, it)),
            DeleteAccount(it) => {
                work!(self, all, reply, all.accounts.delete_account(&client, who, it.password))
            }

            Ping(_) | Watch(_) | Unwatch(_) | ChatHistory(_) | Lobby(_) | LeaveLobby(_)
            | Follow(_) | Unfollow(_) | SignIn(_) | Hello(_) | Move(_) => {
                unreachable!("`dispatch` has answered it")
            }
        }
    }

    pub(super) fn refuse(&self, frame: &str, mut reply: Reply, problem: Problem) -> Option<Work> {
        reply.about = match_named(frame);
        self.services.matches.directory.refuse(reply, problem);
        None
    }

    /// Leaves a request in its match's mailbox.
    fn post(
        &self,
        id: &str,
        mut reply: Reply,
        request: Result<MatchRequest, Problem>,
    ) -> Option<Work> {
        let Ok(id) = id.parse() else { return done(reply, Err(Problem::no_such_match())) };
        reply.about = Some(id);
        match request {
            Ok(request) => self.services.matches.post(id, None, reply, request),
            Err(problem) => self.services.matches.directory.refuse(reply, problem),
        }
        None
    }

    fn command(&self, about: AboutTournament, command: Command, reply: Reply) -> Option<Work> {
        work!(self, all, reply => all.tournaments.command(about.tournament, command, reply))
    }

    fn bill(&self, work: impl Future<Output = ()> + Send + 'static) -> Work {
        Box::pin(on_behalf_of(self.client.payer.bill(), work))
    }
}

impl Services {
    async fn greet(&self, client: &Arc<Client>, hello: Hello) -> Answer {
        let welcome = self.accounts.hello(client, hello).await?;
        // It may have been watching a match in which it now turns out to have a seat.
        for id in client.following() {
            self.matches.directory.deliver(id, Mail::Signal(Signal::Reseat));
        }
        Ok(welcome)
    }
}

fn done(reply: Reply, answer: Answer) -> Option<Work> {
    reply.with(answer);
    None
}
