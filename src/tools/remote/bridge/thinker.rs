//! One engine, shared by every match that the bridge plays. It answers one question at a time.

use std::future::pending;
use std::time::Duration;

use tokio::sync::{Mutex, Notify};

use crate::rules::Move;
use crate::tools::programs::Program;
use crate::tools::programs::engine::{Engine, Fault, Question};

pub(super) struct Thinker<'a> {
    program: &'a Program,
    /// Empty after a fault, or a question that was given up, until the next is asked.
    engine: Mutex<Option<Engine>>,
    wanted: Notify,
}

impl<'a> Thinker<'a> {
    pub fn new(program: &'a Program, starts_now: bool) -> Result<Self, Fault> {
        let engine = Mutex::new(starts_now.then(|| Engine::start(program)).transpose()?);
        Ok(Thinker { program, engine, wanted: Notify::new() })
    }

    /// If this is cancelled the engine is ended, so that its late answer is not taken for the next.
    pub async fn ask(&self, question: &Question<'_>, limit: Duration) -> Result<Move, Fault> {
        self.wanted.notify_one();
        let mut place = self.engine.lock().await;
        let mut engine = place.take().map_or_else(|| Engine::start(self.program), Ok)?;
        match engine.ask(question, limit).await {
            Ok(made) => {
                *place = Some(engine);
                Ok(made)
            }
            Err(fault) => Err(Fault { said: engine.end().await, ..fault }),
        }
    }

    /// Waits for the engine to print or to exit while nothing is asked of it. Only one match at a
    /// time may wait so.
    pub async fn misbehaves(&self) -> Fault {
        loop {
            let mut place = self.engine.lock().await;
            let unasked = async {
                match place.as_mut() {
                    Some(engine) => engine.misbehaves().await,
                    None => pending().await,
                }
            };
            tokio::select! {
                biased;
                () = self.wanted.notified() => {}
                fault = unasked => return fault,
            }
        }
    }

    pub async fn stop(self) {
        if let Some(engine) = self.engine.into_inner() {
            engine.stop().await;
        }
    }
}
