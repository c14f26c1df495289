//! A folder of dated backups, which may be those of several databases.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use uuid::Uuid;

use super::backup::back_up_after;
use super::snapshot::{Label, OnProgress, Snapshot, digest_of};
use crate::server::database::driver::is_served;
use crate::server::database::error::{Error, Result};

/// `#` is a digit.
const BACKUP: &str = "lastmove-####-##-##T######.###Z.db";
/// No backup is still being written after this long.
const ABANDONED: Duration = Duration::from_hours(24);

pub struct Folder<'a> {
    pub path: &'a Path,
    /// The database that is being backed up or restored.
    pub database: &'a Path,
}

struct Backup {
    path: PathBuf,
    /// `None` if the file cannot be read.
    database: Option<Uuid>,
    /// The digits of its date, unless the clock was then behind the backup that it follows.
    place: i64,
}

pub struct Rotation {
    pub deleted: Vec<PathBuf>,
    /// The files that were left because they are another database's, or cannot be read.
    pub strangers: usize,
}

impl Folder<'_> {
    /// Writes a dated backup, and gives its path.
    pub fn add(&self, source: &Snapshot, progress: impl OnProgress) -> Result<PathBuf> {
        let backups =
            self.backups(|path| dunce::canonicalize(path).is_ok_and(|real| real != source.path))?;
        let last = backups.iter().rfind(|backup| backup.database == Some(source.database()));
        let path = self.path.join(format!("lastmove-{}.db", source.date()?));
        back_up_after(source, &path, last.map_or(0, |last| last.place), progress)?;
        Ok(path)
    }

    /// The backup to restore in the place of the database `own`. One that cannot be read is not
    /// passed over, and there is no guessing between databases.
    pub fn newest(&self, own: Option<Uuid>) -> Result<PathBuf> {
        let backups = self.backups(|_| true)?;
        let mut newest_of_each = Vec::<&Backup>::new();
        for backup in backups.iter().rev().filter(|backup| backup.database.is_some()) {
            if newest_of_each.iter().all(|newer| newer.database != backup.database) {
                newest_of_each.push(backup);
            }
        }
        let first_own = backups.iter().find(|backup| own.is_some() && backup.database == own);
        // If it came only after another, it may be an empty one that took a lost one's place.
        let is_no_heir =
            |first: &Backup| newest_of_each.iter().all(|last| last.place >= first.place);
        let wanted = match newest_of_each[..] {
            [] => None,
            [only] => only.database,
            _ if first_own.is_some_and(is_no_heir) => own,
            _ => return Err(choice_of(&newest_of_each)),
        };
        let newest = backups.iter().rfind(|backup| backup.database == wanted);
        let newest = newest.ok_or(Error::Unusable("it has no dated backups".into()))?;
        // Whether one that cannot be read came later, only its date can tell.
        let is_doubt = |backup: &&Backup| backup.database.is_none() && backup.path > newest.path;
        Ok(backups.iter().rfind(is_doubt).unwrap_or(newest).path.clone())
    }

    /// Deletes the oldest backups of `database` until `keep` are left, `new` among them, and the
    /// drafts of interrupted runs.
    pub fn rotate(&self, database: Uuid, new: &Path, keep: usize) -> Result<Rotation> {
        for draft in self.files(|ending| ending.ends_with(".partial"))? {
            if draft.metadata()?.modified()?.elapsed().is_ok_and(|age| age > ABANDONED) {
                fs::remove_file(draft)?;
            }
        }
        // One that has been served is somebody's database now.
        let others = self.backups(|path| path != new && !is_served(path))?;
        let own = others.iter().filter(|backup| backup.database == Some(database));
        let mut deleted = Vec::from_iter(own.map(|backup| backup.path.clone()));
        let strangers = others.len() - deleted.len();
        deleted.truncate((deleted.len() + 1).saturating_sub(keep));
        deleted.iter().try_for_each(fs::remove_file)?;
        Ok(Rotation { deleted, strangers })
    }

    /// Oldest first.
    fn backups(&self, is_wanted: impl Fn(&Path) -> bool) -> Result<Vec<Backup>> {
        let own = digest_of(self.database);
        // A copy of a database that is backed up from another path is another database.
        let identity = |Label { database, source, .. }| match source {
            _ if source == own => database,
            _ => Uuid::from_u128(database.as_u128() ^ u128::from(source.cast_unsigned())),
        };
        let describe = |path: PathBuf| {
            let name = path.file_name().unwrap_or_default().as_encoded_bytes();
            let digits = name.iter().filter(|byte| byte.is_ascii_digit());
            let date = digits.fold(0, |date, digit| date * 10 + i64::from(digit - b'0'));
            let label = Label::of(&path).ok();
            let place = label.map_or(date, |label| date.max(label.follows.saturating_add(1)));
            Backup { path, database: label.map(identity), place }
        };
        let paths = self.files(str::is_empty)?.into_iter().filter(|path| is_wanted(path));
        let mut backups = Vec::from_iter(paths.map(describe));
        backups.sort_by_key(|backup| backup.place);
        Ok(backups)
    }

    /// The files that have a backup's name and then a wanted ending, in order of name.
    fn files(&self, is_wanted: impl Fn(&str) -> bool) -> Result<Vec<PathBuf>> {
        let fits = |(own, shape): (u8, u8)| match shape {
            b'#' => own.is_ascii_digit(),
            _ => own == shape,
        };
        let mut found = Vec::new();
        for entry in fs::read_dir(self.path)? {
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

fn choice_of(backups: &[&Backup]) -> Error {
    let mut words =
        String::from("it holds backups of several databases, so name a file. The newest of each:");
    for Backup { path, .. } in backups {
        let rows =
            Snapshot::of(path).map_or("damaged".into(), |own| format!("{} rows", own.rows()));
        words += &format!("\n  {} ({rows})", path.display());
    }
    Error::Unusable(words)
}
