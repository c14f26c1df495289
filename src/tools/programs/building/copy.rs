//! The copy of a hand-in that is built. Its bytes are the student's own, unless those have failed to
//! build and are given a second chance.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value;

use super::language::ending;
use super::{Family, Language, Setback};
use crate::text::tidy;
use crate::tools::programs::hand_ins::{File, Project};

/// The Python of a notebook's cells, in order. None if the file is no notebook.
pub fn notebook(name: &Path, bytes: &[u8]) -> Option<Result<String, serde_json::Error>> {
    ending(name).filter(|own| own == "ipynb")?;
    let parsed = serde_json::from_str::<Value>(&encoding_rs::UTF_8.decode(bytes).0);
    Some(parsed.map(|whole| {
        let cells = whole["cells"].as_array().into_iter().flatten();
        let code =
            cells.filter(|cell| cell["cell_type"] == "code").map(|cell| match &cell["source"] {
                Value::Array(lines) => lines.iter().filter_map(Value::as_str).collect(),
                text => text.as_str().unwrap_or_default().to_owned(),
            });
        // `%time` and `!pip` are orders to the notebook.
        let is_order = |line: &str| {
            line.strip_prefix(['%', '!'])
                .is_some_and(|rest| rest.starts_with(|c: char| c == '%' || c.is_alphabetic()))
        };
        let line = |own: &str| format!("{}{own}\n", if is_order(own) { "# " } else { "" });
        code.map(|cell: String| cell.lines().map(line).collect::<String>()).collect()
    }))
}

/// The text without the marks that editors and web pages leave. Bytes that are not UTF-8 become
/// question marks: harmless in a comment, and seen anywhere else.
fn mended(bytes: &[u8]) -> String {
    tidy(&encoding_rs::UTF_8.decode(bytes).0).replace('\u{fffd}', "?").replace('\u{a0}', " ")
}

/// Whether a second chance would be any different.
pub(super) fn can_be_mended(file: &File) -> bool {
    let bytes = fs::read(&file.path).unwrap_or_default();
    mended(&bytes).as_bytes() != String::from_utf8_lossy(&bytes).replace("\r\n", "\n").as_bytes()
}

pub(super) fn has_unread_text(file: &File) -> bool {
    encoding_rs::UTF_8.decode(&fs::read(&file.path).unwrap_or_default()).2
}

/// Where a file's copy is, within the folder of them all. Source has the ending that its tool wants.
pub(super) fn name_of(project: &Project, file: &File) -> PathBuf {
    let Some((language, ending)) = Language::of(&file.name).zip(ending(&file.name)) else {
        return file.name.clone();
    };
    let name = file.name.to_string_lossy();
    let stem = &name[..name.len() - if name.to_lowercase().ends_with(".txt") { 4 } else { 0 }];
    match language.family {
        // A lone `random.py` would import itself.
        Family::Python if project.sources.len() == 1 => file.name.with_file_name("Main.py"),
        Family::Python if ending == "ipynb" => format!("{stem}.py").into(),
        _ => Path::new(stem).with_extension(ending),
    }
}

pub(super) fn write(project: &Project, folder: &Path, is_mended: bool) -> Result<(), Setback> {
    for file in &project.files {
        let unread = |cause: &dyn std::fmt::Display| {
            Setback::because(format!("{} cannot be read: {cause}.", file.name.display()))
        };
        let mut bytes = fs::read(&file.path).map_err(|cause| unread(&cause))?;
        let is_program = project.programs.iter().any(|own| own.name == file.name);
        let source = project.sources.iter().find(|own| own.file.name == file.name);
        match notebook(&file.name, &bytes) {
            Some(Ok(code)) => bytes = code.into(),
            Some(Err(cause)) if is_program && project.programs.len() == 1 => {
                return Err(unread(&cause));
            }
            _ => {}
        }
        if is_mended && source.is_some() {
            bytes = mended(&bytes).into();
        }
        if source.is_some_and(|own| own.family() == Family::C) && !cfg!(windows) {
            bytes = with_standard_formats(&bytes);
        }
        let to = folder.join(name_of(project, file));
        // A file and a folder of one name can only have come from a student's archive.
        let written =
            fs::create_dir_all(to.parent().unwrap_or(folder)).and_then(|()| fs::write(&to, bytes));
        match written {
            Err(cause) if cause.kind() != std::io::ErrorKind::StorageFull => {
                return Err(unread(&cause));
            }
            other => other?,
        }
    }
    Ok(())
}

/// `%I64d` is how the judges that run on Windows read and print a 64-bit number. It compiles here
/// too, but means something else.
fn with_standard_formats(source: &[u8]) -> Vec<u8> {
    let (mut all, mut rest, mut is_quoted) = (Vec::new(), source, false);
    loop {
        let (written, length) = match rest {
            [b'%', b'I', b'6', b'4', b'd' | b'i' | b'u' | b'x', ..] if is_quoted => {
                (&b"%ll"[..], 4)
            }
            [b'\\', _, ..] => (&rest[..2], 2),
            [byte, ..] => {
                is_quoted = *byte != b'\n' && is_quoted != (*byte == b'"');
                (&rest[..1], 1)
            }
            [] => return all,
        };
        all.extend(written);
        rest = &rest[length..];
    }
}
