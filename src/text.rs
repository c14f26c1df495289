//! Text from elsewhere: made ready to be split into words, and shown safely.

const EXCERPT_CHARACTERS: usize = 200;

/// Marks between joined files, zero-width spaces, and DOS's end-of-file mark.
pub const INVISIBLE: [char; 3] = ['\u{feff}', '\u{200b}', '\u{1a}'];

/// The text with nothing invisible in it, and with lines that end in `\n`.
pub fn tidy(text: &str) -> String {
    text.replace(INVISIBLE, "").replace("\r\n", "\n").replace('\r', "\n")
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
