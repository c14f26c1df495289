//! An assignment's marks, as a grid and as a spreadsheet.

use std::collections::HashMap;
use std::sync::Arc;

use uuid::Uuid;

use super::followers::Subject;
use super::{Answer, Classes, Found};
use crate::catalogue::{Language, say};
use crate::node::{Caller, Reply};
use crate::protocol::{ExportMarks, MarksView, Message, Problem, Pupil, PupilMarks, ReadMarks};
use crate::referee::marks::Mark;
use crate::spreadsheet;
use crate::store::{Assignment, Roll};

impl Classes {
    pub async fn marks(self: Arc<Self>, who: Caller, request: ReadMarks, reply: Reply) {
        let client = reply.client.clone();
        match self.read_marks(&who, &request.assignment).await {
            Ok((Found { class, assignment, .. }, grid)) => {
                let text = Message::Marks(grid).encode();
                reply.send(Ok(text.clone()));
                if request.follow == Some(true) {
                    self.followers.add(&client, Subject::Marks(assignment.id), &class, &text);
                }
            }
            Err(problem) => reply.send(Err(problem)),
        }
    }

    pub async fn export(&self, who: Caller, request: ExportMarks) -> Answer {
        let words = Language::named(request.lang.as_deref());
        let (Found { assignment, .. }, grid) = self.read_marks(&who, &request.assignment).await?;
        let mut headings = vec![say!("csv.name"), say!("csv.solved")];
        for number in 1..=assignment.tasks.len() {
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
        let rows = [headings].into_iter().chain(grid.pupils.into_iter().map(row));
        Ok(Message::Spreadsheet { text: spreadsheet::file(rows) })
    }

    async fn read_marks(&self, who: &Caller, named: &str) -> Result<(Found, MarksView), Problem> {
        let found = self.find(who, named).await?;
        found.require_teacher(who)?;
        let grid = self.grid(&self.roll(found.class.id).await?, &found.assignment).await?;
        Ok((found, grid))
    }

    pub(super) async fn grid(&self, roll: &Roll, set: &Assignment) -> Result<MarksView, Problem> {
        let mut all = self.store.marks(roll.class.id, set.id, None).await?;
        let row =
            |Pupil { id, name, .. }| PupilMarks { id, name, tasks: by_task(set, id, &mut all) };
        Ok(MarksView { assignment: set.id, pupils: roll.pupils.iter().cloned().map(row).collect() })
    }
}

pub fn by_task(set: &Assignment, pupil: Uuid, all: &mut HashMap<(Uuid, u8), Mark>) -> Vec<Mark> {
    let mark = |task| all.remove(&(pupil, task)).unwrap_or_default().due_by(set.due_at);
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
