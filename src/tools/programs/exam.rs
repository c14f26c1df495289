//! Giving an engine won positions, until it throws a win away.

use std::time::Duration;

use super::Program;
use super::engine::{Engine, Fault, Question};
use crate::rules::{Move, Position};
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
    engine.stop().await;
    graded.map(|grade| Marks { wins_kept, grade })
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
