//! Comparing a solution's output with the right one, and saying what kind of mistake it has.

use super::Judge;
use crate::catalogue::{Sentence, say};
use crate::solver::cases::{self, Case};
use crate::text::{excerpt, tidy};

/// The first thing wrong with an output.
#[derive(Clone, Debug)]
pub struct Flaw {
    pub kind: FlawKind,
    /// The place of the case among them all, counted from 0. None for what follows the last.
    pub case: Option<usize>,
    /// The line that should have come, if any.
    pub expected: Option<String>,
    /// The line that came, if any, cut short.
    pub got: Option<String>,
    /// What is wrong, and then why the right answer is right.
    pub sentences: Vec<Sentence>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[cfg_attr(test, derive(ts_rs::TS, schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum FlawKind {
    /// It names the wrong winner.
    Answer,
    /// A case has no answer.
    Missing,
    /// There are more answers than cases.
    Extra,
    /// Every winner is right, but not written as the judge wants.
    Format,
}

/// A winner as the output names it, however loosely, with the line that it is on.
type Reading<'a> = (Option<bool>, &'a str);

impl Judge {
    /// Spaces at the end of a line, blank lines at the end, and CRLF are forgiven.
    pub fn mark(&self, cases: &[Case], output: &str) -> Option<Flaw> {
        let (output, right) = (tidy(output), self.output(cases));
        let lines: Vec<_> = output.trim_end().lines().map(str::trim_end).collect();
        let right_lines: Vec<_> = right.lines().collect();
        let differs = |&at: &usize| lines.get(at) != right_lines.get(at);
        let first_unlike = (0..=cases.len()).find(differs)?;
        let flaw = |kind, at: usize, got: Option<&str>, sentences| Flaw {
            kind,
            case: (at < cases.len()).then_some(at),
            expected: right_lines.get(at).map(|&line| line.into()),
            got: got.map(excerpt),
            sentences,
        };

        let (winners, readings) = (self.winners(cases), self.read(&lines, cases.len()));
        let is_wrong =
            |&at: &usize| readings.get(at).map(|r| r.0) != winners.get(at).map(|&w| Some(w));
        let wrong = (0..=cases.len()).find(is_wrong);
        let Some(at) = wrong.filter(|_| squeezed(&output) != squeezed(&right)) else {
            let expected = right_lines.get(first_unlike).copied();
            // After the last answer, a blank line is at fault only for what follows it.
            let mut rest = lines.iter().skip(first_unlike).copied();
            let got = rest.find(|line| expected.is_some() || !line.is_empty());
            let slip = self.slip(first_unlike + 1, expected, got.unwrap_or_default());
            let sentences = vec![say!("judge.format.alone"), slip];
            return Some(flaw(FlawKind::Format, first_unlike, got, sentences));
        };

        let reading = readings.get(at);
        let got = reading.map(|r| r.1).or(lines.get(at).copied().filter(|_| readings.is_empty()));
        let (count, answers) = (cases.len(), readings.len());
        let (kind, sentences) = match (cases.get(at), reading) {
            (None, _) if answers == count + 1 && !self.counted => {
                (FlawKind::Extra, vec![say!("judge.answers_the_end")])
            }
            (None, _) => (FlawKind::Extra, vec![say!("judge.extra", count, answers)]),
            (Some(&case), Some((Some(_), _))) => {
                let doubt = (answers != count).then(|| say!("judge.out_of_step", count, answers));
                (FlawKind::Answer, doubt.into_iter().chain(self.why(case, winners[at])).collect())
            }
            _ if lines.is_empty() => (FlawKind::Missing, vec![say!("judge.silent")]),
            _ if got.is_some() => {
                let (wins, loses) = (self.first_wins, self.first_loses);
                (FlawKind::Missing, vec![say!("judge.unreadable", wins, loses)])
            }
            _ => (FlawKind::Missing, vec![say!("judge.stops_early", count = answers)]),
        };
        Some(flaw(kind, at, got, sentences))
    }

    fn why(&self, case: Case, first_wins: bool) -> Vec<Sentence> {
        let truth = if first_wins { say!("judge.first_wins") } else { say!("judge.first_loses") };
        let reasons = cases::explain(self.kind, case).map(|analysis| analysis.sentences);
        let said = [say!("explain.mover_wins"), say!("explain.mover_loses")];
        let reasons = reasons.into_iter().flatten().filter(|own| !said.contains(own));
        [truth].into_iter().chain(reasons).collect()
    }

    /// The winners that an output names, in the words of whichever judge it seems written for.
    fn read<'a>(&self, lines: &[&'a str], count: usize) -> Vec<Reading<'a>> {
        // Names come before "win", which "Ollie wins" would also pass for.
        let fit = |judge: &&Judge| {
            let named = lines.iter().take(2 * count + 2).flat_map(|line| judge.winners_in(line));
            (named.count(), judge.first_wins.len(), judge.name == self.name)
        };
        let judge = Judge::ALL.iter().max_by_key(fit).unwrap_or(self);
        let named = |&line: &&'a str| judge.winners_in(line).map(move |wins| (Some(wins), line));
        let readings: Vec<_> = lines.iter().flat_map(named).collect();
        if readings.len() == count || lines.len() != count {
            return readings;
        }
        lines.iter().map(|&line| (judge.winners_in(line).last(), line)).collect()
    }

