//! A judge's input: pairs of positive numbers, perhaps after a count.

use std::char::REPLACEMENT_CHARACTER;

use anyhow::{Context, anyhow, bail, ensure};

use crate::text::tidy;

/// How much of a bad word a message repeats.
const SHOWN_CHARACTERS: usize = 30;

/// Separators that some countries also put between thousands.
const THOUSANDS_MARKS: [char; 5] = [',', REPLACEMENT_CHARACTER, '\u{a0}', '\u{202f}', '\u{2009}'];

/// What a file must look like.
#[derive(Clone, Copy, Debug)]
pub struct Layout {
    /// If so, the first number is a count. If not, a count is a first line with one number, and
    /// `0 0` ends the input.
    pub needs_count: bool,
    /// The largest number allowed in a pair.
    pub limit: u64,
}

/// What a file holds.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Cases {
    pub pairs: Vec<[u64; 2]>,
    /// The first line with anything on it after `0 0`.
    pub ignored_from: Option<usize>,
    /// The first line with a replacement character. It separates numbers, as the no-break space that
    /// it usually was would have, but the user should be told.
    pub undecoded_from: Option<usize>,
}

#[derive(Clone, Copy)]
struct Number {
    value: u64,
    line: usize,
}

struct Reader {
    layout: Layout,
    count: Option<Number>,
    /// The first of a pair that is written one number to a line.
    waiting: Option<Number>,
    ended: bool,
    cases: Cases,
}

impl Cases {
    /// Reads and checks the whole text. An error names the line and the cause.
    pub fn parse(text: &str, layout: Layout) -> anyhow::Result<Cases> {
        ensure!(
            !has_stray_nul(text),
            "it is not a text file; save it as plain text or CSV in UTF-8"
        );
        let text = tidy(text);
        let mut reader =
            Reader { layout, count: None, waiting: None, ended: false, cases: Cases::default() };
        let mut words = Vec::new();
        for (line, text) in (1..).zip(text.lines()) {
            if text.contains(REPLACEMENT_CHARACTER) {
                reader.cases.undecoded_from.get_or_insert(line);
            }
            words.clear();
            words.extend(text.split(is_separator).filter(|word| !word.is_empty()));
            if !words.is_empty() {
                reader.read_line(line, text, &words)?;
            }
        }
        reader.finish()
    }
}

impl Reader {
    fn read_line(&mut self, line: usize, text: &str, mut words: &[&str]) -> anyhow::Result<()> {
        let read = |word| match number(word) {
            Ok(value) => Ok(Number { value, line }),
            Err(cause) => Err(anyhow!("line {line}: {} {cause}", quoted(word))),
        };
        if !self.ended {
            ensure!(
                words.len() <= 2 || !may_group_thousands(text),
                "line {line}: the numbers seem to have thousands separators; write them without, \
                 one pair to a line"
            );
        }
        let is_first = self.count.is_none() && self.cases.pairs.is_empty() && !self.ended;
        if is_first && (self.layout.needs_count || words.len() == 1) {
            self.count = Some(read(words[0])?);
            words.iter().try_for_each(|word| read(word).map(drop))?;
            ensure!(words.len() % 2 == 1, "line {line}: the number of cases must come first");
            words = &words[1..];
        }

        for word in words {
            if self.ended {
                self.cases.ignored_from.get_or_insert(line);
                return Ok(());
            }
            let number = read(word)?;
            match self.waiting.take() {
                Some(first) if first.line != line && words.len() > 1 => bail!(unpaired(first)),
                Some(first) => self.add_pair([first, number])?,
                None => self.waiting = Some(number),
            }
        }
        // Pairing on across lines would hide a missing number, and answer for the wrong pairs.
        match self.waiting {
            Some(last) if words.len() > 1 => bail!(unpaired(last)),
            _ => Ok(()),
        }
    }

    fn add_pair(&mut self, pair: [Number; 2]) -> anyhow::Result<()> {
        let (values, limit) = (pair.map(|number| number.value), self.layout.limit);
        if values == [0, 0] && !self.layout.needs_count {
            self.ended = true;
            return Ok(());
        }
        for Number { value, line } in pair {
            ensure!(
                value > 0,
                "line {line}: a pair cannot have a 0; both numbers must be positive"
            );
            ensure!(value <= limit, "line {line}: {value} is past the limit of {limit}");
        }
        self.cases.pairs.push(values);
        Ok(())
    }

    fn finish(self) -> anyhow::Result<Cases> {
        if let Some(last) = self.waiting {
            bail!(unpaired(last));
        }
        if self.layout.needs_count || self.count.is_some() {
            let Number { value, line } =
                self.count.context("line 1: it is empty; the number of cases must come first")?;
            let found = self.cases.pairs.len();
            let follow = if found == 1 { "pair follows" } else { "pairs follow" };
            ensure!(
                value == found as u64,
                "line {line}: the count is {value}, but {found} {follow}"
            );
        }
        Ok(self.cases)
    }
}

/// NULs are safe to drop only where they alternate with the characters. Anywhere else, dropping
/// them could join stray bytes into a number.
fn has_stray_nul(text: &str) -> bool {
    let breaks_step = |pair: &[u8]| pair.is_ascii() && (pair[0] == 0) == (pair[1] == 0);
    text.contains('\0') && text.as_bytes().windows(2).any(breaks_step)
}

fn is_separator(character: char) -> bool {
    character.is_whitespace() || matches!(character, ',' | ';' | '"' | REPLACEMENT_CHARACTER)
}

fn number(word: &str) -> Result<u64, &'static str> {
    let is_digits = |text: &str| !text.is_empty() && text.bytes().all(|b| b.is_ascii_digit());
    // Spreadsheets add decimals. Three zeros could be a thousand, so they are not dropped.
    let word = word.strip_suffix(".0").or(word.strip_suffix(".00")).unwrap_or(word);
    word.parse().map_err(|_| match word.strip_prefix(['-', '−', '–']) {
        Some(rest) if is_digits(rest) => "is negative; the numbers must be positive",
        _ if is_digits(word) => "is past the limit: it does not fit in 64 bits",
        _ if word.contains(['e', 'E']) && word.parse::<f64>().is_ok() => {
            "has an exponent, so it may have been rounded; write out all its digits"
        }
        _ => "is not a whole number",
    })
}

/// Whether a line such as `1,234 5,678` could be fewer, longer numbers than it seems.
fn may_group_thousands(line: &str) -> bool {
    line.match_indices(THOUSANDS_MARKS).any(|(at, mark)| {
        let before = line[..at].bytes().rev().take_while(u8::is_ascii_digit).count();
        let after = line[at + mark.len()..].bytes().take_while(u8::is_ascii_digit).count();
        (1..=3).contains(&before) && after == 3
    })
}

fn unpaired(Number { value, line }: Number) -> String {
    format!("line {line}: {value} is left over; the numbers must come in pairs")
}

/// A word made short and safe for a terminal.
fn quoted(word: &str) -> String {
    let shown = format!("{word:.SHOWN_CHARACTERS$}");
    format!("{shown:?}{}", if shown.len() < word.len() { "…" } else { "" })
}
