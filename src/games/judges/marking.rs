//! Comparing a solution's output with the right one, and saying what kind of mistake it has.

use super::Judge;
use super::reading::{Reading, answers_in, has_text};
use crate::catalogue::{Sentence, say};
use crate::solver::cases::{self, Case};
use crate::text::{INVISIBLE, excerpt};

/// The first thing wrong with an output.
#[derive(Clone, Debug)]
pub struct Flaw {
    pub kind: FlawKind,
    /// The place of the case among them all, counted from 0. None if every case has its answer,
    /// and the fault is in another line.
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

impl Judge {
    /// Spaces at the end of a line, blank lines at the end, and CRLF are forgiven.
    pub fn mark(&self, cases: &[Case], output: &str) -> Option<Flaw> {
        let is_space = |c: char| c.is_ascii_whitespace();
        // These two marks belong to a file that the output was saved in.
        let output = output.trim_start_matches('\u{feff}').trim_end_matches('\u{1a}');
        let lines = output.trim_end_matches(is_space).lines();
        let lines: Vec<_> = lines.map(|line| line.trim_end_matches(is_space)).collect();
        let right = self.output(cases);
        let right_lines: Vec<_> = right.lines().collect();
        let first_unlike = (0..=cases.len()).find(|&at| lines.get(at) != right_lines.get(at))?;
        let flaw = |kind, at: usize, got: Option<&str>, sentences| Flaw {
            kind,
            case: (at < cases.len()).then_some(at),
            expected: right_lines.get(at).map(|&line| line.into()),
            got: got.map(excerpt),
            sentences,
        };

        let winners = self.winners(cases);
        let readings = self.read(&lines, &winners);
        let (count, answers) = (cases.len(), readings.len());
        let is_wrong = |&at: &usize| {
            readings.get(at).map(|r| r.first_wins) != winners.get(at).map(|&wins| Some(wins))
        };
        let wrong = (0..=count).find(is_wrong);
        let Some(at) = wrong.filter(|_| squeezed(output) != squeezed(&right)) else {
            let misprint = || wrong.is_none().then(|| misprint(&lines, &readings, &right_lines));
            let unlike = (first_unlike, lines.get(first_unlike).copied().unwrap_or_default());
            let (at, got) = misprint().flatten().unwrap_or(unlike);
            let slip = self.slip(at + 1, right_lines.get(at).copied(), got);
            return Some(flaw(
                FlawKind::Format,
                at,
                Some(got),
                vec![say!("judge.format.alone"), slip],
            ));
        };

        let reading = readings.get(at);
        let got = reading.map(|reading| lines[reading.line]);
        let unread = match reading {
            Some(Reading { first_wins: None, .. }) => got,
            _ if answers < count => unread_before(&lines, &readings, at, count),
            _ => None,
        };
        let doubt = (answers != count).then(|| say!("judge.out_of_step", count, answers));
        let (kind, sentences) = match cases.get(at) {
            None if answers == count + 1 && !self.counted => {
                (FlawKind::Extra, vec![say!("judge.answers_the_end")])
            }
            None => (FlawKind::Extra, vec![say!("judge.extra", count, answers)]),
            Some(_) if lines.is_empty() => (FlawKind::Missing, vec![say!("judge.silent")]),
            Some(_) if unread.is_some() => {
                let (wins, loses) = (self.first_wins, self.first_loses);
                let unreadable = say!("judge.unreadable", wins, loses);
                let doubt = doubt.filter(|_| reading.is_some());
                (FlawKind::Missing, [unreadable].into_iter().chain(doubt).collect())
            }
            Some(&case) if reading.is_some() => {
                (FlawKind::Answer, doubt.into_iter().chain(self.why(case, winners[at])).collect())
            }
            Some(_) => (FlawKind::Missing, vec![say!("judge.stops_early", count = answers)]),
        };
        Some(flaw(kind, at, unread.or(got), sentences))
    }

