//! A player's way up: the ladder, and the puzzles, lessons and rushes that they hand in.
//! `study.rs` has the solver's endpoints, which store nothing.

mod exercises;
mod progress;
mod store;
mod study;

use std::sync::Arc;

use progress::{Achievements, LADDER, PuzzleGo, PuzzleId, day_of, rest_of_day};
pub use store::{Hooks, TrainingStore, bequeath};
pub use study::Study;
use uuid::Uuid;

use crate::catalogue::say;
use crate::rules::{Game, Kind, Move};
use crate::server::matches::{Matches, Occupant, Plan};
use crate::server::node::{Caller, Reply};
use crate::server::protocol::{
    Attainment, BestRush, CarryOver, Climb, Daily, GameProgress, Message, OwnProgress, Problem,
    PuzzleRequest, Rung, RushAnswers, Slip, Solve, Try,
};
use crate::server::time::Millis;
use crate::solver::{self, Difficulty, LessonStep, PlayedOut, RUSH_LENGTH};

/// More than any puzzle or step has moves.
const MOST_HINTS: usize = 100;

pub struct Training {
    pub store: TrainingStore,
    pub matches: Arc<Matches>,
}

/// A go that has been checked.
pub struct Checked {
    pub subject: Subject,
    pub go: Try,
}

#[derive(Clone, Copy)]
pub enum Subject {
    Puzzle { id: PuzzleId, as_daily: bool },
    Lesson(Kind),
}

impl Training {
    pub async fn read(&self, player: Uuid) -> Result<Message, Problem> {
        Ok(Message::Progress(self.own(self.store.progress(player).await?)))
    }

    pub async fn climb(&self, who: Caller, request: Climb, reply: Reply) {
        let made = async {
            let kind = request.game.dealt()?;
            let climbed = self.store.progress(who.id()).await?.game(kind).rung;
            let most = LADDER.len().min(usize::from(climbed) + 1) as u64;
            let rung = request.rung.map_or(most, |size| size.0);
            if !(1..=most).contains(&rung) {
                return Err(Problem::not_allowed(say!("error.rung", most)));
            }
            let (player, private) = (Occupant::of(&who), request.private.unwrap_or(false));
            let (bot, difficulty) = LADDER[rung as usize - 1];
            let difficulty = Difficulty::new(difficulty.into()).ok();
            let plan = Plan::Rung { player, kind, rung: rung as u8, bot, difficulty, private };
            self.matches.set(&reply.client, &who, plan, request.key.as_deref()).await
        };
        self.matches.follow(made.await, reply);
    }

    pub async fn check(&self, request: Solve) -> Result<Checked, Problem> {
        let at = self.matches.node.clock.now().wall;
        self.matches.node.workers.run(move || check(request, at)).await?
    }

    pub async fn record(&self, player: Uuid, checked: Checked) -> Result<Message, Problem> {
        let Checked { subject, go: Try { step, solved, hints, at, .. } } = checked;
        let count = move |own: &mut Achievements| match subject {
            Subject::Puzzle { .. } if solved.is_none() && hints.is_empty() => false,
            Subject::Puzzle { id, as_daily } => {
                own.score(id, PuzzleGo { solved, helped: !hints.is_empty(), as_daily }, day_of(at))
            }
            Subject::Lesson(kind) => {
                own.game_mut(kind).steps.extend(step.filter(|_| solved == Some(true)));
                false
            }
        };
        let (own, counted) = self.store.change_progress(player, count).await?;
        Ok(Message::Checked { solved, counted, progress: self.own(own) })
    }

    pub async fn rush(&self, player: Uuid, request: RushAnswers) -> Result<Message, Problem> {
        let (kind, RushAnswers { seed, answers, .. }) = (request.game.dealt()?, request);
        if answers.len() > RUSH_LENGTH {
            return Err(Problem::bad_message(say!("error.too_many_answers", most = RUSH_LENGTH)));
        }
        let mark = move || solver::rush(kind, seed).score(&answers);
        let score = self.matches.node.workers.run(mark).await?;
        let keep = move |own: &mut Achievements| {
            let game = own.game_mut(kind);
            game.rush = game.rush.max(score);
        };
        let (own, ()) = self.store.change_progress(player, keep).await?;
        Ok(Message::Rush { score, progress: self.own(own) })
    }

