//! A judge's input: pairs of positive numbers, perhaps after a title, a header and a count.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, anyhow, bail, ensure};

use super::heading::{has_two_columns, is_heading, puts_paint_first};
use crate::text::{INVISIBLE, tidy};

const MOST_HEADINGS: usize = 20;

/// How much of a bad word a message repeats.
const SHOWN_CHARACTERS: usize = 30;

/// Separators that some countries also put between thousands.
const THOUSANDS_MARKS: [char; 5] = [',', '\u{a0}', '\u{2007}', '\u{202f}', '\u{2009}'];

/// What a file must look like.
#[derive(Clone, Copy, Debug)]
pub struct Layout {
    /// If so, the first number is a count, unless there is a header. If not, a count is a first
    /// line with one number, and `0 0` ends the input.
    pub needs_count: bool,
    /// Whether a pair is beads and paint, whose order matters.
    pub is_ring: bool,
    /// The largest number allowed in a pair.
    pub limit: u64,
}

/// What a file holds.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Cases {
    pub pairs: Vec<[u64; 2]>,
    /// The first line with anything on it after `0 0`.
    pub ignored_from: Option<usize>,
    /// The lines that were taken for a title or a header, each with its start in quotes.
    pub headings: Vec<(usize, String)>,
}

#[derive(Clone, Copy)]
struct Number {
    value: u64,
    line: usize,
}

/// What parts the two numbers of a line, and whether they are in quotes.
type Joint = (char, bool);

struct Reader {
    layout: Layout,
    count: Option<Number>,
    /// The first of a pair that is written one number to a line.
    waiting: Option<Number>,
    /// Whether a line has had a whole pair, or a header two columns.
    has_rows: bool,
    ended: bool,
    /// What is wrong with a heading if it is a case. A header or a count below shows that it is not.
    doubt: Option<anyhow::Error>,
    /// Joints that surely part two numbers somewhere, as in `34,12`.
    parting: BTreeSet<Joint>,
    /// The first line on which each joint could also be a thousands separator, as in `1,234`.
    grouping: BTreeMap<Joint, usize>,
    cases: Cases,
}

impl Cases {
    /// Reads and checks the whole text. An error names the line and the cause.
    pub fn parse(text: &str, layout: Layout) -> anyhow::Result<Cases> {
        let text = match text.is_ascii() && !text.contains(INVISIBLE) {
            true => Cow::from(text),
            // The marks at a file's ends part its numbers from those of a file that was joined to it.
            false => tidy(&text.replace(['\u{feff}', '\u{1a}'], " ")).chars().map(narrow).collect(),
        };
        let mut reader = Reader {
            layout,
            count: None,
            waiting: None,
            has_rows: false,
            ended: false,
            doubt: None,
            parting: BTreeSet::new(),
            grouping: BTreeMap::new(),
            cases: Cases::default(),
        };
        let mut words = Vec::new();
        for (line, text) in (1..).zip(text.lines().flat_map(|line| line.split('\r'))) {
            words.clear();
            words.extend(text.split(is_separator).filter(|word| !word.is_empty()));
            if !words.is_empty() && !reader.pass_heading(line, text, &words)? {
                reader.read_line(line, text, &words)?;
            }
        }
        reader.finish()
    }
}

impl Reader {
    /// True if the line is above the cases, and is not all numbers.
    fn pass_heading(&mut self, line: usize, text: &str, words: &[&str]) -> anyhow::Result<bool> {
        let has_begun = !self.cases.pairs.is_empty() || self.waiting.is_some() || self.ended;
        if has_begun || self.cases.headings.len() == MOST_HEADINGS {
            return Ok(false);
        }
        let Some(error) = words.iter().find_map(|word| read(line, word).err()) else {
            return Ok(false);
        };
        if is_heading(text, words) {
            ensure!(
                !(self.layout.is_ring && puts_paint_first(text)),
                "line {line}: the header has the paint before the beads; put the beads first"
            );
            if words.len() > 1 && words[0] != "#" {
                self.doubt = None;
            }
            if has_two_columns(text) {
                self.parting.insert((',', false));
                self.has_rows = true;
            }
        } else if self.count.is_some() {
            return Err(error);
        } else if text.contains(char::is_alphabetic) {
            self.doubt
                .get_or_insert(anyhow!("{error}; if the line is a title, begin it with \"# \""));
        } else {
            self.doubt.get_or_insert(error);
        }
        self.cases.headings.push((line, quoted(text.trim())));
        Ok(true)
    }

    /// Refuses a line whose separators may be inside its numbers, or leaves that to the whole file.
    fn check_marks(&mut self, line: usize, text: &str, words: &[&str]) -> anyhow::Result<()> {
        let may_group = may_group_thousands(text, &THOUSANDS_MARKS);
        if let [first, second] = words {
            let after = text.split_once(first).map_or("", |(_, after)| after);
            if after.strip_prefix(THOUSANDS_MARKS).is_some_and(|rest| rest.starts_with(second)) {
                let joint = (after.chars().next().unwrap_or_default(), text.contains('"'));
                ensure!(!(may_group && second.starts_with('0')), thousands(line));
                if may_group {
                    self.grouping.entry(joint).or_insert(line);
                } else {
                    self.parting.insert(joint);
                }
            }
        } else if words.len() > 2 && words.iter().all(|word| number(word).is_ok()) {
            let has_cells = text.contains([';', '\t', '"']);
            let spaces_group =
                (has_cells || text.contains(',')) && may_group_thousands(text, &[' ']);
            ensure!(!may_group && !spaces_group, thousands(line));
            let is_decimal = |three: &[u8]| {
                three[1] == b',' && three[0].is_ascii_digit() && three[2].is_ascii_digit()
            };
            ensure!(
                !(has_cells && text.as_bytes().windows(3).any(is_decimal)),
                "line {line}: the numbers seem to have decimal commas; write whole numbers, one \
                 pair to a line"
            );
            // Further columns of a table may hold anything, such as the rows' own numbers.
            ensure!(
                self.cases.headings.is_empty(),
                "line {line}: it has {} columns; under a title or a header, write one pair to a line",
                words.len()
            );
        }
        Ok(())
    }