    /// As [`Judge::mark`], for text copied from a console, which adds lines of its own.
    pub fn mark_pasted(&self, cases: &[Case], output: &str) -> Option<Flaw> {
        let mut flaw = self.mark(cases, output)?;
        // After a last answer with no line break, the console's prompt comes on the same line.
        if flaw.kind == FlawKind::Missing
            && flaw.case == cases.len().checked_sub(1)
            && let (Some(got), Some(expected)) = (&flaw.got, &flaw.expected)
            && let Some(rest) = got.strip_prefix(expected.as_str())
            && !rest.chars().all(char::is_alphabetic)
        {
            let got = Some(rest.into());
            flaw = Flaw { kind: FlawKind::Format, case: None, expected: None, got, ..flaw };
        }
        if flaw.kind == FlawKind::Format && flaw.case.is_none() {
            flaw.sentences = vec![say!("judge.other_lines")];
        }
        Some(flaw)
    }

    fn why(&self, case: Case, first_wins: bool) -> Vec<Sentence> {
        let truth = if first_wins { say!("judge.first_wins") } else { say!("judge.first_loses") };
        let reasons = cases::explain(self.kind, case).map(|analysis| analysis.sentences);
        let said = [say!("explain.mover_wins"), say!("explain.mover_loses")];
        let reasons = reasons.into_iter().flatten().filter(|own| !said.contains(own));
        [truth].into_iter().chain(reasons).collect()
    }

    /// How a line that names the right winner differs from the one that was expected.
    fn slip(&self, number: usize, expected: Option<&str>, got: &str) -> Sentence {
        let without_digits = |line: &str| line.replace(|c: char| c.is_ascii_digit(), "");
        let is_a_typo = |rest: &str| rest.len() <= 3 && rest.chars().all(char::is_alphabetic);
        let is_invisible = |c: char| INVISIBLE.contains(&c) || c.is_control() && c != '\t';
        let prefix = format!("Case #{number}: ");
        match expected {
            _ if got.is_empty() => say!("judge.format.blank_line"),
            _ if got.contains(is_invisible) && expected.is_some() => say!("judge.format.invisible"),
            _ if without_digits(got).trim().is_empty() => say!("judge.format.numbers"),
            None => say!("judge.format.extra_text"),
            Some(line) if got.eq_ignore_ascii_case(line) => say!("judge.format.capitals"),
            Some(line) if squeezed(got) == squeezed(line) => say!("judge.format.spaces"),
            Some(line) if without_digits(got) == without_digits(line) => {
                say!("judge.format.numbering")
            }
            _ if answers_in(got).len() > 1 => say!("judge.format.one_line"),
            Some(line) if got.strip_prefix(line).is_some_and(|rest| !is_a_typo(rest)) => {
                say!("judge.format.one_line")
            }
            Some(line) if got.ends_with(line) => say!("judge.format.extra_text"),
            _ if self.numbered && !got.starts_with(&prefix) => say!("judge.format.prefix", prefix),
            _ => say!("judge.format.words", wins = self.first_wins, loses = self.first_loses),
        }
    }
}

/// Where every winner is right: the first answer that is miswritten, with its case, or else the
/// first other line that is not blank, with the number of cases.
fn misprint<'a>(
    lines: &[&'a str],
    readings: &[Reading],
    right: &[&str],
) -> Option<(usize, &'a str)> {
    let mut answers = readings.iter().map(|reading| lines[reading.line]).enumerate();
    answers.find(|&(at, line)| line != right[at]).or_else(|| {
        let other = lines.iter().find(|line| !line.is_empty() && !right.contains(line))?;
        Some((right.len(), *other))
    })
}

/// A line that is no answer, in the place where the answer to case `at` was to come.
fn unread_before<'a>(
    lines: &[&'a str],
    readings: &[Reading],
    at: usize,
    count: usize,
) -> Option<&'a str> {
    if readings.is_empty() {
        // A console's own lines are at both ends.
        let from = lines.len().saturating_sub(count) / 2;
        return lines[from..].iter().copied().find(|line| !line.is_empty());
    }
    let texts = lines.iter().filter(|line| has_text(line)).count();
    let is_unbroken = readings.windows(2).all(|pair| pair[1].line <= pair[0].line + 1);
    if at == 0 && is_unbroken && texts < count {
        // The output stops early, and what stands above it is the console's.
        return None;
    }
    let from = at.checked_sub(1).map_or(0, |before| readings[before].line + 1);
    let to = readings.get(at).map_or(lines.len(), |reading| reading.line);
    let mut gap = lines.get(from..to)?.iter().copied().filter(|line| has_text(line));
    if at == 0 { gap.next_back() } else { gap.next() }
}

