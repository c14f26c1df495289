//! Unpacking a zip file, within its folder and within bounds.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use zip::ZipArchive;

use super::files::{ENVIRONMENT_MARKS, is_clutter};
use crate::text::printable;
use crate::tools::programs::building::Language;

/// No file of a hand-in is larger, unless it is itself a zip.
pub(super) const LARGEST_FILE: u64 = 64 << 20;

/// What may still be unpacked.
pub(super) struct Room {
    bytes: u64,
    files: usize,
    /// In words.
    whole: &'static str,
}

impl Room {
    pub fn for_a_class() -> Room {
        Room { bytes: 4 << 30, files: 200_000, whole: "4 GiB or 200,000 files" }
    }

    pub fn for_a_student() -> Room {
        Room { bytes: 256 << 20, files: 20_000, whole: "256 MiB or 20,000 files" }
    }
}

/// Passes over clutter and environments. Returns a note about each other file that it leaves out.
pub(super) fn unpack(zip: &Path, folder: &Path, room: &mut Room) -> anyhow::Result<Vec<String>> {
    let opened = ZipArchive::new(io::BufReader::new(File::open(zip)?));
    let mut archive = opened.context("it is not a whole zip file")?;
    let names = Vec::from_iter(archive.file_names().flatten().map(|own| own.replace('\\', "/")));
    let environments = environments(&names);
    let mut notes = Vec::new();
    for index in 0..archive.len() {
        let about = archive.by_index_raw(index)?;
        let (shown, size) = (printable(&about.name()?), about.size());
        let mut leave_out = |why| notes.push(format!("skipping {shown}: {why}"));
        let Some(name) = about.enclosed_name().filter(|_| !about.is_symlink()) else {
            leave_out("it leads out of its zip");
            continue;
        };
        let is_inside = |own: &Path| environments.contains(own);
        if name.iter().any(is_clutter) || name.ancestors().any(is_inside) {
            continue;
        }
        ensure!(!about.encrypted(), "it needs a password");
        let (is_folder, to) = (about.is_dir(), folder.join(&name));
        drop(about);
        room.files = room.files.saturating_sub(name.iter().count().min(2));
        let most = if super::is_zip(&name) { 8 * LARGEST_FILE } else { LARGEST_FILE };
        // One student's odd name or huge file must not cost the others their marks.
        let made = fs::create_dir_all(if is_folder { &to } else { to.parent().unwrap_or(folder) });
        let created = made.and_then(|()| (!is_folder).then(|| File::create_new(&to)).transpose());
        match created {
            Err(_) => leave_out("this disk cannot hold a second file of that name, or any"),
            Ok(Some(_)) if size > most => leave_out("it is too large"),
            Ok(Some(mut file)) => {
                ensure!(size <= room.bytes, "it unpacks to more than {}", room.whole);
                room.bytes -= size;
                // The size that it states may be a lie.
                let mut packed = archive.by_index(index)?.take(size);
                io::copy(&mut packed, &mut file).with_context(|| format!("{shown} is damaged"))?;
            }
            Ok(None) => {}
        }
        ensure!(room.files > 0, "it unpacks to more than {}", room.whole);
    }
    Ok(notes)
}

/// The folders that have an environment's mark, and no source beside it.
fn environments(names: &[String]) -> HashSet<PathBuf> {
    let is_mark = |own: &&Path| ENVIRONMENT_MARKS.iter().any(|mark| own.ends_with(mark));
    let marks = names.iter().filter_map(|name| Path::new(name).ancestors().find(is_mark));
    let mut folders: HashSet<_> = marks.filter_map(Path::parent).map(PathBuf::from).collect();
    for source in names.iter().map(Path::new).filter(|own| Language::of(own).is_some()) {
        folders.remove(source.parent().unwrap_or(source));
    }
    folders
}
