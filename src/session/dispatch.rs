//! Which service answers which request.

use std::sync::Arc;

use super::{Session, Work};
use crate::catalogue::say;
use crate::matches::MatchRequest;
use crate::node::{Client, Reply};
use crate::protocol::{About, AboutTournament, Code, Message, Play, Problem, Request, match_named};
use crate::referee::tournament::Command;
use crate::services::Services;

type Answer = Result<Message, Problem>;

impl Session {
    pub(super) fn dispatch(&self, request: Request, frame: &str, reply: Reply) -> Option<Work> {
        let (services, address) = (&self.services, self.client.address);
        match (request, self.client.caller()) {
            (Request::Ping(_), _) => done(reply, Ok(Message::Pong)),
            (Request::Watch(About { id }), _) => self.post(&id, reply, || Ok(MatchRequest::Watch)),
            (Request::Unwatch(About { id }), _) => {
                self.post(&id, reply, || Ok(MatchRequest::Unwatch))
            }
            (Request::ChatHistory(About { id }), _) => {
                self.post(&id, reply, || Ok(MatchRequest::ChatHistory))
            }
            (Request::Lobby(how), _) => Some(Box::pin(services.lobby.clone().enter(how, reply))),
            (Request::LeaveLobby(_), _) => {
                services.lobby.leave(&self.client);
                done(reply, Ok(Message::LobbyLeft))
            }
            (Request::Follow(request), _) => {
                Some(Box::pin(services.tournaments.clone().follow(request, reply)))
            }
            (Request::Unfollow(about), _) => {
                Some(Box::pin(services.tournaments.clone().unfollow(about.tournament, reply)))
            }
            (Request::SignIn(credentials), _) => self.later(reply, async move |all, client| {
                all.accounts.sign_in(&client, credentials).await
            }),
            (Request::Hello(hello), None) => {
                self.later(reply, async move |all, client| all.accounts.hello(&client, hello).await)
            }
            (Request::Hello(_), Some(_)) => {
                done(reply, Err(Problem::bad_message(say!("error.second_hello"))))
            }
            (_, None) => self.refuse(
                frame,
                reply,
                Problem::new(Code::HelloRequired, say!("error.hello_required")),
            ),

            (Request::Join(About { id }), Some(_)) => {
                self.post(&id, reply, || Ok(MatchRequest::Join))
            }
            (Request::Move(Play { id, ply, made }), Some(_)) => {
                let arrived = services.matches.clock.now().service;
                self.post(&id, reply, || Ok(MatchRequest::Move { ply, made, arrived }))
            }
            (Request::Cancel(About { id }), Some(_)) => {
                self.post(&id, reply, || Ok(MatchRequest::Cancel))
            }
            (Request::Abort(About { id }), Some(_)) => {
                self.post(&id, reply, || Ok(MatchRequest::Abort))
            }
            (Request::Decline(About { id }), Some(_)) => {
                self.post(&id, reply, || Ok(MatchRequest::Decline))
            }
            (Request::Resign(About { id }), Some(_)) => {
                self.post(&id, reply, || Ok(MatchRequest::Resign))
            }
            (Request::Forfeit(About { id }), Some(_)) => {
                self.post(&id, reply, || Ok(MatchRequest::Forfeit))
            }
            (Request::Rematch(About { id }), Some(who)) => self.post(&id, reply, || {
                services.creation.limits.check(who.id(), address).map(|()| MatchRequest::Rematch)
            }),
            (Request::DeclineRematch(About { id }), Some(_)) => {
                self.post(&id, reply, || Ok(MatchRequest::DeclineRematch))
            }
            (Request::Chat(said), Some(who)) => self.post(&said.id, reply, || {
                let line = services.chat.check(&who, &said)?;
                Ok(MatchRequest::Chat(Box::new(line)))
            }),

            (Request::Create(terms), Some(who)) => {
                Some(Box::pin(services.creation.clone().create(who, terms, reply)))
            }
            (Request::Challenge(terms), Some(who)) => {
                Some(Box::pin(services.creation.clone().challenge(who, terms, reply)))
            }
            (Request::Exhibit(terms), Some(who)) => {
                Some(Box::pin(services.creation.clone().exhibit(who, terms, reply)))
            }
            (Request::Seek(terms), Some(who)) => {
                Some(Box::pin(services.seeks.clone().seek(who, terms, reply)))
            }
            (Request::Unseek(_), Some(who)) => {
                self.later(reply, async move |all, client| all.seeks.unseek(&client, who).await)
            }
            (Request::Reside(terms), Some(who)) => {
                done(reply, services.lobby.residents.enter(&self.client, &who, terms))
            }
            (Request::MyMatches(query), Some(who)) => self.list(reply, |reply| {
                self.later(reply, async move |all, _| {
                    all.lists.own(&who, query).await.map(Message::Matches)
                })
            }),
            (Request::Inbox(query), Some(who)) => self.list(reply, |reply| {
                Some(Box::pin(services.inbox.clone().open(who.id(), query.cursor, reply)))
            }),
            (Request::Dismiss(item), Some(who)) => self.list(reply, |reply| {
                Some(Box::pin(services.inbox.clone().dismiss(who.id(), item.id, reply)))
            }),

            (Request::Host(terms), Some(who)) => {
                Some(Box::pin(services.tournaments.clone().host(who, terms, reply)))
            }
            (Request::Enter(request), Some(who)) => {
                Some(Box::pin(services.tournaments.clone().enter(who, request, reply)))
            }
            (Request::Remove(request), Some(_)) => {
                Some(Box::pin(services.tournaments.clone().remove(request, reply)))
            }
            (Request::Withdraw(about), Some(_)) => self.command(about, Command::Withdraw, reply),
            (Request::Begin(about), Some(_)) => self.command(about, Command::Begin, reply),
            (Request::End(about), Some(_)) => self.command(about, Command::End, reply),
            (Request::CallOff(about), Some(_)) => self.command(about, Command::CallOff, reply),
            (Request::MyTournaments(query), Some(who)) => self.list(reply, |reply| {
                self.later(reply, async move |all, _| {
                    all.results.own(&who, query.cursor).await.map(Message::Tournaments)
                })
            }),

            (Request::OpenClass(terms), Some(who)) => self
                .counted(reply, async move |all, client| {
                    all.classes.open(&client, who, terms).await
                }),
            (Request::Class(query), Some(who)) => self.list(reply, |reply| {
                Some(Box::pin(services.classes.clone().read(who, query, reply)))
            }),
            (Request::Marks(query), Some(who)) => self.list(reply, |reply| {
                Some(Box::pin(services.classes.clone().marks(who, query, reply)))
            }),
            (Request::UnfollowClass(_), Some(_)) => {
                services.classes.unfollow(&self.client);
                done(reply, Ok(Message::ClassUnfollowed))
            }
            (Request::MyClasses(_), Some(who)) => {
                self.counted(reply, async move |all, _| all.classes.list(who).await)
            }
            (Request::ChangeClass(to), Some(who)) => self
                .counted(reply, async move |all, client| all.classes.amend(&client, who, to).await),
            (Request::DeleteClass(about), Some(who)) => self
                .counted(reply, async move |all, client| {
                    all.classes.delete(&client, who, about.class).await
                }),
            (Request::ChangePupil(to), Some(who)) => self
                .counted(reply, async move |all, client| {
                    all.classes.amend_pupil(&client, who, to).await
                }),
            (Request::RemovePupil(about), Some(who)) => self
                .counted(reply, async move |all, client| {
                    all.classes.remove_pupil(&client, who, about).await
                }),
            (Request::Enrol(entry), Some(who)) => self.counted(reply, async move |all, client| {
                all.classes.enrol(&client, who, entry).await
            }),
            (Request::ComeBack(proof), Some(who)) => self
                .counted(reply, async move |all, client| {
                    all.classes.come_back(&client, who, proof.code).await
                }),
            (Request::Recognise(known), Some(who)) => {
                self.counted(reply, async move |all, _| all.classes.recognise(who, known).await)
            }
            (Request::Assign(terms), Some(who)) => self.counted(reply, async move |all, client| {
                all.classes.assign(&client, who, terms).await
            }),
            (Request::Assignment(about), Some(who)) => self.counted(reply, async move |all, _| {
                all.classes.assignment(who, about.assignment).await
            }),
            (Request::ChangeAssignment(to), Some(who)) => {
                self.counted(reply, async move |all, _| all.classes.amend_assignment(who, to).await)
            }
            (Request::DeleteAssignment(about), Some(who)) => self
                .counted(reply, async move |all, _| {
                    all.classes.delete_assignment(who, about.assignment).await
                }),
            (Request::ExportMarks(about), Some(who)) => {
                self.counted(reply, async move |all, _| all.classes.export(who, about).await)
            }
            (Request::Tries(query), Some(who)) => {
                self.counted(reply, async move |all, _| all.classes.tries(who, query).await)
            }
            (Request::Hint(about), Some(who)) => {
                self.counted(reply, async move |all, _| all.classes.hint(who, about.id).await)
            }
            (Request::Solve(go), Some(who)) => {
                self.counted(reply, async move |all, _| all.classes.solve(who, go).await)
            }
            (Request::Progress(_), Some(who)) => {
                self.counted(reply, async move |all, _| all.progress.read(who.id()).await)
            }
            (Request::CarryOver(kept), Some(who)) => self
                .counted(reply, async move |all, _| all.progress.carry_over(who.id(), kept).await),
            (Request::Attempt(task), Some(who)) => self.list(reply, |reply| {
                Some(Box::pin(services.classes.clone().attempt(who, task, reply)))
            }),
            (Request::Climb(terms), Some(who)) => self.list(reply, |reply| {
                Some(Box::pin(services.progress.clone().climb(who, terms, reply)))
            }),

            (Request::Report(report), Some(who)) => self
                .counted(reply, async move |all, client| {
                    all.conduct.report(client, who, report).await
                }),
            (Request::Block(about), Some(who)) => self.counted(reply, async move |all, client| {
                all.conduct.block(&client, who, about.player, true).await
            }),
            (Request::Unblock(about), Some(who)) => self
                .counted(reply, async move |all, client| {
                    all.conduct.block(&client, who, about.player, false).await
                }),
            (Request::Blocks(_), Some(who)) => {
                self.counted(reply, async move |all, _| all.conduct.blocks(who).await)
            }
            (Request::Redactions(from), Some(_)) => self
                .counted(reply, async move |all, client| {
                    all.redactions.follow(&client, from.since).await
                }),
            (Request::Players(query), Some(who)) => {
                self.counted(reply, async move |all, _| all.moderation.players(who, query).await)
            }
            (Request::Moderate(order), Some(who)) => {
                self.counted(reply, async move |all, _| all.moderation.act(who, order).await)
            }
            (Request::Actions(query), Some(who)) => self.counted(reply, async move |all, _| {
                all.moderation.actions(who, query.cursor).await
            }),
            (Request::SiteStatus(_), Some(who)) => {
                self.counted(reply, async move |all, _| all.moderation.status(who).await)
            }

            (Request::Rename(to), Some(who)) => self.later(reply, async move |all, client| {
                all.accounts.rename(&client, who, to.name).await
            }),
            (Request::Register(account), Some(who)) => self
                .later(reply, async move |all, client| {
                    all.accounts.register(&client, who, account).await
                }),
            (Request::HandOver(to), Some(who)) => {
                self.counted(reply, async move |all, _| all.accounts.hand_over(who, to.token).await)
            }
            (Request::ChangePassword(to), Some(who)) => self
                .later(reply, async move |all, client| {
                    all.accounts.change_password(&client, who, to).await
                }),
            (Request::SignOut(how), Some(who)) => self.later(reply, async move |all, client| {
                all.accounts.sign_out(&client, who, how).await
            }),
            (Request::DeleteAccount(proof), Some(who)) => {
                self.later(reply, async move |all, client| {
                    all.accounts.delete_account(&client, who, proof.password).await
                })
            }
        }
    }