fn squeezed(text: &str) -> String {
    text.replace(|c: char| c.is_whitespace() || INVISIBLE.contains(&c), "").to_ascii_lowercase()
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
            "\u{feff}Stan wins\r\nOllie wins\r\n\u{1a}",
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
            ("Case #1: aekdycoin\nCase #2: abcdxyz", Missing, Some(1), "“abcdxyzk”"),
            ("Case #1: aekdycoin\n\nCase #2: abcdxyzk", Format, Some(1), "blank"),
            ("Case #1: aekdycoinCase #2: abcdxyzk", Format, Some(0), "line of its own"),
            ("abcdxyzk\nabcdxyzk", Answer, Some(0), "first player wins"),
            ("Case #1: aekdycoin\nCase #2: aekdycoin", Answer, Some(1), "second player wins"),
            ("Case #1: aekdycoin", Missing, Some(1), "stops after 1"),
            ("Case #1: aekdycoin\nCase #2: ?", Missing, Some(1), "not an answer"),
            ("", Missing, Some(0), "nothing"),
        ];
        let openjudge = [
            ("Stan wins\nOllie wins", Format, Some(0), "“win” and “lose”"),
            ("winlose", Format, Some(0), "line of its own"),
            ("win lose", Format, Some(0), "line of its own"),
            ("Piles? win\nPiles? lose\nPiles?", Format, Some(0), "prompt"),
            ("34 12\nwin\n15 24\nlose\n0 0", Format, None, "only numbers"),
            ("win\nlose\nPress any key", Format, None, "prompt"),
            ("win\nlose\n\n-----\nProcess exited", Format, None, "prompt"),
            ("win。\nlose。", Format, Some(0), "nothing after it"),
            ("Enter two piles win\nEnter two piles lose", Format, Some(0), "prompt"),
            ("Result (win/lose): win\nResult (win/lose): lose", Format, Some(0), "prompt"),
            ("win\0\nlose", Format, Some(0), "cannot be seen"),
            ("w\u{200b}in\nlose", Format, Some(0), "cannot be seen"),
            ("win\rlose", Format, Some(0), "cannot be seen"),
            ("win\u{3000}\nlose", Format, Some(0), "spaces"),
            ("win\nnot win", Missing, Some(1), "not an answer"),
            ("twin\nclose", Missing, Some(0), "not an answer"),
            ("win32\nlose", Missing, Some(0), "not an answer"),
            ("win\nlose\nwin", Extra, None, "0 0"),
            ("win\nlose\nwin\nwin", Extra, None, "4 answers"),
            ("lose", Answer, Some(0), "out of step"),
            ("1\n0", Missing, Some(0), "not an answer"),
        ];
        let all = hdu.map(|row| ("hdu3980", row)).into_iter();
        for (name, row) in all.chain(openjudge.map(|row| ("openjudge27623", row))) {
            let (kind, case, text) = marked(name, row.0).unwrap();
            assert!((kind, case) == (row.1, row.2) && text.contains(row.3), "{row:?}: {text}");
        }
    }

    #[test]
    fn a_name_is_read_with_its_verb() {
        for (output, kind, case) in [
            ("Stan loses\nOllie wins", Answer, 0),
            ("Stan wins\nOllie loses", Answer, 1),
            ("Stan wins\nOllie: lost", Answer, 1),
            ("Stan wins\nStan loses", Format, 1),
            ("Stan\nOllie", Format, 0),
            ("Stan never wins\nOllie wins", Missing, 0),
            ("Stan does not win\nOllie wins", Missing, 0),
            ("Stan is beaten\nOllie wins", Missing, 0),
            ("Stan 输了\nOllie wins", Missing, 0),
        ] {
            let found = marked("poj2348", output).unwrap();
            assert_eq!((found.0, found.1), (kind, Some(case)), "{output:?}");
        }
    }

    #[test]
    fn a_consoles_lines_neither_make_a_wrong_case_nor_hide_one() {
        let consoles = [
            ("/usr/bin/python3 main.py", "", ""),
            ("", "", "\nProcess finished with exit code 0"),
            ("stan@ollie:~/win$ ./lose", "", "stan@ollie:~/win$"),
            ("PS C:\\Users\\Stan> java Main", "34 12\n", "0 0\nPS C:\\Users\\Stan>"),
            ("Python 3.12 on win32\nStart: who will win", "Enter a line: 34 12\n", "wins: 120"),
            ("Stan or Ollie?", "Win or lose?\n", "Press any key to close this window . . ."),
        ];
        for judge in Judge::ALL {
            let (cases, right) = (judge.one_file(), judge.output(judge.one_file()));
            let flipped = judge.answer(10, !judge.winners(cases)[9]).to_string();
            for (above, between, below) in consoles {
                let mark = |tenth: &str| {
                    let lines = right.lines().enumerate();
                    let lines = lines.map(|(at, line)| if at == 9 { tenth } else { line });
                    let body: String = lines.map(|line| format!("{between}{line}\n")).collect();
                    let flaw = judge.mark(cases, format!("{above}\n{body}{below}").trim()).unwrap();
                    (flaw.kind, flaw.case)
                };
                let context = format!("{}: {above} {below}", judge.name);
                assert_eq!(mark(right.lines().nth(9).unwrap()), (Format, None), "{context}");
                assert_eq!(mark(&flipped), (Answer, Some(9)), "{context}");
                if !between.contains(char::is_alphabetic) {
                    assert_eq!(mark("wni"), (Missing, Some(9)), "{context}");
                }
            }
        }
    }

    #[test]
    fn a_consoles_line_is_not_the_first_answer_of_a_short_output() {
        for judge in Judge::ALL {
            let cases = judge.one_file();
            let right = judge.output(cases);
            let flipped = judge.answer(1, !judge.winners(cases)[0]).to_string();
            for more in [0, 50] {
                let rest: Vec<_> = right.lines().skip(1).take(more).collect();
                let output = format!("python3 main.py\n{flipped}\n{}", rest.join("\n"));
                let flaw = judge.mark(cases, &output).unwrap();
                assert_eq!((flaw.kind, flaw.got.as_ref()), (Answer, Some(&flipped)), "{output}");
            }
        }
        let misspelt = "wni\nlose\nwni\nlose";
        let judge = Judge::named("openjudge27623").unwrap();
        let flaw = judge.mark(&judge.sample.repeat(5), misspelt).unwrap();
        assert_eq!((flaw.kind, flaw.got.as_deref()), (Missing, Some("wni")));
    }

    #[test]
    fn a_prompt_on_the_last_answers_line_makes_no_case_wrong() {
        for judge in Judge::ALL {
            let right = judge.output(&judge.sample);
            let mark = |rest: &str| {
                let flaw = judge.mark_pasted(&judge.sample, &(right.trim_end().to_owned() + rest));
                flaw.map(|flaw| (flaw.kind, flaw.case))
            };
            for prompt in ["ann@pc:~$ ", "Press any key to continue . . ."] {
                assert_eq!(mark(prompt), Some((Format, None)), "{}: {prompt}", judge.name);
            }
            assert_eq!(mark("xyz"), Some((Missing, Some(judge.sample.len() - 1))));
        }
    }

    proptest! {
        #[test]
        fn only_the_right_output_passes(output in "((win|lose|Ollie|é|\\PC)[ \n]?){0,5}") {
            let lines: Vec<_> = output.trim_ascii_end().lines().map(str::trim_ascii_end).collect();
            prop_assert_eq!(marked("openjudge27623", &output).is_none(), lines == ["win", "lose"]);
        }
    }
}