    fn winners_in(&self, line: &str) -> impl Iterator<Item = bool> {
        let words = line.split(|c: char| !c.is_ascii_alphabetic()).filter(|word| word.len() > 2);
        words.filter_map(|word| {
            [(self.first_wins, true), (self.first_loses, false)].into_iter().find_map(
                |(own, wins)| {
                    let own = own.split(' ').next().unwrap_or(own).to_ascii_lowercase();
                    let typos = own.len().div_ceil(5);
                    let is_near = word.len().abs_diff(own.len()) <= typos
                        && strsim::osa_distance(&word.to_ascii_lowercase(), &own) <= typos;
                    is_near.then_some(wins)
                },
            )
        })
    }

    /// How a line that names the right winner differs from the one that was expected.
    fn slip(&self, number: usize, expected: Option<&str>, got: &str) -> Sentence {
        let without_digits = |line: &str| line.replace(|c: char| c.is_ascii_digit(), "");
        let is_a_typo = |rest: &str| rest.len() <= 3 && rest.chars().all(char::is_alphabetic);
        let prefix = format!("Case #{number}: ");
        match expected {
            _ if got.is_empty() => say!("judge.format.blank_line"),
            _ if without_digits(got).trim().is_empty() => say!("judge.format.numbers"),
            None => say!("judge.format.extra_text"),
            Some(line) if got.eq_ignore_ascii_case(line) => say!("judge.format.capitals"),
            Some(line) if squeezed(got) == squeezed(line) => say!("judge.format.spaces"),
            Some(line) if without_digits(got) == without_digits(line) => {
                say!("judge.format.numbering")
            }
            _ if self.winners_in(got).count() > 1 => say!("judge.format.one_line"),
            Some(line) if got.strip_prefix(line).is_some_and(|rest| !is_a_typo(rest)) => {
                say!("judge.format.one_line")
            }
            Some(line) if got.ends_with(line) => say!("judge.format.extra_text"),
            _ if Judge::ALL.iter().all(|judge| judge.winners_in(got).count() == 0) => {
                say!("judge.format.extra_text")
            }
            _ if self.numbered && !got.starts_with(&prefix) => say!("judge.format.prefix", prefix),
            _ => say!("judge.format.words", wins = self.first_wins, loses = self.first_loses),
        }
    }
}

