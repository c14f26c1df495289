//! Reading a file or standard input, however it was saved.

mod pairs;
#[cfg(test)]
mod tests;

use std::fs::File;
use std::io::{self, IsTerminal, Read, Write};
use std::path::Path;

use anyhow::{Context, ensure};

pub(super) use pairs::{Cases, Format};

const MAX_MEBIBYTES: u64 = 256;

/// A whole input, decoded.
pub(super) struct Input {
    /// What to call it in messages.
    pub name: String,
    pub text: String,
}

impl Input {
    /// Reads a file, or standard input if there is none or it is `-`.
    pub fn read(file: Option<&Path>) -> anyhow::Result<Input> {
        let file = file.filter(|path| *path != Path::new("-"));
        let name = file.map_or("standard input".into(), |path| path.display().to_string());
        let text = match file {
            Some(path) => File::open(path).map_err(Into::into).and_then(read_text),
            None => {
                if io::stdin().is_terminal() {
                    let keys = if cfg!(windows) { "Ctrl-Z and Enter" } else { "Ctrl-D" };
                    note(&format!("reading from the keyboard; finish with {keys}"));
                }
                read_text(io::stdin().lock())
            }
        };
        Ok(Input { text: text.with_context(|| format!("cannot read {name}"))?, name })
    }
}

/// Tells the user something that is not a result. A closed standard error is no reason to stop.
pub(super) fn note(message: &str) {
    let _ = writeln!(io::stderr(), "note: {message}");
}

fn read_text(source: impl Read) -> anyhow::Result<String> {
    let limit = MAX_MEBIBYTES << 20;
    let mut bytes = Vec::new();
    let length = source.take(limit + 1).read_to_end(&mut bytes)?;
    ensure!(length as u64 <= limit, "it is larger than {MAX_MEBIBYTES} MiB");
    decode(bytes)
}

/// Decodes UTF-8, UTF-16 or, failing those, Latin-1, which agrees with Windows' code page on all
/// that matters here. Lines then end in `\n`, and invisible marks are gone.
pub(super) fn decode(bytes: Vec<u8>) -> anyhow::Result<String> {
    // Without a byte-order mark, UTF-16 shows in the zero half of its first, ASCII, character.
    let mut text = match bytes[..] {
        [0xff, 0xfe, ..] | [1..=0x7f, 0, ..] => utf16(&bytes, u16::from_le_bytes)?,
        [0xfe, 0xff, ..] | [0, 1..=0x7f, ..] => utf16(&bytes, u16::from_be_bytes)?,
        _ => String::from_utf8(bytes)
            .unwrap_or_else(|error| error.as_bytes().iter().copied().map(char::from).collect()),
    };
    ensure!(!text.contains('\0'), "it is not a text file; save it as plain text or CSV in UTF-8");
    if text.contains('\r') {
        text = text.replace("\r\n", "\n").replace('\r', "\n");
    }
    // Byte-order marks, also between joined files; zero-width spaces; and DOS's end-of-file mark.
    text.retain(|character| !matches!(character, '\u{feff}' | '\u{200b}' | '\u{1a}'));
    Ok(text)
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> anyhow::Result<String> {
    let (units, left_over) = bytes.as_chunks();
    ensure!(left_over.is_empty(), "it begins as UTF-16 but ends in the middle of a character");
    let characters = char::decode_utf16(units.iter().copied().map(unit));
    Ok(characters.map(|character| character.unwrap_or(char::REPLACEMENT_CHARACTER)).collect())
}