    fn read_line(&mut self, line: usize, text: &str, mut words: &[&str]) -> anyhow::Result<()> {
        let is_first = self.count.is_none() && self.cases.pairs.is_empty() && !self.ended;
        if let Some(doubt) = self.doubt.take_if(|_| is_first && words.len() > 1) {
            return Err(doubt);
        }
        if !self.ended {
            self.check_marks(line, text, words)?;
            // Two rows that each lack a number are no pair, and one such row is no count.
            let has_cells = text.contains([',', ';']);
            let is_short =
                if is_first { has_cells && self.has_rows } else { has_cells || self.has_rows };
            if words.len() == 1 && is_short {
                bail!(unpaired(read(line, words[0])?));
            }
            self.has_rows |= words.len() > 1;
        }
        if is_first && (self.needs_count() || words.len() == 1) {
            self.count = Some(read(line, words[0])?);
            ensure!(words.len() % 2 == 1, "line {line}: the number of cases must come first");
            words = &words[1..];
        }

        for word in words {
            if self.ended {
                self.cases.ignored_from.get_or_insert(line);
                return Ok(());
            }
            let number = read(line, word)?;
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

    /// A spreadsheet with a header has no place for a count.
    fn needs_count(&self) -> bool {
        self.layout.needs_count && self.cases.headings.is_empty()
    }

    fn finish(self) -> anyhow::Result<Cases> {
        let found = self.cases.pairs.len();
        // A count that is borne out shows that no case was passed over, and no number split.
        if self.waiting.is_none() && self.count.is_some_and(|count| count.value == found as u64) {
            return Ok(self.cases);
        }
        let needs_count = self.needs_count();
        if let Some(doubt) = self.doubt {
            return Err(doubt);
        }
        let unsettled = self.grouping.iter().filter(|(joint, _)| !self.parting.contains(joint));
        if let Some(line) = unsettled.map(|(_, line)| line).min() {
            bail!(
                "line {line}: this could be a pair, or one number with a thousands separator; put \
                 a plain space between the two of a pair, and nothing between thousands"
            );
        }
        match (self.waiting, self.count) {
            (Some(last), Some(Number { value, line })) if !needs_count => bail!(
                "{}. Line {line} has only {value}, and so is taken for a count of pairs",
                unpaired(last)
            ),
            (Some(last), _) => bail!(unpaired(last)),
            _ => {}
        }
        if needs_count || self.count.is_some() {
            let Number { value, line } =
                self.count.context("line 1: it is empty; the number of cases must come first")?;
            let follow = if found == 1 { "pair follows" } else { "pairs follow" };
            bail!("line {line}: the count is {value}, but {found} {follow}");
        }
        match self.cases.headings.first() {
            Some((line, text)) if found == 0 && !self.ended => {
                bail!("line {line}: {text} is not a pair of whole numbers, and none follows")
            }
            _ => Ok(self.cases),
        }
    }
}

/// What a Chinese or Japanese keyboard's full-width character stands for. Unicode's compatibility
/// forms would go too far, and make 10² into 102.
fn narrow(character: char) -> char {
    match character {
        '！'..='～' => char::from((u32::from(character) - 0xfee0) as u8),
        '\u{3000}' => ' ',
        '、' => ',',
        other => other,
    }
}

fn is_separator(character: char) -> bool {
    character.is_whitespace() || matches!(character, ',' | ';' | '"')
}

fn read(line: usize, word: &str) -> anyhow::Result<Number> {
    match number(word) {
        Ok(value) => Ok(Number { value, line }),
        Err(cause) => Err(anyhow!("line {line}: {} {cause}", quoted(word))),
    }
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
fn may_group_thousands(line: &str, marks: &[char]) -> bool {
    line.match_indices(marks).any(|(at, mark)| {
        let before = line[..at].bytes().rev().take_while(u8::is_ascii_digit).count();
        let after = line[at + mark.len()..].bytes().take_while(u8::is_ascii_digit).count();
        (1..=3).contains(&before) && after == 3
    })
}

fn thousands(line: usize) -> String {
    format!(
        "line {line}: the numbers seem to have thousands separators; write them without, one pair \
         to a line"
    )
}

fn unpaired(Number { value, line }: Number) -> String {
    format!("line {line}: {value} is left over; the numbers must come in pairs")
}

/// A word made short and safe for a terminal.
fn quoted(word: &str) -> String {
    let shown = format!("{word:.SHOWN_CHARACTERS$}");
    format!("{shown:?}{}", if shown.len() < word.len() { "…" } else { "" })
}
