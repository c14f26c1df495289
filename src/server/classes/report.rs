//! The term's marks: the gradebook, one pupil's work, and the workbook.

use base64::prelude::{BASE64_STANDARD, Engine};

use super::marks::{in_order, sheet};
use super::store::{Assignment, ClassRefusal, Marks};
use super::{Answer, Classes, no_such_assignment, view};
use crate::catalogue::{Language, say};
use crate::server::node::{Caller, Client};
use crate::server::protocol::{
    AboutPupil, ExportGradebook, Gradebook, GradebookColumn, GradebookRow, Message, Problem, Pupil,
    PupilWork,
};
use crate::spreadsheet::{self, Cell, Sheet};

/// Marks in the sheets of one workbook, which is built in memory: a class of 40 with 100 assignments
/// of 10 tasks. Older assignments than that are in its first sheet alone.
const MOST_DETAILED: usize = 40_000;

impl Classes {
    pub async fn gradebook(&self, client: &Client, who: Caller, named: String) -> Answer {
        let class = self.taught(client, &who, &named).await?.id;
        let (pupils, assignments) = self.store.register(class).await?;
        let pupils = in_order(pupils, None);
        let book = self.tally(&pupils, assignments, |_, _| ()).await?;
        Ok(Message::Gradebook(Gradebook { class, assignments: book.columns, pupils: book.rows }))
    }

    pub async fn pupil_work(&self, client: &Client, who: Caller, request: AboutPupil) -> Answer {
        let class = self.taught(client, &who, &request.class).await?;
        let (pupils, all) = self.store.register(class.id).await?;
        let found = pupils.into_iter().find(|own| own.id == request.pupil);
        let Pupil { id: pupil, name, .. } = found.ok_or(ClassRefusal::NoSuchPupil)?;
        let mut assignments = Vec::new();
        for set in all {
            assignments
                .push(self.view_of(set, view::summary(&class, who.id(), None), Some(pupil)).await?);
        }
        Ok(Message::PupilWork(PupilWork { pupil, name, assignments }))
    }

    pub async fn workbook(&self, client: &Client, who: Caller, request: ExportGradebook) -> Answer {
        let words = Language::named(request.lang.as_deref());
        let class = self.taught(client, &who, &request.class).await?;
        let (pupils, mut assignments) = self.store.register(class.id).await?;
        assignments.retain(|own| request.assignment.is_none_or(|id| id == own.id));
        if request.assignment.is_some() && assignments.is_empty() {
            return Err(no_such_assignment());
        }
        let pupils = in_order(pupils, request.order);
        let _turn = self.exports.acquire().await;
        let (mut detailed, mut count) = (Vec::new(), 0);
        let keep = |set: Assignment, marks| {
            count += set.tasks.len() * pupils.len().max(1);
            detailed.extend((count <= MOST_DETAILED).then_some((set, marks)));
        };
        let book = self.tally(&pupils, assignments, keep).await?;
        let write = move || {
            let summary = request.assignment.is_none().then(|| book.sheet(words));
            let details =
                detailed.iter().rev().map(|(set, marks)| sheet(set, &pupils, marks, words));
            let sheets = Vec::from_iter(summary.into_iter().chain(details));
            BASE64_STANDARD.encode(spreadsheet::workbook(&sheets, 1))
        };
        Ok(Message::Workbook { data: self.node.workers.run(write).await? })
    }

    /// Reads one assignment at a time, so that no read is long. `keep` is offered each, the newest first.
    async fn tally(
        &self,
        pupils: &[Pupil],
        assignments: Vec<Assignment>,
        mut keep: impl FnMut(Assignment, Marks),
    ) -> Result<Book, Problem> {
        let row =
            |own: &Pupil| GradebookRow { id: own.id, name: own.name.clone(), solved: Vec::new() };
        let (mut columns, mut rows) = (Vec::new(), Vec::from_iter(pupils.iter().map(row)));
        for set in assignments {
            let marks = self.store.marks(&set, None).await?;
            for row in &mut rows {
                let own = set.slots.of.iter().filter_map(|&slot| marks.get(&(row.id, slot)));
                row.solved.insert(0, own.filter(|mark| mark.solved).count() as u32);
            }
            let (title, task_count) = (set.title.clone(), set.tasks.len() as u32);
            columns.insert(
                0,
                GradebookColumn { assignment: set.id, title, due_at: set.due_at, task_count },
            );
            keep(set, marks);
        }
        Ok(Book { columns, rows })
    }
}

struct Book {
    columns: Vec<GradebookColumn>,
    rows: Vec<GradebookRow>,
}

impl Book {
    /// Only pupils have rows, so that it can be sorted, and pasted into another book.
    fn sheet(&self, words: &Language) -> Sheet {
        let out_of = |title: &str, count: u32| words.say(&say!("csv.out_of", title, count));
        let all: u32 = self.columns.iter().map(|own| own.task_count).sum();
        let headings = [words.say(&say!("csv.name"))]
            .into_iter()
            .chain(self.columns.iter().map(|own| out_of(&own.title, own.task_count)))
            .chain([
                out_of(&words.say(&say!("gradebook.total")), all),
                words.say(&say!("csv.percent")),
            ]);
        let row = |own: &GradebookRow| {
            let total: u32 = own.solved.iter().sum();
            let percent = (200 * total + all).checked_div(2 * all).map_or(Cell::Blank, Cell::from);
            let counts = own.solved.iter().chain([&total]).map(|&count| count.into());
            [own.name.clone().into()].into_iter().chain(counts).chain([percent]).collect()
        };
        let rows =
            [headings.map(Cell::from).collect()].into_iter().chain(self.rows.iter().map(row));
        Sheet { name: words.say(&say!("gradebook.title")), rows: rows.collect() }
    }
}
