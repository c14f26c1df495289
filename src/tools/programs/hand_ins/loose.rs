//! Files that lie side by side, and may be anybody's. A program gets only those that can be nobody
//! else's, so that it cannot borrow a classmate's work.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::files::{File, has_ending, is_runnable, is_zip};
use super::source::{Source, stem};
use super::{HandIn, names};
use crate::text::printable;
use crate::tools::programs::building::Family;

/// What a teacher or a download leaves among the hand-ins. Any other file is somebody's.
const NO_HAND_INS: [&str; 14] =
    ["", "txt", "md", "csv", "tsv", "json", "html", "log", "in", "out", "ans", "h", "hpp", "dat"];
const MOST_NOTES: usize = 20;

pub(super) struct Loose {
    sources: Vec<Source>,
    /// For each source, those that it needs at any remove, other than programs.
    needs: Vec<Vec<usize>>,
    /// Scripts without an ending, and executables that were built from none of the sources.
    executables: Vec<File>,
    others: Vec<File>,
    names: Arc<[PathBuf]>,
    /// Whether the folder is for hand-ins, and so holds nothing of the teacher's.
    is_for_hand_ins: bool,
}

impl Loose {
    pub fn new(files: Vec<File>, is_for_hand_ins: bool) -> Loose {
        let names = files.iter().map(|own| own.name.clone()).collect();
        let (mut sources, mut others) = (Vec::new(), Vec::new());
        for file in files.into_iter().filter(|own| own.path.is_file() || own.path.is_symlink()) {
            match Source::read(&file) {
                Some(source) => sources.push(source),
                None => others.push(file),
            }
        }
        let is_own_program = |file: &mut File| {
            is_runnable(&file.path) && sources.iter().all(|own| own.stem() != stem(&file.name))
        };
        let executables = others.extract_if(.., is_own_program).collect();
        let needs = (0..sources.len()).map(|place| needs(&sources, place)).collect();
        Loose { sources, needs, executables, others, names, is_for_hand_ins }
    }

    /// The one source that another is part of.
    fn owner(&self, part: usize) -> Option<usize> {
        let is_whole = |own: &usize| {
            let source = &self.sources[*own];
            source.language.is_some()
                && (source.starts || !self.needs.iter().any(|all| all.contains(own)))
        };
        let claims = (0..self.sources.len()).filter(|&own| self.needs[own].contains(&part));
        let claims = Vec::from_iter(claims.filter(is_whole));
        let namesake =
            claims.iter().find(|&&own| self.sources[own].stem() == self.sources[part].stem());
        namesake.or(claims.first().filter(|_| claims.len() == 1)).copied()
    }

    fn programs(&self) -> Vec<&File> {
        let sources = self.sources.iter().enumerate();
        let whole = sources.filter(|&(at, own)| own.language.is_some() && self.owner(at).is_none());
        whole.map(|(_, own)| &own.file).chain(&self.executables).collect()
    }

    /// Such as `ann.json` or `ann-book.txt` for `ann.py`, unless there is an `ann-book.py`.
    fn is_named_after(&self, file: &File, program: &File, all: &[&File]) -> bool {
        let name = file.name.to_string_lossy();
        let fits = |stem: &&str| {
            name.strip_prefix(stem).is_some_and(|rest| !rest.starts_with(char::is_alphanumeric))
        };
        let longest =
            all.iter().map(|own| stem(&own.name)).filter(fits).max_by_key(|own| own.len());
        longest == Some(stem(&program.name)) && !is_zip(&file.name)
    }

    pub fn hand_in(&self, program: &File) -> HandIn {
        self.with_parts(program, &self.programs())
    }

    fn with_parts(&self, program: &File, all: &[&File]) -> HandIn {
        let place = self.sources.iter().position(|own| own.file.name == program.name);
        let parts = place.iter().flat_map(|&own| &self.needs[own]);
        let parts = parts.filter(|&&own| self.owner(own) == place).map(|&own| &self.sources[own]);
        let parts = Vec::from_iter(parts);
        let code = || place.iter().map(|&own| &self.sources[own]).chain(parts.iter().copied());
        let data = self.others.iter().filter(|file| {
            let is_alone = self.is_for_hand_ins
                && all.len() == 1
                && code().any(|own| own.mentions(&file.name));
            file.name != program.name && (is_alone || self.is_named_after(file, program, all))
        });
        let more = parts.iter().map(|own| &own.file).chain(data);
        HandIn {
            student: names::of(&program.name),
            shown: program.shown.clone(),
            files: [program]
                .into_iter()
                .chain(more.filter(|own| !own.path.is_symlink()))
                .cloned()
                .collect(),
            entry: (!is_zip(&program.name)).then(|| program.name.clone()),
            neighbours: self.names.clone(),
            ..HandIn::default()
        }
    }

    /// One for each program, and for each other file that a student could have handed in.
    pub fn hand_ins(&self, notes: &mut Vec<String>) -> Vec<HandIn> {
        let (programs, shown) =
            (self.programs(), |own: &Path| printable(&own.display().to_string()));
        let mut all = Vec::from_iter(programs.iter().map(|own| self.with_parts(own, &programs)));
        let mut own_notes = Vec::new();
        for HandIn { files, shown: whole, .. } in &all {
            let parts = files[1..].iter().filter(|own| is_runnable(&own.path));
            own_notes.extend(
                parts.map(|own| {
                    format!("{} is taken for part of {}", shown(&own.shown), shown(whole))
                }),
            );
        }
        for file in &self.others {
            if all.iter().any(|own| own.files.iter().any(|part| part.name == file.name)) {
                continue;
            } else if is_nobodys(file) {
                own_notes.push(format!("skipping {}: it is no program", shown(&file.shown)));
            } else {
                let (student, shown) = (names::of(&file.name), file.shown.clone());
                all.push(HandIn { student, shown, files: vec![file.clone()], ..HandIn::default() });
            }
        }
        if own_notes.len() > MOST_NOTES {
            let more = format!("and likewise {} more files", own_notes.len() - MOST_NOTES);
            own_notes.splice(MOST_NOTES.., [more]);
        }
        notes.extend(own_notes);
        all
    }
}

fn is_nobodys(file: &File) -> bool {
    let is_pasted_code = || {
        let text = std::fs::read(&file.path).unwrap_or_default();
        ["#include", "print(", "main("]
            .iter()
            .any(|own| String::from_utf8_lossy(&text).contains(own))
    };
    let is_small =
        file.path.symlink_metadata().is_ok_and(|own| own.is_file() && own.len() < 1 << 16);
    (file.name.extension().is_none() || has_ending(&file.name, &NO_HAND_INS))
        && !(has_ending(&file.name, &["txt"]) && is_small && is_pasted_code())
}

fn needs(sources: &[Source], program: usize) -> Vec<usize> {
    let mut found = vec![program];
    for next in 0.. {
        let Some(own) = found.get(next).map(|&place| &sources[place]) else { break };
        // A header brings the file that implements it.
        let brings = |other: &Source| {
            own.language.is_none()
                && !own.starts
                && other.family() == Family::C
                && other.stem() == own.stem()
        };
        for (place, other) in sources.iter().enumerate() {
            let is_part = !other.starts || other.language.is_none();
            if is_part && !found.contains(&place) && (own.refers_to(other) || brings(other)) {
                found.push(place);
            }
        }
    }
    found.split_off(1)
}
