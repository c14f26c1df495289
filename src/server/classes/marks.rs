//! An assignment's marks, as a grid and as a sheet.

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;
use uuid::Uuid;

use super::store::{Assignment, Grid, Marks};
use super::{Answer, Classes, no_such_assignment};
use crate::catalogue::{Language, say};
use crate::rules::Kind;
use crate::server::node::Caller;
use crate::server::protocol::{ExportMarks, Mark, Message, Pupil, PupilMarks, Task};
use crate::spreadsheet::{Cell, Sheet};

impl Classes {
    pub async fn export(&self, who: Caller, request: ExportMarks) -> Answer {
        let words = Language::named(request.lang.as_deref());
        let found = self.find(&who, &request.assignment).await?;
        found.require_teacher(&who)?;
        let grid = self.store.grid(found.assignment.id).await?.ok_or_else(no_such_assignment)?;
        let write = move || {
            let pupils = in_order(grid.pupils, request.order);
            sheet(&grid.assignment, &pupils, &grid.marks, words).csv()
        };
        Ok(Message::Spreadsheet { text: self.node.workers.run(write).await? })
    }
}

impl Grid {
    pub fn rows(&self) -> impl Iterator<Item = PupilMarks> {
        self.pupils.iter().map(|Pupil { id, name, .. }| PupilMarks {
            id: *id,
            name: name.clone(),
            tasks: by_task(&self.assignment, *id, &self.marks),
        })
    }
}

pub fn by_task(set: &Assignment, pupil: Uuid, all: &Marks) -> Vec<Mark> {
    let mark = |&slot| all.get(&(pupil, slot)).cloned().unwrap_or_default().due_by(set.due_at);
    set.slots.of.iter().map(mark).collect()
}

/// A browser knows each language's alphabet, so the page gives the `order` that it shows.
pub fn in_order(mut pupils: Vec<Pupil>, order: Option<Vec<Uuid>>) -> Vec<Pupil> {
    pupils.sort_by_cached_key(|Pupil { id, name, .. }| {
        let place = order.iter().flatten().position(|own| own == id).unwrap_or(usize::MAX);
        let plain = String::from_iter(name.to_lowercase().nfd().filter(|&c| !is_combining_mark(c)));
        (place, plain, name.clone())
    });
    pupils
}

pub fn sheet(set: &Assignment, pupils: &[Pupil], marks: &Marks, words: &Language) -> Sheet {
    let mut headings = vec![say!("csv.name"), say!("csv.solved")];
    for (task, number) in set.tasks.iter().zip(1_u32..) {
        headings.extend([
            say!("csv.task_result", number, name = task_name(task, words)),
            say!("csv.task_tries", number),
            say!("csv.task_hints", number),
            say!("csv.task_late", number),
            say!("csv.task_slip", number),
        ]);
    }
    let row = |pupil: &Pupil| {
        let own = by_task(set, pupil.id, marks);
        let solved = own.iter().filter(|mark| mark.solved).count() as u32;
        let cells = own.iter().zip(&set.tasks).flat_map(|(mark, task)| cells(mark, task, words));
        [pupil.name.clone().into(), solved.into()].into_iter().chain(cells).collect()
    };
    let headings = Vec::from_iter(headings.iter().map(|own| words.say(own).into()));
    Sheet {
        name: set.title.clone(),
        rows: [headings].into_iter().chain(pupils.iter().map(row)).collect(),
    }
}

fn task_name(task: &Task, words: &Language) -> String {
    let name = |kind: Kind| words.entry(&format!("{}.name", kind.name()));
    words.say(&match task {
        Task::Position { game, .. } => {
            say!("csv.position", game = name(game.kind()), sizes = Vec::from(game.numbers()))
        }
        Task::Puzzle { game, difficulty, .. } => {
            say!("csv.puzzle", game = name(game.kind()), difficulty = u32::from(*difficulty))
        }
        Task::Lesson { lesson, .. } => say!("task.lesson", game = name(*lesson)),
    })
}

fn cells(mark: &Mark, task: &Task, words: &Language) -> [Cell; 5] {
    let result = match mark.solved_on {
        Some(1) => say!("csv.first_try"),
        Some(number) => say!("csv.later_try", number),
        None if !mark.steps.is_empty() => {
            say!("mark.steps", done = mark.steps.len(), steps = task.steps().len())
        }
        None if mark.tries > 0 => say!("csv.unsolved"),
        None => say!("csv.untried"),
    };
    let steps = Vec::from_iter(mark.missed_steps.iter().map(|&step| u64::from(step)));
    let slip = match mark.slip {
        Some(slip) => Some(say!("csv.move", number = slip.ply + 1)),
        None => (!steps.is_empty()).then(|| say!("csv.steps", count = steps.len(), steps)),
    };
    let [late, slip] = [mark.late.then(|| say!("csv.late")), slip]
        .map(|said| said.map_or(Cell::Blank, |own| words.say(&own).into()));
    [words.say(&result).into(), mark.tries.into(), mark.hints.into(), late, slip]
}
