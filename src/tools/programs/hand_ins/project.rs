//! One hand-in, opened: its files, and those of them that could be the program.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use sha2::{Digest, Sha256};
use tempfile::TempDir;

use super::HandIn;
use super::archive::{LARGEST_FILE, Room, unpack};
use super::files::{File, MOST_FILES, is_other_archive, is_runnable, is_zip, walk};
use super::source::{Source, is_draft, stem};
use crate::text::printable;
use crate::tools::programs::building::{Family, Language, Setback};
use crate::tools::programs::process::temporary_folder;
use crate::tools::programs::start::is_script;

/// A zip, in a zip, in a zip.
const MOST_NESTED: usize = 3;
const MOST_ZIPS: usize = 20;
const MOST_TRIED: usize = 12;
const MOST_BYTES: u64 = 256 << 20;
/// What a program is usually called, the likeliest first.
const MAIN_NAMES: [&str; 8] =
    ["final", "main", "__main__", "solution", "bot", "engine", "app", "index"];

pub struct Project {
    pub files: Vec<File>,
    pub sources: Vec<Source>,
    /// At least one, the likeliest first.
    pub programs: Vec<File>,
    /// How many more it has, which are not tried.
    pub untried: usize,
    pub neighbours: Arc<[PathBuf]>,
    _unpacked: Vec<TempDir>,
}

impl Project {
    pub fn open(hand_in: &HandIn) -> Result<Project, Setback> {
        if hand_in.files.first().is_some_and(|own| own.path.is_symlink()) {
            return Err(Setback::because("It is a link. Hand in the file itself."));
        }
        let (mut files, mut unpacked, mut damage) = (hand_in.files.clone(), Vec::new(), None);
        let mut room = Room::for_a_student();
        for _ in 0..MOST_NESTED {
            for zip in Vec::from_iter(files.extract_if(.., |own| is_zip(&own.name))) {
                if unpacked.len() == MOST_ZIPS {
                    break;
                }
                let folder = temporary_folder()?;
                match unpack(&zip.path, folder.path(), &mut room) {
                    Ok(_) => files.extend(walk(folder.path(), &zip.shown).into_iter().map(|own| {
                        File { name: zip.name.with_extension("").join(own.name), ..own }
                    })),
                    Err(cause) => {
                        damage = Some(format!("{} cannot be unpacked: {cause}.", named(&zip)))
                    }
                }
                unpacked.push(folder);
            }
        }
        let (mut bytes, mut names) = (0, HashSet::new());
        files.retain(|own| {
            let size = own.path.metadata().map_or(u64::MAX, |about| about.len());
            let fits =
                size <= LARGEST_FILE && bytes + size <= MOST_BYTES && names.len() < MOST_FILES;
            bytes += if fits { size } else { 0 };
            fits && own.path.is_file() && !own.path.is_symlink() && names.insert(own.name.clone())
        });
        let sources = read_sources(&files);
        let mut programs = match &hand_in.entry {
            Some(name) => files.iter().filter(|own| own.name == *name).cloned().collect(),
            None => programs(&files, &sources),
        };
        let untried = programs.drain(programs.len().min(MOST_TRIED)..).count();
        if programs.is_empty() {
            return Err(Setback::because(damage.unwrap_or_else(|| why_none(&hand_in.files))));
        }
        let neighbours = hand_in.neighbours.clone();
        Ok(Project { files, sources, programs, untried, neighbours, _unpacked: unpacked })
    }

    /// A project of one file, on which to try a toolchain.
    pub fn of_text(name: &str, text: &str) -> std::io::Result<Project> {
        let folder = temporary_folder()?;
        let file = File { path: folder.path().join(name), name: name.into(), shown: name.into() };
        fs::write(&file.path, text)?;
        let files = vec![file];
        Ok(Project {
            sources: read_sources(&files),
            programs: files.clone(),
            files,
            untried: 0,
            neighbours: Arc::default(),
            _unpacked: vec![folder],
        })
    }

    /// Equal for the same code, whatever its files are called, however its lines end, and
    /// whatever lines of comment it has.
    pub fn likeness(&self) -> [u8; 32] {
        let code =
            self.sources.iter().map(|own| &own.file).filter(|own| !own.is_in_a_build_folder());
        let mut files = Vec::from_iter(code.chain(&self.programs));
        files.sort_by_key(|own| &own.name);
        files.dedup_by_key(|own| &own.name);
        let digest = |own: &File| {
            let bytes = fs::read(&own.path).unwrap_or_default();
            let lines = bytes.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii_end);
            let is_python = Language::of(&own.name).is_some_and(|it| it.family == Family::Python);
            let comment: &[u8] = if is_python { b"#" } else { b"//" };
            let is_code =
                |line: &&[u8]| !line.is_empty() && !line.trim_ascii().starts_with(comment);
            Sha256::digest(Vec::from_iter(lines.filter(is_code)).join(&b'\n')).to_vec()
        };
        let mut digests = Vec::from_iter(files.into_iter().map(digest));
        digests.sort();
        Sha256::digest(digests.concat()).into()
    }

    /// Equal for projects that must behave alike, whatever their programs are called.
    pub fn identity(&self) -> [u8; 32] {
        let digest = |own: &File| {
            let is_program = self.programs.iter().any(|it| it.name == own.name);
            let name = if is_program { own.name.extension() } else { own.name.file_name() };
            let named = Sha256::new().chain_update(name.unwrap_or_default().as_encoded_bytes());
            named
                .chain_update([0])
                .chain_update(fs::read(&own.path).unwrap_or_default())
                .finalize()
                .to_vec()
        };
        let mut digests = Vec::from_iter(self.files.iter().map(digest));
        digests.sort();
        Sha256::digest(digests.concat()).into()
    }
}

