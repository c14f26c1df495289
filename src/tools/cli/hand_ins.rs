//! The programs that a command's arguments name, as files and as folders of them.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};

use super::note;
use crate::text::printable;
use crate::tools::programs::folder::{Found, search};
use crate::tools::programs::hand_in::HandIn;

/// Far more than any class hands in, and far fewer than a home folder holds.
const MOST_FILES: usize = 20_000;
const MOST_SKIPPED_NAMED: usize = 20;

/// Each with its name. A file that is named twice counts once. A lone folder's files are named from within it.
pub(super) fn gather(paths: &[PathBuf]) -> anyhow::Result<Vec<(String, HandIn)>> {
    let (mut all, mut seen) = (Vec::new(), HashSet::new());
    for path in paths {
        let files = files(path)?;
        for file in &files {
            let within = file.strip_prefix(path).ok().filter(|_| paths.len() == 1 && path.is_dir());
            let name = within.unwrap_or(file).display().to_string();
            if seen.insert(std::path::absolute(file)?) {
                all.push((name, HandIn::new(file, path, &files)));
            }
        }
    }
    Ok(all)
}

/// The file itself, or the programs in a folder and the students' folders that lack one. It says
/// which files it leaves out.
pub(super) fn files(path: &Path) -> anyhow::Result<Vec<PathBuf>> {
    let name = printable(&path.display().to_string());
    let about = path.metadata().with_context(|| format!("cannot read {name}"))?;
    if !about.is_dir() {
        ensure!(about.is_file(), "{name} is neither a file nor a folder");
        ensure!(!is_archive(path), "{name} is an archive; unpack it, and name the folder");
        return Ok(vec![path.into()]);
    }
    let Found { mut programs, others, parts, empty_handed } =
        search(path, MOST_FILES).with_context(|| format!("cannot read {name}"))?;
    for file in others.iter().take(MOST_SKIPPED_NAMED) {
        let why = match is_archive(file) {
            true => "unpack it first",
            false => "it is not source in a known language, or a program for this system",
        };
        note(&format!("skipping {}: {why}", printable(&file.display().to_string())));
    }
    if others.len() > MOST_SKIPPED_NAMED {
        note(&format!("skipping {} more files in {name}", others.len() - MOST_SKIPPED_NAMED));
    }
    for file in parts {
        note(&format!(
            "{} has no row, since the one program beside it imports it; if it is another \
             student's, give it a folder of its own",
            printable(&file.display().to_string())
        ));
    }
    ensure!(!programs.is_empty(), "there is no program in {name}");
    programs.extend(empty_handed);
    programs.sort();
    Ok(programs)
}

fn is_archive(file: &Path) -> bool {
    let endings = ["zip", "rar", "7z", "tar", "gz", "tgz"];
    file.extension().is_some_and(|own| endings.iter().any(|end| own.eq_ignore_ascii_case(end)))
}
