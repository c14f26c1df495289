//! The solver's endpoints. Each answer is worked out and serialised off the threads that run
//! matches, and returned as JSON.

use std::sync::Arc;

use serde::Serialize;

use super::progress::day_of;
use crate::rules::Kind;
use crate::server::node::{ServiceClock, Workers};
use crate::server::protocol::{AnalyseRequest, Deal, DealQuery, Problem, PuzzleQuery, RushQuery};
use crate::solver::{self, Difficulty, Scenario};

pub(super) type Answer = Result<String, Problem>;

pub struct Study {
    pub workers: Workers,
    pub clock: Arc<ServiceClock>,
}

impl Study {
    pub async fn analyse(&self, request: AnalyseRequest) -> Answer {
        let (game, moves) = (request.game.chosen()?, request.moves.unwrap_or_default());
        self.solve(move || Ok(solver::analyse(game, &moves)?)).await
    }

    pub async fn deal(&self, kind: Kind, query: DealQuery) -> Answer {
        let difficulty = query.difficulty.map(Difficulty::new).transpose()?;
        self.solve(move || {
            let Scenario { game, moves, .. } = solver::deal_at(kind, difficulty, &mut rand::rng());
            Ok(Deal { game, moves: difficulty.map(|_| moves) })
        })
        .await
    }

    pub async fn puzzle(&self, kind: Kind, query: PuzzleQuery) -> Answer {
        let seed = query.seed.unwrap_or_else(rand::random);
        self.solve(move || Ok(solver::puzzle(kind, query.difficulty, seed)?)).await
    }

    pub async fn daily_puzzle(&self, kind: Kind) -> Answer {
        let day = day_of(self.clock.now().wall);
        self.solve(move || Ok(solver::daily_puzzle(kind, day))).await
    }

    pub async fn rush(&self, kind: Kind, query: RushQuery) -> Answer {
        let seed = query.seed.unwrap_or_else(rand::random);
        self.solve(move || Ok(solver::rush(kind, seed))).await
    }

    pub async fn lesson(&self, kind: Kind) -> Answer {
        self.solve(move || Ok(solver::lesson(kind))).await
    }

    pub async fn chart(&self, kind: Kind) -> Answer {
        self.solve(move || Ok(solver::chart(kind))).await
    }

    pub(super) async fn solve<T: Serialize>(
        &self,
        work: impl FnOnce() -> Result<T, Problem> + Send + 'static,
    ) -> Answer {
        let json = |answer| serde_json::to_string(&answer).expect("answers have only string keys");
        self.workers.run(move || work().map(json)).await?
    }
}
