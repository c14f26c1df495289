//! The names that Moodle, Canvas and GitHub Classroom give to what students hand in.

use std::path::Path;

use unicode_normalization::UnicodeNormalization;

use super::HandIn;

const MOODLE: &str = "_assignsubmission_";

/// One file or folder of a download.
#[derive(Debug, PartialEq)]
pub(super) struct Submission {
    pub student: String,
    /// It tells namesakes apart.
    pub id: String,
    /// What the student called it.
    pub name: String,
    pub return_address: Option<String>,
}

/// A Mac keeps an accent apart from its letter.
pub(super) fn of(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().nfc().collect()
}

impl Submission {
    pub fn read(path: &Path) -> Option<Submission> {
        let name = of(path);
        Self::moodle(&name).or_else(|| Self::canvas(&name))
    }

    /// `Ann Lee_4711_assignsubmission_file`, and then `_main.py` unless it is a folder.
    fn moodle(name: &str) -> Option<Submission> {
        let (who, rest) = name.split_once(MOODLE)?;
        let (student, id) = who.rsplit_once('_')?;
        Some(Submission {
            student: student.into(),
            id: id.into(),
            name: rest.split_once('_').map_or(rest, |(_, name)| name).into(),
            return_address: Some(format!("{who}{MOODLE}file_")),
        })
    }

    /// `leeann_4711_123456_main-1.py`, with `LATE_` before the numbers if it was, and `-1` if it was
    /// handed in again.
    fn canvas(name: &str) -> Option<Submission> {
        let is_number = |own: &str| !own.is_empty() && own.bytes().all(|b| b.is_ascii_digit());
        let (student, rest) = name.split_once('_')?;
        let rest = rest.strip_prefix("LATE_").or(rest.strip_prefix("late_")).unwrap_or(rest);
        let (id, rest) = rest.split_once('_').filter(|(id, _)| is_number(id))?;
        // One or two digits are likelier a version or a date.
        let is_files = |(file, _): &(&str, &str)| is_number(file) && file.len() > 2;
        let typed = ["text.html", "link.html"].contains(&rest).then_some(("", rest));
        let (_, name) = rest.split_once('_').filter(is_files).or(typed)?;
        let again = name.rsplit_once('.').and_then(|(stem, ending)| {
            let (stem, _) = stem.rsplit_once('-').filter(|(_, n)| is_number(n) && n.len() < 3)?;
            Some(format!("{stem}.{ending}"))
        });
        let name = again.unwrap_or(name.into());
        Some(Submission { student: student.into(), id: id.into(), name, return_address: None })
    }
}

pub(super) fn is_in_a_download(name: &Path) -> bool {
    name.iter().any(|part| Submission::read(part.as_ref()).is_some())
}

/// GitHub Classroom names each repository after the assignment, and then the student.
pub(super) fn drop_assignment(all: &mut [HandIn]) {
    let [first, _, ..] = &*all else { return };
    let prefixes = first.student.match_indices('-').map(|(at, _)| &first.student[..=at]);
    let is_shared = |prefix: &&str| all.iter().all(|own| own.student.starts_with(prefix));
    let length = prefixes.take_while(is_shared).last().map_or(0, str::len);
    all.iter_mut().for_each(|own| drop(own.student.drain(..length)));
}
