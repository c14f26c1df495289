//! Reading a file or standard input as text.

#[cfg(test)]
mod tests;

use std::fs::File;
use std::io::{self, IsTerminal, Read};
use std::path::Path;

use anyhow::{Context, bail, ensure};

use super::note;
use crate::text::tidy;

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

pub(super) fn read_text(source: impl Read) -> anyhow::Result<String> {
    let limit = MAX_MEBIBYTES << 20;
    let mut bytes = Vec::new();
    let length = source.take(limit + 1).read_to_end(&mut bytes)?;
    ensure!(length as u64 <= limit, "it is larger than {MAX_MEBIBYTES} MiB");
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(&bytes);
    // No text has a NUL, but UTF-16 without its mark decodes to many.
    if let Some(at) = text.find(|c| c == '\0' || is_malformed && c == char::REPLACEMENT_CHARACTER) {
        let line = tidy(&text[..at]).matches('\n').count() + 1;
        bail!("line {line} is not in UTF-8; save it as that (\"CSV UTF-8\" in a spreadsheet)");
    }
    // A large file that needed no decoding is not held twice.
    Ok(if text.as_bytes() == bytes { String::from_utf8(bytes)? } else { text.into() })
}
