//! Where a class first slipped in each task of an assignment.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

use super::{Answer, Classes};
use crate::rules::{Game, Move};
use crate::server::node::Caller;
use crate::server::protocol::{CommonSlip, Message, MistakesView, Task, Try};
use crate::solver::{self, LessonStep};

const MOST_LISTED: usize = 20;

impl Classes {
    pub async fn mistakes(&self, who: Caller, named: String) -> Answer {
        let found = self.find(&who, &named).await?;
        found.require_teacher(&who)?;
        let set = found.assignment;
        let mut slips = vec![Vec::new(); set.tasks.len()];
        for (slot, work) in self.store.faulty_work(&set).await? {
            let Some(task) = set.slots.task_in(slot) else { continue };
            let mut own = Vec::from_iter(work.first_slips(&set.tasks[task]).cloned());
            // Format 2 left a try's moves in its match alone.
            if let Some(Try { id: Some(id), slip: Some(slip), moves, .. }) = own.first_mut()
                && moves.is_empty()
                && let Some(record) = self.matches.store.load(*id).await?
            {
                let played = record.state.moves.into_iter().take(slip.ply as usize + 1);
                moves.extend(played.skip(record.state.setup.opening.len()));
            }
            slips[task].push(own);
        }
        let (assignment, tasks) = (set.id, set.tasks);
        let count =
            move || tasks.iter().zip(slips).map(|(task, own)| commonest(task, own)).collect();
        Ok(Message::Mistakes(MistakesView {
            assignment,
            tasks: self.node.workers.run(count).await?,
        }))
    }
}

/// `slips` are by pupil.
fn commonest(task: &Task, slips: Vec<Vec<Try>>) -> Vec<CommonSlip> {
    let lesson = match task {
        Task::Lesson { lesson, .. } => solver::lesson(*lesson).steps,
        _ => Vec::new(),
    };
    let start = |step: Option<u8>| match lesson.get(usize::from(step?).checked_sub(1)?)? {
        LessonStep::Win { game, moves } => Some((*game, &moves[..])),
        _ => None,
    };
    let mut by_line = HashMap::<_, Vec<usize>>::new();
    for (pupil, tries) in slips.into_iter().enumerate() {
        tries
            .into_iter()
            .for_each(|own| by_line.entry((own.step, own.moves)).or_default().push(pupil));
    }
    let (mut found, mut by_kind) = (Vec::new(), HashMap::<_, HashSet<usize>>::new());
    for ((step, played), pupils) in by_line {
        let Some((game, opening)) = task.line().or(start(step)) else { continue };
        let Some(slip) = describe(game, [opening, &played].concat()) else { continue };
        found.push(CommonSlip { step, pupils: pupils.len() as u32, ..slip.clone() });
        by_kind.entry((step, slip.mistake)).or_default().extend(pupils);
    }
    found.sort_by_cached_key(|own| {
        let line = Vec::from_iter(own.moves.iter().chain([&own.made]).map(|made| made.number()));
        (Reverse(own.pupils), own.step, line.len(), line)
    });
    let (mut listed, mut kinds) = (0, HashSet::new());
    found.retain_mut(|own| {
        let kind = (own.step, own.mistake);
        (own.alike, listed) = (by_kind[&kind].len() as u32, listed + 1);
        kinds.insert(kind) || listed <= MOST_LISTED
    });
    // The move that a review would show, which takes longer to find.
    for own in &mut found {
        let hints = solver::analyse(own.game, &own.moves).ok().and_then(|all| all.hints);
        own.best = hints.map_or(own.best, |hints| hints.play);
    }
    found
}

/// The line's last move, with nobody counted yet.
fn describe(game: Game, mut moves: Vec<Move>) -> Option<CommonSlip> {
    let (made, mut position) = (moves.pop()?, game.start());
    moves.iter().try_for_each(|&own| position.play(own)).ok()?;
    let mistake = solver::mistake(&position, made)?;
    let best = *solver::winning_moves(&position).first()?;
    Some(CommonSlip { game, moves, made, pupils: 0, mistake, alike: 0, best, step: None })
}
