//! An engine as a league sees it: a function from positions to moves. Each new position is put to a
//! new process, and the answer is kept. So nothing depends on whom it has met before, or when.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;
use std::time::Duration;

use tokio::sync::OnceCell;

use super::{Engine, Fault, Question, QuestionClock};
use crate::rules::{Game, Move, Position};
use crate::server::protocol::TimeControl;
use crate::tools::programs::Program;

type Answer = Result<Move, Fault>;

pub struct Memory {
    pub program: Program,
    limit: Duration,
    clock: TimeControl,
    answers: RefCell<HashMap<String, Rc<OnceCell<Answer>>>>,
}

impl Memory {
    pub fn new(program: Program, limit: Duration, clock: TimeControl) -> Memory {
        Memory { program, limit, clock, answers: RefCell::default() }
    }

    /// The engine is always shown full clocks.
    pub async fn ask(&self, game: Game, position: &Position) -> Answer {
        let clock = QuestionClock {
            remaining_ms: [self.clock.initial_ms; 2],
            running: Some(position.mover()),
            increment_ms: self.clock.increment_ms.unsigned_abs(),
        };
        let question = Question::new(game, position, Some(clock));
        let kept = self.answers.borrow_mut().entry(question.line()).or_default().clone();
        let asking = async || {
            let mut engine = Engine::start(&self.program)?;
            let answer = engine.ask(&question, self.limit).await;
            let said = engine.end().await;
            answer.map_err(|fault| Fault { said, ..fault })
        };
        kept.get_or_init(asking).await.clone()
    }
}
