//! Who handed in what: from a download, a folder or a file, to one hand-in for each student.

mod archive;
mod files;
mod loose;
mod names;
mod project;
mod source;

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, bail, ensure};
use tempfile::TempDir;

pub use self::files::{FEEDBACK, File, is_runnable};
use self::files::{entries, is_zip, walk};
use self::loose::Loose;
use self::names::Submission;
pub use self::project::Project;
pub use self::source::Source;
use crate::text::printable;

/// Far more than any course has.
const MOST_STUDENTS: usize = 5_000;
/// Folders around a class's, or between it and its sections'.
const MOST_DEPTH: usize = 6;
/// Folders that each hold this many programs are sections of a class, and not students.
const FEWEST_IN_A_SECTION: usize = 3;

/// All that one student handed in.
#[derive(Clone, Default)]
pub struct HandIn {
    /// Unlike any other's.
    pub student: String,
    /// Theirs in the download.
    pub id: Option<String>,
    /// The file or folder, as a report names it.
    pub shown: PathBuf,
    /// What a file's name must begin with for Moodle to give it to the student.
    pub return_address: Option<String>,
    files: Vec<File>,
    /// The name of the file that is the program, if that is not in question.
    entry: Option<PathBuf>,
    /// The names of the files that it lay among, which it may not read.
    neighbours: Arc<[PathBuf]>,
}

#[derive(Default)]
pub struct Class {
    pub hand_ins: Vec<HandIn>,
    /// What was left out, or taken for part of something else.
    pub notes: Vec<String>,
    /// Every file and folder that was given.
    seen: HashSet<PathBuf>,
    /// The programs in each folder of which a file was named.
    neighbours: HashMap<PathBuf, Loose>,
    unpacked: Vec<TempDir>,
}

impl Class {
    /// Adds what a path holds, whose files are shown as being in `shown`. A folder that `is_one_of_many`
    /// is likely to be one student's.
    pub fn add(&mut self, path: &Path, shown: &Path, is_one_of_many: bool) -> anyhow::Result<()> {
        let name = printable(&path.display().to_string());
        let about = path.metadata().with_context(|| format!("cannot read {name}"))?;
        ensure!(about.is_dir() || about.is_file(), "{name} is neither a file nor a folder");
        let before = self.hand_ins.len();
        if about.is_dir() {
            self.add_folder(path, shown, is_one_of_many, 0)
        } else if is_zip(path) && !is_one_of_many {
            self.add_download(path)
        } else if files::is_other_archive(path) {
            bail!("{name} is not a zip file; unpack it, and name the folder");
        } else {
            self.add_file(path);
            Ok(())
        }
        .with_context(|| format!("cannot read {name}"))?;
        ensure!(self.hand_ins.len() > before, "there is no program in {name}");
        Ok(())
    }

    /// Whether a path has not been given before.
    pub fn is_new(&mut self, path: &Path) -> std::io::Result<bool> {
        Ok(self.seen.insert(std::path::absolute(path)?))
    }

    /// Tells namesakes apart by their ids, and numbers whatever else a disk would take for one name.
    pub fn tell_apart(&mut self) {
        let (mut taken, mut counts) = (HashSet::new(), HashMap::<_, usize>::new());
        for own in &self.hand_ins {
            *counts.entry(own.student.clone()).or_default() += 1;
        }
        for HandIn { student, id, .. } in &mut self.hand_ins {
            let id = id.iter().filter(|_| counts[student] > 1);
            let first = id.map(|id| format!("{student} ({id})")).chain([student.clone()]);
            let mut names = first.chain((2..).map(|number| format!("{student} ({number})")));
            *student = names.find(|own| taken.insert(own.to_lowercase())).expect("they never end");
        }
    }

    fn add_download(&mut self, zip: &Path) -> anyhow::Result<()> {
        let folder = super::process::temporary_folder()?;
        let left_out = archive::unpack(zip, folder.path(), &mut archive::Room::for_a_class())?;
        self.notes.extend(left_out);
        let before = self.hand_ins.len();
        self.add_folder(folder.path(), "".as_ref(), false, 0)?;
        if let [only] = &mut self.hand_ins[before..]
            && only.shown.as_os_str().is_empty()
        {
            (only.student, only.shown) = (names::of(zip), zip.into());
        }
        self.unpacked.push(folder);
        Ok(())
    }

    fn add_file(&mut self, path: &Path) {
        let folder = path.parent().unwrap_or("".as_ref());
        let loose = self.neighbours.entry(folder.into()).or_insert_with(|| {
            let all = entries(&folder.join("."), folder, MOST_STUDENTS).unwrap_or_default();
            // One that is below the current folder is taken to be a student's.
            let (real, here) = (dunce::canonicalize(folder), std::env::current_dir());
            let is_below = real.is_ok_and(|real| {
                here.is_ok_and(|here| real.parent().is_some_and(|own| own.starts_with(here)))
            });
            Loose::new(all, is_below && !folder.is_absolute())
        });
        let name = path.file_name().unwrap_or_default().into();
        let mut hand_in = loose.hand_in(&File { path: path.into(), name, shown: path.into() });
        hand_in.student = path.display().to_string();
        self.hand_ins.push(hand_in);
    }

