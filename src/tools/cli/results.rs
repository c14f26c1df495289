//! Results about many programs: a table and excerpts for the terminal, and a file for a spreadsheet.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

use anyhow::{Context, ensure};
use unicode_width::UnicodeWidthStr;

use crate::spreadsheet::{self, Cell};
use crate::text::{excerpt, printable};
use crate::tools::programs::hand_ins::is_runnable;

/// Of a long text, this many lines are shown from each end.
const LINES_AT_AN_END: usize = 5;
const COLUMNS: usize = 80;

/// The results stand, however little of them is read.
pub(super) fn print(text: &str) -> io::Result<()> {
    let mut out = io::stdout().lock();
    match out.write_all(text.as_bytes()).and_then(|()| out.flush()) {
        Err(cause) if cause.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        written => written,
    }
}

pub(super) fn table(heads: &[&str], rows: impl Iterator<Item = impl AsRef<[String]>>) -> String {
    let rows = rows.map(|row| row.as_ref().iter().map(|cell| printable(cell)).collect());
    let rows: Vec<Vec<_>> =
        [heads.iter().map(|&own| own.into()).collect()].into_iter().chain(rows).collect();
    let widest = |at: usize| rows.iter().map(|row| row[at].width()).max().unwrap_or(0);
    let widths = Vec::from_iter((0..heads.len()).map(widest));
    let line = |row: &Vec<String>| {
        let pad =
            |(cell, width): (&String, &usize)| cell.clone() + &" ".repeat(width + 2 - cell.width());
        format!("{}\n", row.iter().zip(&widths).map(pad).collect::<String>().trim_end())
    };
    rows.iter().map(line).collect()
}

/// A text beside its label, indented, and without its middle if it is long.
pub(super) fn gist(label: &str, text: &str) -> String {
    let lines = text.trim_end().lines();
    let mut lines: Vec<_> = lines.map(|line| excerpt(&line.replace('\t', "    "))).collect();
    if lines.len() > 2 * LINES_AT_AN_END + 1 {
        let left_out = format!("… {} more lines", lines.len() - 2 * LINES_AT_AN_END);
        lines.splice(LINES_AT_AN_END..lines.len() - LINES_AT_AN_END, [left_out]);
    }
    let shown = if lines.is_empty() { "(nothing)".into() } else { lines.join("\n            ") };
    format!("  {label:10}{shown}\n")
}

/// Sentences, indented and wrapped.
pub(super) fn paragraph(text: &str) -> String {
    let mut lines = vec![String::from(" ")];
    for word in printable(text).split(' ') {
        match lines.last_mut().filter(|line| line.width() + word.width() < COLUMNS) {
            Some(line) => *line += &format!(" {word}"),
            None => lines.push(format!("  {word}")),
        }
    }
    lines.join("\n") + "\n"
}

/// A CSV file, or by its ending a workbook, that is known to be writable before the work begins.
pub(super) struct Sheet<'a>(&'a Path);

impl<'a> Sheet<'a> {
    /// An earlier file stays as it is until there are new results.
    pub fn reserve(file: &'a Path) -> anyhow::Result<Sheet<'a>> {
        let name = file.display();
        // As when `--csv *.cpp` takes the first hand-in for the file's name.
        ensure!(!is_runnable(file), "--csv would overwrite {name}, which is a program");
        let was_there = file.exists();
        let opened = File::options().append(true).create(true).open(file);
        opened.with_context(|| format!("cannot write {name}"))?;
        if !was_there {
            fs::remove_file(file)?;
        }
        Ok(Sheet(file))
    }

    pub fn write(self, name: &str, rows: Vec<Vec<Cell>>) -> anyhow::Result<()> {
        let sheet = spreadsheet::Sheet { name: name.into(), rows };
        let is_workbook = self.0.extension().is_some_and(|own| own.eq_ignore_ascii_case("xlsx"));
        let written = fs::write(
            self.0,
            if is_workbook { spreadsheet::workbook(&[sheet], 1) } else { sheet.csv().into() },
        );
        written.with_context(|| format!("cannot write {}", self.0.display()))
    }
}