fn squeezed(text: &str) -> String {
    text.replace(char::is_whitespace, "").to_ascii_lowercase()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::FlawKind::*;
    use super::*;
    use crate::catalogue::english;

    /// Both samples are won by the first player and then by the second.
    fn marked(name: &str, output: &str) -> Option<(FlawKind, Option<usize>, String)> {
        let judge = Judge::named(name).unwrap();
        judge.mark(&judge.sample, output).map(|f| (f.kind, f.case, english(&f.sentences)))
    }

    #[test]
    fn what_judges_forgive_is_forgiven() {
        for output in [
            "Stan wins\nOllie wins\n",
            "Stan wins\nOllie wins",
            "Stan wins \t\r\nOllie wins \r\n\r\n\n",
            "\u{feff}Stan wins\rOllie wins\r\u{1a}",
        ] {
            assert_eq!(marked("poj2348", output), None, "{output:?}");
        }
    }

    #[test]
    fn each_mistake_is_named() {
        let hdu = [
            ("aekdycoin\nabcdxyzk", Format, Some(0), "begin with “Case #1: ”"),
            ("Case 1: aekdycoin\nCase 2: abcdxyzk", Format, Some(0), "begin with “Case #1: ”"),
            ("Case #1:aekdycoin\nCase #2:abcdxyzk", Format, Some(0), "spaces"),
            ("Case #0: aekdycoin\nCase #1: abcdxyzk", Format, Some(0), "from 1"),
            ("Case #1: aekdycoin\nCase #1: abcdxyzk", Format, Some(1), "from 1"),
            ("case #1: AekdyCoin\ncase #2: abcdxyzk", Format, Some(0), "capital"),
            ("Case #1: aekdycoin\nCase #2: abcdxyz", Format, Some(1), "“abcdxyzk”"),
            ("Case #1: aekdycoin\n\nCase #2: abcdxyzk", Format, Some(1), "blank"),
            ("Case #1: aekdycoinCase #2: abcdxyzk", Format, Some(0), "line of its own"),
            ("abcdxyzk\nabcdxyzk", Answer, Some(0), "first player wins"),
            ("Case #1: aekdycoin\nCase #2: aekdycoin", Answer, Some(1), "second player wins"),
            ("Case #1: aekdycoin", Missing, Some(1), "stops after 1"),
            ("Case #1: aekdycoin\nCase #2: ?", Missing, Some(1), "names no winner"),
            ("", Missing, Some(0), "nothing"),
        ];
        let openjudge = [
            ("Stan wins\nOllie wins", Format, Some(0), "“win” and “lose”"),
            ("winlose", Format, Some(0), "line of its own"),
            ("win lose", Format, Some(0), "line of its own"),
            ("Piles? win\nPiles? lose\nPiles?", Format, Some(0), "prompt"),
            ("34 12\nwin\n15 24\nlose\n0 0", Format, Some(0), "only numbers"),
            ("win\nlose\nPress any key", Format, None, "prompt"),
            ("win\nlose\n\n-----\nProcess exited", Format, None, "prompt"),
            ("win。\nlose。", Format, Some(0), "nothing after it"),
            ("win\nlose\nwin", Extra, None, "0 0"),
            ("win\nlose\nwin\nwin", Extra, None, "4 answers"),
            ("lose", Answer, Some(0), "out of step"),
            ("1\n0", Missing, Some(0), "names no winner"),
        ];
        let all = hdu.map(|row| ("hdu3980", row)).into_iter();
        for (name, row) in all.chain(openjudge.map(|row| ("openjudge27623", row))) {
            let (kind, case, text) = marked(name, row.0).unwrap();
            assert!((kind, case) == (row.1, row.2) && text.contains(row.3), "{row:?}: {text}");
        }
    }

    proptest! {
        #[test]
        fn only_the_right_output_passes(output in "((win|lose|Ollie|é|\\PC)[ \n]?){0,5}") {
            let lines: Vec<_> = output.trim_end().lines().map(str::trim_end).collect();
            prop_assert_eq!(marked("openjudge27623", &output).is_none(), lines == ["win", "lose"]);
        }
    }
}
