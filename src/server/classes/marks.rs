//! An assignment's marks, as a grid and as a spreadsheet.

use std::collections::HashMap;

use uuid::Uuid;

use super::store::{Assignment, Grid};
use super::{Answer, Classes, no_such_assignment};
use crate::catalogue::{Language, say};
use crate::server::node::Caller;
use crate::server::protocol::{ExportMarks, Mark, Message, Pupil, PupilMarks};
use crate::spreadsheet;

impl Classes {
    pub async fn export(&self, who: Caller, request: ExportMarks) -> Answer {
        let words = Language::named(request.lang.as_deref());
        let found = self.find(&who, &request.assignment).await?;
        found.require_teacher(&who)?;
        let grid = self.store.grid(found.assignment.id).await?.ok_or_else(no_such_assignment)?;
        Ok(Message::Spreadsheet {
            text: self.node.workers.run(move || grid.spreadsheet(words)).await?,
        })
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

    fn spreadsheet(&self, words: &Language) -> String {
        let mut headings = vec![say!("csv.name"), say!("csv.solved")];
        for number in 1..=self.assignment.tasks.len() {
            headings.extend([
                say!("csv.task_result", number),
                say!("csv.task_tries", number),
                say!("csv.task_hints", number),
                say!("csv.task_late", number),
                say!("csv.task_slip", number),
            ]);
        }
        let row = |pupil: PupilMarks| {
            let solved = pupil.tasks.iter().filter(|mark| mark.solved).count();
            let cells = pupil.tasks.iter().flat_map(|mark| cells(mark, words));
            [spreadsheet::text(&pupil.name), solved.to_string()].into_iter().chain(cells).collect()
        };
        let headings = Vec::from_iter(headings.iter().map(|own| words.say(own)));
        let rows = [headings].into_iter().chain(self.rows().map(row));
        spreadsheet::file(rows)
    }
}

pub fn by_task(set: &Assignment, pupil: Uuid, all: &HashMap<(Uuid, u8), Mark>) -> Vec<Mark> {
    let mark = |task| all.get(&(pupil, task)).cloned().unwrap_or_default().due_by(set.due_at);
    (0..set.tasks.len() as u8).map(mark).collect()
}

fn cells(mark: &Mark, words: &Language) -> [String; 5] {
    let result = match mark.solved_on {
        Some(1) => say!("csv.first_try"),
        Some(number) => say!("csv.later_try", number),
        None if mark.tries > 0 => say!("csv.unsolved"),
        None => say!("csv.untried"),
    };
    let steps = Vec::from_iter(mark.missed_steps.iter().map(|&step| u64::from(step)));
    let slip = match mark.slip {
        Some(slip) => Some(say!("csv.move", number = slip.ply + 1)),
        None => (!steps.is_empty()).then(|| say!("csv.steps", count = steps.len(), steps)),
    };
    let [late, slip] = [mark.late.then(|| say!("csv.late")), slip]
        .map(|said| said.map(|own| words.say(&own)).unwrap_or_default());
    [words.say(&result), mark.tries.to_string(), mark.hints.to_string(), late, slip]
}
