//! The marks, for a person, a script or a spreadsheet.

use indicatif::HumanCount;
use serde_json::{Map, Value, json};

use crate::solver::cases::GROUPS;
use crate::spreadsheet::Cell;
use crate::text::printable;
use crate::tools::cli::results::{gist, paragraph, table};
use crate::tools::cli::workshop::{conditions, conditions_json};
use crate::tools::programs::judging::{Evidence, Judgement, Marked, Paper, Verdict};

/// Of what a program printed. A spreadsheet's cell holds 32,767 characters.
const KEPT_CHARACTERS: usize = 30_000;
/// What each group is worth.
pub(super) const SHARE: u32 = 100 / GROUPS.len() as u32;

pub(super) fn text(paper: &Paper, up_to: u64, marks: &[Marked]) -> String {
    let failed = marks.iter().filter(|own| own.judged.verdict != Verdict::Accepted);
    let details: String = failed.clone().map(details).collect();
    let groups = GROUPS.map(|own| own[..1].to_uppercase() + &own[1..]);
    let heads =
        [&["Student"][..], &groups.each_ref().map(String::as_str), &["Score", "Verdict"]].concat();
    let rows = marks.iter().map(|Marked { hand_in, judged, .. }| {
        let figures = points(judged).chain([judged.score().into()]).map(|own| own.to_string());
        [hand_in.student.clone()]
            .into_iter()
            .chain(figures)
            .chain([verdict(judged)])
            .collect::<Vec<_>>()
    });
    let mut notes = String::new();
    for own in marks.iter().filter(|own| own.judged.verdict == Verdict::Accepted) {
        let note = own.choice.iter().map(|choice| format!("{}: {choice}", own.hand_in.student));
        notes.extend(note.map(|own| printable(&own) + "\n"));
    }
    for own in marks {
        let all = Vec::from_iter(alike(marks, own).map(|own| printable(&own.hand_in.student)));
        if all.len() > 1 && alike(marks, own).next().is_some_and(|first| std::ptr::eq(first, own)) {
            notes += &format!("Identical: {}\n", all.join(", "));
        }
    }
    format!(
        "{details}{}\n{notes}{} of {} accepted, on {}.\n{}",
        table(&heads, rows),
        marks.len() - failed.count(),
        marks.len(),
        cases(paper, up_to),
        conditions(&paper.workshop, paper.limit, "file", |_| true),
    )
}

pub(super) fn cases(paper: &Paper, up_to: u64) -> String {
    let count = HumanCount(paper.groups.iter().flatten().map(|file| file.len() as u64).sum());
    format!("{count} cases of {} up to {up_to}", paper.judge.title)
}

pub(super) fn points(judged: &Judgement) -> impl Iterator<Item = u32> {
    judged.passed.map(|has_passed| u32::from(has_passed) * SHARE).into_iter()
}

/// The hand-ins that have the same code as this one, which is among them.
fn alike<'a>(marks: &'a [Marked], own: &'a Marked) -> impl Iterator<Item = &'a Marked> {
    marks.iter().filter(|other| other.likeness.is_some() && other.likeness == own.likeness)
}

fn twins<'a>(marks: &'a [Marked], own: &'a Marked) -> Vec<&'a str> {
    let others = alike(marks, own).filter(|other| !std::ptr::eq(*other, own));
    others.map(|other| &*other.hand_in.student).collect()
}

pub(super) fn verdict(judged: &Judgement) -> String {
    let name = judged.verdict.name().replace('_', " ");
    if judged.is_format_alone { format!("{name} (format only)") } else { name }
}

fn details(Marked { hand_in, judged, choice, .. }: &Marked) -> String {
    let mut parts = Vec::new();
    if let Some(Evidence { input, expected, got }) = &judged.evidence {
        parts.extend([("Input", input), ("Expected", expected), ("Got", got)]);
    }
    if judged.verdict != Verdict::WrongAnswer && !judged.said.trim().is_empty() {
        parts.push(("It said", &judged.said));
    }
    let parts: String = parts.into_iter().map(|(label, text)| gist(label, text)).collect();
    let words: String =
        [&judged.reason].into_iter().chain(choice).map(|own| paragraph(own)).collect();
    format!("{}: {}\n{parts}{words}\n", printable(&hand_in.student), verdict(judged))
}

/// The input, what was expected and what came.
fn shown(judged: &Judgement) -> Option<[String; 3]> {
    let Evidence { input, expected, got } = judged.evidence.as_ref()?;
    Some([input.clone(), expected.clone(), format!("{got:.KEPT_CHARACTERS$}")])
}

pub(super) fn json(paper: &Paper, marks: &[Marked]) -> String {
    let given = |text: &String| (!text.is_empty()).then(|| text.clone());
    let programs = marks.iter().map(|own @ Marked { hand_in, program, judged, choice, .. }| {
        let [input, expected, got] = shown(judged).map(|all| all.map(Some)).unwrap_or_default();
        let groups = GROUPS.map(String::from).into_iter().zip(points(judged).map(Value::from));
        json!({
            "student": hand_in.student,
            "id": hand_in.id,
        "program": program.display().to_string(),
        "choice": choice,
            "verdict": judged.verdict.name(),
            "score": judged.score(),
            "groups": Map::from_iter(groups),
            "identical_to": twins(marks, own),
            "format_only": judged.is_format_alone,
            "reason": given(&judged.reason),
            "input": input,
            "expected": expected,
            "got": got,
            "stderr": given(&judged.said),
        })
    });
    let conditions = conditions_json(&paper.workshop, paper.limit);
    format!("{}\n", json!({"programs": Vec::from_iter(programs), "conditions": conditions}))
}

pub(super) fn rows(marks: &[Marked]) -> Vec<Vec<Cell>> {
    let text = |own: &str| Cell::Text(format!("{:.KEPT_CHARACTERS$}", own.trim_end()));
    let rest = "verdict format_only identical_to program choice reason input expected got stderr";
    let heads = ["student", "id", "score"].into_iter().chain(GROUPS).chain(rest.split(' '));
    let heads = heads.map(text).collect();
    let rows = marks.iter().map(|own @ Marked { hand_in, program, judged, choice, .. }| {
        let id = hand_in.id.as_deref().unwrap_or_default();
        let who = [text(&hand_in.student), id.parse::<u32>().map_or(text(id), Cell::from)];
        let figures = [judged.score().into()].into_iter().chain(points(judged)).map(Cell::from);
        let [input, expected, got] = shown(judged).unwrap_or_default();
        let rest = [
            judged.verdict.name(),
            if judged.is_format_alone { "yes" } else { "" },
            &twins(marks, own).join(", "),
            &program.display().to_string(),
            choice.as_deref().unwrap_or_default(),
            &judged.reason,
            &input,
            &expected,
            &got,
            &judged.said,
        ];
        who.into_iter().chain(figures).chain(rest.map(text)).collect()
    });
    [heads].into_iter().chain(rows).collect()
}