    pub(super) fn refuse(&self, frame: &str, mut reply: Reply, problem: Problem) -> Option<Work> {
        reply.about = match_named(frame);
        self.services.matches.directory.refuse(reply, problem);
        None
    }

    /// Leaves a request in its match's mailbox, if it passes `check`.
    fn post(
        &self,
        id: &str,
        mut reply: Reply,
        check: impl FnOnce() -> Result<MatchRequest, Problem>,
    ) -> Option<Work> {
        let Ok(id) = id.parse() else { return done(reply, Err(Problem::no_such_match())) };
        reply.about = Some(id);
        match check() {
            Ok(request) => self.services.matches.post(id, None, reply, request),
            Err(problem) => self.services.matches.directory.refuse(reply, problem),
        }
        None
    }

    fn command(&self, about: AboutTournament, command: Command, reply: Reply) -> Option<Work> {
        Some(Box::pin(self.services.tournaments.clone().command(about.tournament, command, reply)))
    }

    /// For a request that is as much work as a list over HTTP, and is limited like one.
    fn list(&self, reply: Reply, answer: impl FnOnce(Reply) -> Option<Work>) -> Option<Work> {
        match self.limits.api_calls.check(self.client.address) {
            Ok(()) => answer(reply),
            Err(problem) => done(reply, Err(problem)),
        }
    }

    /// As [`Session::later`], limited as a list is.
    fn counted<Answering: Future<Output = Answer> + Send + 'static>(
        &self,
        reply: Reply,
        ask: impl FnOnce(Arc<Services>, Arc<Client>) -> Answering,
    ) -> Option<Work> {
        self.list(reply, |reply| self.later(reply, ask))
    }

    fn later<Answering: Future<Output = Answer> + Send + 'static>(
        &self,
        reply: Reply,
        ask: impl FnOnce(Arc<Services>, Arc<Client>) -> Answering,
    ) -> Option<Work> {
        let answer = ask(self.services.clone(), self.client.clone());
        Some(Box::pin(async move { reply.with(answer.await) }))
    }
}

fn done(reply: Reply, answer: Answer) -> Option<Work> {
    reply.with(answer);
    None
}
