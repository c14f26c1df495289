//! Giving an engine won positions, until it throws a win away.

use std::convert::Infallible;
use std::time::Duration;

use super::Program;
use super::engine::{Engine, Fault, Question};
use crate::rules::{Move, Position};
use crate::solver::scenarios::Group;
use crate::solver::{Analysis, Scenario, analyse, winner};

/// How an engine did.
pub struct Marks {
    pub wins_kept: u64,
    pub grade: Grade,
}

pub enum Grade {
    Passed,
    Wrong(Box<Mistake>),
    Faulty(Fault),
}

/// A win that was thrown away.
pub struct Mistake {
    pub scenario: Scenario,
    /// The line that the engine was sent.
    pub input: String,
    pub made: Move,
    /// Of the position before the move.
    pub analysis: Analysis,
    /// What is wrong with the move.
    pub reason: String,
}

/// Asks for a move in each scenario that is won. If `stop` comes first, its value is the error.
/// Either way the engine has gone by the end.
pub async fn examine<Stop>(
    program: &Program,
    scenarios: impl Iterator<Item = Scenario>,
    limit: Duration,
    stop: impl Future<Output = Stop>,
) -> Result<Marks, Stop> {
    let mut wins_kept = 0;
    let mut engine = match Engine::start(program) {
        Ok(engine) => engine,
        Err(fault) => return Ok(Marks { wins_kept, grade: Grade::Faulty(fault) }),
    };
    let asking = async {
        for scenario in scenarios.filter(Scenario::is_won) {
            let question = Question::new(scenario.game, &scenario.position, None);
            let made = engine.ask(&question, limit).await?;
            if throws_a_win(&scenario.position, made) {
                engine.check_in_step().await?;
                return Ok(Grade::Wrong(Mistake::new(scenario, made).into()));
            }
            wins_kept += 1;
        }
        Ok(Grade::Passed)
    };
    let graded = tokio::select! {
        grade = asking => Ok(grade.unwrap_or_else(Grade::Faulty)),
        stopped = stop => Err(stopped),
    };
    let graded = match graded {
        Ok(Grade::Faulty(fault)) if program.limits.is_some() => {
            Ok(Grade::Faulty(Fault { said: engine.end().await, ..fault }))
        }
        other => {
            engine.stop().await;
            other
        }
    };
    graded.map(|grade| Marks { wins_kept, grade })
}

/// How an engine did in each group of a league's exam.
pub struct Transcript(pub Vec<(&'static str, Option<Grade>)>);

impl Transcript {
    /// An engine that cannot answer at all is not kept for the other groups.
    pub async fn sit(program: &Program, groups: &[Group], limit: Duration) -> anyhow::Result<Self> {
        let (mut grades, mut is_broken) = (Vec::new(), false);
        for (name, scenarios) in groups {
            let mut grade = None;
            if !is_broken {
                let never = std::future::pending::<Infallible>();
                let Ok(marks) = examine(program, scenarios.iter().cloned(), limit, never).await;
                grade = Some(match marks.grade {
                    Grade::Faulty(fault) => {
                        is_broken = grades.is_empty() && marks.wins_kept == 0;
                        Grade::Faulty(fault.or_stop()?)
                    }
                    other => other,
                });
            }
            grades.push((*name, grade));
        }
        Ok(Transcript(grades))
    }

    pub fn passes(&self) -> impl Iterator<Item = (&'static str, bool)> + Clone {
        self.0.iter().map(|(name, grade)| (*name, matches!(grade, Some(Grade::Passed))))
    }

    pub fn score(&self) -> u8 {
        score(self.passes().map(|own| own.1))
    }

    /// The first, with its group.
    pub fn mistake(&self) -> Option<(&'static str, &Mistake)> {
        self.0.iter().find_map(|(name, grade)| match grade {
            Some(Grade::Wrong(mistake)) => Some((*name, &**mistake)),
            _ => None,
        })
    }

    pub fn fault(&self) -> Option<&Fault> {
        self.0.iter().find_map(|(_, grade)| match grade {
            Some(Grade::Faulty(fault)) => Some(fault),
            _ => None,
        })
    }
}

/// From 0 to 100. Groups count alike, and each only if all of it has passed.
pub fn score(passes: impl Iterator<Item = bool> + Clone) -> u8 {
    (100 * passes.clone().filter(|&own| own).count() / passes.count().max(1)) as u8
}

/// Of a legal move.
pub fn throws_a_win(position: &Position, made: Move) -> bool {
    let mut after = position.clone();
    after.play(made).expect("an engine's move has been checked");
    winner(position) == position.mover() && winner(&after) != position.mover()
}

impl Mistake {
    pub fn new(scenario: Scenario, made: Move) -> Mistake {
        let Scenario { game, moves, position } = &scenario;
        let input = Question::new(*game, position, None).line();
        let study = |moves: &[Move]| analyse(*game, moves).expect("the moves have been checked");
        let reviewed = study(&[&moves[..], &[made]].concat()).review.pop();
        let reason = reviewed.expect("each move is reviewed").reason;
        Mistake { analysis: study(moves), scenario, input, made, reason }
    }
}
