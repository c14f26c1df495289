//! Asking the class: one position, a vote, and then the answer. Its feed goes with the class's.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use uuid::Uuid;

use super::assignments::opened;
use super::store::{Asking, Ballot, ClassChange, ClassRefusal, Question};
use super::{ClassStore, Classes};
use crate::rules::{Move, Position};
use crate::server::matches::check_key;
use crate::server::node::{Caller, Client, Edition, Following, Reply, Source, View};
use crate::server::protocol::QuestionStage::{self, Counted, Revealed, Voting};
use crate::server::protocol::{
    AnswerQuestion, AskClass, Message, Problem, QuestionView, Text, Vote,
};
use crate::solver;

/// The class whose question has changed, which is then the answer.
type Changing = Result<Uuid, Problem>;

impl Classes {
    pub async fn ask(&self, client: &Client, who: Caller, request: AskClass) -> Changing {
        let AskClass { class, game, moves, key } = request;
        check_key(key.as_deref())?;
        let class = self.taught(client, &who, &class).await?.id;
        let (game, moves, now) = (game.chosen()?, moves.unwrap_or_default(), self.node.clock.now());
        let prepare = move || {
            let winning_moves = solver::winning_moves(&opened(game, moves.clone(), now)?);
            let (answers, earlier) = Default::default();
            Ok::<_, Problem>(Ballot {
                game,
                moves,
                winning_moves,
                stage: Voting,
                round: 1,
                answers,
                earlier,
            })
        };
        let new = self.node.workers.run(prepare).await??;
        self.change(class, &who, ClassChange::Ask { new, key }).await
    }

    pub async fn answer(&self, who: Caller, request: AnswerQuestion) -> Changing {
        let vote = move |ballot: &mut Ballot, _, pupil: Option<Uuid>| {
            let pupil = pupil.ok_or(ClassRefusal::NotPupil)?;
            ballot.position().check(request.made).map_err(ClassRefusal::Illegal)?;
            // An answer that is sent again after a lost link has been counted.
            if ballot.stage != Voting && ballot.answers.get(&pupil) != Some(&request.made) {
                return Err(ClassRefusal::VotingOver);
            }
            ballot.answers.insert(pupil, request.made);
            Ok(())
        };
        Ok(self.store.change_question(id_of(&request.question)?, who.id(), vote).await??)
    }

    pub async fn advance(&self, who: Caller, named: String, to: QuestionStage) -> Changing {
        let advance = move |ballot: &mut Ballot, is_teacher: bool, _| {
            is_teacher.then_some(()).ok_or(ClassRefusal::NotTeacher)?;
            ballot.stage = ballot.stage.max(to);
            Ok(())
        };
        Ok(self.store.change_question(id_of(&named)?, who.id(), advance).await??)
    }

    pub async fn end_question(&self, client: &Client, who: Caller, named: String) -> Changing {
        self.change(self.resolve(client, &named).await?, &who, ClassChange::EndQuestion).await
    }

    pub async fn show_question(&self, class: Uuid, reply: Reply) {
        self.questions.ask(class, reply, Following::AsBefore, Some(true)).await;
    }

    /// It begins by knowing of no question, so one that is open comes as news, and otherwise nothing.
    pub(super) async fn follow_question(&self, class: Uuid, client: Arc<Client>) {
        self.questions.ask(class, Reply::silent(client), Following::Whole, Some(false)).await;
        self.questions.revise(class, |_, is_told| *is_told = true);
    }
}

fn id_of(named: &str) -> Result<Uuid, ClassRefusal> {
    named.parse().map_err(|_| ClassRefusal::NoSuchQuestion)
}

impl Ballot {
    fn position(&self) -> Position {
        let mut position = self.game.start();
        self.moves.iter().for_each(|&made| _ = position.play(made));
        position
    }

    fn votes<'a>(&self, answers: impl IntoIterator<Item = &'a Move>) -> Vec<Vote> {
        let mut votes = BTreeMap::new();
        for &made in answers {
            let wins = self.winning_moves.contains(&made);
            votes.entry(made.number()).or_insert(Vote { made, count: 0, wins }).count += 1;
        }
        let mut votes = Vec::from_iter(votes.into_values());
        votes.sort_by_key(|own| Reverse(own.count));
        votes
    }
}

pub struct Questions(pub ClassStore);

#[derive(PartialEq)]
pub struct Reader {
    is_teacher: bool,
    answer: Option<Move>,
}

impl Source for Questions {
    type View = Asking;

    async fn read(&self, class: Uuid, _: Option<Arc<Asking>>) -> Result<Arc<Asking>, Problem> {
        Ok(self.0.asking(class).await?.ok_or(ClassRefusal::NoSuchClass)?.into())
    }

    fn may_be_behind(&self) -> bool {
        true
    }
}

impl View for Asking {
    /// Whether the follower is told of a question yet.
    type Options = bool;
    type Cut = Option<Reader>;

    const NAME: &'static str = "question";
    const PACE: Duration = Duration::from_millis(100);

    fn cut(&self, client: &Client, &is_told: &bool, _: bool) -> Result<Self::Cut, Problem> {
        let (Self { class, members, question }, player) =
            (self, client.player_id().unwrap_or_default());
        let (is_teacher, pupil) = (player == class.teacher, members.get(&player));
        if !is_teacher && pupil.is_none() {
            return Err(ClassRefusal::NoSuchClass.into());
        }
        let answer = || question.as_ref()?.ballot.answers.get(pupil?).copied();
        Ok(is_told.then(|| Reader { is_teacher, answer: answer() }))
    }

    fn whole(&self, cut: &Self::Cut) -> Message {
        let (Some(Question { id, ballot }), &Some(Reader { is_teacher, answer })) =
            (&self.question, cut)
        else {
            return Message::NoQuestion { class: self.class.id };
        };
        let has_votes = ballot.stage >= if is_teacher { Counted } else { Revealed };
        Message::Question(Box::new(QuestionView {
            question: *id,
            class: self.class.id,
            game: ballot.game,
            moves: ballot.moves.clone(),
            position: ballot.position(),
            stage: ballot.stage,
            round: ballot.round,
            answered: is_teacher.then_some(ballot.answers.len() as u32),
            answer,
            votes: has_votes.then(|| ballot.votes(ballot.answers.values())),
            earlier: ballot.votes(ballot.earlier.iter().filter(|_| has_votes)),
            winning_moves: ballot
                .winning_moves
                .iter()
                .copied()
                .filter(|_| ballot.stage == Revealed)
                .collect(),
        }))
    }

    /// It is only ever sent whole.
    fn changes(_: Uuid, old: &Edition<Self::Cut>, new: &Edition<Self::Cut>) -> Option<Text> {
        (old.text != new.text).then(|| new.text.clone())
    }
}
