//! Finding the answers in an output, among prompts, echoed input and a console's own lines. A word
//! that is only like an answer is never one.

use super::Judge;

/// Each with whether it is the first player's.
const NAMES: [(&str, bool); 4] =
    [("stan", true), ("ollie", false), ("aekdycoin", true), ("abcdxyzk", false)];
const VERBS: [(&str, bool); 6] = [
    ("wins", true),
    ("win", true),
    ("won", true),
    ("loses", false),
    ("lose", false),
    ("lost", false),
];
const DENIALS: [&str; 6] = ["not", "never", "n't", "no", "不", "没"];
const PROMPT_ENDS: [char; 6] = [':', '?', '>', '=', '：', '？'];

/// What the output says of one case.
#[derive(Clone, Copy)]
pub struct Reading {
    /// None if the line stands in an answer's place, and is not one.
    pub first_wins: Option<bool>,
    /// Counted from 0.
    pub line: usize,
}

impl Judge {
    /// The answers, by whichever way of reading fits the cases best.
    pub(super) fn read(&self, lines: &[&str], winners: &[bool]) -> Vec<Reading> {
        let by = |read: &dyn Fn(&str) -> Vec<bool>| -> Vec<Reading> {
            let of_line = |(line, text): (usize, &&str)| {
                read(text).into_iter().map(move |wins| Reading { first_wins: Some(wins), line })
            };
            lines.iter().enumerate().flat_map(of_line).collect()
        };
        let own = [true, false].map(|wins| (letters(&self.answer(1, wins).to_string()), wins));
        let bare = by(&|text| match answers_in(text)[..] {
            [wins] if own.contains(&(letters(text), wins)) => vec![wins],
            _ => Vec::new(),
        });
        let prompted = by(&answers_in);
        // Words before an answer may change its sense, so this way can clear an output but not accuse it.
        let wordy = by(&|text| Vec::from_iter(last_words(text)));
        let is_right = |readings: &&Vec<Reading>| {
            readings.iter().map(|r| r.first_wins).eq(winners.iter().copied().map(Some))
        };
        let distance = |readings: &Vec<Reading>| readings.len().abs_diff(winners.len());
        let nearest = if distance(&bare) <= distance(&prompted) { &bare } else { &prompted };
        let mut others = [&prompted, &wordy].into_iter().filter(|_| distance(nearest) > 0);
        let readings = others.find(is_right).unwrap_or(nearest);
        with_holes(readings, lines, winners.len())
    }
}

/// Whether a line is more than blank, or than echoed input.
pub fn has_text(line: &str) -> bool {
    line.contains(|c: char| !c.is_ascii_digit() && !c.is_whitespace())
}

/// If the other lines among the answers make up the number of cases, each stands for a case.
fn with_holes(readings: &[Reading], lines: &[&str], count: usize) -> Vec<Reading> {
    let between = readings.windows(2).flat_map(|pair| pair[0].line + 1..pair[1].line);
    let holes = between.filter(|&line| has_text(lines[line]));
    let mut all = readings.to_vec();
    all.extend(holes.map(|line| Reading { first_wins: None, line }));
    all.sort_by_key(|reading| reading.line);
    if all.len() == count { all } else { readings.to_vec() }
}

/// Whether the first player wins, by each answer that ends a line, alone or after a prompt.
pub fn answers_in(line: &str) -> Vec<bool> {
    let line = line.to_ascii_lowercase();
    let mut rest = line.trim_end_matches(|c: char| !c.is_alphanumeric());
    let (mut found, mut sure) = (Vec::new(), 0);
    while let Some((before, wins)) = strip_answer(rest) {
        let (words, gap) = split_gap(before);
        if gap.ends_with(['/', '\\']) {
            break;
        }
        found.push(wins);
        rest = words.strip_suffix("case").map_or(words, |words| split_gap(words).0);
        if rest.is_empty() || gap.contains(PROMPT_ENDS) {
            sure = found.len();
        }
    }
    found.truncate(sure);
    found.reverse();
    found
}

/// The answer that ends a line, after any words but a denial.
fn last_words(line: &str) -> Option<bool> {
    let line = line.to_ascii_lowercase();
    let (before, wins) = strip_answer(line.trim_end_matches(|c: char| !c.is_alphanumeric()))?;
    let is_joined = before.ends_with(|c: char| c.is_ascii_alphabetic() || "/\\".contains(c));
    let is_denied = DENIALS.iter().any(|word| before.trim_end().ends_with(word));
    (!is_joined && !is_denied).then_some(wins)
}

/// Takes a name, a verb, or a name and its verb from the end. A verb alone is the first player's.
fn strip_answer(text: &str) -> Option<(&str, bool)> {
    let Some((before, wins)) = strip(text, &VERBS) else { return strip(text, &NAMES) };
    Some(match strip(split_gap(before).0, &NAMES) {
        Some((before, is_first)) => (before, is_first == wins),
        None => (before, wins),
    })
}

fn strip<'a>(text: &'a str, words: &[(&str, bool)]) -> Option<(&'a str, bool)> {
    words.iter().find_map(|&(word, meaning)| Some((text.strip_suffix(word)?, meaning)))
}

/// Up to the last letter, and what follows it.
fn split_gap(text: &str) -> (&str, &str) {
    text.split_at(text.trim_end_matches(|c: char| !c.is_alphabetic()).len())
}

fn letters(text: &str) -> String {
    text.replace(|c: char| c.is_ascii_digit() || c.is_whitespace(), "").to_ascii_lowercase()
}
