//! Text from elsewhere: read however it was saved, and shown safely.

use std::char::REPLACEMENT_CHARACTER;

use anyhow::ensure;

const EXCERPT_CHARACTERS: usize = 200;

/// The zero halves of UTF-16 without a byte-order mark, marks between joined files, zero-width
/// spaces, and DOS's end-of-file mark.
const INVISIBLE: [char; 4] = ['\0', '\u{feff}', '\u{200b}', '\u{1a}'];

/// A file's text, ready to be split into words: lines end in `\n`, and nothing is invisible.
pub struct Decoded {
    pub text: String,
    /// The first line with a character that could not be decoded. Each of those has become a
    /// no-break space, which is what it usually was. That is a guess, so the user must be told.
    pub guessed_from: Option<usize>,
}

pub fn decode(bytes: &[u8]) -> anyhow::Result<Decoded> {
    let (text, _, is_lossy) = encoding_rs::UTF_8.decode(bytes);
    ensure!(!is_binary(&text), "it is not a text file; save it as plain text or CSV in UTF-8");
    let mut text = text.replace(INVISIBLE, "");
    if text.contains('\r') {
        text = text.replace("\r\n", "\n").replace('\r', "\n");
    }
    if !is_lossy {
        return Ok(Decoded { text, guessed_from: None });
    }
    let guessed_from = text.find(REPLACEMENT_CHARACTER).map(|at| text[..at].split('\n').count());
    Ok(Decoded { text: text.replace(REPLACEMENT_CHARACTER, "\u{a0}"), guessed_from })
}

/// NULs are safe to drop only where they alternate with the characters. Anywhere else, dropping
/// them could join stray bytes into a number.
fn is_binary(text: &str) -> bool {
    let breaks_step = |pair: &[u8]| pair.is_ascii() && (pair[0] == 0) == (pair[1] == 0);
    text.contains('\0') && text.as_bytes().windows(2).any(breaks_step)
}

/// The text without the characters that would command a terminal.
pub fn printable(text: &str) -> String {
    text.replace(char::is_control, "\u{fffd}")
}

/// As much of a line as a message should repeat, made printable.
pub fn excerpt(line: &str) -> String {
    let shown = format!("{line:.EXCERPT_CHARACTERS$}");
    printable(&shown) + if shown.len() < line.len() { "…" } else { "" }
}
