//! The commands that build and run each language's programs.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::toolchain::Toolchain;
use super::{Family, Setback};
use crate::tools::programs::limits::{Limit, Limits};

pub(super) const EXECUTABLE: &str = if cfg!(windows) { "program.exe" } else { "program" };
/// What the judges that run on Windows have, and other systems lack.
pub(super) const WINDOWS_WORDS: [(&str, &str); 2] =
    [("scanf_s", "scanf"), ("__int64", "long long")];
/// What stands in for GCC's `bits/stdc++.h` where the compiler has none, as on a Mac.
const USUAL_HEADERS: &str = "algorithm array bitset cassert cctype cfloat chrono climits cmath \
    complex cstdint cstdio cstdlib cstring ctime deque fstream functional iomanip iostream iterator \
    limits list map memory numeric queue random set sstream stack stdexcept string tuple \
    unordered_map unordered_set utility vector";
/// Given bytes, `compile` would pass a comment that is not UTF-8, which running the file does not.
const CHECK_PYTHON: &str = "import sys, importlib.util; sys.tracebacklimit = 0; name = sys.argv[1]; \
    compile(importlib.util.decode_source(open(name, 'rb').read()), name, 'exec')";
const RUN_PYTHON_FROM_ROOT: &str = "import os, runpy, sys; root, name = sys.argv[1:]; \
    sys.argv[:] = [name]; sys.path[:1] = [os.path.dirname(name), root]; \
    runpy.run_path(name, run_name='__main__')";

/// One try at building. Its paths are those of the copy.
pub(super) struct Job<'a> {
    pub chain: &'a Toolchain,
    pub program: PathBuf,
    /// The other files that are compiled with it.
    pub parts: Vec<PathBuf>,
    /// Where its headers and classes may be.
    pub folders: Vec<PathBuf>,
    pub definitions: Vec<String>,
    /// The edition in a `Cargo.toml`.
    pub edition: Option<String>,
    /// The folder from which a Python program imports its own package, as an IDE lets it.
    pub root: Option<PathBuf>,
    /// Where the compiler runs, and leaves what it makes.
    pub out: &'a Path,
}

fn words<const N: usize>(all: [&str; N]) -> Vec<OsString> {
    all.map(OsString::from).into()
}

