//! A glance at source, to tell a program from its parts. Nothing that is built comes from here.

use std::collections::HashSet;
use std::fs;
use std::io::Read;
use std::path::Path;

use super::files::{File, has_ending};
use crate::tools::programs::building::{Family, Language, notebook};

const MOST_READ: u64 = 16 << 20;
const READS_INPUT: [&str; 8] =
    ["input(", "stdin", "open(0", "Sync(0", "readline", "read(0", "prompt", "fileinput"];
const COMPILED_READS: [&str; 5] = ["cin", "scanf", "getchar", "gets(", "System.in"];
const DRAFT_WORDS: [&str; 8] = ["attempt", "backup", "bak", "copy", "draft", "old", "try", "v"];
const OPENS_A_FILE: [&str; 9] = [
    "open(",
    "fstream",
    "File(",
    "FileReader(",
    "FileWriter(",
    "FileInputStream(",
    "PrintStream(",
    "FileSync(",
    "read_to_string(",
];
const FOR_OUTPUT: [&str; 7] =
    ["stdout", "ofstream", "\"w", "'w", "Writer(", "PrintStream(", "write"];

#[derive(Clone)]
pub struct Source {
    pub file: File,
    /// None for a C header.
    pub language: Option<&'static Language>,
    /// Without comments, but with all its lines.
    code: String,
    /// The words of the lines that could name another file.
    named: HashSet<String>,
    /// Whether it has a `main`, or is a script that reads the input.
    pub starts: bool,
}

impl Source {
    pub fn read(file: &File) -> Option<Source> {
        let language = Language::of(&file.name);
        let is_header = has_ending(&file.name, &["h", "hpp", "hh", "hxx"]);
        let family = language.map(|own| own.family).or(is_header.then_some(Family::C))?;
        let mut bytes = Vec::new();
        if file.path.is_file() && !file.path.is_symlink() {
            let _ = fs::File::open(&file.path)
                .and_then(|own| own.take(MOST_READ).read_to_end(&mut bytes));
        }
        let text = encoding_rs::UTF_8.decode(&bytes).0;
        let text = notebook(&file.name, &bytes).and_then(Result::ok).unwrap_or(text.into());
        let code = uncommented(&text, if family == Family::Python { "#" } else { "//" });
        let is_naming = |line: &&str| {
            let signs = ["import", "include", "require", "from ", "mod "];
            family == Family::Java || signs.iter().any(|own| line.contains(own))
        };
        let is_apart = |c: char| !c.is_alphanumeric() && !"_-".contains(c);
        let words = code.lines().filter(is_naming).flat_map(|line| line.split(is_apart));
        let starts = match family {
            Family::Python | Family::JavaScript => {
                READS_INPUT.iter().chain(&["__main__"]).any(|own| code.contains(own))
            }
            _ => code.match_indices("main").any(|(at, _)| {
                !code[..at].ends_with(|c: char| c.is_alphanumeric() || "_.".contains(c))
                    && code[at + 4..].trim_start().starts_with('(')
            }),
        };
        let named = words.map(String::from).collect();
        Some(Source { file: file.clone(), language, code, named, starts })
    }

    pub fn family(&self) -> Family {
        self.language.map_or(Family::C, |own| own.family)
    }

    pub fn stem(&self) -> &str {
        stem(&self.file.name)
    }

    /// Whether it imports, includes or uses the other.
    pub fn refers_to(&self, other: &Source) -> bool {
        let is_index = ["__init__", "mod", "index"].contains(&other.stem());
        let folder = other.file.name.parent().filter(|_| is_index).map(stem);
        self.file.name != other.file.name
            && self.family() == other.family()
            && self.named.contains(folder.unwrap_or(other.stem()))
            && (self.family() != Family::C || self.mentions(&other.file.name))
    }

    pub fn mentions(&self, file: &Path) -> bool {
        file.file_name().is_some_and(|name| self.code.contains(&*name.to_string_lossy()))
    }

    pub fn uses(&self, word: &str) -> bool {
        self.code.contains(word)
    }

    pub fn reads(&self) -> bool {
        READS_INPUT.iter().chain(&COMPILED_READS).any(|own| self.uses(own))
    }

    /// Whether it imports from a package of this name.
    pub fn imports(&self, name: &str) -> bool {
        self.named.contains(name)
    }

    /// Whether it seems to be an earlier version of something, such as `game2.cpp` of `game.cpp`.
    pub fn is_draft_among(&self, all: &[&Source]) -> bool {
        let extends =
            |own: &&Source| own.stem() != self.stem() && self.stem().starts_with(own.stem());
        is_draft(&self.file.name) || all.iter().any(extends)
    }

    pub fn is_test(&self) -> bool {
        let stem = self.stem();
        let is_named = stem.starts_with("test_")
            || ["_test", "Test", ".test"].iter().any(|own| stem.ends_with(own));
        let folders = self.file.name.parent().into_iter().flatten();
        is_named
            || ["test", "tests", "setup", "conftest"].contains(&stem)
            || folders.into_iter().any(|own| own == "test" || own == "tests")
    }

    /// The number and text of the first line that opens a file by its name.
    pub fn line_that_opens(&self, is_for_output: bool) -> Option<(usize, &str)> {
        let has = |line: &str, words: &[&str]| words.iter().any(|own| line.contains(own));
        (1..).zip(self.code.lines().map(str::trim)).find(|(_, line)| {
            has(line, &OPENS_A_FILE)
                && line.contains(['"', '\''])
                && !has(line, &["/dev/std", "(0", "#include"])
                && has(line, &FOR_OUTPUT) == is_for_output
        })
    }
}

/// A file's name without its ending, nor the `.txt` that Notepad adds to that.
pub(super) fn stem(file: &Path) -> &str {
    let stem = Path::new(file.file_stem().unwrap_or_default());
    let is_doubled = has_ending(file, &["txt"]) && Language::of(stem).is_some();
    stem.file_stem().filter(|_| is_doubled).unwrap_or(stem.as_os_str()).to_str().unwrap_or_default()
}

/// Such as `v2.py`, `old/main.c` or `euclid - Copy.py`.
pub(super) fn is_draft(file: &Path) -> bool {
    let name = file.with_extension("").to_string_lossy().to_lowercase();
    name.split(|c: char| !c.is_alphabetic()).any(|word| DRAFT_WORDS.contains(&word))
}

fn uncommented(text: &str, to_the_end: &str) -> String {
    let (mut code, mut is_within) = (String::new(), false);
    for mut line in text.lines() {
        loop {
            if is_within {
                let Some((_, after)) = line.split_once("*/") else { break };
                (line, is_within) = (after, false);
            }
            let before = line.split(to_the_end).next().unwrap_or_default();
            match before.find("/*").filter(|_| to_the_end == "//") {
                Some(at) => {
                    code += &line[..at];
                    (line, is_within) = (&line[at + 2..], true);
                }
                None => break code += before,
            }
        }
        code.push('\n');
    }
    code
}
