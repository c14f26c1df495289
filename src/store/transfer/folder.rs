//! A folder of dated backups.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::Snapshot;
use crate::store::Result;
use crate::store::driver::files::beside;

/// `#` is a digit. Names sort by age.
const BACKUP: &str = "lastmove-####-##-##T######.###Z.db";
/// No backup is still being written after this long.
const ABANDONED: Duration = Duration::from_hours(24);

pub struct Folder<'a>(pub &'a Path);

impl Folder<'_> {
    pub fn place_for(&self, source: &Snapshot) -> Result<PathBuf> {
        Ok(self.0.join(format!("lastmove-{}.db", source.date()?)))
    }

    pub fn newest(&self) -> Result<Option<PathBuf>> {
        Ok(self.files(str::is_empty)?.pop())
    }

    /// Deletes the oldest backups until `keep` are left, and the drafts of interrupted runs. `new`
    /// stays even if the date has been set back. Returns the backups that went.
    pub fn rotate(&self, new: &Path, keep: usize) -> Result<Vec<PathBuf>> {
        for draft in self.files(|ending| ending.ends_with(".partial"))? {
            if draft.metadata()?.modified()?.elapsed().is_ok_and(|age| age > ABANDONED) {
                fs::remove_file(draft)?;
            }
        }
        let mut old = self.files(str::is_empty)?;
        // One that has been served is somebody's database now.
        old.retain(|path| path != new && !beside(path, "-lock").exists());
        old.truncate((old.len() + 1).saturating_sub(keep));
        old.iter().try_for_each(fs::remove_file)?;
        Ok(old)
    }

    /// The files that have a backup's name and then a wanted ending, oldest first.
    fn files(&self, is_wanted: impl Fn(&str) -> bool) -> Result<Vec<PathBuf>> {
        let fits = |(own, shape): (u8, u8)| match shape {
            b'#' => own.is_ascii_digit(),
            _ => own == shape,
        };
        let mut found = Vec::new();
        for entry in fs::read_dir(self.0)? {
            let entry = entry?;
            if let Some(name) = entry.file_name().to_str()
                && let Some((name, ending)) = name.split_at_checked(BACKUP.len())
                && name.bytes().zip(BACKUP.bytes()).all(fits)
                && is_wanted(ending)
                && entry.file_type()?.is_file()
            {
                found.push(entry.path());
            }
        }
        found.sort();
        Ok(found)
    }
}
