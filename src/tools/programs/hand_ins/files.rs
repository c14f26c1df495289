//! Listing what was handed in, without the environments and clutter that come along.

use std::collections::VecDeque;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use anyhow::ensure;

use crate::tools::programs::building::Language;
use crate::tools::programs::start::{head, is_foreign, is_program};

/// How the name of each file of feedback ends.
pub const FEEDBACK: &str = "feedback.txt";
/// Of one hand-in. Those nearest its top are taken.
pub(super) const MOST_FILES: usize = 2_000;
const CLUTTER: [&str; 7] = [
    "__MACOSX",
    "__pycache__",
    "node_modules",
    "site-packages",
    "CMakeFiles",
    "Thumbs.db",
    "desktop.ini",
];
/// A folder that holds one of these is an environment or a cache.
pub(super) const ENVIRONMENT_MARKS: [&str; 3] = ["pyvenv.cfg", "conda-meta", "CACHEDIR.TAG"];
const BUILD_FOLDERS: [&str; 11] =
    ["bin", "build", "debug", "dist", "env", "obj", "out", "release", "target", "venv", "x64"];
const OTHER_ARCHIVES: [&str; 7] = ["rar", "7z", "tar", "gz", "tgz", "bz2", "xz"];
const PRODUCTS: [&str; 8] = ["o", "obj", "so", "dll", "dylib", "class", "pyc", "pdb"];

#[derive(Clone)]
pub struct File {
    /// On this disk.
    pub path: PathBuf,
    /// Within its hand-in.
    pub name: PathBuf,
    /// In a report.
    pub shown: PathBuf,
}

impl File {
    /// A link to a folder is not, since a student could have aimed it anywhere.
    pub(super) fn is_folder(&self) -> bool {
        self.path.is_dir() && !self.path.is_symlink()
    }

    pub fn is_in_a_build_folder(&self) -> bool {
        let folders = self.name.parent().into_iter().flatten().map(OsStr::to_ascii_lowercase);
        let is_one = |name: &str| BUILD_FOLDERS.contains(&name) || name.starts_with("cmake-build-");
        folders.into_iter().any(|own| own.to_str().is_some_and(is_one))
    }

    /// Whether a program might read it as it runs.
    pub fn is_data(&self) -> bool {
        let is_built = has_ending(&self.name, &PRODUCTS) || self.is_in_a_build_folder();
        !is_built && Language::of(&self.name).is_none()
    }
}

pub(super) fn is_clutter(name: &OsStr) -> bool {
    name.as_encoded_bytes().starts_with(b".") || CLUTTER.iter().any(|own| name == *own)
}

pub(super) fn has_ending(file: &Path, endings: &[&str]) -> bool {
    file.extension().is_some_and(|own| endings.iter().any(|end| own.eq_ignore_ascii_case(end)))
}

pub(super) fn is_zip(file: &Path) -> bool {
    has_ending(file, &["zip"])
}

pub(super) fn is_other_archive(file: &Path) -> bool {
    has_ending(file, &OTHER_ARCHIVES)
}

/// Whether a file is source in a known language, a script, or a program for this system. Its
/// permissions say nothing: archives lose them, and memory sticks give them to every file.
pub fn is_runnable(file: &Path) -> bool {
    let head = head(file);
    let is_source = Language::of(file).is_some() && file.is_file();
    is_source || (is_program(&head) && !is_foreign(&head) && !has_ending(file, &PRODUCTS))
}

/// Marks and feedback from an earlier run, which no program may be given.
fn is_ours(path: &Path) -> bool {
    let is_feedback = |own: &Path| own.to_string_lossy().ends_with(FEEDBACK);
    match path.read_dir() {
        Ok(all) => {
            let mut all = all.flatten().filter(|own| !is_clutter(&own.file_name())).peekable();
            all.peek().is_some() && all.all(|own| is_feedback(&own.path()))
        }
        Err(_) if has_ending(path, &["csv"]) => ["\u{feff}program,", "\u{feff}rank,"]
            .iter()
            .any(|own| head(path).starts_with(own.as_bytes())),
        Err(_) => is_feedback(path) || has_ending(path, &["xlsx"]),
    }
}

/// What is directly in a folder, by name.
pub(super) fn entries(folder: &Path, shown: &Path, most: usize) -> anyhow::Result<Vec<File>> {
    let all = listed(folder, "".as_ref(), shown, most + 1)?;
    ensure!(all.len() <= most, "it holds more than {most} files and folders at its top");
    Ok(all.into_iter().filter(|own| !is_ours(&own.path)).collect())
}

fn listed(folder: &Path, within: &Path, shown: &Path, most: usize) -> std::io::Result<Vec<File>> {
    let names = folder.read_dir()?.flatten().map(|own| own.file_name());
    let mut names = Vec::from_iter(names.filter(|own| !is_clutter(own)).take(most));
    names.sort();
    let file =
        |own| File { path: folder.join(&own), name: within.join(&own), shown: shown.join(&own) };
    let is_environment = |own: &File| {
        // A student may have made the environment in the very folder of their program.
        own.is_folder()
            && ENVIRONMENT_MARKS.iter().any(|mark| own.path.join(mark).exists())
            && !own
                .path
                .read_dir()
                .into_iter()
                .flatten()
                .flatten()
                .any(|own| Language::of(&own.path()).is_some())
    };
    Ok(names.into_iter().map(file).filter(|own| !is_environment(own)).collect())
}

/// The plain files of one student's folder, those nearest its top first, and its build folders last.
pub(super) fn walk(folder: &Path, shown: &Path) -> Vec<File> {
    let top = File { path: folder.into(), name: PathBuf::new(), shown: shown.into() };
    let (mut unread, mut built) = (VecDeque::from([top]), VecDeque::new());
    let (mut files, mut count) = (Vec::new(), 0);
    while let Some(File { path, name, shown }) = unread.pop_front().or_else(|| built.pop_front()) {
        for own in listed(&path, &name, &shown, 10 * MOST_FILES).unwrap_or_default() {
            count += 1;
            if count > 10 * MOST_FILES || files.len() == MOST_FILES {
                return files;
            } else if own.is_folder() {
                let inside = File { name: own.name.join("_"), ..own.clone() };
                if inside.is_in_a_build_folder() { &mut built } else { &mut unread }.push_back(own);
            } else if own.path.is_file() && !own.path.is_symlink() && !is_ours(&own.path) {
                files.push(own);
            }
        }
    }
    files
}