    pub async fn carry_over(&self, player: Uuid, kept: CarryOver) -> Result<Message, Problem> {
        // What names no puzzle or step is passed over, so that it does not cost the rest.
        let ids = |list: Option<Vec<_>>| Vec::from_iter(list.iter().flatten().flat_map(puzzle_id));
        let (scored, solved) = (ids(kept.scored), ids(kept.solved));
        let merge = move |own: &mut Achievements| {
            own.carry_over(kept.streak.unwrap_or_default(), &scored, &solved);
            for lesson in kept.lessons.into_iter().flatten() {
                let all = 1..=step_count(lesson.kind);
                let done = lesson.steps.into_iter().filter(|step| all.contains(step));
                own.game_mut(lesson.kind).steps.extend(done);
            }
        };
        Ok(Message::Progress(self.own(self.store.change_progress(player, merge).await?.0)))
    }

    fn own(&self, own: Achievements) -> Box<OwnProgress> {
        let wall = self.matches.node.clock.now().wall;
        let (attainment, seed) = (attainment(&own, wall), day_of(wall));
        let daily = Daily {
            difficulty: solver::daily_difficulty(seed),
            seed,
            ends_in_ms: rest_of_day(wall),
        };
        let best = |&kind: &Kind| BestRush { kind, best: own.game(kind).rush };
        let rushes = Kind::ALL.iter().map(best).collect();
        Box::new(OwnProgress {
            attainment,
            climbing: own.climbing,
            solved: own.solved,
            daily,
            rushes,
        })
    }
}

pub fn step_count(kind: Kind) -> u8 {
    solver::lesson(kind).steps.len() as u8
}

pub fn attainment(own: &Achievements, wall: Millis) -> Attainment {
    let game = |&kind: &Kind| {
        let game = own.game(kind);
        let steps = game.steps.into_iter().collect();
        GameProgress { kind, rung: game.rung, steps, step_count: step_count(kind) }
    };
    Attainment {
        games: Kind::ALL.iter().map(game).collect(),
        ladder: LADDER.map(|(bot, difficulty)| Rung { bot, difficulty }).into(),
        streak: own.streak,
        days: own.days(day_of(wall)),
    }
}

fn puzzle_id(
    &PuzzleRequest { kind, difficulty, seed }: &PuzzleRequest,
) -> Result<PuzzleId, Problem> {
    Difficulty::new(difficulty.into())?;
    let seed = seed.ok_or_else(|| Problem::bad_message(say!("error.solve_what")))?;
    Ok(PuzzleId { kind, difficulty, seed })
}

fn check(request: Solve, at: Millis) -> Result<Checked, Problem> {
    let (moves, mut hints) = (request.moves.unwrap_or_default(), request.hints.unwrap_or_default());
    hints.truncate(MOST_HINTS);
    let mut go = Try { at, hints, ..Try::default() };
    let subject = match (request.puzzle, request.lesson, request.step) {
        (Some(puzzle), None, None) => {
            let id = puzzle_id(&puzzle)?;
            let puzzle = solver::puzzle(id.kind, id.difficulty, id.seed)?;
            play_out(&mut go, puzzle.game, &puzzle.moves, moves)?;
            Subject::Puzzle { id, as_daily: request.daily.unwrap_or(false) }
        }
        (None, Some(kind), Some(step)) => {
            let steps = solver::lesson(kind).steps;
            let place = usize::try_from(step.0).ok().and_then(|step| step.checked_sub(1));
            match place.and_then(|place| steps.get(place)) {
                Some(LessonStep::Win { game, moves: opening }) => {
                    play_out(&mut go, *game, opening, moves)?;
                }
                Some(LessonStep::Value { value, .. }) => {
                    go.answer = request.answer.map(|size| size.0);
                    go.solved = go.answer.map(|answer| answer == *value);
                }
                Some(LessonStep::Read) => go.solved = Some(true),
                None => return Err(Problem::bad_message(say!("error.step", most = steps.len()))),
            }
            go.step = Some(step.0 as u8);
            Subject::Lesson(kind)
        }
        _ => return Err(Problem::bad_message(say!("error.solve_what"))),
    };
    Ok(Checked { subject, go })
}

fn play_out(go: &mut Try, game: Game, opening: &[Move], moves: Vec<Move>) -> Result<(), Problem> {
    go.solved = match solver::play_out(game, opening, &moves)? {
        PlayedOut::Won => Some(true),
        PlayedOut::Slipped => Some(false),
        PlayedOut::Unfinished => None,
        PlayedOut::Irregular => return Err(Problem::bad_message(say!("error.irregular_play"))),
    };
    let ply = (opening.len() + moves.len()).saturating_sub(1) as u32;
    go.slip = moves.last().filter(|_| go.solved == Some(false)).map(|&made| Slip { ply, made });
    go.moves = moves;
    Ok(())
}