impl Job<'_> {
    pub fn build(&self) -> std::io::Result<Vec<OsString>> {
        let Job { chain, program, parts, folders, definitions, edition, out, .. } = self;
        let mut flags = Vec::from_iter(chain.flags.iter().map(OsString::from));
        let files = Vec::from_iter([program].into_iter().chain(parts).map(OsString::from));
        let arguments = match chain.language.family {
            Family::C => {
                let includes = USUAL_HEADERS.split(' ').map(|name| format!("#include <{name}>\n"));
                fs::create_dir_all(out.join("bits"))?;
                fs::write(out.join("bits/stdc++.h"), String::from_iter(includes))?;
                let folders = folders.iter().map(OsString::from).chain([out.into()]);
                let searched = folders.flat_map(|own| ["-idirafter".into(), own]).collect();
                let defined = definitions.iter().map(OsString::from).collect();
                [files, words(["-w", "-lm", "-o", EXECUTABLE]), searched, defined, flags].concat()
            }
            Family::Rust => {
                if let Some(own) = flags.iter_mut().find(|own| *own == "--edition=2021") {
                    *own = format!("--edition={}", edition.as_deref().unwrap_or("2021")).into();
                }
                [flags, words(["-Awarnings", "--crate-name=program", "-o", EXECUTABLE]), files]
                    .concat()
            }
            Family::Java => {
                let searched = std::env::join_paths(folders).unwrap_or_default();
                let fixed =
                    ["-J-Xmx1g", "-J-Duser.language=en", "-nowarn", "-d", ".", "-sourcepath"];
                [flags, words(fixed), vec![searched], files].concat()
            }
            Family::Python => [words(["-I", "-S", "-c", CHECK_PYTHON]), files].concat(),
            Family::JavaScript => [flags, words(["--check"]), files].concat(),
        };
        Ok([vec![chain.tool.clone().into()], arguments].concat())
    }

    pub fn run(&self, limits: &Limits) -> Result<Vec<OsString>, Setback> {
        let Job { chain, program, out, .. } = self;
        let (tool, flags) =
            (chain.tool.clone().into(), chain.flags.iter().map(OsString::from).collect());
        Ok(match chain.language.family {
            Family::C | Family::Rust => vec![out.join(EXECUTABLE).into()],
            Family::Python => {
                let root = self.root.iter();
                let way =
                    root.flat_map(|own| ["-c".into(), RUN_PYTHON_FROM_ROOT.into(), own.into()]);
                [vec![tool], flags, words(["-B"]), way.collect(), vec![program.into()]].concat()
            }
            Family::JavaScript => [vec![tool], flags, vec![program.into()]].concat(),
            Family::Java => {
                let java = chain.partner.clone().unwrap_or("java".into()).into();
                let heap = format!("-Xmx{}m", limits.get(Limit::Memory).div_ceil(2));
                let stack = format!("-Xss{}m", limits.get(Limit::Stack));
                let fixed = [
                    &heap,
                    &stack,
                    "-XX:+UseSerialGC",
                    "-XX:-UsePerfData",
                    "-Djava.io.tmpdir=.",
                    "-Duser.language=en",
                    "-cp",
                ];
                [vec![java], words(fixed), vec![out.into(), self.main_class()?.into()]].concat()
            }
        })
    }

    /// Returns whether any file has been given the name that Java wants for it.
    pub fn rename_as_told(&mut self, said: &str) -> bool {
        let mut has_renamed = false;
        for line in said.lines() {
            let Some((place, name)) = name_wanted(line) else { continue };
            let mut files = [&mut self.program].into_iter().chain(&mut self.parts);
            let file = files.find(|own| place.starts_with(&format!("{}:", own.display())));
            let Some(file) = file.filter(|_| !name.contains(std::path::is_separator)) else {
                continue;
            };
            let renamed = file.with_file_name(name.trim());
            if !renamed.exists() && fs::rename(&file, &renamed).is_ok() {
                (*file, has_renamed) = (renamed, true);
            }
        }
        has_renamed
    }

    /// The class that has a `main`, whatever its name and package.
    fn main_class(&self) -> Result<String, Setback> {
        // A class file keeps each name as a tag, a length and its bytes.
        let has = |class: &[u8], name: &str| {
            let kept = [&[1][..], &(name.len() as u16).to_be_bytes(), name.as_bytes()].concat();
            class.windows(kept.len()).any(|own| own == kept)
        };
        let source = self.program.file_name().unwrap_or_default().to_string_lossy();
        let files = WalkDir::new(self.out).sort_by_file_name().into_iter().flatten();
        let classes = files.filter_map(|own| {
            let class = fs::read(own.path()).ok().filter(|class| has(class, "main"))?;
            let is_namesake = own.path().file_stem() == self.program.file_stem();
            let signs = [has(&class, &source), has(&class, "([Ljava/lang/String;)V"), is_namesake];
            Some((signs.map(|is_so| !is_so), own.into_path()))
        });
        let (_, class) = classes.min().ok_or_else(|| Setback::because("It has no main method."))?;
        let class = class.strip_prefix(self.out).expect("it was found there").with_extension("");
        Ok(class.to_string_lossy().replace(std::path::is_separator, "."))
    }
}

/// The place in a line from `javac`, and what that file must be called. A file is named after its
/// public class. One without a class gives its own name to one, so that must be a single word.
fn name_wanted(line: &str) -> Option<(&str, &str)> {
    let classless = line.split_once("error: bad file name").map(|(place, _)| (place, "Main.java"));
    line.split_once("should be declared in a file named ").or(classless)
}

#[cfg(test)]
mod tests {
    use super::name_wanted;

    #[test]
    fn a_java_file_without_a_class_may_have_any_name() {
        let from_jdk_25 = "/a/Bo Lee-1.java:1: error: bad file name: Bo Lee-1";
        assert_eq!(name_wanted(from_jdk_25), Some(("/a/Bo Lee-1.java:1: ", "Main.java")));
        assert_eq!(name_wanted("/a/Bo.java:1: error: ';' expected"), None);
    }
}