    fn add_folder(
        &mut self,
        folder: &Path,
        shown: &Path,
        is_one_of_many: bool,
        depth: usize,
    ) -> anyhow::Result<()> {
        let all = entries(folder, shown, MOST_STUDENTS)?;
        let (mut submitted, mut folders, mut loose) = (BTreeMap::new(), Vec::new(), Vec::new());
        for file in all {
            match Submission::read(&file.name) {
                Some(own) => add_submitted(&mut submitted, own, file),
                None if file.is_folder() => folders.push(file),
                None => loose.push(file),
            }
        }
        let is_plain = submitted.is_empty() && !loose.iter().any(|own| is_zip(&own.name));
        if is_plain && (!loose.is_empty() || folders.iter().any(|own| own.name == Path::new("src")))
        {
            let whole = HandIn::of_folder(folder, shown);
            if project::is_one(&whole.files, is_one_of_many) {
                self.hand_ins.push(whole);
                return Ok(());
            }
        }
        let (before, has_submitted) = (self.hand_ins.len(), !submitted.is_empty());
        self.hand_ins.extend(submitted.into_values());
        self.hand_ins.extend(Loose::new(loose, true).hand_ins(&mut self.notes));

        let is_wrapper = self.hand_ins.len() == before && folders.len() == 1;
        let is_repository = |own: &File| own.path.join(".git").exists();
        let students = folders.iter().map(|own| HandIn::of_folder(&own.path, &own.shown));
        let mut students = Vec::from_iter(students);
        let is_students = has_submitted || depth == MOST_DEPTH || folders.iter().any(is_repository);
        if !is_students && are_sections(&students, is_wrapper)? {
            for File { path, shown, .. } in &folders {
                self.add_folder(path, shown, false, depth + 1)?;
            }
        } else {
            if folders.iter().all(is_repository) {
                names::drop_assignment(&mut students);
            }
            self.hand_ins.extend(students);
        }
        ensure!(self.hand_ins.len() <= MOST_STUDENTS, "it has over {MOST_STUDENTS} hand-ins");
        self.hand_ins[before..].sort_by(|a, b| a.shown.cmp(&b.shown));
        Ok(())
    }
}

/// Whether folders hold a class's sections, and not a student's work each. Programs that have the same
/// name in several folders are exercises, and not students.
fn are_sections(folders: &[HandIn], is_wrapper: bool) -> anyhow::Result<bool> {
    let names = Vec::from_iter(folders.iter().map(|own| project::names_apart(&own.files)));
    let is_unique = |name: &&String| names.iter().filter(|own| own.contains(*name)).count() == 1;
    let fewest = if is_wrapper { 2 } else { FEWEST_IN_A_SECTION };
    let sections = Vec::from_iter(folders.iter().zip(&names).filter(|(own, names)| {
        own.files.iter().any(|file| names::is_in_a_download(&file.name))
            || (names.len() >= fewest && 2 * names.iter().filter(is_unique).count() > names.len())
    }));
    if sections.len() < folders.len() && 2 * sections.len() >= folders.len() {
        bail!(
            "{} could be one student's folder, or a section of the class. If it is one student's, zip \
             it. If the folders are sections, name each of them in the command",
            printable(&sections[0].0.student)
        );
    }
    Ok(sections.len() == folders.len())
}

/// A student's files may lie apart in a download.
fn add_submitted(all: &mut BTreeMap<(String, String), HandIn>, own: Submission, file: File) {
    let Submission { student, id, name, return_address } = own;
    let hand_in = all.entry((student.clone(), id.clone())).or_insert_with(|| HandIn {
        student,
        id: Some(id),
        shown: file.shown.clone(),
        ..HandIn::default()
    });
    hand_in.return_address = hand_in.return_address.take().or(return_address);
    match file.is_folder() {
        true => hand_in.files.extend(walk(&file.path, &file.shown)),
        false => hand_in.files.push(File { name: name.into(), ..file }),
    }
}

impl HandIn {
    fn of_folder(folder: &Path, shown: &Path) -> HandIn {
        let named = std::path::absolute(folder).unwrap_or_default();
        let (student, files) = (names::of(&named), walk(folder, shown));
        HandIn { student, shown: shown.into(), files, ..HandIn::default() }
    }

    /// Whether it is named after its file, and not after a person or a folder.
    pub fn lone_file(&self) -> Option<&Path> {
        let is_zipped = matches!(&self.files[..], [only] if only.shown == self.shown);
        let is_lone = self.entry.is_some() || is_zipped;
        (is_lone && Submission::read(&self.shown).is_none()).then_some(&self.shown)
    }
}

/// A program's file, and those beside it that can only be its own.
pub(super) fn parts_of(file: &Path) -> Vec<PathBuf> {
    let mut class = Class::default();
    class.add_file(file);
    class.hand_ins.into_iter().flat_map(|own| own.files).map(|own| own.shown).collect()
}

/// The files that are no source in a program's own folder, each with its name there.
pub(super) fn data_in(folder: &Path) -> Vec<[PathBuf; 2]> {
    super::building::bounded_data(walk(folder, folder).iter())
        .map(|own| [own.path.clone(), own.name.clone()])
        .collect()
}
