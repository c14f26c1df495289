//! A short file for each student. It names nobody else.

use std::collections::HashSet;
use std::fs;
use std::path::Path;

use anyhow::{Context, ensure};

use super::report::{SHARE, cases, points, verdict};
use crate::solver::cases::GROUPS;
use crate::text::printable;
use crate::tools::cli::results::paragraph;
use crate::tools::cli::workshop::conditions;
use crate::tools::programs::building::Language;
use crate::tools::programs::hand_ins::FEEDBACK;
use crate::tools::programs::judging::{Evidence, Marked, Paper};

/// Of what a program or its compiler printed. An input is given whole, so that it can be run.
const MOST_LINES: usize = 40;
/// So that a name fits any disk, in any script.
const LONGEST_NAME: usize = 60;

/// A folder that is known to be writable before the work begins.
pub(super) struct Folder<'a>(&'a Path);

impl<'a> Folder<'a> {
    pub fn reserve(folder: &'a Path) -> anyhow::Result<Self> {
        let name = printable(&folder.display().to_string());
        let was_there = folder.exists();
        let made = fs::create_dir_all(folder).and_then(|()| tempfile::tempfile_in(folder));
        made.with_context(|| format!("cannot write in {name}"))?;
        let mut names =
            folder.read_dir()?.flatten().map(|own| own.file_name().to_string_lossy().into_owned());
        let is_free = names.all(|own| own.ends_with(FEEDBACK) || own.starts_with('.'));
        ensure!(is_free, "{name} holds other files; give --feedback a folder of its own");
        if !was_there {
            fs::remove_dir(folder)?;
        }
        Ok(Folder(folder))
    }

    pub fn write(self, paper: &Paper, up_to: u64, marks: &[Marked]) -> anyhow::Result<()> {
        fs::create_dir_all(self.0)?;
        let mut taken = HashSet::new();
        for own @ Marked { hand_in, .. } in marks {
            let safe = |name: &str| {
                name.replace(|c: char| c.is_control() || r#"/\:*?"<>|"#.contains(c), "_")
            };
            let plain =
                safe(&format!("{:.LONGEST_NAME$}", hand_in.student.trim_start_matches(['.', '/'])));
            let first = hand_in.return_address.as_deref().filter(|own| own.len() < 240);
            let first = first.map_or(format!("{plain}.{FEEDBACK}"), |own| safe(own) + FEEDBACK);
            let numbered = (2..).map(|number| format!("{plain} ({number}).{FEEDBACK}"));
            let mut names = [first].into_iter().chain(numbered);
            let file =
                self.0.join(names.find(|own| taken.insert(own.to_lowercase())).unwrap_or_default());
            fs::write(&file, letter(paper, up_to, own))
                .with_context(|| format!("cannot write {}", file.display()))?;
        }
        Ok(())
    }
}

fn letter(paper: &Paper, up_to: u64, marked: &Marked) -> String {
    let Marked { hand_in, program, judged, choice, .. } = marked;
    let (student, score) = (printable(&hand_in.student), judged.score());
    let mut text =
        format!("{student}\n{}: {score} of 100, {}\n\n", paper.judge.title, verdict(judged));
    for (name, points) in GROUPS.iter().zip(points(judged)) {
        text += &format!("  {name:8}{points:2} of {SHARE}\n");
    }
    text += "\nA group counts only if every case in it is right.\n";
    for words in choice.iter().chain([&judged.reason]).filter(|own| !own.is_empty()) {
        text += &format!("\n{}", paragraph(words));
    }
    let block = |label: &str, whole: &str, most: usize| {
        let lines = whole.trim_end().lines().map(|own| printable(&own.replace('\t', "    ")));
        let mut lines =
            Vec::from_iter(lines.take(most.saturating_add(1)).map(|own| format!("{own:.300}")));
        if lines.len() > most {
            lines[most] = "…".into();
        }
        format!(
            "\n{label}\n{}\n",
            if lines.is_empty() { "(nothing)".into() } else { lines.join("\n") }
        )
    };
    if let Some(Evidence { input, expected, got }) = &judged.evidence {
        text += &block("An input that shows it:", input, usize::MAX);
        text += &block("The right output:", expected, MOST_LINES);
        text += &block("Your program's output:", got, MOST_LINES);
    }
    if !judged.said.trim().is_empty() {
        text += &block("Messages:", &judged.said, MOST_LINES);
    }
    let language = Language::of(program).map(|own| own.key);
    let conditions =
        conditions(&paper.workshop, paper.limit, "file", |own| Some(own.key) == language);
    format!("{text}\nIt was marked on {}.\n{conditions}", cases(paper, up_to))
}
