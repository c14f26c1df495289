//! Finding the programs in a folder.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::source::{Language, imported, reads_input};
use super::start::{head, is_foreign, is_program};

/// What a folder of hand-ins holds.
#[derive(Default)]
pub struct Found {
    pub programs: Vec<PathBuf>,
    pub others: Vec<PathBuf>,
    /// Those that were taken for part of the one program beside them, though they read the input.
    pub parts: Vec<PathBuf>,
    /// The folders directly within it that hold no program, if any other holds one.
    pub empty_handed: Vec<PathBuf>,
}

/// Looks into every folder below, as each student may have one. It stops after `most` files.
pub fn search(folder: &Path, most: usize) -> anyhow::Result<Found> {
    let is_clutter =
        |name: &str| name.starts_with('.') || ["__MACOSX", "__pycache__"].contains(&name);
    let entries = WalkDir::new(folder).sort_by_file_name().into_iter();
    let entries =
        entries.filter_entry(|e| e.depth() == 0 || !is_clutter(&e.file_name().to_string_lossy()));
    let (mut found, mut students, mut modules) = (Found::default(), Vec::new(), HashSet::new());
    for (count, entry) in entries.enumerate() {
        anyhow::ensure!(count <= most, "it holds more than {most} files");
        let (depth, file) = entry.map(|entry| (entry.depth(), entry.into_path()))?;
        if file.is_dir() {
            students.extend((depth == 1).then_some(file));
        } else if is_runnable(&file) {
            // At the top, the neighbours are other students'.
            modules.extend((depth > 1).then(|| imported(&file)).into_iter().flatten());
            found.programs.push(file);
        } else if !is_header(&file) {
            found.others.push(file);
        }
    }
    // Among several programs, one that another imports may be a classmate's, and keeps its row.
    let mut mains = HashMap::<_, usize>::new();
    for file in found.programs.iter().filter(|file| !modules.contains(*file)) {
        *mains.entry(file.with_file_name("")).or_default() += 1;
    }
    let has_one_main = |file: &Path| mains.get(&file.with_file_name("")) == Some(&1);
    found.programs.retain(|file| !modules.contains(file) || reads_input(file));
    let is_part = |file: &mut PathBuf| modules.contains(file) && has_one_main(file);
    found.parts = found.programs.extract_if(.., is_part).collect();
    let holders: HashSet<_> = found.programs.iter().flat_map(|file| file.ancestors()).collect();
    if students.iter().any(|own| holders.contains(own.as_path())) {
        students.retain(|own| !holders.contains(own.as_path()));
        found.empty_handed = students;
    }
    Ok(found)
}

pub(super) fn is_header(file: &Path) -> bool {
    file.extension().is_some_and(|end| end == "h" || end == "hpp")
}

/// Whether a file is source in a known language, a script, or a program for this system. Its
/// permissions say nothing: archives lose them, and memory sticks give them to every file.
pub fn is_runnable(file: &Path) -> bool {
    let head = head(file);
    let is_part = file.extension().is_some_and(|end| ["o", "so", "dll"].iter().any(|e| end == *e));
    let is_source = Language::of(file).is_some() && file.is_file();
    is_source || (is_program(&head) && !is_foreign(&head) && !is_part)
}
