//! Playing every leg before the server is told of any. The engines then have their answers ready, so
//! no clock of the server's runs while one waits for a processor.

use std::rc::Rc;

use futures_util::{StreamExt, TryStreamExt, stream};

use super::entrants::Entrant;
use crate::solver::Scenario;
use crate::tools::cli::progress;
use crate::tools::cli::runtime::cores;
use crate::tools::programs::engine::Memory;

/// An error is a fault of this machine.
pub(super) async fn rehearse(entrants: &[Entrant], starts: &[Scenario]) -> anyhow::Result<()> {
    let all = Vec::from_iter(entrants.iter().filter_map(|own| Some(&own.sitter.as_ref()?.memory)));
    let mut pairs: Vec<[&Rc<Memory>; 2]> = Vec::new();
    // By distance, so that legs which are played side by side are seldom waiting for one engine.
    for gap in 1..all.len() {
        pairs.extend((0..all.len()).map(|own| [all[own], all[(own + gap) % all.len()]]));
    }
    let bar = progress::bar("Playing {wide_bar} {pos} of {len} legs in {elapsed}");
    bar.set_length((pairs.len() * starts.len()) as u64);
    let legs = starts.iter().flat_map(|start| pairs.iter().map(move |pair| leg(start, pair)));
    stream::iter(legs).buffer_unordered(cores()).inspect(|_| bar.inc(1)).try_collect().await
}

async fn leg(start: &Scenario, seats: &[&Rc<Memory>; 2]) -> anyhow::Result<()> {
    let mut position = start.position.clone();
    while let Some(seat) = position.turn() {
        match seats[seat.index()].ask(start.game, &position).await {
            Ok(made) => position.play(made).expect("an engine's move has been checked"),
            Err(fault) => return fault.or_stop().map(drop),
        };
    }
    Ok(())
}
