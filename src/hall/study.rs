//! The solver's services. Each answer is worked out and serialised off the threads that run
//! matches.

use serde::Serialize;

use super::Hall;
use super::pool::Pool;
use crate::protocol::{AnalyseRequest, Deal, Problem, PuzzleQuery};
use crate::rules::Kind;
use crate::solver;

const DAY_MS: i64 = 24 * 3_600_000;

pub struct Study(Pool);

impl Default for Study {
    fn default() -> Self {
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        Self(Pool::new("solver_queue", cores.div_ceil(2)))
    }
}

pub fn kind_named(name: &str) -> Result<Kind, Problem> {
    Ok(name.parse()?)
}

/// Each returns JSON.
impl Hall {
    pub async fn analyse(&self, request: AnalyseRequest) -> Result<String, Problem> {
        let (game, moves) = (request.game.chosen()?, request.moves.unwrap_or_default());
        self.solve(move || solver::analyse(game, &moves).map_err(Problem::from)).await
    }

    pub async fn deal(&self, kind: &str) -> Result<String, Problem> {
        let kind = kind_named(kind)?;
        self.solve(move || Ok(Deal { game: solver::deal(kind, &mut rand::rng()) })).await
    }

    pub async fn puzzle(&self, kind: &str, query: PuzzleQuery) -> Result<String, Problem> {
        let (kind, seed) = (kind_named(kind)?, query.seed.unwrap_or_else(rand::random));
        self.solve(move || solver::puzzle(kind, query.difficulty, seed).map_err(Problem::from))
            .await
    }

    /// The day changes at midnight UTC.
    pub async fn daily_puzzle(&self, kind: &str) -> Result<String, Problem> {
        let (kind, day) = (kind_named(kind)?, self.clock.now().wall / DAY_MS);
        self.solve(move || Ok(solver::daily_puzzle(kind, day as u32))).await
    }

    pub async fn chart(&self, kind: &str) -> Result<String, Problem> {
        let kind = kind_named(kind)?;
        self.solve(move || Ok(solver::chart(kind))).await
    }

    async fn solve<T: Serialize>(
        &self,
        work: impl FnOnce() -> Result<T, Problem> + Send + 'static,
    ) -> Result<String, Problem> {
        let json = |answer| serde_json::to_string(&answer).expect("answers have only string keys");
        self.aside(move || work().map(json)).await?
    }
}

impl Hall {
    /// Does work that would hold up matches if it were done on their threads.
    pub async fn aside<T: Send + 'static>(
        &self,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> Result<T, Problem> {
        self.study.0.run(work).await
    }
}
