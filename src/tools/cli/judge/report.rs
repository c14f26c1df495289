//! The verdicts, for a person, a script or a spreadsheet.

use indicatif::HumanCount;
use serde_json::json;

use super::Marked;
use crate::spreadsheet;
use crate::text::printable;
use crate::tools::cli::results::{gist, paragraph, table};
use crate::tools::programs::judging::{Evidence, Judgement, Paper, Verdict};

/// Of what a program printed. A spreadsheet's cell holds 32,767 characters.
const KEPT_CHARACTERS: usize = 30_000;

pub(super) fn text(paper: &Paper, up_to: u64, marks: &[Marked]) -> String {
    let failed = marks.iter().filter(|(_, judged)| judged.verdict != Verdict::Accepted);
    let details: String = failed.clone().map(|(name, judged)| details(name, judged)).collect();
    let rows = marks.iter().map(|(name, judged)| [name.clone(), verdict(judged)]);
    let cases = HumanCount(paper.files.iter().map(|file| file.len() as u64).sum());
    let (accepted, title) = (marks.len() - failed.count(), paper.judge.title);
    format!(
        "{details}{}\n{accepted} of {} accepted, on {cases} cases of {title} up to {up_to}.\n",
        table(["Program", "Verdict"], rows),
        marks.len()
    )
}

fn verdict(judged: &Judgement) -> String {
    let name = judged.verdict.name().replace('_', " ");
    if judged.is_format_alone { format!("{name} (format only)") } else { name }
}

fn details(name: &str, judged: &Judgement) -> String {
    let mut parts = Vec::new();
    if let Some(Evidence { input, expected, got }) = &judged.evidence {
        parts.extend([("Input", input), ("Expected", expected), ("Got", got)]);
    }
    if judged.verdict != Verdict::WrongAnswer && !judged.said.trim().is_empty() {
        parts.push(("It said", &judged.said));
    }
    let parts: String = parts.into_iter().map(|(label, text)| gist(label, text)).collect();
    format!("{}: {}\n{parts}{}\n", printable(name), verdict(judged), paragraph(&judged.reason))
}

/// The input, what was expected and what came.
fn shown(judged: &Judgement) -> Option<[String; 3]> {
    let Evidence { input, expected, got } = judged.evidence.as_ref()?;
    Some([input.clone(), expected.clone(), format!("{got:.KEPT_CHARACTERS$}")])
}

pub(super) fn json(marks: &[Marked]) -> String {
    let given = |text: &String| (!text.is_empty()).then(|| text.clone());
    let programs = marks.iter().map(|(name, judged)| {
        let [input, expected, got] = shown(judged).map(|all| all.map(Some)).unwrap_or_default();
        json!({
            "program": name,
            "verdict": judged.verdict.name(),
            "format_only": judged.is_format_alone,
            "reason": given(&judged.reason),
            "input": input,
            "expected": expected,
            "got": got,
            "stderr": given(&judged.said),
        })
    });
    format!("{}\n", json!({"programs": programs.collect::<Vec<_>>()}))
}

pub(super) fn rows(marks: &[Marked]) -> impl Iterator<Item = [String; 8]> {
    let heads =
        ["program", "verdict", "format_only", "reason", "input", "expected", "got", "stderr"];
    let rows = marks.iter().map(|(name, judged)| {
        let [input, expected, got] = shown(judged).unwrap_or_default();
        let format = if judged.is_format_alone { "yes" } else { "" };
        let cells = [
            name,
            judged.verdict.name(),
            format,
            &judged.reason,
            &input,
            &expected,
            &got,
            &judged.said,
        ];
        cells.map(|cell| spreadsheet::text(&format!("{:.KEPT_CHARACTERS$}", cell.trim_end())))
    });
    [heads.map(String::from)].into_iter().chain(rows)
}