fn named(file: &File) -> String {
    printable(&file.name.display().to_string())
}

fn why_none(files: &[File]) -> String {
    match files {
        [] => "The folder holds no program.".into(),
        _ if let Some(packed) = files.iter().find(|own| is_other_archive(&own.name)) => {
            format!("{} cannot be unpacked, since only zip files are.", named(packed))
        }
        [only]
            if only.path.metadata().is_ok_and(|about| about.len() > LARGEST_FILE)
                && !is_zip(&only.name) =>
        {
            format!("{} is over {} MiB.", named(only), LARGEST_FILE >> 20)
        }
        _ => {
            let mut names = Vec::from_iter(files.iter().take(3).map(named));
            names.extend((files.len() > 3).then(|| "…".into()));
            let languages = Language::listed();
            format!("It holds no program in {languages}. It has: {}", names.join(", "))
        }
    }
}

/// Those in a build folder count only if there are no others.
fn read_sources(files: &[File]) -> Vec<Source> {
    let read = |is_built| {
        let files = files.iter().filter(|own| own.is_in_a_build_folder() == is_built);
        Vec::from_iter(files.filter_map(Source::read))
    };
    Some(read(false)).filter(|own| !own.is_empty()).unwrap_or_else(|| read(true))
}

/// Each source that could be a program, with whether another uses it.
fn starting(sources: &[Source]) -> Vec<(&Source, bool)> {
    let whole = Vec::from_iter(sources.iter().filter(|own| own.language.is_some()));
    let is_used = |source: &Source| whole.iter().any(|own| !own.is_test() && own.refers_to(source));
    // A script may leave the reading to a module.
    let delegates = |own: &Source| {
        matches!(own.family(), Family::Python | Family::JavaScript)
            && !own.is_test()
            && whole.iter().any(|other| other.starts && own.refers_to(other))
    };
    let all = Vec::from_iter(whole.iter().map(|&own| (own, is_used(own))));
    let starts = all.iter().filter(|(own, is_used)| own.starts || (!is_used && delegates(own)));
    // What cannot start is still built, so that its author learns why.
    Some(Vec::from_iter(starts.copied())).filter(|own| !own.is_empty()).unwrap_or(all)
}

/// The likeliest first, since of programs with equal scores the first is the one reported.
fn programs(files: &[File], sources: &[Source]) -> Vec<File> {
    let mut found = starting(sources);
    found.sort_by_cached_key(|&(own, is_used)| {
        // An editor's "Hello, World!" reads nothing.
        let reads = own.reads() || sources.iter().any(|part| own.refers_to(part));
        let depth = own.file.name.iter().count();
        (is_used, !reads, own.is_test(), is_draft(&own.file.name), name_rank(&own.file.name), depth)
    });
    let is_script = |own: &&File| is_script(&own.path);
    let others = files.iter().filter(|own| Source::read(own).is_none() && is_runnable(&own.path));
    // An executable beside source is only what that was once built into.
    let others =
        others.filter(|own| found.is_empty() || (is_script(own) && !own.is_in_a_build_folder()));
    found.iter().map(|(own, _)| &own.file).chain(others).cloned().collect()
}

fn name_rank(file: &Path) -> usize {
    let name = stem(file).to_lowercase();
    MAIN_NAMES.iter().position(|own| *own == name).unwrap_or(MAIN_NAMES.len())
}

/// The programs and zips that no other uses.
fn independent(files: &[File]) -> Vec<PathBuf> {
    let sources = read_sources(files);
    let is_all_tests = sources.iter().all(Source::is_test);
    let is_part = |&(own, is_used): &(&Source, bool)| is_used || (own.is_test() && !is_all_tests);
    let used = Vec::from_iter(starting(&sources).into_iter().filter(is_part));
    let is_free = |file: &File| used.iter().all(|(own, _)| own.file.name != file.name);
    let zips = files.iter().filter(|own| is_zip(&own.name)).cloned();
    programs(files, &sources).into_iter().filter(is_free).chain(zips).map(|own| own.name).collect()
}

/// The files and folders at the top that are, or hold, a program, and could be named after a student.
pub(super) fn names_apart(files: &[File]) -> HashSet<String> {
    let all = independent(files);
    let tops = all.iter().filter_map(|own| own.iter().next()).collect::<HashSet<_>>();
    // One folder may be around them all.
    let below = |own: &File| Some(File { name: own.name.iter().skip(1).collect(), ..own.clone() });
    if tops.len() == 1 && all.len() > 1 && files.iter().all(|own| own.name.iter().count() > 1) {
        return names_apart(&Vec::from_iter(files.iter().filter_map(below)));
    }
    let is_personal = |own: &&Path| name_rank(own) == MAIN_NAMES.len() && !is_draft(own);
    tops.into_iter().map(Path::new).filter(is_personal).map(|own| stem(own).into()).collect()
}

/// Whether a folder is one student's project, and not a class.
pub(super) fn is_one(files: &[File], is_one_of_many: bool) -> bool {
    let [only] = &independent(files)[..] else { return false };
    let is_named = name_rank(only) < MAIN_NAMES.len();
    only.starts_with("src")
        || (only.parent() == Some(Path::new("")) && (is_named || is_one_of_many))
}
